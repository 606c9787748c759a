"""Copies of fighters on a throwaway Combat.

A command can really be carried out on them, as the menus do to see whether the engine would refuse it, and as the AI
does in its trials. For odds, which need no copies, see `Encounter.question`.
"""

import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any

from scathe.components import Abilities, Action, Actions
from scathe.game.encounter.surroundings import Surroundings
from scathe.game.encounter.world import PrivateStore, WorldStore
from scathe.systems.combat import Combat
from scathe.systems.core.dice import Dice
from scathe.systems.data.rulebook import Rulebook

Setup = Callable[[Combat], object]
Nearby = Callable[[int, int, str], Iterable[int]]
_SHARED = Actions, Surroundings


def is_custom(component: object) -> bool:
    """Whether its class is the game's own, and not one of Scathe's."""
    return not type(component).__module__.startswith("scathe.")


class Snapshot:
    """An entity's components as they were at one moment."""

    def __init__(self, components: Iterable[Any]) -> None:
        components = list(components)
        # Nothing that is done to a fighter changes these.
        self._shared = [one for one in components if type(one) in _SHARED]
        # Pickle copies several times as fast as deepcopy, but a game's own classes may not pickle.
        self._ours = [pickle.dumps(one) for one in components if not is_custom(one) and type(one) not in _SHARED]
        self._custom = deepcopy([one for one in components if is_custom(one)])

    @cached_property
    def _originals(self) -> list[Any]:
        return list(map(pickle.loads, self._ours))

    def copies(self, held: Iterable[Any] = ()) -> list[Any]:
        """Fresh components. Any in `held` that has not changed is used again, which is quicker than copying it."""
        if now := {type(one): one for one in held}:
            ours = [
                now[type(original)] if _unchanged(now.get(type(original)), original) else pickle.loads(data)
                for original, data in zip(self._originals, self._ours, strict=True)
            ]
        else:
            ours = list(map(pickle.loads, self._ours))
        ours += self._shared
        return ours + deepcopy(self._custom) if self._custom else ours


def _unchanged(component: Any, original: Any) -> bool:
    # Abilities are equal if their names are. Their timers hold the rest, such as how much a shield has absorbed.
    return bool(component == original) and (type(original) is not Abilities or component.timers == original.timers)


def snapshots(store: PrivateStore | WorldStore, entities: Iterable[int]) -> dict[int, Snapshot]:
    return {entity: Snapshot(store.components(entity)) for entity in entities}


def restore(store: PrivateStore | WorldStore, saved: Mapping[int, Snapshot]) -> None:
    for entity, snapshot in saved.items():
        store.put(entity, snapshot.copies(store.components(entity) if store.exists(entity) else ()))


def set_up_again(setup: Setup, combat: Combat, store: PrivateStore | WorldStore, entities: Iterable[int]) -> None:
    """Run `setup` to give a new Combat the game's steps, and undo what it does to fighters that it has seen before."""
    saved = snapshots(store, entities)
    setup(combat)
    restore(store, saved)
    combat.drain()


def no_one(entity: int, cells: int, whom: str) -> Sequence[int]:
    """`nearby` for a fighter who stands alone."""
    return ()


def scratch_combat(
    rules: Rulebook,
    find_action: Callable[[str], Action],
    setup: Setup | None,
    fighters: Mapping[int, Snapshot],
    touching: Mapping[int, Sequence[int]] | None = None,
    dice: Dice | None = None,
    nearby: Nearby = no_one,
) -> Combat:
    """A Combat that holds copies of these fighters. They keep their entity ids, so references between them work."""
    store, neighbours = PrivateStore(), touching or {}
    combat = Combat(
        rules,
        seed=0,
        dice=dice,
        store=store,
        touching=lambda one: neighbours.get(one, ()),
        nearby=nearby,
        attributes=Surroundings,
    )
    combat.context.find_action = find_action
    restore(store, fighters)
    if setup:
        set_up_again(setup, combat, store, fighters)
    return combat


def set_up_newcomer(rules: Rulebook, setup: Setup, components: list[Any]) -> list[Any]:
    """The components of a new fighter, once `setup` has seen it."""
    store = PrivateStore()
    entity = store.create(*components)
    setup(Combat(rules, seed=0, store=store, nearby=no_one))
    return list(store.components(entity))

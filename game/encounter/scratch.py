"""Copies of fighters on a throwaway Combat, for finding out what would happen."""

import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any

from scathe.game.encounter.world import PrivateStore, WorldStore
from scathe.systems.combat import Combat
from scathe.systems.core.dice import Dice
from scathe.systems.data.rulebook import Rulebook

Setup = Callable[[Combat], object]


def is_custom(component: object) -> bool:
    """Whether its class is the game's own, and not one of Scathe's."""
    return not type(component).__module__.startswith("scathe.")


class Snapshot:
    """An entity's components as they were at one moment."""

    def __init__(self, components: Iterable[Any]) -> None:
        components = list(components)
        # Pickle copies several times as fast as deepcopy, but a game's own classes may not pickle.
        self._ours = [pickle.dumps(one) for one in components if not is_custom(one)]
        self._custom = deepcopy([one for one in components if is_custom(one)])

    @cached_property
    def _originals(self) -> list[Any]:
        return list(map(pickle.loads, self._ours))

    def copies(self, held: Iterable[Any] = ()) -> list[Any]:
        """Those of `held` that are still as they were serve again, which is quicker than copying."""
        if now := {type(one): one for one in held}:
            pairs = zip(self._originals, self._ours, strict=True)
            ours = [same if (same := now.get(type(one))) == one else pickle.loads(data) for one, data in pairs]
        else:
            ours = list(map(pickle.loads, self._ours))
        return ours + deepcopy(self._custom) if self._custom else ours


def snapshots(store: PrivateStore | WorldStore, entities: Iterable[int]) -> dict[int, Snapshot]:
    return {entity: Snapshot(store.components(entity)) for entity in entities}


def restore(store: PrivateStore | WorldStore, saved: Mapping[int, Snapshot]) -> None:
    for entity, snapshot in saved.items():
        store.put(entity, snapshot.copies(store.components(entity) if store.exists(entity) else ()))


def set_up_again(setup: Setup, combat: Combat, store: PrivateStore | WorldStore, entities: Iterable[int]) -> None:
    """Give a new Combat the game's steps. The fighters were set up before, so they are left as they are."""
    saved = snapshots(store, entities)
    setup(combat)
    restore(store, saved)
    combat.drain()


def scratch_combat(
    rules: Rulebook,
    setup: Setup | None,
    fighters: Mapping[int, Snapshot],
    touching: Mapping[int, Sequence[int]] | None = None,
    dice: Dice | None = None,
) -> Combat:
    """The copies keep their entity ids, so whatever refers to one of them still does."""
    store, neighbours = PrivateStore(), touching or {}
    combat = Combat(rules, seed=0, dice=dice, store=store, touching=lambda entity: neighbours.get(entity, ()))
    restore(store, fighters)
    if setup:
        set_up_again(setup, combat, store, fighters)
    return combat


def set_up_newcomer(rules: Rulebook, setup: Setup, components: list[Any]) -> list[Any]:
    """The components of a new fighter, once `setup` has seen it."""
    store = PrivateStore()
    entity = store.create(*components)
    setup(Combat(rules, seed=0, store=store))
    return list(store.components(entity))

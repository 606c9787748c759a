"""What a party takes from one fight of a run to the next."""

from collections.abc import Callable, Iterator
from typing import Any

from scathe.components import (
    Burning,
    Chilled,
    Condition,
    Conditions,
    Cooldowns,
    Dying,
    Health,
    Modifiers,
    Repairing,
    Wound,
)
from scathe.components.statuses import Gripping, Timer
from scathe.game.encounter import Encounter, Scene, internals
from scathe.game.encounter.scenes.scene import Veteran
from scathe.game.lab.cast import PARTY
from scathe.game.lab.dungeon import Dungeon

# The components whose timers run out on the way to the next fight.
_TIMED: tuple[type[Any], ...] = Burning, Chilled, Conditions, Cooldowns, Dying, Modifiers, Repairing, Wound


def walk(dungeon: Dungeon, play: Callable[[Scene, int], Encounter]) -> Iterator[Encounter]:
    """One run: each fight once it is over, until the party fails to win one or `play` leaves one unfinished.

    A rest is a fight in the camp, which is won at once. `play` is also told how many real fights came before.
    """
    party, fought = [Veteran(creature) for creature in dungeon.creatures], 0
    for scene in dungeon.fights:
        if scene is None:
            party = [Veteran(one.creature, one.rolled_hp, is_dead=one.is_dead) for one in party]
        fight = play((scene or dungeon).with_veterans(party), fought)
        if fight.outcome is None or fight.outcome.winner != PARTY:
            yield fight
            return
        party = [_after(fight, id, veteran) for id, veteran in enumerate(party, 1)]
        fought += scene is not None
        yield fight


def _catch_breath(fight: Encounter, id: int) -> None:
    """After a win, a fighter's statuses, bleeding and cooldowns end. If it is dying, it gets up with 1 hit point."""
    store, entity = fight.world.store, fight.entity(id)
    if store.get(entity, Dying) and (health := store.get(entity, Health)):
        health.hp = min(1, health.max_hp)
    for kind in _TIMED:
        if (component := store.get(entity, kind)) is None:
            continue
        left = component.without([timer for timer in component.timers if not _lasts(fight, timer)])
        if left is None:
            store.remove(entity, kind)
        else:
            store.add(entity, left)
    internals.resize(fight.engine, entity)


def is_alive(fight: Encounter, id: int) -> bool:
    """Whether this one of the party goes on to the next fight."""
    return fight.state.fighters[id - 1].state in ("standing", "dying")


def _after(fight: Encounter, id: int, veteran: Veteran) -> Veteran:
    if veteran.creature.is_object:
        return veteran
    if not is_alive(fight, id):
        return Veteran(veteran.creature, veteran.rolled_hp, is_dead=True)
    _catch_breath(fight, id)
    for condition in (fight.get(id, Conditions) or Conditions()).active:
        condition.source = condition.identity = None  # in the next fight, that entity is someone else
    fighter = fight.fighter(id)
    components = [one for one in fight.world.store.components(fight.entity(id)) if type(one) is not Gripping]
    return Veteran(veteran.creature, fighter.rolled_hp, components, fighter.pack)


def _lasts(fight: Encounter, timer: Timer) -> bool:
    """Whether it is a status that only a cure ends, such as a curse. One that the party gave, such as a rage, ends."""
    if not isinstance(timer, Condition) or timer.left is not None:
        return False
    if any(one.side == PARTY and fight.entity(one.id) == timer.source for one in fight.state.fighters):
        return False
    status = fight.rules.find_status(timer.name)
    return bool(status and status.entry.forever and status.entry.save_ends is None and not status.entry.ends_with_giver)

"""The one list of what a fighter holds: its statuses, injuries, modifiers, suits, items and abilities.

Numbers, shields, triggers, time and odds all read this list, so a new kind of holder is one row in HOLDERS.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct

from scathe.components import (
    Abilities,
    Action,
    Actions,
    Armour,
    Burning,
    Chilled,
    Conditions,
    Cooldowns,
    Dying,
    Equipment,
    Modifier,
    Modifiers,
    Repairing,
    Wound,
)
from scathe.components.decimals import Amount, exact
from scathe.systems.core.bodies import find_part
from scathe.systems.core.context import Context
from scathe.systems.core.givers import has_lost_giver
from scathe.systems.data.definitions import Status
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.rulebook import Rulebook

NO_NUMBERS = Modifier(name="")


class Holding(Struct, gc=False):
    """One thing that a fighter holds."""

    # The class of the component that keeps it.
    component: type[Any]
    # Its own state: the time left, the stacks, who gave it, and how much it has absorbed.
    timer: Any
    # What it does to its holder, under the name that explanations use.
    numbers: Modifier
    # Its definition, if it is a status or an ability.
    status: Status | None = None
    # Whether its timer runs as time passes.
    timed: bool = True

    @property
    def stacks(self) -> int:
        return 1 if self.status is None else int(min(self.timer.stacks, self.status.entry.stacks))

    @property
    def left_to_absorb(self) -> Amount:
        """Dice or a formula count once they have been rolled."""
        written = self.numbers.absorbs
        return max(0, exact(((self.timer.shield or 0) if isinstance(written, str) else written) - self.timer.absorbed))


class Holder(Struct, frozen=True):
    """A class of component that holds things."""

    lists: Callable[[Context, int, Any], list[Holding]]
    # Whether time can do anything to one such component.
    needs_time: Callable[[Rulebook, Any], object]
    # What it holds cannot be cured, and stays when the fighter falls.
    permanent: bool = False


# A Concern, or any other test of a holding that is the same object on each call.
HoldingTest = Callable[[Holding], object]


def listed(ctx: Context, entity: int, concern: HoldingTest | None = None) -> list[Holding]:
    """Everything that an entity holds, in the order of HOLDERS, with any formulas as they were written.

    Odds may leave out what does not concern the caller, so that outcomes which differ only in that share their work.
    """
    if ctx.wait is not None:
        ctx.wait.touch(entity)
    get, found = ctx.get, []
    for kind in HOLDERS if concern is None or ctx.worth_reading is None else ctx.worth_reading(entity, concern):
        component = get(entity, kind)
        if component is not None:
            found += HOLDERS[kind].lists(ctx, entity, component)
    return found


def known_actions(ctx: Context, entity: int) -> Mapping[str, Action]:
    """Its own actions, and then those of its items."""
    own, equipment = ctx.get(entity, Actions), ctx.get(entity, Equipment)
    known: Mapping[str, Action] = {} if own is None else own.known
    if equipment is None:
        return known
    return {**known, **{action.name: action for item in equipment.items for action in item.actions}}


def is_known(ctx: Context, entity: int, action: Action) -> bool:
    """Whether it is the entity's very own, from `Combat.actions`, and not a scroll of the same name."""
    own = known_actions(ctx, entity).get(action.name)
    # `Combat.actions` may hand out a copy with its range worked out, which has the same weapon.
    return own is not None and own.weapon is action.weapon and own.attacks is action.attacks


def needs_time(ctx: Context, entity: int) -> bool:
    """Whether letting time pass could do anything to what this entity holds."""
    for kind, holder in TIMED.items():
        component = ctx.get(entity, kind)
        if component is not None and holder.needs_time(ctx.rules, component):
            return True
    return False


def _statuses(ctx: Context, entity: int, component: Any) -> list[Holding]:
    """Several poisons, or several bleeding injuries, are timers of one status. Only the newest has its numbers.

    An ability with no charges left is not listed.
    """
    found: list[Holding] = []
    newest: dict[Status, Holding] = {}
    for timer in component.timers:
        status = ctx.rules.status(timer.name)
        if timer.charges == 0:
            continue
        if status.entry.ends_with_giver and has_lost_giver(ctx, timer):
            found.append(Holding(type(component), timer, NO_NUMBERS))  # it is over, and the clock will clear it away
            continue
        if status in newest and not status.entry.separate:
            newest[status].numbers = NO_NUMBERS
        held = newest[status] = Holding(type(component), timer, status.numbers(timer.stacks), status)
        found.append(held)
    return found


def _injuries(ctx: Context, entity: int, wound: Wound) -> list[Holding]:
    """Each injury has its body part's numbers. One that bleeds is listed again, as the status `bleeding`."""
    found, bleeds = [], False
    for injury in wound.injuries:
        part = ctx.rules.all_parts.get(injury.part) or find_part(ctx, entity, injury.part)
        found.append(Holding(Wound, injury, part.numbers, None, False))
        bleeds = bleeds or injury.mark == "bleeding"
    return found + _statuses(ctx, entity, wound) if bleeds else found


def _modifiers(ctx: Context, entity: int, modifiers: Modifiers) -> list[Holding]:
    return [Holding(Modifiers, one, one, None, one.left is not None) for one in modifiers.active]


def _suits(ctx: Context, entity: int, armour: Armour) -> list[Holding]:
    """A suit's numbers count while it is unbroken."""
    found = []
    for piece in armour.pieces:
        if piece.numbers is not None and piece.points and armour.points:
            found.append(Holding(Armour, piece.numbers, piece.numbers, timed=False))
    return found


def _items(ctx: Context, entity: int, equipment: Equipment) -> list[Holding]:
    found = []
    for item in equipment.items:
        if item.numbers is None or item.timer.charges == 0:
            continue
        if item.is_ability:
            status = _as_ability(item.name, item.triggers, item.tick, item.bypassed_by, item.charges, item.every)
            found.append(Holding(Equipment, item.timer, item.numbers, status))
        else:
            found.append(Holding(Equipment, item.timer, item.numbers, None, False))
    return found


@lru_cache(maxsize=4096)
def _as_ability(name: str, *fields: Any) -> Status:
    """An item carries its own definition, which is not in the rulebook."""
    entry = dict(zip(("triggers", "tick", "bypassed_by", "charges", "every"), fields, strict=True))
    status = Status("", StatusEntry(**entry))
    status.name = name  # only now, or an item called "burning" would be taken for that status
    return status


def _countdown(ctx: Context, entity: int, component: Any) -> list[Holding]:
    return [Holding(type(component), timer, NO_NUMBERS) for timer in component.timers]


def _has_timers(rules: Rulebook, component: Any) -> object:
    return component.timers


def _never(rules: Rulebook, component: Any) -> bool:
    return False


def _has_turns(rules: Rulebook, abilities: Abilities) -> bool:
    return rules.any_has_turns(abilities.names)


def _any_item_has_turns(rules: Rulebook, equipment: Equipment) -> bool:
    return any(item.has_turns for item in equipment.items)


# An entity's timers tick and expire in this order, its shields are used in it, and its triggers fire in it.
HOLDERS: dict[type[Any], Holder] = {
    Burning: Holder(_statuses, _has_timers),
    Chilled: Holder(_statuses, _has_timers),
    Conditions: Holder(_statuses, _has_timers),
    Wound: Holder(_injuries, _has_timers),
    Modifiers: Holder(_modifiers, _has_timers),
    Armour: Holder(_suits, _never, permanent=True),
    Abilities: Holder(_statuses, _has_turns, permanent=True),
    Equipment: Holder(_items, _any_item_has_turns, permanent=True),
}
# All that time acts on: most of those, and three countdowns that give no numbers.
TIMED = {kind: holder for kind, holder in HOLDERS.items() if holder.needs_time is not _never}
TIMED |= dict.fromkeys((Repairing, Dying, Cooldowns), Holder(_countdown, _has_timers))

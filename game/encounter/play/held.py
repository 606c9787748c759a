"""The state of a fighter's statuses, abilities and items, for a scene that starts in mid-fight and for the AI."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from scathe import Abilities, Combat, Condition, Conditions, Equipment
from scathe.components.statuses import MICROS, Timer
from scathe.game.encounter import internals
from scathe.game.encounter.field import Field
from scathe.game.encounter.kit import kit_of


def timers_of(field: Field, id: int) -> dict[str, Timer]:
    return timers_by_name(partial(field.world.store.get, field.entities[id]))


def timers_by_name(get: Callable[[type[Any]], Any]) -> dict[str, Timer]:
    """Those of a fighter's abilities, items and ordinary statuses. The second of one name is "ring #2".

    `get` gives the fighter's component of a class, or None.
    """
    abilities, equipment, conditions = get(Abilities), get(Equipment), get(Conditions)
    if abilities is None and equipment is None and conditions is None:
        return {}
    named = [(timer.name, timer) for timer in (abilities.timers if abilities else ())]
    named += ((item.name, item.timer) for item in (equipment.items if equipment else ()))
    named += ((timer.name, timer) for timer in (conditions.timers if conditions else ()))
    seen, timers = Counter[str](), {}
    for name, timer in named:
        seen[name] += 1
        timers[name if seen[name] == 1 else f"{name} #{seen[name]}"] = timer
    return timers


def written(field: Field, id: int, numbered: str, key: str) -> Any:
    """The `charges` or the `absorbs` in the entry of what has this name in `timers_of`."""
    name = numbered.partition(" #")[0]
    for item in kit_of(field.creatures[id]).items:
        if item.name == name:
            return item.charges if key == "charges" else item.numbers and item.numbers.absorbs
    status = field.rules.find_status(name)
    return status and getattr(status.entry, key)


def start_with_status(combat: Combat, entity: int, name: str, turns: int, stacks: int) -> None:
    """Give it a status that it gained earlier, so the triggers for its start do not fire."""
    status = combat.rules.status(name)
    if "starts" not in status.moments or status.component is not Conditions:
        combat.afflict(entity, name, turns=turns, stacks=stacks)
        return
    left, stacks = round(turns * combat.seconds_per_turn * MICROS), min(stacks, status.entry.stacks)
    counts = [1] * stacks if status.entry.separate else [stacks]
    others = (combat.store.get(entity, Conditions) or Conditions()).active
    new = (Condition(name=status.name, left=left, stacks=count) for count in counts)
    combat.store.add(entity, Conditions([*others, *new]))
    internals.resize(combat, entity)

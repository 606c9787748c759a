"""The timers on entities: finding them, running them down, and what happens when one is due."""

from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter
from typing import Any, TypeVar

from scathe.components import (
    Burning,
    Chilled,
    Condition,
    Conditions,
    Damage,
    Dead,
    Durability,
    Dying,
    Injury,
    Modifier,
    Modifiers,
    Repairing,
    Wound,
)
from scathe.components.statuses import MICROS, Timer
from scathe.systems.act import Act, look
from scathe.systems.core.events import Died, ModifierExpired, Recovered, Thawed
from scathe.systems.data.rulebook import BLEEDING, BURNING, CHILLED
from scathe.systems.effects import ticks
from scathe.systems.effects.credit import credited
from scathe.systems.effects.statuses import keep_only, stop_repair
from scathe.systems.snapshot import clone
from scathe.systems.stats import hindrance, usual_time
from scathe.systems.table import Table

C = TypeVar("C")
Only = Sequence[int] | None
# An entity, one of its timers, the name of its status, and what a tick of it deals.
Running = tuple[int, Timer, str, Damage | None]
Corpses = list[tuple[int, Dead]]
# Every component that time does something to.
TIMED: tuple[type[Any], ...] = Burning, Chilled, Conditions, Wound, Modifiers, Repairing, Dying, Dead


def gather(table: Table, only: Only, fresh: Collection[int]) -> tuple[list[Running], Corpses]:
    """In order of entity. `fresh` fell in this very tick, and so lose none of it."""
    dead, dying = still_down(table, Dead, only), still_down(table, Dying, only)
    running = _running(table, only)
    for entity, fading in dying:
        if fading.left is None:
            fading.left = table.settings.dying.seconds * MICROS
        if entity not in fresh:
            running.append((entity, fading, "", None))
    running.sort(key=itemgetter(0))
    return running, [pair for pair in dead if pair[0] not in fresh] if fresh else dead


def soonest(table: Table, running: list[Running], most: int) -> int:
    """The time until something is due, or `most`."""
    turn, step = table.turn, most
    for entity, timer, _, damage in running:
        if timer.left is not None and timer.left < step:
            step = max(0, timer.left)  # the host may have cut it short by more than was left
        if damage is not None and timer.tick_in < step:
            skippable = timer.tick_in + turn < step and table.attempt(ticks.idle, table, entity, timer, damage)
            step = step if skippable else timer.tick_in
    return step


def run_down(table: Table, running: list[Running], dead: Corpses, step: int) -> tuple[list[Running], list[Running]]:
    """Take this much time off. Returns the timers that are now due to tick, and those that have run out."""
    turn = table.turn
    due: list[Running] = []
    expired: list[Running] = []
    for entity, timer, name, damage in running:
        if type(timer) is Burning:
            timer.alight += step
        if damage is not None:
            timer.tick_in = (timer.tick_in - step - 1) % turn + 1
            if timer.tick_in == turn and step:
                due.append((entity, timer, name, damage))
        if timer.left is not None:
            timer.left -= step
            if timer.left <= 0:
                timer.left = 0
                expired.append((entity, timer, name, damage))
    rule = table.settings.resurrection
    forgotten = max(rule.seconds, rule.strong_seconds) * MICROS + 1
    for _, corpse in dead:
        if corpse.elapsed < forgotten:
            corpse.elapsed = min(forgotten, corpse.elapsed + step)
    return due, expired


def set_off(table: Table, due: list[Running], expired: list[Running], times: int = 1) -> None:
    for entity, timer, name, damage in due:
        if damage is not None and _still_on(table, entity, timer):
            table.attempt(ticks.tick, table, entity, timer, name, damage, times)
    for entity, timer, name, _ in expired:
        if _still_on(table, entity, timer):
            table.attempt(_expire, table, entity, timer, name)


def holders(table: Table, kind: type[C], only: Only) -> Sequence[tuple[int, C]]:
    if only is None:
        found = table.store.having(kind)
        return [pair for pair in found if table.exists(pair[0])] if found else ()
    return [(entity, held) for entity in only if table.exists(entity) and (held := table.get(entity, kind)) is not None]


def in_order(table: Table, kind: type[C], only: Only = None) -> list[tuple[int, C]]:
    found = holders(table, kind, only)
    return sorted(found, key=itemgetter(0)) if found else []


def _own(table: Table, kind: type[C], only: Only) -> Iterable[tuple[int, C]]:
    """The holders, each with a component of its own: one that the host gave to several would run down too fast."""
    found = holders(table, kind, only)
    if len(found) < 2 or len(set(map(id, map(itemgetter(1), found)))) == len(found):
        return found
    seen = set()
    for entity, held in sorted(found, key=itemgetter(0)):
        if id(held) in seen:
            table.store.add(entity, clone(held))
        seen.add(id(held))
    return holders(table, kind, only)


def still_down(table: Table, kind: type[C], only: Only) -> list[tuple[int, C]]:
    """Those whom the host has raised above 0 stop being Dead or Dying."""
    down = []
    for entity, held in holders(table, kind, only):
        vitals, durability = table.get(entity, table.health.component), table.get(entity, Durability)
        if (vitals is not None and getattr(vitals, table.health.hp, None)) or (durability and durability.points):
            table.attempt(look, Act(table, entity, None, []))
            if table.get(entity, kind) is None:
                continue
        down.append((entity, held))
    return down


def _running(table: Table, only: Only) -> list[Running]:
    """Every timer but those of the dying. One added by hand gets its times from the rulebook."""
    statuses, turn = table.rules.statuses, table.turn
    running: list[Running] = []
    entry = statuses[BURNING].entry
    for entity, burning in _own(table, Burning, only):
        if burning.left is None:
            burning.left = usual_time(table, burning)
        running.append((entity, burning, BURNING, entry.tick))
    entry = statuses[CHILLED].entry
    for entity, chilled in _own(table, Chilled, only):
        if chilled.left is None:
            chilled.left = usual_time(table, chilled)
        running.append((entity, chilled, CHILLED, entry.tick))
    for entity, held in _own(table, Conditions, only):
        for one in held.active:
            if (status := statuses.get(one.name) or table.attempt(table.rules.status, one.name)) is not None:
                running.append((entity, one, status.name, one.damage or status.entry.tick))
    for entity, wound in _own(table, Wound, only):
        for injury in wound.injuries:
            if injury.mark == "bleeding":
                running.append((entity, injury, BLEEDING, statuses[BLEEDING].entry.tick))
    for entity, keyed in _own(table, Modifiers, only):
        running += [(entity, one, one.name, None) for one in keyed.active if one.left is not None]
    for entity, work in holders(table, Repairing, only):
        if table.attempt(hindrance, table, entity):
            table.attempt(stop_repair, table, entity)
        elif work.left:
            running.append((entity, work, "", None))
    for _, timer, _, damage in running:
        if damage is not None and not 0 < timer.tick_in <= turn:
            timer.tick_in = turn
    return running


def _still_on(table: Table, entity: int, timer: Timer) -> bool:
    """An earlier tick in the same moment may have ended it."""
    if not table.exists(entity):
        return False
    if isinstance(timer, Injury):
        return any(one is timer for one in (table.get(entity, Wound) or Wound()).injuries)
    if isinstance(timer, Condition):
        return any(one is timer for one in (table.get(entity, Conditions) or Conditions()).active)
    if isinstance(timer, Modifier):
        return any(one is timer for one in (table.get(entity, Modifiers) or Modifiers()).active)
    return table.get(entity, type(timer)) is timer


def _expire(table: Table, entity: int, timer: Timer, name: str) -> None:
    chill = table.settings.chill
    if isinstance(timer, Chilled) and (level := chill.thaws_to if timer.level >= chill.most else timer.level - 1) > 0:
        table.set(timer, "level", level)
        table.set(timer, "left", usual_time(table, timer))
        table.log.append(Thawed(entity, None, level))
    elif isinstance(timer, Burning | Chilled):
        table.remove(entity, type(timer))
        table.log.append(Recovered(entity, None, name))
    elif isinstance(timer, Condition) and (held := table.get(entity, Conditions)) is not None:
        keep_only(table, entity, held, [one for one in held.active if one is not timer])
        if name not in held:
            table.log.append(Recovered(entity, None, name))
    elif isinstance(timer, Modifier) and (keyed := table.get(entity, Modifiers)) is not None:
        keep_only(table, entity, keyed, [one for one in keyed.active if one is not timer])
        table.log.append(ModifierExpired(entity, None, name))
    elif isinstance(timer, Dying):
        table.remove(entity, Dying)
        table.add(entity, Dead())
        table.log.append(Died(entity, credited(table, timer), "dying"))
    elif isinstance(timer, Injury):
        table.set(timer, "left", None)
        table.set(timer, "mark", "plain")

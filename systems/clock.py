"""Time passing. It goes from one due moment to the next, so slicing it differently changes nothing."""

from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter
from typing import TypeVar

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
from scathe.systems.actions.gear import finish_repair
from scathe.systems.data.rulebook import BLEEDING, BURNING, CHILLED
from scathe.systems.effects import ticks
from scathe.systems.effects.credit import credited
from scathe.systems.effects.statuses import keep_only, stop_repair
from scathe.systems.events import Died, ModifierExpired, Recovered, Thawed
from scathe.systems.stats import hindrance
from scathe.systems.table import Table

C = TypeVar("C")
Only = Sequence[int] | None
# An entity, one of its timers, the name of its status, and what a tick of it deals.
Running = tuple[int, Timer, str, Damage | None]


def rounded(table: Table, time: float, clock: int | None) -> int:
    """To the nearest microsecond. The signed remainder is carried."""
    exact = time + table.carry.pop(clock, 0)
    whole = max(0, round(exact))
    if exact != whole:
        table.carry[clock] = exact - whole
    return whole


def advance(table: Table, time: float, only: Only) -> None:
    """Each of `only` carries its own remainder, so they may round differently."""
    groups: dict[int, list[int]] = {}
    for entity in filter(table.exists, only or ()):
        groups.setdefault(rounded(table, time, entity), []).append(entity)
    for whole, group in [(rounded(table, time, None), None)] if only is None else groups.items():
        pass_time(table, whole, group)
        finish_repairs(table, group)


def pass_time(table: Table, time: int, only: Only = None, fresh: Collection[int] = ()) -> None:
    """`fresh` fell in this very tick, and so lose none of it."""
    world = table.store.world
    while True:
        step = _next_moment(table, time, only, fresh)
        time -= step
        if only is None:
            table.elapsed += step
        if not time:
            return
        finish_repairs(table, only)
        # Reactions belong to this moment, not to the end of the wait.
        table.deliver()
        if table.store.world != world:
            return


def finish_repairs(table: Table, only: Only = None) -> None:
    for repairer, work in sorted(_holders(table, Repairing, only), key=itemgetter(0)):
        if not work.left:
            table.attempt(finish_repair, table, repairer, work)


def _next_moment(table: Table, most: int, only: Only, fresh: Collection[int]) -> int:
    """Let time pass until something is due, or `most` is up. Returns how much passed."""
    dead = _still_down(table, Dead, only)
    dying = _still_down(table, Dying, only)
    if not most:
        return 0
    running = _running(table, only)
    for entity, fading in dying:
        if fading.left is None:
            fading.left = table.settings.dying.seconds * MICROS
        if entity not in fresh:
            running.append((entity, fading, "", None))
    running.sort(key=itemgetter(0))

    turn, step = table.turn, most
    for entity, timer, _, damage in running:
        if timer.left is not None and timer.left < step:
            step = timer.left
        if damage is not None and timer.tick_in < step:
            skippable = timer.tick_in + turn < step and table.attempt(ticks.idle, table, entity, timer, damage)
            step = step if skippable else timer.tick_in

    due, expired = [], []
    for entity, timer, name, damage in running:
        if type(timer) is Burning:
            timer.alight += step
        if damage is not None:
            timer.tick_in = (timer.tick_in - step - 1) % turn + 1
            if timer.tick_in == turn and step:
                due.append((entity, timer, name, damage))
        if timer.left is not None:
            timer.left -= step
            if not timer.left:
                expired.append((entity, timer, name))
    rule = table.settings.resurrection
    forgotten = max(rule.seconds, rule.strong_seconds) * MICROS + 1
    for entity, corpse in dead:
        if corpse.elapsed < forgotten and entity not in fresh:
            corpse.elapsed = min(forgotten, corpse.elapsed + step)

    for entity, timer, name, damage in due:
        if _still_on(table, entity, timer):
            table.attempt(ticks.tick, table, entity, timer, name, damage)
    for entity, timer, name in expired:
        if _still_on(table, entity, timer):
            table.attempt(_expire, table, entity, timer, name)
    return step


def _holders(table: Table, kind: type[C], only: Only) -> Iterable[tuple[int, C]]:
    if only is None:
        return [pair for pair in table.store.having(kind) if table.exists(pair[0])]
    return [(entity, held) for entity in only if table.exists(entity) and (held := table.get(entity, kind)) is not None]


def _still_down(table: Table, kind: type[C], only: Only) -> list[tuple[int, C]]:
    """Those whom the host has raised above 0 stop being Dead or Dying."""
    down = []
    for entity, held in _holders(table, kind, only):
        vitals, durability = table.get(entity, table.health.component), table.get(entity, Durability)
        if (vitals is not None and getattr(vitals, table.health.hp, None)) or (durability and durability.points):
            table.attempt(look, Act(table, entity, None, []))
            if table.get(entity, kind) is None:
                continue
        down.append((entity, held))
    return down


def _running(table: Table, only: Only) -> list[Running]:
    """Every timer but those of the dying. One added by hand gets its times from the rulebook."""
    statuses, turn, chill = table.rules.statuses, table.turn, table.settings.chill
    running: list[Running] = []
    entry = statuses[BURNING].entry
    for entity, burning in _holders(table, Burning, only):
        if burning.left is None:
            burning.left = entry.turns * turn
        running.append((entity, burning, BURNING, entry.tick))
    entry = statuses[CHILLED].entry
    for entity, chilled in _holders(table, Chilled, only):
        if chilled.left is None:
            chilled.left = (chill.frozen_turns if chilled.level >= chill.most else entry.turns) * turn
        running.append((entity, chilled, CHILLED, entry.tick))
    for entity, held in _holders(table, Conditions, only):
        for one in held.active:
            if (status := statuses.get(one.name) or table.attempt(table.rules.status, one.name)) is not None:
                running.append((entity, one, status.name, one.damage or status.entry.tick))
    for entity, wound in _holders(table, Wound, only):
        for injury in wound.injuries:
            if injury.mark == "bleeding":
                running.append((entity, injury, BLEEDING, statuses[BLEEDING].entry.tick))
    for entity, keyed in _holders(table, Modifiers, only):
        running += [(entity, one, one.name, None) for one in keyed.active if one.left is not None]
    for entity, work in _holders(table, Repairing, only):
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
    if isinstance(timer, Chilled) and (level := chill.thaws_to if timer.level >= chill.most else timer.level - 1):
        table.set(timer, "level", level)
        table.set(timer, "left", table.rules.statuses[CHILLED].entry.turns * table.turn)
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

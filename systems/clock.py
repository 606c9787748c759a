"""Time passing. It goes from one due moment to the next, so slicing it differently changes nothing."""

from collections.abc import Collection
from heapq import heappop, heappush
from itertools import groupby
from operator import itemgetter

from scathe.components import Dead, Dying, Repairing, ScatheError
from scathe.components.statuses import MICROS
from scathe.systems.act import Act, look
from scathe.systems.actions.gear import finish_repair
from scathe.systems.effects import ticks
from scathe.systems.plan import TICK
from scathe.systems.steps.nature import heals
from scathe.systems.table import Table
from scathe.systems.timers import (
    TIMED,
    Corpses,
    Only,
    Running,
    gather,
    holders,
    in_order,
    run_down,
    set_off,
    soonest,
    still_down,
)

# How often one status may tick in one wait.
MAX_TICKS = 100_000
# Ticks that are the same for this many turns running are dealt as one.
_LEAP = 10_000


def rounded(table: Table, time: float, clock: int | None) -> int:
    """To the nearest microsecond. The signed remainder is carried."""
    exact = time + table.carry.pop(clock, 0)
    whole = max(0, round(exact))
    if exact != whole:
        table.carry[clock] = exact - whole
        if len(table.carry) > table.most_carries:
            table.carry = {one: left for one, left in table.carry.items() if one is None or table.exists(one)}
            table.most_carries = 1000 + 2 * len(table.carry)
    return whole


def advance(table: Table, time: float, only: Only) -> None:
    """Each of `only` carries its own remainder, so they may round differently."""
    world = table.store.world
    groups: dict[int, list[int]] = {}
    for entity in filter(table.exists, only or ()):
        groups.setdefault(rounded(table, time, entity), []).append(entity)
    for whole, group in [(rounded(table, time, None), None)] if only is None else groups.items():
        pass_time(table, whole, group)
        if table.store.world != world:
            return
        finish_repairs(table, group)


def pass_time(table: Table, time: int, only: Only = None, fresh: Collection[int] = (), *, calling: bool = True) -> None:
    """`fresh` fell in this very tick, and so lose none of it. Without `calling`, callbacks wait."""
    if only is None and not any(map(table.store.having, TIMED)):
        table.elapsed += time
    elif not time:
        still_down(table, Dead, only)
        still_down(table, Dying, only)
    elif time <= MAX_TICKS * table.turn:
        _moment_by_moment(table, time, only, fresh, calling)
    else:
        _long_wait(table, time, only, fresh, calling)


def finish_repairs(table: Table, only: Only = None) -> None:
    for repairer, work in in_order(table, Repairing, only):
        if not work.left:
            table.attempt(finish_repair, table, repairer, work)


def _moment_by_moment(table: Table, time: int, only: Only, fresh: Collection[int], calling: bool) -> None:
    world, moments = table.store.world, 0
    while True:
        running, dead = gather(table, only, fresh)
        if moments > 3 and not _watched(table, only, calling):
            _each_alone(table, time, {one[0] for one in running} | {one[0] for one in dead}, fresh)
            step = time
        else:
            step = soonest(table, running, time)
            set_off(table, *run_down(table, running, dead, step))
        time -= step
        moments += 1
        if only is None:
            table.elapsed += step
        if not time:
            return
        finish_repairs(table, only)
        if calling:
            # Reactions belong to this moment, not to the end of the wait.
            table.deliver()
            if table.store.world != world:
                return


def _watched(table: Table, only: Only, calling: bool) -> bool:
    """Whether what happens to one entity could reach another."""
    return bool(calling and table.feed.subscribers) or table.steps.host_ticks or any(holders(table, Repairing, only))


def _each_alone(table: Table, time: int, entities: set[int], fresh: Collection[int]) -> None:
    """The same moments in the same order, but visiting only those for whom something is due."""
    agenda: list[tuple[int, int, int, int, list[Running], Corpses]] = []
    now = 0
    while now < time:
        for entity in entities:
            running, dead = gather(table, [entity], fresh)
            turns = _leap(table, running, time - now)
            step = turns * table.turn or soonest(table, running, time - now)
            heappush(agenda, (now + step, entity, now, turns, running, dead))
        now, entities = agenda[0][0] if agenda else time, set()
        due: list[Running] = []
        expired: list[Running] = []
        while agenda and agenda[0][0] == now:
            _, entity, since, turns, running, dead = heappop(agenda)
            entities.add(entity)
            ticking, ending = run_down(table, running, dead, now - since)
            if turns:
                set_off(table, running, [], turns)
            else:
                due += ticking
                expired += ending
        set_off(table, due, expired)


def _leap(table: Table, running: list[Running], time: int) -> int:
    """The whole turns for which one entity only loses the same hit points and nothing ends; 0 if they are few."""
    turns = min([time, *(timer.left - 1 for _, timer, _, _ in running if timer.left is not None)]) // table.turn
    if turns < _LEAP or not running or not table.attempt(look, act := Act(table, running[0][0], None, [])):
        return 0
    pace = _pace(act, running)
    turns = min(turns, int(act.hp - 1) // pace) if pace else 0
    return turns if turns >= _LEAP else 0


def _pace(act: Act, running: list[Running]) -> int | None:
    """The most that these take from it in a turn, if that is the same each turn."""
    paces = [act.table.attempt(ticks.pace, act, one, damage) for _, one, _, damage in running if damage is not None]
    return None if None in paces else sum(filter(None, paces))


def _long_wait(table: Table, time: int, only: Only, fresh: Collection[int], calling: bool) -> None:
    """Most statuses end early in it. One that would have to tick throughout is refused, rather than hang the game."""
    world, first = table.store.world, MAX_TICKS * table.turn
    limit = f"would tick over {MAX_TICKS:,} times in one wait"
    for act, (_, _, name, damage) in _ticking(table, only, calling, first):
        assert damage is not None
        plan = table.steps.plan(damage, TICK)
        most = sum(roll.throw.highest for roll in plan.rolls)
        mends = any(heals(act, share) for share in plan.shares)
        if act.hp > MAX_TICKS * most and not mends:
            table.blame(ScatheError(f"no time has passed: {name} on entity {act.target} {limit}"))
            return
    _moment_by_moment(table, first, only, fresh, calling)
    if calling:
        table.deliver()
    if table.store.world != world:
        return
    # A step or a callback can keep one going that looked short.
    for act, (_, _, name, _) in _ticking(table, only, calling, 0):
        table.blame(ScatheError(f"only {first // MICROS:,} s have passed: {name} on entity {act.target} {limit}"))
        return
    _moment_by_moment(table, time - first, only, fresh, calling)


def _ticking(table: Table, only: Only, calling: bool, beyond: int) -> list[tuple[Act, Running]]:
    """The statuses that last beyond this time, and whose ticks do something and have to be dealt one by one."""
    found, watched = [], _watched(table, only, calling)
    lasting = (one for one in gather(table, only, ())[0] if one[1].left is None or one[1].left > beyond)
    for entity, group in groupby(lasting, itemgetter(0)):
        running, act = list(group), Act(table, entity, None, [])
        if not table.attempt(look, act) or (not watched and _pace(act, running) is not None):
            continue
        for one in running:
            _, timer, _, damage = one
            if damage is not None and not table.attempt(ticks.idle, table, entity, timer, damage):
                found.append((act, one))
    return found

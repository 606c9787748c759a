"""Time passing. It goes from one due moment to the next, so slicing it differently changes nothing."""

from collections.abc import Collection
from heapq import heappop, heappush
from operator import itemgetter

from scathe.components import Dead, Dying, Repairing, ScatheError
from scathe.components.statuses import MICROS
from scathe.systems.act import Act, look
from scathe.systems.actions.gear import finish_repair
from scathe.systems.effects import ticks
from scathe.systems.plan import TICK
from scathe.systems.steps.nature import heals
from scathe.systems.table import Table
from scathe.systems.timers import Corpses, Only, Running, fire, gather, holders, run_down, soonest, still_down

# How often one status may tick in one wait.
MAX_TICKS = 100_000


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
    if not time:
        still_down(table, Dead, only)
        still_down(table, Dying, only)
    elif time <= MAX_TICKS * table.turn:
        _moment_by_moment(table, time, only, fresh, calling)
    else:
        _long_wait(table, time, only, fresh, calling)


def finish_repairs(table: Table, only: Only = None) -> None:
    for repairer, work in sorted(holders(table, Repairing, only), key=itemgetter(0)):
        if not work.left:
            table.attempt(finish_repair, table, repairer, work)


def _moment_by_moment(table: Table, time: int, only: Only, fresh: Collection[int], calling: bool) -> None:
    world, moments = table.store.world, 0
    while True:
        running, dead = gather(table, only, fresh)
        if not running and not dead:
            step = time
        elif moments > 3 and not _watched(table, only, calling):
            _each_alone(table, time, {one[0] for one in running} | {one[0] for one in dead}, fresh)
            step = time
        else:
            step = soonest(table, running, time)
            fire(table, *run_down(table, running, dead, step))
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
    agenda: list[tuple[int, int, int, list[Running], Corpses]] = []
    now = 0
    while now < time:
        for entity in entities:
            running, dead = gather(table, [entity], fresh)
            heappush(agenda, (now + soonest(table, running, time - now), entity, now, running, dead))
        now, entities = agenda[0][0] if agenda else time, set()
        due, expired = [], []
        while agenda and agenda[0][0] == now:
            _, entity, since, running, dead = heappop(agenda)
            entities.add(entity)
            ticking, ending = run_down(table, running, dead, now - since)
            due += ticking
            expired += ending
        fire(table, due, expired)


def _long_wait(table: Table, time: int, only: Only, fresh: Collection[int], calling: bool) -> None:
    """Most statuses end early in it. One that would tick throughout is refused, rather than hang the game."""
    world, first = table.store.world, MAX_TICKS * table.turn
    limit = f"would tick over {MAX_TICKS:,} times in one wait"
    for act, (_, timer, name, damage) in _ticking(table, only):
        assert damage is not None
        plan = table.steps.plan(damage, TICK)
        most = sum(roll.throw.highest for roll in plan.rolls)
        mends = any(heals(act, share) for share in plan.shares)
        if act.hp > MAX_TICKS * most and not mends and (timer.left is None or timer.left > first):
            table.blame(ScatheError(f"no time has passed: {name} on entity {act.target} {limit}"))
            return
    _moment_by_moment(table, first, only, fresh, calling)
    if calling:
        table.deliver()
    if table.store.world != world:
        return
    # A step or a callback can keep one going that looked short.
    for act, (_, _, name, _) in _ticking(table, only):
        table.blame(ScatheError(f"only {first // MICROS:,} s have passed: {name} on entity {act.target} {limit}"))
        return
    _moment_by_moment(table, time - first, only, fresh, calling)


def _ticking(table: Table, only: Only) -> list[tuple[Act, Running]]:
    """The statuses whose ticks do something."""
    found = []
    for one in gather(table, only, ())[0]:
        entity, timer, _, damage = one
        act = Act(table, entity, None, [])
        if damage is not None and not table.attempt(ticks.idle, table, entity, timer, damage):
            table.attempt(look, act)
            found.append((act, one))
    return found

"""A tick's four stages. Each takes every waiting hit one stage on, handing them over in `Incoming`."""

from collections.abc import Callable
from operator import itemgetter

from scathe.components import Attack, Blow, Damage, Incoming, Queued
from scathe.systems import clock
from scathe.systems.act import Act, begin
from scathe.systems.actions import strikes
from scathe.systems.actions.strikes import ROLLED
from scathe.systems.core.events import Fizzled
from scathe.systems.hit import Hit
from scathe.systems.plan import DAMAGE_STAGE, DURABILITY_STAGE, SPELL, STATUS_STAGE
from scathe.systems.resolver import fizzle, resolve_stage
from scathe.systems.steps.durability import wears_nothing
from scathe.systems.table import Table
from scathe.systems.timers import in_order


def queue(table: Table, target: int, blow: Blow) -> Act:
    table.steps.plan(blow.damage, SPELL if blow.spell else 0)
    act = begin(table, target, blow.source)
    if act:
        if (queued := table.get(target, Queued)) is None:
            table.add(target, queued := Queued())
            table.queued.setdefault(table.store.world, []).append((target, queued))
        queued.blows.append(blow)
    return act


def held(table: Table, *stages: Callable[[Table], None]) -> None:
    """Run these with callbacks waiting, since the hits of one tick land together."""
    if table.busy:
        raise table.interrupted()
    before, table.feed.held = table.feed.held, True
    try:
        for stage in stages:
            stage(table)
    finally:
        table.feed.held = before


def conclude(table: Table) -> None:
    """Tell the callbacks, then raise the first thing that went wrong."""
    table.deliver()
    if errors := table.errors:
        table.errors = []
        for other in errors[1:]:
            errors[0].add_note(f"In the same tick: {other}")
        raise errors[0]


def attack_stage(table: Table) -> None:
    if orders := in_order(table, Attack):
        _roll_attacks(table, orders)
    _roll_blows(table)


def damage_stage(table: Table) -> None:
    _roll_blows(table)
    _take_on(table, DAMAGE_STAGE)
    for hit in table.rolled.pop(table.store.world, ()) if table.rolled else ():
        if hit.stage == DAMAGE_STAGE and not hit.over and not table.exists(hit.target):
            table.attempt(fizzle, hit, "the target is gone")


def status_stage(table: Table, time: int = 0) -> None:
    """Running statuses tick and expire, and only then do this tick's hits start theirs."""
    hits = [hit for _, incoming in table.store.having(Incoming) for hit in incoming.hits]
    fresh = {one.target for hit in hits if hit.felled or hit.passed for one in (hit, *hit.passed) if one.felled}
    # No callback may see a hit that has not started its statuses yet.
    clock.pass_time(table, time, None, fresh, calling=not hits)
    if hits:
        _take_on(table, STATUS_STAGE)


def durability_stage(table: Table) -> None:
    for target, incoming in _take_on(table, DURABILITY_STAGE):
        for hit in incoming.hits:
            if not hit.over and hit.stage <= DURABILITY_STAGE:
                break
        else:
            if table.exists(target):
                table.store.remove(target, Incoming)
    clock.finish_repairs(table)


def advance(table: Table, time: float, only: list[int] | None) -> None:
    """Resolve what is waiting, then let time pass."""
    if table.busy:
        raise table.interrupted()
    world = table.store.world
    table.feed.age(round(time), table.turn, only)
    if _anything_waiting(table):
        held(table, attack_stage, damage_stage, status_stage, durability_stage)
        table.deliver()
    if table.store.world == world:
        held(table, lambda table: clock.advance(table, time, only))
    conclude(table)


def _anything_waiting(table: Table) -> bool:
    having = table.store.having
    return bool(table.queued or table.rolled) or any(any(having(kind)) for kind in (Attack, Damage, Queued, Incoming))


def _roll_attacks(table: Table, orders: list[tuple[int, Attack]]) -> None:
    for attacker, _ in orders:
        table.store.remove(attacker, Attack)
    rolled = [
        table.attempt(strikes.attack, table, ROLLED, attacker, one.target, one.weapon, one.mode, one.aim, one.prefer)
        for attacker, one in orders
    ]
    _line_up(table, rolled)


def _roll_blows(table: Table) -> None:
    if not table.queued and not table.store.having(Damage) and not table.store.having(Queued):
        return
    for target, queued in table.queued.pop(table.store.world, ()) if table.queued else ():
        if not table.exists(target) or table.get(target, Queued) is not queued:
            table.attempt(table.log.extend, [Fizzled(target, one.source, "the target is gone") for one in queued.blows])
    waiting = [(target, Blow(damage)) for target, damage in in_order(table, Damage)]
    for target, _ in waiting:
        table.store.remove(target, Damage)
    for target, queued in in_order(table, Queued):
        table.store.remove(target, Queued)
        waiting += [(target, blow) for blow in queued.blows]
        queued.blows = []  # so that another Combat, which lined them up, does not report them lost
    rolled = []
    for target, blow in sorted(waiting, key=itemgetter(0)):
        options = blow.source, blow.critical, blow.spell, blow.cause
        rolled.append(table.attempt(strikes.blow, table, ROLLED, target, blow.damage, *options))
    _line_up(table, rolled)


def _line_up(table: Table, rolled: list[Hit | None]) -> None:
    hits = [hit for hit in rolled if hit is not None and not hit.over]
    if hits:
        table.rolled.setdefault(table.store.world, []).extend(hits)
    for hit in hits:
        if not table.exists(hit.target):
            continue
        if (incoming := table.get(hit.target, Incoming)) is None:
            table.store.add(hit.target, Incoming([hit]))
        else:
            incoming.hits.append(hit)


def _take_on(table: Table, stage: int) -> list[tuple[int, Incoming]]:
    """Run this stage of each hit that is ready for it."""
    found = table.store.having(Incoming)
    waiting = sorted(found, key=itemgetter(0)) if found else []
    for _, incoming in waiting:
        for hit in incoming.hits:
            if hit.stage != stage or hit.over:
                continue
            if hit.plan.hosted and stage > DAMAGE_STAGE:
                _see_through(table, hit, stage)
            elif stage == DURABILITY_STAGE and wears_nothing(hit):
                hit.stage += 1
            elif table.attempt(resolve_stage, hit, stage) is None:
                hit.over = True
    return waiting


def _see_through(table: Table, hit: Hit, stage: int) -> None:
    """The damage has landed, so a host's step that fails now is left out rather than leave half a hit."""
    family = (hit, *hit.passed)
    fields = "later", "shaken", "stage", "over", "passed", "hp_lost"
    before = [(len(one.notes), {name: getattr(one, name) for name in fields}) for one in family]
    while table.attempt(resolve_stage, hit, stage) is None:
        failed = next((one for one in family if one.step and one.step not in one.plan.skipped), None)
        if failed is None:
            hit.over = True
            return
        failed.plan, failed.step = table.steps.without(failed.plan, failed.step), ""
        for one, (notes, values) in zip(family, before, strict=True):
            del one.notes[notes:]
            for name, value in values.items():
                setattr(one, name, value)

"""Conduction shares damage among creatures that touch, and metal armour draws more."""

from collections import deque

from scathe.components import Damage, Dead, Dying, Traits
from scathe.components.damage import Part
from scathe.components.formula import formula
from scathe.systems.core.act_state import CREATURE, ActState, look
from scathe.systems.core.context import Context
from scathe.systems.core.dice import prepare
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.holders import listed
from scathe.systems.core.store import as_entities
from scathe.systems.damage.types.reflection import fixed_part
from scathe.systems.log.events import Conducted, Route


def conduction(hit: HitState) -> None:
    others, came_from = _reached(hit)
    if not others:
        hit.note("conduction.alone")
        return
    parts: dict[int, list[Part]] = {}
    for share in hit.plan.by_rule["conduction"]:
        own, *rest = hit.ctx.rules.split(hit.amounts[share.index], len(others) + 1)
        hit.divert(share, own, "conduction", len(others) + 1)
        for other, amount in zip(others, rest, strict=True):
            if amount:
                parts.setdefault(other, []).append(fixed_part(share, amount))
    for other, shared in parts.items():
        hit.ctx.log.append(Conducted(other, hit.source, Route(came_from, other)))
        hit.pass_on(other, Damage.of(shared), hit.source, "conduction")


def metal(hit: HitState) -> None:
    ctx, exact, rule = hit.ctx, hit.exact or {}, hit.ctx.settings.metal
    share = next((one for one in hit.plan.by_rule["metal"] if hit.amounts[one.index] or exact.get(one.index)), None)
    if share is None or hit.armour is None:
        return
    if not any(piece.metal for piece in hit.armour.pieces):
        hit.note("metal.none")
        return
    extra, faces = prepare(ctx.rules, formula(rule.dice), rule.chains).throw(ctx.dice, "damage")
    unrounded = exact.get(share.index)
    hit.change(share, hit.amounts[share.index] + max(0, extra), "metal", rule.dice, faces)
    if unrounded is not None:
        exact[share.index] = unrounded + ctx.rules.units(max(0, extra))


def _reached(hit: HitState) -> tuple[list[int], dict[int, int | None]]:
    """The creatures that the lightning reaches, nearest first, and where it came to each entity from."""
    ctx = hit.ctx
    came_from: dict[int, int | None] = {hit.target: None}
    waiting, creatures = deque([hit.target]), []
    while waiting and ctx.touching is not None:
        here = waiting.popleft()
        neighbours = ctx.touching(here)
        for other in () if neighbours is None else as_entities(neighbours, "touching"):
            if other in came_from or not ctx.exists(other):
                continue
            probe = ActState(ctx, other)
            creature = look(probe) and probe.body == CREATURE and other != hit.source and probe.hp > 0
            if creature or _conducts(ctx, other):
                came_from[other] = here
                waiting.append(other)
            if creature:
                creatures.append(other)
    return creatures, came_from


def _conducts(ctx: Context, entity: int) -> bool:
    if ctx.get(entity, Dead) is not None or ctx.get(entity, Dying) is not None:
        return False
    marked = "conductor" in (ctx.get(entity, Traits) or Traits()).names
    return marked or any(one.status and one.status.entry.conducts for one in listed(ctx, entity))

"""Damage that goes elsewhere: light sent back, and lightning shared out."""

from collections import deque

from msgspec.structs import replace

from scathe.components import Damage, Dead, Dying, Reflective, Traits
from scathe.components.damage import Part
from scathe.components.formula import Formula, formula
from scathe.systems.act import CREATURE, Act, look
from scathe.systems.core.events import Conducted, Reflected
from scathe.systems.core.store import as_entities
from scathe.systems.hit import Hit
from scathe.systems.plan import Share, throw
from scathe.systems.stats import conditions
from scathe.systems.steps.nature import settle


def reflection(hit: Hit) -> None:
    mirror = hit.table.get(hit.target, Reflective)
    if mirror is None or hit.source == hit.target:
        return
    parts = []
    for share in hit.plan.by_rule["reflection"]:
        if returned := hit.amounts[share.index] * mirror.percent // 100:
            settle(hit, share)
            hit.change(share, hit.amounts[share.index] - returned, "reflection", mirror.percent)
            parts.append(_fixed(share, returned))
        else:
            hit.remark("reflection.nothing", mirror.percent, hit.amounts[share.index], share.name)
    if parts:
        hit.table.log.append(Reflected(hit.target, hit.source, sum(part.dice.plus for part in parts)))
        if hit.source is not None and look(Act(hit.table, hit.source, None, [])):
            hit.pass_on(hit.source, Damage.of(parts), source=hit.target, cause="reflection")


def conduction(hit: Hit) -> None:
    others, came_from = _reached(hit)
    if not others:
        hit.remark("conduction.alone")
        return
    parts: dict[int, list[Part]] = {}
    for share in hit.plan.by_rule["conduction"]:
        each, odd = divmod(hit.amounts[share.index], len(others) + 1)
        settle(hit, share)
        hit.change(share, each + (odd > 0), "conduction", len(others) + 1)
        for place, other in enumerate(others, 1):
            if amount := each + (place < odd):
                parts.setdefault(other, []).append(_fixed(share, amount))
    for other, shared in parts.items():
        path = [other]
        while path[-1] != hit.target:
            path.append(came_from[path[-1]])
        hit.table.log.append(Conducted(other, hit.source, tuple(reversed(path))))
        hit.pass_on(other, Damage.of(shared), source=hit.source, cause="conduction")


def metal(hit: Hit) -> None:
    if hit.armour is None:
        return
    exact, rule = hit.exact or {}, hit.table.settings.metal
    share = next((one for one in hit.plan.by_rule["metal"] if hit.amounts[one.index] or exact.get(one.index)), None)
    if share is None:
        return
    if not any(piece.metal for piece in hit.armour.pieces):
        hit.remark("metal.none")
        return
    extra, faces = hit.throw("damage", throw(hit.table.rules, formula(rule.dice), rule.chains))
    unrounded = exact.get(share.index)
    hit.change(share, hit.amounts[share.index] + max(0, extra), "metal", rule.dice, faces)
    if unrounded is not None:
        exact[share.index] = unrounded + max(0, extra)


def _reached(hit: Hit) -> tuple[list[int], dict[int, int]]:
    """The creatures that the lightning reaches, nearest first, and where it came to each entity from."""
    table = hit.table
    if table.touching is None:
        return [], {}
    came_from = {hit.target: hit.target}
    waiting, creatures = deque([hit.target]), []
    while waiting:
        here = waiting.popleft()
        neighbours = table.touching(here)
        for other in () if neighbours is None else as_entities(neighbours, "touching"):
            if other in came_from or not table.exists(other):
                continue
            probe = Act(table, other, None, [])
            creature = look(probe) and probe.body == CREATURE and other != hit.source and probe.hp > 0
            if creature or _conducts(hit, other):
                came_from[other] = here
                waiting.append(other)
            if creature:
                creatures.append(other)
    return creatures, came_from


def _conducts(hit: Hit, entity: int) -> bool:
    table = hit.table
    if table.get(entity, Dead) is not None or table.get(entity, Dying) is not None:
        return False
    marked = "conductor" in (table.get(entity, Traits) or Traits()).names
    return marked or any(status.entry.conducts for status in conditions(table, entity))


def _fixed(share: Share, amount: int) -> Part:
    return replace(share.part, dice=Formula((), amount), types=(share.name,), turns=0, inflicts="")

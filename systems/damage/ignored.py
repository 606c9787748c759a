"""Saying so when a fighter has a number that this rulebook does not use."""

from scathe.components import Flammable, Reflective, Ward
from scathe.systems.core.defence import defence_of
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import SPELL
from scathe.systems.data.switches import Switches


def any_rule_off(on: Switches) -> bool:
    return not all(getattr(on, rule) for rule in on.__struct_fields__)


def note_ignored(hit: HitState) -> None:
    ctx, weapon, parts = hit.ctx, hit.weapon, hit.plan.damage.parts
    types = [share.type.entry for share in hit.plan.shares]
    listed = {rule for entry in types for rule in entry.rules}
    flammable = ctx.get(hit.target, Flammable) if "ignite" in listed else None
    mirror = ctx.get(hit.target, Reflective) if "reflection" in listed else None
    shield = ctx.get(hit.target, Ward) if hit.plan.flags & SPELL else None
    for rule, name, value in (
        (
            "reduction",
            "reduction",
            any(entry.physical for entry in types)
            and defence_of(hit).reduction + sum(one.numbers.reduction for one in hit.held),
        ),
        ("ignite", "flammable", flammable and flammable.rating),
        ("reflection", "reflective", mirror and mirror.percent),
        ("ward", "ward", shield and shield.level),
        ("knockdown", "knockdown", weapon and weapon.knockdown),
        ("critical", "critical_face", weapon and weapon.critical_face),
        ("weapon_size", "call", weapon and weapon.call),
        ("intensity", "", any(part.intense for part in parts) and "intense"),
        ("counts_as", "as", next((part.counts_as for part in parts if part.counts_as), "")),
        ("chaining", "", any(term.chains for part in parts for term in part.dice.terms) and "!"),
        ("poison", "for", next((part.turns for part in parts if part.turns and not part.inflicts), 0)),
    ):
        if value and not getattr(ctx.on, rule):
            hit.note(f"{rule}.ignored", rule, f"{name} {value}".strip())

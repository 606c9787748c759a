"""Taking a request through all four stages at once, as an immediate call does."""

from scathe.components import (
    Attack,
    QueuedHit,
    Weapon,
)
from scathe.components.damage import as_damage
from scathe.systems.attack import weapons
from scathe.systems.attack.start import start_attack, start_blast, start_hit
from scathe.systems.core.act_state import ActState
from scathe.systems.core.context import Context
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.resolver import resolve_all


def resolve_hit(ctx: Context, target: int, request: QueuedHit) -> HitState:
    return resolve_all(start_hit(ctx, target, request))


def resolve_attack(ctx: Context, attacker: int, order: Attack) -> HitState:
    return resolve_all(start_attack(ctx, attacker, order))


def resolve_blast(
    ctx: Context, targets: list[int], damage: object, source: int | None, spell: bool, cause: str | None
) -> list[HitState]:
    weapon = None
    if isinstance(damage, Weapon):
        weapon = weapons.filled_weapon(ActState(ctx, 0, ctx.holds(source)), damage)
    rolled = as_damage(damage) if weapon is None else weapons.damage_of(ctx, weapon, None, None)
    return [
        resolve_all(hit) for hit in start_blast(ctx, targets, QueuedHit(rolled, source, False, spell, cause), weapon)
    ]

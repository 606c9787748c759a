"""Whether an actor can use an action now, and paying for it."""

from math import floor

from msgspec import Struct
from msgspec.structs import replace

from scathe.components import Action, Cooldown, Cooldowns, Equipment, Weapon
from scathe.components.decimals import Amount, exact, plain
from scathe.components.expression import expression
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import ActState
from scathe.systems.core.amounts import roll_amount
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import known_actions
from scathe.systems.core.stats import write
from scathe.systems.core.statuses import hindrance
from scathe.systems.log.wording import Reason


class Readiness(Struct, frozen=True):
    """One of an actor's actions as it stands. `reason` says why it is not ready, or is empty."""

    entry: Action
    ready: bool
    reason: str
    # None if it has no limit.
    uses_left: int | None
    # The turns that it still has to sit out. One that is recharging may be at 0 and still not be ready.
    waiting: float


def readiness(ctx: Context, actor: int, action: Action, target: int | None) -> Readiness:
    scope, state = Scope(ctx, actor, target), _state(ctx, actor, action)
    unable, weapon = hindrance(ctx, actor), weapon_of(ctx, actor, action)
    reason = Reason("target.attacker", unable) if unable else why_not_ready(scope, action)
    if not reason and weapon is not None and weapon.durability == 0:
        reason = Reason("target.no_weapon")
    waiting = min(state.left or 0, state.length) / ctx.turn
    reach = {name: max(0, floor(scope.number(getattr(action, name)))) for name in ("range", "knockback")}
    entry = action if all(getattr(action, name) == value for name, value in reach.items()) else replace(action, **reach)
    return Readiness(entry, not reason, reason, _uses_left(scope, action), plain(exact(waiting)))


def weapon_of(ctx: Context, actor: int, action: Action) -> Weapon | None:
    """For an action that the actor knows, its own weapon of that name, which has the wear and the game's changes."""
    known = known_actions(ctx, actor).get(action.name)
    if action.weapon is None or known is None or (known is not action and known.weapon != action.weapon):
        return action.weapon
    owned = [ctx.get(actor, Weapon)]
    if (equipment := ctx.get(actor, Equipment)) is not None:
        owned += [*(item.weapon for item in reversed(equipment.items)), equipment.own_weapon]
    for weapon in owned:
        if weapon is not None and weapon.name == action.weapon.name:
            return weapon
    return action.weapon


def why_not_ready(scope: Scope, action: Action) -> str:
    """Empty if nothing of the action's own holds it back. The scope's owner is the actor."""
    assert scope.owner is not None
    if action.attacks:
        return min((why_not_ready(scope, attack) for attack in action.attacks), key=bool)
    ctx, name, state = scope.ctx, action.name, _state(scope.ctx, scope.owner, action)
    if action.uses is not None and _uses_left(scope, action) == 0:
        return Reason("command.used_up", name)
    if state.left is not None:
        return Reason("command.waiting", name, _wait_of(ctx, state))
    # With no target yet, as in a menu, a condition about the target cannot be judged.
    judged = action.only_if and (scope.other is not None or not expression(action.only_if).is_about_other)
    if judged and not scope.holds(action.only_if):
        return Reason("use.only_if", name, action.only_if)
    for attribute, amount in _costs(scope, action):
        has = scope.value_of(scope.owner, attribute)
        if amount > has or (attribute == "hp" and amount == has):
            return Reason("use.cannot_pay", name, amount, attribute.replace("_", " "))
    return ""


def pay(act: ActState, scope: Scope, action: Action) -> None:
    """Take its cost, spend a use, and start its wait."""
    ctx, actor = scope.ctx, scope.owner
    assert actor is not None
    if action.uses is not None or action.cooldown or action.cooldown_seconds or action.recharge:
        _start_cooldown(act, scope, actor, action)
    for attribute, amount in _costs(scope, action):
        before = exact(float(scope.value_of(actor, attribute)))
        if attribute == "hp":
            ctx.set_hit_points(actor, exact((ctx.hit_points(actor) or 0) - amount))
        else:
            write(ctx, actor, attribute, exact(scope.base_of(actor, attribute) - amount))
        act.note("use.cost", amount, attribute.replace("_", " "), exact(before - amount))


def _start_cooldown(act: ActState, scope: Scope, actor: int, action: Action) -> None:
    ctx = scope.ctx
    turns = max(0, floor(roll_amount(scope, action.cooldown, "step", act, "cooldown")))
    real_time = max(0, round(scope.number(action.cooldown_seconds) * MICROS))
    recharge = max(0, min(6, floor(scope.number(action.recharge or 0))))
    # The turn in which it is used is not one of those that it waits.
    in_turns = (turns + 1) * ctx.turn if turns or (recharge and not real_time) else 0
    state = Cooldown(
        name=action.name,
        used=_state(ctx, actor, action).used + (_uses_left(scope, action) is not None),
        left=max(in_turns, real_time) or None,
        length=max(turns * ctx.turn, real_time),
        recharge=recharge,
    )
    others = [one for one in (ctx.own(actor, Cooldowns) or Cooldowns()).active if one.name != action.name]
    if state.used or state.left:
        ctx.add(actor, Cooldowns([*others, state]))


def _state(ctx: Context, actor: int, action: Action) -> Cooldown:
    cooldowns = ctx.get(actor, Cooldowns)
    return (cooldowns and cooldowns.of(action.name)) or _UNUSED


def _uses_left(scope: Scope, action: Action) -> int | None:
    """Uses count only for an action that the actor knows. A scroll or a potion is the game's to use up."""
    assert scope.owner is not None
    if action.uses is None or action.name not in known_actions(scope.ctx, scope.owner):
        return None
    return max(0, int(floor(scope.number(action.uses))) - _state(scope.ctx, scope.owner, action).used)


def _costs(scope: Scope, action: Action) -> list[tuple[str, Amount]]:
    """All are worked out before any is paid, since one may read what another spends."""
    costs = []
    for attribute, written in action.cost.items():
        if (amount := scope.number(written)) > 0:
            costs.append((attribute, amount))
    return costs


def _wait_of(ctx: Context, state: Cooldown) -> Reason:
    left = min(state.left or 0, state.length)
    if not left:
        return Reason("gear.recharges", state.recharge)
    if state.length % ctx.turn:
        return Reason("gear.waits_seconds", left / MICROS)
    return Reason("gear.waits", -(-left // ctx.turn))


_UNUSED = Cooldown(name="")

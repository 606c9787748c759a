"""Using a weapon, a spell, an aid or a routine: checked, paid for and resolved, all or nothing."""

from collections.abc import Callable
from math import floor

from msgspec.structs import replace

from scathe.components import Action, Attack, QueuedHit, ScatheError, Use
from scathe.components.filling import filled, is_formula
from scathe.components.names import find
from scathe.systems.actions.readiness import pay, weapon_of, why_not_ready
from scathe.systems.attack.start import start_attack, start_blast
from scathe.systems.attack.weapons import BARE_HANDS, damage_of, filled_weapon
from scathe.systems.core.act_state import ActState, look, why_missing
from scathe.systems.core.concerns import EVERYTHING
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.givers import standing
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.holders import is_known, known_actions, listed
from scathe.systems.core.resolver import find_target, resolve_all
from scathe.systems.core.statuses import hindrance
from scathe.systems.log.events import Sort, Used
from scathe.systems.log.wording import Reason
from scathe.systems.status import care
from scathe.systems.status.firing import empty_hit
from scathe.systems.status.triggers import uses, waits_for_use

# Takes a hit that has been started as far as it is to go now: to the end, or in a tick through the attack stage.
Resolve = Callable[[HitState], HitState]


def use(ctx: Context, actor: int, order: Use, resolve: Resolve = resolve_all, *, free: bool = False) -> ActState:
    """If it is refused, nothing has changed. With `free` it need not be ready and costs nothing, as for its odds."""
    act = ActState(ctx, order.targets[0] if order.targets else actor, actor, actor)
    if not ctx.exists(actor):
        why_missing(ctx, actor)
        return act.refuse("target.attacker", "gone")
    action = action_of(ctx, actor, order.action)
    if action.attacks:
        _routine(act, action, order, free)
    else:
        _once(act, action, order, resolve, free)
    return act


def action_of(ctx: Context, actor: int, action: str | Action) -> Action:
    """An action that is given whole is from outside, like a scroll's, so it has no uses to count."""
    if isinstance(action, str):
        return find("action", action, known_actions(ctx, actor))
    return action if action.uses is None or is_known(ctx, actor, action) else replace(action, uses=None)


def as_part_of_routine(attack: Action, actor: int, target: int, aim: str | None) -> Use:
    """One that is meant for a friend goes to the actor."""
    if attack.aims_at != "enemy":
        return Use(attack, actor)
    return Use(attack, target, aim=None if attack.area else aim)


def _routine(act: ActState, routine: Action, order: Use, free: bool) -> None:
    """Each attack that is ready goes to the first target that is standing."""
    ctx, actor, start = act.ctx, act.source, act.ctx.savepoint()
    assert actor is not None
    if order.mode or not order.targets:
        raise ScatheError(f"{routine.name} needs a target, and has no modes")
    ctx.log.append(Used(act.target, actor, routine.name, "routine"))
    refusals: list[str] = []
    for attack in routine.attacks:
        standing_targets = (one for one in order.targets if ctx.exists(one) and standing(ctx, one))
        target = next(standing_targets, None)
        if refusals and (target is None or hindrance(ctx, actor)):
            break
        part = as_part_of_routine(attack, actor, order.targets[0] if target is None else target, order.aim)
        one = ActState(ctx, part.targets[0], actor, actor)
        _once(one, attack, part, resolve_all, free)
        refusals.append(one.reason)
        if one:
            act.hits, act.notes = [*act.hits, *one.hits], act.notes + one.notes
    if all(refusals):
        ctx.rollback(start)
        _refuse(act, refusals[0])


def _once(act: ActState, action: Action, order: Use, resolve: Resolve, free: bool) -> None:
    ctx, actor = act.ctx, act.source
    assert actor is not None
    held = listed(ctx, actor, EVERYTHING)
    if unable := hindrance(ctx, actor, held):
        act.refuse("target.attacker", unable)
        return
    if len(order.targets) > 1 and not action.area:
        raise ScatheError(f"{action.name} has no area, so it takes one target")
    if action.aims_at == "self" and not action.area and act.target != actor:
        act.refuse("command.only_user", action.name)
        return
    if not action.area and not ctx.exists(act.target):
        act.refuse(why_missing(ctx, act.target))
        return
    covers_no_one = action.area and action.aims_at == "enemy" and not order.targets
    scope = Scope(ctx, actor, None if covers_no_one else act.target, act, held=held)
    if not free and (reason := why_not_ready(scope, action)):
        _refuse(act, reason)
        return
    start = ctx.savepoint()
    ctx.log.append(_announcement(act, action))
    # Each pays only once it knows that it is not refused, since a cooldown may roll dice. By then it has worked out
    # its damage or healing, which may read the very attribute that it spends.
    if action.kind == "aid":
        reason = _aid(act, action, scope, free)
    else:
        reason = _strike(act, action, order, scope, resolve, free)
    if reason:
        ctx.rollback(start)
        _refuse(act, reason)
    for hit in act.hits:  # so that the act's explanation is whole
        act.notes += hit.notes


def _strike(act: ActState, action: Action, order: Use, scope: Scope, resolve: Resolve, free: bool) -> str:
    """Attack with a weapon or a spell, or blast with one that has an area. Returns why it is refused, if it is."""
    ctx, actor = act.ctx, scope.owner
    assert actor is not None
    weapon = weapon_of(ctx, actor, action)
    if action.area:
        if order.aim or weapon is None or weapon.durability == 0:
            return Reason("command.area_aim" if order.aim else "target.no_weapon")
        # An area for enemies that covers no one hits no one, not its user.
        targets = order.targets or [actor] * (action.aims_at != "enemy")
        weapon = filled_weapon(act, weapon)
        request = QueuedHit(damage_of(ctx, weapon, None, order.mode), actor)
        hits = list(start_blast(ctx, targets, request, weapon))
    else:
        hits = [start_attack(ctx, actor, Attack(act.target, weapon or BARE_HANDS, order.mode, order.aim), scope.held)]
        if hits[0].over:
            return hits[0].reason
    if not free:
        pay(act, scope, action)
    act.hits = hits
    if hits and not hits[0].over:
        uses(hits[0])
    else:
        _fire_uses(act)
    for hit in hits:
        if not hit.over and (action.area or hit.target == actor or hit.fired):
            find_target(hit)  # the cost, a trigger or an earlier hit may have changed it
        resolve(hit)
    return ""


def _fire_uses(act: ActState) -> None:
    """For an action that has no hit to come. Whatever its triggers hit counts among its hits."""
    ctx = act.ctx
    held = [] if act.source is None else list(filter(waits_for_use, listed(ctx, act.source, waits_for_use)))
    if held:
        look(empty := empty_hit(ctx, act.target, act.source))
        empty.source_held = held
        uses(empty)
        act.notes += empty.notes
        act.hits = [*act.hits, *(hit for hit in empty.passed or () if hit.landed)]


def _aid(act: ActState, action: Action, scope: Scope, free: bool) -> str:
    """Heal, ward or raise the target, and then give it the aid's effects. Returns why it is refused, if it is."""
    ctx, actor, target, weapon = act.ctx, act.source, act.target, action.weapon
    effects = weapon.effects if weapon else ()
    if not action.raises and (reason := care.why_beyond_help(ctx, target, bool(action.heals), action.magic)):
        return reason
    done = None
    if action.wards:
        done = care.raise_ward(ctx, target, max(1, floor(scope.number(action.wards))), actor)
    elif action.raises:
        done = care.resurrect(ctx, target, max(0, floor(scope.number(action.raises))), actor)
    if done is not None and not done and not (effects and action.wards):
        return done.reason
    heals = filled(str(action.heals), scope.work_out) if is_formula(action.heals) else action.heals
    if not free:
        pay(act, scope, action)
    if action.heals:
        sentence = weapon.hits if weapon else ""
        done = care.heal(ctx, target, heals, action.magic, actor, action.name if sentence else "", sentence)
    if done:
        act.healed, act.notes = done.healed, act.notes + done.notes
    if weapon is not None and effects:
        carrier = replace(weapon, hits="") if action.heals else weapon
        request = QueuedHit(damage_of(ctx, carrier, None, None), actor, cause=action.name)
        act.hits = list(map(resolve_all, start_blast(ctx, [target], request, carrier)))
        act.healed += act.hits[0].healed
    _fire_uses(act)
    return ""


def _announcement(act: ActState, action: Action) -> Used:
    weapon = action.weapon
    sort: Sort = "aid" if action.kind == "aid" else "area" if action.area else "melee"
    if sort == "melee" and weapon is not None and weapon.kind != "melee":
        sort = "spell" if weapon.kind == "spell" else "missile"
    # Its own sentence goes on the event that has an amount, if it will have one.
    sentence = ""
    if weapon is not None and weapon.hits:
        has_amount = action.is_attack or weapon.damage or action.heals or any(one.heal for one in weapon.effects)
        sentence = "" if has_amount else weapon.hits
    return Used(act.target, act.source, action.name, sort, action.article, action.plural, sentence)


def _refuse(act: ActState, reason: str) -> None:
    if isinstance(reason, Reason):
        act.refuse(reason.key, *reason.words)
    else:
        act.reason = reason

"""What one effect does to one recipient, once it is certain to happen."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from scathe.components import Action, Damage, Effect, Injury, Use, Weapon
from scathe.components.decimals import Amount
from scathe.components.expression import OWNER, as_amount, as_exact
from scathe.components.limits import MAX_NUMBER
from scathe.components.names import find
from scathe.components.numbers import stacks_count
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE, look
from scathe.systems.core.amounts import roll_amount
from scathe.systems.core.bodies import parts_of
from scathe.systems.core.concerns import DAMAGE
from scathe.systems.core.context import Context
from scathe.systems.core.dice import Thrown
from scathe.systems.core.formulas import Scope
from scathe.systems.core.healing import has_room, mend
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.holders import Holding, known_actions, listed
from scathe.systems.core.holdings import worked_out
from scathe.systems.core.plan import SPELL, TICK, Share
from scathe.systems.core.resolver import find_target, resolve_all
from scathe.systems.core.stats import write
from scathe.systems.core.statuses import end_status
from scathe.systems.damage.wounds import connected, injure, part_struck
from scathe.systems.log.events import KnockedBack
from scathe.systems.log.explanation import HP
from scathe.systems.status.afflict import afflict, proof_against
from scathe.systems.status.rule import Dose
from scathe.systems.status.sanity import incurable, shake


class Cause(Struct, frozen=True):
    """What an effect belongs to: a rule of the hit, or a status whose trigger it is."""

    # `rule` labels its lines in an explanation, and `name` is the `cause` in its events.
    # A trigger uses its status for both.
    rule: str
    name: str
    # "trigger" for a status's trigger in a hit, and "tick" for its turn.
    origin: Literal["", "tick", "trigger"] = ""
    # For a trigger: its status, as the owner holds it.
    held: Holding | None = None
    # In a turn, the stacks that multiply damage, healing and gains. And the status's or the weapon's own sentence.
    stacks: int = 1
    sentence: str = ""
    # The moment of its trigger.
    when: str = ""
    # In an area: the dice that all the hits of this effect share, and what the owner held when it began.
    rolls: dict[object, Thrown] | None = None
    owner_held: Sequence[Holding] | None = None


def as_tick(hit: HitState, status: str, sentence: str, stacks: int) -> None:
    """Mark a hit as the damage of a status's turn, which was multiplied by so many stacks."""
    hit.cause, hit.origin, hit.sentence = status, "tick", sentence
    if stacks > 1:
        hit.note(f"{status}.stacks", status, stacks)


def take_effect(scope: Scope, on: HitState, effect: Effect, cause: Cause) -> bool:
    """Do everything that the effect says. False, with nothing done, if it has a `use` that is refused.

    `doubles` and `wears_armour` are left to the steps that they change.
    """
    ctx, rule = on.ctx, cause.rule
    heals_first = not on.standing  # a last stand, after which it can take a status
    if effect.use:
        if not _use(scope, on, effect, rule):
            return False
        if not on.hp:
            return True  # the action has felled the recipient
    if heals_first:
        _heal(scope, on, effect, cause)
    if effect.cure:
        _cure(on, effect, rule)
    if effect.status:
        _give_status(on, effect, cause)
    if not heals_first:
        _heal(scope, on, effect, cause)
    for name, amount in (effect.gain or {}).items():
        _gain(on, rule, name, scope.number(amount) * stacks_count(amount, cause.stacks))
    if effect.injury and on.body == CREATURE:
        _injure(on, effect, rule)
    if effect.knockback:
        on.note(f"{rule}.knockback", effect.knockback)
        ctx.log.append(KnockedBack(on.target, on.source, effect.knockback))
    if effect.sanity and on.body == CREATURE and ctx.on.psionic:
        shake(on)
    if effect.damage is not None and on.hp:
        _deal(scope, on, effect, effect.damage, cause)
    return True


def is_for_owner(scope: Scope, effect: Effect) -> bool:
    """Whether the owner is the recipient. With no `to`, an action that is meant for friends goes to the owner."""
    if effect.to or not effect.use:
        return effect.is_on_owner
    owner = scope.ctx.holds(scope.owner)
    return owner is not None and _action_called(scope.ctx, owner, effect.use).aims_at != "enemy"


def catch_up(hit: HitState, rule: str) -> None:
    """Read the hit's target again, and explain any change that other hits have made to its hit points."""
    before = None if hit.hp_is_current else hit.hp
    if look(hit) and before is not None and hit.hp != before:
        hit.notes.append((f"{rule}.in_return", HP, before, hit.hp))


def _cure(on: HitState, effect: Effect, rule: str) -> None:
    status = on.ctx.rules.status(effect.cure)
    stacks = None if effect.status else effect.stacks  # beside a status, `stacks` are that status's
    if incurable(on, status) or not end_status(on.ctx, on.target, status, on.source, stacks):
        return
    if stacks is None:
        on.note(f"{rule}.cures", status.name)
    else:
        on.note(f"{rule}.cures_some", status.name, stacks)
    on.resize()


def _give_status(on: HitState, effect: Effect, cause: Cause) -> None:
    time = None
    if effect.seconds:
        time = max(1, round(effect.seconds * MICROS))
    elif effect.turns:
        time = effect.turns * on.ctx.turn
    dose = Dose(time, effect.stacks or 1, trigger=cause.rule if cause.origin else "")
    afflict(on, cause.rule, on.ctx.rules.status(effect.status), dose)


def _use(scope: Scope, on: HitState, effect: Effect, rule: str) -> bool:
    """The owner uses an action on the recipient. False if it cannot."""
    ctx, owner = on.ctx, on.ctx.holds(scope.owner)
    if owner is None:
        return False
    action = _action_called(ctx, owner, effect.use)
    act = ctx.pipeline.use_action(ctx, owner, Use(action, on.target), resolve_all)
    if act:
        on.note(f"{rule}.uses", action.name)
    else:
        on.note(f"{rule}.cannot_use", action.name, act.reason)
    for hit in act.hits:
        ctx.firing.adopt(hit)
        note_fall(ctx.firing, hit)
    catch_up(on, rule)
    return bool(act)


def _action_called(ctx: Context, owner: int, name: str) -> Action:
    """One that the owner knows; or for "attack" whatever Weapon it holds; or else the bestiary's."""
    known = known_actions(ctx, owner)
    if name in known:
        return known[name]
    if name == "attack":
        weapon = ctx.get(owner, Weapon)
        weapon_name = weapon.name if weapon else ""
        return known.get(weapon_name) or Action(name=weapon_name or name, weapon=weapon)
    return find("action", name, known) if ctx.find_action is None else ctx.find_action(name)


def _heal(scope: Scope, on: HitState, effect: Effect, cause: Cause) -> None:
    if not effect.heal or not has_room(on):
        return
    if effect.heal_percent is not None:
        amount = _share_of_hit(scope.act, on, effect, effect.heal_percent, cause)
    else:
        amount = roll_amount(scope, effect.heal, "damage", on, cause.rule) * stacks_count(effect.heal, cause.stacks)
    if amount > 0:
        mend(on, amount, cause.rule, "" if effect.damage else cause.sentence)


def _gain(on: HitState, rule: str, name: str, amount: Amount) -> None:
    """Add to an attribute. One that has a maximum, as mana has max_mana, stays between 0 and that."""
    ctx, scope = on.ctx, Scope(on.ctx, on.target, on.source)
    before = scope.read(OWNER, name)
    change = as_exact(amount)
    if f"max_{name}" in ctx.settings.attributes:
        change = max(min(0, -before), min(change, max(0, scope.read(OWNER, f"max_{name}") - before)))
    change = max(-MAX_NUMBER - before, min(MAX_NUMBER - before, change))
    if change:
        write(ctx, on.target, name, as_amount(scope.base_of(on.target, name) + change))
        on.note(f"{rule}.gain", as_amount(change), name.replace("_", " "), as_amount(before + change))


def _share_of_hit(hit: HitState, on: HitState, effect: Effect, percent: int, cause: Cause) -> Amount:
    """A percentage of the hit points that the hit really took, which is less than it dealt if few were left."""
    steals = on.target == hit.source and cause.when not in ("struck", "hurt", "would_fall")
    if not hit.dealt or (steals and (hit.target == hit.source or hit.body != CREATURE)):
        return 0  # there is no life to steal from oneself, or from an object
    taken = min(hit.hp_lost, hit.dealt)
    counted = hit.amount(_of_its_types(hit, effect)) if effect.types else hit.dealt
    if taken and counted == hit.dealt:
        on.note(f"{cause.rule}.share", percent, taken)
    return on.ctx.rules.portion(taken, percent * counted, 100 * hit.dealt)


def _deal(scope: Scope, on: HitState, effect: Effect, damage: Damage, cause: Cause) -> None:
    """An effect's damage is a further hit, which is resolved whole before the next effect."""
    ctx, hit, stacks = on.ctx, scope.act, stacks_count(damage, cause.stacks)
    damage = damage.filled(scope.work_out)
    if cause.origin == "tick" and cause.rolls is None:
        further = new_hit(ctx, on.target, on.source, damage.times(stacks), TICK)
        as_tick(further, cause.name, cause.sentence, stacks)
    else:
        further = new_hit(ctx, on.target, on.source, damage.times(stacks), hit.plan.flags & SPELL if on is hit else 0)
        further.cause, further.origin = cause.name, cause.origin and "trigger"
        further.rolls = cause.rolls
        if on.source is not None:
            held = listed(ctx, on.source) if cause.owner_held is None else cause.owner_held
            further.source_held = worked_out(ctx, on.source, held, DAMAGE, further)
        further.weapon_traits = () if cause.origin else hit.struck_with()
        part_of_blow = on is hit and cause.rule != "critical" and cause.when in ("", "hits")
        further.rides_critical = hit.critical and part_of_blow and effect.save is False
    ctx.firing.adopt(further)
    is_unchanged = on is not hit and not (effect.status or effect.use or effect.injury or effect.sanity)
    if is_unchanged and not on.held:  # it has just been read, which in a crowd is half the work
        further.hp, further.body, further.traits, further.target_held = on.hp, on.body, on.traits, ()
        further.armour, on.armour = on.armour, None  # with a second reference, `own` would take it for shared
    else:
        find_target(further)
    resolve_all(further)
    on.notes.append((f"{cause.rule}.further", HP, on.hp, further.hp, damage, further.dealt))
    note_fall(ctx.firing, further)
    on.hp = further.hp
    if on is hit:
        catch_up(hit, cause.rule)


def note_fall(hit: HitState, further: HitState) -> None:
    """A hit has felled its target if anything that it set off has."""
    for one in further.chain() if further.passed else (further,):
        if one.target == hit.target and one.felled:
            hit.felled, hit.killed, hit.destroyed = True, one.killed, one.destroyed


def _injure(on: HitState, effect: Effect, rule: str) -> None:
    if not parts_of(on.ctx, on.target):
        on.note(f"{rule}.no_parts")
        return
    mark = "plain" if not effect.injury or (effect.injury == "bleeding" and not _can_bleed(on, rule)) else effect.injury
    # Every injury of one hit goes to the same part. A plain one may go to a neighbour that the attacker prefers.
    struck = on.aim = on.aim or part_struck(on)
    moves = effect.injury == "plain" and on.prefer in connected(on, struck)
    injure(on, rule, on.prefer if moves else struck, mark)


def _can_bleed(on: HitState, rule: str) -> bool:
    if on.ctx.on.bleeding and (why := proof_against(on, on.ctx.rules.status(Injury.name))):
        on.note(f"{rule}.no_hold", Injury.name, why)
        return False
    return on.ctx.on.bleeding


def dealt_any(hit: HitState, effect: Effect) -> bool:
    """Whether the hit dealt any of the effect's `types`."""
    return bool(_of_its_types(hit, effect))


def _of_its_types(hit: HitState, effect: Effect) -> list[Share]:
    names = [hit.ctx.rules.damage_type(name).name for name in effect.types]
    return [share for share in hit.dealing() if share.name in names]

"""Effects: what a weapon, a damage type, a critical or a trigger does besides the hit's own damage.

All of them go through `fire`, whether a hit, a miss or a status's turn set them off.
"""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from scathe.components import Damage, Effect, Injury, ScatheError, Trigger
from scathe.components.decimals import Amount
from scathe.components.expression import OWNER, as_amount, as_exact
from scathe.components.limits import MAX_CHAIN, MAX_NUMBER
from scathe.components.names import printable
from scathe.components.numbers import stacks_count
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE, look
from scathe.systems.core.amounts import roll_amount
from scathe.systems.core.bodies import parts_of
from scathe.systems.core.defence import roll_save
from scathe.systems.core.formulas import Scope
from scathe.systems.core.healing import has_room, mend
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.holdings import holdings
from scathe.systems.core.plan import ATTACK, HARMLESS, SPELL, TICK
from scathe.systems.core.resolver import find_target, resolve_all
from scathe.systems.core.stats import write
from scathe.systems.core.statuses import end_status, standing
from scathe.systems.damage.nature import applies
from scathe.systems.damage.wounds import connected, injure, part_struck
from scathe.systems.log.events import KnockedBack, SavedAgainst, Triggered
from scathe.systems.log.explanation import HP
from scathe.systems.log.wording import Reason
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
    # The status's timer, which its formulas can read.
    timer: Any = None
    # In a turn, the stacks that multiply damage, healing and gains. And the status's or the weapon's own sentence.
    stacks: int = 1
    sentence: str = ""


def apply(hit: HitState, rule: str, effects: Sequence[Effect]) -> None:
    """Fire effects that belong to the hit itself, such as its weapon's."""
    name = printable(hit.weapon.name) if hit.weapon and hit.weapon.name else hit.cause or rule
    # A weapon's own sentence goes with its damage. One that has no damage and makes no attack gives it to its healing.
    cause = Cause(rule, name, sentence=hit.sentence if hit.plan.flags & (HARMLESS | ATTACK) == HARMLESS else "")
    fire(hit, [(cause, effect) for effect in effects], hit.source, hit.target)


def apply_waiting(hit: HitState) -> None:
    """Fire the effects that earlier steps left for the status stage."""
    waiting, hit.later = hit.later, ()
    for rule, effect in waiting:
        apply(hit, rule, [effect])


def fire(hit: HitState, effects: Sequence[tuple[Cause, Effect]], owner: int | None, other: int | None) -> None:
    """Carry out an owner's effects in order, as part of this hit. `other` is the other party to it."""
    recipients: dict[int | None, HitState | None] = {}
    for place, (cause, effect) in enumerate(effects):
        to = owner if effect.is_on_owner else other
        if to not in recipients:
            # What a status does to its holder each turn is credited to whoever gave it.
            by = other if cause.origin == "tick" and to == owner else hit.ctx.holds(owner)
            recipients[to] = _recipient(hit, by, to)
        on = recipients[to]
        scope = Scope(hit.ctx, owner, other, hit, cause.timer, cause.name)
        if on is None or not _owner_able(hit, owner, effect) or not _conditions_met(scope, on, effect):
            continue
        # Triggers and damage can set off more effects. Each happens once in a chain, so that every chain ends.
        repeats = sum(one.rule == cause.rule and earlier == effect for one, earlier in effects[:place])
        if (cause.origin or effect.damage) and not hit.first_time(owner, cause.rule, effect, repeats):
            continue
        if effect.formulas:
            effect = effect.filled(scope.work_out)
        if _chance_met(on, effect, cause.rule):
            if isinstance(effect, Trigger) and owner is not None:
                hit.ctx.log.append(Triggered(owner, other, cause.rule, effect.when))
            if not _saves(on, effect, cause.rule):
                _take_effect(scope, on, effect, cause)
        _explain_in(hit, on, effect, cause.rule)
        recipients.clear()  # the effect may have changed any of them


def as_tick(hit: HitState, cause: Cause, stacks: int) -> None:
    """Mark a hit as the damage of a status's turn, which was multiplied by so many stacks."""
    hit.cause, hit.origin, hit.sentence = cause.name, "tick", cause.sentence
    if stacks > 1:
        hit.note(f"{cause.rule}.stacks", cause.rule, stacks)


def _recipient(hit: HitState, by: int | None, to: int | None) -> HitState | None:
    """A HitState with source `by` and target `to`. It is `hit` itself if those match, and None if `to` is gone."""
    if to == hit.target and by == hit.source:
        return hit
    if to is None:
        return None
    state = HitState(hit.ctx, to, by, actor=hit.actor, plan=hit.plan, amounts=[])
    return state if look(state) else None


def _owner_able(hit: HitState, owner: int | None, effect: Effect) -> bool:
    """A holder at 0 hit points fires no trigger but `falls`."""
    if not isinstance(effect, Trigger) or effect.when == "falls":
        return True
    return owner is not None and hit.ctx.exists(owner) and standing(hit.ctx, owner)


def _conditions_met(scope: Scope, on: HitState, effect: Effect) -> bool:
    if not on.hp or not applies(on, effect) or (effect.types and not _dealt_by(scope.act, effect)):
        return False
    return scope.allows(effect)


def _chance_met(on: HitState, effect: Effect, rule: str) -> bool:
    if effect.chance == 100:
        return True
    face = on.ctx.dice.die("chance", 100, (effect.chance + 1,))
    on.note(f"{rule}.chance_{'met' if face <= effect.chance else 'missed'}", face, effect.chance)
    return face <= effect.chance


def _saves(on: HitState, effect: Effect, rule: str) -> bool:
    """Whether the recipient avoids the effect by a save. None is rolled against an effect that could do nothing."""
    injures = effect.injury and on.body == CREATURE and parts_of(on.ctx, on.target)
    others = (
        effect.status or effect.knockback or effect.sanity or effect.damage or effect.heal or effect.cure or effect.gain
    )
    if effect.save is False or not (injures or others):
        return False
    against = effect.status or Reason("against.broken" if effect.injury == "broken" else "against.effect")
    passed, _ = roll_save(on, rule, against, None if effect.save is True else effect.save, effect.save_with)
    # Log the save, or a spell that only gives a status would log nothing.
    # Criticals and called shots already log damage.
    if passed and effect.status and rule not in ("critical", "called_shot"):
        on.ctx.log.append(SavedAgainst(on.target, on.source, on.notes, on.ctx.rules.status(effect.status).name, True))
    return passed


def _take_effect(scope: Scope, on: HitState, effect: Effect, cause: Cause) -> None:
    """Do everything that the effect says. `doubles` and `wears_armour` are left to the steps that they change."""
    ctx, rule = on.ctx, cause.rule
    cured = ctx.rules.status(effect.cure) if effect.cure else None
    if cured and not incurable(on, cured) and end_status(ctx, on.target, cured, on.source):
        on.note(f"{rule}.cures", cured.name)
        on.resize()
    if effect.status:
        time = round(effect.seconds * MICROS) if effect.seconds else effect.turns and effect.turns * ctx.turn
        afflict(on, rule, ctx.rules.status(effect.status), Dose(time, effect.stacks, trigger=rule * bool(cause.origin)))
    if effect.heal and has_room(on) and (healing := _healing(scope, on, effect, cause)) > 0:
        mend(on, healing, rule, "" if effect.damage else cause.sentence)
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


def _explain_in(hit: HitState, on: HitState, effect: Effect, rule: str) -> None:
    """Add what happened to the recipient to the hit's explanation, and read the hit's target again."""
    if on is not hit and on.target == hit.target:
        hit.notes += on.notes
    elif on is not hit and on.notes:
        # These notes are about the source. Drop their before and after, which would read as the target's numbers.
        hit.note(f"{rule}.on_source")
        hit.notes += [(key, "", None, None, *words) for key, _, _, _, *words in on.notes]
    if on is not hit or effect.damage is not None:
        before = hit.hp
        if look(hit) and on.target != hit.target and hit.hp != before:
            hit.notes.append((f"{rule}.in_return", HP, before, hit.hp))


def _healing(scope: Scope, on: HitState, effect: Effect, cause: Cause) -> Amount:
    if effect.heal_percent is not None:
        return _share_of_hit(scope.act, on, effect, effect.heal_percent, cause.rule)
    return roll_amount(scope, effect.heal, "damage", on, cause.rule) * stacks_count(effect.heal, cause.stacks)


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


def _share_of_hit(hit: HitState, on: HitState, effect: Effect, percent: int, rule: str) -> Amount:
    """A percentage of the hit points that the hit really took, which is less than it dealt if few were left."""
    steals = on.target == hit.source and getattr(effect, "when", "") not in ("struck", "hurt")
    if not hit.dealt or (steals and (hit.target == hit.source or hit.body != CREATURE)):
        return 0  # there is no life to steal from oneself, or from an object
    taken, counted = min(hit.hp_lost, hit.dealt), _dealt_by(hit, effect) if effect.types else hit.dealt
    if taken and counted == hit.dealt:
        on.note(f"{rule}.share", percent, taken)
    return on.ctx.rules.portion(taken, percent * counted, 100 * hit.dealt)


def _deal(scope: Scope, on: HitState, effect: Effect, damage: Damage, cause: Cause) -> None:
    """An effect's damage is a further hit, which is resolved whole before the next effect."""
    ctx, hit, stacks = on.ctx, scope.act, stacks_count(damage, cause.stacks)
    damage = damage.filled(scope.work_out)
    if cause.origin == "tick":
        further = new_hit(ctx, on.target, on.source, damage.times(stacks), TICK)
        as_tick(further, cause, stacks)
    else:
        further = new_hit(ctx, on.target, on.source, damage, hit.plan.flags & SPELL if on is hit else 0)
        further.cause, further.origin = cause.name, cause.origin
        further.source_held = () if on.source is None else holdings(ctx, on.source, act=further)
        further.weapon_traits = () if cause.origin else hit.struck_with()
        part_of_blow = on is hit and cause.rule != "critical" and getattr(effect, "when", "hits") == "hits"
        further.rides_critical = hit.critical and part_of_blow and effect.save is False
    hit.adopt(further)
    if further.depth > MAX_CHAIN:
        raise ScatheError(f"effects kept setting off effects, past the limit of {MAX_CHAIN} in one chain")
    find_target(further)
    resolve_all(further)
    on.notes.append((f"{cause.rule}.further", HP, on.hp, further.hp, damage, further.dealt))
    for one in further.chain():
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


def _dealt_by(hit: HitState, effect: Effect) -> Amount:
    """What the hit dealt of the effect's `types`."""
    names = [hit.ctx.rules.damage_type(name).name for name in effect.types]
    return hit.amount([share for share in hit.plan.shares if share.name in names])

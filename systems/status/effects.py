"""Effects: what a weapon, a type, a critical or a trigger does besides the hit's own damage."""

from collections.abc import Sequence

from scathe.components import Effect, Injury, ScatheError, Trigger
from scathe.components.decimals import Amount
from scathe.components.formula import formula
from scathe.components.limits import MAX_CHAIN
from scathe.components.names import printable
from scathe.components.statuses import MICROS
from scathe.systems.core.act_state import CREATURE, look
from scathe.systems.core.bodies import parts_of
from scathe.systems.core.defence import roll_save
from scathe.systems.core.dice import prepare
from scathe.systems.core.events import Afflicted, KnockedBack, SavedAgainst
from scathe.systems.core.explanation import HP
from scathe.systems.core.healing import has_room, mend
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.numbers import modifiers
from scathe.systems.core.plan import ATTACK, SPELL
from scathe.systems.core.resolver import find_target, resolve_all
from scathe.systems.core.statuses import end_status, has
from scathe.systems.damage.nature import applies
from scathe.systems.damage.wounds import connected, injure, part_struck
from scathe.systems.data.wording import Reason
from scathe.systems.status.afflict import afflict, proof_against
from scathe.systems.status.sanity import incurable, shake


def apply(hit: HitState, rule: str, effects: Sequence[Effect]) -> None:
    """The source's effects, in order. They go to the target unless they say `self`."""
    cause = printable(hit.weapon.name) if hit.weapon and hit.weapon.name else hit.cause or rule
    for place, effect in enumerate(effects):
        on = recipient(hit, hit.source, hit.source if effect.to == "self" else hit.target)
        if on is None or not conditions_met(hit, on, effect):
            continue
        # A type's effect may deal that type again, so one that deals damage does so once in a chain.
        if effect.damage is None or hit.first_time(hit.source, rule, effect, effects[:place].count(effect)):
            carry_out(hit, on, effect, rule, cause)


def apply_waiting(hit: HitState) -> None:
    """The effects that earlier steps left for the status stage."""
    waiting, hit.later = hit.later, ()
    for rule, effect in waiting:
        apply(hit, rule, [effect])


def carry_out(hit: HitState, on: HitState, effect: Effect, rule: str, cause: str) -> None:
    """One effect on its recipient, as part of this hit."""
    if not escapes(on, effect, rule):
        take_effect(hit, on, effect, rule)
        if effect.damage is not None and on.hp:
            event = _deal(hit, on, effect, rule, cause).damaged()
            if event and isinstance(effect, Trigger):
                event.origin = "trigger"
    if on is not hit and on.notes:
        # Numbers that moved on someone else would not add up with the target's.
        same = on.target == hit.target
        hit.notes += [] if same else [(f"{rule}.on_source", "", None, None)]
        hit.notes += on.notes if same else [(key, "", None, None, *words) for key, _, _, _, *words in on.notes]
    if on is not hit or effect.damage is not None:
        before = hit.hp
        if look(hit) and on.target != hit.target and hit.hp != before:
            hit.notes.append((f"{rule}.in_return", HP, before, hit.hp))


def conditions_met(hit: HitState, on: HitState, effect: Effect) -> bool:
    if not on.hp or not applies(on, effect) or (effect.types and not _dealt_by(hit, effect)):
        return False
    if effect.melee and not (hit.plan.flags & ATTACK and (hit.weapon is None or hit.weapon.kind == "melee")):
        return False
    if effect.below is not None and not on.hp * 100 < (on.max_hp or 0) * effect.below:
        return False
    if effect.has and not any(name in on.traits or has(on.ctx, on.target, name) for name in effect.has):
        return False
    return not any(name in on.traits or has(on.ctx, on.target, name) for name in effect.unless)


def recipient(hit: HitState, owner: int | None, to: int | None) -> HitState | None:
    """The state for an effect from `owner` on `to`: the hit itself if it has the same two, or else a new one."""
    if to == hit.target and owner == hit.source:
        return hit
    if to is None:
        return None
    other = HitState(hit.ctx, to, owner, plan=hit.plan, amounts=[])
    return other if look(other) else None


def escapes(on: HitState, effect: Effect, rule: str) -> bool:
    """Whether the recipient avoids the effect, because its chance fails or a save passes."""
    if effect.chance < 100:
        face = on.ctx.dice.die("chance", 100, (effect.chance + 1,))
        on.note(f"{rule}.chance_{'met' if face <= effect.chance else 'missed'}", face, effect.chance)
        if face > effect.chance:
            return True
    injures = effect.injury and on.body == CREATURE and parts_of(on.ctx, on.target)
    others = effect.status or effect.knockback or effect.sanity or effect.damage or effect.heal or effect.cure
    if effect.save is False or not (injures or others):
        return False
    against = effect.status or Reason("against.broken" if effect.injury == "broken" else "against.effect")
    passed, _ = roll_save(on, rule, against, None if effect.save is True else effect.save, effect.save_with)
    # Without this, a spell that only gives a status would end in silence. A critical hit has its damage to tell.
    if passed and effect.status and rule not in ("critical", "called_shot"):
        on.ctx.log.append(SavedAgainst(on.target, on.source, on.notes, on.ctx.rules.status(effect.status).name, True))
    return passed


def take_effect(hit: HitState, on: HitState, effect: Effect, rule: str) -> None:
    """Do everything in the effect except its damage. `doubles` and `wears_armour` belong to other stages."""
    ctx = on.ctx
    cured = ctx.rules.status(effect.cure) if effect.cure else None
    if cured and not incurable(on, cured) and end_status(ctx, on.target, cured, on.source):
        on.note(f"{rule}.cures", cured.name)
    if effect.status:
        time = round(effect.seconds * MICROS) if effect.seconds else effect.turns and effect.turns * ctx.turn
        start = len(ctx.log)
        afflict(on, rule, ctx.rules.status(effect.status), time, stacks=effect.stacks)
        if isinstance(effect, Trigger):
            for event in ctx.log[start:]:
                if isinstance(event, Afflicted):
                    event.trigger = rule
    if effect.heal and has_room(on) and (healing := _healing(hit, on, effect, rule)) > 0:
        mend(on, healing, rule)
    if effect.injury and on.body == CREATURE and not parts_of(ctx, on.target):
        on.note(f"{rule}.no_parts")
    elif effect.injury and on.body == CREATURE:
        mark = "plain" if effect.injury == "bleeding" and not _can_bleed(on, rule) else effect.injury
        injure(on, rule, _part(on, chosen=effect.injury == "plain"), mark)
    if effect.knockback:
        on.note(f"{rule}.knockback", effect.knockback)
        ctx.log.append(KnockedBack(on.target, on.source, effect.knockback))
    if effect.sanity and on.body == CREATURE and ctx.on.psionic:
        shake(on)


def _healing(hit: HitState, on: HitState, effect: Effect, rule: str) -> Amount:
    rules = on.ctx.rules
    if (percent := effect.heal_percent) is not None:
        steals = on.target == hit.source and getattr(effect, "when", "") not in ("struck", "hurt")
        if steals and (hit.target == hit.source or hit.body != CREATURE):
            return 0  # there is no life to steal from oneself, or from an object
        # What the hit really took, which is less than it dealt if the target had little left.
        dealt = _dealt_by(hit, effect) if effect.types else hit.dealt
        if hit.hp_lost and dealt == hit.dealt:
            on.note(f"{rule}.share", percent, min(hit.hp_lost, hit.dealt))
        return rules.portion(min(hit.hp_lost, hit.dealt), percent * dealt, 100 * hit.dealt) if hit.dealt else 0
    roll = prepare(rules, formula(effect.heal), always=False)
    total, faces = roll.throw(on.ctx.dice, "damage")
    if faces:
        on.note(f"{rule}.step_roll", roll.written, faces, total)
    return total * hit.stacks


def _deal(hit: HitState, on: HitState, effect: Effect, rule: str, cause: str) -> HitState:
    """A further hit, which is resolved whole before the next effect."""
    ctx, damage = on.ctx, effect.damage
    assert damage is not None
    further = new_hit(ctx, on.target, on.source, damage, hit.plan.flags & SPELL if on is hit else 0)
    further.cause = cause
    if not isinstance(effect, Trigger):
        further.weapon_traits = hit.struck_with()
    part_of_blow = on is hit and rule != "critical" and getattr(effect, "when", "hits") == "hits"
    further.rides_critical = hit.critical and part_of_blow and effect.save is False
    hit.adopt(further)
    if further.depth > MAX_CHAIN:
        raise ScatheError(f"effects kept setting off effects, past the limit of {MAX_CHAIN} in one chain")
    if find_target(further) and on.source is not None:
        further.source_held = modifiers(ctx, on.source)
    resolve_all(further)
    on.notes.append((f"{rule}.further", HP, on.hp, further.hp, damage, further.dealt))
    for one in further.chain():
        if one.target == hit.target and one.felled:
            hit.felled, hit.killed, hit.destroyed = True, one.killed, one.destroyed
    return further


def _can_bleed(on: HitState, rule: str) -> bool:
    if on.ctx.on.bleeding and (why := proof_against(on, on.ctx.rules.status(Injury.name))):
        on.note(f"{rule}.no_hold", Injury.name, why)
        return False
    return on.ctx.on.bleeding


def _dealt_by(hit: HitState, effect: Effect) -> Amount:
    names = [hit.ctx.rules.damage_type(name).name for name in effect.types]
    return hit.amount([share for share in hit.plan.shares if share.name in names])


def _part(hit: HitState, *, chosen: bool) -> str:
    """The part struck, or a connected one that the attacker prefers."""
    struck = hit.aim = hit.aim or part_struck(hit)
    return hit.prefer if chosen and hit.prefer in connected(hit, struck) else struck

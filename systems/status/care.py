"""Healing, treating, and starting or ending a status by hand. Each is refused whole or done whole."""

from scathe.components import Burning, Dead, Dying, Health, Injury, Modifier, Modifiers, Ward, Wound
from scathe.components.filling import as_dice
from scathe.components.limits import MAX_STACKS, number, whole
from scathe.components.names import tidy
from scathe.components.statuses import MICROS
from scathe.systems.core import statuses
from scathe.systems.core.act_state import CREATURE, ActState, begin, begin_on_anything, interrupt
from scathe.systems.core.amounts import roll_amount
from scathe.systems.core.bodies import find_part
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.healing import mend
from scathe.systems.core.shields import raise_shields
from scathe.systems.core.statuses import end_status, unable
from scathe.systems.log.events import KeptBurning, Resurrected, Treated, Warded
from scathe.systems.log.explanation import HP
from scathe.systems.log.wording import Reason
from scathe.systems.status.afflict import afflict, proof_against
from scathe.systems.status.burning import flammability
from scathe.systems.status.rule import Dose
from scathe.systems.status.sanity import derange, incurable


def heal(
    ctx: Context, target: int, amount: float | str, magic: bool, source: int | None, cause: str, sentence: str = ""
) -> ActState:
    """`amount` may be dice. Its formulas are the source's, or with no source the target's own."""
    if isinstance(amount, str):
        amount = as_dice(amount)
    elif ctx.health.component is Health or ctx.settings.decimals:
        amount = ctx.rules.fit(number(amount, "healing"))
    else:
        amount = number(amount, "healing")
    if not (act := _begin_healing(ctx, target, magic, source)):
        return act
    if isinstance(amount, str):
        scope = Scope(ctx, target if act.source is None else act.source, target, act)
        amount = max(0, roll_amount(scope, amount, "damage", act, "healing"))
    down = not act.hp
    interrupt(ctx, act.source)
    mend(act, amount, sentence=sentence, cause=cause)
    if down and act.hp:
        derange(act)
    return act


def why_beyond_help(ctx: Context, target: int, heals: bool, magic: bool) -> str:
    """Why an aid can do nothing for the target; empty if it can."""
    act = _begin_healing(ctx, target, magic, None) if heals else begin(ctx, target)
    return act.reason or ("" if act.hp or heals else Reason("hit_points.none_left"))


def _begin_healing(ctx: Context, target: int, magic: bool, source: int | None) -> ActState:
    if not (act := begin(ctx, target, source)):
        return act
    if act.body != CREATURE:
        return act.refuse("healing.object")
    if not act.hp and ctx.get(target, Dying) is None:
        return act.refuse("healing.dead")
    return act if act.hp or magic else act.refuse("dying.needs_magic")


def resurrect(ctx: Context, target: int, level: int, source: int | None) -> ActState:
    rule = ctx.settings.resurrection
    window = rule.window(whole(level, "a healer's level"))
    act = begin(ctx, target, source)
    if unable(act, "resurrection", act.source):
        return act
    dead = ctx.get(target, Dead) or Dead()
    if not ctx.on.resurrection:
        return act.refuse("resurrection.off", "resurrection")
    if act.hp or ctx.get(target, Dying) is not None:
        return act.refuse("resurrection.not_dead")
    if dead.destroyed or act.body != CREATURE:
        return act.refuse("resurrection.destroyed")
    if dead.elapsed > window * MICROS:
        return act.refuse("resurrection.too_late", window)
    if (most := act.max_hp) is not None and most <= 0:
        return act.refuse("resurrection.no_maximum")
    interrupt(ctx, act.source)
    act.healed = rule.hp if most is None else min(rule.hp, most)
    act.set_hp(act.healed)
    act.notes.append(("resurrection", HP, 0, act.hp))
    ctx.log.append(Resurrected(target, act.source))
    ctx.remove(target, Dead)
    derange(act)
    return act


def treat(ctx: Context, target: int, part: str | None, source: int | None) -> ActState:
    part = None if part is None else find_part(ctx, target, part).name
    act = begin(ctx, target, source)
    if unable(act, "treatment", act.source):
        return act
    if not act.hp and ctx.get(target, Dying) is None:
        return act.refuse("treatment.dead")
    injuries = (ctx.own(target, Wound) or Wound()).injuries
    places = [place for place, injury in enumerate(injuries) if part in (None, injury.part)]
    if not places:
        return act.refuse("treatment.not_there", part) if part else act.refuse("treatment.unhurt")
    # Treat a bleeding injury first, and otherwise the newest.
    place = max(places, key=lambda place: (injuries[place].mark == "bleeding", place))
    interrupt(ctx, target if act.source is None else act.source)
    act.note("treatment", injuries[place].part)
    ctx.log.append(Treated(target, act.source, injuries[place].part))
    end_status(ctx, target, ctx.rules.status(Injury.name), act.source)
    left = [one for at, one in enumerate((ctx.get(target, Wound) or Wound()).injuries) if at != place]
    ctx.put(target, Wound, Wound(left) if left else None)
    act.resize()
    return act


def extinguish(ctx: Context, target: int, source: int | None) -> ActState:
    act = begin(ctx, target, source)
    actor = target if act.source is None and act.body == CREATURE else act.source
    if unable(act, "ignite", actor):
        return act
    if ctx.get(target, Burning) is None:
        return act.refuse("ignite.not", Burning.name)
    interrupt(ctx, actor)
    rating, sides = flammability(act), ctx.settings.ignite.die
    face = ctx.dice.die("ignite", sides)
    act.note("ignite.put_out" if face > rating else "ignite.burns_on", sides, face, rating)
    if face > rating:
        end_status(ctx, target, ctx.rules.status(Burning.name), act.source)
    else:
        act.reason = Reason("ignite.burns_on")
        ctx.log.append(KeptBurning(target, act.source, act.notes))
    return act


def give_status(ctx: Context, target: int, name: str, time: int | None, stacks: int, source: int | None) -> ActState:
    status, stacks = ctx.rules.status(name), whole(stacks, "stacks", 1, MAX_STACKS)
    if not (act := begin(ctx, target, source)):
        return act
    if why := proof_against(act, status):
        return act.refuse("afflict.no_hold", status.name, why)
    if not afflict(act, "afflict", status, Dose(time, stacks)):
        return act.refuse("afflict.no_room")
    interrupt(ctx, act.source)
    return act


def cure(ctx: Context, target: int, name: str, source: int | None) -> ActState:
    status = ctx.rules.status(name)
    if not (act := begin(ctx, target, source)):
        return act
    if why := incurable(act, status):
        return act.refuse(why)
    if not end_status(ctx, target, status, act.source):
        return act.refuse("cure.ability" if statuses.has(ctx, target, status.name) else "cure.not", status.name)
    interrupt(ctx, act.source)
    act.note("cure", status.name)
    return act


def raise_ward(ctx: Context, target: int, level: int, source: int | None) -> ActState:
    shield = Ward(level)
    if not (act := begin(ctx, target, source)):
        return act
    if not ctx.on.ward or not act.hp:
        return act.refuse("ward.down") if ctx.on.ward else act.refuse("ward.off", "ward")
    if (held := ctx.get(target, Ward)) is not None and held.level >= shield.level:
        return act.refuse("ward.as_strong")
    interrupt(ctx, act.source)
    ctx.add(target, shield)
    act.note("ward.raised", shield.level)
    ctx.log.append(Warded(target, act.source, shield.level))
    return act


def add_modifier(ctx: Context, entity: int, modifier: Modifier, source: int | None) -> ActState:
    if act := begin_on_anything(ctx, entity, source):
        statuses.add_modifier(ctx, entity, modifier, act.source)
        raise_shields(act)
    return act


def remove_modifier(ctx: Context, entity: int, key: str) -> ActState:
    key = tidy(key, "key")
    if not (act := begin_on_anything(ctx, entity)):
        return act
    found = [one for one in (ctx.own(entity, Modifiers) or Modifiers()).active if one.name == key]
    statuses.stop_timers(ctx, entity, Modifiers, found)
    return act if found else act.refuse("modifier.none", key)

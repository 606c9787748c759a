"""Injury levels on body parts, and the hits and falls that cause them."""

from scathe.components import Injury, Wound
from scathe.components.decimals import Amount
from scathe.components.statuses import Mark
from scathe.systems.core.act_state import CREATURE, ActState
from scathe.systems.core.bodies import find_part, parts_of
from scathe.systems.core.defence import roll_save
from scathe.systems.core.givers import credit
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import AIMED, PASSED
from scathe.systems.core.step import guarded_by
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.log.events import Injured
from scathe.systems.log.wording import Reason


def _may_wound(hit: HitState) -> bool:
    if not hit.standing or not hit.dealt or hit.body != CREATURE:
        return False
    threshold = wound_threshold(hit.ctx.rules, hit.hp + hit.hp_lost)
    if hit.dealt <= threshold:
        hit.notes.append(("wounding.below", "", None, None, hit.dealt, threshold))
        return False
    if not parts_of(hit.ctx, hit.target):
        hit.note("wounding.no_parts")
        return False
    hit.note("wounding.above", hit.dealt, threshold)
    return True


@guarded_by(_may_wound)
def wounding(hit: HitState) -> None:
    if not roll_save(hit, "wounding", Reason("against.wound"))[0]:
        injure(hit, "wounding", part_struck(hit))


def wound_threshold(rules: Rulebook, hp: Amount) -> Amount:
    """The damage that a hit must exceed to wound a target with these hit points."""
    share = rules.portion(hp, rules.settings.wounding.percent)
    return share if share > rules.settings.wounding.floor else rules.settings.wounding.floor


def falling(hit: HitState) -> None:
    """Above the safe height, each top face breaks a bone."""
    dice, rule = hit.ctx.dice, hit.ctx.settings.falling
    if hit.body != CREATURE or not hit.hp or not hit.dealt:
        return
    if hit.feet <= rule.safe_feet:
        hit.note("falling.safe", hit.feet, rule.safe_feet)
        return
    if not (parts := parts_of(hit.ctx, hit.target)):
        hit.note("falling.no_parts")
        return
    places = [bone.part for bone in rule.bones for _ in range(bone.faces)]
    neck = len(places) + 1
    for _ in range(hit.faces.count(rule.die)):
        face = dice.die("part", neck)
        if face == neck:
            hit.note("falling.again", neck)
            face = dice.die("part", neck)
        if face == neck:
            hit.note("falling.neck", neck)
            hit.doomed = True
            return
        hit.note("falling.bone", rule.die, neck, face)
        injure(hit, "falling", places[face - 1] if places[face - 1] in parts else random_part(hit), "broken")


def random_part(act: ActState, *, alike: bool = False) -> str:
    """With `alike`, odds need not tell apart the parts that would defend the target alike."""
    if (parts := parts_of(act.ctx, act.target)) is not act.ctx.rules.parts:
        own = [name for name, part in parts.items() for _ in range(part.entry.faces)]
        return own[act.ctx.dice.die("part", len(own)) - 1]
    faces, cuts = act.ctx.rules.part_faces, act.ctx.rules.part_cuts
    if alike and (wound := act.ctx.get(act.target, Wound)) is not None:
        injured = {injury.part for injury in wound.injuries}
        cuts += tuple(face + edge for face, part in enumerate(faces, 1) if part in injured for edge in (0, 1))
    return faces[act.ctx.dice.die("part", len(faces), cuts if alike else None) - 1]


def part_struck(hit: HitState) -> str:
    """A random part. Which it is can matter to a game's step, to a called shot, or if the one hurt is attacking."""
    matters = hit.plan.hosted or hit.plan.flags & (AIMED | PASSED) or hit.prefer or hit.source == hit.target
    return random_part(hit, alike=not matters)


def connected(act: ActState, part: str) -> list[str]:
    parts = parts_of(act.ctx, act.target)
    return [name for name in parts[part].entry.connected if name in parts] if part in parts else []


def injure(act: ActState, rule: str, part: str, mark: Mark = "plain", lasts: int | None = None) -> bool:
    """Add a level to this part, or to a connected one with room. `lasts` is for how long it bleeds."""
    ctx, target = act.ctx, act.target
    if act.body != CREATURE or not act.standing:
        return False
    injuries = (ctx.own(target, Wound) or Wound()).injuries
    held, places = [injury.part for injury in injuries], (part, *connected(act, part))
    for place in places:
        if held.count(place) < ctx.settings.wounding.levels:
            break
    else:
        act.note(f"{rule}.injury_lost", part)
        return False
    injury = Injury(place, mark)
    if mark == "bleeding":
        injury.left, injury.tick_in = lasts, ctx.rules.status(Injury.name).period(ctx.turn)
        credit(ctx, injury, act.source)
    ctx.add(target, Wound([*injuries, injury]))
    if find_part(ctx, target, place).numbers.max_hp or ctx.rules.status(Injury.name).entry.max_hp:
        act.resize()
    if place != part:
        act.note(f"{rule}.injury_moved", part)
    act.note(f"{rule}.injury_{mark}", place)
    ctx.log.append(Injured(target, act.source, place, mark))
    return True

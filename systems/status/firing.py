"""The one way in which effects fire: a weapon's, a damage type's, a critical's or a trigger's.

An effect finds its recipients, tests its conditions, rolls its chance, and allows each recipient its save.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from msgspec.structs import replace

from scathe.components import Damage, Effect, ScatheError, Trigger
from scathe.components.limits import MAX_CHAIN
from scathe.components.names import printable
from scathe.systems.core.act_state import CREATURE, look
from scathe.systems.core.bodies import parts_of
from scathe.systems.core.context import Context
from scathe.systems.core.defence import roll_save
from scathe.systems.core.formulas import Scope
from scathe.systems.core.givers import credited, standing
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.plan import ATTACK, HARMLESS
from scathe.systems.core.store import as_entities
from scathe.systems.damage.nature import applies
from scathe.systems.log.events import SavedAgainst, Triggered
from scathe.systems.log.explanation import HP
from scathe.systems.log.wording import Reason
from scathe.systems.status.charges import has_charge, spend_charge
from scathe.systems.status.effects import Cause, dealt_by, note_fall, take_effect

_NOTHING = Damage(0)
# At these moments the other party is the giver, who is credited with what the status does to its holder.
_WITH_GIVER = "turn", "starts", "ends"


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
    ctx, outer = hit.ctx, hit.ctx.firing
    if outer is not None and outer is not hit and (outer.fired is None or hit.fired is not outer.fired):
        hit.follow(outer)  # an effect has used an action, whose hits are part of the same chain
    if hit.depth >= MAX_CHAIN and effects:
        raise ScatheError(f"effects kept setting off effects, past the limit of {MAX_CHAIN} in one chain")
    ctx.firing = hit
    try:
        seen: dict[tuple[str, Effect], int] = {}
        for cause, effect in effects:
            # Two rings of one kind, or an effect that is listed twice, fire twice.
            repeat = seen[cause.rule, effect] = seen.get((cause.rule, effect), 0) + 1
            scope = Scope(ctx, owner, other, hit, cause.held and cause.held.timer, cause.name)
            _fire_one(scope, cause, effect, repeat)
            if ctx.moments:
                fire_moments(ctx, hit)
    finally:
        ctx.firing = outer


def fire_moments(ctx: Context, hit: HitState | None = None) -> None:
    """Fire the triggers of the statuses that have started or ended, as part of the hit that did it, if any."""
    waiting, ctx.moments = ctx.moments, []
    for when, holder, held in waiting:
        cause = Cause(held.status.name, held.status.name, "trigger", held, when=when)
        due: list[tuple[Cause, Effect]] = [(cause, one) for one in held.status.entry.triggers if one.when == when]
        empty = empty_hit(ctx, holder, credited(ctx, held.timer))
        if look(empty):
            if hit is not None:
                hit.adopt(empty)
            fire(empty, due, holder, empty.source)
            if hit is not None:
                _explain_in(hit, empty, cause.rule)
                note_fall(hit, empty)


def empty_hit(ctx: Context, target: int, source: int | None, flags: int = 0) -> HitState:
    """For a moment that has no hit. `fire` needs one for its notes, and for its record of what has fired."""
    hit = new_hit(ctx, target, source, _NOTHING, flags)
    hit.end()
    return hit


def _fire_one(scope: Scope, cause: Cause, effect: Effect, repeat: int) -> None:
    if not _owner_able(scope, cause, effect):
        return
    if effect.is_area:
        _take_turns(scope.ctx, partial(_burst, scope, cause, effect, repeat))
    else:
        _reach(_recipients(scope, cause, effect, [scope.other]), cause, effect, repeat)


def _take_turns(ctx: Context, burst: partial[None]) -> None:
    """One burst that sets off another waits for it to finish, so a row of a thousand needs no deeper a stack."""
    if ctx.bursts is not None:
        ctx.bursts.append(burst)
        return
    ctx.bursts = deque([burst])
    try:
        while ctx.bursts:
            ctx.bursts.popleft()()
    finally:
        ctx.bursts = None
    look(ctx.firing)


def _burst(scope: Scope, cause: Cause, effect: Effect, repeat: int) -> None:
    ctx, owner = scope.ctx, scope.ctx.holds(scope.owner)
    if ctx.nearby is None:
        raise ScatheError(f"{cause.name} reaches {effect.to}, so the game has to say who that is: Combat(nearby=...)")
    if owner is not None:
        cells = 1 if effect.within is None else max(0, int(scope.number(effect.within)))
        near = sorted(set(as_entities(ctx.nearby(owner, cells, effect.to), "nearby")) - {owner})
        _reach(_recipients(scope, cause, effect, near), replace(cause, rolls={}), effect, repeat)


def _recipients(
    scope: Scope, cause: Cause, effect: Effect, others: Iterable[int | None]
) -> Iterator[tuple[Scope, HitState]]:
    """With each of these as the other party, the one that the effect acts on, if its conditions hold."""
    ctx, hit, owner = scope.ctx, scope.act, scope.owner
    for other in others:
        scope = scope if other == scope.other else replace(scope, other=other)
        to = owner if effect.is_on_owner else other
        if to is None or (effect.condition is not None and not effect.condition.value(scope)):
            continue
        by = other if cause.when in _WITH_GIVER and to == owner else ctx.holds(owner)
        if to == hit.target and by == hit.source:
            on = hit
        elif not look(on := HitState(ctx, to, by, actor=hit.actor, plan=hit.plan, amounts=[])):
            continue
        if not (on.hp or (cause.when == "would_fall" and to == owner)) or not applies(on, effect):
            continue
        if (not effect.types or dealt_by(hit, effect)) and (not effect.only_if or scope.holds(effect.only_if)):
            yield scope, on


def _reach(recipients: Iterator[tuple[Scope, HitState]], cause: Cause, effect: Effect, repeat: int) -> None:
    """One chance decides for all the recipients, and each has its own save."""
    if (first := next(recipients, None)) is None:
        return
    scope, on = first
    ctx, hit, is_trigger = scope.ctx, scope.act, isinstance(effect, Trigger)
    if not _first_in_chain(scope, cause, effect, repeat) or (
        is_trigger and not has_charge(scope, cause.held, cause.when)
    ):
        return
    if not _chance_met(on, effect.filled(scope.work_out) if effect.formulas else effect, cause.rule):
        _explain_in(hit, on, cause.rule)
        return
    if is_trigger and scope.owner is not None:
        ctx.log.append(Triggered(scope.owner, None if effect.is_area else scope.other, cause.rule, cause.when))
    fired = False
    for scope, on in chain([first], recipients):
        filled = effect.filled(scope.work_out) if effect.formulas else effect
        saved = _saves(on, filled, cause.rule)
        happened = not saved and take_effect(scope, on, filled, cause)
        fired = fired or saved or happened
        if on is not hit or effect.damage is not None or effect.use:
            _explain_in(hit, on, cause.rule)
        for following in effect.following if happened else ():
            _fire_one(scope, replace(cause, follows=True), following, 1)
    if fired and is_trigger and cause.held is not None and cause.when != "ends":
        spend_charge(scope, cause.held)


def _owner_able(scope: Scope, cause: Cause, effect: Effect) -> bool:
    """A holder at 0 hit points fires no trigger but those that wait for its fall."""
    if not isinstance(effect, Trigger) or cause.when in ("falls", "would_fall"):
        return True
    return scope.owner is not None and scope.ctx.exists(scope.owner) and standing(scope.ctx, scope.owner)


def _first_in_chain(scope: Scope, cause: Cause, effect: Effect, repeat: int) -> bool:
    """Triggers, damage and actions can set off more effects. Each happens once in a chain, so every chain ends."""
    if cause.follows:
        return True  # the one that it follows has been counted
    if not (cause.origin or effect.damage or effect.use or effect.then):
        return True
    # Life is drained from each victim of a burst.
    victim = scope.other if cause.when == "damages" else None
    first: bool = scope.act.first_time(scope.owner, cause.rule, effect, repeat, victim)
    return first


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
        effect.status
        or effect.knockback
        or effect.sanity
        or effect.damage
        or effect.heal
        or effect.cure
        or effect.gain
        or effect.use
        or effect.then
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


def _explain_in(hit: HitState, on: HitState, rule: str) -> None:
    """Add what happened to the recipient to the hit's explanation, and read the hit's target again."""
    if on is not hit and on.target == hit.target:
        hit.notes += on.notes
    elif on is not hit and on.notes:
        # These notes are about someone else. Drop their before and after, which would read as the target's numbers.
        hit.note(f"{rule}.on_source" if on.target == hit.source else f"{rule}.on_another")
        hit.notes += [(key, "", None, None, *words) for key, _, _, _, *words in on.notes]
    before = hit.hp
    if look(hit) and on.target != hit.target and hit.hp != before:
        hit.notes.append((f"{rule}.in_return", HP, before, hit.hp))

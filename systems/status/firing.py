"""The one way in which effects fire: a weapon's, a damage type's, a critical's or a trigger's.

An effect finds its recipients, tests its conditions, rolls its chance, and allows each recipient its save.

What an effect sets off is resolved inside it. The exceptions are an area, and an effect that is already deep inside
others: these wait until the outermost effect is done. So a row of any length needs no deeper a stack than a short one.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from scathe.components import Damage, Effect, ScatheError, Trigger
from scathe.components.limits import MAX_CHAIN
from scathe.components.names import printable
from scathe.systems.core.act_state import CREATURE, look
from scathe.systems.core.bodies import parts_of
from scathe.systems.core.context import Context
from scathe.systems.core.defence import roll_save
from scathe.systems.core.dice import Thrown
from scathe.systems.core.formulas import Scope
from scathe.systems.core.givers import credited, standing
from scathe.systems.core.hit_state import HitState, new_hit
from scathe.systems.core.holders import listed
from scathe.systems.core.plan import ATTACK, HARMLESS
from scathe.systems.core.store import as_entities
from scathe.systems.damage.nature import applies
from scathe.systems.log.events import SavedAgainst, Triggered
from scathe.systems.log.wording import Reason
from scathe.systems.status.charges import Charge, has_charge
from scathe.systems.status.effects import Cause, catch_up, dealt_any, is_for_owner, note_fall, take_effect

_NOTHING = Damage(0)
# At these moments the other party is the giver, who is credited with what the status does to its holder.
_WITH_GIVER = "turn", "starts", "ends"
_SAVED_AGAINST = "status", "knockback", "sanity", "damage", "heal", "cure", "gain", "use", "then"
# An effect that is inside this many others waits.
_WAITS_AT_DEPTH = 16


class _Firing(Struct, frozen=True):
    """An effect that is to fire. Its scope has the owner, the other party and the hit."""

    scope: Scope
    cause: Cause
    effect: Effect
    # What the chain remembers it by, so that it fires only once there. None if it cannot keep a chain going.
    key: tuple[object, ...] | None
    # Whether its shorthand conditions have just been found to hold.
    tested: bool = False
    # Whether it is one of another effect's `then`. If so, the key is that effect's.
    follows: bool = False
    # In an area, and in what follows one: the dice that each effect's hits share, by the effect's id.
    rolls: dict[int, dict[object, Thrown]] | None = None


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
    if not effects:
        return
    ctx, outer = hit.ctx, hit.ctx.firing
    if outer is not None and outer is not hit and (outer.fired is None or hit.fired is not outer.fired):
        hit.follow(outer)  # an effect has used an action, whose hits are part of the same chain
    ctx.firing = hit
    try:
        seen: dict[tuple[str, Effect], int] = {}
        for cause, effect in effects:
            # Two rings of one kind, or an effect that is listed twice, fire twice.
            repeat = seen[cause.rule, effect] = seen.get((cause.rule, effect), 0) + 1
            scope = Scope(ctx, owner, other, hit, cause.held and cause.held.timer, cause.name)
            # Most triggers that wait for a condition never meet it, so that is tested first wherever it can be.
            if effect.types and not effect.is_area and not dealt_any(hit, effect):
                continue
            tested = effect.condition is not None and not effect.is_area and ctx.depth < _WAITS_AT_DEPTH
            if tested and not scope.meets(effect):
                continue
            if not isinstance(effect, Trigger) or _may_fire_triggers(scope, cause):
                _fire_or_wait(_Firing(scope, cause, effect, _key(scope, cause, effect, repeat), tested))
            while outer is None and ctx.waiting:
                _fire_late(ctx.waiting.popleft())
                catch_up(hit, cause.rule)
    finally:
        ctx.firing = outer
        if outer is None:
            ctx.waiting.clear()


def fire_moments(ctx: Context, hit: HitState | None = None) -> None:
    """Fire the triggers of the statuses that have started or ended, as part of the hit that did it, if any."""
    moments, ctx.moments = ctx.moments, []
    for when, holder, held in moments:
        cause = Cause(held.status.name, held.status.name, "trigger", held, when=when)
        due: list[tuple[Cause, Effect]] = [(cause, one) for one in held.status.entry.triggers if one.when == when]
        empty = empty_hit(ctx, holder, credited(ctx, held.timer))
        if look(empty):
            if hit is not None:
                hit.adopt(empty)
            fire(empty, due, holder, empty.source)
            if hit is not None:
                _explain_in(hit, empty, cause.rule)
                catch_up(hit, cause.rule)
                note_fall(hit, empty)


def empty_hit(ctx: Context, target: int, source: int | None, flags: int = 0) -> HitState:
    """For a moment that has no hit. `fire` needs one for its notes, and for its record of what has fired."""
    hit = new_hit(ctx, target, source, _NOTHING, flags)
    hit.end()
    return hit


def _may_fire_triggers(scope: Scope, cause: Cause) -> bool:
    """A holder at 0 hit points fires no trigger but those that wait for its fall."""
    ctx = scope.ctx
    if cause.when != "ends" and scope.act.has_added(scope.timer):
        return False  # or a trigger that adds a stack of its own status would never stop
    if cause.when in ("falls", "would_fall"):
        return True
    return scope.owner is not None and ctx.exists(scope.owner) and standing(ctx, scope.owner)


def _key(scope: Scope, cause: Cause, effect: Effect, repeat: int) -> tuple[object, ...] | None:
    """Triggers, damage and actions can set off more effects. Each happens once in a chain, so every chain ends."""
    if not (cause.origin or effect.damage or effect.use or effect.then):
        return None
    victim = scope.other if cause.when == "damages" else None  # life is drained from each victim of a burst
    return scope.owner, cause.rule, effect, repeat, victim


def _fire_or_wait(firing: _Firing) -> None:
    ctx, effect = firing.scope.ctx, firing.effect
    must_wait = ctx.depth >= _WAITS_AT_DEPTH or (effect.is_area and ctx.depth and not firing.follows)
    if must_wait and not _is_last_stand(firing):
        ctx.waiting.append(firing)
    elif ctx.depth >= MAX_CHAIN:
        raise ScatheError(f"last stands kept setting off last stands, past the limit of {MAX_CHAIN} in one chain")
    else:
        _fire_now(firing)


def _is_last_stand(firing: _Firing) -> bool:
    """It decides whether its owner falls, so it cannot wait."""
    heals_owner = (one.heal and one.is_on_owner for one in firing.effect.with_following)
    return firing.cause.when == "would_fall" and any(heals_owner)


def _fire_late(firing: _Firing) -> None:
    """Its hit's target may have changed while it waited."""
    catch_up(firing.scope.act, firing.cause.rule)
    _fire_now(firing)


def _fire_now(firing: _Firing) -> None:
    ctx, effect = firing.scope.ctx, firing.effect
    if effect.is_area or firing.rolls is not None:
        firing = _as_blast(firing)
    ctx.depth += 1
    try:
        _reach(firing, _nearby(firing) if effect.is_area else [firing.scope.other])
        if ctx.moments:
            fire_moments(ctx, ctx.firing)
    finally:
        ctx.depth -= 1


def _as_blast(firing: _Firing) -> _Firing:
    """As in a blast, an area's hits share one roll, and their source is read once. What follows has its own roll."""
    scope, effect = firing.scope, firing.effect
    rolls = {} if effect.is_area or firing.rolls is None else firing.rolls
    owner = scope.ctx.holds(scope.owner) if effect.is_area else None
    owner_held = None if owner is None else listed(scope.ctx, owner)
    cause = replace(firing.cause, rolls=rolls.setdefault(id(effect), {}), owner_held=owner_held)
    return replace(firing, cause=cause, rolls=rolls)


def _nearby(firing: _Firing) -> list[int]:
    scope, effect = firing.scope, firing.effect
    ctx, owner = scope.ctx, scope.ctx.holds(scope.owner)
    if ctx.nearby is None:
        name = firing.cause.name
        raise ScatheError(f"{name} reaches {effect.to}, so the game has to say who that is: Combat(nearby=...)")
    if owner is None:
        return []
    cells = 1 if effect.within is None else max(0, int(scope.number(effect.within)))
    return sorted(set(as_entities(ctx.nearby(owner, cells, effect.to), "nearby")) - {owner})


def _reach(firing: _Firing, others: Iterable[int | None]) -> None:
    """One chance decides for all the recipients, and each has its own save."""
    recipients = _recipients(firing, others)
    if (first := next(recipients, None)) is None:
        return
    (scope, on), cause, effect = first, firing.cause, firing.effect
    hit, is_trigger = scope.act, isinstance(effect, Trigger)
    if not _first_in_chain(firing) or (is_trigger and not has_charge(scope, cause.held, cause.when)):
        return
    if not _chance_met(on, effect.filled(scope.work_out) if effect.formulas else effect, cause.rule):
        if on is not hit:
            _explain_in(hit, on, cause.rule)
        return
    if is_trigger and scope.owner is not None:
        scope.ctx.log.append(Triggered(scope.owner, None if effect.is_area else scope.other, cause.rule, cause.when))
    with Charge(scope, cause.held if is_trigger else None, cause.when) as charge:
        for scope, on in chain([first], recipients):
            charge.used |= _affect(firing, scope, on)
        if effect.is_area:
            catch_up(hit, cause.rule)


def _recipients(firing: _Firing, others: Iterable[int | None]) -> Iterator[tuple[Scope, HitState]]:
    """With each of these as the other party, the one that the effect acts on, if its conditions hold."""
    scope, cause, effect = firing.scope, firing.cause, firing.effect
    ctx, hit, owner, for_owner = scope.ctx, scope.act, scope.owner, is_for_owner(scope, effect)
    for other in others:
        scope = Scope(ctx, owner, other, hit, scope.timer, scope.name)
        to = owner if for_owner else other
        if to is None or not (firing.tested or scope.meets(effect)):
            continue
        by = ctx.holds(other if cause.when in _WITH_GIVER and to == owner else owner)
        if to == hit.target and by == hit.source:
            on = hit
        elif not look(on := hit.aside(to, by)):
            continue
        is_about_to_fall = cause.when == "would_fall" and to == owner and not hit.felled
        if not (on.standing or is_about_to_fall) or not applies(on, effect):
            continue
        if (not effect.types or dealt_any(hit, effect)) and (not effect.only_if or scope.holds(effect.only_if)):
            yield scope, on


def _first_in_chain(firing: _Firing) -> bool:
    hit: HitState = firing.scope.act
    if not firing.follows:
        return firing.key is None or hit.first_time(firing.key)
    # An area is around the owner, so it follows once, however many recipients lead to it.
    return not firing.effect.is_area or hit.first_time(firing.key, id(firing.effect))


def _affect(firing: _Firing, scope: Scope, on: HitState) -> bool:
    """One recipient's save, the effect on it, and what follows. False if the effect has a `use` that is refused."""
    hit, cause, effect = scope.act, firing.cause, firing.effect
    filled = effect.filled(scope.work_out) if effect.formulas else effect
    saved = _saves(on, filled, cause.rule)
    happened = not saved and take_effect(scope, on, filled, cause)
    if on is not hit:
        _explain_in(hit, on, cause.rule)
        # Most recipients in an area leave the hit's own target as it was, and reading it again costs half a hit.
        if not effect.is_area or effect.then or on.target == hit.target or not hit.hp_is_current:
            catch_up(hit, cause.rule)
    for following in effect.following if happened else ():
        if scope.ctx.moments:
            fire_moments(scope.ctx, scope.ctx.firing)
        _fire_or_wait(replace(firing, scope=scope, effect=following, tested=False, follows=True))
    return saved or happened


def _chance_met(on: HitState, effect: Effect, rule: str) -> bool:
    if effect.chance == 100:
        return True
    face = on.ctx.dice.die("chance", 100, (effect.chance + 1,))
    on.note(f"{rule}.chance_{'met' if face <= effect.chance else 'missed'}", face, effect.chance)
    return face <= effect.chance


def _saves(on: HitState, effect: Effect, rule: str) -> bool:
    """Whether the recipient avoids the effect by a save. None is rolled against an effect that could do nothing."""
    if effect.save is False:
        return False
    injures = effect.injury and on.body == CREATURE and parts_of(on.ctx, on.target)
    if not injures and not any(getattr(effect, name) for name in _SAVED_AGAINST):
        return False
    against = effect.status or Reason("against.broken" if effect.injury == "broken" else "against.effect")
    passed, _ = roll_save(on, rule, against, None if effect.save is True else effect.save, effect.save_with)
    # Log the save, or a spell that only gives a status would log nothing.
    # Criticals and called shots already log damage.
    if passed and effect.status and rule not in ("critical", "called_shot"):
        on.ctx.log.append(SavedAgainst(on.target, on.source, on.notes, on.ctx.rules.status(effect.status).name, True))
    return passed


def _explain_in(hit: HitState, on: HitState, rule: str) -> None:
    """Add what happened to the recipient to the hit's explanation."""
    if on.target == hit.target:
        hit.notes += on.notes
        if not hit.hp_is_current:
            hit.hp = on.hp
    elif on.notes:
        # These notes are about someone else. Drop their before and after, which would read as the target's numbers.
        hit.note(f"{rule}.on_source" if on.target == hit.source else f"{rule}.on_another")
        hit.notes += [(key, "", None, None, *words) for key, _, _, _, *words in on.notes]

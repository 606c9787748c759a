"""Putting a hit aside between two phases, and taking it up again while noting what the steps read.

It is kept in parts, so that hits which differ only in one part can share a phase that does not read that part:

- the *points*: everyone's hit points;
- the *loss*: what it dealt, and what that took from the target;
- its *figures*, which follow from the damage dice;
- what the two fighters *held* when it began;
- and the rest, which is its `Pause`. A field of HitState that is not named here belongs to the rest.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from operator import itemgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from scathe.components import Armour
from scathe.components.decimals import Amount
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.holders import NO_NUMBERS, Holding
from scathe.systems.core.plan import Share
from scathe.systems.odds.phases import Phase
from scathe.systems.odds.sandbox import POINTS, Sandbox
from scathe.systems.odds.worlds import Changes, HitPoints, encode


class Points(Struct, frozen=True, cache_hash=True, gc=False):
    """The points and the loss."""

    # All the hit points that differ from the real ones, and the target's as a hit that is under way has them.
    everyone: HitPoints
    hp: Amount = 0
    # The hit's `hp_lost`, `hp_before` and `dealt`. In an Outcome, it is empty if the phase leaves them as they were.
    loss: tuple[Any, ...] = (0, None, 0)


LOSS, FIGURES, HELD, ARMOUR, DEALING = "loss", "figures", "held", "armour", "dealing"
# The steps change these two figures in place, so reading one of them counts as changing it.
_IN_PLACE = "amounts", "exact"
_TOTALS = "absorbed", "resisted", "added", "reduced", "shielded"
_FIELDS = {
    POINTS: ("hp",),
    LOSS: ("hp_lost", "hp_before", "dealt"),
    FIGURES: (*_IN_PLACE, "rolled", "faces", "margin", "at_armour", *_TOTALS),
    HELD: ("weapon", "bonuses", "held", "source_held", "target_held"),
    # These are found again in the world in which the hit is taken up.
    ARMOUR: ("armour", "piece"),
}
PARTS = frozenset(_FIELDS)
_KEPT_APART = _FIELDS[POINTS] + _FIELDS[LOSS] + _FIELDS[FIGURES] + _FIELDS[HELD]
# No rule reads a hit's notes, or where its events begin in the log.
_LEFT_BEHIND = "ctx", "notes", "mark"
# Properties that follow from the points and the loss, but belong to the rest. Asking them reads neither.
_YES_OR_NO = "standing", "hurt", "got_through", "brought_down"

# In the order of _FIELDS.
Figures = tuple[Any, ...]
# What a step has read of the figures: FIGURES for all of them, one by name, DEALING, or the shares that it added up.
Look = str | tuple[int, ...]


def _getter(names: Iterable[str]) -> Callable[[tuple[Any, ...]], Any]:
    """Picks these fields out of `astuple(hit)`, which does not count as reading them."""
    return itemgetter(*map(HitState.__struct_fields__.index, names))


_hp, _loss, _figures, _held, _armour = map(_getter, _FIELDS.values())
_NAMED = {*_LEFT_BEHIND, *(name for names in _FIELDS.values() for name in names)}
_rest = _getter(name for name in HitState.__struct_fields__ if name not in _NAMED)


def seen_by(look: Look, figures: Figures) -> object:
    amounts = figures[0]
    if isinstance(look, tuple):
        return sum([amounts[index] for index in look])
    if look == DEALING:
        return tuple(map(bool, amounts))
    return figures if look == FIGURES else figures[_FIELDS[FIGURES].index(look)]


@cache
def watching(parts: frozenset[str]) -> type[HitState]:
    """A class of hit that notes in its sandbox when a step reads or changes any of these parts.

    Watching is slow, so a part that has been noted on one path is not watched on the next.
    """
    members: dict[str, object] = {name: _watch(name, part) for part in parts for name in _FIELDS[part]}
    if POINTS in parts or LOSS in parts:
        members |= {name: property(partial(_unnoted, getattr(HitState, name).fget)) for name in _YES_OR_NO}
    if FIGURES in parts:
        members |= {"amount": _amount, "dealing": _dealing}
    return type("Watched", (HitState,), members) if parts else HitState


def _watch(name: str, part: str) -> property:
    slot = getattr(HitState, name)
    get, put, look = slot.__get__, slot.__set__, name if part == FIGURES and name not in _IN_PLACE else part

    def read(hit: Any) -> Any:
        hit.ctx.noted.add(look)
        return get(hit)

    def write(hit: Any, value: object) -> None:
        hit.ctx.noted.add(part)
        put(hit, value)

    return property(read, write)


def _unnoted(read: Callable[..., Any], hit: Any, *args: object) -> Any:
    ctx = hit.ctx
    noted, ctx.noted = ctx.noted, set()
    value = read(hit, *args)
    ctx.noted = noted
    return value


def _amount(hit: Any, shares: Sequence[Share]) -> Any:
    hit.ctx.noted.add(tuple([share.index for share in shares]))
    return _unnoted(HitState.amount, hit, shares)


def _dealing(hit: Any) -> Any:
    hit.ctx.noted.add(DEALING)
    return _unnoted(HitState.dealing, hit)


class Pause(Struct, frozen=True, eq=False):
    """Where a hit was put aside, and all that is not in its other parts."""

    hit: HitState
    phase: Phase
    # The place, in the target's armour, of the piece that was struck.
    piece: int | None
    # Those whom the action has injured so far.
    injured: frozenset[int]


class Held(Struct, eq=False):
    """The weapon and the holdings. Equal ones are one object, which has the `fields` of the latest hit."""

    fields: tuple[Any, ...] = ()


class Paused(Struct, gc=False):
    """A hit in its parts. A part is None if no step has touched it since the hit was taken up."""

    rest: Pause
    points: Points | None
    figures: Figures | None
    held: Held | None


class Pauses:
    """Puts hits aside. Equal parts are interned, so that they are quick to use as keys."""

    def __init__(self) -> None:
        self._pauses: dict[object, Pause] = {}
        self._held: dict[object, Held] = {}

    def __len__(self) -> int:
        return len(self._pauses) + len(self._held)

    def put_aside(
        self, ctx: Sandbox, hit: HitState, phase: Phase, injured: frozenset[int], held: Held | None
    ) -> Paused | None:
        """`held` is what it was taken up with, if it was. None if the hit could not be made again from its parts."""
        fields, noted = astuple(hit), ctx.noted
        armour, piece = _armour(fields)
        if held is not None and HELD in noted and _held(fields) != held.fields:
            return None
        place = None
        if piece is not None:
            worn = [*map(id, armour.pieces)] if armour is not None else []
            if id(piece) not in worn:
                return None
            place = worn.index(id(piece))
        hp, loss = _hp(fields), _loss(fields)
        hp_lost, _, dealt = loss
        key = _rest(fields), phase, place, injured, hp > 0, hp_lost > 0, dealt > 0
        if (pause := self._pauses.get(key)) is None:
            pause = self._pauses[key] = Pause(replace(hit), phase, place, injured)
            pause.hit.__class__, pause.hit.ctx = HitState, None  # type: ignore[assignment]
        return Paused(
            pause,
            Points(ctx.points(), hp, loss if LOSS in noted else ()) if POINTS in noted or LOSS in noted else None,
            _frozen(*_figures(fields)) if FIGURES in noted else None,
            self._intern(_held(fields)) if held is None else None,
        )

    def _intern(self, fields: tuple[Any, ...]) -> Held:
        held = self._held.setdefault(_value(fields), Held())
        held.fields = fields
        return held


def _frozen(amounts: list[Amount], exact: dict[int, Any] | None, *others: object) -> Figures:
    return tuple(amounts), tuple(exact.items()) if exact else None, *others


def _value(thing: Any) -> object:
    if isinstance(thing, list | tuple):
        return tuple(map(_value, thing))
    if isinstance(thing, Holding):
        return id(thing.timer), thing.status, thing.numbers is NO_NUMBERS or encode(thing.numbers)
    return encode(thing)


def is_alone(hit: HitState) -> bool:
    """Whether it has set nothing off. If it has, there is more to it than its own fields."""
    return not (hit.passed or hit.fired or hit.ctx.moments)


def has_old_timers(hit: HitState, changes: Changes) -> bool:
    """A changed component is copied into the next world, but the hit would go on with the old one's statuses."""
    for version in changes[1]:
        entity, kind = version.address
        held = (*hit.held, *(hit.target_held or ())) if entity == hit.target else ()
        for one in (*held, *hit.source_held) if entity == hit.source else held:
            if one.status is not None and one.component is kind:
                return True
    return False


def take_up(ctx: Sandbox, pause: Pause, points: Points, figures: Figures, held: Held) -> HitState:
    """Make the hit again, in the world that the sandbox is reading. Each path is to run on a `fresh` copy."""
    hit = replace(pause.hit)
    hit.ctx = ctx
    for name, value in zip(_KEPT_APART, (points.hp, *points.loss, *figures, *held.fields), strict=True):
        setattr(hit, name, value)
    hit.armour = armour = ctx.store.peek(ctx.store.reading.world, (hit.target, Armour)).component
    hit.piece = None if pause.piece is None else armour.pieces[pause.piece]
    return hit


def fresh(hit: HitState, kind: type[HitState] = HitState) -> HitState:
    """A copy of a plain hit for the steps to work on, as one of this class."""
    twin = replace(hit)
    twin.notes, twin.amounts, twin.exact = hit.notes.copy(), list(hit.amounts), hit.exact and dict(hit.exact)
    twin.__class__ = kind
    return twin

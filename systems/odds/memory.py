"""A cache of odds. An answer is used again as long as every component that it read still has the same value.

If only hit points have changed, and no one has fallen or risen, the answer is worked out again with the help of those
tables (see `tables.py`) that never read them.
"""

from typing import Any, NamedTuple

from msgspec.structs import replace

from scathe.components import Action, Attack, Identity, QueuedHit, Weapon
from scathe.components.decimals import Amount
from scathe.components.names import tidy
from scathe.systems.attack.weapons import as_weapon
from scathe.systems.core.context import Context
from scathe.systems.core.dice import is_fair
from scathe.systems.core.stats import stored_attribute
from scathe.systems.odds.question import Question
from scathe.systems.odds.result import Odds
from scathe.systems.odds.tables import TableCache
from scathe.systems.odds.worlds import Address, encode

_MOST_ANSWERS = 256
# The most paths, worlds and so on that the tables of all the answers may hold. Each takes about a kilobyte.
_MOST_KEPT = 10_000
_DICTIONARIES = "hp_lost", "statuses", "source_hp", "hp_left"


class _Known(NamedTuple):
    """An answer, with the components and attributes that it was worked out from and their values at the time."""

    addresses: list[Address]
    attributes: list[tuple[int, str]]
    values: bytes
    hit_points: list[Amount]
    odds: Odds


class OddsMemory:
    def __init__(self) -> None:
        self._answers: dict[object, _Known] = {}
        # For the latest of those: their tables, and how much those hold.
        self._caches: dict[object, tuple[TableCache, int]] = {}

    def odds(self, ctx: Context, question: Question, about: tuple[Any, ...]) -> Odds:
        """The odds for the question's target.

        Actions are functions and cannot be compared, so `about` stands for them: first their Attack, QueuedHit,
        Weapon or Action, and then anything else that they depend on, such as who makes them.
        """
        target = question.target
        assert target is not None
        if ctx.busy:
            raise ctx.interrupted()
        # A game's own steps and dice may depend on anything, so their answers are never remembered.
        # Nor are those about time that are asked in the middle of a wait, when timers may be out of date.
        if ctx.pipeline.hosted or not is_fair(ctx.dice) or (question.turns and ctx.wait is not None):
            return question.answer()[target].odds
        size = question.hits, question.turns, question.budget
        key = _request(about[0]), about[1:], target, size, ctx.turn, ctx.pipeline.edition
        known = self._answers.get(key)
        values, hit_points = _values(ctx, known.addresses, known.attributes) if known else (None, None)
        if known is None or known.values != values:
            odds = self._work_out(ctx, question, key, None)
        else:
            odds = known.odds if known.hit_points == hit_points else self._work_out(ctx, question, key, known)
        # The caller gets its own dictionaries, so that changing them cannot spoil the next answer.
        return replace(odds, **{name: getattr(odds, name).copy() for name in _DICTIONARIES})

    def _work_out(self, ctx: Context, question: Question, key: object, known: _Known | None) -> Odds:
        """`known` is the earlier answer, if nothing but hit points has changed since."""
        self._answers.pop(key, None)
        cache, _ = self._caches.pop(key, (None, 0))
        read_before: set[tuple[int, str]] = set()
        if known and cache and cache.store.has_real_objects():
            question.earlier, read_before = cache, set(known.attributes)
        (forecast,) = question.answer().values()
        odds, sandbox = forecast.odds, question.sandbox
        # Neither who is near whom nor the reason for a refusal need be in a component, so they may change unseen.
        if sandbox.asked_map or not odds.hit:
            return odds
        # An Identity says who is credited with a status's turns, so it matters only if time passes.
        # Of a game's own component only the attributes count, since a property can change while its fields do not.
        left_out = {*ctx.attribute_classes, *[Identity] * (not question.turns)} - {ctx.health.component}
        addresses = [one for one in sandbox.store.originals if one[1] not in left_out]
        attributes = sorted(read_before.union(sandbox.attributes_read or ()))
        self._answers[key] = _Known(addresses, attributes, *_values(ctx, addresses, attributes), odds)
        if (size := question.cache.forget_hit_points()) <= _MOST_KEPT // 4:
            self._caches[key] = question.cache, size
        self._forget_the_oldest()
        return odds

    def _forget_the_oldest(self) -> None:
        if len(self._answers) > _MOST_ANSWERS:
            oldest = next(iter(self._answers))
            del self._answers[oldest]
            self._caches.pop(oldest, None)
        while sum([size for _, size in self._caches.values()]) > _MOST_KEPT:
            del self._caches[next(iter(self._caches))]


def _request(request: Attack | QueuedHit | Weapon | Action) -> object:
    """A dictionary key for a request. A Weapon can be changed in place, so the key holds its present value."""
    if isinstance(request, QueuedHit):
        return request.damage, bool(request.critical), bool(request.spell)
    if isinstance(request, Weapon | Action):
        return encode(request)
    names = (name if name is None else tidy(name) for name in (request.mode, request.aim, request.prefer))
    return request.weapon is not None and encode(as_weapon(request.weapon)), *names, bool(request.knockdown)


def _values(ctx: Context, addresses: list[Address], attributes: list[tuple[int, str]]) -> tuple[bytes, list[Amount]]:
    """The present values of these components, as bytes to compare, and apart from them the hit points.

    The bytes include who has any hit points, and which entities share theirs.
    """
    health, get, hit_points = ctx.health, ctx.get, []
    values: list[Any] = []
    pools: dict[int, int] = {}
    present = set(filter(ctx.exists, {entity for entity, _ in addresses}))
    for entity, kind in addresses:
        held = get(entity, kind) if entity in present else "gone"
        if kind is health.component and held is not None and not isinstance(held, str):
            hit_points.append(hp := health.read(held, health.hp))
            held = ctx.reckonable(hp) > 0, health.most(held), pools.setdefault(id(held), entity)
        values.append(held)
    values += [stored_attribute(ctx, entity, name) for entity, name in attributes if ctx.exists(entity)]
    return encode(values), hit_points

"""Remembering odds for as long as everything that they were worked out from has the same value."""

from typing import Any

from msgspec.structs import replace

from scathe.components import Attack, Identity, QueuedHit, Weapon
from scathe.components.limits import MAX_ODDS_HITS, whole
from scathe.components.names import tidy
from scathe.systems.attack.weapons import as_weapon
from scathe.systems.core.context import Context
from scathe.systems.core.dice import is_fair
from scathe.systems.odds.budget import LEAST_BUDGET, MOST_BUDGET
from scathe.systems.odds.calculate import calculate
from scathe.systems.odds.exact import Strike
from scathe.systems.odds.result import Odds
from scathe.systems.odds.worlds import Place, encode

_MOST_ANSWERS = 256


class OddsMemory:
    def __init__(self) -> None:
        self._answers: dict[object, tuple[list[Place], bytes, Odds]] = {}

    def odds(
        self, ctx: Context, question: tuple[Any, ...], target: int, hits: int, budget: int, strike: Strike
    ) -> Odds:
        """`question` is the request that `strike` makes, then whoever makes it and anything else that matters."""
        hits, budget = whole(hits, "hits", 1, MAX_ODDS_HITS), whole(budget, "the budget", LEAST_BUDGET, MOST_BUDGET)
        if ctx.busy:
            raise ctx.interrupted()
        # What a game's own code does cannot be compared by value.
        if ctx.pipeline.hosted or not is_fair(ctx.dice):
            return calculate(ctx, target, hits, budget, strike)[0]
        key = _request(question[0]), question[1:], target, hits, budget, ctx.turn, ctx.pipeline.edition
        if (known := self._answers.get(key)) is None or known[1] != _values(ctx, known[0]):
            odds, preview = calculate(ctx, target, hits, budget, strike)
            if preview.asked_touching or not odds.hit:
                return odds
            if len(self._answers) >= _MOST_ANSWERS:
                del self._answers[next(iter(self._answers))]
            places = [place for place in preview.store.originals if place[1] is not Identity]
            known = self._answers[key] = places, _values(ctx, places), odds
        return replace(
            known[2], **{name: getattr(known[2], name).copy() for name in ("hp_lost", "statuses", "source_hp")}
        )


def _request(request: Attack | QueuedHit | Weapon) -> object:
    """Equal for equal requests. A weapon can change, so it goes by its value."""
    if isinstance(request, QueuedHit):
        return request.damage, bool(request.critical), bool(request.spell)
    if isinstance(request, Weapon):
        return encode(request)
    names = (name if name is None else tidy(name) for name in (request.mode, request.aim, request.prefer))
    return request.weapon is not None and encode(as_weapon(request.weapon)), *names, bool(request.knockdown)


def _values(ctx: Context, places: list[Place]) -> bytes:
    health, values, pools = ctx.health, list[Any](), dict[int, int]()
    for entity, kind in places:
        held = ctx.get(entity, kind) if ctx.exists(entity) else "gone"
        if kind is health.component and held is not None and not isinstance(held, str):
            held = health.read(held, health.hp), health.most(held), pools.setdefault(id(held), entity)
        values.append(held)
    return encode(values)

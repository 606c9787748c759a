"""A round robin: every creature of a bestiary against every other, one on one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import permutations
from typing import Unpack

from msgspec import Struct, structs

from scathe.components import ScatheError
from scathe.game.encounter import Scene, load_scene
from scathe.game.lab.costs import Shares
from scathe.game.lab.fights import fight_count
from scathe.game.lab.rates import Mean, Rate
from scathe.game.lab.scheduler import Options, Scheduler
from scathe.game.lab.tally import play
from scathe.systems.data.bestiary import Bestiary

MAX_ENTRANTS = 300
PAIR_FIGHTS = 100
_ANYONE = ""


class Standing(Struct, frozen=True):
    """One creature's results in all its fights, and against each of the others."""

    wins: Rate
    draws: Rate
    beats: dict[str, Rate]
    draws_with: dict[str, Rate]
    # The cost of a win, over all its wins and against each of the others. None where it never won.
    cost: Mean | None = None
    costs: dict[str, Mean | None] = {}


class League(Struct, frozen=True, kw_only=True):
    """`standings` has the best first. `fights` is less than `planned` if the work was stopped."""

    rules: str
    seed: int
    fights: int
    planned: int
    standings: dict[str, Standing]


def round_robin(
    bestiary: Bestiary | None = None,
    fights: int = PAIR_FIGHTS,
    *,
    names: Iterable[str] | None = None,
    distance: int | None = None,
    **options: Unpack[Options],
) -> League:
    """`fights` for each pair, half of them from either end of the room. By default every creature takes part."""
    book = Bestiary.load() if bestiary is None else bestiary
    fights, entrants = fight_count(fights), _entrants(book, names)
    pairs = list(permutations(entrants, 2))
    fought: Counter[tuple[str, str]] = Counter()
    won: Counter[tuple[str, str]] = Counter()
    costs: Shares[tuple[str, str]] = Shares()
    # Each pair has seeds of its own, so that a creature's fights are all independent.
    starts = [fights * (min(a, b) * len(entrants) + max(a, b)) for a, b in permutations(range(len(entrants)), 2)]
    numbers = [range(start + (a > b), start + fights, 2) for start, (a, b) in zip(starts, pairs, strict=True)]
    with Scheduler(**options) as scheduler:
        tallies = scheduler.batches(lambda index: scheduler.fights(play, duel(book, *pairs[index], distance)), numbers)
        for index, tally in tallies:
            for one, other in permutations(pairs[index]):
                fought[one, other] += tally.fights
                won[one, other] += tally.wins(one)
                for against in other, _ANYONE:
                    costs.add_as((one, against), tally.costs, one)
    standings = {name: _standing(name, entrants, fought, won, costs) for name in entrants}
    ranked = sorted(standings, key=lambda name: -standings[name].wins.share)
    return League(
        rules=book.rules.name,
        seed=scheduler.seed,
        fights=fought.total() // 2,
        planned=fights * len(pairs) // 2,
        standings={name: standings[name] for name in ranked},
    )


def duel(bestiary: Bestiary, first: str, second: str, distance: int | None = None) -> Scene:
    """The matchup of two creatures, whatever their names hold."""
    room = load_scene(_room(), distance=distance)
    both = zip(room.placements, (first, second), strict=True)
    placements = tuple(structs.replace(place, kind=name, side=name) for place, name in both)
    return replace(room, name=f"{first} v {second}", bestiary=bestiary, placements=placements)


@cache
def _room() -> Scene:
    return load_scene("knight v troll")


def _entrants(bestiary: Bestiary, names: Iterable[str] | None) -> list[str]:
    if names is None:
        entrants = [name for name in bestiary if not bestiary[name].is_object]
    else:
        entrants = list(dict.fromkeys(map(bestiary.kind, names)))
    for name in entrants:
        if bestiary[name].is_object:
            raise ScatheError(f"{name} cannot fight: it is an object")
    if not 2 <= len(entrants) <= MAX_ENTRANTS:
        raise ScatheError(f"a round robin takes from 2 to {MAX_ENTRANTS} creatures, not {len(entrants)}")
    return sorted(entrants)


def _standing(
    name: str,
    entrants: list[str],
    fought: Counter[tuple[str, str]],
    won: Counter[tuple[str, str]],
    costs: Shares[tuple[str, str]],
) -> Standing:
    others = [other for other in entrants if other != name]
    beats = {other: Rate.of(won[name, other], fought[name, other]) for other in others}
    draws = {one: Rate.of(fought[name, one] - won[name, one] - won[one, name], fought[name, one]) for one in others}

    def total(rates: dict[str, Rate]) -> Rate:
        return Rate.of(sum(rate.count for rate in rates.values()), sum(rate.out_of for rate in rates.values()))

    each = {other: costs.mean((name, other)) for other in others}
    return Standing(total(beats), total(draws), beats, draws, costs.mean((name, _ANYONE)), each)

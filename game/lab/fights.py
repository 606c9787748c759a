"""Many fights of one scene, or of several to compare."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, Unpack, cast

from scathe.components import ScatheError
from scathe.components.limits import whole
from scathe.components.names import choose
from scathe.game.encounter import Scene, load_scene
from scathe.game.encounter.scenes.scenario import Rules
from scathe.game.lab.dungeon import Dungeon, Fight, load_dungeon, scenes_in
from scathe.game.lab.paths import DISTANCE, with_value
from scathe.game.lab.rates import Change
from scathe.game.lab.report import Report, report_of
from scathe.game.lab.scheduler import MAX_FIGHTS, Options, Scheduler, Task, code_of
from scathe.game.lab.tally import Tally, play
from scathe.systems.data.files import PathLike

FIGHTS = 1000
# A scene, a matchup or a scenario; or for a run, a list of the party and its fights.
Contest = Scene | PathLike | Sequence[Fight]


class _Counts(Protocol):
    winners: list[str | None]

    def __len__(self) -> int: ...
    def add(self, later: Any, /) -> None: ...


S = TypeVar("S", bound=Scene)
T = TypeVar("T", bound=_Counts)


@dataclass(frozen=True)
class Comparison:
    """Reports from the same seeds. `winners` has a byte for each fight of each, so that they compare in pairs."""

    reports: list[Report]
    winners: list[bytearray]

    def change(self, side: str, before: int, after: int) -> Change:
        """How much more often the side wins in the report at `after` than in the one at `before`."""
        code = list(self.reports[before].sides).index(side) + 1
        return Change.between(self.winners[before], self.winners[after], code)


def simulate(
    scene: Scene | PathLike, fights: int = FIGHTS, *, distance: int | None = None, **options: Unpack[Options]
) -> Report:
    """The AI plays every side of a scene, a matchup or a scenario, so many times."""
    return compare([scene], fights, distance=distance, **options)[0]


def compare(
    scenes: Iterable[Scene | PathLike], fights: int = FIGHTS, *, distance: int | None = None, **options: Unpack[Options]
) -> list[Report]:
    """A report on each scene, all from the same seeds."""
    return compare_in_pairs(scenes, fights, distance=distance, **options).reports


def compare_in_pairs(
    scenes: Iterable[Scene | PathLike], fights: int = FIGHTS, *, distance: int | None = None, **options: Unpack[Options]
) -> Comparison:
    if isinstance(scenes, str | Scene):
        raise ScatheError("compare takes a list of scenes; for one, use simulate")
    fights, loaded = fight_count(fights), [_one_fight(scene, distance) for scene in scenes]
    tallies = [Tally() for _ in loaded]
    with Scheduler(**options) as scheduler:
        winners = add_up(scheduler, lambda scene: scheduler.fights(play, scene), loaded, tallies, fights)
    made = [report_of(scene, tally, scheduler.seed, fights) for scene, tally in zip(loaded, tallies, strict=True)]
    return Comparison(made, winners)


def reports(
    scene: Scene | PathLike, fights: int = FIGHTS, *, distance: int | None = None, **options: Unpack[Options]
) -> Generator[Report, None, None]:
    """`simulate`, with a report on the fights so far several times a second. Closing it ends the work."""
    fights, loaded, total = fight_count(fights), _one_fight(scene, distance), Tally()
    with Scheduler(**options) as scheduler:
        for _, tally in scheduler.batches(lambda _: scheduler.fights(play, loaded), [range(fights)]):
            total.add(tally)
            yield report_of(loaded, total, scheduler.seed, fights)


def add_up(
    scheduler: Scheduler, task: Callable[[S], Task[T]], scenes: Sequence[S], totals: list[T], count: int
) -> list[bytearray]:
    """Play each scene so many times into its total. Where there are several to compare, returns the winners of each."""
    winners = [bytearray() for _ in scenes]
    for index, batch in scheduler.batches(lambda index: task(scenes[index]), [range(count)] * len(scenes)):
        totals[index].add(batch)
        if len(scenes) > 1:
            winners[index].extend(code_of(scenes[index], winner) for winner in batch.winners)
    return winners


def fight_count(fights: int) -> int:
    return whole(fights, "the number of fights", 1, MAX_FIGHTS)


def contested(
    source: Contest, distance: int | None = None, rules: Rules = None, data: Sequence[PathLike] = ()
) -> Scene:
    """A scene with a fight in it, or from a list a dungeon."""
    if isinstance(source, list | tuple):
        scene: Scene = load_dungeon(next(iter(source), ""), source[1:], rules=rules, data=data)
    else:
        scene = load_scene(cast(Scene | PathLike, source), rules=rules, data=data)
    if len(scene.sides) < 2:
        raise ScatheError(f"{scene.name} has no fight in it: that takes two sides")
    return scene if distance is None else with_value(scene, DISTANCE, distance)


def _one_fight(source: Scene | PathLike, distance: int | None) -> Scene:
    if isinstance(scene := contested(source, distance), Dungeon):
        raise ScatheError(f"{scene.name} is a run; give it to simulate_run")
    return scene


def side_of(scene: Scene, who: str) -> str:
    """A side, from its own name or that of a fighter on it."""
    holders = {
        name: one
        for one in reversed(scenes_in(scene))
        for name, indexes in one.named.items()
        if any(not one.creatures[index].is_object for index in indexes)
    }
    name = choose("side or fighter", who, holders)
    side = holders[name].placements[min(holders[name].chosen(name))].side
    return scene.sides[code_of(scene, side) - 1] if isinstance(scene, Dungeon) else side

"""Many fights of one scene, or of several to compare."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Unpack

from scathe.components import ScatheError
from scathe.components.limits import whole
from scathe.components.names import choose
from scathe.game.encounter import Scene, load_scene
from scathe.game.lab.rates import Change
from scathe.game.lab.report import Report, report_of
from scathe.game.lab.run import MAX_FIGHTS, Options, Run, code_of
from scathe.game.lab.tally import Tally, play
from scathe.systems.data.files import PathLike

FIGHTS = 1000


@dataclass(frozen=True)
class Comparison:
    """Reports from the same seeds. `winners` has a byte for each fight of each, so that they compare in pairs."""

    reports: list[Report]
    winners: list[bytearray]

    def change(self, side: str, before: int, after: int) -> Change:
        """How much more often the side wins in the report at `after` than in the one at `before`."""
        code = list(self.reports[before].sides).index(side) + 1
        return Change.between(self.winners[before], self.winners[after], code)


def simulate(scene: Scene | PathLike, fights: int = FIGHTS, **options: Unpack[Options]) -> Report:
    """The AI plays every side of a scene, a matchup or a scenario, so many times."""
    return compare([scene], fights, **options)[0]


def compare(scenes: Iterable[Scene | PathLike], fights: int = FIGHTS, **options: Unpack[Options]) -> list[Report]:
    """A report on each scene, all from the same seeds."""
    return compare_in_pairs(scenes, fights, **options).reports


def compare_in_pairs(
    scenes: Iterable[Scene | PathLike], fights: int = FIGHTS, **options: Unpack[Options]
) -> Comparison:
    if isinstance(scenes, str | Scene):
        raise ScatheError("compare takes a list of scenes; for one, use simulate")
    fights, loaded = fight_count(fights), [contested(scene) for scene in scenes]
    tallies, winners = [Tally() for _ in loaded], [bytearray() for _ in loaded]
    with Run(**options) as run:
        for index, tally in run.batches(lambda index: run.fights(play, loaded[index]), [range(fights)] * len(loaded)):
            tallies[index].add(tally)
            if len(loaded) > 1:
                winners[index].extend(code_of(loaded[index], winner) for winner in tally.winners)
    made = [report_of(scene, tally, run.seed, fights) for scene, tally in zip(loaded, tallies, strict=True)]
    return Comparison(made, winners)


def reports(scene: Scene | PathLike, fights: int = FIGHTS, **options: Unpack[Options]) -> Generator[Report, None, None]:
    """`simulate`, with a report on the fights so far several times a second. Closing it ends the run."""
    fights, loaded, total = fight_count(fights), contested(scene), Tally()
    with Run(**options) as run:
        for _, tally in run.batches(lambda _: run.fights(play, loaded), [range(fights)]):
            total.add(tally)
            yield report_of(loaded, total, run.seed, fights)


def fight_count(fights: int) -> int:
    return whole(fights, "the number of fights", 1, MAX_FIGHTS)


def contested(source: Scene | PathLike) -> Scene:
    scene = load_scene(source)
    if len(scene.sides) < 2:
        raise ScatheError(f"{scene.name} has no fight in it: that takes two sides")
    return scene


def side_of(scene: Scene, who: str) -> str:
    """A side, from its own name or that of a fighter on it."""
    sides = {name: {scene.placements[index].side for index in indexes} for name, indexes in scene.named.items()}
    name = choose("side or fighter", who, (name for name in sides if sides[name] & set(scene.sides)))
    return scene.placements[min(scene.chosen(name))].side

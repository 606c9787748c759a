"""Many fights of one scene, or of several to compare."""

from collections.abc import Generator, Iterable
from typing import Unpack

from scathe.components import ScatheError
from scathe.components.limits import whole
from scathe.game.encounter import Scene, load_scene
from scathe.game.lab.report import Report, report_of
from scathe.game.lab.run import MAX_FIGHTS, Options, Run
from scathe.game.lab.tally import Tally
from scathe.systems.data.files import PathLike

FIGHTS = 1000


def simulate(scene: Scene | PathLike, fights: int = FIGHTS, **options: Unpack[Options]) -> Report:
    """The AI plays every side of a scene, a matchup or a scenario, so many times."""
    return compare([scene], fights, **options)[0]


def compare(scenes: Iterable[Scene | PathLike], fights: int = FIGHTS, **options: Unpack[Options]) -> list[Report]:
    """A report on each scene, all from the same seeds."""
    if isinstance(scenes, str | Scene):
        raise ScatheError("compare takes a list of scenes; for one, use simulate")
    run, fights = Run(**options), whole(fights, "the number of fights", 1, MAX_FIGHTS)
    loaded = [_contested(scene) for scene in scenes]
    tallies = [Tally() for _ in loaded]
    for index, tally in run.batches(loaded.__getitem__, [range(fights)] * len(loaded)):
        tallies[index].add(tally)
    return [report_of(scene, tally, run.seed, fights) for scene, tally in zip(loaded, tallies, strict=True)]


def reports(scene: Scene | PathLike, fights: int = FIGHTS, **options: Unpack[Options]) -> Generator[Report, None, None]:
    """`simulate`, with a report on the fights so far several times a second. Closing it ends the run."""
    run, fights = Run(**options), whole(fights, "the number of fights", 1, MAX_FIGHTS)
    loaded, total = _contested(scene), Tally()
    for _, tally in run.batches(lambda _: loaded, [range(fights)]):
        total.add(tally)
        yield report_of(loaded, total, run.seed, fights)


def _contested(source: Scene | PathLike) -> Scene:
    scene = load_scene(source)
    if len(scene.sides) < 2:
        raise ScatheError(f"{scene.name} has no fight in it: that takes two sides")
    return scene

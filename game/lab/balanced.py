"""A test that holds a fight's balance."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.names import tidy
from scathe.game.encounter import Scene, Setup
from scathe.game.encounter.scenes.scenario import data_files
from scathe.game.lab.dungeon import Dungeon, unit_of
from scathe.game.lab.fights import Contest, contested, fight_count, side_of
from scathe.game.lab.rates import SURE, Rate
from scathe.game.lab.results import Results
from scathe.game.lab.scheduler import Options, Scheduler, code_of, rounds
from scathe.game.lab.watch import command, option_words
from scathe.systems.data.files import PathLike

MOST_FIGHTS = 10_000
_FIRST_ROUND = 50
Bounds = tuple[float, float]


def assert_balanced(
    scene: Contest,
    wins: Mapping[str, Bounds] | None = None,
    /,
    *,
    rules: PathLike | None = None,
    data: Sequence[PathLike] = (),
    fights: int = MOST_FIGHTS,
    distance: int | None = None,
    **more: Any,
) -> dict[str, Rate]:
    """Fail unless each named side wins a share of fights within its bounds: `knight=(0.45, 0.55)`, `draw=(0, 0.1)`.

    It stops as soon as it is sure. If `fights` are not enough for that, the measured share decides. The other keywords
    are those of every lab function. Returns the rates.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    options: Any = {key: more.pop(key) for key in Options.__annotations__ if key in more}
    if isinstance(scene, Scene) and (rules or data):
        raise ScatheError("a Scene has its own rules and data; give them to load_scene")
    loaded = contested(scene, distance, rules, data)
    wanted = {_result(loaded, who): _bounds(who, bounds) for who, bounds in {**(wins or {}), **more}.items()}
    if not wanted:
        raise ScatheError('say how often a side should win, as in assert_balanced("knight v troll", knight=(0.4, 0.6))')
    codes = {code_of(loaded, side): bounds for side, bounds in wanted.items()}
    with Scheduler(**options) as scheduler:
        results = fight_until_sure(
            lambda numbers: scheduler.results([loaded], [numbers])[0], codes, fight_count(fights)
        )
    rates = {side: results.rate(code_of(loaded, side)) for side in wanted}
    # One that is surely out can end the fights while another is still in doubt, so the furthest out is reported.
    side = max(wanted, key=lambda side: max(wanted[side][0] - rates[side].high, rates[side].low - wanted[side][1]))
    for one in (side, *wanted):
        (low, high), rate = wanted[one], rates[one]
        if low <= rate.share <= high:
            continue
        # A fight with the result that there is too much of.
        is_like = (won == code_of(loaded, one) for won in results.winners)
        seed = scheduler.series.seed_of(next((n for n, like in enumerate(is_like) if like == (rate.share > high)), 0))
        result = f"{'a draw ends' if one is None else f'{one} wins'} {rate} of {rate.out_of:,} {unit_of(loaded)}"
        how = _how_to_see(scene, loaded, rules, data, distance, scheduler.setup, seed)
        raise AssertionError(f"{loaded.name}: {result}, not {low * 100:g}% to {high * 100:g}%\n{how}")
    return {side or "draw": rate for side, rate in rates.items()}


def fight_until_sure(play: Callable[[range], Results], bounds: Mapping[int, Bounds], most: int) -> Results:
    """Until every result is surely within its bounds, or one is surely outside."""
    results = Results()
    for numbers in rounds(_FIRST_ROUND, most):
        results.extend(play(numbers))
        rates = [(results.rate(code, SURE), *pair) for code, pair in bounds.items()]
        inside = all(low <= rate.low and rate.high <= high for rate, low, high in rates)
        outside = any(rate.high < low or rate.low > high for rate, low, high in rates)
        was_stopped = len(results) < numbers.stop
        if inside or outside or was_stopped:
            break
    return results


def _how_to_see(
    source: Contest,
    scene: Scene,
    rules: PathLike | None,
    data: Sequence[PathLike],
    distance: int | None,
    setup: Setup | None,
    seed: int,
) -> str:
    """A command, or where the scene or its setup cannot be typed, a call."""
    parts: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    plugin = _file_of(setup)
    can_be_typed = not any(isinstance(part, Scene) for part in parts) and (plugin or not setup)
    words = option_words(rules, data_files(data), [f"distance={distance}"] * (distance is not None), plugin)
    at, with_setup = f", distance={distance}" * (distance is not None), ", setup=setup" * bool(setup)
    if isinstance(scene, Dungeon):
        how = command("run", *scene.written, *words) if can_be_typed else f"simulate_run(dungeon{at}{with_setup})"
        return f"See where runs end: {how}"
    if can_be_typed:
        return f"Watch one: {command('arena', *parts, *words, '--auto', '--seed', str(seed))}"
    return f"Watch one: Encounter({f'load_scene(scene{at})' if at else 'scene'}, seed={seed}{with_setup})"


def _file_of(setup: object) -> str | None:
    """The file that `--plugin` would take this setup from, if there is one."""
    module = sys.modules.get(getattr(setup, "__module__", ""))
    return getattr(module, "__file__", None) if setup and getattr(module, "setup", None) is setup else None


def _result(scene: Scene, who: str) -> str | None:
    return None if tidy(who) in ("draw", "draws") and tidy(who) not in scene.named else side_of(scene, who)


def _bounds(who: str, bounds: Any) -> Bounds:
    match bounds:
        case [int() | float() as low, int() | float() as high] if 0 <= low <= high <= 1:
            return low, high
    raise ScatheError(f"{who} needs a lowest and a highest share from 0 to 1, like (0.45, 0.55), not {shown(bounds)}")

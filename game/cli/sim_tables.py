"""The results of `scathe sim`, as tables for a terminal."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from scathe.game.cli.output import draws_blocks, print_table, say
from scathe.game.lab import Comparison, League, Rate, Report, Variant
from scathe.game.lab.choices import is_sweep, key_label
from scathe.game.lab.measures import AMOUNTS, SHARES, measures, places_for, played, results
from scathe.game.lab.rates import in_common
from scathe.game.lab.run import code_of
from scathe.systems.log.wording import printable
from scathe.systems.odds.result import percent

_SIDE_BY_SIDE, _LARGEST_GRID, _SPARK_WIDTH = 4, 8, 16
Row = Sequence[str]
Watching = Callable[[Variant], str]


def comparison(variants: Sequence[Variant], whole: Comparison, watching: Watching) -> None:
    winners = [one for one, report in zip(whole.winners, whole.reports, strict=True) if report.fights]
    variants, reports = played(variants, whole.reports)
    first, counts = reports[0], sorted({report.fights for report in reports})
    fights = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1) + " fight" + "s" * (counts[-1] > 1)
    rules = f"{first.rules} rules, " * ("rules" not in variants[0].settings)
    print_table([[f"{first.scene}: {fights}{' each' * (len(reports) > 1)} ({rules}seed {first.seed})"]])
    if len(reports) <= _SIDE_BY_SIDE:
        print_table([[], *_side_by_side(variants, reports)])
    else:
        print_table([[], *_summary(variants, reports)], headed=True)
    _unused(reports)
    notable = 0
    if len(reports) > 1 and len(variants[0].settings) == 1:
        notable, verdict = _verdict(variants, Comparison(reports, in_common(*winners)))
        print(f"\n{printable(verdict)}")
    for at in range(len(reports)) if len(reports) <= _SIDE_BY_SIDE else [notable]:
        _examples(variants[at], reports[at], watching(variants[at]))


def league(result: League) -> None:
    names = list(result.standings)
    print_table([[f"Round robin: {result.fights:,} fights ({result.rules} rules, seed {result.seed})"], []])
    small = len(names) <= _LARGEST_GRID
    rows = [["", "wins (95% interval)", "draws", *([f"v {n}" for n in names] if small else ["closest match"])]]
    for name, standing in result.standings.items():
        beats = {other: rate for other, rate in standing.beats.items() if rate.out_of}
        if not beats:
            continue
        if small:
            against = [f"{beats[other].share:.0%}" if other in beats else "-" for other in names]
        else:
            rival = min(beats, key=lambda other: abs(beats[other].share - 0.5))
            against = [f"{rival} {beats[rival].share:4.0%}"]
        rows.append(
            [name, str(standing.wins), percent(Fraction(standing.draws.count, standing.draws.out_of)), *against]
        )
    print_table(rows, headed=True)


def _side_by_side(variants: Sequence[Variant], reports: Sequence[Report]) -> Iterable[Row]:
    for key in variants[0].settings:
        yield [key_label(key), *(str(variant.settings[key]) for variant in variants)]
    yield ["Wins (95% interval)"]
    for name, rates in results(reports):
        yield [f"  {name}", *map(str, rates)]
    turns = [report.turns for report in reports]
    yield ["Length in turns"]
    yield ["  median", *(f"{one.median:.1f}" for one in turns)]
    yield ["  middle 80%", *(f"{one.p10:.1f}-{one.p90:.1f}" for one in turns)]
    yield ["  all", *(f"{one.shortest:.1f}-{one.longest:.1f}" for one in turns)]
    yield _spread(reports)
    decimals = max(places_for(variant.scene.rules) for variant in variants)
    for heading, labelled in measures(reports).items():
        yield [heading]
        places = decimals if heading in AMOUNTS else 1
        for label, numbers in labelled.items():
            yield [f"  {label}", *(_figure(number, heading in SHARES, places) for number in numbers)]


def _summary(variants: Sequence[Variant], reports: Sequence[Report]) -> Iterable[Row]:
    series = results(reports)
    yield [
        ", ".join(map(key_label, variants[0].settings)),
        *(f"{name} wins" for name, _ in series[:-1]),
        "draw",
        "turns",
    ]
    for index, (variant, report) in enumerate(zip(variants, reports, strict=True)):
        yield [variant.label, *(str(rates[index]) for _, rates in series), f"{report.turns.median:.1f}"]


def _figure(number: float, share: bool, places: int) -> str:
    number, unit = (number * 100, "%") if share else (number, "")
    least = 10**-places
    return "0" if not number else f"{'<' * (number < least / 2)}{max(number, least):,.{places}f}{unit}"


def _spread(reports: Sequence[Report]) -> Row:
    """How many fights end when, as a row of small bars on one scale."""
    last = max(max(report.turns.fights) for report in reports)
    step = -(-last // _SPARK_WIDTH)
    bars = " ▁▂▃▄▅▆▇█" if draws_blocks() else " ..::++##"
    row = [f"  turn 1 to {-(-last // step) * step}"]
    for report in reports:
        ended = report.turns.fights
        counts = [sum(ended.get(turn + 1, 0) for turn in range(at, at + step)) for at in range(0, last, step)]
        row.append("".join(bars[-(-count * 8 // max(counts))] for count in counts))
    return row


def _unused(reports: Sequence[Report]) -> None:
    """What a fighter carried and used in no fight of any variant."""
    sides = [pair for report in reports for pair in report.sides.items()]
    members = [((side, name), member) for side, found in sides for name, member in found.fighters.items()]
    used = {(who, gear) for who, member in members for gear in member.uses}
    idle: dict[tuple[str, str], dict[str, None]] = {}
    for who, member in members:
        idle.setdefault(who, {}).update((gear, None) for gear in member.unused if (who, gear) not in used)
    if lines := [f"  {name}: {', '.join(gear)}" for (_, name), gear in idle.items() if gear]:
        print_table([[], ["Carried and never used"]])
        say(*lines)


def _verdict(variants: Sequence[Variant], comparison: Comparison) -> tuple[int, str]:
    """Where a sweep is most even; or the best variant for the first side, and whether it can be told from the next."""
    reports = comparison.reports
    side, places = next(iter(reports[0].sides)), range(len(reports))
    if is_sweep(variants):
        even = min(places, key=lambda at: abs(_edge(reports[at].wins, side)))
        return even, f"Closest to even: {next(iter(variants[even].settings))}={variants[even].label}."
    wins = [winners.count(code_of(variants[0].scene, side)) for winners in comparison.winners]
    best, second = sorted(places, key=lambda at: -wins[at])[:2]
    change = comparison.change(side, second, best)
    lead, low, high = 100 * change.by, 100 * change.low, 100 * change.high
    one, other, gap = variants[best].label, variants[second].label, f"{lead:.1f} points ({low:.1f} to {high:.1f})"
    if any(report.fights > change.pairs for report in reports):
        gap += f", over the first {change.pairs:,} fight{'s' * (change.pairs > 1)} of each"
    if low > 0:
        return best, f'Best for {side}: "{one}", ahead of "{other}" by {gap}.'
    return best, f'Too close to call for {side}: "{one}" and "{other}" differ by {gap}.'


def _edge(wins: dict[str, Rate], side: str) -> float:
    return wins[side].share - max(rate.share for other, rate in wins.items() if other != side)


def _examples(variant: Variant, report: Report, command: str) -> None:
    settings = ", ".join(variant.written)
    print_table([[], [f"Watch {settings}".strip()]])
    for name, example in ("typical", report.typical), ("extreme", report.extreme), ("upset", report.upset):
        if example is not None:
            result = "a draw after" if example.winner is None else f"{example.winner} wins in"
            print(printable(f"  {name}: {result} {example.turns} turns"))
            print(printable(f"    {command} --seed {example.seed}"))

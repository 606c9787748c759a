"""The results of `scathe sim`, as tables for a terminal."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import zip_longest

from rich.cells import cell_len

from scathe.game.cli.output import Terminal, draws_blocks
from scathe.game.lab import League, Rate, Report, Variant
from scathe.game.lab.choices import is_sweep
from scathe.game.lab.measures import SHARES, measures, played, results
from scathe.systems.data.wording import printable
from scathe.systems.odds.result import percent

_SIDE_BY_SIDE, _LARGEST_GRID, _SPARK_WIDTH = 4, 8, 16
Row = Sequence[str]
Watching = Callable[[Variant], str]


def comparison(variants: Sequence[Variant], reports: Sequence[Report], watching: Watching) -> None:
    variants, reports = played(variants, reports)
    first, counts = reports[0], sorted({report.fights for report in reports})
    fights = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1) + " fight" + "s" * (counts[-1] > 1)
    rules = f"{first.rules} rules, " * ("rules" not in variants[0].settings)
    _print([[f"{first.scene}: {fights}{' each' * (len(reports) > 1)} ({rules}seed {first.seed})"]])
    if len(reports) <= _SIDE_BY_SIDE:
        _print([[], *_side_by_side(variants, reports)])
    else:
        _print([[], *_summary(variants, reports)], headed=True)
    notable = 0
    if len(reports) > 1 and len(variants[0].settings) == 1:
        notable, verdict = _verdict(variants, reports)
        print(f"\n{printable(verdict)}")
    for at in range(len(reports)) if len(reports) <= _SIDE_BY_SIDE else [notable]:
        _examples(variants[at], reports[at], watching(variants[at]))


def league(result: League) -> None:
    names = list(result.standings)
    _print([[f"Round robin: {result.fights:,} fights ({result.rules} rules, seed {result.seed})"], []])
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
    _print(rows, headed=True)


def _side_by_side(variants: Sequence[Variant], reports: Sequence[Report]) -> Iterable[Row]:
    for key in variants[0].settings:
        yield [key, *(str(variant.settings[key]) for variant in variants)]
    yield ["Wins (95% interval)"]
    for name, rates in results(reports):
        yield [f"  {name}", *map(str, rates)]
    turns = [report.turns for report in reports]
    yield ["Length in turns"]
    yield ["  median", *(f"{one.median:.1f}" for one in turns)]
    yield ["  middle 80%", *(f"{one.p10:.1f}-{one.p90:.1f}" for one in turns)]
    yield ["  all", *(f"{one.shortest:.1f}-{one.longest:.1f}" for one in turns)]
    yield _spread(reports)
    for heading, labelled in measures(reports).items():
        yield [heading]
        for label, numbers in labelled.items():
            yield [f"  {label}", *(_figure(number, heading in SHARES) for number in numbers)]


def _summary(variants: Sequence[Variant], reports: Sequence[Report]) -> Iterable[Row]:
    series = results(reports)
    yield [", ".join(variants[0].settings), *(f"{name} wins" for name, _ in series[:-1]), "draw", "turns"]
    for index, (variant, report) in enumerate(zip(variants, reports, strict=True)):
        yield [variant.label, *(str(rates[index]) for _, rates in series), f"{report.turns.median:.1f}"]


def _figure(number: float, share: bool) -> str:
    number, unit = (number * 100, "%") if share else (number, "")
    return "0" if not number else f"<0.1{unit}" if number < 0.05 else f"{number:,.1f}{unit}"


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


def _verdict(variants: Sequence[Variant], reports: Sequence[Report]) -> tuple[int, str]:
    """Where a sweep is most even; or the best variant for the first side, and whether it can be told from the next."""
    side, places = next(iter(reports[0].sides)), range(len(reports))
    if is_sweep(variants):
        even = min(places, key=lambda at: abs(_edge(reports[at].wins, side)))
        return even, f"Closest to even: {next(iter(variants[even].settings))}={variants[even].label}."
    best, second = sorted(places, key=lambda at: -reports[at].wins[side].share)[:2]
    lead, low, high = (100 * points for points in reports[best].wins[side].lead(reports[second].wins[side]))
    one, other, gap = variants[best].label, variants[second].label, f"{lead:.1f} points ({low:.1f} to {high:.1f})"
    if low > 0:
        return best, f'Best for {side}: "{one}", ahead of "{other}" by {gap}.'
    return best, f'Too close to call for {side}: "{one}" and "{other}" differ by {gap}.'


def _edge(wins: dict[str, Rate], side: str) -> float:
    return wins[side].share - max(rate.share for other, rate in wins.items() if other != side)


def _examples(variant: Variant, report: Report, command: str) -> None:
    settings = ", ".join(f"{key}={value}" for key, value in variant.settings.items())
    _print([[], [f"Watch {settings}".strip()]])
    for name, example in ("typical", report.typical), ("extreme", report.extreme), ("upset", report.upset):
        if example is not None:
            result = "a draw after" if example.winner is None else f"{example.winner} wins in"
            print(printable(f"  {name}: {result} {example.turns} turns"))
            print(printable(f"    {command} --seed {example.seed}"))


def _print(rows: Iterable[Row], *, headed: bool = False) -> None:
    """The first column goes left and the others right. A row of one cell is a heading. Nothing is cut short."""
    cells = [[printable(cell) for cell in row] for row in rows]
    columns = zip_longest(*(row for row in cells if len(row) > 1), fillvalue="")
    widths, terminal = [max(map(cell_len, column)) for column in columns], Terminal()
    for number, row in enumerate(cells):
        line = "".join(row[:1])
        if len(row) > 1:
            gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
            line += gaps[0] + "".join(f"   {gap}{cell}" for gap, cell in zip(gaps[1:], row[1:], strict=True))
        heading = len(row) == 1 or (headed and not any(cells[:number]))
        terminal.print(line.rstrip(), style="bold" if heading else None, soft_wrap=True)

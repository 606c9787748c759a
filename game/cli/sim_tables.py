"""The results of `scathe sim` and `scathe run`, as tables for a terminal."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from scathe.game.cli.output import draws_blocks, print_table, say
from scathe.game.lab import Change, Comparison, League, Mean, Report, RunReport, Variant
from scathe.game.lab.choices import is_series, is_sweep, key_label
from scathe.game.lab.dungeon import unit_of
from scathe.game.lab.measures import AMOUNTS, SHARES, costs, measures, places_for, played, results
from scathe.game.lab.rates import in_common
from scathe.game.lab.survival import HP_AMOUNTS, HP_SHARE
from scathe.systems.log.wording import printable
from scathe.systems.odds.result import percent

_SIDE_BY_SIDE, _LARGEST_GRID, _SPARK_WIDTH, _FIGHTS_ACROSS = 4, 8, 16, 10
# Its code among the winners of fights, and the share of wins above which their cost is the thing to look at.
_FIRST_SIDE, _NEARLY_ALWAYS = 1, 0.9
Row = Sequence[str]
Watching = Callable[[Variant], str]


def comparison(variants: Sequence[Variant], whole: Comparison, watching: Watching) -> None:
    winners = [one for one, report in zip(whole.winners, whole.reports, strict=True) if report.fights]
    variants, reports = played(variants, whole.reports)
    _title(reports[0].scene, "fight", variants, reports)
    if len(reports) <= _SIDE_BY_SIDE:
        print_table([[], *_side_by_side(variants, reports)])
    else:
        print_table([[], *_summary(variants, reports)], headed=True)
    _unused(reports)
    notable = 0
    if is_series(variants):
        notable, verdict = _verdict(variants, winners)
        say("", verdict)
        if min(report.wins[variants[0].scene.sides[0]].share for report in reports) >= _NEARLY_ALWAYS:
            notable, verdict = _costliest(variants, reports)
            say(verdict)
    for at in range(len(reports)) if len(reports) <= _SIDE_BY_SIDE else [notable]:
        _examples(variants[at], reports[at], watching(variants[at]))


def runs(variants: Sequence[Variant], reports: Sequence[RunReport], winners: Sequence[bytearray]) -> None:
    winners = [one for one, report in zip(winners, reports, strict=True) if report.runs]
    variants, reports = played(variants, reports)
    _title(reports[0].party, "run", variants, reports)
    for variant, report in zip(variants, reports, strict=True) if len(reports) <= _SIDE_BY_SIDE else ():
        if variant.settings:
            print_table([[], [f"With {', '.join(variant.written)}"]])
        print_table([[], *_fight_by_fight(report)], headed=True)
        _left(report, places_for(variant.scene.rules))
    if len(reports) > 1:
        print_table([[], *_run_summary(variants, reports)], headed=True)
    if is_series(variants):
        say("", _verdict(variants, winners)[1])


def _title(name: str, unit: str, variants: Sequence[Variant], reports: Sequence[Report | RunReport]) -> None:
    counts = sorted({report.done for report in reports})
    done = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1) + f" {unit}" + "s" * (counts[-1] > 1)
    rules = f"{reports[0].rules} rules, " * ("rules" not in variants[0].settings)
    print_table([[f"{name}: {done}{' each' * (len(reports) > 1)} ({rules}seed {reports[0].seed})"]])


def _fight_by_fight(report: RunReport) -> Iterable[Row]:
    yield ["Fight", "got through (95% interval)", "won, if reached", "cost of a win", "turns"]
    for number, stage in enumerate(report.fights, 1):
        fought = ["", "", ""]
        if stage.turns is not None:
            fought = [percent(Fraction(stage.won.count, stage.won.out_of)), _share(stage.cost), f"{stage.turns:.1f}"]
        yield [f"{number}. {stage.name}", str(stage.survived), *fought]


def _left(report: RunReport, decimals: int) -> None:
    found = [stage.left.labelled() for stage in report.fights if stage.left]
    for start in range(0, len(found), _FIGHTS_ACROSS):
        some = found[start : start + _FIGHTS_ACROSS]
        rows = [["Left after fight", *(str(start + number) for number in range(1, len(some) + 1))]]
        for label in some[0]:
            if any(one[label] for one in found):
                places = decimals if label in HP_AMOUNTS else 1
                rows.append([label, *(_figure(one[label], label == HP_SHARE, places) for one in some)])
        print_table([[], *rows], headed=True)


def _run_summary(variants: Sequence[Variant], reports: Sequence[RunReport]) -> Iterable[Row]:
    yield [", ".join(map(key_label, variants[0].settings)), "got through all", "hit points left", "most runs end at"]
    for variant, report in zip(variants, reports, strict=True):
        losses = [stage.won.out_of - stage.won.count for stage in report.fights]
        worst, left = losses.index(max(losses)), report.fights[-1].left
        end = f"{worst + 1}. {report.fights[worst].name}" if losses[worst] else "-"
        yield [variant.label, str(report.survived), _share(left.hp_share if left else None), end]


def league(result: League) -> None:
    names = list(result.standings)
    print_table([[f"Round robin: {result.fights:,} fights ({result.rules} rules, seed {result.seed})"], []])
    small = len(names) <= _LARGEST_GRID
    rows = [["", "wins (95% interval)", "draws", "cost", *([f"v {n}" for n in names] if small else ["closest match"])]]
    for name, standing in result.standings.items():
        beats = {other: rate for other, rate in standing.beats.items() if rate.out_of}
        if not beats:
            continue
        if small:
            against = [f"{beats[other].share:.0%}" if other in beats else "-" for other in names]
        else:
            rival = min(beats, key=lambda other: abs(beats[other].share - 0.5))
            against = [f"{rival} {beats[rival].share:4.0%}"]
        draws = percent(Fraction(standing.draws.count, standing.draws.out_of))
        rows.append([name, str(standing.wins), draws, f"{standing.cost.mean:.0%}" if standing.cost else "-", *against])
    print_table(rows, headed=True)


def _side_by_side(variants: Sequence[Variant], reports: Sequence[Report]) -> Iterable[Row]:
    for key in variants[0].settings:
        yield [key_label(key), *(str(variant.settings[key]) for variant in variants)]
    yield ["Wins (95% interval)"]
    for name, rates in results(reports):
        yield [f"  {name}", *map(str, rates)]
    if by_side := costs(reports):
        yield ["Cost of a win, in hit points lost"]
    for name, means in by_side.items():
        yield [f"  {name}", *map(_share, means)]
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
    series, side = results(reports), variants[0].scene.sides[0]
    yield [
        ", ".join(map(key_label, variants[0].settings)),
        *(f"{name} wins" for name, _ in series[:-1]),
        "draw",
        "turns",
        f"cost to {side}",
    ]
    for index, (variant, report) in enumerate(zip(variants, reports, strict=True)):
        shares, cost = (str(rates[index]) for _, rates in series), _share(report.sides[side].cost)
        yield [variant.label, *shares, f"{report.turns.median:.1f}", cost]


def _figure(number: float, share: bool, places: int) -> str:
    number, unit = (number * 100, "%") if share else (number, "")
    least = 10**-places
    return "0" if not number else f"<{least}{unit}" if 0 < number < least / 2 else f"{number:,.{places}f}{unit}"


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


def _verdict(variants: Sequence[Variant], played: Sequence[bytearray]) -> tuple[int, str]:
    """Where a sweep is most even; or the best variant for the first side, and whether it can be told from the next."""
    winners, side, places = in_common(*played), variants[0].scene.sides[0], range(len(variants))
    if is_sweep(variants):
        even = min(places, key=lambda at: abs(_edge(winners[at])))
        return even, f"Closest to even: {', '.join(variants[even].written)}."
    best, second = sorted(places, key=lambda at: -winners[at].count(_FIRST_SIDE))[:2]
    change = Change.between(winners[second], winners[best], _FIRST_SIDE)
    lead, low, high = 100 * change.by, 100 * change.low, 100 * change.high
    one, other, gap = variants[best].label, variants[second].label, f"{lead:.1f} points ({low:.1f} to {high:.1f})"
    if any(len(all_of_one) > change.pairs for all_of_one in played):
        unit = unit_of(variants[0].scene)
        gap += f", over the first {change.pairs:,} {unit if change.pairs > 1 else unit[:-1]} of each"
    if low > 0:
        return best, f'Best for {side}: "{one}", ahead of "{other}" by {gap}.'
    return best, f'Too close to call for {side}: "{one}" and "{other}" differ by {gap}.'


def _edge(winners: bytearray) -> int:
    """How many more fights the first side won than the best of the others."""
    rivals = set(winners) - {0, _FIRST_SIDE}
    return winners.count(_FIRST_SIDE) - max(map(winners.count, rivals), default=0)


def _costliest(variants: Sequence[Variant], reports: Sequence[Report]) -> tuple[int, str]:
    """Where the first side nearly always wins, only the cost tells the variants apart."""
    side = variants[0].scene.sides[0]
    means = {at: mean for at, mean in enumerate(costs(reports)[side]) if mean}
    worst, second = sorted(means, key=lambda at: -means[at].mean)[:2]
    verdict = f'The costliest win for {side} is "{variants[worst].label}": {_share(means[worst])} of its hit points.'
    if means[second].high >= means[worst].low:
        verdict += f' "{variants[second].label}" could cost as much.'
    return worst, verdict


def _share(mean: Mean | None) -> str:
    return "-" if mean is None else f"{mean.mean:.1%} ({mean.low * 100:.1f}-{mean.high * 100:.1f})"


def _examples(variant: Variant, report: Report, command: str) -> None:
    settings = ", ".join(variant.written)
    print_table([[], [f"Watch {settings}".strip()]])
    for name, example in ("typical", report.typical), ("extreme", report.extreme), ("upset", report.upset):
        if example is not None:
            result = "a draw after" if example.winner is None else f"{example.winner} wins in"
            print(printable(f"  {name}: {result} {example.turns} turns"))
            print(printable(f"    {command} --seed {example.seed}"))

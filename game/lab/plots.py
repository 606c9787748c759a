"""Results as pictures. This is the only module that needs matplotlib."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from operator import sub
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, PercentFormatter

from scathe.game.lab.cast import PARTY
from scathe.game.lab.choices import Variant, is_sweep, key_label
from scathe.game.lab.league import League
from scathe.game.lab.measures import BY_TYPE, costs, measures, played, results
from scathe.game.lab.rates import Change, Mean, Rate
from scathe.game.lab.report import Report
from scathe.game.lab.sheets import PLOT_MARK
from scathe.game.lab.survival import RunReport, Stage
from scathe.game.lab.tuning import Tuning
from scathe.game.lab.weapon_grid import WeaponGrid
from scathe.systems.log.wording import printable

# Told apart with any colour vision, and each has a marker or a dash of its own besides.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS, _DASHES, _HATCHES = "osD^vP", ("-", "--", "-.", ":"), ("", "//", "..", "xx")
_DETAILED, _MOST_BARS, _MOST_FIGURES = 4, 14, 40
_Share = Rate | Mean | None
_Series = Mapping[str, Sequence[_Share]]


def comparison_plot(variants: Sequence[Variant], reports: Sequence[Report], format: str = "png") -> bytes:
    """Wins, their cost, lengths and damage for a few variants. Less for many, as lines if a number is swept."""
    variants, reports = played(variants, reports)
    *sides, (_, draws) = results(reports)
    wins: _Series = dict(sides) | ({"draw": draws} if any(rate.count for rate in draws) else {})
    labels = [_text(variant.label) for variant in variants]

    def draw(figure: Figure) -> None:
        figure.suptitle(f"{_text(reports[0].scene, 90)}: {min(report.fights for report in reports):,} fights")
        if is_sweep(variants):
            first, second, lengths = figure.subplots(1, 3)
            _length_sweep(lengths, variants, reports)
        elif len(reports) > _DETAILED:
            first, second = figure.subplots(1, 2)
        else:
            (first, second), (lengths, damage) = figure.subplots(2, 2)
            _lengths(lengths, labels, reports)
            _damage(damage, labels, reports)
        _shares(first, "Wins", variants, wins)
        _shares(second, "Cost of a win", variants, {side: costs(reports).get(side, ()) for side, _ in sides})

    is_detailed = len(reports) <= _DETAILED and not is_sweep(variants)
    return _picture(draw, (13, 8) if is_detailed else _size_for(variants), format)


def runs_plot(variants: Sequence[Variant], reports: Sequence[RunReport], format: str = "png") -> bytes:
    """Who gets through, and with what: fight by fight for a few variants, and at the end of the run for many."""
    variants, reports = played(variants, reports)
    by_fight = len(reports) <= _DETAILED and not is_sweep(variants)
    panels: dict[str, Callable[[Stage], _Share]] = {
        "Runs that get through": lambda stage: stage.survived,
        "Hit points that they have left": lambda stage: stage.left.hp_share if stage.left else None,
    }

    def draw(figure: Figure) -> None:
        figure.suptitle(f"{_text(variants[0].scene.name, 110)}: {min(report.runs for report in reports):,} runs")
        for axes, (title, share) in zip(figure.subplots(1, 2), panels.items(), strict=True):
            if not by_fight:
                _shares(axes, title, variants, {PARTY: [share(report.fights[-1]) for report in reports]})
                continue
            names = [_text(stage.name, 24) for stage in reports[0].fights]
            lines = {one.label: list(map(share, r.fights)) for one, r in zip(variants, reports, strict=True)}
            _lines(axes, title, range(1, len(names) + 1), lines)
            if len(names) <= _MOST_FIGURES:
                axes.set_xticks(range(1, len(names) + 1), names, rotation=30, ha="right", rotation_mode="anchor")
            if legend := axes.get_legend():
                legend.set_title(_varied(variants))

    return _picture(draw, (13, 4.5) if by_fight else _size_for(variants), format)


def league_plot(league: League, format: str = "png") -> bytes:
    names, nan = list(league.standings), float("nan")
    shares = [
        [beats[other].share if other in beats and beats[other].out_of else nan for other in names]
        for beats in (standing.beats for standing in league.standings.values())
    ]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        image = axes.imshow(shares, cmap="RdBu", vmin=0, vmax=1)
        axes.set_title(f"How often the row beats the column: {league.fights:,} fights")
        axes.set_xticks(range(len(names)), map(_text, names), rotation=60, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(names)), map(_text, names))
        axes.tick_params(labelsize=min(10, 1500 / len(names)))
        figure.colorbar(image, format=PercentFormatter(1), shrink=0.6)
        for y, row in enumerate(shares if len(names) <= _MOST_FIGURES else ()):
            for x, share in enumerate(row):
                if share >= 0:
                    colour = "white" if abs(share - 0.5) > 0.3 else "black"
                    axes.text(x, y, f"{share * 100:.0f}", ha="center", va="center", size=8, color=colour)

    side = min(40, max(6, 2.5 + len(names) * 0.32))
    return _picture(draw, (side + 1, side), format)


def tuning_plot(tuning: Tuning, format: str = "png") -> bytes:
    def draw(figure: Figure) -> None:
        axes, rates = figure.subplots(), [one.wins for one in tuning.tried]
        values, errors = [one.value for one in tuning.tried], [(r.share - r.low, r.high - r.share) for r in rates]
        axes.axhspan(tuning.target - tuning.within, tuning.target + tuning.within, color="#dddddd", label="target")
        shares = [rate.share for rate in rates]
        axes.errorbar(values, shares, list(zip(*errors, strict=True)), linestyle="", label="tried", **_style(0))
        if tuning.value is not None:
            axes.axvline(tuning.value, color=_COLOURS[1], linestyle="--", label=f"answer: {tuning.value}")
        axes.set(title=f"{_text(tuning.scene, 60)}: wins of {_text(tuning.side)}, with 95% intervals")
        axes.set(xlabel=_text(key_label(tuning.key)), ylim=(-0.03, 1.03))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend()

    return _picture(draw, (9, 4.5), format)


def changes_plot(title: str, changes: Mapping[str, Change], format: str = "png") -> bytes:
    def draw(figure: Figure) -> None:
        axes, found = figure.subplots(), list(changes.values())
        errors = [100 * (one.by - one.low) for one in found], [100 * (one.high - one.by) for one in found]
        colours = [_COLOURS[one.by < 0] if one.is_real else "#bbbbbb" for one in found]
        axes.barh(range(len(found)), [100 * one.by for one in found], xerr=errors, color=colours, capsize=3)
        axes.set_yticks(range(len(found)), [_text(label, 60) for label in changes])
        axes.set(xlabel="change in points, with its 95% interval", ylim=(len(found) - 0.4, -0.6))
        axes.axvline(0, color="black", linewidth=0.8)
        figure.suptitle(_text(title, 100))

    return _picture(draw, (10, max(3, 1.5 + len(changes) * 0.3)), format)


def grid_plot(grid: WeaponGrid, format: str = "png") -> bytes:
    """Turns to kill, as a heat map."""
    paces = [[row.get(target) for target in grid.targets] for row in grid.cells.values()]
    turns = [[pace.turns.mean if pace and pace.turns else float("nan") for pace in row] for row in paces]
    known = [number for row in turns for number in row if number > 0]
    scale = LogNorm(min([1, *known]), max([10, *known]))

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        image = axes.imshow(turns, cmap="viridis_r", norm=scale, aspect="auto")
        axes.set_title(f"Turns that {_text(grid.attacker)} needs to kill")
        axes.set_xticks(
            range(len(grid.targets)), map(_text, grid.targets), rotation=45, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(range(len(grid.cells)), map(_text, grid.cells))
        figure.colorbar(image, ticks=(1, 2, 5, 10, 20, 50, 100), format="{x:g}").minorticks_off()
        for y, row in enumerate(turns if len(known) <= 2 * _MOST_FIGURES**2 else ()):
            for x, number in enumerate(row):
                label = f"{number:.1f}" if number > 0 else "never" if paces[y][x] else ""
                colour = "white" if number > 0 and scale(number) > 0.5 else "black"
                axes.text(x, y, label, ha="center", va="center", size=8, color=colour)

    size = min(60, max(6, 3 + len(grid.targets) * 0.45)), min(60, max(3.5, 2 + len(grid.cells) * 0.3))
    return _picture(draw, size, format)


def _picture(draw: Callable[[Figure], None], size: tuple[float, float], format: str) -> bytes:
    # Names are never read as mathematics or TeX, and a letter that no font has is no cause for a warning.
    with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(figure := Figure(size, layout="constrained"))
        labels = figure.findobj(Text)
        fallbacks = _families_with("".join(label.get_text() for label in labels))
        for label in labels:
            label.set_fontfamily([*label.get_fontfamily(), *fallbacks])
        metadata = {"Software" if format == "png" else "Creator": PLOT_MARK}
        figure.savefig(picture := io.BytesIO(), format=format, dpi=100, metadata=metadata)
    return picture.getvalue()


def _families_with(text: str) -> list[str]:
    """System fonts for the letters that matplotlib's own lacks."""
    return sorted({family for letter in text if not letter.isascii() and (family := _family_with(letter))})


@cache
def _family_with(letter: str) -> str | None:
    fonts = sorted(
        fontManager.ttflist, key=lambda font: (font.name != "DejaVu Sans", "Sans" not in font.name, font.name)
    )
    # Last Resort has a box for every letter.
    usable = (font for font in fonts if font.style == "normal" and not font.name.startswith("Last Resort"))
    return next((font.name for font in usable if get_font(font.fname).get_char_index(ord(letter))), None)


def _size_for(variants: Sequence[Variant]) -> tuple[float, float]:
    return 13, 4.5 if is_sweep(variants) else min(60, max(4.5, len(variants) / 3))


def _varied(variants: Sequence[Variant]) -> str:
    return _text(", ".join(map(key_label, variants[0].settings)), 60)


def _shares(axes: Axes, title: str, variants: Sequence[Variant], series: _Series) -> None:
    """A share for each variant: as lines if a number is swept, and otherwise as a row of points for each."""
    if is_sweep(variants):
        _lines(axes, title, [variant.leading for variant in variants], series)
        _along(axes, variants)
        return
    points = {}
    for number, (name, shares) in enumerate(series.items()):
        aside = (number - (len(series) - 1) / 2) * 0.4 / len(series)
        if spans := _spans([row + aside for row in range(len(variants))], shares):
            rows, middles, lows, highs = zip(*spans, strict=True)
            errors = list(map(sub, middles, lows)), list(map(sub, highs, middles))
            points[_text(name)] = axes.errorbar(middles, rows, xerr=errors, linestyle="", capsize=3, **_style(number))
    axes.set_yticks(range(len(variants)), [_text(variant.label) for variant in variants])
    axes.set(title=f"{title}, with 95% intervals", xlim=(-0.03, 1.03), ylim=(len(variants) - 0.5, -0.9))
    axes.set_ylabel(_varied(variants))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.3)
    if len(series) > 1 and points:
        axes.legend(points.values(), points, loc="upper center", ncols=min(3, len(points)))


def _lines(axes: Axes, title: str, places: Sequence[float], series: _Series) -> None:
    names = []
    for number, (name, shares) in enumerate(series.items()):
        if spans := _spans(places, shares):
            along, middles, lows, highs = zip(*spans, strict=True)
            axes.plot(along, middles, **_style(number))
            axes.fill_between(along, lows, highs, color=_style(number)["color"], alpha=0.2)
            names.append(_text(name))
    axes.set(title=f"{title}, with 95% intervals", ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    if len(series) > 1 and names:
        axes.legend(axes.lines, names)


def _spans(places: Sequence[float], shares: Sequence[_Share]) -> list[tuple[float, float, float, float]]:
    """Each place that has a share, in order, with that share and its interval."""
    known = ((place, one) for place, one in zip(places, shares, strict=False) if one is not None)
    return sorted((place, one.share if isinstance(one, Rate) else one.mean, one.low, one.high) for place, one in known)


def _along(axes: Axes, variants: Sequence[Variant]) -> None:
    first, *others = map(key_label, variants[0].settings)
    axes.set_xlabel(_text(first + f", with {', '.join(others)}" * bool(others), 50))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=(1, 2, 5, 10)))


def _lengths(axes: Axes, labels: list[str], reports: Sequence[Report]) -> None:
    turns = range(1, max(max(report.turns.fights) for report in reports) + 2)
    for number, report in enumerate(reports):
        shares = [report.turns.fights.get(turn, 0) / report.fights for turn in turns]
        axes.step(turns, shares, where="mid", color=_COLOURS[number], linestyle=_DASHES[number])
    axes.set(title="Length of a fight", xlabel="ends in turn", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    if len(reports) > 1:
        axes.legend(axes.lines, labels)


def _damage(axes: Axes, labels: list[str], reports: Sequence[Report]) -> None:
    dealt = measures(reports).get(BY_TYPE, {})
    largest = sorted(dealt, key=lambda label: -max(dealt[label]))[:_MOST_BARS]
    shown, height = [label for label in dealt if label in largest], 0.8 / len(reports)
    for number in range(len(reports)):
        rows = [row - 0.4 + height * (number + 0.5) for row in range(len(shown))]
        amounts = [dealt[label][number] for label in shown]
        axes.barh(rows, amounts, height, color=_COLOURS[number], hatch=_HATCHES[number], edgecolor="white")
    axes.set_yticks(range(len(shown)), map(_text, shown))
    axes.set(title="Damage dealt in a fight")
    axes.invert_yaxis()
    if len(reports) > 1 and shown:
        axes.legend(axes.containers, labels)


def _length_sweep(axes: Axes, variants: Sequence[Variant], reports: Sequence[Report]) -> None:
    order = sorted(range(len(variants)), key=lambda index: variants[index].leading)
    values, turns = [variants[index].leading for index in order], [reports[index].turns for index in order]
    axes.plot(values, [one.median for one in turns], color="#444444", marker="o")
    axes.fill_between(values, [one.p10 for one in turns], [one.p90 for one in turns], color="#444444", alpha=0.2)
    axes.set(title="Turns: the median and the middle 80%", ylim=(0, None))
    axes.grid(alpha=0.3)
    _along(axes, variants)


def _style(number: int) -> dict[str, Any]:
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def _text(name: str, most: int = 36) -> str:
    text = printable(name)
    return text if len(text) <= most else text[: most - 1] + "\N{HORIZONTAL ELLIPSIS}"

"""Results as pictures. This is the only module that needs matplotlib."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, PercentFormatter

from scathe.game.lab.choices import Variant, is_sweep, key_label
from scathe.game.lab.league import League
from scathe.game.lab.measures import BY_TYPE, measures, played, results
from scathe.game.lab.rates import Change, Rate
from scathe.game.lab.report import Report
from scathe.game.lab.sheets import PLOT_MARK
from scathe.game.lab.tuning import Tuning
from scathe.game.lab.weapon_grid import WeaponGrid
from scathe.systems.log.wording import printable

# Told apart with any colour vision, and each has a marker or a dash of its own besides.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS, _DASHES, _HATCHES = "osD^vP", ("-", "--", "-.", ":"), ("", "//", "..", "xx")
_DETAILED, _MOST_BARS, _MOST_FIGURES = 4, 14, 40


def comparison_plot(variants: Sequence[Variant], reports: Sequence[Report], format: str = "png") -> bytes:
    """Wins, lengths and damage for a few variants; wins and lengths alone for many, as lines if a number is swept."""
    variants, reports = played(variants, reports)
    labels = [_text(variant.label) for variant in variants]
    varied = _text(", ".join(map(key_label, variants[0].settings)))
    values = [value for variant in variants for value in variant.settings.values()]
    swept = is_sweep(variants)

    def draw(figure: Figure) -> None:
        figure.suptitle(f"{_text(reports[0].scene, 90)}: {min(report.fights for report in reports):,} fights")
        if swept:
            wins, lengths = figure.subplots(1, 2)
            order = sorted(range(len(values)), key=values.__getitem__)
            _sweep(wins, lengths, varied, sorted(values), [reports[index] for index in order])
        elif len(reports) > _DETAILED:
            _wins(figure.subplots(), labels, varied, reports)
        else:
            wins, lengths, damage = figure.subplots(1, 3)
            _wins(wins, labels, varied, reports)
            _lengths(lengths, labels, reports)
            _damage(damage, labels, reports)

    return _picture(draw, (13, 4.5 if swept else min(60, max(4.5, len(reports) / 3))), format)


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


def _wins(axes: Axes, labels: list[str], varied: str, reports: Sequence[Report]) -> None:
    series = _results(reports)
    for number, (_, rates) in enumerate(series):
        rows = [row + (number - (len(series) - 1) / 2) * 0.4 / len(series) for row in range(len(reports))]
        errors = [rate.share - rate.low for rate in rates], [rate.high - rate.share for rate in rates]
        axes.errorbar([rate.share for rate in rates], rows, xerr=errors, linestyle="", capsize=3, **_style(number))
    axes.set_yticks(range(len(labels)), labels)
    axes.set(title="Wins, with 95% intervals", xlim=(-0.03, 1.03), ylim=(len(labels) - 0.5, -0.9), ylabel=varied)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.3)
    axes.legend(axes.containers, [name for name, _ in series])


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


def _sweep(wins: Axes, lengths: Axes, varied: str, values: Sequence[float], reports: Sequence[Report]) -> None:
    series = _results(reports)
    for number, (_, rates) in enumerate(series):
        style = _style(number)
        wins.plot(values, [rate.share for rate in rates], **style)
        wins.fill_between(values, [r.low for r in rates], [r.high for r in rates], color=style["color"], alpha=0.2)
    wins.set(title="Wins, with 95% intervals", ylim=(-0.03, 1.03))
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    wins.legend(wins.lines, [name for name, _ in series])
    turns = [report.turns for report in reports]
    lengths.plot(values, [one.median for one in turns], color="#444444", marker="o")
    lengths.fill_between(values, [one.p10 for one in turns], [one.p90 for one in turns], color="#444444", alpha=0.2)
    lengths.set(title="Turns: the median and the middle 80%", ylim=(0, None))
    for axes in wins, lengths:
        axes.set_xlabel(varied)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=(1, 2, 5, 10)))
        axes.grid(alpha=0.3)


def _results(reports: Sequence[Report]) -> list[tuple[str, list[Rate]]]:
    *wins, (_, draws) = results(reports)
    return [(_text(side), rates) for side, rates in wins] + [("draw", draws)] * any(rate.count for rate in draws)


def _style(number: int) -> dict[str, Any]:
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def _text(name: str, most: int = 36) -> str:
    text = printable(name)
    return text if len(text) <= most else text[: most - 1] + "\N{HORIZONTAL ELLIPSIS}"

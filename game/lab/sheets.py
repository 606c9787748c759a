"""Results as CSV: a row for each variant, or for each pair of a round robin."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from scathe.game.lab.choices import Variant
from scathe.game.lab.league import League
from scathe.game.lab.measures import measures
from scathe.game.lab.rates import Rate
from scathe.game.lab.report import Report
from scathe.systems.data.wording import printable

# Written into every plot, so that a later run knows that it may replace the file.
PLOT_MARK = "Scathe balance lab"
_LENGTHS = ("mean", "shortest", "p10", "median", "p90", "longest")


def comparison_csv(variants: Sequence[Variant], reports: Sequence[Report]) -> str:
    table, rows = measures(reports), []
    for index, (variant, report) in enumerate(zip(variants, reports, strict=True)):
        row: dict[str, Any] = {"scene": report.scene, "rules": report.rules, **variant.settings}
        row |= {"seed": report.seed, "fights": report.fights}
        results: dict[str, Any] = {}
        for side, wins in report.wins.items():
            results |= _rate(f"wins: {side}", wins)
        results |= _rate("draws", report.draws)
        results |= {f"turns: {name}": getattr(report.turns, name) for name in _LENGTHS}
        for heading, labelled in table.items():
            results |= {f"{heading.lower()}: {label}": numbers[index] for label, numbers in labelled.items()}
        for name in ("typical", "extreme", "upset"):
            results[f"{name} seed"] = (example := getattr(report, name)) and example.seed
        rows.append(row | (results if report.fights else dict.fromkeys(results)))
    return _written(rows)


def league_csv(league: League) -> str:
    return _written(
        [
            {"creature": name, "against": other, "fights": wins.out_of}
            | _rate("wins", wins)
            | _rate("draws", standing.draws_with[other])
            for name, standing in league.standings.items()
            for other, wins in standing.beats.items()
        ]
    )


def _rate(name: str, rate: Rate) -> dict[str, Any]:
    return {name: rate.share if rate.out_of else None, f"{name} (low)": rate.low, f"{name} (high)": rate.high}


def _written(rows: list[dict[str, Any]]) -> str:
    lines: Iterable[Iterable[Any]] = (rows[0], *(row.values() for row in rows))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(_cell, line) for line in lines)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 4)
    if not isinstance(value, str):
        return value
    # A spreadsheet runs text that starts like a formula, and in some countries starts a new cell at a semicolon.
    text = printable(value)
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@")) else part for part in text.split(";"))

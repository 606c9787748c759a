"""Results as CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from scathe.game.lab.choices import Variant
from scathe.game.lab.differences import Diff
from scathe.game.lab.league import League
from scathe.game.lab.measures import measures
from scathe.game.lab.rates import Change, Mean, Rate
from scathe.game.lab.report import Report
from scathe.game.lab.survival import RunReport
from scathe.game.lab.tuning import Tuning
from scathe.game.lab.weapon_grid import WeaponGrid
from scathe.game.lab.weighing import Weighing
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.gear import CreatureEntry
from scathe.systems.data.spreadsheet import NAME, sheet_row
from scathe.systems.log.wording import printable

# Written into every plot, so that a later command knows that it may replace the file.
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
        for side, found in report.sides.items():
            results |= _mean(f"cost of a win: {side}", found.cost)
        results |= {f"turns: {name}": getattr(report.turns, name) for name in _LENGTHS}
        for heading, labelled in table.items():
            results |= {f"{heading.lower()}: {label}": numbers[index] for label, numbers in labelled.items()}
        for name in ("typical", "extreme", "upset"):
            results[f"{name} seed"] = (example := getattr(report, name)) and example.seed
        rows.append(row | (results if report.fights else dict.fromkeys(results)))
    return _written(rows)


def runs_csv(variants: Sequence[Variant], reports: Sequence[RunReport]) -> str:
    """A row for each fight of each variant."""
    rows = [
        {"party": report.party, "rules": report.rules, **variant.settings, "seed": report.seed, "runs": report.runs}
        | {"number": number, "fight": stage.name}
        | _rate("survived", stage.survived)
        | _rate("won", stage.won)
        | _rate("draws", stage.draws)
        | _mean("cost of a win", stage.cost)
        | {"turns": stage.turns}
        | {f"left: {label}": amount for label, amount in (stage.left.labelled() if stage.left else {}).items()}
        for variant, report in zip(variants, reports, strict=True)
        for number, stage in enumerate(report.fights, 1)
    ]
    return _written(_squared(rows))


def league_csv(league: League) -> str:
    return _written(
        [
            {"creature": name, "against": other, "fights": wins.out_of}
            | _rate("wins", wins)
            | _rate("draws", standing.draws_with[other])
            | _mean("cost of a win", standing.costs[other])
            for name, standing in league.standings.items()
            for other, wins in standing.beats.items()
        ]
    )


def tuning_csv(tuning: Tuning) -> str:
    """A row for each value tried. The nearest has the fights that confirmed it."""
    nearest = tuning.nearest
    return _written(
        [
            {"tuned": tuning.key, "value": one.value, "answer": one.value == tuning.value, "fights": one.wins.out_of}
            | _rate(f"wins: {tuning.side}", one.wins)
            for one in (nearest if nearest and one.value == nearest.value else one for one in tuning.tried)
        ]
    )


def grid_csv(grid: WeaponGrid) -> str:
    return _written(
        [
            {"attacker": grid.attacker, "weapon": weapon, "target": target, "trials": pace.trials}
            | _mean("damage a turn", pace.damage)
            | _span("turns to kill", pace.turns.mean if pace.turns else "never", pace.turns)
            for weapon, row in grid.cells.items()
            for target, pace in row.items()
        ]
    )


def weighing_csv(weighing: Weighing) -> str:
    return _written(
        [
            {"one more of": key, "side": weighing.side, "fights": gain.pairs} | _span("adds", gain.by, gain)
            for key, gain in weighing.gains.items()
        ]
    )


def diff_csv(diff: Diff) -> str:
    rows = [
        {"matchup": one.matchup, "side": one.side, "fights": one.change.pairs, "past tolerance": one.past}
        | _rate("old", one.old)
        | _rate("new", one.new)
        | _span("change", one.change.by, one.change)
        for one in diff.matchups
    ]
    return _written(rows) if rows else "matchup,side,fights\n"


def creatures_csv(bestiary: Bestiary, names: Iterable[str]) -> str:
    """A sheet that `Bestiary.load` reads back as these creatures."""
    entries, shipped = bestiary.plain["creatures"], Bestiary.load().plain["creatures"]
    rows: dict[str, dict[str, Any]] = {}
    for name in names:
        row, like = sheet_row(name, entries[name]), entries[name].get("like", "")
        # An empty cell inherits. Where that would bring back what the creature has lost, it starts afresh.
        inherited = rows.get(like) or sheet_row(name, {} if like == "none" else shipped.get(like or name, {}))
        lost = inherited.keys() - row.keys() - {"plural", "like"} or like not in ("", "none", *rows, *shipped)
        rows[name] = row | {"like": "none"} if lost else row
    order = [NAME, *CreatureEntry.__struct_encode_fields__]
    headings = sorted({key for row in rows.values() for key in row}, key=lambda h: (order.index(h.split(".")[0]), h))
    return _written([{heading: _number(row.get(heading)) for heading in headings} for row in rows.values()])


def entries_csv(tables: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> str:
    """For reading only."""
    rows = [
        {"table": table, "entry": name}
        | {
            key: json.dumps(v, ensure_ascii=False) if isinstance(v, dict | list | tuple) else v
            for key, v in entry.items()
        }
        for table, entries in tables.items()
        for name, entry in entries.items()
    ]
    return _written(_squared(rows))


def _squared(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """With an empty cell wherever a row lacks a heading that another has."""
    headings = dict.fromkeys(key for row in rows for key in row)
    return [headings | row for row in rows]


def _number(text: str | None) -> Any:
    """A negative number is not a formula, and needs no guard."""
    return int(text) if text and re.fullmatch("-[1-9][0-9]{0,17}", text) else text


def _span(name: str, value: object, interval: Change | Mean | None) -> dict[str, Any]:
    return {name: value, f"{name} (low)": interval and interval.low, f"{name} (high)": interval and interval.high}


def _mean(name: str, mean: Mean | None) -> dict[str, Any]:
    return _span(name, mean and mean.mean, mean)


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

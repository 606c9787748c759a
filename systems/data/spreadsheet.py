"""Creatures in a CSV file, as spreadsheets save it: a row for each, with the fields of the TOML as columns."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import inspect

from scathe.components import FileError, Resistance, ScatheError
from scathe.components.errors import shown
from scathe.components.names import tidy, unknown
from scathe.systems.data.gear import MAX_ENTRIES, CreatureEntry
from scathe.systems.data.reader import Reader

NAME = "name"
_SPELLINGS = {"creature": NAME, "armor": "armour", "color": "colour", "resist": "resistance"}
_PERCENTAGES = ("resistance", "speed", "reflective")
_TITLE_ROWS = 50
_NUMBER = re.compile(r"([+-]?[0-9]{1,18})(?:[.,]([0-9]{1,18}))?\s*(%?)")
# What a spreadsheet makes of 3-7, in several languages. Only a short word counts, so `3 magic` is not May.
_MONTH = (
    r"(?:jan|feb|fév|ene|m[aä]r|mrz|a[pbv]r|ma[yig]|ju[nli]|a[uo][gû]|ago|se[pt]|o[ckut]t|nov|d[eéi][cz])[a-zé]?\.?"
)
_DATE = re.compile(
    rf"[0-9]{{1,2}}[-./ ]+{_MONTH}(?:[-./ ]+[0-9]{{2,4}})?|{_MONTH}[-./ ]+[0-9]{{1,4}}|[0-9]+月[0-9]+日"
    r"|[0-9]{1,2}([./])[0-9]{1,2}\1[0-9]{2,4}(?: [0-9:]+)?|[0-9]{1,2}-[0-9]{1,2}-[0-9]{4}|[0-9]{1,2}/[0-9]{1,2}"
    r"|[0-9]{4}([-/])[0-9]{1,2}\2[0-9]{1,2}(?:[ t][0-9:]+)?",
    re.IGNORECASE,
)
# As a spreadsheet counts days, the years 2020 to 2050.
_DAY_NUMBERS = range(43_831, 55_154)

Column = tuple[str, ...]


def parse_sheet(data: bytes, file: str) -> dict[str, Any]:
    """The tables of the TOML file that says the same. Each fault is named by its row and column."""
    rows, top = _rows(_decoded(data), file)
    if len(rows) - top > MAX_ENTRIES + 1:
        raise FileError([f"{file}: a file has at most {MAX_ENTRIES:,} creatures"])
    reader, (header_row, header) = Reader(file), rows[top]
    columns: dict[int, Column] = {}
    for at, heading in enumerate(header):
        with reader.at(_place(header_row, at, heading)):
            if heading and (column := _column(heading)) in columns.values():
                raise ScatheError("this column is there twice")
            if heading:
                columns[at] = column
    reader.finish()
    named = next(at for at, column in columns.items() if column == (NAME,))
    creatures: dict[str, Any] = {}
    first_row: dict[str, int] = {}
    for number, cells in rows[top + 1 :]:
        entry: dict[str, Any] = {}
        with reader.at(_place(number, named, header[named])):
            if not (name := tidy(_unguarded(cells[named]) if named < len(cells) else "")):
                raise ScatheError("the row has no name")
            if first_row.setdefault(name, number) != number:
                raise ScatheError(f"{name} is already in row {first_row[name]}")
            creatures[name] = entry
        for at, text in enumerate(cells):
            if text and at != named:
                with reader.at(place := _place(number, at, header[at] if at < len(header) else "")):
                    if at not in columns:
                        raise ScatheError(f"{shown(text)} is in a column with no heading")
                    _put(entry, columns[at], _value(columns[at], text), reader, place)
    reader.finish()
    return {"creatures": creatures}


def sheet_row(name: str, entry: Mapping[str, Any]) -> dict[str, str]:
    """The cells that read back as this entry, by heading."""
    row = {NAME: name}
    for field, value in entry.items():
        spread = isinstance(value, dict) and value
        for column, inner in [((field, key), one) for key, one in value.items()] if spread else [((field,), value)]:
            if inner != "":
                row[".".join(column)] = _cell(column, inner)
    return row


def _cell(column: Column, value: Any) -> str:
    """As a person would type it, or as JSON where that would read back as something else."""
    typed = (", ".join(map(str, value)) or "none") if isinstance(value, list | tuple) else str(value)
    try:
        if json.dumps(_value(column, typed)) == json.dumps(value):
            return typed
    except ScatheError:
        pass
    return json.dumps(value, ensure_ascii=False)


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")  # Excel's plain "CSV" in western Europe and the Americas


def _rows(text: str, file: str) -> tuple[list[tuple[int, list[str]]], int]:
    """The rows that are not empty, with their numbers, and where among them the header is."""
    text, headers = re.sub(r"(?i)\Asep=.\r?\n", "", text), []
    for delimiter in ",;\t":
        lines = enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True), 1)
        try:
            rows = [(number, [cell.strip() for cell in row]) for number, row in lines if "".join(row).strip()]
        except csv.Error:
            continue
        for top, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
            if {cell.lower() for cell in cells} & {NAME, "creature"}:
                headers.append((rows, top))
                if sum(map(bool, cells)) > 1:
                    return rows, top
    if not headers:
        raise FileError([f"{file}: has no header row with a column called name"])
    return headers[0]


def _place(row: int, column: int, heading: str) -> str:
    letters, column = "", column + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"row {row}, column {letters}" + f" ({heading[:50]})" * bool(heading)


@cache
def _fields() -> dict[str, inspect.Type]:
    info = inspect.type_info(CreatureEntry)
    assert isinstance(info, inspect.StructType)
    return {field.encode_name: field.type for field in info.fields}


def _members(kind: inspect.Type) -> Iterator[inspect.Type]:
    if isinstance(kind, inspect.Metadata | inspect.UnionType):
        for inner in kind.types if isinstance(kind, inspect.UnionType) else [kind.type]:
            yield from _members(inner)
    else:
        yield kind


def _values_in(kind: inspect.Type) -> inspect.Type | None:
    """For a table, the type of its values."""
    for member in _members(kind):
        if isinstance(member, inspect.DictType):
            return member.value_type
        if isinstance(member, inspect.CustomType) and member.cls is Resistance:
            return inspect.IntType()
    return None


def _column(heading: str) -> Column:
    head, _, key = heading.partition(".")
    field = tidy(head, "column").replace(" ", "_")
    field = _SPELLINGS.get(field, field)
    if field != NAME and field not in _fields():
        raise unknown("column", field, [NAME, *_fields()])
    if key and (field == NAME or _values_in(_fields()[field]) is None):
        raise ScatheError(f"{field} is not a table, so its heading has no dot")
    return (field, tidy(key)) if key else (field,)


def _put(entry: dict[str, Any], column: Column, value: Any, reader: Reader, place: str) -> None:
    field, *key = column
    alone = Reader("")
    alone.clean({field: {key[0]: value} if key else value}, CreatureEntry, ())
    for problem in alone.problems:
        reader.fault((place,), problem.removeprefix(": ").removeprefix(f"{field}: "))
    if key or isinstance(value, dict):
        entry[field] = entry.get(field, {}) | ({key[0]: value} if key else value)
    else:
        entry[field] = value


def _unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return re.sub(r"""(^|;)'(?=[ "]*[-=+@])""", r"\1", text)


def _value(column: Column, text: str) -> Any:
    text, kind = _unguarded(text), _fields()[column[0]]
    kinds = tuple(type(member) for member in _members((_values_in(kind) if column[1:] else None) or kind))
    if text[:1] in '[{"':
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            pass
    is_list = inspect.VarTupleType in kinds or inspect.ListType in kinds
    is_damage = inspect.CustomType in kinds and _values_in(kind) is None
    is_number = inspect.IntType in kinds or inspect.FloatType in kinds
    is_day = is_damage and len(text) == 5 and text.isdecimal() and int(text) in _DAY_NUMBERS
    if is_day or ((is_damage or is_number) and _DATE.fullmatch(text)):
        raise ScatheError(
            f"{shown(text)} is a date: the spreadsheet has probably changed a range such as 3-7; "
            "format the column as text and type it again"
        )
    if is_number and (number := _NUMBER.fullmatch(text.replace("\N{MINUS SIGN}", "-"))):
        return _number(number, column[0])
    if inspect.BoolType in kinds and text.lower() in ("true", "false", "yes", "no"):
        return text.lower() in ("true", "yes")
    if is_list and (inspect.StrType not in kinds or re.search("[,;]", text) or text.lower() == "none"):
        return [name for part in re.split("[,;]", text) if (name := part.strip()) and name.lower() != "none"]
    if _values_in(kind) is not None and not column[1:]:
        raise ScatheError(f"each entry of {column[0]} needs a column of its own, such as resistance.fire")
    return text


def _number(found: re.Match[str], field: str) -> int | float:
    whole, fraction, percent = found.groups("")
    if percent and field not in _PERCENTAGES and "percent" not in field:
        raise ScatheError(f"{field} is not a percentage")
    if len(fraction) == 3 and int(whole):
        raise ScatheError(f"{found[0]} could be thousands or decimals; format the column without them")
    return float(f"{whole}.{fraction}") if int(fraction or 0) else int(whole)

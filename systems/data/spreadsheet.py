"""Creatures in a CSV file, as spreadsheets save it: a row for each, with the fields of the TOML as columns."""

import csv
import difflib
import io
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import count, islice
from typing import Any

from msgspec import inspect

from scathe.components import FileError, Resistance, ScatheError
from scathe.components.errors import shown
from scathe.components.names import attribute_name, tidy
from scathe.systems.data.gear import MAX_ENTRIES, CreatureEntry
from scathe.systems.data.own import Own
from scathe.systems.data.reader import Reader, spelling

NAME, OWN = "name", "own"
_SPELLINGS = {"creature": NAME, "armor": "armour", "color": "colour", "resist": "resistance"}
_PERCENTAGES = ("resistance", "speed", "move", "reflective")
_TITLE_ROWS = 50
# Unicode, and the code pages in which Windows saves text.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
    *(f"cp{number}" for number in range(1250, 1258)),
)
_DECIMAL_IN_DAMAGE = re.compile(r"(?<![0-9d.,])([0-9]{1,18})[.,]([0-9]{1,18})(?![0-9,]|[d.][0-9])", re.IGNORECASE)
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
# A row's number, and its cells.
Row = tuple[int, list[str]]


def parse_sheet(
    data: bytes, file: str, attributes: Collection[str] | None = None, own: Collection[str] = ()
) -> dict[str, Any]:
    """The tables of the TOML file that says the same. Each fault is named by its row and column.

    A column that is no field and none of the `attributes` is the game's own. If those are known, it is refused where
    it nearly matches a name, unless it is in `own`.
    """
    (header_row, header), *rows = _rows(_decoded(data, file), file)
    if len(rows) > MAX_ENTRIES:
        raise FileError([f"{file}: a file has at most {MAX_ENTRIES:,} creatures"])
    reader = Reader(file)
    columns: dict[int, Column] = {}
    headings = _Headings(attributes, own)
    for at, heading in enumerate(header):
        with reader.at(_place(header_row, at, header)):
            if heading:
                columns[at] = headings.column(heading)
    reader.finish()
    named = next(at for at, column in columns.items() if column == (NAME,))
    creatures: dict[str, Any] = {}
    first_row: dict[str, int] = {}
    for number, cells in rows:
        entry: dict[str, Any] = {}
        with reader.at(_place(number, named, header)):
            if not (name := tidy(_unguarded(cells[named]) if named < len(cells) else "")):
                raise ScatheError("the row has no name")
            if first_row.setdefault(name, number) != number:
                raise ScatheError(f"{name} is already in row {first_row[name]}")
            creatures[name] = entry
        filled = {at: text for at, text in enumerate(cells) if text and at != named}
        # Checking each cell by itself is slow, and is needed only to say which one is at fault.
        if _faults(entry, filled, columns):
            for at, text in filled.items():
                for fault in _faults({}, {at: text}, columns):
                    reader.fault((_place(number, at, header),), fault)
    reader.finish()
    return {"creatures": creatures}


def sheet_row(name: str, entry: Mapping[str, Any]) -> dict[str, str]:
    """The cells that read back as this entry, by heading."""
    row = {NAME: name}
    for field, value in entry.items():
        # A column of the game's own is text, so other values stay together, as JSON.
        spread = isinstance(value, dict) and value and (field != OWN or all(map(_is_cell, value.items())))
        for column, inner in [((field, key), one) for key, one in value.items()] if spread else [((field,), value)]:
            if inner != "":
                row[".".join(column)] = _cell(column, inner)
    return row


def _is_cell(field: tuple[str, Any]) -> bool:
    """Whether one of the game's own fields reads back the same from a column to itself."""
    name, value = field
    return isinstance(value, str) and value == _unguarded(value.strip()) != "" and name == name.strip().lower()


def _cell(column: Column, value: Any) -> str:
    """As a person would type it, or as JSON where that would read back as something else."""
    typed = (", ".join(map(str, value)) or "none") if isinstance(value, list | tuple) else str(value)
    try:
        if json.dumps(_value(column, typed)) == json.dumps(value):
            return typed
    except ScatheError:
        pass
    return json.dumps(value, ensure_ascii=False)


def _decoded(data: bytes, file: str) -> str:
    """Unicode, or Excel's plain "CSV" in western Europe and the Americas. Other code pages are refused."""
    import chardet  # slow to import, and only a sheet needs it

    # The English headings and dice would outweigh a few names.
    words = b" ".join(word for word in re.findall(rb"[A-\xff]+", data) if not word.isascii())
    guesses = chardet.detect_all(words, ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False)
    scores = {str(guess["encoding"]): guess["confidence"] for guess in guesses}
    best = max(scores, key=scores.__getitem__)
    with suppress(UnicodeDecodeError):
        if best.startswith("utf"):
            return data.decode(best)
        # One accented name scores low in every code page, so the Western one stands unless it is clearly beaten.
        if scores[best] <= 3 * scores.get("cp1252", 0) + 0.03:
            return data.decode("cp1252")
    raise FileError([f"{file}: cannot tell which code page its letters are in; save it as CSV UTF-8"])


def _rows(text: str, file: str) -> list[Row]:
    """The header and the rows under it. Of the rows that could be the header, one with several columns comes first."""
    text = re.sub(r"(?i)\Asep=.\r?\n", "", text)
    headers: list[tuple[bool, str, int]] = []
    fault = FileError([f"{file}: has no header row with a column called name"])
    for delimiter in ",;\t":
        try:
            for top, (_, cells) in enumerate(islice(_split(text, delimiter, file), _TITLE_ROWS)):
                if {cell.lower() for cell in cells} & {NAME, "creature"}:
                    headers.append((sum(map(bool, cells)) > 1, delimiter, top))
        except FileError as error:  # perhaps only because this is the wrong delimiter
            fault = error
    if not headers:
        raise fault
    _, delimiter, top = max(headers, key=lambda header: header[0])
    return list(_split(text, delimiter, file))[top:]


def _split(text: str, delimiter: str, file: str) -> Iterator[Row]:
    """The rows that are not empty."""
    # The extra line makes a quote that is left open in the last row run over a line end too.
    lines = [*io.StringIO(text, newline=""), "\n"]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for number in count(1):
        start = reader.line_num
        try:
            cells = next(reader, None)
            # A strict reader finds an unclosed quote. Rows of one line are spared it: it also refuses `"Big" Jim`.
            if reader.line_num > start + 1:
                unspaced = (line.replace(" ", "") for line in lines[start : reader.line_num])
                list(csv.reader(unspaced, delimiter=delimiter, strict=True))
        except csv.Error as error:
            cause = 'a cell opens a quote (") and does not close it' if reader.line_num > start + 1 else error
            raise FileError([f"{file}: row {number}: {cause}"]) from None
        if cells is None:
            return
        if "".join(cells).strip():
            yield number, [cell.strip() for cell in cells]


def _place(row: int, column: int, header: Sequence[str]) -> str:
    heading = header[column] if column < len(header) else ""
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
        if isinstance(member, inspect.CustomType) and member.cls in (Resistance, Own):
            return inspect.IntType() if member.cls is Resistance else inspect.StrType()
    return None


@cache
def _kinds_in(field: str, has_key: bool) -> tuple[set[type], bool]:
    """What a column's cells may hold, and whether its field is a table."""
    inner = _values_in(kind := _fields()[field])
    return {type(member) for member in _members(inner if has_key and inner else kind)}, inner is not None


class _Headings:
    """Reads the headings of one sheet. It looks names up, since a sheet may have a thousand columns."""

    def __init__(self, attributes: Collection[str] | None, own: Collection[str]) -> None:
        self._attributes, self._taken = attributes, set[Column]()
        self._own = {spelling(name): name for name in reversed(list(own))}
        # The names that a heading could be a slip for: by their first letter, and by their letters in any order.
        self._by_initial: dict[str, list[str]] = {}
        self._by_letters: dict[str, str] = {}
        for name in sorted({NAME, *_SPELLINGS, *_fields(), *(attributes or ())} - {"sizes", OWN}):
            self._by_initial.setdefault(name[:1], []).append(name)
            self._by_letters.setdefault("".join(sorted(name)), name)

    def column(self, heading: str) -> Column:
        column = self._read(heading)
        if column in self._taken:
            raise ScatheError("this column is there twice")
        self._taken.add(column)
        return column

    def _read(self, heading: str) -> Column:
        head, _, key = heading.partition(".")
        field = attribute_name(head)
        field = _SPELLINGS.get(field, field)
        if field == OWN and key:
            return OWN, self._own_name(key)
        if field == NAME or field in _fields():
            if key and (field == NAME or _values_in(_fields()[field]) is None):
                raise ScatheError(f"{field} is not a table, so its heading has no dot")
            return (field, attribute_name(key) if field == "attributes" else tidy(key)) if key else (field,)
        if self._attributes is not None and field in self._attributes and not key:
            return "attributes", field
        if self._attributes is not None and spelling(heading) not in self._own and (meant := self._nearly(field)):
            advice = f"If it is your game's own, head it own.{heading.lower()}"
            raise ScatheError(f"unknown column {shown(field)}; did you mean {meant!r}? {advice}")
        return OWN, self._own_name(heading)

    def _own_name(self, heading: str) -> str:
        """As it was declared, or else in lower case."""
        return self._own.get(tidy(heading, "column"), heading.strip().lower())

    def _nearly(self, field: str) -> str | None:
        """The name that a heading looks like a slip for. `page` is no slip for `age`, nor `size` for `sizes`."""
        close = difflib.get_close_matches(field, self._by_initial.get(field[:1], ()), n=1, cutoff=0.74)
        name = close[0] if close else self._by_letters.get("".join(sorted(field)))
        return name and _SPELLINGS.get(name, name)


def _faults(entry: dict[str, Any], cells: Mapping[int, str], columns: Mapping[int, Column]) -> list[str]:
    """Put these cells of a row in the entry, and return what is wrong with them."""
    reader = Reader("")
    with suppress(FileError), reader.at():  # it raises that once it has found too many
        for at, text in cells.items():
            if at not in columns:
                raise ScatheError(f"{shown(text)} is in a column with no heading")
            field, *key = columns[at]
            value = {key[0]: _value(columns[at], text)} if key else _value(columns[at], text)
            if isinstance(value, dict) and isinstance(entry.get(field), dict):
                entry[field].update(value)
            elif field in entry:
                raise ScatheError(f"{field} is a table")
            else:
                entry[field] = value
        reader.clean(entry, CreatureEntry, ())
    return [problem.removeprefix(": ").removeprefix(f"{next(iter(entry), '')}: ") for problem in reader.problems]


def _unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return re.sub(r"""(^|;)'(?=[ "]*[-=+@])""", r"\1", text)


def _value(column: Column, text: str) -> Any:
    text = _unguarded(text)
    if column[0] == OWN and column[1:]:
        return text
    kinds, is_table = _kinds_in(column[0], has_key=len(column) > 1)
    if text[:1] in '[{"':
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            pass
    is_list = inspect.VarTupleType in kinds or inspect.ListType in kinds
    is_damage = inspect.CustomType in kinds and not is_table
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
    if is_table and not column[1:]:
        raise ScatheError(f"each entry of {column[0]} needs a column of its own, such as resistance.fire")
    if not is_damage:
        return text
    # In a formula, a comma separates the arguments of `min` or `max`.
    pieces = re.split(r"(\{[^{}]*\})", text)
    return "".join(one if one.startswith("{") else _DECIMAL_IN_DAMAGE.sub(_with_point, one) for one in pieces)


def _number(found: re.Match[str], field: str) -> int | float:
    whole, fraction, percent = found.groups("")
    if percent and field not in _PERCENTAGES and "percent" not in field:
        raise ScatheError(f"{field} is not a percentage")
    decimal = _with_point(found)
    return float(decimal) if int(fraction or 0) else int(whole)


def _with_point(found: re.Match[str]) -> str:
    """A number written with a decimal point, from a match of its whole part and its fraction."""
    whole, fraction = found[1], found[2] or "0"
    if len(fraction) == 3 and int(whole):
        thousands, decimals = whole + fraction, f"{whole}.{fraction}0"
        raise ScatheError(f"{found[0]} could be thousands or decimals; write {thousands} or {decimals}")
    return f"{whole}.{fraction}"

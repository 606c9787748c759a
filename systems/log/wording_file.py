"""The shape of a wording file, and the keys and fields that it may use."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from scathe.components import ScatheError, templates
from scathe.components.errors import shown
from scathe.components.names import unknown
from scathe.systems.data.fields import Section
from scathe.systems.data.files import read_asset
from scathe.systems.data.reader import Reader

Text = Annotated[str, Meta(max_length=200)]
TEMPLATE_TABLES = "events", "explanations", "reasons", "words", "descriptions"
TABLES = (*TEMPLATE_TABLES, "names")
MAX_KEYS = 20_000
MAX_KEY = 200
# TOML reads a dotted key without quotes as tables within tables.
_TEMPLATE = ["string", "object"]

# What an event's templates may name, besides its target, its source and the fields in its shipped templates.
_MORE_FIELDS = {
    "Damaged": "hp_lost resisted reduced added weapon amount status",
    "Missed": "weapon",
    "Parried": "weapon",
    "Healed": "cause status",
    "Died": "cause",
}
# One of these keys may be followed by the name of a status, a cause or a piece of gear.
_TAKE_A_NAME = (
    "Afflicted", "Recovered", "Faded", "SavedAgainst", "Healed", "ModifierExpired", "Used.spell", "Used.spell.self",
    "Used.missile", "Used.aid", "Used.aid.self", "Used.area", "Used.melee",
    *(f"Damaged.{harm}.{how}" for harm in ("harmed", "unharmed") for how in ("by", "with", "tick", "trigger")),
)  # fmt: skip


class NameEntry(Section, frozen=True):
    """What a type, a status, a body part, an item or anything else is called, and its grammar."""

    text: Text = ""
    plural: bool | None = None
    article: Text | None = None
    adjective: bool = False


def schema() -> dict[str, Any]:
    """For an editor: every shipped key, with its English and its fields."""
    tables: dict[str, Any] = {}
    for table in TEMPLATE_TABLES:
        keys = {
            key: {"type": _TEMPLATE, "description": f"Fields: {', '.join(sorted(fields)) or 'none'}."}
            | ({"default": shipped()[table][key]} if key in shipped()[table] else {})
            for key, fields in allowed_fields(table).items()
        }
        # Other keys end with the name of a status or start with that of a rule, so only `scathe check` can judge them.
        tables[table] = {"type": "object", "properties": keys, "additionalProperties": {"type": _TEMPLATE}}
    name = msgspec.json.schema(NameEntry)["$defs"]["NameEntry"]
    tables["names"] = {"type": "object", "additionalProperties": {"anyOf": [{"type": "string"}, name]}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Scathe wording",
        "description": "Templates and names, laid over the shipped English. An empty template silences its event.",
        "type": "object",
        "properties": tables,
        "additionalProperties": False,
    }


def key_of(written: str) -> str:
    """The one spelling of a key, whatever its letter case, spaces, hyphens and underscores."""
    return ".".join(
        " ".join(part.split()) for part in written.casefold().replace("_", " ").replace("-", " ").split(".")
    )


def shorter(key: str) -> Iterator[str]:
    """The key, and then each key that it falls back to."""
    while key:
        yield key
        key = key.rpartition(".")[0]


@cache
def shipped() -> dict[str, dict[str, Any]]:
    return read_asset("wording.toml")


@cache
def allowed_fields(table: str) -> dict[str, frozenset[str]]:
    """Every key of a table, as it is written, with the fields that its template may name."""
    used = {
        key: {slot.field for slot in templates.slots(templates.parse(text))} for key, text in shipped()[table].items()
    }
    if table == "descriptions":
        return {key: frozenset(found) for key, found in used.items()}
    if table != "events":
        return {key: frozenset(map(str, range(max(map(int, found), default=-1) + 1))) for key, found in used.items()}
    by_event: dict[str, set[str]] = {}
    for key, found in used.items():
        event = key.partition(".")[0]
        by_event.setdefault(event, {"target", "source", *_MORE_FIELDS.get(event, "").split()}).update(found)
    return {key: frozenset(by_event[key.partition(".")[0]]) for full in used for key in shorter(full)}


@cache
def _by_spelling(table: str) -> dict[str, frozenset[str]]:
    return {key_of(key): fields for key, fields in allowed_fields(table).items()}


def fields_of(table: str, written: str) -> frozenset[str]:
    """Raises for a key that nothing would ever look up."""
    known, key = _by_spelling(table), key_of(written)
    if table == "events":
        stems = [key_of(stem) for stem in _TAKE_A_NAME if key.startswith(f"{key_of(stem)}.")]
    else:
        stems = [f"any.{key.rpartition('.')[2]}"] if "." in key and table in ("explanations", "reasons") else []
    for found in (key, *stems):
        if found in known:
            return known[found]
    raise unknown("key", written, allowed_fields(table))


def has_description(key: str) -> bool:
    return key in shipped()["descriptions"]


@cache
def described_fields(section: str) -> tuple[str, ...]:
    """The fields that a section of the descriptions tells, in its order."""
    keys = (key.split(".") for key in shipped()["descriptions"])
    return tuple(dict.fromkeys(parts[1] for parts in keys if parts[0] == section and parts[1:]))


def statuses_named(events: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each tidied key that ends with the name of a status, and that name."""
    for key in events:
        stem, _, name = key.rpartition(".")
        if stem in ("afflicted", "recovered", "faded", "savedagainst") or stem.endswith((".tick", ".trigger")):
            yield key, name


def read_tables(raw: Mapping[str, Any], file: str) -> dict[str, dict[str, Any]]:
    """Each table under tidied keys. Raises a FileError that lists every fault."""
    reader, tables = Reader(file), {table: dict[str, Any]() for table in TABLES}
    for table, entries in reader.tidied(raw, ()):
        with reader.at(table):
            if table not in tables:
                raise unknown("table", table, TABLES)
            if not isinstance(entries, Mapping):
                raise ScatheError(f"must be a table, not {shown(entries)}")
            listed = list(entries.items() if table == "names" else _flattened(entries))
            if len(listed) > MAX_KEYS:
                raise ScatheError(f"has over {MAX_KEYS:,} keys")
            for written, value in listed:
                with reader.at(table, str(written)[:100]):
                    if not isinstance(written, str) or not written.strip() or len(written) > MAX_KEY:
                        raise ScatheError(f"a key is text of 1 to {MAX_KEY} characters")
                    if key_of(written) in tables[table]:
                        raise ScatheError("is given twice, in different spellings")
                    tables[table][key_of(written)] = _entry(reader, table, written, value)
    reader.finish()
    return tables


def _flattened(entries: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in entries.items():
        if isinstance(value, Mapping) and len(above) < MAX_KEY:
            yield from _flattened(value, f"{above}{key}.")
        else:
            yield f"{above}{key}", value


def _entry(reader: Reader, table: str, key: str, value: object) -> str | NameEntry:
    if table == "names":
        plain = reader.clean({"text": value} if isinstance(value, str) else value, NameEntry, (table, key))
        return NameEntry(**plain or {})
    fields = fields_of(table, key)
    if not isinstance(value, str):
        raise ScatheError(f'a template is text, or "" for silence, not {shown(value)}')
    templates.check(value, fields)
    return value

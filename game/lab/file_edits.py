"""What a data file or a rulebook has to say to make a change such as `troll.hp=60` for good."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from msgspec import structs

from scathe.game.encounter import Scene
from scathe.game.encounter.kit import kit_of
from scathe.game.lab.paths import CREATURES, DECLARED, entries_of, value_at
from scathe.game.lab.usage import gear_of
from scathe.systems.data.bestiary import RULE_TABLES, TABLES, shipped_data
from scathe.systems.data.codec import to_plain
from scathe.systems.data.files import read_toml
from scathe.systems.data.reader import by_field, like_of
from scathe.systems.data.rulebook import BUILT_IN, Rulebook
from scathe.systems.data.shipped_names import CHANGES_EARLIER, CHANGES_OURS, entries_in

Fields = dict[str, Any]
# An entry's table and its name.
_Key = tuple[str, str]


def rulebook_edit(before: Scene, after: Scene) -> Fields:
    """The settings that differ. Where the rulebook is one of ours, the user needs a new one that extends it."""
    is_built_in = not before.rules.files and before.rules.name in BUILT_IN
    base = {"extends": before.rules.name} if is_built_in else {}
    return base | _difference(before.rules.plain(), after.rules.plain())


def declared_edit(before: Scene, after: Scene) -> dict[str, Fields]:
    """The attributes and slots that differ. They go in a data file, which is laid over any rulebook."""
    return {table: fields for table, fields in rulebook_edit(before, after).items() if table in DECLARED}


def data_edit(before: Scene, after: Scene) -> dict[str, dict[str, Fields]]:
    """Fields by table and entry, to add to the user's own entries or to put in a new file.

    Empty if no file can make the change: it is to a count, to only some of a kind, or to what the scene overrides.
    """
    if len(before.placements) != len(after.placements):
        return {}
    edits = _changed_entries(before, after)
    edits |= _kept_values(before, edits)
    tables: dict[str, dict[str, Fields]] = {}
    for (table, name), fields in edits.items():
        like = {"like": name} if _builds_on_ours(before, table, name) else {}
        tables.setdefault(table, {})[name] = like | (_in_size(after, name, fields) if table == CREATURES else fields)
    pasted = replace(before, bestiary=before.bestiary.extend(tables))
    return tables if _fighters(pasted) == _fighters(after) else {}


def _changed_entries(before: Scene, after: Scene) -> dict[_Key, Fields]:
    old, new = _entries(before), _entries(after)
    edits = {key: _difference(old.get(key, {}), fields) for key, fields in new.items()}
    for was, now in zip(before.placements, after.placements, strict=True):
        edits[CREATURES, now.kind] |= _difference(was.changes, now.changes)
    return {key: fields for key, fields in edits.items() if fields}


def _entries(scene: Scene) -> dict[_Key, Fields]:
    typed = entries_of(scene.bestiary)
    tables = scene.bestiary.plain | {table: to_plain(typed[table]) for table in RULE_TABLES}
    return {(table, name): fields for table, entries in tables.items() for name, fields in entries.items()}


def _difference(old: Fields, new: Fields) -> Fields:
    """What to lay over `old` to get `new`. A list is replaced whole, and `false` removes."""
    changes: Fields = {key: False for key in old if key not in new}
    for key, value in new.items():
        if value != old.get(key):
            both_tables = isinstance(value, dict) and isinstance(old.get(key), dict)
            changes[key] = _difference(old[key], value) if both_tables else value
    return changes


def _kept_values(scene: Scene, edits: dict[_Key, Fields]) -> dict[_Key, Fields]:
    """An entry of the user's that is `like` an edited one would change with it, so it is given what it has now."""
    files = (read_toml(path) for path in scene.files if path.is_file())  # a pipe cannot be read again
    written = {(table, name): raw for file in files for table, name, raw in entries_in(file, *TABLES, *RULE_TABLES)}
    entries = entries_of(scene.bestiary)
    kept: dict[_Key, Fields] = {}
    for table, name in _in_play(scene):
        parent, seen, own = name, set(), set[str]()
        while (table, parent) in written and parent not in seen:
            raw = written[table, parent]
            # A table is merged with the one that it inherits. Any other value replaces it.
            own |= {field for field, value in by_field(raw).items() if not isinstance(value, dict)}
            seen.add(parent)
            parent = like_of(raw) or ""
            if parent != name and (table, parent) in edits:
                inherited = {field: value for field, value in edits[table, parent].items() if field not in own}
                values = _present_values(entries[table][name], inherited, scene.rules)
                if fields := values | edits.get((table, name), {}):
                    kept[table, name] = fields
                break
    return kept


def _in_play(scene: Scene) -> Iterator[_Key]:
    """The entries that can bear on the fight."""
    names = {name for one in scene.creatures for name in (one.name, *gear_of(one, scene.bestiary))}
    for table, entries in entries_of(scene.bestiary).items():
        yield from ((table, name) for name in entries if name in names or table in RULE_TABLES)


def _present_values(entry: Any, fields: Fields, rules: Rulebook, path: tuple[str, ...] = ()) -> Fields:
    """These same fields, with the values that the entry has."""
    found = {
        field: _present_values(entry, value, rules, (*path, field))
        if isinstance(value, dict)
        else to_plain(value_at(entry, (*path, field), rules))
        for field, value in fields.items()
    }
    return {field: value for field, value in found.items() if value is not None}


def _builds_on_ours(scene: Scene, table: str, name: str) -> bool:
    """Whether it is a shipped entry, or the user's change to one. With more fields that could stand alone."""
    shipped = getattr(Rulebook.load(), table) if table in RULE_TABLES else shipped_data()[table]
    readings = scene.bestiary.readings | scene.rules.readings
    ways = {way for (_, *entry), way in readings.items() if entry == [table, name]}
    return name in shipped and ways <= {CHANGES_OURS, CHANGES_EARLIER}


def _in_size(scene: Scene, kind: str, fields: Fields) -> Fields:
    """A field that the creature's size replaces under these rules has to be changed in that size, and whole."""
    size_name = scene.rules.settings.sizes
    size = scene.bestiary.plain[CREATURES][kind].get("sizes", {}).get(size_name, {})
    usual = {field: value for field, value in fields.items() if field not in size}
    sized = {
        field: size[field] | value if isinstance(value, dict) else value
        for field, value in fields.items()
        if field in size
    }
    return usual | ({"sizes": {size_name: sized}} if sized else {})


def _fighters(scene: Scene) -> list[object]:
    """How each one starts, wherever its numbers were written."""
    found: list[object] = []
    for place, creature in zip(scene.placements, scene.creatures, strict=True):
        attributes = scene.rules.settings.attributes | creature.written.attributes
        entry = structs.replace(creature.written, like="", plural="", attributes=attributes)
        found.append((structs.replace(place, changes={}), entry, kit_of(creature).actions))
    return found

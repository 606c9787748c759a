"""A Scene, written as a scenario file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from scathe.components import FileError, ScatheError
from scathe.components.limits import MAX_FILE_BYTES
from scathe.components.names import tidy
from scathe.game.encounter.scenes.scenario import read_scenario
from scathe.game.encounter.scenes.scene import Scene
from scathe.systems.data.bestiary import RULE_TABLES, TABLES, Bestiary, overlay_entries, shipped_data
from scathe.systems.data.codec import to_plain, without_defaults
from scathe.systems.data.files import PathLike, parse_toml, write_atomically
from scathe.systems.data.reader import Reader, without_like
from scathe.systems.data.rulebook import BUILT_IN, Rulebook
from scathe.systems.data.rulebook_file import OVERLAY_TABLES
from scathe.systems.data.shipped_names import ALONE, Readings, entries_in


def scenario_text(scene: Scene) -> str:
    """TOML that stands alone: it holds whatever differs from the built-in rules and the shipped data."""
    rules = scene.rules
    base = Rulebook.load(rules.name if rules.name in BUILT_IN else "standard")
    changed = _rule_changes(base, rules)
    file: dict[str, Any] = {"name": scene.name[:100], "about": scene.about or None}
    file["map"] = "".join(f"{row}\n" for row in scene.grid.rows)
    own = _take_own(changed, scene.bestiary)
    file["own"] = scene.bestiary.own_fields or None
    file["rules"] = {"extends": base.name, **changed} if changed else base.name
    file["fighters"] = to_plain(scene.placements)
    file["goals"] = to_plain(scene.goals) or None
    file |= own
    file |= _own_entries(scene.bestiary)
    return tomli_w.dumps(_without_none(file), multiline_strings=True)


def export_scenario(scene: Scene, path: PathLike) -> None:
    if not scene.placements:
        raise ScatheError("there is no one left to put in a scenario")
    data = scenario_text(scene).encode()
    # Better no file than one that cannot be read.
    if len(data) > MAX_FILE_BYTES:
        raise FileError([f"{path}: cannot be written: it would be over the limit of {MAX_FILE_BYTES // 2**20} MiB"])
    read_scenario(parse_toml(data, str(path)), Path(path))
    write_atomically(path, data)


def _own_entries(bestiary: Bestiary) -> dict[str, Any]:
    """The gear and creatures that differ from the shipped ones, and `false` for each that was removed."""
    shipped, tables = shipped_data(), dict[str, dict[str, Any]]()
    for table, entries in bestiary.plain.items():
        tables[table] = {
            name: change is not False and _entry(bestiary, table, name, change)
            for name, change in _difference(shipped[table], entries).items()
        }
    # A spell takes the place of our weapon of the same name, unless the file names that weapon too.
    for name in bestiary.plain["spells"]:
        if name in bestiary.plain["weapons"]:
            tables["weapons"].setdefault(name, {"like": name})
    return {table: tables[table] for table in TABLES if tables[table]}


def _entry(bestiary: Bestiary, table: str, name: str, change: dict[str, Any]) -> dict[str, Any]:
    """As a change to ours where it is one, and otherwise whole."""
    entry = bestiary.plain[table][name]
    if name in shipped_data()[table] and not _stands_alone(bestiary.readings, table, name):
        like_ours, reader = {"like": name} | without_like(change), Reader("")
        read_back = overlay_entries({table: {name: _without_none(like_ours)}}, shipped_data(), reader)
        if not reader.problems and read_back[table][name] == entry:
            return like_ours
    return {"like": "none"} | without_like(entry)


def _rule_changes(base: Rulebook, rules: Rulebook) -> dict[str, Any]:
    """The differences, in which each status and type says whether it is ours or the user's own."""
    plain = rules.plain()
    changed = _difference(base.plain(), plain)
    for table, name, change in list(entries_in(changed, *RULE_TABLES)):
        if change is False:
            continue
        entry, ours = plain[table][name], getattr(base, table).get(name)
        if ours and name not in getattr(base.settings, table):
            change = _difference(to_plain(ours.entry), entry)
        if ours and not _stands_alone(rules.readings, table, name) and not _clears_a_field(change):
            changed[table][name] = {"like": name} | change
        else:
            changed[table][name] = {"like": "none"} | without_defaults(getattr(rules.settings, table)[name])
    for written, entries, usual in (
        (changed.get("parts", {}), rules.settings.parts, base.settings.parts),
        (changed.get("armour", {}).get("kinds", {}), rules.settings.armour.kinds, base.settings.armour.kinds),
    ):
        written.update({name: without_defaults(entry) for name, entry in entries.items() if name not in usual})
    return changed


def _stands_alone(readings: Readings, table: str, name: str) -> bool:
    return any(way == ALONE for key, way in readings.items() if key[1:] == (table, name))


def _clears_a_field(change: dict[str, Any]) -> bool:
    """No change can take away a tick, one type of a resistance, or a field of a type's `aimed`."""
    inner = [one for value in change.values() if isinstance(value, dict) for one in value.values()]
    return None in change.values() or any(one is False for one in inner)


def _take_own(changed: dict[str, Any], bestiary: Bestiary) -> dict[str, Any]:
    """Move what data files add to the rules out of the changes to those, so that it outlasts a switch."""
    own = {}
    for table in OVERLAY_TABLES:
        names = {tidy(name) for overlay in bestiary.overlays for _, name, _ in entries_in(overlay, table)}
        entries = changed.pop(table, {})
        own[table] = {name: entry for name, entry in entries.items() if tidy(name) in names} or None
        if rest := {name: entry for name, entry in entries.items() if tidy(name) not in names}:
            changed[table] = rest
    return own


def _difference(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The overlay that turns `old` into `new`."""
    changes: dict[str, Any] = {key: False for key in old if key not in new}
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            if inner := _difference(old[key], value):
                changes[key] = inner
        elif key not in old or _without_none(value) != _without_none(old[key]):
            changes[key] = value
    return changes


def _without_none(value: Any) -> Any:
    """TOML has no null, and one kind of list."""
    if isinstance(value, Mapping):
        return {key: _without_none(inner) for key, inner in value.items() if inner is not None}
    return list(map(_without_none, value)) if isinstance(value, list | tuple) else value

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
from scathe.systems.data.bestiary import RULE_TABLES, Bestiary, without_fallbacks
from scathe.systems.data.codec import to_plain
from scathe.systems.data.files import PathLike, parse_toml, write_atomically
from scathe.systems.data.reader import Reader
from scathe.systems.data.rulebook import BUILT_IN, Rulebook


def scenario_text(scene: Scene) -> str:
    """TOML that stands alone: it holds whatever differs from the built-in rules and the shipped data."""
    rules = scene.rules
    base = Rulebook.load(rules.name if rules.name in BUILT_IN else "standard")
    changed = _difference(base.plain(), rules.plain())
    file: dict[str, Any] = {"name": scene.name[:100], "about": scene.about or None}
    file["map"] = "".join(f"{row}\n" for row in scene.grid.rows)
    own = _take_own(changed, scene.bestiary)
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
    shipped, tables = Bestiary.load().plain, dict[str, dict[str, Any]]()
    for table, entries in bestiary.plain.items():
        # Written whole, so that the scenario outlives changes to the shipped entry.
        changed = _difference(shipped[table], entries)
        tables[table] = {name: entries[name] | {"like": "none"} for name in changed if name in entries}
    # A fallback that gives way to one of those cannot be removed as well.
    for table, left in without_fallbacks(shipped, tables, Reader("")).items():
        tables[table] |= {name: False for name in left if name not in bestiary.plain[table]}
    return {table: entries for table, entries in tables.items() if entries}


def _take_own(changed: dict[str, Any], bestiary: Bestiary) -> dict[str, Any]:
    """Move the statuses and types of data files out of the changes to the rules, so that they outlast a switch."""
    own = {}
    for table in RULE_TABLES:
        names = {tidy(name) for overlay in bestiary.overlays for name in overlay.get(table, ())}
        entries = changed.pop(table, {})
        own[table] = {name: entry for name, entry in entries.items() if name in names} or None
        if rest := {name: entry for name, entry in entries.items() if name not in names}:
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

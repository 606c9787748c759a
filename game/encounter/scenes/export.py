"""A Scene, written as a scenario file."""

import json
import re
from collections.abc import Mapping
from typing import Any

from scathe.components import ScatheError
from scathe.game.encounter.scenes.scene import Scene
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import to_plain
from scathe.systems.data.files import PathLike, write_atomically
from scathe.systems.data.rulebook import BUILT_IN, Rulebook


def scenario_text(scene: Scene) -> str:
    """TOML that stands alone: it holds whatever differs from the built-in rules and the shipped data."""
    rules = scene.rules
    base = Rulebook.load(rules.name if rules.name in BUILT_IN else "standard")
    changed = _difference(base.plain(), rules.plain())
    rows = "\n".join(scene.grid.rows)
    lines = _pairs({"name": scene.name[:100], "about": scene.about, "rules": "" if changed else base.name})
    lines.append(f"map = '''\n{rows}\n'''")
    if changed:
        lines += ["", "[rules]", *_pairs({"extends": base.name}), *_pairs(changed, keep_empty=True)]
    for place in scene.placements:
        lines += ["", "[[fighters]]", *_pairs(to_plain(place))]
    shipped = Bestiary.load().plain
    for table, entries in scene.bestiary.plain.items():
        changes = _difference(shipped[table], entries)
        if table == "creatures":
            # Written whole, so that the scenario outlives changes to the shipped entry.
            changes = {
                name: change is not False and entries[name] | {"like": "none"} for name, change in changes.items()
            }
        if changes:
            lines += ["", f"[{table}]", *_pairs(changes, keep_empty=True)]
    return "\n".join(lines) + "\n"


def export_scenario(scene: Scene, path: PathLike) -> None:
    if not scene.placements:
        raise ScatheError("there is no one left to put in a scenario")
    write_atomically(path, scenario_text(scene).encode())


def _difference(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The overlay that turns `old` into `new`."""
    changes: dict[str, Any] = {key: False for key in old if key not in new}
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            if inner := _difference(old[key], value):
                changes[key] = inner
        elif key not in old or _toml(value) != _toml(old[key]):
            changes[key] = value
    return changes


def _pairs(table: Mapping[str, Any], *, keep_empty: bool = False) -> list[str]:
    return [
        f"{key if re.fullmatch('[A-Za-z_]+', key) else _toml(key)} = {_toml(value)}"
        for key, value in table.items()
        if value is not None and (keep_empty or value != "")
    ]


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pairs(value, keep_empty=True))} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

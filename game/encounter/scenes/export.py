"""The present scene, as a Scene to run again or as a scenario file."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from scathe.components import Armour, Chilled, Health, ScatheError
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import WATER
from scathe.game.encounter.play.terrain import WET
from scathe.game.encounter.scenes.scene import Placement, Scene
from scathe.game.encounter.state import Fighter
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import to_plain
from scathe.systems.data.files import PathLike, write_atomically
from scathe.systems.data.rulebook import BLEEDING, BUILT_IN, CHILLED, Rulebook


def present_scene(field: Field, name: str = "sandbox") -> Scene:
    """Who stands where now, with their gear, hit points, armour points and statuses.

    The dead are left out. Injuries, corrosion and spent uses are not carried: only a saved fight has those.
    """
    kept = [one for one in field.fighters if one.state not in ("dead", "destroyed")]
    return Scene(name, "", field.bestiary, field.grid, tuple(_placement(field, one) for one in kept))


def _placement(field: Field, fighter: Fighter) -> Placement:
    health, armour, chilled = (
        field.get(fighter.id, Health),
        field.get(fighter.id, Armour),
        field.get(fighter.id, Chilled),
    )
    points, fresh = armour.points if armour else 0, field.creatures[fighter.id].armour().points
    skipped = (CHILLED, BLEEDING, WET * (field.grid.open[fighter.at] == WATER))
    left = field.combat.statuses(field.entities[fighter.id])
    turn = field.rules.settings.seconds_per_turn
    return Placement(
        kind=fighter.kind,
        side=fighter.side,
        name="" if fighter.name == fighter.kind else fighter.name,
        player=fighter.player,
        lurks=fighter.lurks,
        changes=fighter.changes,
        hp_left=health.hp if health and health.hp < health.max_hp else None,
        armour_left=points if points < fresh else None,
        statuses={key: math.ceil(seconds / turn) for key, seconds in left.items() if seconds and key not in skipped},
        chill=chilled.level if chilled else None,
        at=fighter.at,
    )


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

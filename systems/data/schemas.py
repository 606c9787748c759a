"""JSON Schemas, so that an editor can complete and check a TOML file."""

from typing import Any

import msgspec

from scathe.components import Damage
from scathe.systems.data.own import Own


def schema_of(kind: type, title: str, *, keep_required: tuple[str, ...] = ()) -> dict[str, Any]:
    """A file is laid over what it extends, so only the named structs keep their required fields."""
    schema = msgspec.json.schema(kind, schema_hook=_custom)
    for name, definition in schema["$defs"].items():
        if name not in keep_required:
            definition.pop("required", None)
        if name in ("StatusEntry", "TypeEntry", "WeaponEntry", "SpellEntry", "AidEntry", "SuitEntry", "ItemEntry"):
            definition["properties"]["like"] = {"type": "string", "description": "An entry to start from."}
        if name.endswith("Entry") and "own" in definition["properties"]:
            # A schema cannot know which fields a file's `own` names.
            definition.pop("additionalProperties", None)
        for key, field in definition["properties"].items():
            if key in ("dice", "loss"):
                field["type"] = ["string", "integer"]
            if entry := field.get("additionalProperties"):
                field["additionalProperties"] = {
                    "anyOf": [entry, {"const": False, "description": "Removes the entry."}]
                }
            field.pop("propertyNames", None)
    top = schema["$defs"].pop(kind.__name__)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **top, "title": title, "$defs": schema["$defs"]}


def _custom(kind: type) -> dict[str, Any]:
    if kind is Damage:
        return {"type": ["string", "number"], "description": "Written damage, such as 1d8+3 slashing + 3d6 fire."}
    if kind is Own:
        return {"type": "object", "description": "Fields of the game's own."}
    percent = {"type": ["integer", "string"]}
    return {"type": "object", "description": "Percentages by damage type.", "additionalProperties": percent}

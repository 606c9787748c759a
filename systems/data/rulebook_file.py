"""Reading a rulebook's tables into Settings: laying them over those that they extend, and checking the whole."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec.structs import replace

from scathe.components import FileError
from scathe.components.damage import writable
from scathe.systems.data import attributes, fallbacks
from scathe.systems.data.codec import to_plain
from scathe.systems.data.definitions import OWN_COMPONENTS
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.files import read_asset
from scathe.systems.data.reader import Reader, by_field, like_of, spelling
from scathe.systems.data.settings import Settings, TypeEntry
from scathe.systems.data.shipped_names import ALONE, CHANGES_OURS, Readings, entries_in, is_named, way_to_read

# What each shipped rulebook is for.
PURPOSES = {
    "standard": "Every rule: armour that is used up, wounds by body part, and types that each behave in their own way.",
    "classic": "Strength, training, magic weapons, and saves against wounds and destruction.",
    "chained": "Dice that roll again on their top face, armour that takes points off each hit, and criticals by type.",
    "larp": "Live action: small called numbers, layered armour, and three minutes to save the dying.",
    "elemental": "Elements that ignite, chill, conduct and corrode, and armour that a better roll gets past.",
    "plain": "A d20 to hit and nothing more. Start here, and switch on what you want.",
    "small": "The standard rules, for games whose blows deal 1 to 6.",
    "roguelike": "Every attack lands, and defence comes off the damage.",
    "d20": "Fifth-edition stat blocks: its conditions, criticals that double the dice, and turns of six seconds.",
    "action": "Real time: every attack lands, armour is a percentage, and amounts keep their decimals.",
}
BUILT_IN = tuple(PURPOSES)
# The tables of a rulebook that a data file may have too: those of named entries, and all of them.
RULE_TABLES = ("statuses", "types")
OVERLAY_TABLES = (*RULE_TABLES, "attributes", "slots")
# Each field of a status counts, given or not. So this has to grow with them, for a rulebook of any release to load.
MAX_SETTINGS = 100_000


@cache
def built_in_settings(name: str) -> Settings:
    raw, reader = read_asset("rulebooks", f"{name}.toml"), Reader(f"{name}.toml")
    settings = read_settings(raw, to_plain(built_in_settings(raw["extends"])) if "extends" in raw else None, reader)
    reader.finish()
    return settings


def read_settings(raw: Mapping[str, Any], under: dict[str, Any] | None, reader: Reader) -> Settings:
    """Lay a file's tables over some settings. Faults, and the names still to be checked, are left in the reader."""
    _check_size(raw, reader.file)
    plain = to_plain(reader.read(raw, Settings, under))
    _check_size(plain, reader.file)
    # Read the whole again, since what was inherited may name an entry that this file removes.
    return reader.read(plain | {"extends": ""}, Settings)


def starting_point(
    raw: Mapping[str, Any], base: Settings, earlier: Readings, file: str, is_data: bool
) -> tuple[dict[str, Any], Readings]:
    """The settings that a file is laid over, and the way that each of its shipped names is read."""
    plain, readings = to_plain(base), dict(earlier)
    listed = {table: fallbacks.spellings(getattr(base, table)) for table in RULE_TABLES}
    added = added_statuses(base, earlier)
    ours, theirs = _names(built_in_settings("standard")), _names(base)
    shipped = {table: ours[table] & theirs[table] for table in RULE_TABLES}
    shipped["statuses"] |= added
    statuses = {name: entry for _, name, entry in entries_in(raw, "statuses")}
    other_names = {also for entry in statuses.values() for also in _other_names(entry)}
    for taken in (added & other_names) - statuses.keys():
        del plain["statuses"][taken]
    for table, written, entry in entries_in(raw, *RULE_TABLES):
        name = listed[table].get(written, written)
        is_added = table == "statuses" and name in added
        if name not in shipped[table]:
            continue
        is_listed, is_ours = name in listed[table], _is_ours(base, earlier, table, name)
        # A rulebook lists its differences from the one that it extends, so there it takes `like` to stand alone.
        lists_differences = is_listed and not is_data and not is_added
        is_difference = lists_differences and entry is not False and like_of(entry) is None
        way = way_to_read(table, written, {} if is_difference else entry, is_ours)
        if way == CHANGES_OURS and not is_listed:
            plain[table][name] = fallbacks.shipped().plain[table][name]
        elif way == ALONE and is_added:
            plain[table].pop(name, None)
        elif way == ALONE and is_listed and is_data:
            also = plain[table][name]["also"]
            if written == name:
                # Damage such as `inflicts poison` goes on finding it by its other names.
                plain[table][name] = {"also": also}
            else:
                plain[table][name]["also"] = [other for other in also if other != written]
        readings[file, table, written if way == ALONE and is_data else name] = way
    return plain, readings


def added_statuses(settings: Settings, readings: Readings) -> set[str]:
    """Those that a built-in rulebook lists and `standard` does not. Like the fallbacks, they give way to a user's."""
    standard = built_in_settings("standard").statuses
    listed = {name for book in BUILT_IN for name in built_in_settings(book).statuses if name not in standard}
    return {name for name in listed & settings.statuses.keys() if _is_ours(settings, readings, "statuses", name)}


def _other_names(entry: object) -> list[str]:
    also = by_field(entry).get("also")
    return [spelling(name) for name in also] if isinstance(also, list | tuple) else []


def _names(settings: Settings) -> dict[str, set[str]]:
    """By table, the names of its entries and of the fallbacks that it gets."""
    types, spellings = fallbacks.types_of(settings)
    return {"types": set(types), "statuses": set(fallbacks.statuses_of(settings, spellings))}


def _is_ours(settings: Settings, readings: Readings, table: str, name: str) -> bool:
    """Whether the user has left this status or type as it is in a built-in rulebook."""
    if is_named(readings, table, name):
        return False
    if (entry := getattr(settings, table).get(name)) is None:
        return True
    # A stored rulebook has no readings, so only its entries can tell.
    shipped = (getattr(built_in_settings(book), table).get(name) for book in BUILT_IN)
    return any(ours and replace(ours, also=entry.also) == entry for ours in shipped)


def _check_size(tables: Mapping[str, Any], file: str) -> None:
    found: list[Any] = [tables]
    for value in found:
        if isinstance(value, Mapping | list | tuple):
            found += value.values() if isinstance(value, Mapping) else value
        if len(found) > MAX_SETTINGS:
            raise FileError([f"{file}: has over {MAX_SETTINGS:,} settings, counting inherited ones and defaults"])


def check_whole(settings: Settings, reader: Reader) -> None:
    tables: dict[str, Mapping[str, TypeEntry | StatusEntry]] = {"types": settings.types, "statuses": settings.statuses}
    for table, entries in tables.items():
        taken = set(entries)
        for name, entry in entries.items():
            with reader.at(table, name):
                for written in (name, *entry.also):
                    writable(written, "name")
            for also in entry.also:
                if also in taken:
                    reader.fault((table, name, "also"), f"{also!r} already names something")
                taken.add(also)
    for name, fault in attributes.faults(settings.attributes):
        reader.fault(("attributes", name), fault)
    for name in OWN_COMPONENTS:
        if name not in settings.statuses:
            reader.fault(("statuses", name), "cannot be removed; switch its rule off instead")
    if settings.chill.thaws_to >= settings.chill.most:
        reader.fault(("chill", "thaws_to"), f"must be below chill.most, which is {settings.chill.most}")
    needed = {
        "might.hands": settings.might.hands,
        "knockdown.status": settings.knockdown.status,
        "weapon_size.type": settings.weapon_size.type,
        "falling.type": settings.falling.type,
        "psionic.status": settings.psionic.status,
        "poison.status": settings.poison.status,
        "falling.bones": all(bone.part for bone in settings.falling.bones),
    }
    for place, given in needed.items():
        if not given:
            reader.fault((place,), "cannot be empty")

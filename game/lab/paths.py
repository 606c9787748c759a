"""What a path such as `troll.hp`, `fireball.damage` or `rules.ignite.per` names, and how to change it.

A path that ends in `+` or `-` is relative: it is what stands before the `=` of `knight.to_hit+=1`.
A number picks from a list, counting from 1: `regenerating.triggers.1.heal`.
In a run, a number in front picks one of its fights: `2.goblin.count`.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import Struct

from scathe.components import Resistance, ScatheError
from scathe.components.damage import split_dice
from scathe.components.errors import shown
from scathe.components.filling import as_dice, is_formula
from scathe.components.names import attribute_name, choose, tidy, unknown
from scathe.game.encounter import Scene
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.scenes.matchup import at_distance
from scathe.game.encounter.scenes.overrides import field_path, nested, typed
from scathe.game.lab import cast
from scathe.game.lab.dungeon import Dungeon, scenes_in
from scathe.game.lab.shifts import shifted
from scathe.systems.data.bestiary import RULE_TABLES, Bestiary, is_as_shipped
from scathe.systems.data.codec import to_plain
from scathe.systems.data.gear import CreatureEntry
from scathe.systems.data.rulebook import Rulebook

RULES, FIGHTERS, CREATURES, DISTANCE = "rules", "fighters", "creatures", "distance"
# Tables of the rules that a data file may have too, and whose entries are single values.
DECLARED = "attributes", "slots"
EXAMPLE = "write it like 'knight.weapon=flame sword,axe', 'troll.hp=30..60:10' or 'rules=standard,classic'"
_SWITCH = {"on": True, "true": True, "off": False, "false": False}
_EMPTY = {"resistance": Resistance(), "attributes": {}, "gain": {}}


class Address(NamedTuple):
    """`table` is one of a bestiary or a rulebook, or RULES, FIGHTERS or DISTANCE. `sign` is 0 unless it is relative."""

    table: str
    name: str
    fields: tuple[str, ...]
    sign: int


def address_of(key: str, bestiary: Bestiary, scene: Scene | None = None) -> Address:
    """A fighter's name comes before that of an entry. With no scene, a creature's name means its entry."""
    sign = {"+": 1, "-": -1}.get(key[-1:], 0)
    head, _, rest = (key[:-1] if sign else key).partition(".")
    name, fields, tables = tidy(head), field_path(rest) if rest else (), entries_of(bestiary)
    if name == DISTANCE and not fields:
        return Address(DISTANCE, DISTANCE, (), sign)
    if sign and fields in ((), ("kind",)):
        raise ScatheError(f"{shown(key[:-1])} is not a number, so it takes = and not {key[-1]}=")
    if name == RULES:
        if len(fields) > 2 and fields[0] in RULE_TABLES and tidy(fields[1]) in tables[fields[0]]:
            return Address(fields[0], tidy(fields[1]), fields[2:], sign)
        return Address(RULES, "", fields, sign)
    fighters = set() if scene is None else {cast.OPPONENT}.union(*(one.named for one in scenes_in(scene)))
    if name in fighters and (fields or name == cast.OPPONENT):
        return Address(FIGHTERS, name, fields, sign)
    if not fields:
        raise ScatheError(f"say whose {shown(key)} to vary; {EXAMPLE}")
    if name in DECLARED:
        return Address(RULES, "", (name, *fields), sign)
    if name in tables and "." in rest:
        entry, _, rest = rest.partition(".")
        return Address(name, choose(f"entry of {name}", entry, tables[name]), field_path(rest), sign)
    if scene is not None:
        del tables[CREATURES]
    found = [table for table, entries in tables.items() if name in entries]
    if not found and name in bestiary.rules.settings.armour.kinds:
        return Address(RULES, "", ("armour", "kinds", name, *fields), sign)
    if not found:
        names = {*fighters, *(entry for entries in tables.values() for entry in entries)}
        raise unknown("fighter, gear or status", name, names)
    found = [table for table in found if hasattr(tables[table][name], fields[0])] or found[:1]
    if len(found) > 1:
        raise ScatheError(f"{name} is in more than one table; write {' or '.join(f'{t}.{key}' for t in found)}")
    return Address(found[0], name, fields, sign)


def entries_of(bestiary: Bestiary) -> dict[str, Mapping[str, Any]]:
    """Every table of named entries, fallbacks included."""
    rules, tables = bestiary.rules, {table: getattr(bestiary.data, table) for table in bestiary.plain}
    for table in RULE_TABLES:
        tables[table] = {name: one.entry for name, one in getattr(rules, table).items()} | getattr(
            rules.settings, table
        )
    return tables


def with_value(scene: Scene, key: str, value: Any) -> Scene:
    if isinstance(scene, Dungeon):
        return _run_with_value(scene, key, value)
    return _with_value(scene, address_of(key, scene.bestiary, scene), value).fitted()


def _run_with_value(dungeon: Dungeon, key: str, value: Any) -> Dungeon:
    """The change is made wherever it applies, or in the one fight whose number it starts with."""
    number, _, rest = key.partition(".")
    addresses = _address_in_fight(dungeon, number, rest) if number.isdecimal() else _addresses_in(dungeon, key)
    scenes = dungeon.numbered
    return dungeon.with_scenes({at: _with_value(scenes[at], one, value).fitted() for at, one in addresses.items()})


def _addresses_in(dungeon: Dungeon, key: str) -> dict[int, Address]:
    """What a path names in each scene of a run that has such a thing."""
    found = {}
    for number, scene in dungeon.numbered.items():
        with suppress(ScatheError):  # the fighter or the gear is another fight's
            address = address_of(key, scene.bestiary, scene)
            lacks_fighter = address.table == FIGHTERS and address.name not in scene.named
            lacks_distance = address.table == DISTANCE and (scene is dungeon or scene.distance is None)
            if not (lacks_fighter or lacks_distance):
                found[number] = address
    if found:
        return found
    if address_of(key, dungeon.bestiary, dungeon).table == DISTANCE:
        raise ScatheError("a distance is for a list of enemies, and each fight of this run has a map of its own")
    raise ScatheError(f"no fight of this run has one {cast.OPPONENT}; name a side")


def _address_in_fight(dungeon: Dungeon, number: str, key: str) -> dict[int, Address]:
    if number not in map(str, range(1, len(dungeon.fights) + 1)):
        raise ScatheError(f"this run has fights 1 to {len(dungeon.fights)}, rests included, so not {shown(number)}")
    if (scene := dungeon.numbered.get(int(number))) is None:
        raise ScatheError(f"fight {number} is a rest, which has nothing to change")
    address = address_of(key, scene.bestiary, scene)
    is_enemy = address.table == FIGHTERS and min(cast.chosen(scene, address.name)) >= len(dungeon.placements)
    if not is_enemy and address.table != DISTANCE:
        raise ScatheError(f"only the enemies and the distance can differ in one fight; write {key} for the whole run")
    return {int(number): address}


def _with_value(scene: Scene, address: Address, value: Any) -> Scene:
    if address.table == DISTANCE:
        cells = _shifted(scene.distance, address, value) if address.sign and scene.distance else value
        return at_distance(scene, cells)
    if address.table != FIGHTERS:
        return replace(scene, bestiary=edited(scene.bestiary, address, value))
    if address.fields in ((), ("kind",)):
        return cast.recast(scene, address.name, str(value))
    chosen = cast.chosen(scene, address.name)
    if address.fields == ("count",):
        return cast.recounted(scene, chosen, _shifted(len(chosen), address, value) if address.sign else value)
    wields = address.fields == ("damage",) and any(_wielded(scene, index) for index in chosen)
    if not address.sign and not wields:
        return scene.vary(chosen, ".".join(address.fields), value)
    alike: dict[int, set[int]] = {}
    for index in sorted(chosen):
        alike.setdefault(id(scene.creatures[index]), set()).add(index)
    for group in alike.values():
        scene = _with_own_value(scene, group, address, value)
    return scene


def edited(bestiary: Bestiary, address: Address, value: Any) -> Bestiary:
    """With one entry or rule changed."""
    if address.table == DISTANCE:
        raise ScatheError("a distance is for a matchup, and there is none here")
    if address.table == RULES and not address.fields:
        return bestiary.rebased(value)
    if isinstance(value, str):
        value = _SWITCH.get(value.lower(), typed(address.fields[-1], value))
    if address.table == RULES and len(address.fields) == 1 and isinstance(value, bool):
        switch = choose("rule", address.fields[0], bestiary.rules.on.__struct_fields__)
        return bestiary.under(bestiary.rules.extend(rules={switch: value}))
    if address.table == RULES and address.fields[0] == "attributes" and address.fields[1:]:
        bestiary.rules.attribute_default(attribute_name(address.fields[1]))  # or a slip would declare a new one
    entry = bestiary.rules.settings if address.table == RULES else entries_of(bestiary)[address.table][address.name]
    if address.fields == ("damage",) and address.table in ("weapons", "spells"):
        changes = _new_damage(entry, address, value)
    else:
        new = _shifted(value_at(entry, address.fields, bestiary.rules), address, value) if address.sign else value
        changes = _setting(entry, address.fields, new, bestiary.rules)
    return laid_over(bestiary, address.table, address.name, changes)


def laid_over(bestiary: Bestiary, table: str, name: str, changes: dict[str, Any]) -> Bestiary:
    """The one place where a change becomes a rulebook or a bestiary. Fields that it does not name must stay."""
    if table == RULES:
        return bestiary.under(bestiary.rules.extend(changes))
    # Without `like`, a change that could stand alone would replace a shipped entry whole.
    if table in RULE_TABLES:
        return bestiary.under(bestiary.rules.extend({table: {name: {"like": name} | changes}}))
    like = {"like": name} if is_as_shipped(bestiary.plain, table, name) else {}
    return bestiary.extend({table: {name: like | changes}}, "the change")


def value_at(entry: Any, fields: Sequence[str], rules: Rulebook) -> Any:
    """None where there is no plain value, as with a derived attribute that a creature does not set."""
    if isinstance(entry, CreatureEntry) and len(fields) == 2 and fields[0] == "attributes":
        name = attribute_name(fields[1])
        rules.attribute_default(name)  # refuses an unknown name
        value = entry.attributes.get(name, rules.settings.attributes[name])
        return None if is_formula(value) else value
    for field in fields:
        if isinstance(entry, Struct):
            field = choose("field", field, entry.__struct_fields__)
            entry = getattr(entry, field)
            entry = _EMPTY.get(field) if entry is None else entry
        elif isinstance(entry, tuple):
            entry = entry[_index(entry, field)]
        elif isinstance(entry, Resistance):
            kind = rules.damage_type(tidy(field).removeprefix("intense "))
            intense = "intense " * tidy(field).startswith("intense ")
            entry = next(filter(None, (entry[intense + name] for name in (kind.name, *kind.entry.also))), 0)
        elif isinstance(entry, Mapping):
            entry = next((value for name, value in entry.items() if tidy(name) == tidy(field)), 0)
        else:
            entry = None
    return entry


def _setting(entry: Any, fields: tuple[str, ...], value: Any, rules: Rulebook) -> dict[str, Any]:
    """The table that sets one field. A list is replaced whole, so its other items come along."""
    for depth, field in enumerate(fields):
        if depth and field.isdecimal() and isinstance(old := value_at(entry, fields[:depth], rules), tuple):
            items, at, rest = list(to_plain(old)), _index(old, field), fields[depth + 1 :]
            if rest and not isinstance(items[at], dict):
                raise ScatheError(f"{'.'.join(fields[: depth + 1])} has no fields")
            items[at] = items[at] | _setting(old[at], rest, value, rules) if rest else value
            return nested(fields[:depth], items)
    return nested(fields, value)


def _index(items: tuple[Any, ...], field: str) -> int:
    if field not in map(str, range(1, len(items) + 1)):
        raise ScatheError(f"this list has {len(items)}, counted from 1 as in triggers.1.heal, so not {shown(field)}")
    return int(field) - 1


def _with_own_value(scene: Scene, group: set[int], address: Address, value: Any) -> Scene:
    """A change that depends on what the fighters have, for some that are all alike."""
    creature = scene.creatures[min(group)]
    entry, fields = creature.written, address.fields
    if fields == ("damage",) and (item := _wielded(scene, min(group))):
        return _with_item_damage(scene, group, item, address, value)
    if not address.sign:
        return scene.vary(group, ".".join(fields), value)
    main = next(iter(creature.actions))
    if fields != ("damage",) or entry.damage or main not in scene.bestiary.data.arms:
        fields = ("mastery",) if fields == ("damage",) and not entry.damage else fields
        return scene.vary(group, ".".join(fields), _shifted(value_at(entry, fields, scene.rules), address, value))
    scene, name = _with_weapon_damage(scene, group, main, address, value)
    scene = scene.vary(group, "weapon", name)
    routines = [[name if arm == main else arm for arm in routine] for routine in entry.routines]
    return scene.vary(group, "routine", routines) if routines and name != main else scene


def _wielded(scene: Scene, index: int) -> str:
    """The name of the item that gives a fighter its main weapon, if one does."""
    creature = scene.creatures[index]
    items = zip(creature.entry.equipment, kit_of(creature).items, strict=True)
    return next((name for name, item in reversed(list(items)) if item.weapon), "")


def _with_item_damage(scene: Scene, group: set[int], item: str, address: Address, value: Any) -> Scene:
    entry = scene.bestiary.data.items.get(item)
    weapon = entry.weapon if entry else item
    scene, name = _with_weapon_damage(scene, group, weapon, address, value)
    if name == weapon:
        return scene
    if entry:
        copy = scene.bestiary.plain["items"][item] | {"weapon": name}
        name = f"{item} {min(group) + 1}"
        scene = replace(scene, bestiary=laid_over(scene.bestiary, "items", name, copy))
    equipment = scene.creatures[min(group)].entry.equipment
    return scene.vary(group, "equipment", [name if one == item else one for one in equipment])


def _with_weapon_damage(scene: Scene, group: set[int], name: str, address: Address, value: Any) -> tuple[Scene, str]:
    """If others carry that weapon too, a copy is changed. Returns the name of the one that was."""
    bestiary = scene.bestiary
    table = "weapons" if name in bestiary.data.weapons else "spells"
    if any(name in kit_of(creature).arms for index, creature in enumerate(scene.creatures) if index not in group):
        copy = ({"name": name} if table == "weapons" else {}) | bestiary.plain[table][name]
        name = f"{name} {min(group) + 1}"
        bestiary = laid_over(bestiary, table, name, copy)
    return replace(scene, bestiary=edited(bestiary, address._replace(table=table, name=name), value)), name


def _new_damage(arm: Any, address: Address, value: Any) -> dict[str, Any]:
    """A shift moves every mode. A new damage replaces the modes, and bare dice keep the type that they replace."""
    modes = getattr(arm, "modes", {})
    if address.sign:
        moved = {"modes": {mode: _shifted(old, address, value) for mode, old in modes.items()}} if modes else {}
        return moved | ({"damage": _shifted(arm.damage, address, value)} if arm.damage or not modes else {})
    old = arm.damage or next(iter(modes.values()), None)
    if old is not None and len(old.parts) == 1:
        with suppress(ScatheError):  # it is more than dice
            value = f"{as_dice(value)} {split_dice(old.text)[1]}".strip()
    return {"damage": value} | ({"modes": dict.fromkeys(modes, False)} if modes else {})


def _shifted(old: Any, address: Address, by: Any) -> Any:
    path = ".".join(filter(None, (address.name or RULES, *address.fields)))
    by = typed(address.fields[-1] if isinstance(old, tuple) else "", by) if isinstance(by, str) else by
    return shifted(old, by, address.sign, path)

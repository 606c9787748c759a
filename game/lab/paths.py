"""What a path such as `troll.hp`, `fireball.damage` or `rules.ignite.per` names, and how to change it.

A path that ends in `+` or `-` is relative: it is what stands before the `=` of `knight.to_hit+=1`.
A number picks from a list, counting from 1: `regenerating.triggers.1.heal`.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import Struct, structs

from scathe.components import Damage, Resistance, ScatheError
from scathe.components.decimals import exact, plain
from scathe.components.errors import shown
from scathe.components.formula import Formula, Term, formula
from scathe.components.names import choose, tidy, unknown
from scathe.game.encounter import Scene
from scathe.game.encounter.scenes.overrides import field_path, nested, typed
from scathe.game.lab import cast
from scathe.systems.data.bestiary import RULE_TABLES, Bestiary, is_as_shipped
from scathe.systems.data.codec import to_plain
from scathe.systems.data.rulebook import Rulebook

RULES, FIGHTERS, CREATURES = "rules", "fighters", "creatures"
EXAMPLE = "write it like 'knight.weapon=flame sword,axe', 'troll.hp=30..60:10' or 'rules=standard,classic'"
_SWITCH = {"on": True, "true": True, "off": False, "false": False}


class Address(NamedTuple):
    """`table` is one of a bestiary or a rulebook, or RULES or FIGHTERS. `sign` is 0 unless the path is relative."""

    table: str
    name: str
    fields: tuple[str, ...]
    sign: int


def address_of(key: str, bestiary: Bestiary, scene: Scene | None = None) -> Address:
    """A fighter's name comes before that of an entry. With no scene, a creature's name means its entry."""
    sign = {"+": 1, "-": -1}.get(key[-1:], 0)
    head, _, rest = (key[:-1] if sign else key).partition(".")
    name, fields, tables = tidy(head), field_path(rest) if rest else (), entries_of(bestiary)
    if sign and fields in ((), ("kind",)):
        raise ScatheError(f"{shown(key[:-1])} is not a number, so it takes = and not {key[-1]}=")
    if name == RULES:
        if len(fields) > 2 and fields[0] in RULE_TABLES and tidy(fields[1]) in tables[fields[0]]:
            return Address(fields[0], tidy(fields[1]), fields[2:], sign)
        return Address(RULES, "", fields, sign)
    fighters = set() if scene is None else {*scene.named, cast.OPPONENT}
    if name in fighters and (fields or name == cast.OPPONENT):
        return Address(FIGHTERS, name, fields, sign)
    if not fields:
        raise ScatheError(f"say whose {shown(key)} to vary; {EXAMPLE}")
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
    return _with_value(scene, address_of(key, scene.bestiary, scene), value).fitted()


def _with_value(scene: Scene, address: Address, value: Any) -> Scene:
    if address.table != FIGHTERS:
        return replace(scene, bestiary=edited(scene.bestiary, address, value))
    if address.fields in ((), ("kind",)):
        return cast.recast(scene, address.name, str(value))
    chosen = cast.chosen(scene, address.name)
    if address.fields == ("count",):
        return cast.recounted(scene, chosen, _shifted(len(chosen), address, value) if address.sign else value)
    if not address.sign:
        return scene.vary(chosen, ".".join(address.fields), value)
    alike: dict[int, set[int]] = {}
    for index in sorted(chosen):
        alike.setdefault(id(scene.creatures[index]), set()).add(index)
    for group in alike.values():
        scene = _with_shift(scene, group, address, value)
    return scene


def edited(bestiary: Bestiary, address: Address, value: Any) -> Bestiary:
    """With one entry or rule changed."""
    if address.table == RULES and not address.fields:
        return bestiary.rebased(value)
    if isinstance(value, str):
        value = _SWITCH.get(value.lower(), typed(address.fields[-1], value))
    if address.table == RULES and len(address.fields) == 1 and isinstance(value, bool):
        switch = choose("rule", address.fields[0], bestiary.rules.on.__struct_fields__)
        return bestiary.under(bestiary.rules.extend(rules={switch: value}))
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
    for field in fields:
        if isinstance(entry, Struct):
            field = choose("field", field, entry.__struct_fields__)
            entry = getattr(entry, field)
            entry = Resistance() if entry is None and field == "resistance" else entry
        elif isinstance(entry, tuple):
            entry = entry[_index(entry, field)]
        elif isinstance(entry, Resistance):
            kind = rules.damage_type(tidy(field).removeprefix("intense "))
            intense = "intense " * tidy(field).startswith("intense ")
            entry = next(filter(None, (entry[intense + name] for name in (kind.name, *kind.entry.also))), 0)
        else:
            entry = entry.get(tidy(field), 0) if isinstance(entry, Mapping) else None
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


def _with_shift(scene: Scene, group: set[int], address: Address, by: Any) -> Scene:
    """For fighters that are all alike."""
    entry = scene.creatures[min(group)].entry
    main = next(iter(scene.creatures[min(group)].arms))
    if address.fields != ("damage",) or entry.damage or main not in scene.bestiary.data.arms:
        fields = ("mastery",) if address.fields == ("damage",) and not entry.damage else address.fields
        return scene.vary(group, ".".join(fields), _shifted(value_at(entry, fields, scene.rules), address, by))
    # The damage is its weapon's. If others carry that weapon too, it gets a copy.
    bestiary, name = scene.bestiary, main
    table = "weapons" if name in bestiary.data.weapons else "spells"
    if any(name in creature.arms for index, creature in enumerate(scene.creatures) if index not in group):
        copy = ({"name": name} if table == "weapons" else {}) | bestiary.plain[table][name]
        name = f"{name} {min(group) + 1}"
        bestiary = laid_over(bestiary, table, name, copy)
    bestiary = edited(bestiary, address._replace(table=table, name=name), by)
    scene = replace(scene, bestiary=bestiary).vary(group, "weapon", name)
    routines = [[name if arm == main else arm for arm in routine] for routine in entry.routines]
    return scene.vary(group, "routine", routines) if routines and name != main else scene


def _new_damage(arm: Any, address: Address, value: Any) -> dict[str, Any]:
    """A shift moves every mode. A new damage replaces the modes, and bare dice keep the type that they replace."""
    modes = getattr(arm, "modes", {})
    if address.sign:
        moved = {"modes": {mode: _shifted(old, address, value) for mode, old in modes.items()}} if modes else {}
        return moved | ({"damage": _shifted(arm.damage, address, value)} if arm.damage or not modes else {})
    old = arm.damage or next(iter(modes.values()), None)
    if old is not None and len(old.parts) == 1:
        with suppress(ScatheError):  # it is more than dice
            value = _with_dice(old, formula(value))
    return {"damage": value} | ({"modes": dict.fromkeys(modes, False)} if modes else {})


def _shifted(old: Any, address: Address, by: Any) -> Any:
    path = ".".join(filter(None, (address.name or RULES, *address.fields)))
    by = typed("", by) if isinstance(by, str) else by
    if type(by) not in (int, float):
        raise ScatheError(f"{path} can be raised or lowered only by a number, not {shown(by)}")
    by *= address.sign
    if isinstance(old, str) and old and address.fields[-1] == "damage":
        old = Damage.parse(old)
    if isinstance(old, Damage):
        return _with_dice(old, _raised(old.parts[0].dice, by))
    if isinstance(old, str) and address.fields[-1] == "heal":
        return f"{int(old[:-1]) + by}%" if old[:-1].isdigit() and old[-1] == "%" else str(_raised(formula(old), by))
    if type(old) not in (int, float):
        raise ScatheError(f"{path} has no number to raise or lower; give it a value with =")
    return plain(exact(exact(old) + exact(by)))


def _raised(dice: Formula, by: float) -> Formula:
    """A range stays a range where it can: `3 to 7` and 1 make `4 to 8`."""
    match dice.terms, by:
        case [Term(low=int(low), times=1) as term], int(step) if low + step >= 0:
            return Formula((structs.replace(term, low=low + step),), dice.plus)
    return Formula(dice.terms, exact(dice.plus + exact(by)))


def _with_dice(damage: Damage, dice: Formula) -> str:
    """With other dice for its first part."""
    return Damage.of([structs.replace(damage.parts[0], dice=dice), *damage.parts[1:]]).text

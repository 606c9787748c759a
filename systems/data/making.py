"""Actions, items and pieces of armour, made from their entries and checked against the rules."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from scathe.components import Action, Armour, Equipment, Item, Modifier, Piece, ScatheError, Weapon
from scathe.components.names import find, unknown
from scathe.components.numbers import stacked
from scathe.systems.data.entries import SuitEntry
from scathe.systems.data.gear import AidEntry, DataFile, ItemEntry, SpellEntry, WeaponEntry
from scathe.systems.data.reader import NONE
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.tables import shipped_entries

ACTION_TABLES = "weapons", "spells", "aids"
ITEM_TABLES = "items", "weapons", "suits"
_OF_EVERY_ACTION = "cost", "only_if", "uses", "cooldown", "cooldown_seconds", "recharge", "range", "article"


def table_of(what: str, name: str, data: DataFile, tables: Sequence[str], others: Iterable[str] = ()) -> str:
    """The first of these tables that has the name. A user's entry comes before one of ours, in any of them."""
    found = [table for table in tables if name in getattr(data, table)]
    if not found:
        raise unknown(what, name, {*others, *(one for table in tables for one in getattr(data, table))})
    return min(found, key=lambda table: getattr(data, table)[name] == getattr(shipped_entries(), table).get(name))


def find_action(name: str, data: DataFile) -> Action:
    return action_of(name, getattr(data, table_of("action", name, data, ACTION_TABLES))[name])


def action_of(name: str, entry: WeaponEntry | SpellEntry | AidEntry) -> Action:
    fields = {field: getattr(entry, field) for field in _OF_EVERY_ACTION}
    fields |= {"name": name, "weapon": entry.weapon(name), "own": entry.own.fresh()}
    if isinstance(entry, AidEntry):
        return Action(
            kind="aid", heals=entry.heals, wards=entry.wards, raises=entry.raises, magic=entry.magic, **fields
        )
    is_spell = fields["weapon"].kind == "spell"
    return Action(kind="spell" if is_spell else "weapon", area=entry.area, knockback=entry.knockback, **fields)


def item_entry(name: str, data: DataFile, rules: Rulebook) -> ItemEntry:
    """Any weapon, suit or kind of armour is an item too."""
    kinds = rules.settings.armour.kinds
    if name in kinds and not any(name in getattr(data, table) for table in ITEM_TABLES):
        return ItemEntry(armour=name)
    match table_of("item", name, data, ITEM_TABLES, kinds):
        case "weapons":
            return ItemEntry(weapon=name, own=data.weapons[name].own)
        case "suits":
            return ItemEntry(armour=name, own=data.suits[name].own)
    return data.items[name]


def item_of(name: str, entry: ItemEntry, data: DataFile, rules: Rulebook) -> Item:
    """A fresh one. Its weapon is its first action."""
    actions = [find_action(one, data) for one in entry.actions]
    weapon = None
    if entry.weapon not in NONE:
        wielded = find("weapon", entry.weapon, data.arms)
        actions.insert(0, action_of(entry.weapon, wielded))
        weapon = wielded.weapon(entry.weapon)
    points = [] if isinstance(entry.armour, str) or not entry.armour else [entry.armour]
    pieces = [piece(one, data.suits, rules) for one in armour_names(entry.armour)]
    pieces += (Piece(one, one, one) for one in points)
    slot = entry.slot or ("hand" if weapon else "body")
    for one in pieces:
        one.slot, one.called = slot, "" if name == entry.armour and slot == "body" else name
    numbers = stacked(entry, 1)
    acts = entry.triggers or entry.tick or any(value for field, value in numbers.items() if field != "only_if")
    modifier = Modifier(name=name, **numbers) if acts else None
    if modifier is not None:
        modifier.name = name  # as it is written, for explanations
    item = Item(
        name=name,
        slot=slot,
        numbers=modifier,
        triggers=entry.triggers,
        tick=entry.tick,
        bypassed_by=(entry.bypassed_by,) if isinstance(entry.bypassed_by, str) else entry.bypassed_by,
        charges=entry.charges,
        every=entry.every,
        weapon=weapon,
        pieces=pieces,
        actions=tuple(actions),
        own=entry.own.fresh(),
    )
    rules.check_names(item)
    for one in pieces:
        rules.check_decimals(one.points)
    for action in actions:
        check_action(action, rules)
    return item


def check_action(action: Action, rules: Rulebook) -> Action:
    """Raise unless these rules can play it."""
    rules.check_names(action)
    weapon = action.weapon
    if weapon is None or action.kind == "aid":
        return action
    for damage in filter(None, (weapon.damage, *weapon.modes.values())):
        for part in damage.parts:
            rules.check_decimals(part.dice.plus)
    is_spell = weapon.kind == "spell"
    has_rule = rules.on.spell_level and weapon.school if is_spell else rules.on.weapon_size
    if weapon.damage is None and not weapon.effects and not has_rule:
        needs = "a school and the spell_level rule" if is_spell else "the weapon_size rule"
        raise ScatheError(f"{weapon.name} lists no damage, so it needs {needs}")
    if weapon.call:
        find("call", weapon.call, rules.settings.weapon_size.calls)
    return action


def rejoin(components: Iterable[Any]) -> None:
    """Make an entity's items hold its very Weapon and pieces again, once its components are copied or loaded."""
    by_class = {type(component): component for component in components}
    if Equipment not in by_class:
        return
    equipment, weapon = by_class[Equipment], by_class.get(Weapon)
    worn: dict[int, list[Piece]] = {}
    for one in by_class[Armour].pieces if Armour in by_class else ():
        worn.setdefault(one.serial, []).append(one)
    for item in equipment.items:
        if item.serial and item.serial in worn:
            item.pieces = worn[item.serial]
    if (wielded := equipment.wielded) and weapon and wielded.weapon.name == weapon.name:
        wielded.weapon = weapon


def armour_names(worn: str | float | tuple[str, ...]) -> list[str]:
    names = () if isinstance(worn, int | float) else (worn,) if isinstance(worn, str) else worn
    return [name for name in names if name not in NONE]


def piece(name: str, suits: Mapping[str, SuitEntry], rules: Rulebook) -> Piece:
    """A fresh piece, from the name of a suit or of a kind."""
    kinds = rules.settings.armour.kinds
    if name not in suits and name not in kinds:
        raise unknown("armour", name, {*kinds, *suits})
    if name not in suits:
        return rules.piece(name)
    fields = asdict(suits[name])
    del fields["own"]
    if (pool := fields.pop("pool")) is not None and rules.settings.armour.works_as == "pool":
        fields["points"] = pool
    made = rules.piece(**fields)
    if made.numbers is not None:
        made.numbers.name = name
    return made

"""Everything that has a name: creatures, gear, statuses, types, shapes, scenes, rulebooks and components."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import structs

from scathe import ScatheError
from scathe.game.encounter import scenarios
from scathe.game.lab.paths import entries_of
from scathe.systems.data.bestiary import RULE_TABLES, Bestiary
from scathe.systems.data.codec import to_plain, without_defaults
from scathe.systems.data.files import read_asset
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.rulebook_file import PURPOSES

Entries = dict[str, dict[str, Any]]
# The tables whose entries describe themselves, and their `kind`.
_DESCRIBED = {f"{kind}s": kind for kind in ("weapon", "spell", "aid", "suit", "item")} | {"statuses": "status"}
_COMPONENTS = {
    "Damage": "Amounts or dice, by type. On an entity, it is dealt in the next tick.",
    "Resistance": "The percentage taken off each type. A negative one is a vulnerability.",
    "Armour": "What it wears, piece by piece.",
    "Burning": "It is on fire.",
    "Chilled": "Its level of chill, up to frozen.",
    "Wound": "Its injuries, by body part.",
    "Health": "Hit points, unless the game binds a component of its own.",
    "Defence": "Dodge, guard, saves and natural reduction.",
    "Weapon": "What its attacks deal.",
    "Skills": "Might and training.",
    "Attributes": "Its own numbers, such as strength and mana, for formulas and costs.",
    "Actions": "The weapons, spells, aids and routines that it knows.",
    "Cooldowns": "Its actions that are waiting, or have spent a use.",
    "Equipment": "The items that it has equipped.",
    "Item": "One item, for an entity in an inventory.",
    "Conditions": "Its statuses, other than burning, chilled and bleeding.",
    "Abilities": "The statuses that it always has.",
    "Immune": "The statuses that it never gets.",
    "Modifiers": "Bonuses and penalties that the game gives, each under a key.",
    "Traits": "What it is, such as undead or an object.",
    "Body": "Its own body parts, in place of the rulebook's.",
    "Durability": "How much wear an object can take.",
    "Flammable": "How easily it catches fire.",
    "Reflective": "How much light it sends back.",
    "Age": "Its years and its lifespan.",
    "Sanity": "What psionic damage wears away.",
    "Ward": "A shield against the next spell.",
    "Repairer": "The kinds of armour that it can mend.",
    "Repairing": "It is at work on a repair.",
    "Dying": "It is at 0 hit points, and can still be saved.",
    "Dead": "It is dead or destroyed.",
    "Attack": "An attack that it makes in the next tick.",
    "Use": "An action that it uses in the next tick.",
    "Queued": "Hits that wait for the next tick.",
    "Incoming": "This tick's hits, on their way through the four systems.",
    "Grown": "How much its statuses and items have added to its maximum hit points.",
    "Gripping": "Those who hold a status that ends when it falls.",
    "Identity": "Tells it from a later entity with the same id.",
}


def catalogue(bestiary: Bestiary | None = None, *, full: bool = False) -> dict[str, Entries]:
    """By table and name, each entry as plain data. Unless `full`, fields that have their defaults are left out."""
    book = Bestiary.load() if bestiary is None else bestiary
    return {
        table: {name: as_plain(book, table, name, entry, full=full) for name, entry in entries().items()}
        for table, entries in tables_of(book).items()
    }


def tables_of(bestiary: Bestiary) -> dict[str, Callable[[], Mapping[str, Any]]]:
    """For each table, a function that gives its entries, since the scenes and the shapes have files to be read."""
    data = entries_of(bestiary)
    # As the rules play them, where that is not as they are written: chilled takes its stacks from the rule `chill`.
    data |= {table: {name: one.entry for name, one in getattr(bestiary.rules, table).items()} for table in RULE_TABLES}
    return {table: dict(data[table]).copy for table in ("creatures", *data)} | {
        "shapes": lambda: _shapes(bestiary),
        "scenes": lambda: {name: {"title": title, "about": about} for name, (title, about) in scenarios().items()},
        "rulebooks": lambda: {name: {"about": about} for name, about in PURPOSES.items()},
        "components": lambda: {name: {"about": about} for name, about in _COMPONENTS.items()},
    }


def as_plain(bestiary: Bestiary, table: str, name: str, entry: Any, *, full: bool) -> dict[str, Any]:
    if isinstance(entry, dict):
        return entry | Rulebook.load(name).plain() if full and table == "rulebooks" else entry
    fields = to_plain(structs.asdict(entry)) if full else without_defaults(entry)
    return {"about": _description(bestiary, name, _DESCRIBED[table])} | fields if table in _DESCRIBED else fields


def _description(bestiary: Bestiary, name: str, kind: Any) -> str:
    try:
        return bestiary.describe(name, kind="ability" if kind == "status" and name in bestiary.abilities else kind)
    except ScatheError as error:  # gear that no creature carries need not fit the rules
        return f"It does not fit these rules: {error}."


def _shapes(bestiary: Bestiary) -> Entries:
    shapes: Entries = {shape: {"creatures": []} for shape in read_asset("sprites.toml")["figures"]}
    for name, entry in bestiary.data.creatures.items():
        shapes.get(entry.shape, {"creatures": []})["creatures"].append(name)
    return shapes

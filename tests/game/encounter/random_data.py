"""Data files with made-up entries in every table, drawn from a seed."""

from random import Random

from tests.systems.abilities.random_abilities import (
    ACTIONS,
    ALL_MOMENTS,
    LIFE,
    MOMENTS,
    NAMES,
    NUMBERS,
    WITHOUT_HIT,
    any_effect,
    some_effect,
)

TYPES = ["slashing", "piercing", "blunt", "fire", "cold", "lightning", "acid", "poison", "magic", "gloom", "spark"]
WEAPONS, SPELLS, AIDS = ["hook", "sling", "tusk"], ["gust", "mend"], ["salve", "charm"]
SUITS, CREATURES = ["shell", "robe"], ["newt", "moth", "crab", "wisp"]
_STATUS_ONLY = ("stacks", "fades", "forever", "save_ends", "tick")
_WORN = {key: values for key, values in NUMBERS.items() if key not in _STATUS_ONLY} | {"guard": [1], "save": [2]}


def data_file(seed, decimals=False):
    draw = Random(seed)

    def some(count, **choices):
        """So many of these fields, each with one of its values."""
        return {key: draw.choice(choices[key]) for key in draw.sample(list(choices), count)}

    def few(names):
        return draw.sample(names, draw.randint(1, 2))

    def amount(low, high):
        return draw.randint(low, high) + (draw.choice([0, 0.25, 0.1]) if decimals else 0)

    def damage():
        dice = draw.choice(["1d6", "2d4+1", "3 to 7", amount(2, 6)])
        more = draw.choice(["", "", " check", " direct", " + 1d4 fire", f" inflicts {draw.choice(NAMES)}"])
        return f"{dice} {draw.choice(TYPES)}{more}"

    def effects(with_hit=True):
        return [some_effect(draw, with_hit=with_hit) for _ in range(draw.randint(1, 2))]

    def status():
        moments = draw.choices(MOMENTS, k=draw.randrange(3))
        triggers = [{"when": when} | some_effect(draw, with_hit=when != "turn") for when in moments]
        more = some(draw.randrange(2), rooted=[True], helpless=[True], conducts=[True], ends=[few(NAMES)])
        return {"turns": draw.randint(1, 3), "triggers": triggers} | some(3, **NUMBERS) | more

    def damage_type():
        rules = few(["acid", "bleeding", "chill", "conduction", "corrosion", "crush", "ignite", "poison", "psionic"])
        flags = {"physical": [True], "passes_armour": [True], "harms_objects": [True], "counts_as": ["fire"]}
        return some(3, rules=[rules], effects=[effects()], critical=[effects()], cures=[few(NAMES)], **flags)

    def arm(**own):
        waits = {"uses": [2], "cooldown": [1], "recharge": [5], "area": ["burst 1", "cone 3", "line 4"]}
        rest = {"to_hit": [3], "range": [2, 5], "knockback": [10], "critical_face": [15], "traits": [["silver"]]}
        return {"damage": damage()} | some(4, effects=[effects()], criticals=[effects()], **waits, **rest, **own)

    def weapon():
        modes = {"cut": damage(), "stab": damage()}
        return arm(modes=[modes], kind=["thrown", "bow"], durability=[1], knockdown=[6], enhancement=[1])

    def spell():
        helps = {"aims_at": draw.choice(["friend", "self"]), "effects": effects(with_hit=False), "uses": 2}
        return helps if draw.random() < 0.4 else arm(school=["fire"], level=[3])

    def aid():
        does = some(1, heals=[amount(3, 9)], wards=[2], raises=[3], effects=[effects(with_hit=False)])
        return does | {"uses": 2} | some(1, magic=[True], range=[4], aims_at=["self"])

    def suit():
        built = {"points": [amount(1, 3)], "pool": [12], "durability": [1], "magical": [True], "covers": ["greaves"]}
        return {"kind": draw.choice(["leather", "chain", "plate"])} | some(2, **built) | some(3, **_WORN)

    def creature():
        gear = {"sidearms": [few(WEAPONS)], "spells": [few(SPELLS)], "aids": [few(AIDS)], "pack": [few(SUITS)]}
        gear |= {"routine": [draw.choices(WEAPONS, k=2)], "abilities": [few(NAMES)], "repairs": [["chain"]]}
        numbers = {"speed": [60, 150], "might": [2], "reduction": [1], "reflective": [50], "saves": [{"dex": 3}]}
        nature = {"traits": [["hero"], ["undead"], ["conductor"]], "immune": [few(NAMES)], "parts": [[], ["tail"]]}
        nature["resistance"] = [{draw.choice(TYPES): draw.choice([50, 100, -50])}]
        body = {"hp": amount(8, 20), "dodge": 6, "weapon": draw.choice(WEAPONS)}
        return body | some(1, armour=[*SUITS, SUITS, 2]) | some(4, **gear) | some(3, **numbers, **nature)

    tables = {
        "statuses": (NAMES, status),
        "types": (TYPES[-2:], damage_type),
        "weapons": (WEAPONS, weapon),
        "spells": (SPELLS, spell),
        "aids": (AIDS, aid),
        "suits": (SUITS, suit),
        "creatures": (CREATURES, creature),
    }
    return {table: {name: entry() for name in names} for table, (names, entry) in tables.items()}


def with_moments(tables, seed):
    """Those tables with every moment, every way for a status to last, and effects that burst, use and follow."""
    draw = Random(seed)
    for status in tables["statuses"].values():
        moments = draw.choices(ALL_MOMENTS, k=draw.randint(1, 2))
        status["triggers"] = [{"when": when} | any_effect(draw, with_hit=when not in WITHOUT_HIT) for when in moments]
        status |= {key: draw.choice(LIFE[key]) for key in draw.sample(list(LIFE), draw.randrange(4))}
        if status.get("separate"):
            status |= {"fades": False, "stacks": 3}
    for name, moment in zip(NAMES, [{"when": "would_fall", "heal": 2, "to": "self"}, _BURST], strict=False):
        tables["statuses"][name] |= {"triggers": [moment], "charges": 1}
    tables["weapons"][draw.choice(WEAPONS)]["effects"] = [any_effect(draw), {"status": draw.choice(NAMES)}]
    for creature, ability in zip(tables["creatures"].values(), draw.sample(NAMES, 4), strict=True):
        creature |= {"abilities": [ability], "equipment": draw.choice([[], [], ["charm"]])}
        for gear in ("sidearms", "spells", "routine"):  # the AI would try each against every status, which is slow
            creature.pop(gear, None)
    for table, entries in ACTIONS.items():
        tables[table] = tables.get(table, {}) | entries
    return tables | {"attributes": {"mana": 2, "max_mana": 3}}


_BURST = {"when": "falls", "damage": "1d4 fire", "to": "everyone", "within": 2}
ITEMS = ["band", "cap", "wand", "belt"]
_FORMULAS = ["{level}", "{level + 1}", "{moved}", "{mana - 2}", "{hp / 4}", "{other.level}", "{enemies_adjacent}"]
_CONDITIONS = ["hp * 2 > max_hp", "other.hp * 2 > other.max_hp", "other.enemies_adjacent > 1", "mana > 2", "not moved"]


def with_characters(tables, seed):
    """Those tables with attributes, items and costs, and with formulas in place of some of their numbers."""
    draw = Random(seed)

    def formulas(*fields):
        return {field: draw.choice(_FORMULAS) for field in draw.sample(fields, 2)}

    def limit():
        costs = [{"mana": 2}, {"mana": "{other.level}"}, {"hp": 3}, {"mana": 1, "hp": 1}]
        limits = [{"cost": cost} for cost in costs] + [{"only_if": text} for text in _CONDITIONS]
        return draw.choice([*limits, {"cooldown": "1d2"}, {"cooldown": "{level}"}, {"cooldown_seconds": 7}])

    def numbers():
        grants = [{"max_hp": 6}, {"attributes": {"level": 1}}, {"only_if": draw.choice(_CONDITIONS)}, {}]
        return formulas("to_hit", "dodge", "speed", "damage", "reduction", "absorbs") | draw.choice(grants)

    for arm in (*tables["weapons"].values(), *tables["spells"].values()):
        arm |= formulas("range", "uses", "to_hit", "knockback", "recharge") | limit()
        if "damage" in arm and draw.random() < 0.5:
            arm["damage"] = draw.choice(["{level}d4 fire", "1d6+{moved} blunt", "{other.max_hp / 4} magic"])
    for aid in tables["aids"].values():
        aid |= {field: draw.choice(_FORMULAS) for field in ("heals", "wards", "raises") if field in aid}
        aid |= formulas("range", "uses", "recharge") | limit()
    tables["aids"]["ether"] = {"effects": [{"gain": {"mana": 3}}], "uses": 1}
    for name in draw.sample(NAMES, 3):
        tables["statuses"][name] |= numbers()
    tables["suits"][draw.choice(SUITS)] |= numbers()
    parts = {"band": {"slot": "ring", "actions": draw.sample(SPELLS + AIDS, 2)}, "cap": {"slot": "head", "armour": 1}}
    parts |= {"wand": {"weapon": draw.choice(WEAPONS)}, "belt": {"slot": "waist", "tick": "1 poison"}}
    items = {name: parts[name] | numbers() | {"glyph": name[0]} for name in ITEMS}
    for creature in tables["creatures"].values():
        creature["attributes"] = {"level": draw.randint(1, 3), "mana": draw.randint(0, 6)}
        creature["equipment"] = draw.sample([*ITEMS, "band"], draw.randrange(4))
        creature |= draw.choice([{"hp": "3d6+{level}"}, {"aids": ["ether"]}, {"dodge": "{5 + level}"}, {}])
    attributes = {"level": 1, "mana": 0, "max_mana": "{level * 3}"}
    return {"own": ["glyph"], **tables, "items": items, "attributes": attributes, "slots": {"ring": 2}}

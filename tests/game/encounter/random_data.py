"""Data files with made-up entries in every table, drawn from a seed."""

from random import Random

from tests.systems.abilities.random_abilities import MOMENTS, NAMES, NUMBERS, some_effect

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

"""What `describe` says of each sort of thing, and that it leaves no field untold."""

import pickle

import esper
import pytest

from scathe import (
    Action,
    Armour,
    Attributes,
    Bestiary,
    Combat,
    Effect,
    Health,
    HighestDice,
    Injury,
    ScatheError,
    Wording,
    Wound,
)
from scathe.components.effect import Trigger
from scathe.components.numbers import Numbers
from scathe.systems.data.entries import PartEntry, StatusEntry, SuitEntry
from scathe.systems.data.gear import AidEntry, ItemEntry, SpellEntry, WeaponEntry
from scathe.systems.data.rulebook import BUILT_IN

ATTRIBUTES = {"level": 1, "strength": 0, "mana": 0}


def described(table, entry, rules="standard", **options):
    return Bestiary.load({"attributes": ATTRIBUTES, table: {"x": entry}}, rules=rules).describe("x", **options)


@pytest.mark.parametrize(
    ("name", "rules", "text"),
    [
        ("venom", "standard", "For 3 turns, takes 2 poison each turn. Stacks up to 3 times. Only affects the living."),
        ("Thorny", "standard", "When it is hit in melee, the attacker takes 2 piercing."),
        ("vampiric", "standard", "When it hits, it heals 50% of the hit points taken."),
        ("asleep", "standard", "For 3 turns, cannot act. Neither damage nor a cure ends it."),
        ("asleep", "plain", "For 3 turns, cannot act. Damage ends it."),
        ("sleep", "standard", "Deals no damage and inflicts asleep. Reaches 5 cells. 1 use."),
        ("sword", "standard", "Deals 1d10+1 slashing. Its stab deals 1d6+1 piercing. +1 to hit."),
        ("sword", "roguelike", "Deals 1d10+1 slashing."),
        ("greatsword", "larp", "Deals 2 slashing. Two-handed."),
        ("healing touch", "standard", "Heals 14, even the dying. 3 uses."),
        ("shield", "plain", "These rules have no wards. Reaches 4 cells. 1 use."),
        ("leather", "standard", "Absorbs 2 damage in all, and then breaks."),
        ("leather", "action", "Takes 2% off each hit."),
        ("left leg", "standard", "For each injury to the left leg, is 10% slower."),
        ("burning", "plain", "For 3 turns, takes 1d4 fire each turn. Affects objects too."),
        ("paralysed", "d20",
         "For 1 turn, cannot act, is attacked with advantage and suffers a critical from every hit in melee."),
    ],
)  # fmt: skip
def test_a_shipped_entry_is_told_as_its_rulebook_plays_it(name, rules, text):
    assert Bestiary.load(rules=rules).describe(name) == text


def test_chilled_takes_its_figures_from_the_rule():
    rules = Bestiary.load().rules.extend(chill={"most": 7, "frozen_turns": 2, "thaws_to": 4})
    text = Bestiary.load(rules=rules).describe("chilled")
    assert "Stacks up to 7 times." in text and text.endswith("cannot act for 2 turns, and then thaws to 4.")


@pytest.mark.parametrize(
    ("table", "entry", "text"),
    [
        ("statuses", {"stacks": 3, "tick": "2 poison", "speed": -10},
         "For 3 turns, takes 2 poison each turn and is 10% slower. Stacks up to 3 times."),
        ("statuses", {"turns": 3, "triggers": [{"when": "kills", "heal": 1}]},
         "When it kills, it heals 1. Lasts for 3 turns."),
        ("statuses", {"seconds": 2, "every": 0.25, "tick": "1 fire"}, "For 2 s, takes 1 fire every 0.25 s."),
        ("statuses", {"resistance": {"fire": 100, "cold": 150, "acid": -25}},
         "For 3 turns, takes 25% more acid damage and is immune to cold and fire damage."),
        ("statuses", {"dodge": 1, "only_if": "not (other.has('undead') or hp * 2 >= max_hp)"},
         "For 3 turns, has +1 dodge if the opponent lacks the trait undead and hit points \N{MULTIPLICATION SIGN} 2 is "
         "below maximum hit points."),
        ("weapons", {"damage": "{level}d8 dark check dex {8 + level} plus {strength - (level - 1)} slashing"},
         "Deals (level)d8 dark (a dex save of (8 + level) halves it) plus (strength - (level - 1)) slashing."),
        ("weapons", {"damage": "1d6+{strength} slashing", "effects": [{"status": "stunned", "chance": 25, "turns": 2}]},
         "Deals 1d6+strength slashing. On a hit that deals damage, there is a 25% chance that the target is stunned "
         "for 2 turns."),
        ("weapons", {"damage": "2d6 dark", "area": "line 3", "to_hit": 2, "enhancement": 1},
         "Deals 2d6 dark. Covers a line 3 cells long."),
        ("weapons", {"damage": "7 (2d6+{melee}) dark", "durability": 0},
         "Deals 2d6+(1 if the attack is in melee) dark. Is destroyed, so it cannot be used or repaired."),
        ("statuses", {"triggers": [{"when": "turn", "to": "enemies", "save": 9, "then": [{"cure": "prone"}]}]},
         "Each turn, for each enemy within 1 cell, unless that one makes a save of 9, that one is no longer prone."),
        ("spells", {"aims_at": "self", "cost": {"hp": 2}, "effects": [{"gain": {"mana": 3}}]},
         "The user gains 3 mana. Only for its user. Costs 2 hit points."),
        ("items", {"slot": "ring", "max_hp": 5, "charges": 1, "triggers": [{"when": "would_fall", "heal": 1}]},
         "The wearer has +5 maximum hit points. When the wearer is about to fall, the wearer heals 1. "
         "Works once between rests. Takes the ring slot."),
        ("statuses", {"tick": "1 dark", "dodge": 1, "only_if": "hp < 3"},
         "For 3 turns, takes 1 dark each turn and (if hit points are below 3) has +1 dodge."),
        ("statuses", {"tick": "3 life"}, "For 3 turns, takes 3 life (which only heals the living) each turn."),
        ("statuses", {"speed": -90, "move": -100},
         "For 3 turns, is 90% slower and walks 100% slower (but keeps at least 10% of its speed)."),
        ("statuses", {"damage": "1d4"}, "For 3 turns, has 1d4 damage added to attacks."),
        ("statuses", {"stacks": 2, "resistance": {"fire": 20}},
         "For 3 turns, takes 20% less fire damage. Stacks up to 2 times, but its resistances count once."),
        ("statuses", {"triggers": [{"when": "turn", "to": "enemies", "damage": "4 dark check 9"}]},
         "Each turn, each enemy within 1 cell takes 4 dark (a save of 9 halves it)."),
        ("weapons", {"damage": "1 dark + 1 slashing + 2 poison for 4 turns check 9"},
         "Deals 1 dark plus 1 slashing plus 2 poison a turn for 4 turns (a save of 9 halves the turns). "
         "Poison passes armour. Poison harms only the living."),
    ],
)  # fmt: skip
def test_an_entry_is_told_from_its_data(table, entry, text):
    assert described(table, entry) == text


@pytest.mark.parametrize("damage", ["4 dark check 2", "4 dark inflicts stunned", "4 poison for 2 turns"])
@pytest.mark.parametrize("is_trigger", [False, True])
def test_a_tick_is_told_without_what_only_a_hit_brings(damage, is_trigger):
    entry = {"triggers": [{"when": "turn", "damage": damage}]} if is_trigger else {"tick": damage}
    combat = Combat(Bestiary.load({"statuses": {"x": entry | {"turns": 1}}}), dice=HighestDice())
    combat.afflict(victim := esper.create_entity(health := Health(9)), "x")
    combat.advance()
    assert health.hp == 5 and not combat.statuses(victim)
    plain = " ".join(damage.split()[:2])
    told = f"Each turn, it takes {plain}. Lasts for 1 turn." if is_trigger else f"For 1 turn, takes {plain} each turn."
    assert combat.describe("x") == told


def test_a_status_in_a_rulebook_is_told_with_its_time():
    rules = Bestiary.load().rules.extend(statuses={"x": {"turns": 3, "triggers": [{"when": "kills", "heal": 1}]}})
    assert Bestiary.load(rules=rules).describe("x") == "When it kills, it heals 1. Lasts for 3 turns."
    assert described("statuses", {"triggers": [{"when": "kills", "heal": 1}]}) == "When it kills, it heals 1."


def test_an_entity_fills_in_the_formulas_that_are_about_it():
    zap = {"damage": "{level}d8+{strength} dark + {other.level} slashing", "cost": {"mana": "{level / 2}"}, "range": 1}
    hexed = {"turns": "{level - 9}", "tick": "{giver.level} dark", "to_hit": "{-strength}"}
    combat = Combat(Bestiary.load({"attributes": ATTRIBUTES, "spells": {"zap": zap}, "statuses": {"hexed": hexed}}))
    mage, witch = (esper.create_entity(Health(9), Attributes(level=level, strength=2)) for level in (5, 7))
    assert combat.describe("zap", mage) == "Deals 5d8+2 dark plus (the target's level) slashing. Costs 2 mana."
    assert combat.describe("hexed", mage) == "For 1 turn, takes (the giver's level) dark each turn and has -2 to hit."
    combat.afflict(mage, "hexed", source=witch)
    assert combat.describe("hexed", mage) == "For 1 turn, takes 7 dark each turn and has -2 to hit."


def test_a_bonus_to_an_attribute_is_filled_in_without_itself():
    band = {"slot": "ring", "attributes": {"strength": "{strength}"}, "damage": "{strength}"}
    combat = Combat(Bestiary.load({"attributes": ATTRIBUTES, "items": {"band": band}}))
    combat.equip(brute := esper.create_entity(Health(9), Attributes(strength=2)), "band")
    assert combat.describe("band", brute).startswith("The wearer has +4 damage on attacks and +2 strength.")


def test_what_an_entity_has_is_told_as_it_stands():
    combat = Combat(seed=1)
    knight = esper.create_entity(Health(50), combat.rules.armour("leather"), Wound([Injury("head", "broken")]))
    assert combat.describe("head", knight) == (
        "For each injury to the head, has -1 on saves. It has 1 there, of at most 3. A bone is broken."
    )
    assert combat.describe("torso", knight) == "For each injury to the torso, has -1 dodge."
    combat.hit(knight, "1 slashing")
    assert combat.describe("leather", knight).startswith("Has 1 point left.")
    combat.hit(knight, "1 slashing + 1d6 poison for 2 turns")
    assert combat.describe(esper.component_for_entity(knight, Armour).pieces[0]).startswith(
        "Is broken, so it gives none"
    )
    assert "takes 1d6 poison each turn" in combat.describe("poisoned", knight)
    combat.add_modifier(knight, "blessed", to_hit=1)
    assert combat.describe("blessed", knight) == "Has +1 to hit."
    combat.equip(knight, combat.bestiary.item("rapier", name="Needle", enhancement=2))
    assert combat.describe("needle", knight) == (
        "Deals 1d8 piercing. +1 to hit. Is enchanted for +2 to hit and damage. Takes the hand slot."
    )
    assert combat.describe("routine", combat.spawn("dragon")).startswith("Attacks with ")


def test_a_kind_chooses_among_things_of_one_name():
    bestiary = Bestiary.load()
    assert bestiary.describe("sleep", kind="status") == bestiary.describe("asleep")
    assert bestiary.describe("thorny", kind="status").endswith("Lasts for 3 turns.")
    assert bestiary.describe("enraged", kind="ability") == "Has +4 damage on attacks and is 25% faster."
    assert pickle.loads(pickle.dumps(bestiary)) == bestiary


@pytest.mark.parametrize(
    ("name", "options", "fault"),
    [
        ("venum", {}, "did you mean 'venom'"),
        ("venom", {"kind": "spell"}, "unknown spell 'venom'"),
        ("venom", {"kind": "curse"}, "unknown kind"),
        ("venom", {"wording": "french.toml"}, "wording is a Wording"),
        (3, {}, "describe takes a name"),
        (Action(name="odd", cost={"luck": 1}), {}, "unknown attribute 'luck'"),
    ],
)
def test_what_cannot_be_described_is_refused(name, options, fault):
    with pytest.raises(ScatheError, match=fault):
        Bestiary.load().describe(name, **options)


def test_a_wording_rewords_and_silences_phrases():
    wording = Wording(
        descriptions={"status_does": "{does}, pendant {time}.", "time.turns": "{value} tours", "tick": "subit {value}",
                      "status.stacks": "", "status.living": ""},
        names={"poison": "de venin"},
    )  # fmt: skip
    assert Bestiary.load().describe("venom", wording=wording) == "Subit 2 de venin, pendant 3 tours."


@pytest.mark.parametrize("rules", BUILT_IN)
def test_everything_shipped_has_whole_sentences(rules):
    bestiary = Bestiary.load(rules=rules)
    data = bestiary.data
    for name in (*data.weapons, *data.spells, *data.aids, *data.suits, *bestiary.rules.statuses, *bestiary.rules.parts):
        try:
            text = bestiary.describe(name)
        except ScatheError as error:
            assert "lists no damage" in str(error)
        else:
            assert text.endswith(".") and not any(flaw in text for flaw in ("{", "None", "  ", " .", "_")), name


# For each field, a value that is not its default, and any other fields that it needs beside it.
NUMBERS = dict.fromkeys(Numbers.__struct_fields__, 1) | {
    "resistance": {"fire": 5},
    "helpless": True,
    "rooted": True,
    "attributes": {"level": 1},
    "immune": ["prone"],
    "absorbs_types": ("fire", {"absorbs": 1}),
    "only_if": ("level > 1", {"dodge": 1}),
}
FLAGS = "sleep conducts living objects forever fades separate ends_with_giver magical two_handed magic sanity melee"
VALUES = {
    **dict.fromkeys(FLAGS.split(), True),
    **dict.fromkeys(("ends", "prevents", "has", "unless"), ["prone"]),  # noqa: RUF024
    **dict.fromkeys(("effects", "criticals", "then"), [{"status": "prone"}]),  # noqa: RUF024
    "tick": "1 fire", "triggers": [{"when": "hits", "heal": 1}], "bypassed_by": "silver", "traits": ["silver"],
    "every": (2, {"tick": "1 fire"}), "save_with": ("dex", {"save_ends": 9}), "covers": "greaves", "kind": "chain",
    "slot": "neck", "weapon": "mace", "armour": "plate", "actions": ["fireball"], "modes": {"cut": "3 slashing"},
    "area": "cone 2", "cost": {"mana": 1}, "only_if": "level > 1", "aims_at": "self", "rolls_to_hit": False,
    "call": "triple", "ammunition": (2, {"kind": "bow"}), "length": (50, {"damage": None, "two_handed": True}),
    "max_durability": (9, {"durability": 1}), "school": ("cold", {"damage": None, "school": "fire"}),
    "level": (2, {"damage": None, "school": "fire"}), "wards": (2, {"heals": 0, "wards": 1}),
    "raises": (7, {"heals": 0, "raises": 1}),
}  # fmt: skip
OF_EFFECTS = {
    **dict.fromkeys(("turns", "seconds", "stacks"), (2, {"status": "venom"})),
    "status": "prone", "cure": "prone", "gain": {"mana": 1}, "injury": "plain", "use": "mace", "to": "self",
    "within": (2, {"to": "friends"}), "on": "object", "types": "fire", "save_with": ("dex", {"save": 9}),
    "doubles": True, "wears_armour": True, "when": "kills",
}  # fmt: skip
# These are names, grammar, sentences for the log, or the game's own; or they only place an injury.
NOT_TOLD = {"name", "also", "own", "article", "plural", "hits", "misses", "starts", "ticks", "stops"}
NOT_TOLD |= {"faces", "connected", "usual"}
OF_WEAPONS = {
    "kind": ("gun", {"ammunition": 1}),
    "level": (2, {"damage": None, "school": "fire", "kind": "spell"}),
    "school": ("cold", {"damage": None, "school": "fire", "kind": "spell"}),
}


def described_part(entry):
    return Combat(Combat().rules.extend(attributes=ATTRIBUTES, parts={"x": entry})).describe("x")


def described_spell(entry):
    """Under the standard rules no spell rolls to hit, and under d20 each needs its damage."""
    return described("spells", entry, "d20" if entry["damage"] else "standard")


SORTS = {
    StatusEntry: (lambda entry: described("statuses", entry, kind="status"), {}, NUMBERS),
    PartEntry: (described_part, {}, NUMBERS),
    SuitEntry: (lambda entry: described("suits", entry), {"kind": "fur"}, NUMBERS),
    ItemEntry: (lambda entry: described("items", entry), {"slot": "ring", "save": 3}, NUMBERS),
    WeaponEntry: (lambda entry: described("weapons", entry), {"damage": "1d4 dark"}, OF_WEAPONS),
    SpellEntry: (described_spell, {"damage": "1d4 dark"}, {}),
    AidEntry: (lambda entry: described("aids", entry), {"heals": 1}, {}),
    Effect: (lambda entry: described("weapons", {"damage": "1 dark", "criticals": [entry]}), {"heal": 1}, OF_EFFECTS),
    Trigger: (lambda entry: described("statuses", {"triggers": [entry]}), {"when": "hits", "heal": 1}, {}),
}  # fmt: skip


@pytest.mark.parametrize("sort", SORTS, ids=lambda sort: sort.__name__)
def test_every_field_changes_the_description(sort):
    describe, least, own_values = SORTS[sort]
    fields = {"when"} if sort is Trigger else set(sort.__struct_fields__) - NOT_TOLD
    untold = []
    for field in sorted(fields):
        value = (VALUES | {"when": "kills"} | own_values).get(field, 2)
        value, needs = value if isinstance(value, tuple) else (value, {})
        without = {key: one for key, one in (least | needs).items() if one is not None or sort is SpellEntry}
        if describe(without | {field: value}) == describe(without):
            untold.append(field)
    assert untold == [], "give each a line under [descriptions] in assets/wording.toml"

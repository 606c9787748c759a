"""Each component refuses what it cannot mean, when it is made."""

import pytest

from scathe import (
    Age,
    Armour,
    Burning,
    Chilled,
    Combat,
    Condition,
    Conditions,
    Damage,
    Dead,
    Defence,
    Durability,
    Effect,
    Flammable,
    Health,
    Injury,
    MemoryStore,
    Modifier,
    Modifiers,
    Piece,
    Reflective,
    Repairer,
    Resistance,
    Rulebook,
    Sanity,
    ScatheError,
    Skills,
    Traits,
    Trigger,
    Ward,
    Weapon,
    Wound,
)

COUNTS = {
    "hit points": Health,
    "maximum": lambda n: Health(0, n),
    "armour": Armour,
    "grade": lambda n: Piece(1, 1, n),
    "durability": Durability,
    "years": Age,
    "lifespan": lambda n: Age(1, n),
    "sanity": Sanity,
    "reduction": lambda n: Defence(reduction=n),
    "stability": lambda n: Defence(stability=n),
    "flammability": Flammable,
    "reflection": Reflective,
    "ward": Ward,
    "chill": Chilled,
    "time left": lambda n: Burning(left=n),
    "length": lambda n: Weapon(length=n),
    "level": lambda n: Weapon.spell(n, "fire"),
    "knockdown": lambda n: Weapon(knockdown=n),
    "weapon durability": lambda n: Weapon(durability=n),
    "knockback": lambda n: Effect(knockback=n),
}
BONUSES = {
    "dodge": Defence,
    "save": lambda n: Defence(save=n),
    "guard": lambda n: Defence(guard=n),
    "to hit": lambda n: Weapon(to_hit=n),
    "enhancement": lambda n: Weapon(enhancement=n),
    "might": lambda n: Skills(might=n),
    "proficiency": lambda n: Skills(proficiency={"sword": n}),
    "speed": lambda n: Modifier(name="haste", speed=n),
    "resistance": lambda n: Resistance(fire=n),
}
DECIMAL = ("hit points", "maximum", "armour", "grade", "reduction")


@pytest.mark.parametrize("what", [*COUNTS, *BONUSES])
def test_a_number_is_whole_finite_and_within_the_limit_and_only_a_bonus_is_negative(what):
    make = (COUNTS | BONUSES)[what]
    assert make(2) != make(3)
    for bad in (
        *[1.25] * (what not in DECIMAL),
        float("nan"),
        float("inf"),
        10**5000,
        "3",
        True,
        [3],
        *[-1] * (what in COUNTS),
    ):
        with pytest.raises(ScatheError):
            make(bad)
    assert what in COUNTS or make(-1) != make(1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Health(11, 10), "from 0 to 10, not 11"),
        (lambda: Durability(1.25), "counts in halves"),
        (lambda: Reflective(101), "from 0 to 100"),
        (lambda: Ward(0), "from 1"),
        (lambda: Chilled(0), "from 1"),
        (lambda: Resistance(fire=0.5), "such as 50 for half"),
        (lambda: Resistance(50), "names its type"),
        (lambda: Resistance({"Fire": 1}, fire=2), "given twice"),
        (lambda: Armour("chain"), r"rules.armour\('chain'\)"),
        (lambda: Armour(pieces=4), "are a list"),
        (lambda: Armour(pieces=["chain"]), "are a list"),
        (lambda: Piece(5, 4, 4), "from 0 to 4"),
        (lambda: Piece(4, 4, 4, covers="greave"), "did you mean 'greaves'"),
        (lambda: Traits(["undead"]), "must be text"),
        (lambda: Weapon("fire"), "cannot read the damage"),
        (lambda: Weapon(kind="bwo"), "did you mean 'bow'"),
        (lambda: Weapon(name=3), "must be text"),
        (lambda: Weapon(modes=["1d8 cut"]), "go by name"),
        (lambda: Weapon(criticals=Effect(status="prone")), "are a list"),
        (lambda: Weapon(criticals=["prone"]), "are a list"),
        (lambda: Effect(status=3), "must be text"),
        (lambda: Effect(injury="bruised"), "bleeding, broken, plain"),
        (lambda: Effect(turns=0), "from 1"),
        (lambda: Skills(proficiency=2), "go by name"),
        (lambda: Skills(armour=4), "are a list"),
        (lambda: Injury("head", "bruised"), "plain, broken or bleeding"),
        (lambda: Wound(2), "injuries are a list"),
        (lambda: Condition(3), "must be text"),
        (lambda: Conditions(["prone"]), "are a list"),
        (lambda: Modifiers({"haste": 10}), "are a list"),
        (lambda: Modifier(name="ring", resistance=50), "names its type"),
    ],
)
def test_a_refusal_names_the_cause(make, message):
    with pytest.raises(ScatheError, match=message):
        make()


def test_a_maximum_is_the_starting_amount_unless_given():
    assert (Health(7).max_hp, Health(7, 9).max_hp, Durability(2.5).max_points, Armour(4).max_points) == (7, 9, 2.5, 4)


def test_names_ignore_letter_case_and_stray_spaces():
    assert "UNDEAD" in Traits(" Undead ")
    assert list(Repairer("Reinforced_Leather")) == ["reinforced leather"]
    assert Resistance({"Intense  Fire": 50}) == Resistance(intense_fire=50)
    assert Wound([Injury("Left-Arm")]).level("left arm") == 1
    assert "prone" in Conditions([Condition(" Prone")])
    assert Weapon(kind="Bow").kind == "bow"


def test_a_weapons_usual_damage_is_its_first_mode():
    assert Weapon(modes={"Cut": "1d8 slashing", "stab": "1d6 piercing"}).damage == Damage("1d8", "slashing")


@pytest.mark.parametrize("kinds", [(), ("chain",), ("leather", "chain"), ("plate", "chain")])
def test_armour_points_read_back_as_they_were_set(kinds):
    for points in range(9):
        armour = Rulebook.load().armour(*kinds)
        armour.points = points
        assert armour.points == points <= armour.max_points


def test_joined_armour_has_no_binary_error_in_its_decimals():
    armour = Rulebook.load().armour("plate", "chain")
    for hundredths in range(601, -1, -1):
        armour.points = hundredths / 100
        assert armour.points == hundredths / 100 and type(armour.points) in (int, float)


def test_a_flag_given_as_a_number_can_be_saved():
    combat = Combat(store=MemoryStore())
    weapon = Weapon(1, two_handed=1, plural=0, criticals=[Effect(melee=1, sanity=1, doubles=1, wears_armour=0)])
    armour, held = Armour(pieces=[Piece(1, 1, 1, metal=1, magical=1)]), Modifiers([Modifier(name="held", helpless=1)])
    entity = combat.store.create(weapon, armour, held, Dead(destroyed=1))
    assert combat.store.get(combat.load(combat.save())[entity], Weapon) == weapon


def test_a_trigger_needs_a_known_moment_and_cannot_stand_for_an_effect():
    assert Trigger(when=" Hits", heal=1).when == "hits"
    with pytest.raises(ScatheError, match="'hit'"):
        Trigger(when="hit", heal=1)
    with pytest.raises(ScatheError, match="goes in a status"):
        Weapon(1, effects=[Trigger(when="kills", heal=1)])

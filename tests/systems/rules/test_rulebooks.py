"""The columns of the table of rulebooks, and the switch of every lettered rule."""

import pytest

from scathe import (
    Armour,
    Burning,
    Chilled,
    Dead,
    Defence,
    Dying,
    Flammable,
    MemoryStore,
    Reflective,
    Resistance,
    Rulebook,
    ScatheError,
    Skills,
    Traits,
    Ward,
    Weapon,
)
from tests.systems.rules.stage import Stage

BOOKS = ("standard", "classic", "chained", "larp", "elemental", "plain", "small")


def after(fight, target, *hits, wait=0):
    """The target, once it has taken these hits and this many turns have passed."""
    for damage in hits:
        fight.hit(target, damage)
    fight.advance(turns=wait)
    return target


def conducted(fight):
    fight.touch(target := fight.creature(), fight.creature())
    return fight.hit(target, "2 lightning").dealt


def asleep_after_a_blow(fight):
    return not fight.can_act(after(fight, fight.creature(), "0 magic inflicts asleep", "1 dark"))


def fell_dying(fight):
    return bool(fight.get(after(fight, fight.creature(Traits("hero"), hp=1), "1 dark"), Dying))


def oil_catches(fight):
    return "burning" in fight.statuses(after(fight, fight.thing(Flammable(20), durability=9), "10 fire"))


def refused_or(fight, weapon):
    try:
        return fight.swing(weapon).dealt
    except ScatheError:
        return "refused"


def arms(fight, *components, **weapon):
    """What a blow of 1 deals with these."""
    return fight.swing(Weapon("1 slashing", name="sword", **weapon), *components).dealt


# Each rule: its letters, a scene that it decides, and the outcome with the rule on and with it off.
SWITCHES = {
    "critical": ("HE", lambda f: f.hit(f.creature(), "1 piercing", critical=True).critical, True, False),
    "ignores_guard": ("E", lambda f: f.swing(Weapon("1 fire"), at=f.creature(Defence(10, 9))).landed, True, False),
    "sure_spells": ("L", lambda f: f.swing(Weapon.spell(1, "dark", "1 dark"), face=1).landed, True, False),
    "called_shot": ("H", lambda f: len(f.injuries(f.swing(Weapon("1 slashing"), aim="head").target)), 1, 0),
    "might": ("HC", lambda f: arms(f, Skills(might=1)), 2, 1),
    "proficiency": ("C", lambda f: arms(f, Skills(proficiency={"sword": 1})), 2, 1),
    "enhancement": ("C", lambda f: arms(f, enhancement=1), 2, 1),
    "knockdown": ("C", lambda f: f.speed(f.swing(Weapon("1 slashing", knockdown=8)).target), 0.5, 1),
    "weapon_size": ("L", lambda f: refused_or(f, Weapon(length=44, two_handed=True)), 2, "refused"),
    "weapon_modes": ("E", lambda f: f.swing(Weapon(modes={"stab": "1 piercing"}), mode="stab").dealt, 1, 0),
    "spell_level": ("L", lambda f: refused_or(f, Weapon.spell(2, "dark")), 2, "refused"),
    "chaining": ("CHLE", lambda f: f.dealt("1d4! dark"), 5, 4),
    "falling": ("H", lambda f: f.fall(f.creature(), feet=5).dealt, 4, 0),
    "intensity": ("C", lambda f: f.dealt("2 intense fire", Resistance(fire=100)), 2, 0),
    "counts_as": ("H", lambda f: f.dealt("2 earth", Resistance(blunt=50)), 1, 2),
    "ward": ("L", lambda f: f.dealt("2 dark", Ward(1), spell=True), 1, 2),
    "reduction": ("H", lambda f: f.dealt("2 slashing", Defence(reduction=1)), 1, 2),
    "layers": ("L", lambda f: f.hit(f.wearing("chain", covers="vambraces"), "2 slashing").dealt, 2, 0),
    "crush": ("E", lambda f: f.dealt("2 blunt", Armour(4)), 1, 0),
    "corrosion": ("E", lambda f: f.dealt("1 corrosive"), 2, 1),
    "acid": ("H", lambda f: f.hit(f.thing(durability=1, traits=["magical"]), "2 acid").dealt, 0, 2),
    "conduction": ("E", conducted, 1, 2),
    "metal": ("H", lambda f: f.hit(f.wearing("chain"), "4 lightning").dealt, 4, 0),
    "reflection": ("E", lambda f: f.dealt("2 light", Reflective(50)), 1, 2),
    "death": ("E", lambda f: f.dealt("2 death", Traits("undead")), 0, 2),
    "life": ("E", lambda f: f.hp(after(f, f.creature(hp=5, of=9), "2 life")), 7, 3),
    "polarity": ("H", lambda f: f.dealt("1 negative", Traits("positive")), 2, 1),
    "psionic": ("H", lambda f: "instinct" in f.hit(f.creature(), "2 psionic").explain(), True, False),
    "poison": ("H", lambda f: f.lost(after(f, f.creature(), "1 poison for 3 turns", wait=3)), 3, 1),
    "age": ("H", lambda f: f.dealt("2 age"), 0, 2),
    "bleeding": ("H", lambda f: f.lost(after(f, f.creature(), "1 bleed", wait=2)), 3, 1),
    "ignite": ("EH", oil_catches, True, False),
    "chill": ("EH", lambda f: f.speed(after(f, f.creature(), "10 cold")) < 1, True, False),
    "sleep": ("L", asleep_after_a_blow, True, False),
    "wounding": ("C", lambda f: len(f.injuries(after(f, f.creature(hp=12), "11 dark"))), 1, 0),
    "destruction": ("C", lambda f: f.hit(f.creature(hp=5), "21 dark").destroyed, True, False),
    "dying": ("L", fell_dying, True, False),
    "resurrection": ("L", lambda f: bool(f.resurrect(after(f, f.creature(hp=1), "1 dark", wait=18), 1)), True, False),
    "burning_wear": ("H", lambda f: f.durability(after(f, f.thing(Burning(), durability=2), wait=1)), 1, 1.5),
    "item_save": ("C", lambda f: f.hit(f.thing(), "1 blunt").destroyed, True, False),
}
LETTERS = {"classic": "C", "chained": "H", "larp": "L", "elemental": "E"}


def outcome(rule, book, **changes):
    fight = Stage(book, store=MemoryStore(), **changes)
    fight.roll(attack=[] if rule == "sure_spells" else [15], damage=[4, 1], save=[2], part=[1], ignite=[1] * 3)
    return SWITCHES[rule][1](fight.roll(knockdown=[8]))


def test_every_switch_has_a_scene():
    assert set(SWITCHES) == set(Rulebook.load().plain()["rules"])


@pytest.mark.parametrize("switched", SWITCHES)
def test_a_lettered_rule_can_be_switched_off_and_no_other_goes_with_it(switched):
    book = Rulebook.load("standard").extend(rules={switched: False})
    expected = {rule: off if rule == switched else on for rule, (_, _, on, off) in SWITCHES.items()}
    assert {rule: outcome(rule, book) for rule in SWITCHES} == expected


@pytest.mark.parametrize("switched", SWITCHES)
def test_a_lettered_rule_can_be_switched_on_and_no_other_comes_with_it(switched):
    book = Rulebook.load("plain").extend(rules={"chaining": False} | {switched: True})
    expected = {rule: on if rule == switched else off for rule, (_, _, on, off) in SWITCHES.items()}
    assert {rule: outcome(rule, book) for rule in SWITCHES} == expected


@pytest.mark.parametrize("book", BOOKS)
def test_each_rulebook_has_the_rules_of_its_letter(book):
    in_force = {rule for rule, on in Rulebook.load(book).plain()["rules"].items() if on}
    lettered = {rule for rule, (letters, *_) in SWITCHES.items() if LETTERS.get(book, "-") in letters}
    assert in_force == (set(SWITCHES) if book in ("standard", "small") else lettered | {"chaining"})


@pytest.mark.parametrize("book", BOOKS)
def test_each_rulebook_says_what_worn_armour_is(under, book):
    fight = under(book)
    hit = fight.swing(Weapon("2 slashing", length=50, two_handed=True), face=11, at=fight.creature(Armour(2)))
    expected = {"chained": (0, 2), "elemental": (1, 2)}.get(book, (0, 0))
    assert (hit.dealt, fight.armour(hit.target)) == expected


@pytest.mark.parametrize("book", BOOKS)
def test_each_rulebook_says_what_happens_at_0_hit_points(under, book):
    fight = under(book)
    goblin, hero = (after(fight, fight.creature(Traits(trait), hp=1), "1 dark") for trait in ("goblin", "hero"))
    expected = {"standard": (Dead, Dying), "small": (Dead, Dying), "larp": (Dying, Dying)}.get(book, (Dead, Dead))
    assert tuple(kind for one in (goblin, hero) for kind in (Dead, Dying) if fight.get(one, kind)) == expected


def test_dying_switched_on_where_it_was_off_is_for_every_creature(under):
    fight = under("classic", rules={"dying": True})
    assert fight.get(after(fight, fight.creature(hp=1), "1 dark"), Dying)


@pytest.mark.parametrize("book", BOOKS)
def test_a_turn_is_10_seconds(under, book):
    fight = under(book)
    fight.advance(turns=3)
    assert fight.seconds == 30


def test_small_ignites_and_chills_per_3_and_burning_deals_1(under):
    fight = under("small").roll(ignite=[2, 1])
    assert fight.lost(after(fight, fight.creature(), "2 fire", "6 fire", wait=5)) == 11
    assert fight.get(after(fight, fight.creature(), "2 cold", "8 cold"), Chilled).level == 2


def test_small_wounds_above_3_and_destroys_above_6(under):
    fight = under("small").roll(save=[1, 1], part=[1])
    assert [len(fight.injuries(after(fight, fight.creature(hp=5), f"{n} dark"))) for n in (3, 4)] == [0, 1]
    assert [fight.hit(fight.creature(hp=5), f"{n} dark").destroyed for n in (6, 7)] == [False, True]


def test_the_columns_outrank_a_rules_own_text(under):
    fight = under("standard").roll(damage=[6])
    assert fight.hit(fight.wearing("chain"), "4 lightning").dealt == 6


def test_what_a_rule_offers_is_refused_where_it_is_off(under):
    fight = under("plain")
    target, corpse = fight.creature(), after(fight, fight.creature(hp=1), "1 dark")
    refusals = fight.ward(target, 1), fight.fall(target, 10), fight.resurrect(corpse, 1)
    refusals += (fight.swing(Weapon("1 dark"), face=None, aim="head"),)
    assert [one.reason for one in refusals] == [
        f"the {rule} rule is off" for rule in ("ward", "falling", "resurrection", "called_shot")
    ]

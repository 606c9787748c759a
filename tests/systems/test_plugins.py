"""A host's own steps, modifiers and dice."""

from dataclasses import dataclass
from fractions import Fraction

import esper
import pytest

from examples.steps import Shield, Team, plug_in
from scathe import (
    Age,
    Armour,
    Chilled,
    Combat,
    Dice,
    Durability,
    Health,
    HighestDice,
    LoadedDice,
    LowestDice,
    Modifier,
    Modifiers,
    ScatheError,
    Traits,
    Weapon,
    bind,
)
from tests.systems.host import hp, kinds, python


@pytest.fixture(params=["now", "in a tick"])
def strike(request, combat):
    """Lands a hit under the example's four steps, and returns what each rule said."""
    plug_in(combat)

    def land(target, damage, source=None):
        combat.drain()
        (combat.hit if request.param == "now" else combat.queue)(target, damage, source=source)
        combat.advance(0)
        return {line.rule: line.text for line in combat.drain()[0].lines}

    return land


def test_a_bleed(combat, strike):
    combat.dice.load(part=[1])
    nicked, cut = esper.create_entity(Health(20)), esper.create_entity(Health(20))
    assert "deep cuts" not in strike(nicked, "4 slashing")
    assert strike(cut, "5 slashing")["deep cuts"] == "a bleeding injury to the head"
    combat.advance(turns=3)
    assert (hp(nicked), hp(cut)) == (16, 12)


def test_an_absorbing_shield_that_odds_do_not_drain(combat, strike):
    knight = esper.create_entity(Health(20), shield := Shield(5))
    assert combat.odds(knight, "1d8 fire").hp_lost == {0: Fraction(5, 8), **dict.fromkeys((1, 2, 3), Fraction(1, 8))}
    assert strike(knight, "3 fire")["shield"] == "a shield of 5 absorbs it"
    assert (hp(knight), shield.points) == (20, 2)
    combat.dice.load(damage=[3])
    combat.afflict(knight, "burning")
    combat.advance()
    assert (hp(knight), shield.points) == (19, 0)


def test_invincibility_frames(combat, strike):
    hero = esper.create_entity(Health(20))
    assert combat.odds(hero, "2 fire", hits=3).hp_lost == {2: 1}
    assert strike(hero, "2 fire")["invincibility"] == "invincible starts"
    combat.advance(seconds=0.49)
    assert strike(hero, "2 fire")["invincibility"] == "it is invincible"
    combat.advance(seconds=0.01)
    combat.queue(hero, "3 fire")
    combat.queue(hero, "4 fire")
    combat.advance(0)
    assert hp(hero) == 15


def test_a_friendly_fire_veto(strike):
    knight, squire, bandit = (esper.create_entity(Health(20), Team(name)) for name in ("red", "red", "blue"))
    assert strike(knight, "3 fire", squire)["friendly fire"] == "both are on the red team"
    strike(knight, "2 fire", bandit)
    assert hp(knight) == 18


def test_built_in_steps_are_replaced_and_removed_for_one_combat_only(combat):
    hero, orc = esper.create_entity(Health(9), Weapon("3 slashing")), esper.create_entity(Health(20), Armour(50))
    usual = combat.steps["hit_points"]
    combat.steps.remove("To Hit")
    combat.steps.remove("armour")
    combat.steps.replace("hit_points", lambda hit: (hit.scale(200, "hard mode"), usual(hit)))
    combat.dice.load(attack=[])
    assert "hard mode" in combat.attack(hero, orc).explain()
    assert (hp(orc), "armour" in combat.steps) == (14, False)
    assert Combat().hit(orc, "3 slashing").dealt == 0


def test_what_a_step_can_do(combat):
    def flourish(hit):
        hit.increase(hit.roll("1d4"), "a flourish")
        hit.announce("The crowd roars.")
        if hit.has("Sleep"):
            hit.pass_on(hit.source, "1 psionic")

    hero, orc = esper.create_entity(Health(9), Weapon("3 slashing")), esper.create_entity(Health(20))
    combat.steps.insert("flank", lambda hit: hit.is_attack and hit.bonus("a", to_hit=2, damage=1), before="to_hit")
    combat.steps.insert("flourish", lambda hit: hit.is_attack and flourish(hit), before="resistance")
    combat.dice.load(attack=[8, 8], step=[4, 1])
    assert combat.attack(hero, orc).dealt == 8
    assert "The crowd roars." in [event.text() for event in combat.drain()]
    combat.afflict(orc, "asleep")
    combat.attack(hero, orc)
    assert (hp(hero), hp(orc)) == (8, 7)


@dataclass
class Tally:
    seen: list
    combat: Combat


@pytest.mark.parametrize("where", ["roll", "armour", "death", "chill", "wear"])
def test_a_steps_exception_undoes_the_whole_hit(combat, where):
    def faulty(hit):
        hit.edit(Tally).seen.append(1)
        hit.add(Shield(1))
        raise KeyError("mine")

    orc = esper.create_entity(Health(30), armour := Armour(4), tally := Tally([], combat))
    combat.steps.insert("faulty", faulty, after=where)
    with pytest.raises(KeyError, match="mine"):
        combat.hit(orc, "5 slashing + 10 cold")
    assert (hp(orc), armour.points, tally.seen, combat.drain()) == (30, 4, [], [])
    assert len(esper.components_for_entity(orc)) == 3
    combat.steps.remove("faulty")
    assert combat.hit(orc, "5 slashing + 10 cold").dealt == 11


@pytest.mark.parametrize(("where", "lands"), [("roll", False), ("death", False), ("chill", True), ("wear", True)])
def test_in_a_tick_a_failed_hit_is_absent_or_whole_and_the_others_resolve(combat, where, lands):
    orc, other = (esper.create_entity(Health(30)) for _ in range(2))
    combat.steps.insert("faulty", lambda hit: 1 / (hit.target != orc), after=where)
    for target in (orc, other):
        combat.queue(target, "10 cold")
    with pytest.raises(ZeroDivisionError):
        combat.advance()
    assert (hp(orc), esper.has_component(orc, Chilled), hp(other)) == (20 if lands else 30, lands, 20)
    combat.advance()


@pytest.mark.parametrize("call", ["hit(1, '1 fire')", "advance()", "drain()", "save()", "process()"])
def test_a_step_cannot_call_back_into_the_combat(combat, call):
    orc = esper.create_entity(Health(9))
    combat.steps.insert("nested", lambda hit: eval(f"combat.{call}", {"combat": combat}), after="hit_points")
    with pytest.raises(ScatheError, match="being resolved|half resolved"):
        combat.hit(orc, "1 fire")
    assert hp(orc) == 9


def test_a_misplaced_step_is_refused(combat):
    before = list(combat.steps)
    for name, place, words in [
        ("mine", {"after": "armor"}, "did you mean 'armour'"),
        ("mine", {}, "before= or after="),
        ("Armour", {"after": "roll"}, "a name of its own"),
    ]:
        with pytest.raises(ScatheError, match=words):
            combat.steps.insert(name, print, **place)
    assert list(combat.steps) == before


def test_a_ring_and_a_potion_come_off_independently(combat):
    hero = esper.create_entity(Health(99))
    combat.add_modifier(hero, "Ring", resistance={"fire": 25})
    combat.add_modifier(hero, "potion", resistance={"fire": 50}, turns=5)
    combat.add_modifier(hero, "potion", resistance={"fire": 75}, turns=2)
    assert (combat.modifiers(hero), combat.hit(hero, "8 fire").dealt) == ({"ring": None, "potion": 20}, 2)
    combat.advance(turns=2)
    assert (kinds(combat.drain())[-1], combat.hit(hero, "8 fire").dealt) == ("ModifierExpired", 6)
    assert combat.remove_modifier(hero, "ring ")
    assert not combat.remove_modifier(hero, "ring")
    assert combat.hit(hero, "8 fire").dealt == 8


class Threes(Dice):
    def die(self, purpose, sides, cuts=None):
        return min(3, sides)


@pytest.mark.parametrize(
    ("dice", "dealt"), [(LowestDice(), 3), (HighestDice(), 13), (LoadedDice(damage=[2, 5]), 8), (Threes(), 7)]
)
def test_dice_for_tests_also_after_a_save(scathe_world, dice, dealt):
    combat, orc = Combat(dice=dice), esper.create_entity(Health(99))
    combat.load(combat.save(), into={orc: orc})
    assert combat.hit(orc, "2d6+1 slashing").dealt == dealt


@pytest.mark.parametrize(("faces", "words"), [([1], "ran out"), ([7, 1], "shows 7")])
def test_loaded_dice_that_do_not_fit_raise_and_leave_no_hit(combat, faces, words):
    combat.dice.load(damage=faces)
    orc = esper.create_entity(Health(9))
    with pytest.raises(ScatheError, match=words):
        combat.hit(orc, "2d6 slashing")
    assert hp(orc) == 9


def test_the_fixtures_reach_any_project_and_start_clean(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import esper, pytest\n"
        "@pytest.mark.parametrize('again', [1, 2])\n"
        "def test_clean(combat, again):\n"
        "    esper.process()\n"
        "    assert (esper.create_entity(), combat.seconds) == (1, 0)\n"
        "    combat.install(clock='turn')\n"
    )
    assert "2 passed" in python("import pytest, sys; pytest.main(['-q', sys.argv[1]])", tmp_path)


def last_stand(hit):
    if not hit.hp:
        hit.edit(Health).hp = 1


def second_phase(hit):
    if not hit.hp:
        hit.add(Health(1, 50))


@pytest.mark.parametrize("step", [last_stand, second_phase])
@pytest.mark.parametrize("hits", [1, 3])
def test_a_step_may_set_hit_points_after_the_hit_has_taken_them(combat, step, hits):
    combat.steps.insert("not yet", step, after="hit_points")
    boss = esper.create_entity(Health(9))
    odds = combat.odds(boss, "1d20 dark", hits=hits)
    assert (odds.kill, odds.down, max(odds.hp_lost), hp(boss)) == (0, 0, 8, 9)
    hit = combat.hit(boss, "15 dark")
    assert (hit.killed, hit.hp_lost, combat.drain()[0].hp_lost, hp(boss)) == (False, 8, 8, 1)
    assert [(line.before, line.after) for line in hit.lines if line.measure == "hit points"] == [(9, 0), (0, 1)]


def test_hit_points_that_a_step_set_are_undone_with_its_hit(combat):
    combat.steps.insert("not yet", last_stand, after="hit_points")
    combat.steps.insert("broken", lambda hit: 1 / 0, after="wear")
    boss = esper.create_entity(Health(9))
    with pytest.raises(ZeroDivisionError):
        combat.hit(boss, "15 dark")
    assert hp(boss) == 9


def test_a_step_that_uses_a_setter_too_late_is_refused_and_not_overwritten(scathe_world):
    class Fighter:
        points = 9
        hp = property(lambda self: self.points, lambda self, hp: setattr(self, "points", hp))

    combat = Combat(health=bind(Fighter))
    combat.steps.insert("not yet", lambda hit: setattr(hit.edit(Fighter), "hp", 1), after="hit_points")
    boss = esper.create_entity(fighter := Fighter())
    with pytest.raises(ScatheError, match="do that before hit_points"):
        combat.hit(boss, "15 dark")
    assert fighter.hp == 9


def test_the_key_of_a_modifier_added_by_hand_ignores_case(combat):
    orc = esper.create_entity(Modifiers([Modifier(name="Lucky Charm", to_hit=1)]))
    assert combat.remove_modifier(orc, "Lucky Charm")


@pytest.mark.parametrize("name", ["hit_points", "death", "healing", "wear"])
def test_a_step_that_only_calls_the_one_it_replaces_changes_nothing(scathe_world, name):
    def fight(combat):
        targets = [
            esper.create_entity(Health(20), *more) for more in ([], [Age(1, 2)], [Durability(3), Traits("object")])
        ]
        hits = [combat.hit(target, "7 slashing + 2 life + 5 age") for target in targets]
        return [(hit.hp_lost, hit.explain()) for hit in hits]

    wrapped = Combat(seed=1)
    old = wrapped.steps[name]
    wrapped.steps.replace(name, lambda hit: old(hit))
    assert fight(wrapped) == fight(Combat(seed=1))

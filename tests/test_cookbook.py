"""Each recipe in docs/abilities.md, loaded as it is written there."""

import re
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

from scathe import Abilities, Bestiary, Damaged, Defence, Traits, Weapon
from scathe.components.names import tidy
from scathe.game.encounter import Encounter, Strike, load_scene
from tests.game.encounter.stage import DUMMY, act, staged
from tests.systems.rules.stage import Stage

PAGE = (Path(__file__).parents[1] / "docs/abilities.md").read_text(encoding="utf-8")
RECIPES = {
    "test_" + re.sub(r"\W+", "_", tidy(title)): text
    for title, text in re.findall(r"^#{2,3} ([^\n]+)\n\n```toml\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
}


class Kitchen(Stage):
    def __init__(self, path):
        self.path = path
        super().__init__(Bestiary.load(path, rules="plain"))

    def arm(self, name):
        return self.bestiary.action(name).weapon

    def spawn(self, kind):
        return self.store.create(*self.bestiary[kind].components())


@pytest.fixture
def fight(request, tmp_path, scathe_world):
    """A fight with the recipe whose title is the test's name."""
    (path := tmp_path / "mine.toml").write_text(RECIPES[request.node.name])
    yield (kitchen := Kitchen(path))
    assert kitchen.unrolled() == {}


def test_there_are_twenty_recipes_after_the_first_status_and_each_has_a_test():
    assert len(RECIPES) == 21 and set(RECIPES) <= set(globals())


def test_a_first_status(fight):
    assert len(fight.path.read_text().splitlines()) <= 10
    with Encounter(load_scene("cultist v 2 goblins", data=[fight.path]), seed=2, private=True) as arena:
        arena.run()
        assert "rot" in {getattr(entry.event, "status", "") for entry in arena.log}


def test_life_steal(fight):
    attacker = fight.creature(Abilities("leeching"), Weapon(12), hp=1, of=9)
    fight.roll(attack=[15]).attack(attacker, fight.creature())
    assert fight.hp(attacker) == 4


def test_thorns(fight):
    assert fight.lost(fight.roll(damage=[3]).swing(Weapon(1), at=fight.creature(Abilities("spiny"))).source) == 3


def test_regeneration_that_fire_stops(fight):
    fight.hit(troll := fight.creature(Abilities("regrowing")), "10 fire")
    fight.advance(3)
    assert fight.lost(troll) == 7


def test_a_poison_that_stacks_and_wears_off_a_stack_at_a_time(fight):
    target = fight.swing(fight.arm("stinger")).target
    fight.advance(9)
    assert fight.lost(target) == 1 + 6 + 4 + 2


def test_a_chance_to_stun(fight):
    odds = fight.attack_odds(fight.creature(fight.arm("flail")), fight.creature())
    assert odds.statuses == {"stunned": odds.hit / 4}


def test_a_web_to_struggle_out_of(fight):
    target = fight.roll(save=[12]).swing(fight.arm("web"), at=fight.creature(Defence(saves={"str": 3}))).target
    fight.roll(save=[8]).advance()
    assert not fight.can_move(target)
    fight.roll(save=[9]).advance()
    assert fight.can_move(target)


def test_a_shield_of_temporary_hit_points(fight):
    assert fight.hit(fight.swing(fight.arm("barrier"), face=None).target, 10).hp_lost == 2


def test_rage(fight):
    fight.attack(berserker := fight.creature(Weapon(10)), berserker, weapon=fight.arm("rage"))
    assert fight.roll(attack=[15]).attack(berserker, fight.creature()).dealt == 15
    assert fight.hit(berserker, "10 slashing").dealt == 5


def test_a_hex(fight):
    target = fight.swing(fight.arm("hex"), at=fight.creature(Weapon(1))).target
    assert fight.attack_odds(target, fight.creature(Defence(11))).hit == Fraction(1, 4)
    assert fight.hit(target, "4 magic").dealt == 6


def test_a_flaming_enchantment_for_any_weapon(fight):
    hit = fight.roll(damage=[4]).swing(Weapon("5 blunt"), Abilities("flame tongue"))
    assert (hit.types, hit.amounts) == (("blunt", "fire"), [5, 4])


def test_a_werewolf_that_only_silver_hurts(fight):
    wolf = fight.creature(Abilities("lycanthrope"))
    swings = [fight.roll(damage=[4]).swing(fight.arm(name), at=wolf) for name in ("scimitar", "silver sword")]
    assert [hit.dealt for hit in swings] == [0, 5]


def test_a_golem_that_neither_sleeps_nor_burns(fight):
    golem = fight.spawn("automaton")
    assert [bool(fight.afflict(golem, name)) for name in ("asleep", "burning", "prone")] == [False, False, True]


def test_a_blade_against_the_undead(fight):
    assert fight.lost(fight.swing(fight.arm("dawnblade")).target) == 8
    skeleton = fight.creature(Traits("undead"))
    fight.roll(damage=[3, 4]).swing(fight.arm("dawnblade"), at=skeleton)
    assert fight.lost(skeleton) == 15


def test_a_finishing_blow(fight):
    axe = fight.arm("headsman's axe")
    assert [fight.swing(axe, at=fight.creature(hp=hp, of=100)).killed for hp in (30, 29)] == [False, True]


def test_a_creature_that_explodes_when_it_dies(fight):
    hit = fight.roll(damage=[2, 3, 4], save=[12]).swing(Weapon(5), at=fight.creature(Abilities("volatile"), hp=5))
    assert fight.lost(hit.source) == 4


def test_stronger_with_each_kill(fight):
    reaver = fight.creature(Abilities("bloodthirsty"), Weapon(5))
    assert [fight.roll(attack=[15]).attack(reaver, fight.creature(hp=1)).dealt for _ in range(3)] == [5, 6, 7]


def test_an_antidote(fight):
    fight.afflict(patient := fight.creature(hp=1, of=20), "venom")
    fight.roll(damage=[2]).use(patient, fight.bestiary.action("antidote"))
    assert (fight.hp(patient), fight.statuses(patient)) == (3, {})
    fight.use(patient, fight.bestiary.action("potion"))
    assert fight.hp(patient) == 15


def on_a_map(fight, map, **marks):
    tables = tomllib.loads(fight.path.read_text())
    tables["creatures"] = tables.get("creatures", {}) | {"dummy": DUMMY}
    return staged(map, rules="plain", tables=tables, **marks)


def test_a_breath_that_recharges(fight):
    arena = on_a_map(fight, "..... Wab.. .....", W={"changes": {"weapon": "frost cone"}}, a={}, b={})
    events = act(arena, 1, Strike(2), damage=[1, 2, 3, 4], save=[12, 13])
    assert [event.dealt for event in events if isinstance(event, Damaged)] == [10, 5]
    assert list(arena.waiting(1)) == ["frost cone"]


def test_claw_claw_bite(fight):
    arena = on_a_map(fight, "Oa", O="owlbear", a={})
    events = act(arena, 1, Strike(2, routine=1), attack=[10] * 3, damage=[1, 2, 9])
    hits = [(event.weapon, event.dealt) for event in events if isinstance(event, Damaged)]
    assert hits == [("claws", 1), ("claws", 2), ("beak", 9)]


def test_a_boss_with_two_phases(fight):
    boss = fight.spawn("tyrant")
    assert [fight.hit(boss, amount).hp_lost for amount in (51, 25, 5)] == [51, 5, 5]
    assert fight.roll(attack=[15]).attack(boss, fight.creature()).dealt == 15

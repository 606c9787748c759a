"""Each recipe in docs/abilities.md, loaded as it is written there."""

import re
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

from scathe import Abilities, Attributes, Bestiary, Damaged, Defence, Traits, Weapon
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
        super().__init__(Bestiary.load(path, rules="plain"), nearby=self.within)
        # By entity, its cell in a row and its side.
        self.places = {}

    def within(self, entity, cells, whom):
        x, side = self.places[entity]
        near = {
            one: "friends" if its == side else "enemies"
            for one, (at, its) in self.places.items()
            if abs(at - x) <= cells
        }
        return [one for one in near if whom in ("everyone", near[one])]

    def placed(self, x, side, *components, **options):
        self.places[entity := self.creature(*components, **options)] = x, side
        return entity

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


def test_each_recipe_has_a_test():
    assert len(RECIPES) == 34 and set(RECIPES) <= set(globals())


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


def test_a_death_burst(fight):
    bomb = fight.placed(0, "imps", Abilities("volatile"), hp=5)
    others = fight.placed(1, "imps"), fight.placed(2, "heroes"), fight.placed(3, "heroes")
    fight.roll(damage=[2, 3, 4], save=[11, 12]).hit(bomb, 5, source=others[2])
    assert list(map(fight.lost, others)) == [9, 4, 0]


def test_an_aura(fight):
    imp = fight.placed(0, "imps", Abilities("smouldering"))
    others = fight.placed(1, "imps"), fight.placed(-1, "heroes"), fight.placed(2, "heroes")
    fight.roll(damage=[5, 2]).advance(2)
    assert list(map(fight.lost, (imp, *others))) == [0, 0, 7, 0]


def test_a_last_stand(fight):
    orc = fight.creature(Abilities("relentless"), hp=5)
    assert (fight.hit(orc, 9).killed, fight.hp(orc)) == (False, 1)
    fight.rest(orc)
    assert [fight.hit(orc, 9).killed for _ in range(2)] == [False, True]


def test_a_riposte(fight):
    fencer, thug = fight.creature(Abilities("en garde"), Weapon(6)), fight.creature(Weapon(3))
    fight.roll(attack=[15]).attack(thug, fencer)
    fight.roll(attack=[2, 15]).attack(thug, fencer)
    assert (fight.lost(fencer), fight.lost(thug)) == (3, 6)


def test_a_grapple(fight):
    hit = fight.swing(fight.arm("tentacle"))
    fight.roll(save=[12]).advance()
    assert not fight.can_move(hit.target)
    fight.hit(hit.source, fight.hp(hit.source))
    assert fight.can_move(hit.target)


def test_pack_tactics(fight):
    wolf = fight.creature(Abilities("pack tactics"), Weapon(1))
    prey = [fight.creature(Defence(11), Attributes(enemies_adjacent=count)) for count in (1, 2)]
    assert [fight.attack_odds(wolf, one).hit for one in prey] == [Fraction(1, 2), Fraction(3, 4)]


def test_a_charge(fight):
    fight.roll(damage=[3, 4], save=[10])
    targets = [fight.swing(fight.arm("tusks"), Attributes(moved=cells)).target for cells in (3, 4)]
    assert [(fight.lost(one), list(fight.statuses(one))) for one in targets] == [(5, []), (12, ["prone"])]


def test_a_sneak_attack_once_a_turn(fight):
    rogue, flanked = fight.creature(Abilities("sneaky"), Weapon(1)), fight.creature(Attributes(enemies_adjacent=2))
    fight.roll(attack=[15]).attack(rogue, fight.creature())
    lost = []
    for only in ([rogue], [rogue], None, None):
        fight.roll(attack=[15, 15], damage=[3, 5])
        fight.attack(rogue, flanked)
        fight.attack(rogue, flanked)
        fight.advance(turns=1, only=only)
        lost.append(fight.lost(flanked))
    assert lost == [10, 20, 30, 40]


def test_magic_resistance(fight):
    satyr = fight.creature(Abilities("magic resistance"))
    halved = [fight.odds(satyr, "8 fire check 11", spell=spell).hp_lost[4] for spell in (False, True)]
    assert halved == [Fraction(1, 2), Fraction(3, 4)]


def test_a_mark_that_the_next_attack_spends(fight):
    target = fight.creature()
    for better_face, lands in ((15, True), (3, False)):
        fight.afflict(target, "marked")
        assert fight.roll(attack=[2]).swing(Weapon(1), face=better_face, at=target).landed == lands
        assert fight.statuses(target) == {}


def test_one_save_with_two_results(fight):
    fight.roll(save=[12, 13], damage=[3, 4])
    targets = [fight.swing(fight.arm("thunderclap"), face=None).target for _ in range(2)]
    assert [(fight.lost(one), fight.can_act(one)) for one in targets] == [(7, False), (0, True)]


def test_a_poison_for_a_share_of_the_maximum(fight):
    victims = fight.creature(hp=55), fight.creature(hp=8)
    for victim in victims:
        fight.afflict(victim, "wasting")
    fight.advance(5)
    assert list(map(fight.lost, victims)) == [15, 3]


def test_life_drain_over_time(fight):
    witch, victim = fight.creature(hp=1, of=30), fight.creature(hp=10)
    fight.afflict(victim, "siphoned", source=witch)
    fight.advance(2)
    assert (fight.hp(victim), fight.hp(witch)) == (2, 9)


def test_spell_slots(fight):
    mage, target = fight.creature(), fight.creature()
    for name in ("scorch", "freeze", "meditate"):
        fight.learn(mage, name)
    fight.roll(attack=[15, 15])
    assert [bool(fight.use(mage, spell, target)) for spell in ("scorch", "freeze", "scorch")] == [True, True, False]
    fight.use(mage, "meditate")
    assert (fight.lost(target), fight.attribute(mage, "slots")) == (14, 2)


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

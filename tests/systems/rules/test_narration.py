"""A log that is fit to show a player."""

import pickle

import pytest

from scathe import (
    Abilities,
    Announced,
    Armour,
    Bestiary,
    Combat,
    Defence,
    Effect,
    Event,
    FileError,
    Health,
    Injury,
    MemoryStore,
    Missed,
    Narrator,
    Noun,
    Resistance,
    Rulebook,
    ScatheError,
    Traits,
    Weapon,
    Wording,
    Wound,
)
from scathe.game.encounter import Encounter, SetHitPoints, Strike, Use, load_scene
from tests.systems.rules.stage import Stage

RATS = Noun("the rats", plural=True)
HEX = {
    "tick": "2 dark",
    "turns": 1,
    "starts": "{source} {source:hexes|hex} {target}.",
    "ticks": "The hex gnaws {target} for {amount}.",
    "stops": "The hex lifts from {target}.",
}


class Game(Stage):
    def __init__(self, other="the orc", *components, hp=1000, **statuses):
        super().__init__(store=MemoryStore(), statuses=statuses)
        self.you, self.other = self.creature(hp=900, of=1000), self.creature(*components, hp=hp, of=1000)
        self.name = {self.other: other}.get

    def log(self, wording=None):
        return Narrator(you=self.you, name=self.name, wording=wording).lines(self.drain())


def test_hits_that_a_step_cancels_are_left_out():
    game = Game()
    game.steps.insert("invincible", lambda hit: hit.cancel("it is invincible"), before="armour")
    for _ in range(56):
        game.hit(game.you, "1 blunt", source=game.other)
    assert game.log() == []


def test_healing_for_nothing_a_renewal_and_harmless_ground_are_left_out():
    game = Game("the imp", Resistance(fire=100))
    game.heal(game.other, 5), game.afflict(game.you, "prone"), game.afflict(game.you, "prone")
    game.hit(game.other, "3 fire", cause="lava"), game.hit(game.other, "3 fire", source=game.you)
    assert game.log() == ["You are knocked prone.", "You hit the imp for no damage (immune to fire)."]


def test_a_status_is_an_adjective_only_where_that_is_declared():
    game = Game(stun={"turns": 1}, lacerated={"turns": 1, "tick": "1 bleed"}, soggy={"turns": 1})
    for status in "stun", "lacerated", "soggy":
        game.afflict(game.you, status, source=game.other)
    game.advance()
    assert game.log(Wording(names={"soggy": {"adjective": True}})) == [
        "You gain the stun status.",
        "You gain the lacerated status.",
        "You are soggy.",
        "You take 1 bleed (lacerated).",
        "You lose the stun status.",
        "You lose the lacerated status.",
        "You are no longer soggy.",
    ]


def test_a_thing_is_destroyed_and_not_killed():
    game = Game(Noun("the potion", thing=True), hp=1)
    game.hit(game.other, "1 blunt", source=game.you)
    assert game.log()[-1] == "You destroy the potion."


def test_bleeding_injuries_are_one_line_and_the_events_are_unchanged():
    game = Game("the orc", Wound([Injury(part, "bleeding") for part in ("head", "torso", "left arm")]))
    game.advance()
    (line,) = Narrator(name=game.name).sentences(game.drain())
    assert (line.text, [event.dealt for event in line.events]) == ("The orc bleeds for 3.", [1, 1, 1])


def test_a_repeated_sentence_is_counted():
    miss, shout = Missed(1, 2, (), ""), Announced(1, 2, "Ha!")
    assert Narrator(you=1).lines([miss, miss, miss, shout, miss]) == ["#2 misses you. (x3)", "Ha!", "#2 misses you."]
    assert Narrator(wording=Wording(events={"Missed": ""})).lines([miss, shout, miss, shout]) == ["Ha! (x2)"]


def test_a_cause_keeps_its_caster():
    game = Game("the mage")
    game.hit(game.you, "6 fire", source=game.other, cause="Firebolt")
    game.hit(game.other, "6 fire", source=game.other, cause="Firebolt")
    assert game.log() == ["You take 6 fire from the mage's Firebolt.", "The mage takes 6 fire from its own Firebolt."]


@pytest.mark.parametrize(
    "name", ["\x1b[31morc\x1b[0m", "\x06\xff\x01\x01orc\x08", "👩\u200d🚀", "می\u200cخور", "{target}", "a\u00a0b"]
)
def test_a_name_appears_unchanged(name):
    assert Missed(1, 2, (), "").text(you=2, name=lambda _: name) == f"You miss {name}."


def test_a_noun_says_how_it_starts_a_sentence():
    red = Noun("\x1b[31mthe orc", capital="\x1b[31mThe orc")
    assert Missed(1, 2, (), "").text(name=lambda _: red) == "\x1b[31mThe orc misses \x1b[31mthe orc."
    assert vars(pickle.loads(pickle.dumps(red))) == vars(red)
    with pytest.raises(ScatheError, match="plural must be True or False"):
        Noun("rats", plural="yes")


def test_text_from_a_file_is_made_harmless_and_keeps_its_joiners(tmp_path):
    (data := tmp_path / "data.toml").write_text('[creatures."می\u200cخور"]\nhp = 3', encoding="utf-8")
    assert "می\u200cخور" in Bestiary.load(data)
    (scene := tmp_path / "scene.toml").write_text(
        'map = "..."\nfighters = [{ kind = "orc", side = "a", at = [0, 0], name = "Gr\\u001b[2J\\nub" },'
        ' { kind = "orc", side = "b", at = [2, 0] }]'
    )
    with Encounter(load_scene(scene), seed=1) as fight:
        assert fight.name(1) == "Gr [2J ub"
    assert Event.from_plain(Announced(1, None, "a\x1b[2J\nb\u202e").plain()).text() == "A [2J b "


def test_colour_codes_from_the_games_own_code_are_kept():
    red, game = "\x1b[31mlava\x1b[0m", Game("the mage")
    game.steps.insert("shout", lambda hit: hit.announce(red), before="armour")
    game.hit(game.you, "6 fire", cause=red)
    assert game.log() == [f"You take 6 fire from {red}.", red]


def test_a_weapons_name_is_made_harmless_where_it_is_a_cause():
    game = Game("the mage")
    game.blast([game.you], Weapon(name="a\x1b[2Jxe", effects=[Effect(damage="6 fire")]))
    assert game.log() == ["You take 6 fire from a [2Jxe."]


@pytest.mark.parametrize(
    ("noun", "lines"),
    [
        (
            RATS,
            ["The rats take 1 blunt.", "You take 1 blunt from the rats' bite.", "The rats hit themselves for 1 blunt."],
        ),
        (
            Noun("the mice", plural=True),
            [
                "The mice take 1 blunt.",
                "You take 1 blunt from the mice's bite.",
                "The mice hit themselves for 1 blunt.",
            ],
        ),
        (
            Noun("Bors", possessive="Bors'"),
            ["Bors takes 1 blunt.", "You take 1 blunt from Bors' bite.", "Bors hits itself for 1 blunt."],
        ),
    ],
)
def test_a_noun_declares_its_number_and_its_possessive(noun, lines):
    game = Game(noun)
    game.hit(game.other, "1 blunt")
    game.hit(game.you, "1 blunt", source=game.other, cause="bite")
    game.hit(game.other, "1 blunt", source=game.other)
    assert game.log() == lines


@pytest.mark.parametrize(
    ("name", "line"),
    [("gladius", "Your gladius is destroyed."), (Noun("sai", plural=True), "Your sai are destroyed.")],
)
def test_gear_is_plural_only_where_that_is_declared(name, line):
    game = Game()
    game.store.add(game.you, weapon := Weapon("1 slashing", name=name, durability=1))
    game.save()
    game.wear_down(game.you, 1, item=weapon)
    assert game.log()[-1] == line


def test_gear_in_data_has_its_article():
    with Encounter(load_scene("knight v skeleton(weapon=bow)"), seed=1) as fight:
        lines = {}
        while len(lines) < 2:
            fight.do(SetHitPoints(1, 20))
            entries = fight.do(Use(1, "potion") if fight.current.id == 1 else Strike(1))
            lines[entries[0].event.gear] = Narrator(name=fight.name).lines(entry.event for entry in entries)[0]
    assert lines == {"potion": "The knight uses a potion.", "bow": "The skeleton aims a bow at the knight."}


def test_a_status_has_its_own_sentences_which_survive_being_stored():
    game = Game(hexed=HEX)
    game.afflict(game.other, "hexed", source=game.you)
    game.advance()
    events = game.drain()
    for told in events, [Event.from_plain(event.plain()) for event in events]:
        assert [event.text(you=game.you, name=game.name) for event in told] == [
            "You hex the orc.",
            "The hex gnaws the orc for 2.",
            "The hex lifts from the orc.",
        ]
    wording = Wording(events={"Afflicted.hexed": "Hexed!", "Damaged": "Ouch.", "Recovered": ""})
    assert Narrator(name=game.name, wording=wording).lines(events) == ["Hexed!", "The hex gnaws the orc for 2."]


def test_a_status_that_heals_each_turn_has_its_own_sentence():
    mending = {"triggers": [{"when": "turn", "heal": 2}], "ticks": "{target} {target:knits|knit} {amount}."}
    game = Game("the troll", Abilities("mending"), hp=5, mending=mending)
    game.advance()
    assert game.log() == ["The troll knits 2."]


def test_a_bad_sentence_of_a_status_is_refused_with_the_rulebook():
    with pytest.raises(FileError, match=r"statuses\.hexed\.stops: unknown field 'amount'"):
        Rulebook.load().extend(statuses={"hexed": {"stops": "{amount}"}})


def test_thorns_life_steal_and_regeneration_are_told():
    game = Game("the thing", Abilities("thorny", "vampiric", "regenerating"), hp=50)
    game.roll(attack=[15, 15]).attack(game.you, game.other, weapon=Weapon("3 slashing"))
    bite = game.attack(game.other, game.you, weapon=Weapon("7 piercing"))
    game.advance()
    assert game.log() == [
        "You hit the thing for 3 slashing.",
        "You take 2 piercing from the thing's thorns.",
        "The thing hits you for 7 piercing.",
        "The thing drains 3 hit points.",
        "The thing regenerates 5.",
    ]
    assert [line.text for line in bite.lines[-3:]] == ["on the source:", "50% of the 7 hit points taken", "3 healing"]


def test_stacks_are_told_and_explain_their_tick():
    game = Game()
    game.afflict(game.you, "venom"), game.afflict(game.you, "venom")
    assert game.log() == ["Venom spreads through you.", "Venom spreads through you (2 stacks)."]
    game.advance()
    (tick,) = game.drain()
    assert (tick.text(you=game.you), tick.lines[0].text) == (
        "You suffer 4 poison from the venom.",
        "venom has 2 stacks",
    )


def test_saves_and_temporary_hit_points_are_told():
    game = Game("the mage", Defence(0))
    game.add_modifier(game.you, "barrier", absorbs=5)
    game.hit(game.you, "3 blunt", source=game.other), game.hit(game.you, "3 blunt", source=game.other)
    game.roll(save=[20, 20], attack=[15]).blast([game.you], "8 dark check", source=game.other, cause="gloom")
    game.attack(game.other, game.you, weapon=Weapon(effects=[Effect(status="stunned", save=11)]))
    assert game.log() == [
        "The mage hits you, but temporary hit points absorb all 3.",
        "The mage hits you for 1 blunt (temporary hit points take 2).",
        "Your barrier wears off.",
        "You take 4 dark from the mage's gloom, after a save.",
        "The mage hits you.",
        "You make the save against being stunned.",
    ]


@pytest.mark.parametrize(
    "damage, percent, ending", [("1d2-2", 0, " for no damage."), ("5", -100, " for no damage."), ("0", 0, ".")]
)
def test_a_blow_that_comes_to_nothing_says_so_unless_it_never_had_damage(damage, percent, ending):
    combat = Combat("plain", seed=1, store=MemoryStore())
    attacker, target = combat.store.create(Health(9), Weapon(damage)), combat.store.create(Health(9))
    combat.add_modifier(attacker, "feeble", damage_percent=percent)
    combat.drain()
    combat.attack(attacker, target)
    assert [event.text() for event in combat.drain()] == [f"#1 hits #2{ending}"]


@pytest.mark.parametrize(
    ("components", "damage", "ending"),
    [
        ([Resistance(fire=100)], "4 slashing + 6 fire", "4 slashing (immune to fire)."),
        ([Resistance(fire=50, cold=50)], "1 fire + 4 cold", "2 cold (resists fire and cold)."),
        ([Resistance(piercing=-50)], "4 lightning", "6 lightning (vulnerable to lightning)."),
        ([Resistance(fire=50)], "4 intense fire", "4 fire."),
        ([Traits("undead")], "4 poison", "no damage (immune to poison)."),
        ([Armour(24)], "8 slashing", "no damage (armour takes 8 and drops to 16)."),
        (
            [Armour(9), Resistance(slashing=50, fire=-100)],
            "8 slashing + 2 fire",
            "4 fire (resists slashing; vulnerable to fire; armour takes 4 and drops to 5).",
        ),
    ],
)
def test_one_line_tells_resistance_and_armour_even_from_a_replay(components, damage, ending):
    game = Game("the imp", *components)
    game.hit(game.other, damage, source=game.you)
    (event,) = game.drain()
    for told in event, Event.from_plain(event.plain(explained=True)), pickle.loads(pickle.dumps(event)):
        assert told.text(you=game.you, name=game.name) == f"You hit the imp for {ending}"


def test_an_event_that_was_stored_without_its_explanation_tells_the_totals():
    game = Game("the imp", Armour(9), Resistance(slashing=50))
    game.hit(game.other, "8 slashing", source=game.you)
    assert Event.from_plain(game.drain()[0].plain()).text().endswith("no damage (4 resisted; armour takes 4).")


def test_armour_that_is_not_used_up_only_says_what_it_took():
    combat = Combat("roguelike", store=MemoryStore())
    combat.hit(combat.store.create(Health(9), Armour(2)), 5)
    assert Narrator().lines(combat.drain()) == ["#1 takes 3 (armour takes 2)."]


def test_a_wordings_sentence_tells_defences_only_where_it_asks():
    game = Game("le diablotin", Armour(9), Resistance(fire=100))
    game.hit(game.other, "2 slashing + 2 fire", source=game.you)
    events, released = game.drain(), "{target} {absorbed:est protégé|est indemne}{shielded: ({shielded})|}."
    assert Narrator(name=game.name, wording=Wording(events={"Damaged": released})).lines(events) == [
        "Le diablotin est protégé."
    ]
    asking = Wording(events={"Damaged": "Rien{defences}."}, words={"defence.immune": "immunisé", "defence.pool": ""})
    assert Narrator(wording=asking).lines(events) == ["Rien (immunisé)."]
    game.blast([game.other], Weapon("1 fire + 9 blunt", hits="Bonk{defences}!"))
    assert game.log() == ["Bonk (immune to fire; armour takes 4 and drops to 3)!"]


def test_a_sentence_of_a_weapon_or_a_status_gets_the_defences_at_its_end():
    rules = Combat().rules.extend(statuses={"lit": {"tick": "4 fire", "ticks": "Crackle"}})
    combat = Combat(rules, store=MemoryStore())
    imp, newt = (combat.store.create(Health(9), Resistance(fire=percent)) for percent in (100, 50))
    combat.blast([imp], Weapon("1 slashing + 4 fire", hits="Flames lick {target}!"))
    combat.afflict(newt, "lit")
    combat.advance()
    assert Narrator().lines(combat.drain())[::2] == ["Flames lick #1 (immune to fire)!", "Crackle (resists fire)"]


def test_natural_reduction_is_told():
    combat = Combat("roguelike", store=MemoryStore())
    combat.hit(combat.store.create(Health(9), Defence(reduction=1), Armour(2)), "5 blunt")
    assert Narrator().lines(combat.drain()) == ["#1 takes 2 blunt (reduction takes 1; armour takes 2)."]


def test_armour_that_breaks_is_told_unless_the_blow_kills():
    game = Game("the orc", Armour(2), hp=5)
    game.hit(game.other, "3 slashing", source=game.you), game.hit(game.other, "4 slashing", source=game.you)
    assert game.log()[1:] == ["The orc's armour breaks.", "You hit the orc for 4 slashing.", "You kill the orc."]
    game = Game("the orc", Armour(2), hp=5)
    game.hit(game.other, "7 slashing", source=game.you)
    assert game.log() == ["You hit the orc for 5 slashing (armour takes 2 and drops to 0).", "You kill the orc."]


def test_a_marker_that_an_ability_keeps_for_itself_is_not_told_unless_the_game_words_it():
    shy = {"triggers": [{"when": "hurt", "status": "startled"}, {"when": "turn", "heal": 1, "unless": "startled"}]}
    for marker, wording, told in (
        ({}, None, []),
        ({}, Wording(events={"Afflicted.startled": "Eek!"}), ["Eek!"]),
        ({"starts": "Eek!", "stops": "Phew."}, None, ["Eek!", "Phew."]),
        ({"dodge": 1}, None, ["The orc gains the startled status.", "The orc loses the startled status."]),
    ):
        game = Game("the orc", Abilities("shy"), shy=shy, startled={"turns": 1, **marker})
        game.hit(game.other, "1 slashing"), game.advance()
        assert game.log(wording) == ["The orc takes 1 slashing.", *told]

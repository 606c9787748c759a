"""The window shows the module behind it: a fighter's components, and the four systems."""

import copy
import random

import esper
import tomli_w
from msgspec import Struct
from msgspec.structs import astuple

from scathe import Combat
from scathe import components as exported
from scathe.components import Armour, Burning, Chilled, Health, Resistance, Weapon, Wound
from scathe.components.base import recheck
from scathe.components.statuses import Timer
from scathe.game.arena.draw.inspector import _threat
from scathe.game.arena.fight import components
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import BAD, SOFT
from scathe.game.encounter import Encounter, Move, Strike, Wait, load_scene
from scathe.systems import steps
from scathe.systems.core.store import bookmark_world
from scathe.systems.data.codec import defaults_of
from scathe.systems.log.wording_file import shipped
from tests.game.arena.test_understand import POST
from tests.game.encounter.random_data import data_file, with_characters

SCENES = {"opening": "standard", "ambush": "standard", "2 knights v 2 trolls": "larp"}


def made_by(lines):
    """Run the Python in an empty esper world, and return the components of the entity that it makes."""
    come_back = bookmark_world()
    esper.switch_world("typed in")
    try:
        exec("\n".join(lines), {})
        ((entity, _),) = esper.get_component(exported.Defence) or esper.get_component(Health)
        return {type(one): one for one in esper.components_for_entity(entity)}
    finally:
        come_back()
        esper.delete_world("typed in")


def held_by(fight, id):
    """Copies of its components, without the clock's bookkeeping."""
    held = {type(one): copy.deepcopy(one) for one in fight.world.store.components(fight.entity(id))}
    for timer in (timer for one in held.values() for timer in timers_in(one)):
        for field in set(components.BOOKKEEPING).intersection(timer.__struct_fields__):
            setattr(timer, field, defaults_of(type(timer))[field])
        recheck(timer)
    return held


def timers_in(value):
    if isinstance(value, Timer):
        yield value
    fields = astuple(value) if isinstance(value, Struct) else value.pieces if isinstance(value, Armour) else value
    for one in fields if isinstance(fields, list | tuple) else ():
        yield from timers_in(one)


def python_on_screen(player):
    text = player.screen
    start = text.index("esper.create_entity(")
    imports = text[text.index("import esper from scathe import") : start].split(" from ")
    return [imports[0], f"from {imports[1]}", text[start : text.index("  # and", start)]]


def test_the_python_in_the_components_tab_makes_the_fighter_as_it_is_now(staged):
    gear = "changes = { resistance = { cold = 50 } }"
    player = staged("P...x", P=f"knight;chill = 2;statuses = {{ burning = 9 }};{gear}", x=POST)
    player.click("Components")
    assert "docs/tutorial.md" in player.screen and "scathe list components" in player.screen and not player.flaws()
    before = made_by(python_on_screen(player))
    player.fight.combat.hit(player.fight.entity(1), "1 bleed")
    player.press("space")
    player.await_go()
    after, held = made_by(python_on_screen(player)), held_by(player.fight, 1)
    assert {Health, Weapon, Resistance, Armour, Burning, Chilled} <= before.keys() and Wound not in before
    assert Wound in after and after[Health].hp < before[Health].hp
    assert after == {kind: held[kind] for kind in after}
    assert all(kind.__name__ in player.screen for kind in held)
    player.press("i")
    whole = made_by("".join(row.cells) for row in player.arena.dialog.rows)
    assert whole == {kind: held[kind] for kind in whole}
    assert {kind.__name__ for kind in held.keys() - whole.keys()} <= {"Identity", "Surroundings"}
    assert not player.flaws()
    player.press("esc", "j")
    assert "create_entity" not in player.screen


def fights(tmp_path):
    """Some shipped scenes and some random data, each a few goes in."""
    scenes = [load_scene(name, rules=rules) for name, rules in SCENES.items()]
    for seed in range(2):
        (data := tmp_path / "data.toml").write_text(tomli_w.dumps(with_characters(data_file(seed), seed)), "utf-8")
        scenes.append(load_scene("newt + moth v crab + wisp", data=[data]))
    for scene in scenes:
        fight, dice = Encounter(scene, seed=1, private=True, history=False), random.Random(1)
        for _ in range(60):
            if fight.current:
                fight.do(any_attack(fight, dice))
        yield fight


def any_attack(fight, dice):
    """Or else a step towards an enemy. The AI would take far longer to choose."""
    enemies = [one for one in fight.standing if one.side != fight.current.side]
    options = [one for enemy in enemies for one in fight.options(enemy.id) if not one.why_not]
    if strikes := [one.command for one in options if isinstance(one.command, Strike)]:
        return dice.choice(strikes)
    path = fight.approach(enemies[0].at, 1)
    return Move(path[-1]) if path else Wait()


def test_the_python_makes_any_fighter_in_the_middle_of_any_fight(tmp_path):
    for fight in fights(tmp_path):
        for fighter in fight.fighters[:6]:
            calls = components.calls(fight, fighter.id)
            made = made_by("".join(row.cells) for row in components.program(calls))
            assert made == {kind: one for kind, one in held_by(fight, fighter.id).items() if calls[kind]}
            assert {kind.__name__ for kind in calls if not calls[kind]} <= {"Identity", "Skills", "Surroundings"}


def test_the_python_reads_like_the_tutorials(staged):
    player = staged("P.x", P="knight", x='scarecrow;changes = { damage = "1d6 slashing" }')
    player.fight.combat.hit(player.fight.entity(2), "1 dark inflicts burning", source=player.fight.entity(1))
    player.fight.combat.advance()
    calls = components.calls(player.fight, 2)
    assert calls[Weapon].startswith('Weapon("1d6 slashing"') and calls[Burning] == "Burning(left=20_000_000)"
    assert "Skills()" not in calls.values()


def test_only_a_threat_that_can_harm_is_red(staged):
    for damage, colour in (("1 slashing", SOFT), ("1 fire", BAD)):
        player = staged("Px", P="knight", x=f'scarecrow;changes = {{ damage = "{damage}", speed = 10 }}')
        player.hover(2)
        assert _threat(Preview.of(player.arena))[0].colour == colour


def test_a_replay_has_no_components_tab(staged):
    player = staged("Px", P="knight", x=POST)
    player.press("space", "o", "f")
    player.choose("Watch this fight again")
    assert "Components" not in player.screen and "Health" in player.screen


def test_a_hits_dice_are_grouped_under_the_four_systems(staged):
    hero = 'knight;changes = { damage = "20 fire", to_hit = 99 }'
    player = staged("Pc.x", P=hero, c="crate;statuses = {}", x=POST)
    player.arena.do(Strike(2))
    player.arena.explain(0 if "hit" in player.arena.log.lines[0].text else 1)
    player.window.draw()
    headings = [row.cells[0].strip() for row in player.arena.dialog.rows]
    order = "AttackSystem", "roll", "DamageSystem", "hit points", "StatusSystem", "ignite", "DurabilitySystem", "wear"
    assert [one for one in dict.fromkeys(headings) if one in order] == list(order)
    assert not player.flaws()


def test_each_line_goes_under_the_system_whose_step_wrote_it(tmp_path, monkeypatch):
    written_in = {}

    def watched(step):
        def run(hit):
            before, ended = len(hit.notes), step.run(hit)
            written_in.update({id(note): (note, step.stage) for note in hit.notes[before:]})
            return ended

        return run

    monkeypatch.setattr(steps, "_runner", watched)
    # A rulebook keeps its plans, so these fights get fresh ones.
    monkeypatch.setattr(steps.Steps, "plan", lambda self, damage, flags: self._make(damage, flags, frozenset()))
    checked = 0
    for fight in fights(tmp_path):
        for event in (entry.event for entry in fight.log if getattr(entry.event, "notes", None)):
            groups = fight.combat.steps.by_system(event.lines).values()
            stages = [stage for stage, lines in enumerate(groups) for _ in lines]
            for note, stage, line in zip(event.notes, stages, event.lines, strict=True):
                if id(note) in written_in:
                    assert stage == written_in[id(note)][1], (line, event.explain())
                    checked += 1
    assert checked > 200


def test_every_rule_that_explains_itself_has_a_system():
    """These are not part of a hit, come before the attack's last line, or can be noted by any step."""
    elsewhere = {"burning_wear", "cure", "repair", "resurrection", "treatment", "use"}
    before_the_roll = {"advantage", "ignores_guard", "spell_level", "weapon_modes", "weapon_size"}
    placed = {step.name for step in steps.BUILT_IN}.union(steps._ADD_TO_THE_ROLL, *steps._WITHIN_STEPS.values())
    rules = {key.partition(".")[0] for key in shipped()["explanations"]} | set(Combat().rules.on.__struct_fields__)
    assert rules - placed == elsewhere | before_the_roll | {"any", "formula"}, "list a new rule in systems/steps.py"


def test_a_games_own_step_goes_under_its_system(play):
    def setup(combat):
        combat.steps.insert("blessing", lambda hit: hit.note("the gods look on"), before="resistance")

    player = play("knight(to_hit=99) v troll", setup=setup)
    fight = player.fight
    hit = fight.combat.attack(fight.entity(1), fight.entity(2))
    assert player.arena.source.steps.by_system(hit.lines)["damage"][0].text == "the gods look on"

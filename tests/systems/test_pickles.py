"""Pickles of an earlier release open whole, and new ones name only what is public."""

import inspect
import io
import pickle
from pathlib import Path

import pytest

import scathe
from scathe import Combat, Damage, Health, HighestDice, Queued, Rulebook, Weapon, Wording
from scathe.game.encounter import Encounter

FIXTURE = Path(__file__).with_name("fixtures") / "pickles-2bccc05.pickle"


@pytest.fixture
def old():
    return pickle.loads(FIXTURE.read_bytes())


def test_a_combat_goes_on_where_it_was(old):
    combat, knight, troll = old["combat"], 1, 2
    assert combat.statuses(troll) == {
        "burning": 26.5,
        "chilled": 26.5,
        "bleeding": None,
        "stunned": 16.5,
        "poisoned": 26.5,
    }
    assert (combat.seconds, combat.modifiers(knight)["blessed"]) == (3.5, 36.5)
    steps = list(Combat().steps)
    steps.insert(steps.index("hit_points") + 1, "peek")
    assert list(combat.steps) == [step for step in steps if step != "knockdown"]
    events = combat.drain()
    assert events[0].text() == "#1 hits #2 for 12 cold, 2 void and 1 bleed."
    assert all(event.explain() for event in events if hasattr(event, "explain"))
    combat.advance(seconds=0)
    assert (combat.store.get(troll, Health).hp, combat.store.get(troll, Queued)) == (41, None)
    assert combat.attack(knight, troll).critical


def test_components_come_back_and_can_be_saved(old):
    held = {type(component): component for component in old["components"]}
    assert len(held) == 26
    assert held[Damage] == Damage.parse(
        "2d6!+1 intense fire/cold as blunt for 2 turns inflicts prone check direct", source=4
    )
    assert list(held[Weapon].modes) == ["stab", "cut"]
    combat = old["combat"]
    combat.store.create(*held.values())
    assert Combat(store=type(combat.store)()).load(combat.save()).keys() == {1, 2, 3, 4, 5}


def test_rulebooks_bestiaries_scenes_and_bindings_come_back(old):
    larp = Rulebook.load("larp").extend(statuses={"asleep": {"turns": 3}})
    for table in ("statuses", "parts", "armour", "ignite", "to_hit"):
        assert old["bound"].rules.plain()[table] == larp.plain()[table]
    assert Rulebook.from_plain(old["rulebook"].plain()) == old["rulebook"]
    assert old["rulebook"].damage_type("ice").name == "void"
    assert old["rulebook"].status("stunned").entry.to_hit == -3
    assert Health(58) in old["bestiary"]["troll"].components()
    assert Encounter(old["scene"], seed=1, private=True).run().turns > 0
    assert (old["bound"].rules.name, old["bound"].seconds_per_turn, type(old["bound"].dice)) == ("larp", 6, HighestDice)
    assert old["odds"].mean and old["lines"][0].rule == "roll" and old["creature"].components()
    assert old["creature"].components() == old["bestiary"][old["creature"].name].components()


def test_pickles_name_only_these_modules(old):
    """Once one of these is released and then moved, its old name belongs in `older.pickles.MOVED`."""

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module.removeprefix("scathe."))
            return super().find_class(module, name)

    modules, combat = set(), old["combat"]
    combat.hit(2, "30 lightning + 1 corrosive")
    things = [old[name] for name in ("combat", "components", "rulebook", "bestiary", "bound")]
    copies = Reader(io.BytesIO(pickle.dumps([*things, Wording()]))).load()
    assert {module for module in modules if module.startswith("systems")} == {
        f"systems.{module}"
        for module in (
            "combat", "core.binding", "core.dice", "core.store", "data.bestiary", "data.rulebook", "log.events",
            "log.wording",
        )
    }  # fmt: skip
    assert copies[0].save([1, 2]) == combat.save([1, 2]) and isinstance(copies[2], Rulebook) and copies[2] == things[2]


@pytest.mark.parametrize("name", scathe.__all__)
def test_the_source_of_every_public_name_can_be_read(name):
    assert f" {name}" in inspect.getsource(getattr(scathe, name))

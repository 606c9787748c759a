"""A user's own rulebook."""

import esper
import pytest

from scathe import (
    Combat,
    Damage,
    FileError,
    Health,
    HighestDice,
    LoadedDice,
    MemoryStore,
    Resistance,
    Rulebook,
    ScatheError,
    Traits,
    Wound,
)
from scathe.systems.data.reader import Reader
from scathe.systems.data.settings import KindEntry
from tests.systems.host import hp

MINE = """\
extends = "classic"

[types."éclat"]
also = ["shard"]
physical = true
effects = [{ status = "glittering" }]

[statuses.glittering]
turns = 2
tick = "2 éclat"
speed = -20

[parts]
tail = { faces = 4, speed = -30, connected = ["torso"] }
head = false
torso = { connected = ["tail"] }
"""
FORMS = {
    "clean": MINE.encode(),
    "from Windows": MINE.replace("\n", "\r\n").encode("utf-8-sig"),
    "from a Mac": MINE.replace("é", "e\u0301").encode(),
    "typed": MINE.replace("[types", "[Types")
    .replace('"classic"', '" Classic "')
    .replace("2 éclat", "2  ÉCLAT")
    .encode(),
}


@pytest.fixture
def write(tmp_path):
    def written(text, name="mine.toml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return written


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_new_type_status_and_wound_table(scathe_world, write, form):
    combat = Combat(write(form), dice=LoadedDice(save=[1], part=[9]))
    newt = esper.create_entity(Health(30), Resistance(shard=50))
    assert combat.hit(newt, Damage(32, "Éclat")).dealt == 16
    assert esper.component_for_entity(newt, Wound).level("tail") == 1
    assert (combat.statuses(newt), combat.speed(newt)) == ({"glittering": 20}, 0.5)
    combat.advance(turns=5)
    assert (hp(newt), combat.rules.name, combat.rules.on.ignite) == (12, "mine", False)


def test_python_says_the_same_in_one_call_and_nothing_is_global(write):
    in_file = Rulebook.load(write('extends = "larp"\n[ignite]\nper = 5\n[types.void]\n'))
    assert in_file == Rulebook.load("larp").extend(name="mine", ignite={"per": 5}, types={"void": {}})
    assert "void" not in Rulebook.load("larp").types


def test_a_base_is_found_beside_the_file_that_names_it(write):
    write("[ignite]\nper = 5\ndie = 6\n", "base.toml")
    ignite = Rulebook.load(write('extends = "base.toml"\nignite.die = 8\n')).settings.ignite
    assert (ignite.per, ignite.die) == (5, 8)


def test_every_fault_is_reported_with_its_place_and_the_nearest_name(write):
    with pytest.raises(FileError) as raised:
        Rulebook.load(write('[ignite]\npre = 5\ndie = 0\n[statuses.hexed]\ntick = "1 fier"\n'))
    places = [problem.split(": ")[1] for problem in raised.value.problems]
    assert places == ["ignite.pre", "ignite.die", "statuses.hexed.tick"]
    assert "did you mean 'fire'" in raised.value.problems[2]


def test_extends_cannot_go_round_or_on_and_on(write):
    write('extends = "mine.toml"', "other.toml")
    with pytest.raises(FileError, match="circle"):
        Rulebook.load(write('extends = "other.toml"'))
    first, *_ = [write(f'extends = "{number + 1}.toml"', f"{number}.toml") for number in range(20)]
    with pytest.raises(FileError, match="more than 16 files"):
        Rulebook.load(first)


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"extends": "larp"}, "Rulebook.load"), ([1], "by tables"), ({"seconds_per_turn": float("nan")}, "seconds_per")],
)
def test_a_bad_extension_is_refused(changes, words):
    with pytest.raises(ScatheError, match=words):
        Rulebook.load().extend(changes)


@pytest.mark.parametrize(
    ("table", "change", "damage", "dealt", "words"),
    [
        ("critical", {"times": 3}, "4 acid", 12, "times 3 by the critical hit"),
        ("corrosion", {"times": 3}, "4 corrosive", 12, "times 3, with no armour"),
        ("polarity", {"times": 4}, "4 negative", 16, "times 4 on the trait positive"),
        ("psionic", {"percent": 25}, "8 psionic check", 2, "leaves 25%"),
    ],
)
def test_doubling_and_halving_are_settings(table, change, damage, dealt, words):
    combat = Combat(Rulebook.load().extend({table: change}), dice=HighestDice(), store=MemoryStore())
    hit = combat.hit(combat.store.create(Health(99), Traits("positive")), damage, critical=True)
    assert hit.dealt == dealt
    assert words in hit.explain()


def test_rulebooks_whose_body_parts_lie_on_other_faces_differ():
    plain = Rulebook.load().plain()
    assert Rulebook.from_plain(plain) == Rulebook.load()
    assert Rulebook.from_plain(plain | {"parts": dict(reversed(plain["parts"].items()))}) != Rulebook.load()


def test_an_entry_that_lacks_a_field_is_read_as_nothing():
    reader = Reader("mine.toml")
    assert reader.clean({"metal": True}, KindEntry, ("mithril",)) is None
    assert reader.problems == ["mine.toml: mithril.points: is missing"]


def test_a_rulebook_as_large_as_the_first_release_took_still_loads():
    rules = Rulebook.load().extend(statuses={f"curse {number}": {"turns": 2} for number in range(1_200)})
    assert rules.status("curse 1199").entry.turns == 2

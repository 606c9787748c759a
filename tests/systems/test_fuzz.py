"""Any input gives a result or a ScatheError. What loads can then be played."""

import copy
import inspect
import json
import os
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scathe import Armour, Combat, Damage, Health, MemoryStore, Rulebook, ScatheError, Weapon
from scathe.components.numbers import NUMBERS
from scathe.systems.data.sealed import seal
from tests.systems.host import brawl, brawlers
from tests.systems.test_rulebooks import MINE
from tests.systems.test_saves import VERSION_1

SOAK = bool(os.environ.get("SCATHE_SOAK"))
fuzz = settings(max_examples=3000 if SOAK else 80, derandomize=not SOAK, deadline=None, database=None)
ODD = [None, True, False, 0, 1, -1, 2, 2.5, 10**9, 10**30, "", "fire", "head", "fur", "1d6", "2 life", "\x00", [], {}]
values = st.recursive(
    st.sampled_from(ODD) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["fire", "left", "x"]), inner, max_size=2)
    ),
    max_leaves=3,
)
SAVE = json.loads(VERSION_1.read_bytes())["body"]
RULES = Rulebook.load().plain()


def places(value, path=()):
    inside = (
        value.items() if isinstance(value, dict) else enumerate(value[:8]) if isinstance(value, list | tuple) else ()
    )
    return [place for key, inner in inside for place in [(*path, key), *places(inner, (*path, key))]]


def changed(whole, place, value):
    whole = holder = json.loads(json.dumps(whole))
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    return whole


def spliced(data):
    def splice(start, length, other):
        return data[:start] + other + data[start + length :]

    return st.builds(splice, st.integers(0, len(data)), st.integers(0, 9), st.binary(max_size=4))


def play(combat, fighters):
    with suppress(ScatheError):
        combat.advance()
    with suppress(ScatheError):
        brawl(combat, fighters, 3)
        combat.advance(turns=30)
        Combat(store=MemoryStore()).load(combat.save())


@fuzz
@given(st.sampled_from(places(RULES)), values)
def test_a_rulebook_with_any_value_anywhere(place, value):
    with suppress(ScatheError):
        combat = Combat(Rulebook.from_plain(changed(RULES, place, value)), seed=1, store=MemoryStore())
        play(combat, brawlers(combat))


@fuzz
@given(data=spliced(MINE.encode()))
def test_a_rulebook_file_with_any_bytes_anywhere(tmp_path_factory, data):
    (path := tmp_path_factory.getbasetemp() / "fuzzed.toml").write_bytes(data)
    with suppress(ScatheError):
        assert "fire" in Rulebook.load(path).types


@fuzz
@given(st.sampled_from([place for place in places(SAVE) if place[:2] != ("fight", "rules")]), values)
def test_a_save_with_any_value_anywhere_and_a_checksum_to_match(place, value):
    combat = Combat(seed=1, store=MemoryStore())
    before = combat.save()
    try:
        ids = combat.load(seal("save", 1, changed(SAVE, place, value)))
    except ScatheError:
        assert (combat.save(), combat.store.create()) == (before, 1)
    else:
        play(combat, list(ids.values()))


@fuzz
@given(spliced(VERSION_1.read_bytes()))
def test_a_save_with_any_bytes_anywhere_is_refused_or_means_the_same(data):
    with suppress(ScatheError):
        Combat(store=MemoryStore()).load(data)
        assert json.loads(data)["body"] == SAVE


USUAL = {
    "target": 1, "entity": 1, "attacker": 2, "damage": "3 fire", "feet": 10, "amount": 2, "status": "burning",
    "level": 1, "piece": "fur", "points": 1, "key": "ring", "weapon": None, "type": "fire", "clock": "turn",
    "callback": print, "data": b"", "targets": [1, 2], "dice": "2d6", "actor": 2, "action": "sword",
    "item": "sword", "name": "goblin",
}  # fmt: skip
STARRED = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
WRONG = [*ODD, [[1]], float("nan"), float("inf"), 10**5000, Fraction(1, 3), b"1", object(), Health, {1: 2}, "\ud800"]


@pytest.mark.parametrize("name", [n for n, f in inspect.getmembers(Combat) if inspect.isfunction(f) and n[0] != "_"])
def test_any_argument_gives_a_result_or_an_error_that_changes_nothing(scathe_world, name):
    start = Combat(seed=1, store=MemoryStore())
    start.store.create(Health(20), Armour(2))
    start.store.create(Health(20), Weapon(Damage(1, "fire")))
    start.learn(2, "sword")
    parameters = [one for one in inspect.signature(getattr(start, name)).parameters.values() if one.kind not in STARRED]
    usual = {one.name: USUAL[one.name] for one in parameters if one.default is one.empty}
    before = start.save([1, 2]), start.dice.state(), []
    combat = copy.deepcopy(start)
    names = [one.name for one in parameters] + [*NUMBERS, "luck"] * (name == "add_modifier")
    for key, value in [(key, value) for key in names for value in WRONG]:
        if key in ("cause", "critical", "spell", "magic", "intense", "budget") and type(value) is int:
            continue
        try:
            getattr(combat, name)(**usual | {key: value})
        except ScatheError as error:
            assert "\n" not in str(error)
            assert (combat.save([1, 2]), combat.dice.state(), combat.drain()) == before, key
        else:
            combat = copy.deepcopy(start)


@pytest.mark.parametrize("key", inspect.signature(Combat).parameters)
def test_any_option_gives_a_combat_or_an_error(key):
    for value in WRONG:
        with suppress(ScatheError):
            assert Combat(**{key: value}).drain() == []

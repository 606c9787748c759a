import json
import os

import pytest

from scathe import Combat, Health, MemoryStore, ScatheError
from scathe.game.encounter import Encounter, Replay, resume_fight, save_fight
from scathe.systems.data.files import write_atomically
from scathe.systems.data.sealed import seal, unseal

BODY = {
    "parts": {"torso": 1, "10": 2.0, "head": 0.1, "2": [True, None, "7", str(2**60)]},
    "again": [{"b": 1, "a": 2}, {"a": 1, "b": 2}, {}],
    "numbers": [2**63 - 1, -(2**53) - 1, 10**15, 1e15, 1e20, 1e300, 5e-324],
}


def as_javascript(data):
    """Every number is a double, whole ones lose their point, and keys that are integers come first."""

    def number(text):
        return int(float(text)) if float(text).is_integer() else float(text)

    def table(pairs):
        return dict(sorted(pairs, key=lambda pair: int(pair[0]) if pair[0].isdigit() else float("inf")))

    return json.dumps(json.loads(data, parse_int=number, parse_float=number, object_pairs_hook=table))


def with_sorted_keys(data):
    return json.dumps(json.loads(data), sort_keys=True, indent=2)


def as_old_jq(data):
    return with_sorted_keys(as_javascript(data)).replace("1000000000000000,", "1e+15,")


TOOLS = pytest.mark.parametrize("tool", [bytes.decode, as_javascript, with_sorted_keys, as_old_jq])


@TOOLS
def test_a_json_tool_changes_nothing(tool):
    assert repr(unseal(tool(seal("save", 2, BODY)), "save", 2)) == repr(BODY)


@TOOLS
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"torso":1', b'"torso":2'),
        (b'"torso":1', b'"torso":true'),
        (b'"torso":1', b'"torso":1,"tail":1'),
        (b'"torso":1,', b""),
        (b'"10":2.0', b'"10":2.5'),
        (b"775807", b"775806"),
        (b"true,null", b"null,true"),
        (b'["b","a"]', b'["a","b"]'),
        (b'"integers":"', b'"integers":"8 '),
        (b'"layout"', b'"other"'),
    ],
)
def test_real_damage_is_refused(tool, old, new):
    assert old in (data := seal("save", 2, BODY))
    with pytest.raises(ScatheError, match="checksum"):
        unseal(tool(data.replace(old, new)), "save", 2)


@TOOLS
def test_a_save_and_a_saved_fight_have_the_same_future(tool, tmp_path):
    combat, other = Combat(seed=2**62 + 1, store=MemoryStore()), Combat(store=MemoryStore())
    combat.hit(combat.store.create(Health(90)), "9d6 fire")
    other.load(tool(combat.save()))
    assert other.save() == combat.save()

    fight = Encounter("knight v troll", seed=2**62 + 1, private=True)
    for _ in range(6):
        fight.step()
    save_fight(fight, path := tmp_path / "fight.json")
    path.write_text(tool(path.read_bytes()))
    resumed = resume_fight(path, private=True)
    assert Replay(path).verify() == "" and resumed.run() == fight.run()
    assert [entry.plain() for entry in resumed.log] == [entry.plain() for entry in fight.log]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "mine").touch(0o600)
    write_atomically(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)

"""The action that an effect's `use` names has to exist."""

import pytest

from scathe import Bestiary, FileError, Rulebook
from tests.systems.data.test_bestiary import load


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('statuses.a.triggers = [{ when = "hits", use = "Firebal" }]', "statuses.a.triggers.1"),
        ('items.a = { slot = "ring", triggers = [{ when = "hits", use = "firebal" }] }', "items.a.triggers.1"),
        ('weapons.axe.criticals = [{ heal = 1 }, { use = "firebal" }]', "weapons.axe.criticals.2"),
        ('aids.a.effects = [{ chance = 5, then = { use = "firebal" } }]', "aids.a.effects.1.then.1"),
        ('types.fire.effects = [{ use = "firebal" }]', "types.fire.effects.1"),
    ],
)
def test_an_unknown_one_is_refused_with_its_place_and_the_nearest_name(tmp_path, text, place):
    with pytest.raises(FileError) as error:
        load(tmp_path, text)
    (problem,) = error.value.problems
    assert f".toml: {place}.use: unknown action 'firebal'; did you mean 'fireball'?" in problem


def using(name):
    return {"statuses": {"a": {"triggers": [{"when": "struck", "use": name}]}}}


@pytest.mark.parametrize("name", ["attack", "routine", "routine 2", "axe", "fireball", "potion", "zap"])
def test_any_action_will_do_even_one_of_the_same_file(name):
    bestiary = Bestiary.load(using(name) | {"spells": {"zap": {"damage": "1"}}})
    assert bestiary.rules.status("a").entry.triggers[0].use == name


def test_one_that_is_in_use_cannot_be_removed():
    with pytest.raises(FileError, match=r"statuses\.a\.triggers\.1\.use: unknown action 'halberd'"):
        Bestiary.load(using("halberd"), {"weapons": {"halberd": False}})


def test_a_rulebook_may_name_one_that_any_later_file_brings():
    rules = Rulebook.load().extend(using("zap"))
    bestiary = Bestiary.load({"creatures": {"rat": {"hp": 1}}}, {"spells": {"zap": {"damage": "1"}}}, rules=rules)
    assert bestiary.action("zap").kind == "spell"

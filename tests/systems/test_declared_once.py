"""Numbers, moments and type rules are each declared once. Where a second place is needed, these tests miss it."""

import re
from pathlib import Path
from typing import get_args

import pytest

import scathe.systems
from scathe import Abilities, Attack, Burning, Chilled, Combat, Injury, MemoryStore, Rulebook, Weapon, Wound
from scathe.components.effect import When
from scathe.components.numbers import NUMBERS
from scathe.systems.core.holdings import holdings
from scathe.systems.data.switches import HINTS, TYPE_RULE_NAMES
from scathe.systems.status import triggers
from tests.systems.rules.stage import Stage

RULES = "".join(
    path.read_text(encoding="utf-8")
    for path in Path(scathe.systems.__file__).parent.rglob("*.py")
    if path.parent.name != "data"
)
ELSEWHERE = "would_fall", "turn", "starts", "ends", "uses"
SOME = {"resistance": {"fire": 1}, "helpless": True, "rooted": True}
SOME |= {"attributes": {"moved": 1}, "immune": ["prone"], "absorbs_types": ["fire"]}


@pytest.mark.parametrize("number", NUMBERS)
def test_every_kind_of_holder_can_have_every_number(number):
    given = {number: SOME.get(number, 1)}
    statuses = dict.fromkeys(("mine", "gift", "burning", "chilled", "bleeding"), given)
    fight = Stage("standard", store=MemoryStore(), statuses=statuses, parts={"head": given})
    holder = fight.creature(Abilities("gift"), Burning(), Chilled(), Wound([Injury("head", "bleeding")]))
    fight.afflict(holder, "mine")
    fight.add_modifier(holder, "charm", **given)
    fight.wear(holder, fight.rules.piece("chain", **given))
    (loaded := Combat(store=MemoryStore())).load(fight.save())
    names = [one.numbers.name for one in holdings(loaded.context, holder) if getattr(one.numbers, number)]
    suit = ["chain"] * (number != "resistance")  # a piece keeps that in a field of its own
    assert names == ["burning", "chilled", "mine", "head injury", "bleeding", "charm", *suit, "gift"]


@pytest.mark.parametrize("number", NUMBERS)
def test_some_rule_reads_every_number(number):
    assert re.search(rf"\.{number}\b", RULES)


def test_something_fires_every_moment():
    assert sorted(get_args(When)) == sorted([*triggers.SOURCE_MOMENTS, *triggers.TARGET_MOMENTS, *ELSEWHERE])


@pytest.mark.parametrize("in_a_tick", [False, True])
def test_a_moment_can_come_on_a_miss(monkeypatch, in_a_tick):
    monkeypatch.setitem(triggers.TARGET_MOMENTS, "struck", lambda hit: hit.missed)
    fight = Stage("plain", store=MemoryStore())
    you, bush = fight.creature(Weapon("5")), fight.creature(Abilities("thorny"))
    assert sorted(fight.attack_odds(you, bush).source_hp) == [-2, 0]
    fight.roll(attack=[2])
    if in_a_tick:
        fight.store.add(you, Attack(bush))
        fight.process()
    else:
        fight.attack(you, bush)
    assert (fight.lost(you), fight.lost(bush)) == (2, 0)


@pytest.mark.parametrize("rule", TYPE_RULE_NAMES)
def test_every_type_rule_has_a_hint_and_code_and_can_be_listed(rule):
    assert HINTS[rule] and f'"{rule}"' in RULES
    assert Rulebook.load().extend(types={"void": {"rules": [rule]}}).types["void"].rules == {rule}

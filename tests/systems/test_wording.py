"""A game's own templates: laying them over ours, silencing, translating, and refusing bad ones."""

import pickle
import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scathe
from scathe import (
    Afflicted,
    Bestiary,
    Damaged,
    Event,
    Explained,
    FileError,
    Missed,
    Rulebook,
    ScatheError,
    Weapon,
    Wording,
)
from scathe.components.templates import Slot, parse
from scathe.game.cli import main
from scathe.game.encounter import Encounter, Ended, Entry, Strike, load_scene
from scathe.game.encounter.events import Happening
from scathe.systems.log.events import KINDS
from scathe.systems.log.wording import ENGLISH
from scathe.systems.log.wording_file import TEMPLATE_TABLES, allowed_fields, shipped
from tests.systems.rules.stage import Stage

MISS = Missed(1, 2, (), "axe")
NAMES = {1: "the orc", 2: "the elf"}.get


@pytest.fixture
def fight():
    return Stage(store=scathe.MemoryStore())


def test_a_template_replaces_ours_and_leaves_the_rest():
    wording = Wording(events={"Missed": "{source's} {weapon} {weapon=axe:whistles|goes} past {target}."})
    assert MISS.text(you=2, name=NAMES, wording=wording) == "Your axe whistles past the orc."
    assert Afflicted(1, None, "prone").text(you=1, wording=wording) == "You are knocked prone."
    assert MISS.text(name=NAMES) == "The elf misses the orc."


def test_a_short_key_covers_the_longer_ones_of_earlier_layers():
    burning, prone = (Afflicted(1, None, name) for name in ("burning", "prone"))
    first = Wording(events={"Afflicted": "", "Afflicted.prone": "Down!"})
    assert [one.text(wording=first) for one in (burning, prone)] == ["", "Down!"]
    both = Wording.load(first, Wording(events={"Afflicted": "{status}!"}))
    assert [one.text(wording=both) for one in (burning, prone)] == ["Burning!", "Prone!"]


def test_an_explanation_is_reworded_renamed_and_silenced(fight):
    wording = Wording(
        explanations={"roll": "{0} gives {1}", "wounding.below": "", "ignite.below": ""},
        names={"fire": "火", "hit points": "HP"},
    )
    hit = fight.roll(damage=[3]).hit(fight.creature(hp=9), "1d4 fire")
    assert hit.explain(wording=wording) == "roll  火 0 -> 3  1d4 gives 3\nHP    HP 9 -> 6  3 dealt"
    assert fight.drain()[0].lines_in(wording) == hit.lines_in(wording)
    assert [line.rule for line in hit.lines] == ["roll", "hit_points", "wounding", "ignite"]


def test_a_refusal_is_reworded_with_the_reasons_inside_it(fight):
    wording = Wording(reasons={"afflict.no_hold": "{1}: pas de {0}", "is.object": "objet"}, names={"asleep": "sommeil"})
    act = fight.afflict(fight.thing(), "asleep")
    assert act.reason == "asleep does not take hold, since it is an object"
    for reason in act.reason, pickle.loads(pickle.dumps(act.reason)):
        assert wording.say(reason) == "objet: pas de sommeil"
    assert act.explain(wording=wording).endswith("objet: pas de sommeil")
    assert wording.say("the game's own") == "the game's own"


@pytest.mark.parametrize(
    ("tables", "fault"),
    [
        ({"events": {"Mised": "x"}}, "events.Mised: unknown key 'Mised'; did you mean 'Missed'"),
        ({"events": {"Missed.badly": "x"}}, "events.Missed.badly: unknown key"),
        ({"events": {"Missed": "{targte}"}}, "events.Missed: unknown field 'targte'; did you mean 'target'"),
        ({"events": {"Missed": "{target.__class__}"}}, "events.Missed: '{target.__class__}' is not a slot"),
        ({"events": {"Missed": "{target"}}, "is not a slot"),
        ({"events": {"Missed": "target}"}}, "closes nothing"),
        ({"events": {"Missed": "{target:is}"}}, "is not a slot"),
        ({"events": {"Missed": "{target:" * 20 + "|}" * 20}}, "nested more than 8 deep"),
        ({"events": {"Missed": "x" * 1001}}, "at most 1,000 characters"),
        ({"events": {"Missed": False}}, "a template is text"),
        ({"events": {"Missed": "a", "missed": "b"}}, "given twice"),
        ({"events": ["Missed"]}, "events: must be a table"),
        ({"explanations": {"roll": "{0[0]}"}}, "explanations.roll: '{0[0]}' is not a slot"),
        ({"explanations": {"roll": "{0:>999999999}"}}, "is not a slot"),
        ({"explanations": {"roll": "{2}"}}, "unknown field '2'"),
        ({"reasons": {"healing.daed": "x"}}, "did you mean 'healing.dead'"),
        ({"words": {"thou": "x"}}, "words.thou: unknown key"),
        ({"names": {"rats": {"plurl": True}}}, "names.rats.plurl: unknown field"),
    ],
)
def test_a_bad_entry_is_refused_by_its_key(tables, fault):
    with pytest.raises(FileError, match=re.escape(fault)):
        Wording(**tables)


def test_a_path_in_place_of_a_wording_is_refused():
    with pytest.raises(ScatheError, match=r"Wording\.load"):
        MISS.text(wording="mine.toml")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"{}|:=+. ", "{target", "{weapon", "{a ", "'s", "source"]), max_size=9).map("".join))
def test_a_template_that_is_accepted_can_be_said(template):
    try:
        wording = Wording(events={"Missed": template})
    except FileError:
        return
    assert isinstance(MISS.text(name=NAMES, wording=wording), str)


def test_a_file_reads_as_people_type_it(tmp_path):
    text = '[Events]\r\nmissed = "{ Target } {{ducks}}."\r\nDied.Dead = "RIP"\r\n[NAMES]\r\n"Left_Arm" = " bras "\r\n'
    (path := tmp_path / "mine.toml").write_bytes(text.encode("utf-8-sig"))
    for wording in Wording.load(path), pickle.loads(pickle.dumps(Wording.load(path))):
        assert MISS.text(name=NAMES, wording=wording) == "The orc {ducks}."
        assert (scathe.Died(1, 2).text(wording=wording), wording.say("left arm injury")) == ("RIP", "bras injury")


def test_every_field_that_a_template_may_name_is_on_its_event():
    kinds = KINDS | {kind.__name__: kind for kind in Happening.__subclasses__()}
    assert set(kinds) == {key.partition(".")[0] for key in shipped()["events"]}
    for name, kind in kinds.items():
        required = [field.name for field in msgspec.structs.fields(kind) if field.required]
        event = kind(**dict.fromkeys(required, "") | {"target": 1, "source": 2})
        assert allowed_fields("events")[name] <= event._words(ENGLISH).keys(), name


def test_the_shipped_statuses_keep_their_sentences_where_a_translation_replaces_them():
    statuses = Bestiary.load().rules.statuses.values()
    assert [one.name for one in statuses if one.entry.starts or one.entry.ticks or one.entry.stops] == []


def foreign(template):
    """The template in a language with no Latin letters, which keeps every slot."""
    text = ""
    for part in template:
        if isinstance(part, Slot):
            head = f"a {part.field}" if part.form == "a" else part.field + {"'s": "'s", "+": ":+"}.get(part.form, "")
            choices = f":{'|'.join(map(foreign, part.choices))}" if part.choices else ""
            text += f"{{{head}{f'={part.equals}' if part.equals else ''}{choices}}}"
        else:
            text += re.sub("[A-Za-z]+", "ж", part)
    return text


@pytest.fixture(scope="module")
def translation():
    tables = {table: {key: foreign(parse(text)) for key, text in shipped()[table].items()} for table in TEMPLATE_TABLES}
    bestiary = Bestiary.load()
    content = [name for table in ("weapons", "spells", "aids", "suits", "creatures") for name in bestiary.plain[table]]
    modes = [mode for weapon in bestiary.plain["weapons"].values() for mode in weapon.get("modes", ())]
    names = {name: "* ю" if "*" in name else "ю" for name in (*content, *modes, "left", "right")}
    names = {name.replace("_", " "): "* ю" if "*" in name else "ю" for name in (*names, *shipped()["names"])}
    return Wording(**tables, names=names)


def english_in(*texts):
    """The d of 1d6 is notation."""
    return {word for text in texts for word in re.findall("[A-Za-z]{2,}", text)}


def test_a_translation_knows_what_it_leaves_in_english(translation):
    assert translation.missing == []
    missing = Wording(events={"Damaged": "x"}).missing
    assert "events.Missed" in missing and "names.fire" in missing and "events.Damaged.harmed.by" not in missing


def test_every_shipped_type_status_part_and_rule_has_a_name_to_translate():
    rules = Rulebook.load()
    names = {*rules.types, *rules.statuses, *rules.parts, *rules.on.__struct_fields__}
    names |= {part for creature in Bestiary.load().values() for part in creature.parts}
    listed = {name.replace("_", " ") for name in shipped()["names"]}
    assert {name.replace("_", " ") for name in names} - listed == set()


@pytest.mark.parametrize("rules", ["standard", "larp", "d20"])
def test_a_whole_translation_leaves_no_english_in_a_fight_or_its_replay(translation, rules):
    kinds = [name for name, creature in Bestiary.load().items() if not creature.is_object]
    scene = load_scene(f"{', '.join(kinds[::2])} v {', '.join(kinds[1::2])}", rules=rules)
    with Encounter(scene, seed=1, private=True, history=False) as fight:
        for _ in range(100):
            if fight.current:
                fight.step()
        live = [*fight.log, Entry(9, Ended(0, None, "knight + archer"))]
        stored = [Entry.from_plain(entry.plain(explained=True)) for entry in live]
        narrator = fight.narrator(translation)
        texts = [translation.say(option.why_not) for option in fight.options(2)] if fight.current else []
        for event in (entry.event for entry in live + stored):
            texts += [
                event.said_by(narrator),
                event.explain(wording=translation) if isinstance(event, Explained) else "",
            ]
    assert any(isinstance(entry.event, Damaged) for entry in live)
    assert english_in(*texts) == set()


def test_a_whole_translation_leaves_no_english_in_refusals_or_odds(translation, fight):
    dead, crate = fight.creature(hp=1), fight.thing(durability=3)
    fight.hit(dead, "2 blunt/slashing + 1 intense fire")
    acts = [
        fight.hit(dead, 1),
        fight.heal(dead, 1),
        fight.attack(dead, crate, weapon=Weapon("1 blunt"), aim="left arm"),
        fight.afflict(crate, "poisoned"),
        fight.cure(crate, "burning"),
        fight.take_off(dead, "chain"),
        fight.repair(crate, source=dead),
    ]
    assert not any(acts)
    texts = [text for act in acts for text in (translation.say(act.reason), act.explain(wording=translation))]
    for event in fight.drain():
        texts += (one.text(you=dead, wording=translation) for one in (event, Event.from_plain(event.plain())))
    with Encounter(load_scene("knight v troll"), seed=1) as duel:
        texts.append(translation.say(duel.why_not(Strike(duel.current.id))))
        texts.append(duel.combat.odds(duel.entity(1), "4d6 fire", hits=2).text(wording=translation))
    assert english_in(*texts) == set()


def test_a_whole_translation_leaves_no_english_in_a_description(translation):
    bestiary = Bestiary.load()
    names = [*bestiary.data.arms, *bestiary.data.aids, *bestiary.data.suits, *bestiary.rules.statuses, "head"]
    assert english_in(*(bestiary.describe(name, wording=translation) for name in names)) == set()


def test_notes_from_the_first_release_still_read():
    notes = [
        ("afflict.proof", "", None, None, "asleep", "it is down"),
        ("wounding.save", "", None, None, "a wound", 20, 9, 0, 9, 11, "failed"),
        ("critical.doubled", "acid", 2, 4, "doubled"),
        ("healing", "hit points", 1, 3, 2),
    ]
    assert [line.text for line in Missed(1, 2, notes, "").lines] == [
        "asleep does not take hold, since it is down",
        "save against a wound: d20 rolls 9, with +0 makes 9, needs 11: failed",
        "doubled by the critical hit",
        "2 healing",
    ]


def test_the_command_line_checks_a_wording_and_narrates_in_it(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("good.toml").write_text('[events]\nEnded = "Gagnant : {winner}"\n"Afflicted.prnoe" = ""\n[names]\norc = "ork"')
    Path("bad.toml").write_text('[events]\nMised = "x"\nDied = "{killer}"')
    assert main(["check", "good.toml", "bad.toml", "--missing"]) == 2
    out, err = capsys.readouterr()
    assert "good.toml: ok (wording, which leaves" in out and "good.toml: missing: events.Missed\n" in out
    assert [line.split(": ")[1] for line in err.splitlines()] == ["warning", "events.Mised", "events.Died"]
    assert main(["fight", "knight v orc", "--seed", "1", "--wording", "good.toml", "--record", "a.json"]) == 0
    told = capsys.readouterr().out
    assert "Gagnant : " in told and "the ork" in told and "the orc" not in told
    assert main(["replay", "a.json", "--wording", "good.toml"]) == 0
    assert capsys.readouterr().out == told

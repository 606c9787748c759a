"""Dice and damage as people write them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scathe import Damage, ScatheError
from scathe.components.formula import formula

FUZZ = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        (7, "7"),
        (7.0, "7"),
        (0, "0"),
        ("d6", "1d6"),
        (" 2 D 6 + 3\r\n", "2d6+3"),
        ("1d8\N{MINUS SIGN}1", "1d8-1"),
        ("1+1d4!-1d6+2", "1d4!-1d6+3"),
        ("100d100", "100d100"),
        *((span, "3 to 7") for span in ("3-7", "3\N{EN DASH}7", "3 to 7", "3 - 7")),
        ("7-3", "4"),
        ("1d8\N{EN DASH}3", "1d8-3"),
        ("d%", "1d100"),
        ("4D6 KH3", "4d6kh3"),
        ("2d20kl", "2d20kl1"),
        ("(1d6+2)*2", "1d6*2+4"),
        ("2*(3-7)+1", "(3 to 7)*2+1"),
    ],
)
def test_dice_ignore_letter_case_and_stray_spaces(written, clean):
    assert (str(formula(written)), formula(clean)) == (clean, formula(written))


@pytest.mark.parametrize(
    "written",
    [
        "",
        " ",
        "d",
        "2d",
        "0d6",
        "1d0",
        "1d6+",
        "1d6 3",
        "1d6!!",
        "1.5d6",
        "2d6*",
        "7 to 3",
        "2d6kh3",
        "((1))",
        "1d6++1",
        "six",
        "\u0663d6",
    ]
    + [float("nan"), float("inf"), True, None, [6]],
)
def test_malformed_dice_are_refused(written):
    with pytest.raises(ScatheError):
        Damage(written, "fire")


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        ("10000d6", "10001d6", "10,000"),
        ("5000d6+5000d4", "5000d6+5001d4", "10,000"),
        ("1d10000", "1d10001", "10,000"),
        ("+".join(["d4"] * 64), "+".join(["d4"] * 65), "64"),
        (10**12, 10**12 + 1, "1,000,000,000,000"),
        ("1" + " " * 3999, "1" + " " * 4000, "4,000"),
    ],
    ids=["dice", "dice in all", "sides", "groups", "amount", "text"],
)
def test_dice_past_a_limit_are_refused_by_naming_it(within, past, limit):
    assert Damage(within, "fire").types == ("fire",)
    with pytest.raises(ScatheError, match=limit):
        Damage(past, "fire")


def test_a_hit_has_at_most_64_parts():
    most = Damage.parse(" + ".join(["1 fire"] * 64))
    for make in (lambda: most + Damage(1, "cold"), lambda: Damage.parse(f"{most}/cold"), lambda: Damage(1, ["a"] * 65)):
        with pytest.raises(ScatheError, match="64"):
            make()


@pytest.mark.parametrize(
    ("written", "damage"),
    [
        ("1d8+3 slashing + 3d6 fire", Damage("1d8+3", "slashing") + Damage("3d6", "fire")),
        ("  1D8 + 3\tSlashing+3d6FIRE ", Damage("1d8+3", "slashing") + Damage("3d6", "fire")),
        ("d6 dark + 2 death", Damage("1d6", "dark") + Damage(2, "death")),
        ("5 slashing / acid", Damage(5, ("slashing", "acid"))),
        ("8 intense fire", Damage(8, "fire", intense=True)),
        ("2d6 air as slashing", Damage("2d6", "air", counts_as="slashing")),
        ("1 poison for 1 turn", Damage(1, "poison", turns=1)),
        ("0 magic for 3 turns inflicts asleep", Damage(0, "magic", turns=3, inflicts="Asleep")),
        ("3d6 psionic check + 1 acid direct", Damage("3d6", "psionic", check=True) + Damage(1, "acid", direct=True)),
        ("4 holy_fire", Damage(4, "Holy Fire")),
    ],
)
def test_written_damage_equals_the_same_damage_built_in_code(written, damage):
    assert Damage.parse(written) == damage == Damage.parse(str(damage))


@pytest.mark.parametrize(
    "written",
    ["", "fire", "fire 5", "5 fire +", "5 fire, 2 cold", "5 fire/", "5 fire as"]
    + ["5 fire for ever", "5 fire 1d6!", 5, None],
)
def test_malformed_damage_is_refused(written):
    with pytest.raises(ScatheError):
        Damage.parse(written)


@pytest.mark.parametrize(
    "options",
    [
        {"type": ""},
        {"type": ()},
        {"type": 3},
        {"type": [["fire"]]},
        {"type": "x" * 101},
        {"turns": -1},
        {"source": "me"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ScatheError):
        Damage(**{"amount": 1, "type": "fire"} | options)


def test_damage_is_an_immutable_value():
    damage = Damage(5, "fire")
    with pytest.raises(AttributeError):
        damage.source = 3
    assert len({damage, Damage("5", " FIRE"), Damage(5, "fire", source=1)}) == 2


def test_one_hit_has_one_source():
    assert (Damage(1, "fire") + Damage(1, "cold", source=2)).source == 2
    with pytest.raises(ScatheError, match="one source"):
        Damage(1, "fire", source=1) + Damage(1, "cold", source=2)


def jumble(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=9).map("".join)


DICE = jumble(*"0126dD+-! ", "1d6", "+2", "99999", "\N{MINUS SIGN}")
WORDS = jumble(
    " fire", " dark", " d", "/", "_", "-", "\u00df", "\u0130", " intense", " as", " for 2 turns", " inflicts", " check"
)
PARTS = st.tuples(st.sampled_from(["1d6", "3", "d4!-2"]) | DICE, WORDS | st.text(max_size=4)).map("".join)


@FUZZ
@given(DICE | st.text() | st.integers() | st.floats())
def test_any_dice_give_a_formula_that_reads_back_or_a_scathe_error(written):
    try:
        read = formula(written)
    except ScatheError as error:
        assert "\n" not in str(error)
    else:
        assert formula(str(read)) == read


@FUZZ
@given(st.lists(PARTS, min_size=1, max_size=3).map("+".join) | st.text())
def test_any_text_gives_damage_that_reads_back_or_a_scathe_error(written):
    try:
        read = Damage.parse(written)
    except ScatheError as error:
        assert "\n" not in str(error)
    else:
        assert Damage.parse(str(read)).parts == read.parts


@FUZZ
@given(st.text(max_size=5) | WORDS)
def test_any_type_name_that_is_accepted_can_be_written_and_read_back(name):
    try:
        damage = Damage("1d6", name, counts_as=name, inflicts=name)
    except ScatheError as error:
        assert "\n" not in str(error)
    else:
        assert Damage.parse(str(damage)).parts == damage.parts


def test_sum_joins_parts():
    assert sum([Damage(1, "fire"), Damage("1d4", "cold")]) == Damage.parse("1 fire + 1d4 cold")


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("3-7 fire", "3 to 7 fire"),
        ("3 to 7 toxic + 2d6kh1 khaki", "3 to 7 toxic + 2d6kh1 khaki"),
        ("9 fire check 15", "9 fire check 15"),
        ("9 fire CHECK Dex  15 direct", "9 fire check dex 15 direct"),
    ],
)
def test_damage_reads_as_people_write_it(written, clean):
    assert str(Damage.parse(written)) == clean


@pytest.mark.parametrize(
    "written", ["4 fire check 15 inflicts prone", "4 poison check for 3 turns", "4 fire inflicts prone for 2 turns"]
)
def test_words_out_of_order_are_refused_with_the_right_order(written):
    with pytest.raises(ScatheError, match="in this order") as refusal:
        Damage.parse(written)
    assert Damage.parse(str(refusal.value).split("'")[-2]).parts[0].inflicts == "stunned"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("1d6/1d8 blunt", "a slash goes between two types"),
        ("1d6 slashing/1d8 blunt", "a slash goes between two types"),
        ("1d6 fire/", "a slash goes between two types"),
        ("1,5", "write it like"),
    ],
)
def test_what_is_no_type_is_refused_with_the_whole_text(text, advice):
    with pytest.raises(ScatheError, match=f"cannot read the damage '{text}'; {advice}"):
        Damage.parse(text)

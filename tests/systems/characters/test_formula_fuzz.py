"""The formula reader, on any text; and a formula's value in each place that written damage has for a number."""

import operator
import random
import warnings
from contextlib import suppress
from fractions import Fraction
from math import floor

import pytest

from scathe import Damage, ScatheError
from scathe.components.expression import expression
from scathe.components.filling import as_formula
from scathe.components.limits import MAX_FORMULA, MAX_NUMBER

NAMED = {"level": 3, "strength": -2, "luck": Fraction(1, 10), "class": 0, "other.hp": 7, "giver.level": 4}
NAMED |= {"has('burning')": 2, 'other.has("giant\'s belt")': 1}
NUMBERS = ["0", "1", "2", "7", "0.1", "2.5", ".25", "100", "999999"]
BINARY = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "/": lambda a, b: a / b if b else 0, "//": lambda a, b: floor(a / b) if b else 0,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
    "and": lambda a, b: bool(a and b), "or": lambda a, b: bool(a or b),
}  # fmt: skip
JUNK = [
    *"(){}[].,:;#@\\'\"!%^&|~=_\n\t\0é²٣−×",
    "**",
    "1e999",
    "0x1f",
    "07",
    "1j",
    "2d6",
    "if",
    "lambda",
    "'\\d'",
    "None",
]
WORDS = [*NAMED, *NUMBERS, *BINARY, "not", "min(", "max(", "has(", "other", "other.", "stacks", " ", " ", *JUNK]


class Known:
    def read(self, whose, name):
        return NAMED.get(f"{whose}.{name}".lstrip("."), 1)

    def has(self, whose, name):
        return 1 if whose else 2


def random_formula(chance, depth):
    """Its text, and its value as worked out here."""
    if not depth or chance.random() < 0.2:
        text = chance.choice([*NAMED, *NUMBERS])
        return text, Fraction(NAMED.get(text, text))
    (left, a), (right, b) = random_formula(chance, depth - 1), random_formula(chance, depth - 1)
    others = (f"min({left}, {right})", min(a, b)), (f"max({left},{right})", max(a, b))
    others += (f"(-{left})", -a), (f"(not {left})", not a)
    text, value = chance.choice([*others, *((f"({left} {sign} {right})", do(a, b)) for sign, do in BINARY.items())])
    return text, Fraction(value)


def test_values_are_exact_and_rounded_down_once():
    chance = random.Random(0)
    for _ in range(2000):
        text, value = random_formula(chance, 4)
        formula, decimals = expression(chance.choice([text, text.upper(), f" {{ {text} }}"])), chance.choice([0, 1, 6])
        assert formula.value(Known()) == value, text
        if abs(value) > MAX_NUMBER:
            with pytest.raises(ScatheError, match="comes to more than"):
                formula.rounded(Known(), decimals)
        elif abs(value) < 10**6:
            assert Fraction(str(formula.rounded(Known(), decimals))) * 10**decimals == floor(value * 10**decimals)


def test_any_text_gives_a_value_or_is_refused_and_warns_of_nothing():
    chance, read = random.Random(1), 0
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        for _ in range(20_000):
            text = chance.choice(["", " "]).join(chance.choices(WORDS, k=chance.randint(1, 5)))
            try:
                formula = expression(text)
            except ScatheError:
                continue
            read += 1
            assert expression(as_formula(f"{{{text}}}")).value(Known()) == formula.value(Known())
    assert read > 500
    assert not warned


@pytest.mark.parametrize(
    ("before", "after"), [("(", ")"), ("-", ""), ("not ", ""), ("", "+1"), ("", "*99"), ("", "/7"), ("min(1,", ")")]
)
def test_the_longest_formulas_give_a_value_or_are_refused(before, after):
    for times in (10, 100, (MAX_FORMULA - 1) // len(before + after), MAX_FORMULA):
        with suppress(ScatheError):
            assert abs(expression(f"{before * times}1{after * times}").rounded(Known(), 2)) <= MAX_NUMBER


@pytest.mark.parametrize(
    "text", ["level # 2", "level ** 2", "level % 2", "2d6", "level.hp", "has(level)", "min(1)", ""]
)
def test_what_is_no_formula_is_refused(text):
    with pytest.raises(ScatheError, match="formula"):
        expression(text)


def test_a_formula_takes_the_signs_that_a_word_processor_types():
    assert expression("level \N{MINUS SIGN} 1 \N{EN DASH} 2 \N{MULTIPLICATION SIGN} 2").value(Known()) == -2


def with_value(written, value):
    return Damage.parse(written).filled(lambda formula: value)


@pytest.mark.parametrize(
    ("written", "value", "meant"),
    [
        ("1d6+{x} fire", -2, "1d6-2 fire"),
        ("1d6-{x} fire", -2, "1d6+2 fire"),
        ("1d6 + {x} fire", 0, "1d6 fire"),
        ("1d6+{x} fire", 2.5, "1d6+2.5 fire"),
        ("{x} fire", 100, "100 fire"),
        ("{x} fire", 10**12, "1000000000000 fire"),
        ("-{x} fire", -3, "3 fire"),
        ("3-{x} fire", 5, "-2 fire"),
        ("{x}-5 fire", 3, "-2 fire"),
        ("1 cold + {x} fire", -2, "1 cold + -2 fire"),
        ("1 cold+{x} fire", -2, "1 cold + -2 fire"),
        ("1 cold plus {x} fire", -2, "1 cold + -2 fire"),
        ("1 cold, plus {x}d4 fire damage.", 2, "1 cold + 2d4 fire"),
        ("{x}d6 fire", 2.9, "2d6 fire"),
        ("{x}d6+1 fire", 0, "1 fire"),
        ("5-{x}d6 fire", -1, "5 fire"),
        ("2*{x}d6*3 fire", 0, "0 fire"),
        ("7 ({x}d6) fire", 0, "0 fire"),
        ("{x}d6kh fire", 0, "0 fire"),
        ("{x}d6kh fire", 3, "3d6kh1 fire"),
        ("{x}d6!kh3 fire", 2, "2d6!kh2 fire"),
        ("4d6kl{x} fire", 9, "4d6kl4 fire"),
        ("4d6kh{x} fire", 0, "0 fire"),
        ("2d{x} fire", 8, "2d8 fire"),
        ("1 cold + d{x} fire", 0, "1 cold + 0 fire"),
        ("{x}d% fire", 2, "2d100 fire"),
        ("1d6*{x} fire", 3, "1d6*3 fire"),
        ("1d6*{x} fire", 0, "0 fire"),
        ("9+1d6*{x} fire", -2, "9-1d6*2 fire"),
        ("9+{x}*1d6 fire", -2, "9-1d6*2 fire"),
        ("9-(1d6+1)*{x} fire", -2, "9+(1d6+1)*2 fire"),
        ("(1d6+{x})*2 fire", -1, "(1d6-1)*2 fire"),
        ("1d6+2*{x} fire", -1, "1d6-2 fire"),
        ("1d6+2*{x} fire", 1.5, "1d6+3 fire"),
        ("1d6+{x}*2 fire", 1.5, "1d6+3 fire"),
        ("1d6+{x}*{x} fire", -3, "1d6+9 fire"),
        ("1d6+{x}*2 fire", 10**7, "1d6+20000000 fire"),
        ("2 to {x} fire", 6, "2 to 6 fire"),
        ("2 to {x} fire", -6, "2 to 2 fire"),
        ("{x} to 6 fire", -1, "0 to 6 fire"),
        ("(2 to {x})+{x} fire", 4, "(2 to 4)+4 fire"),
        ("1 fire check {x}", 12.7, "1 fire check 12"),
        ("1 fire check dex {x} + {x} cold", -2, "1 fire check dex 0 + -2 cold"),
        ("1 fire check dc {x} direct", 9, "1 fire check 9 direct"),
        ("1 fire check {x}", 10**12, "1 fire check 999999999"),
        ("{x} poison for {x} turns", 3, "3 poison for 3 turns"),
        ("1 poison for {x} turns", 0, "1 poison for 1 turn"),
        ("1 poison for {x} turns", 10**12, "1 poison for 1000000 turns"),
    ],
)
def test_a_value_means_in_its_place_what_a_designer_would_expect(written, value, meant):
    assert with_value(written, value).parts == Damage.parse(meant).parts


@pytest.mark.parametrize("written", ["{x}d6 fire", "1d{x} fire", "1d6*{x} fire", "1 to {x} fire"])
def test_a_value_that_is_past_a_limit_of_dice_is_refused_with_the_formula(written):
    with pytest.raises(ScatheError, match="{x}"):
        with_value(written, 10**9)


@pytest.mark.parametrize(
    "written", ["1{x} fire", "{x}0 fire", "{x}{x} fire", "1.{x} fire", "1d1{x} fire", "1 fire{x}", "1 fire as {x}"]
)
def test_a_formula_cannot_be_part_of_a_number_or_a_word(written):
    with pytest.raises(ScatheError):
        Damage.parse(written)


def test_damage_that_can_be_read_can_be_filled_with_any_value_and_added_to():
    pieces = ["{x}", "{x}", "{x}", "2", "1.5", "d", "d6", "+", "-", "*", "(", ")", " ", " to ", "kh", "!", " fire"]
    pieces += [" check ", " for {x} turns", " + ", " plus ", " ki"]
    chance, read = random.Random(2), 0
    for _ in range(15_000):
        try:
            damage = Damage.parse("".join(chance.choices(pieces, k=chance.randint(1, 7))))
        except ScatheError:
            continue
        read += bool(damage.formulas)
        for value in (-3, -0.5, 0, 2.5, 12) if damage.formulas else ():
            parts = with_value(damage.text, value).parts
            assert [part.types for part in parts] == [part.types for part in damage.parts], damage
            assert with_value((damage + Damage(1, "cold")).text, value).parts[:-1] == parts, damage
    assert read > 300

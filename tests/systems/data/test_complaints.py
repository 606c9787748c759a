"""A wrong value is refused in a designer's words."""

import msgspec
import pytest

from scathe import Bestiary, Effect, FileError, Rulebook, ScatheError
from scathe.systems.data.complaints import complaint


@pytest.mark.parametrize(
    ("field", "value", "fault"),
    [
        ("speed", "fast", "must be a whole number, not 'fast'"),
        ("speed", 1.5, "must be a whole number, not 1.5"),
        ("speed", 5, "must be at least 10, not 5"),
        ("speed", 5000, "must be at most 1,000, not 5000"),
        ("scale", 0.1, "must be at least 0.25, not 0.1"),
        ("reduction", [1], "must be a number, not [1]"),
        ("hp", 0.0, "must be above 0, not 0.0"),
        ("about", 3, "must be text, not 3"),
        ("about", "x" * 501, "must have at most 500 characters"),
        ("traits", ["a"] * 21, "must have at most 20 items"),
        ("colour", "red", "must be a colour such as '#7ddc6a', not 'red'"),
    ],
)
def test_a_field_says_what_it_takes(field, value, fault):
    with pytest.raises(FileError) as raised:
        Bestiary.load({"creatures": {"troll": {field: value}}})
    assert raised.value.problems[0].startswith(f"bestiary: creatures.troll.{field}: {fault}")


def test_a_switch_takes_true_or_false():
    with pytest.raises(FileError, match=r"rules\.ignite: must be true or false, not 1$"):
        Rulebook.load().extend(rules={"ignite": 1})


class Point(msgspec.Struct, forbid_unknown_fields=True):
    at: tuple[int, int]
    size: int | None = None


@pytest.mark.parametrize(
    ("plain", "fault"),
    [
        ([{}], "[0]: lacks the field at"),
        ([{"at": [1, 2], "x": 1}], "[0]: has the unknown field x"),
        ([{"at": [1]}], "[0].at: must have 2 items"),
        ([{"at": [1, 2], "size": "big"}], "[0].size: must be a whole number, not text"),
    ],
)
def test_a_fault_deep_in_a_stored_file_names_its_place(plain, fault):
    with pytest.raises(msgspec.ValidationError) as raised:
        msgspec.convert(plain, list[Point])
    assert complaint(raised.value) == fault


def test_choices_are_listed_only_with_no_guess_and_never_begin_with_an_empty_one():
    with pytest.raises(FileError, match=r"Choose from: enemies, everyone, friends, other, self\.$"):
        Bestiary.load({"weapons": {"x": {"effects": [{"to": "xyzzy", "heal": 1}]}}})
    with pytest.raises(ScatheError, match=r"did you mean 'friends'\?$"):
        Effect(to="freinds")

"""One scene with some of its gear, numbers or rules changed: `knight.weapon=flame sword,axe`, `troll.hp=30..60:10`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.names import tidy
from scathe.game.encounter import Scene, load_scene
from scathe.game.lab.cast import OPPONENT
from scathe.game.lab.paths import EXAMPLE, RULES, address_of, edited, with_value
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.files import PathLike

MAX_VARIANTS = 500
_WHOLE = r"\s*([+-]?[0-9]{1,13})\s*"
_NUMBER = r"\s*([+-]?[0-9]{1,13}(?:\.[0-9]{1,13})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


@dataclass(frozen=True)
class Variant:
    """`settings` holds the value of each thing that is varied."""

    settings: dict[str, Any]
    scene: Scene

    @property
    def label(self) -> str:
        return ", ".join(map(str, self.settings.values()))

    @property
    def leading(self) -> Any:
        """The value of the first path."""
        return next(iter(self.settings.values()), None)

    @property
    def written(self) -> list[str]:
        """Each setting as `--set` takes it."""
        return [f"{key}={value}" for key, value in self.settings.items()]


def key_label(key: str) -> str:
    """For the heading over a path's values."""
    return f"{key[:-1]} {key[-1]}=" if key.endswith(("+", "-")) else key


def variants(scene: Scene | PathLike, choices: Mapping[str, Iterable[Any]], *, together: bool = False) -> list[Variant]:
    """One for each combination: `variants(scene, {"knight.weapon": ["sword", "axe"], "troll.hp": range(30, 61, 10)})`.

    A key is a path as in `--vary`. One that ends in `+` or `-` is relative: `{"knight.to_hit+": [1, 2]}`.
    With `together` the paths move in step: the first value of each, then the second, and so on.
    """
    base = load_scene(scene)
    listed = {key: _listed(key, values) for key, values in choices.items()}
    found = []
    for values in _in_step(listed) if together else _combinations(listed):
        settings, varied = dict(zip(listed, values, strict=True)), base
        for key in sorted(settings, key=_order):
            varied = with_value(varied, key, settings[key])
        if len(varied.sides) != len(base.sides):
            raise ScatheError(f"with {shown(settings)} a side has no creature left to fight")
        found.append(Variant(settings, varied))
    return found


def _combinations(listed: Mapping[str, list[Any]]) -> Iterable[tuple[Any, ...]]:
    if (count := prod(map(len, listed.values()))) > MAX_VARIANTS:
        raise ScatheError(f"a comparison has at most {MAX_VARIANTS} variants, not {shown(count)}")
    return product(*listed.values())


def _in_step(listed: Mapping[str, list[Any]]) -> Iterable[tuple[Any, ...]]:
    """A path with one value keeps it throughout."""
    lengths = {key: len(values) for key, values in listed.items() if len(values) > 1}
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{key.rstrip('+-')} has {length}" for key, length in lengths.items())
        raise ScatheError(f"paths that move together need as many values each, but {counts}")
    steps = range(max(lengths.values(), default=1))
    return (tuple(values[step % len(values)] for values in listed.values()) for step in steps)


def is_series(varied: Sequence[Variant]) -> bool:
    """Whether the first path alone tells them apart, as when it is the only one or they all move together."""
    return len({str(variant.leading) for variant in varied}) == len(varied) > 1


def is_sweep(varied: Sequence[Variant]) -> bool:
    """Whether they are a series of three numbers or more."""
    return is_series(varied) and len(varied) > 2 and all(type(one.leading) in (int, float) for one in varied)


def read_choices(written: Iterable[str]) -> dict[str, Sequence[Any]]:
    """For `variants`, from the form that is typed on the command line."""
    choices: dict[str, Sequence[Any]] = {}
    for key, values in map(read_choice, written):
        if key in choices:
            raise ScatheError(f"{shown(key)} is varied twice; list its values once, with commas")
        choices[key] = _listed(key, values)
    return choices


def changed(scene: Scene, written: Iterable[str]) -> Scene:
    """The one variant that has these values, each typed like `knight.weapon=axe`."""
    return variants(scene, read_set(written))[0].scene


def changed_bestiary(bestiary: Bestiary, written: Iterable[str]) -> Bestiary:
    """`changed`, where there is no one scene. A creature's name stands for its entry."""
    choices = read_set(written)
    for key in sorted(choices, key=_order):
        bestiary = edited(bestiary, address_of(key, bestiary), choices[key][0])
    return bestiary


def read_choice(text: str) -> tuple[str, Sequence[Any]]:
    """One path and its values. A lone range stays a range, however long."""
    key, _, values = text.partition("=")
    key = re.sub(r"\s+(?=[+-]$)", "", ".".join(word.strip().lower() for word in key.split(".")))
    listed = split_list(values)
    if not key or not all(listed):
        raise ScatheError(f"cannot read {shown(text)}; {EXAMPLE}")
    found = [_values(value, relative=key.endswith(("+", "-"))) for value in listed]
    return key, found[0] if len(found) == 1 else [one for some in found for one in _listed(key, some)]


def split_list(text: str) -> list[str]:
    """At commas, but not those in the brackets of `troll(hp=9, dodge=1)`."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        if letter == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts]


def read_set(written: Iterable[str]) -> dict[str, Sequence[Any]]:
    """`read_choices`, where each path has one value."""
    choices = read_choices(written)
    for key, values in choices.items():
        if len(values) > 1:
            raise ScatheError(f"{shown(key)} takes one value here; `scathe sim --vary` compares several")
    return choices


def _values(text: str, *, relative: bool) -> Sequence[Any]:
    if not relative and "+" in text and re.fullmatch(r"[-+ ]*[0-9]+(\.[0-9]+)? *(\.\.[-+ 0-9:.]+)?", text):
        plain = text.replace("+", "")
        raise ScatheError(f"={text} is ambiguous: write ={plain} to set it, or +={plain} to raise it")
    if re.fullmatch(_WHOLE, text):
        return [int(text)]
    if re.fullmatch(_NUMBER, text):
        return [float(text)]
    if re.fullmatch(r"[0-9]+ ?[-:] ?[0-9]+(:[0-9]+)?", text):
        like = "30..60, or 30..60:10 to go in tens; damage is written '3 to 7'"
        raise ScatheError(f"cannot read the range {shown(text)}; write it like {like}")
    if not (found := _RANGE.fullmatch(text)):
        return [text]
    first, last, step = Fraction(found[1]), Fraction(found[2]), abs(Fraction(found[3] or 1))
    if not step:
        raise ScatheError(f"the step of {shown(text)} cannot be 0")
    count, step = abs(last - first) // step + 1, step if first <= last else -step
    if first.denominator == step.denominator == 1:
        return range(int(first), int(first + count * step), int(step))
    if count > MAX_VARIANTS:
        raise ScatheError(f"{shown(text)} has more than {MAX_VARIANTS} values")
    values = (first + index * step for index in range(count))
    return [int(value) if value.denominator == 1 else float(value) for value in values]


def _listed(key: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ScatheError(f"{shown(key)} needs a list of values, not {shown(values)}")
    listed = [value for _, value in zip(range(MAX_VARIANTS + 1), values, strict=False)]
    if not 0 < len(listed) <= MAX_VARIANTS:
        raise ScatheError(f"{shown(key)} needs from 1 to {MAX_VARIANTS} values")
    return listed


def _order(key: str) -> tuple[bool, ...]:
    """A rulebook comes before changes to it, a fighter before its fields, and a value before a step from it."""
    path = tidy(key.rstrip("+-"))
    recasts = path == OPPONENT or path.endswith(".kind")
    # A new weapon would replace a damage, and a count of 0 leaves no one to change.
    return path != RULES, not recasts, path.endswith(".count"), key.endswith(("+", "-")), path.endswith("damage")

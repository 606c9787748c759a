"""One scene with some of its gear, numbers or rules changed: `knight.weapon=flame sword,axe`, `troll.hp=30..60:10`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.names import choose, tidy
from scathe.game.encounter import Scene, load_scene
from scathe.systems.data.files import PathLike
from scathe.systems.data.rulebook import Rulebook

MAX_VARIANTS = 500
RULES = "rules"
_WHOLE = r"\s*([+-]?[0-9]{1,13})\s*"
_RANGE = re.compile(rf"{_WHOLE}\.\.{_WHOLE}(?::{_WHOLE})?")
_SWITCH = {"on": True, "true": True, "off": False, "false": False}
_EXAMPLE = "write it like 'knight.weapon=flame sword,axe', 'troll.hp=30..60:10' or 'rules=standard,classic'"


@dataclass(frozen=True)
class Variant:
    """`settings` holds the value of each thing that is varied."""

    settings: dict[str, Any]
    scene: Scene

    @property
    def label(self) -> str:
        return ", ".join(map(str, self.settings.values()))


def variants(scene: Scene | PathLike, choices: Mapping[str, Iterable[Any]]) -> list[Variant]:
    """One for each combination: `variants(scene, {"knight.weapon": ["sword", "axe"], "troll.hp": range(30, 61, 10)})`.

    A key is a side or a fighter and one of its fields; or `rules` for rulebooks; or `rules.` and a rule or a setting.
    """
    base = load_scene(scene)
    listed = {key: _listed(key, values) for key, values in choices.items()}
    if (count := prod(map(len, listed.values()))) > MAX_VARIANTS:
        raise ScatheError(f"a comparison has at most {MAX_VARIANTS} variants, not {shown(count)}")
    found = []
    for values in product(*listed.values()):
        settings, varied = dict(zip(listed, values, strict=True)), base
        # A rulebook comes before changes to it, and a new weapon would replace a damage.
        for key in sorted(settings, key=lambda key: (tidy(key) != RULES, tidy(key).endswith("damage"))):
            varied = _with(varied, key, settings[key])
        if varied.sides != base.sides:
            raise ScatheError(f"with {shown(settings)} a side has no creature left to fight")
        found.append(Variant(settings, varied))
    return found


def is_sweep(varied: Sequence[Variant]) -> bool:
    """Whether they differ in one number, which takes three values or more."""
    values = [value for variant in varied for value in variant.settings.values()]
    return len(values) == len(varied) > 2 and all(type(value) in (int, float) for value in values)


def read_choices(written: Iterable[str]) -> dict[str, Sequence[Any]]:
    """For `variants`, from the form that is typed on the command line."""
    choices: dict[str, Sequence[Any]] = {}
    for text in written:
        key, _, values = text.partition("=")
        key = ".".join(word.strip().lower() for word in key.split("."))
        if not key or not all(value.strip() for value in values.split(",")):
            raise ScatheError(f"cannot read {shown(text)}; {_EXAMPLE}")
        if key in choices:
            raise ScatheError(f"{shown(key)} is varied twice; list its values once, with commas")
        choices[key] = [one for value in values.split(",") for one in _listed(key, _values(value.strip()))]
    return choices


def changed(scene: Scene, written: Iterable[str]) -> Scene:
    """The one variant that has these values, each typed like `knight.weapon=axe`."""
    choices = read_choices(written)
    for key, values in choices.items():
        if len(values) > 1:
            raise ScatheError(f"{shown(key)} takes one value here; `scathe sim --vary` compares several")
    return variants(scene, choices)[0].scene


def _values(text: str) -> Sequence[Any]:
    if re.fullmatch(_WHOLE, text):
        return [int(text)]
    if re.fullmatch(r"[0-9]+ ?[-:] ?[0-9]+(:[0-9]+)?", text):
        raise ScatheError(f"cannot read the range {shown(text)}; write it like 30..60, or 30..60:10 to go in tens")
    if not (found := _RANGE.fullmatch(text)):
        return [text]
    first, last, step = int(found[1]), int(found[2]), abs(int(found[3] or 1))
    if not step:
        raise ScatheError(f"the step of {shown(text)} cannot be 0")
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def _listed(key: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ScatheError(f"{shown(key)} needs a list of values, not {shown(values)}")
    listed = [value for _, value in zip(range(MAX_VARIANTS + 1), values, strict=False)]
    if not 0 < len(listed) <= MAX_VARIANTS:
        raise ScatheError(f"{shown(key)} needs from 1 to {MAX_VARIANTS} values")
    return listed


def _with(scene: Scene, key: str, value: Any) -> Scene:
    who, _, field = key.partition(".")
    if tidy(who) == RULES:
        rules = _with_setting(scene.rules, field, value) if field else Rulebook.load(value)
        return replace(scene, bestiary=scene.bestiary.under(rules))
    if not field:
        raise ScatheError(f"say whose {shown(key)} to vary; {_EXAMPLE}")
    return scene.vary(who, field, value)


def _with_setting(rules: Rulebook, field: str, value: Any) -> Rulebook:
    if isinstance(value, str):
        value = _SWITCH.get(value.lower(), value)
    if "." not in field and isinstance(value, bool):
        return rules.extend(rules={choose("rule", field, rules.on.__struct_fields__): value})
    for key in reversed(field.split(".")):
        value = {key: value}
    return rules.extend(value)

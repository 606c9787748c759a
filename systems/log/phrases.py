"""The phrases that an entry's fields give.

Each field that is not at its default gives one. The wording's table `descriptions` has it under the key
`section.field`, and sets the order. So a new field needs a line there, and no code.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import floor
from typing import Any

from scathe.components import Action, Damage, Effect, Resistance, Weapon
from scathe.components.damage import split_dice
from scathe.components.expression import OWNER, Expression, expression
from scathe.components.filling import is_formula
from scathe.components.numbers import Numbers, filled_in, varying
from scathe.systems.data.codec import defaults_of
from scathe.systems.log.terms import Terms
from scathe.systems.log.wording import figure
from scathe.systems.log.wording_file import described_fields, has_description

# A field is not told where the rule that reads it is off.
_RULE_OF = {
    "reduction": "reduction",
    "critical_chance": "critical",
    "critical_against": "critical",
    "critical_face": "critical",
    "enhancement": "enhancement",
    "ammunition": "enhancement",
    "might_percent": "might",
    "knockdown": "knockdown",
    "modes": "weapon_modes",
    "sanity": "psionic",
    "conducts": "conduction",
    "metal": "metal",
    "flammability": "ignite",
    "magical": "acid",
}
# Nor are these, where every attack lands.
_OF_THE_ROLL = "to_hit", "dodge", "guard", "advantage", "exposed"
# The rules keep the decimals of these. Any other formula is rounded down, and is never below 0.
_NOT_WHOLE = "max_hp", "seconds", "cooldown_seconds", "absorbs", "heal", "heals"
# Any one of their names is enough.
_ALTERNATIVES = "types", "bypassed_by"


class Phrases(Terms):
    def phrases(self, section: str, entry: Any, **words: object) -> list[str]:
        """One for each field that the section tells, unless it is at its default or these rules ignore it.

        A template can name its field's `value`, and any of the `words`.
        """
        defaults, found = defaults_of(entry.__class__), list[str]()
        for field in described_fields(section):
            if field in defaults and self._counts(field) and (value := self.value(entry, field)) != defaults[field]:
                found += self._of_field(f"{section}.{field}", entry, field, value, words)
        return list(filter(None, found))

    def value(self, entry: Any, field: str) -> Any:
        """A field. If it is a formula that is known, that is worked out as the rules do it."""
        value = getattr(entry, field)
        if _is_name(entry, field) or not _is_one_formula(value) or not self.knows(value):
            return value
        if isinstance(entry, Numbers) and field in varying(entry):
            return filled_in(entry, [field], self.work_out, 1)[field]
        if isinstance(entry, Weapon | Effect) and not is_formula(fitted := getattr(entry.filled(self.work_out), field)):
            return fitted
        number = self.work_out(expression(value))
        return number if field in _NOT_WHOLE else max(0, floor(number))

    def _counts(self, field: str) -> bool:
        if field in _OF_THE_ROLL:
            return self.rules.settings.to_hit.works_as != "always"
        return field not in _RULE_OF or getattr(self.rules.on, _RULE_OF[field])

    def _of_field(self, key: str, entry: Any, field: str, value: Any, words: Mapping[str, object]) -> Iterator[str]:
        if isinstance(value, Resistance):
            yield from self._resistances(key, value)
        elif isinstance(value, dict) or field == "joins":
            # A bonus to an attribute reads attributes without their bonuses.
            terms = replace(self, bare=field == "attributes")
            for name, written in dict(value).items():
                if amount := terms._amount(written):
                    yield self._phrase(key, amount, terms._worded(amount), {"name": self.attribute(name)})
        elif field == "only_if":
            yield self.say(key, value=self.condition(value))
        elif _is_name(entry, field):
            name = self.rules.status(value).name if field in ("status", "cure") else value
            yield self._phrase(key, name, self.name(name), {**words, "adjective": self.wording.name(name).adjective})
        elif isinstance(entry, Numbers) and field in varying(entry) and (flag := _only_flag(value)):
            yield from self._cases(key, entry, field, flag)
        elif field == "damage" and isinstance(value, str) and split_dice(value)[1]:
            yield self._phrase(key, "written", self.damage(Damage.parse(value)), words)
        elif field in ("speed", "move") and isinstance(value, int) and 100 + value < self.rules.settings.speed.least:
            slower = self._phrase(key, value, value, words)
            yield self.say("least_speed", text=slower, value=self.rules.settings.speed.least)
        else:
            yield self._phrase(key, value, self._worded(value, field), words)

    def _phrase(self, key: str, value: Any, worded: object, words: Mapping[str, object]) -> str:
        """A longer key serves one value, or any that is negative, a percentage or a formula, if there is such a key."""
        if isinstance(value, int | float) and value < 0 and has_description(f"{key}.less"):
            return self.say(f"{key}.less", value=-value, **words)
        is_percentage = isinstance(value, str) and re.fullmatch("[0-9]+%", value)
        longer = f"{key}.{'percent' if is_percentage else 'formula' if is_formula(value) else figure(value)}"
        return self.say(longer if has_description(longer) else key, value=worded, **words)

    def _cases(self, key: str, numbers: Numbers, field: str, flag: str) -> Iterator[str]:
        """A formula that reads only a flag, such as `melee`, has two values. Each is plainer than the formula."""
        for is_set in (True, False):
            if amount := filled_in(numbers, [field], _Flag(is_set).work_out, 1)[field]:
                yield self.say(f"case.{flag}", text=self._phrase(key, amount, amount, {}), holds=is_set)

    def _resistances(self, key: str, resistance: Resistance) -> Iterator[str]:
        """One phrase for all the types that share a percentage."""
        by_percent: dict[int | str, list[str]] = {}
        for written, amount in resistance.entries:
            percent = self._amount(amount)
            percent = percent if isinstance(percent, str) else min(100, floor(percent))
            name = self.name(self.rules.damage_type(written.removeprefix("intense ")).name)
            if written.startswith("intense ") and self.rules.on.intensity:
                name = self.say("intense.only" if isinstance(percent, int) and percent < 0 else "intense", name=name)
            by_percent.setdefault(percent, []).append(name)
        for percent, names in by_percent.items():
            if percent:
                yield self._phrase(key, percent, self._worded(percent), {"name": self.wording.listed(names)})

    def _worded(self, value: Any, field: str = "") -> object:
        if isinstance(value, Damage):
            return self.damage(value)
        if isinstance(value, tuple) or field in _ALTERNATIVES:
            listed = [value] if isinstance(value, str) else value
            names = [self.name(one.name if isinstance(one, Action) else one) for one in listed]
            return self.either(names) if field in _ALTERNATIVES else self.wording.listed(names)
        return self.dice(value) if isinstance(value, str) else value

    def _amount(self, value: Any) -> Any:
        """A number, or its formula while that is not known."""
        return self.work_out(expression(value)) if is_formula(value) and self.knows(value) else value


class _Flag(int):
    """Gives a formula this value for the only name that it reads."""

    def work_out(self, formula: Expression) -> float:
        return formula.rounded(self, 2)

    def read(self, whose: str, name: str) -> int:
        return int(self)

    has = read


def _is_name(entry: Any, field: str) -> bool:
    """Names and conditions are text by default. A number, even one that may be a formula, never is."""
    return isinstance(defaults_of(entry.__class__)[field], str)


def _is_one_formula(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"\{[^{}]*\}", value) is not None


def _only_flag(value: Any) -> str:
    names = expression(value).names if _is_one_formula(value) else set()
    return next((flag for flag in described_fields("case") if names == {(OWNER, flag)}), "")

"""Damage: amounts or dice of one or more types, and its written form."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from numbers import Real
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from scathe.components.base import Value
from scathe.components.errors import ScatheError, shown
from scathe.components.expression import Expression
from scathe.components.filling import WorkOut, fill, formulas_in, is_formula, with_ones
from scathe.components.formula import Formula, formula, plain_signs
from scathe.components.limits import MAX_DAMAGE_TURNS, MAX_PARTS, MAX_TEXT, as_entity, whole
from scathe.components.names import tidy

# The type of damage that names none.
UNTYPED = "physical"
_KEYWORDS = frozenset({"intense", "as", "for", "inflicts", "check", "direct"})
_WORDS = re.compile(r"[^\W\d]\w*( \w+)*")
# A stat block prints the average before the dice, and says "damage" and "plus".
_AVERAGE = re.compile(r"^[0-9]+ ?\(([^()]*d[^()]*)\)")
_PLUS = re.compile(r"(?: damage)?,? plus (?=[0-9({]|d[0-9%{])")
# A plus starts a new part only after a word, so that `1d8 + 3 slashing` stays whole.
_DICE = re.compile(r"(?:[-+*(). !%0-9]|d(?= ?[0-9%])|k[hl](?![a-z])|to(?= ?[0-9]))*")
_PART = re.compile(
    r"(?P<intense>intense )?(?P<types>.+?)(?: damage)?(?: as (?P<counts_as>.+?))?(?: for (?P<turns>[0-9]{1,9}) turns?)?"
    r"(?: inflicts (?P<inflicts>.+?))?(?: (?P<check>check(?: .+?)??))?(?P<direct> direct)?"
)
_DC = re.compile(r"\bdc ?(?=[0-9])")
_CHECK = re.compile(r"(?P<save>[^\W\d][^0-9]*?)? ?(?P<total>[0-9]{1,9})?")


class Check(Struct, frozen=True):
    """A save for half damage: which of the target's `saves`, and the total to reach if not the rulebook's."""

    save: str = ""
    total: int | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, ("check", self.save, "" if self.total is None else str(self.total))))


class Part(Struct, frozen=True):
    """One roll of a hit. With several types it is twinned."""

    dice: Formula
    types: tuple[str, ...]
    intense: bool = False
    counts_as: str = ""
    turns: int = 0
    inflicts: str = ""
    check: Check | None = None
    direct: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.check, bool):  # as the first release pickled it
            force_setattr(self, "check", as_check(self.check))

    def __str__(self) -> str:
        words = (
            str(self.dice),
            "intense" * self.intense,
            "/".join(self.types),
            self.counts_as and f"as {self.counts_as}",
            f"for {self.turns} turns" if self.turns else "",
            self.inflicts and f"inflicts {self.inflicts}",
            str(self.check or ""),
            "direct" * self.direct,
        )
        return " ".join(filter(None, words))


class Damage(Value):
    """An immutable value. As a component, it is dealt to its entity in the next tick."""

    __slots__ = ("formulas", "parts", "source", "text")
    # If it has formulas, its parts have 1 in their place, and the rules use `filled`.
    formulas: tuple[Expression, ...]
    parts: tuple[Part, ...]
    source: int | None
    text: str

    def __init__(
        self,
        amount: float | str,
        type: str | Sequence[str] = UNTYPED,
        *,
        intense: bool = False,
        source: int | None = None,
        counts_as: str = "",
        turns: int = 0,
        inflicts: str = "",
        check: bool | int | str = False,
        direct: bool = False,
    ) -> None:
        names = tuple(type) if isinstance(type, tuple | list) else (type,)
        if not all(isinstance(name, str) for name in (*names, counts_as, inflicts)):
            raise ScatheError(f"a damage type or status is a name such as 'fire', not {shown(type)}")
        turns = whole(turns, "turns", 0, MAX_DAMAGE_TURNS)
        options = bool(intense), counts_as, turns, inflicts, as_check(check), bool(direct)
        if type is UNTYPED and isinstance(amount, str) and re.search("[a-z]{3}", _without_formulas(amount).lower()):
            raise ScatheError(
                f"Damage takes dice and a type; to read both from text, use Damage.parse({shown(amount)})"
            )
        if isinstance(amount, str) and is_formula(amount):
            parts, text = _one_part(formula(with_ones(amount)), names, *options)
            self._fill(parts, plain_signs(amount) + text.removeprefix(str(parts[0].dice)), source)
        else:
            self._fill(*_one_part(formula(amount), names, *options), source)

    def _fill(self, parts: tuple[Part, ...], text: str, source: int | None) -> None:
        object.__setattr__(self, "parts", parts)
        object.__setattr__(self, "text", text)
        object.__setattr__(self, "formulas", formulas_in(text) if "{" in text else ())
        object.__setattr__(self, "source", None if source is None else as_entity(source))

    @classmethod
    def of(cls, parts: Sequence[Part], source: int | None = None) -> "Damage":
        if sum(len(part.types) for part in parts) > MAX_PARTS:
            raise ScatheError(f"a hit has at most {MAX_PARTS} parts")
        return cls._made(tuple(parts), " + ".join(map(str, parts)), source)

    @classmethod
    def parse(cls, text: str, *, source: int | None = None) -> "Damage":
        """Read `1d8+3 slashing + 3d6 intense fire`. `str()` writes the same form."""
        if not isinstance(text, str) or len(text) > MAX_TEXT:
            raise ScatheError(f"damage is text of at most {MAX_TEXT:,} characters, not {shown(text)}")
        parsed = _parse(text)
        return parsed if source is None else cls._made(parsed.parts, parsed.text, source)

    @classmethod
    def _made(cls, parts: tuple[Part, ...], text: str, source: int | None) -> "Damage":
        damage = object.__new__(cls)
        damage._fill(parts, sys.intern(text), source)
        return damage

    def filled(self, work_out: WorkOut) -> "Damage":
        """With the value of each formula in its place."""
        if not self.formulas:
            return self
        values = tuple(map(work_out, self.formulas))
        try:
            return _parse(fill(self.text, values))
        except ScatheError as error:
            raise ScatheError(f"{shown(self.text)} is past a limit: {error}") from None

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(name for part in self.parts for name in part.types)

    def times(self, count: int) -> "Damage":
        """Each part rolled once, and multiplied."""
        if count == 1:
            return self
        if self.formulas:
            raise ScatheError(f"{shown(self.text)} has a formula, so multiply it there, as in '(1d6+{{strength}})*2'")
        return Damage.of([replace(part, dice=part.dice.times(count)) for part in self.parts], self.source)

    def __add__(self, other: "Damage") -> "Damage":
        if not isinstance(other, Damage):
            return NotImplemented
        if self.source is not None and other.source not in (None, self.source):
            raise ScatheError("one hit has one source; queue the two separately")
        source = other.source if self.source is None else self.source
        if self.formulas or other.formulas:
            return Damage.parse(f"{self._typed_text} + {other._typed_text}", source=source)
        return Damage.of(self.parts + other.parts, source)

    @property
    def _typed_text(self) -> str:
        """Its text, ending in a word. A plus after bare dice would add to them, not start a new part."""
        text = self.text.removesuffix(".")
        last_term = _PLUS.sub("+", _without_formulas(text)).rpartition("+")[2]
        return f"{text} {UNTYPED}" if _DICE.fullmatch(last_term) else text

    def __radd__(self, other: int) -> "Damage":
        """So that `sum` works, which starts from 0."""
        return self if type(other) is int and not other else NotImplemented

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Damage) and self.text == other.text and self.source == other.source

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Damage.parse, source=self.source), (self.text,)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Damage.parse({self.text!r}{'' if self.source is None else f', source={self.source}'})"


# Whatever `as_damage` takes.
DamageLike = Damage | str | float


def as_damage(value: object) -> Damage:
    """A Damage, or its written form."""
    if isinstance(value, Damage):
        return value
    if isinstance(value, str):
        return Damage.parse(value)
    if isinstance(value, Real):
        return Damage(cast(float, value))
    raise ScatheError(f"damage is a number, text such as '1d8 slashing', or a Damage; got {shown(value)}")


def split_dice(text: str) -> tuple[str, str]:
    """Written damage as the dice of its first part, formulas and all, and the rest."""
    end = len(text) - len(_DICE.sub("", _masked(text), count=1))
    return text[:end].strip(), text[end:].strip()


def written_parts(damage: Damage) -> Iterator[tuple[str, str]]:
    """The dice and the words of each part, with any formulas as they were written."""
    rest = _PLUS.sub(" + ", damage.text)
    for _ in damage.parts:
        dice, words = split_dice(rest)
        end = len(_masked(words).partition("+")[0])
        average = _AVERAGE.match(_masked(dice))
        yield dice[slice(*average.span(1))] if average else dice, words[:end]
        rest = words[end + 1 :]


def _masked(text: str) -> str:
    """With a number of the same length in place of each formula."""
    return re.sub(r"\{[^{}]*\}", lambda found: "1" * len(found[0]), text)


def as_check(check: object) -> Check | None:
    """From a flag, a total such as 15, or text such as "dex 15"."""
    if isinstance(check, bool | None):
        return Check() if check else None
    if not (found := _CHECK.fullmatch(_DC.sub("", tidy(str(check), "check")).strip())):
        raise ScatheError(f"cannot read the check {shown(check)}; write it like 'check 15' or 'check dex 15'")
    save, total = found.groups()
    return Check(writable(save, "save") if save else "", int(total) if total else None)


def writable(name: str, what: str = "damage type") -> str:
    """Tidy a name that has to stand in written damage."""
    name = tidy(name, what)
    if not _WORDS.fullmatch(name) or _KEYWORDS.intersection(name.split()) or re.match("d ?[0-9]", name):
        reserved = ", ".join(sorted(_KEYWORDS))
        raise ScatheError(f"{shown(name)} cannot be a {what}: use plain words other than {reserved}")
    return name


@lru_cache(maxsize=1024)
def _one_part(
    dice: Formula,
    names: tuple[str, ...],
    intense: bool,
    counts_as: str,
    turns: int,
    inflicts: str,
    check: Check | None,
    direct: bool,
) -> tuple[tuple[Part, ...], str]:
    if not 1 <= len(names) <= MAX_PARTS:
        raise ScatheError(f"damage has from 1 to {MAX_PARTS} types")
    types = tuple(map(writable, names))
    counts_as, inflicts = counts_as and writable(counts_as), inflicts and writable(inflicts, "status")
    part = Part(dice, types, intense, counts_as, turns, inflicts, check, direct)
    return (part,), sys.intern(str(part))


def _without_formulas(text: str) -> str:
    return with_ones(text) if "{" in text else text


def _typed(words: str) -> str:
    """The words after the dice, with a type if they name none."""
    intense = "intense " * (words.partition(" ")[0] == "intense")
    rest = words.removeprefix(intense.strip()).strip()
    return f"{intense}{UNTYPED} {rest}".strip() if rest.partition(" ")[0] in {"", *_KEYWORDS} else words


# In "check 8+{bonus}", what follows the plus would be read as more damage.
_CHECK_WITH_SUM = re.compile(r"check [a-z ]{0,200}(?:[0-9]{1,20}|\{[^{}]*\}) ?\+ ?\{[^{}]*\} ?(?:\+|$)")


@lru_cache(maxsize=1024)
def _parse(written: str) -> Damage:
    if "{" in written or "}" in written:
        if _CHECK_WITH_SUM.search(plain_signs(written)):
            raise ScatheError(f"in {shown(written)}, put a check's whole sum in braces, as in 'check {{8 + bonus}}'")
        try:
            return Damage._made(_parse(with_ones(written)).parts, plain_signs(written), None)
        except ScatheError as error:
            raise ScatheError(str(error).replace(shown(with_ones(written)), shown(written))) from None
    rest = _PLUS.sub(" + ", plain_signs(written).removesuffix("."))
    parts: list[Part] = []
    example = "write it like '1d8+3 slashing + 3d6 fire'"
    more = "+"
    while more:
        rest = _AVERAGE.sub(r"\1", rest.strip())
        words = _DICE.sub("", rest, count=1)
        dice = rest[: len(rest) - len(words)]
        words, more, rest = words.partition("+")
        if dice.strip().endswith(("+", "-", "*")) and (name := words.split()[:1]):
            raise ScatheError(
                f"cannot read the damage {shown(written)}; an attribute goes in braces: {{{name[0][:40]}}}"
            )
        found = _PART.fullmatch(_typed(words.strip())) if len(words) < 500 else None
        if not dice.strip() or not found:
            raise ScatheError(f"cannot read the damage {shown(written)}; {example}")
        clauses = (found[name] or "" for name in ("types", "counts_as", "inflicts", "check"))
        if _KEYWORDS.intersection(" ".join(clauses).split()) - {"check" if found["check"] else ""}:
            raise ScatheError(
                f"cannot read the damage {shown(written)}; its words go in this order: "
                "'2d6 intense fire as magic for 2 turns inflicts stunned check dex 15 direct'"
            )
        types = [name.strip() for name in found["types"].split("/")]
        if not all(map(_WORDS.match, types)):
            advice = "a slash goes between two types of one roll, as in '1d6 fire/cold'" if types[1:] else example
            raise ScatheError(f"cannot read the damage {shown(written)}; {advice}")
        parts += Damage(
            dice,
            types,
            intense=bool(found["intense"]),
            counts_as=found["counts_as"] or "",
            turns=int(found["turns"] or 0),
            inflicts=found["inflicts"] or "",
            check=found["check"].removeprefix("check") if found["check"] else False,
            direct=bool(found["direct"]),
        ).parts
    return Damage.of(parts)

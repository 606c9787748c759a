"""Formulas, such as `(strength - 10) // 2` and `other.has("burning") and hp * 2 < max_hp`.

A formula is parsed with `ast` and turned into small functions. Nothing is ever passed to `eval`.
"""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Any, Protocol

from scathe.components.decimals import Amount, exact
from scathe.components.errors import ScatheError, shown
from scathe.components.formula import plain_signs
from scathe.components.limits import MAX_FORMULA, MAX_NUMBER
from scathe.components.names import attribute_name, tidy, unknown

Exact = int | Fraction
# Whose value a name is. The owner's has no prefix.
OWNER, OTHER, GIVER = "", "other", "giver"
# What a formula can name besides attributes: of a fighter, and of the status or the hit.
FIGHTER_NAMES = "hp", "max_hp", "might"
MOMENT_NAMES = "stacks", "dealt", "melee", "spell", "critical"
RESERVED = (*FIGHTER_NAMES, *MOMENT_NAMES, OTHER, GIVER, "has", "min", "max", "and", "or", "not")


class Values(Protocol):
    """Where a formula gets its values."""

    def read(self, whose: str, name: str) -> Exact: ...
    def has(self, whose: str, name: str) -> int: ...


Function = Callable[[Values], Any]
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: Fraction(a, b) if b else 0,
    ast.FloorDiv: lambda a, b: a // b if b else 0,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_SIGNS: dict[type, Callable[[Any], Any]] = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Not: operator.not_}
_QUOTED = re.compile(r""""(?:\\['"\\]|[^"\\])*"|'(?:\\['"\\]|[^'\\])*'""")
_QUOTED_OR_SIGN = re.compile(rf"({_QUOTED.pattern})|[^\w ]")
# What Python would take for a comment or an escape, or for a number with a word stuck to it.
_STRAY = re.compile(r"[#\\]|(?<!\w)[0-9][0-9._]*[a-z]")
# Words get a prefix before parsing, so that an attribute may be called `def` or `class`.
_WORD = re.compile(rf"({_QUOTED.pattern})|(?<!\w)([^\W\d]\w*)")
_PREFIX = "_"


class Expression:
    """A parsed formula. `names` has each value that it reads, as (whose, name), and `held` what it asks `has` about."""

    __slots__ = ("held", "names", "text", "tree", "value")

    def __init__(self, text: str) -> None:
        self.text = text
        self.names: set[tuple[str, str]] = set()
        self.held: set[str] = set()
        try:
            if _STRAY.search(_QUOTED.sub("", text)):
                raise SyntaxError
            self.tree = ast.parse(_WORD.sub(_prefixed, text), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ScatheError(f"cannot read the formula {shown(text)}; write it like 'level * 2 + 1'") from None
        try:
            self.value: Function = self._compile(self.tree)
        except RecursionError:
            raise ScatheError(f"the formula {shown(text)} is nested too deeply") from None

    @property
    def attributes(self) -> list[str]:
        """The attributes that it reads, which a rulebook has to declare."""
        return sorted({name for _, name in self.names if name not in (*FIGHTER_NAMES, *MOMENT_NAMES)})

    @property
    def is_about_other(self) -> bool:
        return any(whose == OTHER for whose, _ in self.names)

    def reads(self, name: str) -> bool:
        return (OWNER, name) in self.names

    def rounded(self, values: Values, decimals: int) -> Amount:
        """Its value, rounded down once to so many decimals."""
        value = self.value(values)
        if not -MAX_NUMBER <= value <= MAX_NUMBER:
            raise ScatheError(f"the formula {shown(self.text)} comes to more than {MAX_NUMBER:,}")
        if type(value) is int:
            return value
        return exact(floor(value * 10**decimals) / 10**decimals) if decimals else int(floor(value))

    def _compile(self, node: ast.expr) -> Function:
        match node:
            case ast.Constant(value=int() | float() as number) if abs(number) <= MAX_NUMBER:
                constant = as_exact(number)
                return lambda values: constant
            case ast.Name() | ast.Attribute():
                whose, name = self._name(node)
                self.names.add((whose, name))
                return lambda values: values.read(whose, name)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _applied(_OPERATORS[type(op)], self._compile(left), self._compile(right))
            case ast.UnaryOp(op, operand) if type(op) in _SIGNS:
                sign, inner = _SIGNS[type(op)], self._compile(operand)
                return lambda values: sign(inner(values))
            case ast.Compare(left, ops, rights) if all(type(op) in _OPERATORS for op in ops):
                operands = list(map(self._compile, (left, *rights)))
                links = zip(ops, operands, operands[1:], strict=False)
                return _joined(all, [_applied(_OPERATORS[type(op)], a, b) for op, a, b in links])
            case ast.BoolOp(op, parts):
                return _joined(all if isinstance(op, ast.And) else any, list(map(self._compile, parts)))
            case ast.Call(ast.Name("_min" | "_max" as which), [_, _, *_] as arguments, []):
                return _joined(min if which == "_min" else max, list(map(self._compile, arguments)))
            case ast.Call(ast.Name("_has") | ast.Attribute(ast.Name("_other"), "_has"), [ast.Constant(str(text))], []):
                holder, held = OWNER if isinstance(node.func, ast.Name) else OTHER, tidy(text)
                self.held.add(held)
                self.names.add((holder, "hp"))  # so that `names` shows whom it is about
                return lambda values: values.has(holder, held)
        allowed = 'numbers, names, + - * / //, comparisons, and, or, not, min(a, b), max(a, b) and has("name")'
        raise ScatheError(f"the formula {shown(self.text)} may only have {allowed}")

    def _name(self, node: ast.Name | ast.Attribute) -> tuple[str, str]:
        whose, name = named_by(node)
        if isinstance(node, ast.Name):
            return whose, name
        if whose not in (OTHER, GIVER):
            raise ScatheError(f"in the formula {shown(self.text)}: {unknown('fighter', whose, (OTHER, GIVER))}")
        if name in MOMENT_NAMES:
            raise ScatheError(f"in the formula {shown(self.text)}: write {name} by itself, since it is not a fighter's")
        return whose, name

    def __reduce__(self) -> tuple[Any, ...]:
        return Expression, (self.text,)


def expression(text: object) -> Expression:
    """Parse a formula that a user wrote, with or without braces around it."""
    if not isinstance(text, str):
        raise ScatheError(f"a formula is text such as 'level * 2', not {shown(text)}")
    if len(text) > MAX_FORMULA:
        raise ScatheError(f"a formula has at most {MAX_FORMULA:,} characters: {shown(text)}")
    return _parsed(text)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Expression:
    text = _QUOTED_OR_SIGN.sub(lambda found: found[1] or plain_signs(found[0]), " ".join(text.lower().split()))
    if re.fullmatch(r"\{[^{}]*\}", text):
        text = text[1:-1].strip()
    return Expression(text.replace("{", "(").replace("}", ")"))


def named_by(node: ast.Name | ast.Attribute) -> tuple[str, str]:
    """Whose value a name in a formula's tree is, and which."""
    if isinstance(node, ast.Name):
        return OWNER, attribute_name(node.id)
    whose = node.value.id.removeprefix(_PREFIX) if isinstance(node.value, ast.Name) else "..."
    return whose, attribute_name(node.attr)


def as_exact(number: float) -> Exact:
    """A number as it was written, so that 0.1 is one tenth."""
    return number if isinstance(number, int | Fraction) else Fraction(str(round(number, 9)))


def as_amount(value: Exact) -> Amount:
    return int(value) if value == int(value) else float(value)


def _prefixed(found: re.Match[str]) -> str:
    return found[0] if found[1] or found[2] in ("and", "or", "not") else _PREFIX + found[2]


def _applied(function: Callable[[Any, Any], Any], left: Function, right: Function) -> Function:
    return lambda values: function(left(values), right(values))


def _joined(function: Callable[[Iterator[Any]], Any], parts: list[Function]) -> Function:
    return lambda values: function(part(values) for part in parts)

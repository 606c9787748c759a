"""The values in a description, in words: formulas, dice, damage and saves."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from scathe.components import Damage
from scathe.components.damage import UNTYPED, Part, written_parts
from scathe.components.decimals import Amount
from scathe.components.expression import GIVER, OTHER, Expression, expression, named_by
from scathe.components.filling import filled, formulas_in
from scathe.components.formula import formula
from scathe.components.names import printable, tidy
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.log.wording import Wording, figure
from scathe.systems.log.wording_file import has_description

# A formula's value, or None if that is not known yet. With the flag, it reads attributes without their bonuses.
Known = Callable[[Expression, bool], Amount | None]

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "\N{MULTIPLICATION SIGN}", ast.Div: "/", ast.FloorDiv: "/"}
_FORMULA = r"\{[^{}]*\}"


@dataclass(frozen=True)
class Terms:
    """`owner` and `other` are the keys of what the two parties are called, such as "party.wearer"."""

    bestiary: Bestiary
    wording: Wording
    known: Known
    owner: str = "party.holder"
    other: str = "party.opponent"
    bare: bool = False
    # Whether the damage is a tick, which allows no save, inflicts nothing and does not linger.
    is_tick: bool = False

    @property
    def rules(self) -> Rulebook:
        return self.bestiary.rules

    def say(self, key: str, **words: object) -> str:
        parties = {"owner": self.wording.description(self.owner), "other": self.wording.description(self.other)}
        return self.wording.description(key, parties | words)

    def name(self, name: str) -> str:
        return printable(self.wording.say(name.replace("_", " ")))

    def attribute(self, name: str) -> str:
        return self.say(f"value.{name}") or self.name(name)

    def either(self, items: Sequence[str]) -> str:
        return self.wording.listed(items, "or")

    def joined_by(self, word: str, texts: Iterable[str]) -> str:
        """Those that are not empty."""
        return self.wording.listed(list(filter(None, texts)), word, word)

    def having(self, who: str, name: str, *, has: bool = True) -> str:
        """As in "it is seared" and "the target has the trait undead"."""
        if self.wording.name(name).adjective:
            sort = "adjective"
        else:
            sort = "status" if self.rules.find_status(name) else "item" if name in self.bestiary.data.items else "trait"
        return self.say(f"having.{sort}", who=who, name=self.name(name), has=has)

    def save(self, total: int | str | None, name: str = "") -> str:
        """As in "a dex save of 13". With no total it is the rulebook's."""
        needs = self.rules.settings.save.target if total is None else total
        return self.say("save", name=self.name(name), value=self.dice(needs))

    def dice(self, written: float | str) -> str:
        """A number or dice. Its formulas are filled in if they are all known, and otherwise shown."""
        if not isinstance(written, str) or "{" not in written:
            return figure(written)
        if self.knows(written):
            return str(formula(filled(written, self.work_out)))
        return re.sub(_FORMULA, self._formula_among_dice, written)

    def knows(self, written: str) -> bool:
        return all(self.known(one, self.bare) is not None for one in formulas_in(written))

    def work_out(self, formula: Expression) -> Amount:
        return self.known(formula, self.bare) or 0

    def damage(self, damage: Damage) -> str:
        parts = [self._part(part, *written) for part, written in zip(damage.parts, written_parts(damage), strict=True)]
        return self.joined_by("plus", parts)

    def condition(self, text: str) -> str:
        return self._truth(expression(text).tree)

    def _part(self, part: Part, dice: str, words: str) -> str:
        on, kinds = self.rules.on, list(map(self.rules.damage_type, part.types))
        text = self.say(
            "damage.none" if dice == "0" else "damage.untyped" if part.types == (UNTYPED,) else "damage",
            value=self.dice(dice),
            types="/".join(self.name(kind.name) for kind in kinds),
            intense=part.intense and on.intensity,
        )
        for kind in kinds:
            trait, heals = self.name(kind.entry.doubled_on), kind.entry.heals
            for rule in sorted(kind.rules):
                text = self.say(f"instead.{rule}", text=text, trait=trait, heals=heals) or text
        if part.counts_as and on.counts_as:
            text = self.say("damage.counts_as", text=text, name=self.name(self.rules.damage_type(part.counts_as).name))
        return text if self.is_tick else self._with_what_follows(text, part, words)

    def _with_what_follows(self, text: str, part: Part, words: str) -> str:
        """The turns that it lingers for, the status that it inflicts, and the save against it."""
        kind = self.rules.damage_type(part.types[0])
        turns = self.dice(_formula_after("for ", words) or part.turns) if part.turns else ""
        lingers = turns and "poison" in kind.rules and not part.inflicts
        if lingers:
            text = self.say("damage.turns", text=text, value=turns)
        if part.inflicts:
            status = self.rules.status(part.inflicts).name
            text = self.say("damage.inflicts", text=text, name=self.name(status), value=turns)
        if part.check:
            save = self.save(_formula_after("check[^{]*", words) or part.check.total, part.check.save)
            left = self.rules.settings.psionic.percent if "psionic" in kind.entry.rules else 50
            key = "damage.check.turns" if lingers else "damage.check"
            text = self.say(key, text=text, save=save, value=left, inflicts=part.inflicts)
        return text

    def _formula_among_dice(self, found: re.Match[str]) -> str:
        """It needs brackets, unless it is a single name that is added to something."""
        parsed = expression(found[0])
        if (value := self.known(parsed, self.bare)) is not None:
            return figure(value)
        neighbours = found.string[found.start() - 1 : found.start()] + found.string[found.end() : found.end() + 1]
        is_name = isinstance(parsed.tree, ast.Name) and not _is_flag(parsed.tree)
        is_plain = is_name and neighbours != "" and not any(map(str.isalpha, neighbours))
        return self._number(parsed.tree) if is_plain else f"({self._number(parsed.tree)})"

    def _number(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value):
                return str(value)
            case ast.Name() | ast.Attribute() if not _is_flag(node):
                whose, name = named_by(node)
                text = self.attribute(name)
                return self.say(f"formula.of_{whose}", value=text) if whose in (OTHER, GIVER) else text
            case ast.BinOp(left, op, right):
                # What stands on the right of a minus or a slash needs brackets sooner.
                rank = _rank(node)
                sides = self._operand(left, rank), self._operand(right, rank + (type(op) not in (ast.Add, ast.Mult)))
                text = f" {_SIGNS[type(op)]} ".join(sides)
                return self.say("formula.rounded", value=text) if isinstance(op, ast.FloorDiv) else text
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                return "-" * isinstance(op, ast.USub) + self._operand(operand, 3)
            case ast.Call(ast.Name("_min" | "_max" as which), arguments):
                values = self.wording.listed([self._operand(one, 1) for one in arguments])
                return self.say(f"formula.{which[1:]}", value=values)
            case ast.Call(function, [ast.Constant(str(name))]) if self._stacks(name):
                text = self.say("formula.stacks", name=self.name(tidy(name)))
                return text if isinstance(function, ast.Name) else self.say("formula.of_other", value=text)
        return self.say("formula.one_if", value=self._truth(node))

    def _stacks(self, name: str) -> bool:
        status = self.rules.find_status(tidy(name))
        return status is not None and status.entry.stacks > 1

    def _operand(self, node: ast.expr, least_rank: int) -> str:
        return self._number(node) if _rank(node) >= least_rank else f"({self._number(node)})"

    def _truth(self, node: ast.expr, is_true: bool = True) -> str:
        """That the formula is true, or that it is false."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self._truth(operand, not is_true)
            case ast.BoolOp(op, parts):
                texts = [self._truth(one, is_true) for one in parts]
                texts = [f"({text})" if _is_compound(one) else text for one, text in zip(parts, texts, strict=True)]
                return self.wording.listed(texts, "and" if isinstance(op, ast.And) == is_true else "or")
            case ast.Compare(left, ops, rights):
                sides = [self._operand(one, 1) for one in (left, *rights)]
                links = [
                    self.say(f"compare.{type(op).__name__.lower()}", left=a, right=b, holds=is_true)
                    for op, a, b in zip(ops, sides, sides[1:], strict=False)
                ]
                return self.wording.listed(links, "and" if is_true else "or")
            case ast.Call(function, [ast.Constant(str(name))]):
                who = self.say(self.owner if isinstance(function, ast.Name) else self.other)
                return self.having(who, tidy(name), has=is_true)
            case ast.Name() if _is_flag(node):
                return self.say(f"hit_is.{named_by(node)[1]}", holds=is_true)
        return self.say("compare.noteq", left=self._number(node), right=0, holds=is_true)


def _rank(node: ast.expr) -> int:
    """How tightly its words hold together: 3 for a single term, and 0 for a phrase."""
    ranks: Mapping[type, int] = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2}
    if isinstance(node, ast.BinOp):
        return ranks.get(type(node.op), 0)
    is_signed = isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not)
    is_term = isinstance(node, ast.Constant | ast.Name | ast.Attribute) and not _is_flag(node)
    return 3 if is_signed or is_term else 0


def _is_flag(node: ast.expr) -> bool:
    """Whether it is a name, such as `melee`, that is only true or false."""
    return isinstance(node, ast.Name) and has_description(f"hit_is.{named_by(node)[1]}")


def _is_compound(node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return _is_compound(node.operand)
    return isinstance(node, ast.BoolOp) or (isinstance(node, ast.Compare) and len(node.ops) > 1)


def _formula_after(pattern: str, words: str) -> str:
    found = re.search(rf"\b{pattern}({_FORMULA})", words)
    return found[1] if found else ""

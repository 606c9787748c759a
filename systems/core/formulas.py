"""Working a formula out: where each name in it gets its value."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from scathe.components import Effect, Equipment, Skills, Traits
from scathe.components.decimals import Amount
from scathe.components.expression import (
    GIVER,
    MOMENT_NAMES,
    OTHER,
    OWNER,
    Exact,
    Expression,
    as_amount,
    as_exact,
    expression,
)
from scathe.components.filling import is_formula
from scathe.components.names import tidy
from scathe.components.numbers import stacks_count
from scathe.systems.core.concerns import Concern
from scathe.systems.core.context import Context
from scathe.systems.core.holders import Holding, listed
from scathe.systems.core.stats import max_hit_points, stored_attribute

_ATTRIBUTES = Concern("attributes")


class Scope(Struct, gc=False):
    """Whom a formula is about. The owner holds the status or item, or uses the action."""

    ctx: Context
    owner: int | None
    other: int | None = None
    # The hit or other act that it is part of, whose explanation shows it.
    act: Any = None
    # If it belongs to a status: that status's timer, which has its stacks and what it read from its giver.
    timer: Any = None
    # What it belongs to, for the explanation.
    name: str = ""
    # Attributes are read without their bonuses, as a formula that gives such a bonus has to read them.
    bare: bool = False
    # What the owner holds, if that has just been listed.
    held: Sequence[Holding] | None = None
    # Shared by the scopes of all that one fighter holds, so that each bonus is added up once and not once for each.
    bonuses: dict[tuple[int, str], Exact] | None = None

    def work_out(self, formula: Expression) -> Amount:
        value = formula.rounded(self, self.ctx.settings.decimals)
        self._note("formula", formula.text, value)
        return value

    def number(self, field: Any) -> Any:
        """The value of a field that is a number or a formula."""
        return self.work_out(expression(field)) if is_formula(field) else field

    def holds(self, condition: str) -> bool:
        """Whether an `only_if` is true."""
        formula = expression(condition)
        holds = bool(formula.value(self))
        self._note("formula.holds" if holds else "formula.fails", formula.text)
        return holds

    def meets(self, effect: Effect) -> bool:
        """Whether an effect's shorthand conditions, such as `below`, are true."""
        return effect.condition is None or bool(effect.condition.value(self))

    def allows(self, effect: Effect) -> bool:
        """Whether those are true, and its `only_if` too."""
        return self.meets(effect) and (not effect.only_if or self.holds(effect.only_if))

    def read(self, whose: str, name: str) -> Exact:
        self._consult(whose)
        if name in MOMENT_NAMES:
            return self._of_moment(name)
        if whose == GIVER:
            kept = self.timer and self.timer.giver
            return as_exact(kept[name]) if kept and name in kept else self.value_of(None, name)
        entity = self.other if whose == OTHER else self.owner
        if entity is not None and self.ctx.exists(entity):
            return self.value_of(entity, name)
        default = self.value_of(None, name)  # refuses an unknown name
        return 0 if whose == OTHER else default

    def has(self, whose: str, name: str) -> int:
        """The stacks of a status; or 1 for an ability, a trait or an equipped item; or 0."""
        ctx = self.ctx
        self._consult(whose)
        entity = ctx.holds(self.other if whose == OTHER else self.owner)
        if entity is None:
            return 0
        status = ctx.rules.find_status(name)
        if status and (stacks := [one.stacks for one in listed(ctx, entity, status.defines) if one.status is status]):
            return sum(stacks) if status.entry.separate else stacks[0]
        traits, equipment = ctx.get(entity, Traits), ctx.get(entity, Equipment)
        if traits is not None and name in traits.names:
            return 1
        return int(equipment is not None and any(tidy(item.name) == name for item in equipment.items))

    def value_of(self, entity: int | None, name: str) -> Exact:
        """A fighter's hit points, maximum, might or attribute. With no fighter, an attribute has its default."""
        ctx = self.ctx
        if name == "hp":
            return 0 if entity is None else as_exact(ctx.hit_points(entity) or 0)
        if name == "max_hp":
            return 0 if entity is None else as_exact(max_hit_points(ctx, entity) or 0)
        if name == "might":
            skills = None if entity is None else ctx.get(entity, Skills)
            return 0 if skills is None else skills.might
        value = self.base_of(entity, name)
        return value if self.bare or entity is None else value + self._bonus(entity, name)

    def base_of(self, entity: int | None, name: str) -> Exact:
        """An attribute without its own bonuses."""
        default = self.ctx.rules.attribute_default(name)
        stored = None if entity is None else stored_attribute(self.ctx, entity, name)
        if stored is not None:
            return stored if type(stored) is int else as_exact(stored)
        if isinstance(default, Expression):
            return as_exact(default.rounded(self._about(entity, None, name, self.bare), self.ctx.settings.decimals))
        return as_exact(default)

    def _bonus(self, entity: int, name: str) -> Exact:
        if self.bonuses is None:
            return self._add_bonuses(entity, name)
        if (entity, name) not in self.bonuses:
            self.bonuses[entity, name] = self._add_bonuses(entity, name)
        return self.bonuses[entity, name]

    def _add_bonuses(self, entity: int, name: str) -> Exact:
        held = self.held if entity == self.owner else None
        total: Exact = 0
        for one in listed(self.ctx, entity, _ATTRIBUTES) if held is None else held:
            numbers = one.numbers
            bonus = numbers.attributes and numbers.attributes.get(name)
            if not bonus:
                continue
            if type(bonus) is int and not numbers.only_if:
                total += bonus * one.stacks
                continue
            scope = self._about(entity, one.timer, numbers.name, bare=True)
            if not numbers.only_if or scope.holds(numbers.only_if):
                total += as_exact(scope.number(bonus)) * stacks_count(bonus, one.stacks)
        return total

    def _about(self, entity: int | None, timer: Any, name: str, bare: bool) -> "Scope":
        """The scope of one of the two fighters' own formulas."""
        other = self.other if entity == self.owner else self.owner
        return Scope(self.ctx, entity, other, self.act, timer, name, bare, bonuses=self.bonuses)

    def _consult(self, whose: str) -> None:
        if whose != OTHER or self.other is not None:  # with no other party, its values stay 0
            self.ctx.consulted.add(whose)

    def _of_moment(self, name: str) -> Exact:
        if name == "stacks":
            stacks: int = getattr(self.timer, "stacks", 1)
            return stacks
        return 0 if self.act is None else as_exact(self.act.about_hit(name))

    def _note(self, key: str, *words: object) -> None:
        # A hit reads what a fighter holds several times, and says so once.
        if self.act is not None and (note := (key, "", None, None, *words, self.name)) not in self.act.notes:
            self.act.notes.append(note)


def read_from_giver(ctx: Context, giver: int | None, names: tuple[str, ...]) -> dict[str, Amount] | None:
    """The values that a status keeps of whoever gave it."""
    if giver is None:
        return None
    scope = Scope(ctx, giver)
    return {name: as_amount(scope.read(OWNER, name)) for name in names}

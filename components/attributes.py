"""A character's own numbers, such as strength and mana."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta

from scathe.components.base import Component, Final
from scathe.components.decimals import Amount, signed_amount
from scathe.components.errors import ScatheError
from scathe.components.filling import FormulaText, or_formula
from scathe.components.limits import MAX_ATTRIBUTES, MAX_NUMBER, by_name
from scathe.components.names import AttributeName, attribute_name

_SIGNED = Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)
SignedNumber = Annotated[int, _SIGNED] | Annotated[float, _SIGNED]
# Amounts by attribute, as in a cost or a bonus.
ByAttribute = Annotated[dict[AttributeName, SignedNumber | FormulaText], Meta(max_length=MAX_ATTRIBUTES)]


class Attributes(Final):
    """`Attributes(strength=3)`. Each is a field, so levelling up is `attributes.level += 1`."""

    def __init__(self, values: Mapping[str, float] | None = None, /, **more: float) -> None:
        given = {**by_name(values or {}, "attributes", "{'strength': 3}"), **more}
        if len(given) > MAX_ATTRIBUTES:
            raise ScatheError(f"there are at most {MAX_ATTRIBUTES:,} attributes")
        vars(self).update({attribute_name(name): signed_amount(value, str(name)) for name, value in given.items()})

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"{self!r} has no {name}; combat.attribute gives the default too")

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self)[name] = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Attributes) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Attributes({', '.join(f'{name}={value!r}' for name, value in sorted(vars(self).items()))})"


class Grown(Component):
    """How much the numbers `max_hp` on an entity have added to its real maximum, so that it can be taken off again."""

    max_hp: Amount


def by_attribute(given: object, what: str) -> dict[str, Any]:
    """Check amounts by attribute, each a number or a formula."""
    amounts = by_name(given, f"the amounts of {what}", "{'mana': 3}")
    return {attribute_name(name): or_formula(signed_amount, value, what) for name, value in amounts.items()}

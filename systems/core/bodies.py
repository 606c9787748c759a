"""The parts that a creature can be wounded in: those of its Body, or else the rulebook's usual ones."""

from scathe.components import Body
from scathe.components.names import find
from scathe.systems.core.context import Context
from scathe.systems.data.definitions import BodyPart


def parts_of(ctx: Context, entity: int) -> dict[str, BodyPart]:
    return ctx.rules.parts_of(ctx.get(entity, Body) if ctx.exists(entity) else None)


def find_part(ctx: Context, entity: int, name: str) -> BodyPart:
    """Raises for a name that neither its body nor the rulebook has."""
    return find("body part", name, ctx.rules.all_parts | parts_of(ctx, entity))

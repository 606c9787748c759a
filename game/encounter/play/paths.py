"""The way that a fighter walks when it is told to."""

from scathe.game.encounter.commands import Refused
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell
from scathe.game.encounter.state import Fighter
from scathe.systems.log.wording import Reason


def path(field: Field, actor: Fighter, to: Cell) -> list[Cell]:
    """The whole way to a cell."""
    if field.rooted(actor):
        raise Refused(Reason("command.rooted", field.name(actor.id)))
    if to not in field.grid.tiles:
        raise Refused(Reason("command.wall"))
    if to == actor.at:
        raise Refused(Reason("command.there"))
    if to in field.blockers:
        raise Refused(Reason("command.blocked", field.name(field.blockers[to].id)))
    found = [to] if to in field.grid.beside(actor.at) else approach(field, actor, to, 0)
    if found is None:
        raise Refused(Reason("command.no_way"))
    return found


def approach(field: Field, actor: Fighter, to: Cell, reach: int) -> list[Cell] | None:
    """The way to within reach of a cell: round fighters and pits, and if it can round flames."""
    tiles, blockers = field.grid.tiles, field.blockers

    def toll(cell: Cell) -> int | None:
        if cell == to and not reach:
            return 0
        return None if cell in blockers or tiles[cell].drop_feet else tiles[cell].detour

    return field.grid.route(actor.at, to, toll, reach)

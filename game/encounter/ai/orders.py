"""What a scene's goals ask of one fighter."""

from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell, distance
from scathe.game.encounter.state import Fighter

# Hurting the one whose fall would decide the fight counts so many times, and so does hurting one who menaces a ward.
_QUARRY, _MENACE = 3, 2
# An enemy this near to a ward is a menace.
_CLOSE = 2


class Orders:
    """`quarry` are those to bring down, and `wards` those to guard. One that `holds` lets the enemy come to it."""

    def __init__(self) -> None:
        self.quarry: list[Fighter] = []
        self.wards: list[Fighter] = []
        self.cells: list[Cell] = []
        self.holds = False

    def weight(self, one: Fighter) -> float:
        """Of harm to an enemy or an object. Negative for an object that it guards."""
        if one in self.wards:
            return -_QUARRY
        if one in self.quarry:
            return _QUARRY
        return _MENACE if any(distance(one.at, ward.at) <= _CLOSE for ward in self.wards) else 1


NO_ORDERS = Orders()


def orders_for(field: Field, me: Fighter) -> Orders:
    orders = Orders()
    for goal, id in field.scene.named_by_goals:
        ours, named = goal.side == me.side, field.state.fighters[id - 1] if id else None
        if ours and goal.reach and named in (None, me):
            orders.cells.append(goal.reach)
        elif ours and goal.survive:
            orders.holds = True
        elif named is me:
            # One who has to be kept alive leaves the charging to others, while there are any.
            others = (one for one in field.standing if one.side == me.side and one is not me and not one.lurks)
            orders.holds |= bool(ours and goal.protect and any(others))
        elif named and ours != bool(goal.defeat):
            if named.state in ("standing", "dying", "object") and (ours or named.side in ("", me.side)):
                orders.wards.append(named)
        elif named and named.blocks and named.side != me.side:
            orders.quarry.append(named)
    return orders

"""What a scene's goals ask of one fighter."""

from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell, distance
from scathe.game.encounter.state import Fighter

# Multipliers on the worth of harm: to one whose fall would decide the fight, and to one who threatens a ward.
_QUARRY, _MENACE = 3, 2
# An enemy within this many cells of a ward threatens it.
_CLOSE = 2


class Orders:
    """`quarry` are the fighters to bring down, `wards` those to guard, and `cells` the places to reach.

    If `holds` is true, the fighter stays where it is and lets the enemy come to it.
    """

    def __init__(self) -> None:
        self.quarry: list[Fighter] = []
        self.wards: list[Fighter] = []
        self.cells: list[Cell] = []
        self.holds = False

    def weight(self, one: Fighter) -> float:
        """A multiplier on the worth of harming an enemy or an object. It is negative for an object that is guarded."""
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
        elif named and ours != bool(goal.defeat):  # our side must protect it, or another side must defeat it
            if named.state in ("standing", "dying", "object") and (ours or named.side in ("", me.side)):
                orders.wards.append(named)
        elif named and named.blocks and named.side != me.side:
            orders.quarry.append(named)
    return orders

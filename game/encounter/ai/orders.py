"""What a scene's goals ask of one fighter."""

from scathe.game.encounter.ai.census import Census
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell, distance
from scathe.game.encounter.state import TURN, Fighter

# A multiplier on the worth of harm to one whose fall would decide the fight.
_QUARRY = 3
# An enemy counts for more the closer it is to a ward: by up to this much, and by nothing at this many cells.
_MENACE, _FAR = 3, 6
# When no one has been harmed for this many turns, the AI takes risks that it would otherwise wait out.
_PATIENCE = 3


def is_stalled(field: Field) -> bool:
    return field.state.now - field.state.wounded > _PATIENCE * TURN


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
        if not self.wards and not self.quarry:
            return bool(one.side)
        if one in self.wards:
            return -_QUARRY
        if one in self.quarry:
            return _QUARRY
        if not one.side:
            return 0
        gap = min([_FAR, *(distance(one.at, ward.at) for ward in self.wards)])
        return 1 + _MENACE * (_FAR - gap) / _FAR

    def care(self, friend: Fighter) -> float:
        """A multiplier on the worth of helping or harming a friend."""
        return _QUARRY if friend in self.wards else 1


NO_ORDERS = Orders()


def orders_for(field: Field, me: Fighter, census: Census) -> Orders:
    orders = Orders()
    for goal, id in field.scene.named_by_goals:
        ours, named = goal.side == me.side, field.state.fighters[id - 1] if id else None
        if ours and goal.reach and named in (None, me):
            orders.cells.append(goal.reach)
        elif ours and goal.survive:
            orders.holds = True
        elif named is me:
            # One who has to be kept alive leaves the charging to others, while there are any.
            # A player's allies wait for its lead, so it cannot hold back from an enemy who only lurks.
            has_guards = any(one is not me and not one.lurks for one in census.friends)
            must_lead = me.player and all(one.lurks for one in census.enemies)
            orders.holds |= bool(ours and goal.protect and has_guards and not must_lead)
        elif named and ours != bool(goal.defeat):  # our side must protect it, or another side must defeat it
            if named.state in ("standing", "dying", "object") and (ours or named.side in ("", me.side)):
                orders.wards.append(named)
        elif named and named.blocks and named.side != me.side:
            orders.quarry.append(named)
    return orders

"""One floor of the dungeon: rooms, the tunnels between them, what can be seen, and the way from here to there."""

from collections import deque
from itertools import pairwise, product
from random import Random

from dungeon.parts import Cell, steps

WIDTH, HEIGHT, SIGHT = 60, 16, 8
MOVES = {"w": (0, -1), "a": (-1, 0), "s": (0, 1), "d": (1, 0)}


class Floor:
    """The same dice always dig the same floor, so a save need not hold it."""

    def __init__(self, dice: Random) -> None:
        # One room in each block of a grid, so that none overlap.
        self.rooms = [_room(dice, left, top) for left in range(0, WIDTH, 15) for top in range(0, HEIGHT, 8)]
        dice.shuffle(self.rooms)
        self.open = {at for room in self.rooms for at in room}
        centres = [room[len(room) // 2] for room in self.rooms]
        for (x, y), (to_x, to_y) in pairwise(centres):
            self.open |= {(one, y) for one in range(min(x, to_x), max(x, to_x) + 1)}
            self.open |= {(to_x, one) for one in range(min(y, to_y), max(y, to_y) + 1)}
        self.start, self.stairs = centres[0], centres[-1]

    def seen_from(self, eye: Cell) -> set[Cell]:
        """The open cells in sight, and the walls around those."""
        seen = {at for at in self.open if steps(eye, at) <= SIGHT and self.open.issuperset(_between(eye, at))}
        return seen | {(x + dx, y + dy) for x, y in seen for dx, dy in product((-1, 0, 1), repeat=2)} - self.open

    def steps_to(self, goal: Cell) -> dict[Cell, int]:
        """How far it is to walk there from each open cell."""
        far, queue = {goal: 0}, deque([goal])
        while queue:
            here = queue.popleft()
            for at in beside(here):
                if at in self.open and at not in far:
                    far[at] = far[here] + 1
                    queue.append(at)
        return far


def beside(at: Cell) -> list[Cell]:
    """In the order of MOVES."""
    return [(at[0] + dx, at[1] + dy) for dx, dy in MOVES.values()]


def _room(dice: Random, left: int, top: int) -> list[Cell]:
    width, height = dice.randrange(5, 12, 2), dice.randrange(3, 6, 2)
    x, y = left + dice.randint(1, 14 - width), top + dice.randint(1, 7 - height)
    return list(product(range(x, x + width), range(y, y + height)))


def _between(one: Cell, other: Cell) -> list[Cell]:
    dx, dy = other[0] - one[0], other[1] - one[1]
    length = max(abs(dx), abs(dy))
    return [(round(one[0] + dx * step / length), round(one[1] + dy * step / length)) for step in range(1, length)]

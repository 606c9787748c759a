from itertools import product

import pytest

from scathe import ScatheError
from scathe.game.encounter import Grid

MAZE = Grid(["..#..", "..#..", "..#..", ".....", "~~.~_"])


def test_a_route_goes_round_a_wall_and_cuts_no_corner():
    assert MAZE.route((1, 0), (3, 0), lambda cell: 0) == [
        (1, 1),
        (1, 2),
        (1, 3),
        (2, 3),
        (3, 3),
        (3, 2),
        (3, 1),
        (3, 0),
    ]


def test_there_is_no_route_through_a_closed_gap():
    assert MAZE.route((1, 0), (3, 0), lambda cell: None if cell[0] == 2 else 0) is None


def test_a_wall_blocks_sight_and_water_does_not():
    assert not MAZE.sees((1, 1), (3, 1))
    assert MAZE.sees((0, 4), (4, 4))


def test_no_one_sees_between_two_walls_that_meet_at_a_corner():
    assert not Grid([".#", "#."]).sees((0, 0), (1, 1))


def test_sight_is_the_same_both_ways():
    assert all(MAZE.sees(a, b) == MAZE.sees(b, a) for a, b in product(MAZE.open, repeat=2))


def test_pools_that_do_not_meet_are_separate():
    assert MAZE.patch((0, 4)) == {(0, 4), (1, 4)}


@pytest.mark.parametrize(
    ("rows", "says"), [([], "1 to 100"), (["." * 101], "1 to 100"), (["..", "."], "row 2"), ([".?"], "'?'")]
)
def test_a_bad_map_is_refused(rows, says):
    with pytest.raises(ScatheError) as error:
        Grid(rows)
    assert says in str(error.value)

"""Each side's luck with the dice: how far its rolls fell above or below their average.

Luck averages exactly 0, so whatever part of a win rate it explains is noise, which `Results` takes out.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from scathe.game.encounter import Encounter
from scathe.game.lab.costs import hit_points
from scathe.systems.core.dice import PURPOSES, Dice, Pool, Rolled

# The purpose of the dice, the fight of a run, and the side whose go it was. Those that matter most sort first.
LuckKey = tuple[int, int, str]
Luck = dict[LuckKey, float]
_RANK = {purpose: rank for rank, purpose in enumerate(PURPOSES)}


class _Watched(Dice):
    """Rolls as the dice that it is given would, and adds up the luck."""

    def __init__(self, dice: Dice) -> None:
        self._dice, self._generator = dice, dice._generator
        self.side, self.weight = "", 1.0
        self.luck: dict[tuple[str, str], float] = defaultdict(float)

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        face = self._dice.die(purpose, sides, cuts)
        if cuts:  # only passing or failing matters
            luck = (face >= cuts[0]) - min(1, max(0, (sides + 1 - cuts[0]) / sides))
        else:
            luck = (face - (sides + 1) / 2) / sides
        self.luck[purpose, self.side] += self.weight * luck
        return face

    def roll(self, purpose: str, dice: Pool) -> Rolled:
        total, faces = self._dice.roll(purpose, dice)
        self.luck[purpose, self.side] += self.weight * dice.times * (sum(faces) - len(faces) * (dice.sides + 1) / 2)
        return total, faces


def finish_counting_luck(halted: Callable[[], object], luck: Luck, fight: Encounter, fought: int) -> None:
    """Play it to its end, unless it is halted. `fought` counts the earlier fights of its run."""
    context, goes_to_next_look = fight.engine.context, 0
    dice = _Watched(context.dice)
    if type(context.dice) is Dice:  # a game's own dice may not be fair, and then their luck would not average 0
        context.dice = dice
    while (actor := fight.current) and not halted():
        if goes_to_next_look <= 0:
            dice.weight, goes_to_next_look = _stakes(fight), len(fight.state.fighters) // 2
        dice.side, goes_to_next_look = actor.side, goes_to_next_look - 1
        fight.step()
    luck.update(((_RANK.get(purpose, len(_RANK)), -fought, side), n) for (purpose, side), n in dice.luck.items())


def _stakes(fight: Encounter) -> float:
    """How much a roll can decide now: most when the sides are level and both are nearly down.

    The formula was found by trial. Any other would be as correct, since it is fixed before the roll.
    """
    sides = hit_points(fight)
    shares = sorted(left / most for side, (left, most) in sides.items() if side and most)
    second, first = [0, 0, *shares][-2:]
    return first * second / (first + second + 0.1) ** 3

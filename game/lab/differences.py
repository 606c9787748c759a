"""What an edit to the data or the rules did to the win rates."""

from collections.abc import Iterable, Sequence
from itertools import chain, combinations
from typing import Any, Unpack

from msgspec import Struct

from scathe.components import Conditions, ScatheError
from scathe.components.errors import shown
from scathe.game.encounter import TILES, Scene, parse_matchup
from scathe.game.encounter.kit import kit_of
from scathe.game.lab.fights import contested, fight_count
from scathe.game.lab.league import MAX_ENTRANTS, duel
from scathe.game.lab.rates import SURE, Change, Rate
from scathe.game.lab.results import Results
from scathe.game.lab.scheduler import Options, Scheduler, rounds
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import Creature
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.rulebook import Rulebook

TOLERANCE, MOST_FIGHTS = 0.05, 1600
_FIRST_ROUND = 100


class Shift(Struct, frozen=True):
    """One side's wins in one matchup. `past` is whether they moved by more than the tolerance, and not by luck."""

    matchup: str
    side: str
    old: Rate
    new: Rate
    change: Change
    past: bool


class Diff(Struct, frozen=True, kw_only=True):
    """`matchups` has the largest change first. `finished` is False if the work was stopped."""

    seed: int
    fights: int
    finished: bool
    tolerance: float
    changed: list[str] = []
    added: list[str] = []
    removed: list[str] = []
    matchups: list[Shift]

    @property
    def past(self) -> list[Shift]:
        return [shift for shift in self.matchups if shift.past]


def diff(
    old: Bestiary,
    new: Bestiary,
    matchups: Iterable[tuple[Scene, Scene] | str] | None = None,
    fights: int = MOST_FIGHTS,
    *,
    tolerance: float = TOLERANCE,
    distance: int | None = None,
    **options: Unpack[Options],
) -> Diff:
    """By default, each changed creature against every other. A matchup is text, or a scene or a dungeon twice.

    A matchup gets more fights, up to `fights` with each bestiary, until it is clear whether it passes the tolerance.
    """
    if not (isinstance(old, Bestiary) and isinstance(new, Bestiary)) or isinstance(matchups, str):
        raise ScatheError("diff takes two of Bestiary.load(...), and a list of matchups")
    if not (isinstance(tolerance, int | float) and 0 <= tolerance <= 1):
        raise ScatheError(f"a tolerance is a share from 0 to 1, such as 0.05, not {shown(tolerance)}")
    both = [name for name in new if name in old and not (old[name].is_object or new[name].is_object)]
    same_rules = _common_rules(old.rules) == _common_rules(new.rules)
    changed = [name for name in both if not same_rules or _make_up(old[name]) != _make_up(new[name])]
    if matchups is None:
        ordered = [*changed, *(name for name in both if name not in changed)]
        if len(changed) * len(both) > MAX_ENTRANTS**2:
            raise ScatheError(f"{len(changed):,} of {len(both):,} creatures changed: too many, so name some matchups")
        pairs = [(duel(old, a, b), duel(new, a, b)) for a, b in combinations(ordered, 2) if a in changed]
    else:
        pairs = [(parse_matchup(m, old), parse_matchup(m, new)) if isinstance(m, str) else m for m in matchups]
    pairs = [(contested(before, distance), contested(after, distance)) for before, after in pairs]
    for before, after in pairs:
        if before.sides != after.sides:
            raise ScatheError(f"{after.name} has other sides than before, so there is nothing to compare")
    with Scheduler(**options) as scheduler:
        shifts = _shifts(scheduler, pairs, fight_count(fights), tolerance)
    return Diff(
        seed=scheduler.seed,
        fights=scheduler.done,
        finished=not scheduler.stopped(),
        tolerance=tolerance,
        changed=changed,
        added=[name for name in new if name not in old],
        removed=[name for name in old if name not in new],
        matchups=sorted((one for one in shifts if one.change.pairs), key=lambda one: -abs(one.change.by)),
    )


def _make_up(creature: Creature) -> list[Any]:
    kit = kit_of(creature)
    own = [creature.written, list(kit.actions.values()), kit.items, creature.armour().pieces, creature.pack()]
    return [*own, _statuses_named(repr(own), creature.rules)]


def _common_rules(rules: Rulebook) -> list[Any]:
    """What bears on everyone: the settings, and the statuses that the rules themselves give."""
    settings = rules.plain() | {"name": "", "statuses": {}}
    built_in = [one.name for one in rules.statuses.values() if one.component is not Conditions]
    return [settings, _statuses_named(repr((settings, built_in, TILES)), rules)]


def _statuses_named(text: str, rules: Rulebook) -> dict[str, StatusEntry]:
    """Those that the text mentions, and those that they mention in turn. A chance match only costs some fights."""
    found: dict[str, StatusEntry] = {}
    while new := {
        name: status.entry
        for name, status in rules.statuses.items()
        if name not in found and any(spelling in text for spelling in (name, *status.entry.also))
    }:
        found, text = found | new, repr(new)
    return found


def _shifts(scheduler: Scheduler, pairs: Sequence[tuple[Scene, Scene]], most: int, tolerance: float) -> list[Shift]:
    unsure = {at: (Results(), Results()) for at in range(len(pairs))}
    shifts: dict[int, Shift] = {}
    for numbers in rounds(_FIRST_ROUND, most):
        played = scheduler.results([scene for at in unsure for scene in pairs[at]], [numbers] * 2 * len(unsure))
        for kept, more in zip(chain.from_iterable(unsure.values()), played, strict=True):
            kept.extend(more)
        shifts |= {at: _shift(pairs[at][1], *both, tolerance) for at, both in unsure.items()}
        unsure = {at: both for at, both in unsure.items() if not is_clear(*both, tolerance)}
        if not unsure or scheduler.stopped():
            break
    return list(shifts.values())


def is_clear(before: Results, after: Results, tolerance: float) -> bool:
    """Whether more fights could no longer change the verdict."""
    codes = {*before.winners, *after.winners} - {0} or {1}
    changes = [before.change_to(after, code, SURE)[2] for code in codes]
    past = any(change.low > tolerance or change.high < -tolerance for change in changes)
    return past or all(-tolerance < change.low and change.high < tolerance for change in changes)


def _shift(scene: Scene, before: Results, after: Results, tolerance: float) -> Shift:
    """For the side whose count of wins moved most, which is the first unless there are draws or more than two."""
    codes = range(1, len(scene.sides) + 1)
    code = max(codes, key=lambda code: abs(Change.between(before.winners, after.winners, code).by))
    old, new, change = before.change_to(after, code)
    return Shift(scene.name, scene.sides[code - 1], old, new, change, change.is_real and abs(change.by) > tolerance)

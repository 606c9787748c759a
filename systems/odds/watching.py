"""Noting which parts of a hit its steps read, so that hits which differ only in other parts can share those steps.

`FIELDS` lists the parts. Any field of HitState that it does not list always tells hits apart.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import Share
from scathe.systems.odds.phases import CutTooSoon
from scathe.systems.odds.sandbox import HIT_POINTS

LOSS, FIGURES, LOADOUT, ARMOUR = "loss", "figures", "loadout", "armour"
# The steps change these two figures in place, so reading one of them counts as changing it.
_IN_PLACE = "amounts", "exact"
_TOTALS = "absorbed", "resisted", "added", "reduced", "shielded"
FIELDS = {
    HIT_POINTS: ("hp",),
    LOSS: ("hp_lost", "hp_before", "dealt"),
    # All that follows from the damage dice.
    FIGURES: (*_IN_PLACE, "rolled", "faces", "margin", "at_armour", *_TOTALS),
    LOADOUT: ("weapon", "bonuses", "held", "source_held", "target_held"),
    ARMOUR: ("armour", "piece"),
}
# These follow from hit points and the loss, but asking them reads neither: hits that answer differently are kept apart.
_YES_OR_NO = "standing", "hurt", "got_through", "brought_down", "hp_is_current"

# The values of FIELDS[FIGURES].
Figures = tuple[Any, ...]
# What a step can read of those: FIGURES for all, one field, "dealing", or the indexes of the shares that it adds up.
FigureName = str | tuple[int, ...]


def figure(name: FigureName, figures: Figures) -> object:
    amounts = figures[0]
    if isinstance(name, tuple):
        return sum([amounts[index] for index in name])
    if name == "dealing":
        return tuple(map(bool, amounts))
    return figures if name == FIGURES else figures[FIELDS[FIGURES].index(name)]


def _unnoted(read: Callable[..., Any], hit: Any, *args: object) -> Any:
    ctx = hit.ctx
    noted, ctx.noted = ctx.noted, set()
    value = read(hit, *args)
    ctx.noted = noted
    return value


class WatchedHit(HitState):
    """Adds what is read or changed to its sandbox's `noted`. Its fields become properties below."""

    def amount(self: Any, shares: Sequence[Share]) -> Any:
        self.ctx.noted.add(tuple([share.index for share in shares]))
        return _unnoted(HitState.amount, self, shares)

    def dealing(self: Any) -> Any:
        self.ctx.noted.add("dealing")
        return _unnoted(HitState.dealing, self)

    def explanation(self) -> NoReturn:
        raise CutTooSoon  # its notes are those of the first hit that was paused like it

    def find_body(self: Any) -> Any:
        """Fetching hit points is not reading them. It counts only if it may change those of a hit that is under way."""
        if self.stage and not self.hp_is_current:
            self.ctx.noted.add(HIT_POINTS)
        return _unnoted(HitState.find_body, self)


class RollingHit(WatchedHit):
    """Watching is slow, so once a phase is known to read all the figures, this class leaves them unwatched."""

    amount, dealing = HitState.amount, HitState.dealing


def _watched(field: str, part: str) -> property:
    slot = getattr(HitState, field)
    get, put, name = slot.__get__, slot.__set__, field if part == FIGURES and field not in _IN_PLACE else part

    def read(hit: Any) -> Any:
        hit.ctx.noted.add(name)
        return get(hit)

    def write(hit: Any, value: object) -> None:
        hit.ctx.noted.add(part)
        put(hit, value)

    return property(read, write)


for _part, _fields in FIELDS.items():
    for _field in _fields:
        setattr(WatchedHit, _field, _watched(_field, _part))
for _field in FIELDS[FIGURES]:
    setattr(RollingHit, _field, getattr(HitState, _field))
for _field in _YES_OR_NO:
    setattr(WatchedHit, _field, property(partial(_unnoted, getattr(HitState, _field).fget)))

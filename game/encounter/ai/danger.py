"""The harm of standing in a cell, in hit points a turn."""

from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from scathe import Burning
from scathe.game.encounter.ai.aiming import aims_for, span_of
from scathe.game.encounter.ai.choices import conducted, has_fire, outcomes_of, ready_repertoire, repertoire_of
from scathe.game.encounter.ai.profiles import profile_of, typical
from scathe.game.encounter.ai.scorer import Scorer
from scathe.game.encounter.ai.trials import Bystander, trial
from scathe.game.encounter.areas import in_shape
from scathe.game.encounter.commands import Wait
from scathe.game.encounter.grid import Cell, distance
from scathe.game.encounter.state import Fighter
from scathe.game.encounter.tiles import TILES, Tile
from scathe.systems.data.gear import Area

# It looks out for the auras of those within this many cells.
_AURA_RANGE = 12
# The share of its turns in which an enemy is taken to use an area that has to wait or runs out.
_NOW_AND_THEN = 1 / 3
# With more friends than this in range of an area, there is no room to spread out.
_PACKED = 8


class _Blast(NamedTuple):
    """An enemy's area: where it comes from, its harm in a turn, and the friends in its range as offsets from there."""

    user: Cell
    area: Area
    span: int
    harm: float
    friends: list[Cell]


class Danger:
    """A `hazard` is ground that is worth waiting out. `exposure` is harm that a fighter has to accept to fight."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.field, self.me = scorer, scorer.field, scorer.me
        self._blasts = self._find_blasts() if scorer.census.blasters else []
        self.is_anywhere = bool(self.field.grid.acts or self._blasts or scorer.balance.has_auras)

    def is_in(self, cell: Cell) -> bool:
        return bool(self.exposure(cell) or self.hazard(cell))

    def hazard(self, cell: Cell) -> float:
        tile = self.field.grid.tiles[cell]
        if not tile.acts:
            return 0
        is_alight = self.field.get(self.me.id, Burning) is not None
        if tile.flammable and is_alight and self.field.rules.on.ignite:
            own = 0 if self.me.at in self.field.grid.patch(cell) else self._harm_of(TILES[tile.becomes])
            return max(0, own - self.scorer.blaze(cell))
        if tile.fire:
            return self._harm_of(tile)
        risk = self.risk(tile)
        return 0 if risk and self.scorer.cannot_wait else risk

    def exposure(self, cell: Cell) -> float:
        harm = self.risk(self.field.grid.tiles[cell]) + sum([self._crowding(one, cell) for one in self._blasts])
        return harm + sum(self._aura(one, cell) for one in self._neighbours) if self.scorer.balance.has_auras else harm

    def risk(self, tile: Tile) -> float:
        """What oil or water may come to, if an enemy or the player can set it off."""
        return self._fire_risk if tile.flammable else self._shock_risk if tile.conducts else 0

    def wakes_lurker(self, cell: Cell) -> bool:
        """Only an ally of the player minds that."""
        enemies = self.scorer.census.enemies if self.scorer.leaders else ()
        return any(one.lurks and self.field.reaches(one.at, cell, one.lurks) for one in enemies)

    def is_off_limits(self, cell: Cell) -> bool:
        """An ally of the player enters bad ground only on its way to where the player is."""
        field, me, leaders = self.field, self.me, self.scorer.leaders
        if not leaders:
            return False
        tile = field.grid.tiles[cell]
        if tile is field.grid.tiles[me.at] or not (tile.fire or self.risk(tile)):
            return False
        return all(max(distance(me.at, cell), distance(cell, one.at)) > distance(me.at, one.at) for one in leaders)

    def _harm_of(self, tile: Tile) -> float:
        return max(0, -self.scorer.value(self.me, trial(self.field.setup, (tile,), (self.scorer.profile,))[0]))

    @cached_property
    def _others(self) -> list[Fighter]:
        """One of each kind, of those who will not look out for it."""
        others = self.scorer.census.enemies + self.scorer.leaders
        return list({self.field.creatures[one.id]: one for one in others}.values())

    @cached_property
    def _fire_risk(self) -> float:
        field = self.field
        has_source = any(has_fire(field.setup, field.creatures[one.id]) for one in self._others)
        if has_source or field.state.blazes or any(field.get(one.id, Burning) for one in field.standing):
            return max(self._harm_of(tile) for tile in TILES.values() if tile.fire)
        return 0

    @cached_property
    def _shock_risk(self) -> float:
        field, me = self.field, self.me
        attacks = (choice for one in self._others for choice in ready_repertoire(field, one).attacks)
        shocks = (conducted(field.setup, choice, field.creatures[me.id]) for choice in attacks)
        return max([0, *(-self.scorer.value(me, shock) for shock in shocks if shock.matters)])

    @cached_property
    def _neighbours(self) -> list[Fighter]:
        return [one for one in self.field.near(self.me.at, _AURA_RANGE) if one is not self.me]

    def _aura(self, owner: Fighter, cell: Cell) -> float:
        field, me, cast = self.field, self.me, (profile_of(self.field, owner),)
        if not field.reaches(owner.at, cell, trial(field.setup, (Wait(),), cast, turns=0)[0].burst):
            return 0
        inside = Bystander(self.scorer.profile, 0, max(1, distance(owner.at, cell)), owner.side == me.side)
        return max(0, -self.scorer.value(me, trial(field.setup, (Wait(),), cast, (inside,))[1]))

    def _find_blasts(self) -> list[_Blast]:
        field, me, scorer, found = self.field, self.me, self.scorer, []
        for enemy in scorer.census.blasters:
            (x, y), kind = enemy.at, field.creatures[enemy.id]
            for choice in repertoire_of(kind).areas:
                assert choice.area is not None
                span, name = span_of(choice.area, choice.reach), choice.action.name
                if not choice.is_attack or distance(me.at, enemy.at) > span + field.move_range(me):
                    continue
                others = (one for one in scorer.census.friends if distance(one.at, enemy.at) <= span and one is not me)
                friends = [(one.at[0] - x, one.at[1] - y) for one in islice(others, _PACKED + 1)]
                if 0 < len(friends) <= _PACKED and field.uses_left(enemy.id, name) != 0:
                    harm = -scorer.value(me, outcomes_of(field.setup, choice, typical(kind), scorer.profile)[1])
                    often = _NOW_AND_THEN if choice.runs_out or choice.has_to_wait else 1
                    found.append(_Blast(enemy.at, choice.area, span, max(0, harm) * often, friends))
        return found

    def _crowding(self, blast: _Blast, cell: Cell) -> float:
        """Its harm, by the share of those friends who could be caught together with this cell."""
        if not self.field.reaches(blast.user, cell, blast.span):
            return 0
        offset = cell[0] - blast.user[0], cell[1] - blast.user[1]
        caught = sum([_can_catch_both(blast.area, offset, one) for one in blast.friends])
        return blast.harm * caught / len(blast.friends)


@lru_cache(maxsize=50_000)
def _can_catch_both(area: Area, a: Cell, b: Cell) -> bool:
    """On open ground, for a user who stands at (0, 0)."""
    user = 0, 0
    return any(in_shape(area, user, aim, a) and in_shape(area, user, aim, b) for aim in aims_for(area, user, b))

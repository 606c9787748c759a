"""A dungeon: one party, and the fights that it meets in turn. One go at it is a run."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import structs

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import MAX_TEXT
from scathe.components.names import tidy, unknown
from scathe.game.encounter import Goal, Placement, Scene, load_scene, scenarios
from scathe.game.encounter.scenes.matchup import Group, matchup_of, parse_side
from scathe.game.encounter.scenes.scenario import Rules, data_files, is_scenario
from scathe.game.encounter.scenes.versus import is_matchup
from scathe.game.lab.cast import OPPONENT, free_floor
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.files import PathLike

PARTY, REST = "party", "rest"
MAX_LENGTH = 1000
_EXAMPLE = "as in: scathe run 'knight + cleric' '3 goblins' rest troll"
Fight = Scene | PathLike


@dataclass(frozen=True)
class Dungeon(Scene):
    """As a scene, it is the party alone in its camp. In `fights`, None is a rest, and the party is the first fighters.

    A run has two results besides a draw, so it has two `sides`: the party gets through, or an opponent stops it.
    """

    fights: tuple[Scene | None, ...] = ()
    # The party and then each fight, as they were written.
    written: tuple[str, ...] = ()

    @cached_property
    def sides(self) -> tuple[str, ...]:
        return PARTY, OPPONENT

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(file for fight in filter(None, self.fights) for file in fight.files))

    def fight_number(self, written: str) -> int:
        if written not in map(str, range(1, len(self.fights) + 1)):
            raise ScatheError(f"this run has fights 1 to {len(self.fights)}, rests included, so not {shown(written)}")
        return int(written)

    @staticmethod
    def checked(scenes: Sequence[Scene | None]) -> "Dungeon":
        """From its camp and its fights, once a change has been made to them."""
        camp, *fights = scenes
        assert isinstance(camp, Dungeon)
        party = [place.kind for place in camp.placements]
        for fight in filter(None, fights):
            if [place.kind for place in fight.placements if place.side == PARTY and not place.name] != party:
                raise ScatheError(f"that change would give the party other fighters in {fight.name} than elsewhere")
        return replace(camp, fights=tuple(fights))


def scenes_in(scene: Scene) -> tuple[Scene, ...]:
    """A dungeon's camp and its fights. Any other scene is alone."""
    return (scene, *filter(None, scene.fights)) if isinstance(scene, Dungeon) else (scene,)


def unit_of(scene: Scene) -> str:
    """What one go at it is called, in the plural."""
    return "runs" if isinstance(scene, Dungeon) else "fights"


def load_dungeon(party: str, fights: Sequence[Fight], *, rules: Rules = None, data: Sequence[PathLike] = ()) -> Dungeon:
    """`load_dungeon("knight + cleric", ["3 goblins", "rest", "lair"])`. A fight is enemies, a scenario or "rest"."""
    if not isinstance(party, str) or not isinstance(fights, list | tuple):
        raise ScatheError(
            "a run takes a party and a list of fights, like 'knight + cleric' and ['orc', 'rest', 'lair']"
        )
    if len(fights) > MAX_LENGTH:
        raise ScatheError(f"a run has at most {MAX_LENGTH:,} fights")
    written = tuple(map(_as_written, (party, *fights)))
    if all(text.lower() == REST for text in written[1:]):
        raise ScatheError(f"a run needs a party and at least one fight, {_EXAMPLE}")
    bestiary = Bestiary.load(*data_files(data), rules=rules or "standard")
    heroes = _side(written[0], bestiary)
    camp = matchup_of(f"{written[0]} v {', '.join(written[1:])}", {PARTY: heroes}, bestiary)

    def scene_for(fight: Fight, text: str) -> Scene | None:
        if not isinstance(fight, str) or (is_scenario(fight.strip()) and text not in bestiary):
            return _entered(load_scene(fight, rules=rules, data=data), camp)
        if text.lower() == REST:
            return None
        return matchup_of(f"{written[0]} v {text}", {PARTY: heroes, OPPONENT: _side(text, bestiary)}, bestiary)

    scenes = tuple(map(scene_for, fights, written[1:]))
    return Dungeon(camp.name, "", bestiary, camp.grid, camp.placements, (), camp.distance, scenes, written)


def _as_written(fight: Fight) -> str:
    if not isinstance(fight, Scene | str | os.PathLike):
        raise ScatheError(f"a fight of a run is a list of enemies, a scenario or 'rest', not {shown(fight)}")
    text = fight.name if isinstance(fight, Scene) else os.fspath(fight)
    if len(text) > MAX_TEXT:
        raise ScatheError(f"a party or a fight has at most {MAX_TEXT:,} characters")
    return " ".join(text.split())


def _side(text: str, bestiary: Bestiary) -> list[Group]:
    if is_matchup(text):
        raise ScatheError(f"a run takes the party and each fight apart, with no 'v', {_EXAMPLE}")
    if text.isdecimal():
        raise ScatheError(f"put each fight in quotes, {_EXAMPLE}")
    if text.isalpha():
        try:
            bestiary.kind(text)
        except ScatheError:
            raise unknown("creature or scenario", tidy(text), [*bestiary, *scenarios(), REST]) from None
    return parse_side(text, bestiary)


def _entered(scene: Scene, camp: Scene) -> Scene:
    """A scenario with the party in place of the player's side, or of the first side if nobody is the player."""
    if isinstance(scene, Dungeon) or len(scene.sides) < 2:
        raise ScatheError(f"{scene.name} cannot be one fight of a run: that takes a scene with two sides")
    if scene.rules.name != camp.rules.name:
        books = f"{scene.name} is under the rules {scene.rules.name}, and the party under {camp.rules.name}"
        raise ScatheError(f"{books}; give the whole run one rulebook, as with --rules")
    places = dict(enumerate(scene.placements, 1))
    fighters = [id for id, creature in enumerate(scene.creatures, 1) if not creature.is_object]
    own_side = places[next((id for id in fighters if places[id].player), fighters[0])].side
    others = [side for side in scene.sides if side != own_side]
    sides = {side: OPPONENT if len(others) == 1 else f"other {side}" if side == PARTY else side for side in others}
    sides[own_side] = PARTY

    # One whom a goal names, such as a prisoner to rescue, is part of the scenario, unless it is the player.
    named = {id for _, id in scene.named_by_goals}
    friends = sorted((id for id in fighters if places[id].side == own_side), key=lambda id: not places[id].player)
    replaced = [id for id in friends if id not in named or places[id].player] or friends[:1]
    cells = [places[id].at for id in replaced][: len(camp.placements)]
    taken = {place.at for place in scene.placements}
    cells += free_floor(scene, cells[0], taken, len(camp.placements) - len(cells))
    party = [structs.replace(place, at=cell) for place, cell in zip(camp.placements, cells, strict=True)]

    def staying(id: int) -> Placement:
        place, name = places[id], scene.names[id - 1]
        if id in named:
            place = structs.replace(place, name=f"other {name}" if name in (*camp.named, *camp.names) else name)
        return structs.replace(place, side=sides.get(place.side, place.side), player=False, givers={})

    ids = [id for id in places if id not in replaced]
    entered = replace(scene, placements=(*party, *map(staying, ids)), goals=())
    # Where a goal or a status named a fighter who is gone, it names the party's first.
    names = dict.fromkeys(replaced, entered.names[0]) | dict(zip(ids, entered.names[len(party) :], strict=True))
    givers = ({status: names[scene.id_of(who)] for status, who in places[id].givers.items()} for id in ids)
    kept = (structs.replace(staying(id), givers=given) for id, given in zip(ids, givers, strict=True))

    def restated(goal: Goal, id: int) -> Goal:
        return structs.replace(goal, side=sides[goal.side], **{goal.named[0]: names.get(id, "")})

    goals = tuple(restated(goal, id) for goal, id in scene.named_by_goals)
    return replace(scene, placements=(*party, *kept), goals=goals, distance=None).fitted()

"""A dungeon: one party, and the fights that it meets in turn. One go at it is a run."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import MAX_TEXT
from scathe.components.names import tidy, unknown
from scathe.game.encounter import Scene, load_scene, scenarios
from scathe.game.encounter.scenes.matchup import Group, matchup_of, parse_side
from scathe.game.encounter.scenes.scenario import Rules, data_files, is_scenario
from scathe.game.encounter.scenes.versus import is_matchup
from scathe.game.lab.cast import OPPONENT, PARTY, with_party
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.files import PathLike

REST = "rest"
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

    @property
    def numbered(self) -> dict[int, Scene]:
        """The camp as 0, and each fight that is not a rest by its place from 1."""
        return {number: scene for number, scene in enumerate((self, *self.fights)) if scene}

    def with_scenes(self, changed: Mapping[int, Scene]) -> "Dungeon":
        """With these in place of some of those in `numbered`."""
        camp = changed.get(0, self)
        fights = tuple(changed.get(number, fight) for number, fight in enumerate(self.fights, 1))
        party = [place.kind for place in camp.placements]
        for fight in filter(None, fights):
            if [place.kind for place in fight.placements if place.side == PARTY and not place.name] != party:
                raise ScatheError(f"that change would give the party other fighters in {fight.name} than elsewhere")
        return replace(self, bestiary=camp.bestiary, grid=camp.grid, placements=camp.placements, fights=fights)


def scenes_in(scene: Scene) -> tuple[Scene, ...]:
    """A dungeon's camp and its fights. Any other scene is alone."""
    return tuple(scene.numbered.values()) if isinstance(scene, Dungeon) else (scene,)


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
        return matchup_of(f"{written[0]} v {text}", {PARTY: heroes, OPPONENT: _enemies(text, bestiary)}, bestiary)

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
    return parse_side(text, bestiary)


def _enemies(text: str, bestiary: Bestiary) -> list[Group]:
    """One unknown word may as well be a misspelt scenario or rest."""
    if text.isalpha() and not is_matchup(text):
        try:
            bestiary.kind(text)
        except ScatheError:
            raise unknown("creature or scenario", tidy(text), [*bestiary, *scenarios(), REST]) from None
    return _side(text, bestiary)


def _entered(scene: Scene, camp: Scene) -> Scene:
    if isinstance(scene, Dungeon) or len(scene.sides) < 2:
        raise ScatheError(f"{scene.name} cannot be one fight of a run: that takes a scene with two sides")
    if scene.rules.name != camp.rules.name:
        books = f"{scene.name} is under the rules {scene.rules.name}, and the party under {camp.rules.name}"
        raise ScatheError(f"{books}; give the whole run one rulebook, as with --rules")
    return with_party(scene, camp)

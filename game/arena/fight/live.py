"""A fight that is being played, and the files that it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scathe.components import ScatheError
from scathe.game.arena.fight.facts import facts
from scathe.game.arena.fight.playback import Playback
from scathe.game.arena.fight.source import FightSource
from scathe.game.arena.fight.sprite import SpriteCache
from scathe.game.arena.fight.watcher import FileWatcher
from scathe.game.arena.widgets import Row
from scathe.game.encounter import (
    Action,
    Control,
    Edit,
    Encounter,
    Entry,
    Frame,
    Goal,
    Look,
    Replay,
    Scene,
    SetRules,
    Setup,
    frames_of,
    load_scene,
    present_scene,
    turn_number,
)
from scathe.game.lab.choices import changed
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.files import PathLike
from scathe.systems.data.gear import CreatureEntry
from scathe.systems.data.rulebook import BUILT_IN, Rulebook
from scathe.systems.steps import Steps


@dataclass(frozen=True)
class Origin:
    """The arguments that a scene was loaded with, kept to load it again. A resumed fight has no `source`."""

    source: PathLike | None = None
    rules: PathLike | None = None
    data: Sequence[PathLike] = ()
    changes: Sequence[str] = ()

    def load(self) -> Scene:
        assert self.source is not None
        return changed(load_scene(self.source, rules=self.rules, data=self.data), self.changes)


class LiveFight(FightSource):
    """An Encounter that can be restarted, that reloads its files, and that knows what is not saved."""

    def __init__(self, fight: Encounter, origin: Origin | None = None) -> None:
        self.fight, self.scene, self.origin = fight, fight.scene, origin or Origin()
        self.fault = ""
        """What is wrong with the files as they were last saved."""
        self.sprites = SpriteCache(self.scene.files)
        self._files = FileWatcher()
        self._files.watch(self.scene.files)
        self._loaded_rules = self.scene.rules
        # Each reload, by its step in the history: the bestiary, and the rules if they had changed.
        self._reloads: dict[int, tuple[Bestiary, Rulebook | None]] = {}
        # Whether it was restarted from an edited set-up, which a reload must not replace with the file's.
        self._rearranged = False
        # Unsaved edits from before the last restart.
        self._carried = 0
        self._compared: tuple[Rulebook | None, bool] = None, False
        self.mark_saved()

    @classmethod
    def open(cls, origin: Origin, seed: int | None = None, setup: Setup | None = None) -> "LiveFight":
        return cls(Encounter(origin.load(), seed=seed, setup=setup), origin)

    @classmethod
    def resume(cls, path: PathLike, setup: Setup | None = None) -> "LiveFight":
        """A saved fight. Images are looked for beside it."""
        live = cls(Replay(path).resume(setup=setup))
        live.sprites = SpriteCache([Path(path)])
        return live

    # Watching

    def heading(self) -> tuple[str, str]:
        fight = self.fight
        rules = fight.rules.name + " (changed)" * self._toggled
        return self.scene.name, f"seed {fight.seed}   turn {turn_number(fight.turn)}   rules: {rules}"

    @property
    def rules(self) -> Rulebook:
        return self.fight.rules

    @property
    def steps(self) -> Steps:
        return self.fight.combat.steps

    @property
    def log(self) -> list[Entry]:
        return self.fight.log

    @property
    def over(self) -> bool:
        return self.fight.current is None

    @property
    def about(self) -> str:
        return self.scene.about

    @property
    def goals(self) -> list[tuple[Goal, int]]:
        return self.fight.scene.named_by_goals

    @property
    def current(self) -> int:
        return self.fight.current.id if self.fight.current else 0

    def frame(self) -> Frame:
        fight = self.fight
        self._looks = {one.id: fight.look(one.id) for one in fight.state.fighters}
        return Frame(fight.turn, [], fight.grid, self._looks)

    def name(self, id: int) -> str | None:
        return self.fight.name(id)

    def facts(self, look: Look) -> list[Row]:
        # The animation can still be showing one who has been removed.
        return facts(self.fight, look.id) if look.id in self.fight.entities else []

    def entry(self, look: Look) -> CreatureEntry | None:
        return self.fight.creature(look.id).entry if look.id in self.fight.entities else None

    def playback(self) -> Playback:
        """The fight so far, as a replay."""
        fight, frames = self.fight, list(frames_of(self.fight.history))
        return Playback(self.scene.name, fight.seed, fight.rules.name, frames, fight.scene, self.sprites)

    # Playing

    def step(self) -> Frame:
        return self._after(self.fight.step())

    def do(self, command: Action | Edit) -> Frame:
        return self._after(self.fight.do(command))

    def _after(self, entries: list[Entry]) -> Frame:
        fight = self.fight
        self._looks = self._looks | {look.id: look for look in fight.history[-1].looks}
        return Frame(fight.turn, entries, fight.grid, self._looks)

    def undo(self, *, one_step: bool) -> None:
        """Reloads are kept, because the files still hold what was read."""
        fight = self.fight
        if len(fight.history) - 1 <= len(self._reloads):
            raise ScatheError("there is nothing to undo")
        while True:
            fight.rewind(len(fight.history) - 2) if one_step else fight.undo()
            if len(fight.history) not in self._reloads or len(fight.history) == 1:
                break
        self._keep_reloads()

    def seek(self, step: int) -> None:
        self.fight.rewind(step)
        self._keep_reloads()

    def restart(self, seed: int | None, scene: Scene | None = None) -> None:
        """Start again, from the same scene or another, under the rules now in force."""
        carried, self._rearranged = self.unsaved_edits if scene else self._carried, self._rearranged or bool(scene)
        old, scene = self.fight, replace(scene or self.scene, bestiary=self.fight.bestiary)
        self.fight, self.scene = Encounter(scene, seed=seed, setup=old.setup), scene
        self._carried, self._reloads = carried, {}
        old.close()

    # Edits, and what is not saved

    def edits(self) -> list[int]:
        """The steps of the history at which the editor changed the scene."""
        commands = enumerate(step.command for step in self.fight.history)
        return [at for at, one in commands if isinstance(one, Edit) and not isinstance(one, Control | SetRules)]

    def mark_saved(self, *, play_too: bool = True) -> None:
        """A saved scene keeps the edits. Only a saved fight also keeps the play so far."""
        self._carried = 0
        self._saved = {id(step): step for step in self.fight.history}
        if play_too:
            self._saved_play = self._saved

    @property
    def unsaved_edits(self) -> int:
        """How many edits would be lost with this fight, including those carried through a restart."""
        return self._carried + sum(id(self.fight.history[at]) not in self._saved for at in self.edits())

    @property
    def unsaved_play(self) -> bool:
        """Whether a person is in the middle of this fight, and has acted since it was last saved."""
        played = (step for step in self.fight.history if isinstance(step.command, Action) and not step.auto)
        return not self.over and any(id(step) not in self._saved_play for step in played)

    def present_scene(self) -> Scene:
        """The set-up: what stands on the map now or, once the fight is over, what stood there after the last edit."""
        fight, edits = self.fight, self.edits()
        if fight.current or (edits and edits[-1] == len(fight.history) - 1):
            return present_scene(fight, self.scene.name)
        if not edits:
            return replace(fight.scene, bestiary=fight.bestiary)
        earlier = Encounter(fight.scene, seed=fight.seed, private=True, history=False, setup=fight.setup)
        for step in fight.history[1 : edits[-1] + 1]:
            assert step.command is not None
            earlier.play(step.command, auto=step.auto)
        return replace(present_scene(earlier, self.scene.name), bestiary=fight.bestiary)

    # Rules and files

    def toggle_rule(self, rule: str) -> Frame:
        return self._after(self.fight.toggle_rule(rule))

    def switch_rules(self, rules: PathLike) -> Frame:
        book = self.fight.bestiary.rebased(rules).rules
        frame = self._after(self.fight.switch_rules(book))
        kept = [one for one in self.origin.changes if not re.match(r"\s*rules\s*[.=]", one.lower())]
        self.origin, self._loaded_rules = replace(self.origin, rules=rules, changes=kept), book
        self._files.watch(book.files)
        return frame

    @property
    def _toggled(self) -> bool:
        """Whether the rules in force differ from the rulebook that they are named after."""
        rules = self.fight.rules
        if rules is not self._compared[0]:
            named = self.fight.bestiary.rebased(rules.name).rules if rules.name in BUILT_IN else self._loaded_rules
            self._compared = rules, rules != named
        return self._compared[1]

    def reload(self) -> Frame | None:
        """Read the files again if one has been saved. A bad file sets `fault`, and changes nothing."""
        if not self._files.changed():
            return None
        try:
            scene = self._read_again()
            # Rules toggled in the window stay so, unless it is the rulebook that changed.
            frame = self._apply_reload(scene.bestiary, None if scene.rules == self._loaded_rules else scene.rules)
        except ScatheError as error:
            self.fault = str(error)
            return None
        self._loaded_rules, self.fault = scene.rules, ""
        if not self._rearranged:
            self.scene = scene
        self._files.watch(scene.files)
        self.sprites = SpriteCache(scene.files) if scene.files else self.sprites
        return frame

    def _read_again(self) -> Scene:
        if self.origin.source is not None:
            return self.origin.load()
        return replace(self.scene, bestiary=self.fight.bestiary.rebased(self.origin.rules or "standard"))

    def _apply_reload(self, bestiary: Bestiary, rules: Rulebook | None) -> Frame:
        frame = self._after(self.fight.reload(bestiary.under(rules or self.fight.rules)))
        self._reloads[len(self.fight.history) - 1] = bestiary, rules
        return frame

    def _keep_reloads(self) -> None:
        """Apply again the reloads that an undo took back."""
        lost = [self._reloads.pop(at) for at in list(self._reloads) if at >= len(self.fight.history)]
        if lost:
            self._apply_reload(lost[-1][0], next((rules for _, rules in reversed(lost) if rules is not None), None))

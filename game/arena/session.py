"""The fight in the window, and the files that it came from."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scathe.components import ScatheError
from scathe.game.encounter import (
    Action,
    Control,
    Edit,
    Encounter,
    Entry,
    Frame,
    Scene,
    SetRules,
    load_scene,
    present_scene,
)
from scathe.game.lab.choices import changed
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.files import PathLike
from scathe.systems.data.rulebook import BUILT_IN, Rulebook

Stamp = tuple[int, int] | None


class Session:
    """`source` is None for a resumed fight, which has no files behind it."""

    def __init__(
        self,
        fight: Encounter,
        source: PathLike | None = None,
        rules: PathLike | None = None,
        data: Sequence[PathLike] = (),
        changes: Sequence[str] = (),
    ) -> None:
        self.fight, self.scene = fight, fight.scene
        self.source, self.rules, self.data, self._changes = source, rules, tuple(data), changes
        self.fault = ""
        """What is wrong with the files as they were last saved."""
        self._stamps: dict[Path, Stamp] = {}
        self._watch(self.scene.files)
        self._loaded_rules = self.scene.rules
        # What was read again, by step: the bestiary, and the rules if they had changed.
        self._reloads: dict[int, tuple[Bestiary, Rulebook | None]] = {}
        # Restarted from a set-up made in the sandbox, which a reload must not replace with the file's.
        self._rearranged = False
        self._compared: tuple[Rulebook | None, bool] = None, False
        self.mark_saved()

    @classmethod
    def open(
        cls,
        source: PathLike,
        seed: int | None = None,
        rules: PathLike | None = None,
        data: Sequence[PathLike] = (),
        changes: Sequence[str] = (),
    ) -> "Session":
        scene = changed(load_scene(source, rules=rules, data=data), changes)
        return cls(Encounter(scene, seed=seed), source, rules, data, changes)

    def frame(self) -> Frame:
        """How things stand."""
        fight = self.fight
        self._looks = {one.id: fight.look(one.id) for one in fight.state.fighters}
        return Frame(fight.turn, [], fight.grid, self._looks)

    def play(self, command: Action | Edit | None) -> Frame:
        """A person's command, or with None the AI's."""
        return self._after(self.fight.step() if command is None else self.fight.do(command))

    def toggle(self, rule: str) -> Frame:
        return self._after(self.fight.toggle_rule(rule))

    def _after(self, entries: list[Entry]) -> Frame:
        fight = self.fight
        self._looks = self._looks | {look.id: look for look in fight.history[-1].looks}
        return Frame(fight.turn, entries, fight.grid, self._looks)

    def undo(self, *, one_step: bool) -> None:
        """A reload is not the player's to take back: the files still say what they say."""
        fight = self.fight
        if len(fight.history) - 1 <= len(self._reloads):
            raise ScatheError("there is nothing to undo")
        while True:
            fight.rewind(len(fight.history) - 2) if one_step else fight.undo()
            if len(fight.history) not in self._reloads or len(fight.history) == 1:
                break
        self._keep_reloads()

    def rewind(self, step: int) -> None:
        self.fight.rewind(step)
        self._keep_reloads()

    def _keep_reloads(self) -> None:
        lost = [self._reloads.pop(at) for at in list(self._reloads) if at >= len(self.fight.history)]
        if lost:
            self._take_up(lost[-1][0], next((rules for _, rules in reversed(lost) if rules is not None), None))

    def _take_up(self, bestiary: Bestiary, rules: Rulebook | None) -> Frame:
        frame = self._after(self.fight.reload(bestiary.under(rules or self.fight.rules)))
        self._reloads[len(self.fight.history) - 1] = bestiary, rules
        return frame

    @property
    def toggled(self) -> bool:
        """Whether the rules in force differ from the rulebook that they are named after."""
        rules = self.fight.rules
        if rules is not self._compared[0]:
            named = Rulebook.load(rules.name) if rules.name in BUILT_IN else self._loaded_rules
            self._compared = rules, rules != named
        return self._compared[1]

    def edits(self) -> list[int]:
        """The steps at which the scene was changed in the sandbox."""
        commands = enumerate(step.command for step in self.fight.history)
        return [at for at, one in commands if isinstance(one, Edit) and not isinstance(one, Control | SetRules)]

    def mark_saved(self, *, play_too: bool = True) -> None:
        """A saved scene keeps the edits. Only a saved fight also keeps the play so far."""
        self._carried = 0
        self._saved = {id(step): step for step in self.fight.history}
        if play_too:
            self._saved_play = self._saved

    @property
    def unsaved_play(self) -> bool:
        """Whether a person is in the middle of this fight, and has acted since it was last saved."""
        played = (step for step in self.fight.history if isinstance(step.command, Action) and not step.auto)
        return self.fight.current is not None and any(id(step) not in self._saved_play for step in played)

    def unsaved(self) -> int:
        """How many edits would be lost with this fight."""
        return self._carried + sum(id(self.fight.history[at]) not in self._saved for at in self.edits())

    def set_up(self) -> Scene:
        """What stands on the map now or, once the fight is over, what stood there after the last edit."""
        fight, edits = self.fight, self.edits()
        if fight.current or (edits and edits[-1] == len(fight.history) - 1):
            return present_scene(fight, self.scene.name)
        if not edits:
            return replace(fight.scene, bestiary=fight.bestiary)
        earlier = Encounter(fight.scene, seed=fight.seed, private=True, history=False)
        for step in fight.history[1 : edits[-1] + 1]:
            assert step.command is not None
            earlier.play(step.command, auto=step.auto)
        return replace(present_scene(earlier, self.scene.name), bestiary=fight.bestiary)

    def restart(self, seed: int | None, scene: Scene | None = None) -> None:
        """From the top, under the rules now in force."""
        carried, self._rearranged = self.unsaved() if scene else self._carried, self._rearranged or bool(scene)
        old, scene = self.fight, replace(scene or self.scene, bestiary=self.fight.bestiary)
        self.fight, self.scene = Encounter(scene, seed=seed), scene
        self._carried, self._reloads = carried, {}
        old.close()

    def switch(self, rules: PathLike) -> Frame:
        book = Rulebook.load(rules)
        frame = self._after(self.fight.switch_rules(book))
        self.rules, self._loaded_rules = rules, book
        self._changes = [one for one in self._changes if not re.match(r"\s*rules\s*[.=]", one.lower())]
        self._watch(book.files)
        return frame

    def reload(self) -> Frame | None:
        """Take up any file that was saved since the last call. A bad one sets `fault`, and changes nothing."""
        if all(_stamp(path) == stamp for path, stamp in self._stamps.items()):
            return None
        self._watch(list(self._stamps))
        try:
            scene = self._read_again()
            # Rules toggled in the window stay so, unless it is the rulebook that changed.
            frame = self._take_up(scene.bestiary, None if scene.rules == self._loaded_rules else scene.rules)
        except ScatheError as error:
            self.fault = str(error)
            return None
        self._loaded_rules, self.fault = scene.rules, ""
        if not self._rearranged:
            self.scene = scene
        self._watch(scene.files)
        return frame

    def _read_again(self) -> Scene:
        if self.source is None:
            return replace(self.scene, bestiary=self.fight.bestiary.under(Rulebook.load(self.rules or "standard")))
        return changed(load_scene(self.source, rules=self.rules, data=self.data), self._changes)

    def _watch(self, paths: Sequence[Path]) -> None:
        self._stamps.update((path, _stamp(path)) for path in paths)


def _stamp(path: Path) -> Stamp:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size

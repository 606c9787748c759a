"""What `scathe check` reads a data file against."""

import os
from contextlib import suppress

from scathe.components import ScatheError
from scathe.game.encounter.scenes.scenario import Sources
from scathe.systems.data.bestiary import Bestiary


class Backdrop:
    """The rules and the data of the scenario `name`, or only a rulebook; and the data files that have fitted them."""

    def __init__(self, sources: Sources, name: str = "") -> None:
        self.sources, self.name = sources, name
        self.taken: list[str] = []
        self.latest = Bestiary.load(rules=sources.rules)
        # The scenario is blamed for its own faults, so the data files make do with what comes before them.
        with suppress(ScatheError):
            self.latest = self.latest.overlaid(*sources.files)
            self.latest = self.latest.extend(sources.tables, name)

    def take(self, path: str) -> tuple[Bestiary, Bestiary]:
        """The bestiary before this file and with it. One that the scenario names itself is not laid down twice."""
        if (place := self.place_of(path)) is not None:
            before = Bestiary.load(*self.sources.files[:place], rules=self.sources.rules)
            return before, before.overlaid(path)
        before, self.latest = self.latest, self.latest.overlaid(path)
        self.taken.append(path)
        return before, self.latest

    def place_of(self, path: str) -> int | None:
        """Where it stands in the scenario's `data`."""
        files, wanted = [os.path.realpath(file) for file in self.sources.files], os.path.realpath(path)
        return files.index(wanted) if wanted in files else None

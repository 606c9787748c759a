"""Where a fight's entities live: in an esper world of its own, or in a private store."""

import itertools
import weakref

import esper

from scathe.systems.combat import Combat
from scathe.systems.core.store import EsperStore, MemoryStore

_numbers = itertools.count(1)
# Worlds whose fight was dropped without being closed.
_abandoned: list[str] = []


class PrivateWorld:
    """Touches nothing global, so fights can run on threads."""

    def __init__(self) -> None:
        self.store: MemoryStore | EsperStore = MemoryStore()

    def enter(self) -> None:
        """Make this the world that the store reaches."""

    def clear(self) -> None:
        self.store = MemoryStore()

    def host(self, combat: Combat) -> None:
        """`process` runs this Combat from now on."""
        self._combat = combat

    def process(self) -> None:
        self._combat.process(clock="manual")

    def close(self) -> None:
        pass


class EsperWorld(PrivateWorld):
    """Runs the four processors. It stays esper's current world until it is closed or another is entered."""

    def __init__(self) -> None:
        self.store = EsperStore()
        self._name, self._before = f"scathe encounter {next(_numbers)}", esper.current_world
        self._abandon = weakref.finalize(self, _abandoned.append, self._name)
        self.enter()
        while _abandoned:
            if (name := _abandoned.pop()) in esper.list_worlds():
                esper.delete_world(name)

    def enter(self) -> None:
        if esper.current_world != self._name:
            esper.switch_world(self._name)

    def clear(self) -> None:
        self.enter()
        esper.clear_database()

    def host(self, combat: Combat) -> None:
        combat.install(clock="manual")  # in place of the last one's systems

    def process(self) -> None:
        esper.process()

    def close(self) -> None:
        if self._abandon.detach() and self._name in esper.list_worlds():
            if esper.current_world == self._name:
                esper.switch_world(self._before if self._before in esper.list_worlds() else "default")
            esper.delete_world(self._name)

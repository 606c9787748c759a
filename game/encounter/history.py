"""What a fight keeps of its past: a record of each command, and now and then a checkpoint of its state."""

from copy import deepcopy
from typing import Any

import msgspec
from msgspec import Struct

from scathe.components import ScatheError
from scathe.game.encounter.commands import Command
from scathe.game.encounter.events import Entry
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Grid, grid_of
from scathe.game.encounter.play import cooldowns
from scathe.game.encounter.scenes.scene import MAX_FIGHTERS
from scathe.game.encounter.state import Look, State
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import from_plain, to_plain
from scathe.systems.log.events import Triggered


class CommandRecord(Struct, frozen=True):
    """A command and all that followed, up to the next go. A fight's first record is its opening, with no command.

    `auto` says that the AI chose it. `looks` holds the fighters that changed, and `rows` the map if it did.
    """

    command: Command | None
    auto: bool
    turn: float
    entries: list[Entry]
    looks: list[Look]
    rows: tuple[str, ...] | None

    def comparable(self, replayed: list[Entry]) -> list[Entry]:
        """The entries from playing this command again that should match the recorded ones, one for one.

        Releases before 0.3.0 logged no Triggered events. A file's version cannot tell which records lack them,
        because a fight that was resumed and saved again holds records from both releases.
        """
        if any(isinstance(entry.event, Triggered) for entry in self.entries):
            return replayed
        return [entry for entry in replayed if not isinstance(entry.event, Triggered)]


# The name by which an Encounter that an earlier release pickled refers to CommandRecord.
Step = CommandRecord


class Checkpoint(Struct, frozen=True):
    """The whole state of a fight at one moment, from which it can go on.

    `combat` is what `Combat.save` wrote, and `entities` maps each fighter's id to its entity in that save.
    `custom` has copies of the game's own components, by fighter.
    """

    bestiary: Bestiary
    grid: Grid
    state: Any
    entities: dict[int, int]
    combat: bytes
    custom: dict[int, list[Any]] = {}

    @classmethod
    def of(cls, field: Field) -> "Checkpoint":
        state = msgspec.json.decode(msgspec.json.encode(to_plain(field.state)))
        combat = field.combat.save()
        return cls(field.bestiary, field.grid, state, dict(field.entities), combat, cls.custom_of(field))

    @staticmethod
    def custom_of(field: Field) -> dict[int, list[Any]]:
        return {id: deepcopy(own) for id in field.entities if (own := field.custom(id))}

    def restore(self, field: Field) -> None:
        state: State = from_plain(self.state, State)
        present = [one for one in state.fighters if one.state != "removed"]
        if (
            any(one.id != id for id, one in enumerate(state.fighters, 1))
            or [one.id for one in present] != list(self.entities)
            or any(id not in self.entities or cell not in self.grid.open for id, cell, _ in state.sightings)
            or len(present) > MAX_FIGHTERS
            or any(one.at not in self.grid.open for one in present)
        ):
            raise ScatheError("the fighters do not fit the map and the entities")
        field.reset(self.bestiary, grid_of(self.grid.rows), state)
        store = field.world.store
        for one in state.fighters:
            # Create an entity even for a removed fighter, so that entity ids in a game's own components stay right.
            entity = store.create(*deepcopy(self.custom.get(one.id, ())))
            if one.state == "removed":
                store.delete(entity)
            else:
                field.embody(one, self.bestiary.changed(one.kind, one.changes), entity)
        field.engine.load(self.combat, into={saved: field.entities[id] for id, saved in self.entities.items()})
        cooldowns.take_over_released(field)
        field.note_formulas()
        field.set_up_again()
        field.drain()
        field.recount()

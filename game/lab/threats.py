"""What can come at some fighters in a scene, and so which of their defences can ever be read."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from scathe.components import Action, Burning, Damage, Effect, Injury, ScatheError, Weapon
from scathe.components.damage import Part
from scathe.game.encounter import Scene
from scathe.game.encounter.kit import area_of, effects_of, kit_of
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.rulebook import Rulebook

# The rules that call for a save with no name.
_SAVING_RULES = "wounding", "destruction", "called_shot", "psionic"


class Threats:
    """Where it is in doubt, it counts a threat in. The victims are indexes in `scene.placements`."""

    def __init__(self, scene: Scene, victims: set[int]) -> None:
        self._rules = rules = scene.rules
        # Every name under which a resistance could apply, and the name of each save, which may be "".
        self.types: set[str] = set()
        self.saves = {"" for rule in _SAVING_RULES if getattr(rules.on, rule)}
        self.ignites = self.knocks_down = False
        self._seen: set[str] = set()
        for source in _sources(scene, victims):
            self._add(source)

    def _add(self, thing: Any) -> None:
        """Look through a piece of data, and through each status and type that it names."""
        match thing:
            case Damage():
                self._add(thing.parts)
            case Mapping():
                self._add(list(thing.values()))
            case list() | tuple():
                for one in thing:
                    self._add(one)
            case Part():
                self._add_part(thing)
            case Effect(save=save, save_with=name) if save is not False:
                self.saves.add(name)
            case StatusEntry(save_ends=needs, save_with=name) if needs is not None:
                self.saves.add(name)
            case Weapon(knockdown=die) if die:
                self.knocks_down = True
                self._add_status(self._rules.settings.knockdown.status)
            case Action(weapon=None, attacks=()):
                self._add_type(self._rules.settings.might.hands)
        for field, value in structs.asdict(thing).items() if isinstance(thing, Struct) else ():
            self._add_field(field, value)

    def _add_field(self, field: str, value: Any) -> None:
        if not isinstance(value, str):
            self._add(value)
        elif value and field in ("status", "inflicts"):
            self._add_status(value)
        elif value and field in ("counts_as", "school"):
            self._add_type(value)
        elif field == "damage":
            with suppress(ScatheError):  # it is a formula, which adds to the hit's own type
                self._add(Damage.parse(value))

    def _add_part(self, part: Part) -> None:
        for name in part.types:
            self._add_type(name)
        if part.check:
            self.saves.add(part.check.save)
        if part.turns:
            self._add_status(self._rules.settings.poison.status)

    def _add_type(self, written: str) -> None:
        kind = self._rules.damage_type(written)
        if f"type {kind.name}" in self._seen:
            return
        self._seen.add(f"type {kind.name}")
        self.types |= {kind.name, *kind.entry.covers}
        if "ignite" in kind.rules:
            self.ignites = True
            self._add_status(Burning.name)
        entry, on = kind.entry, self._rules.on
        self._add_field("counts_as", entry.counts_as if on.counts_as else "")
        self._add([entry.effects, on.critical and entry.critical, on.called_shot and entry.aimed])

    def _add_status(self, written: str) -> None:
        if (status := self._rules.find_status(written)) and f"status {status.name}" not in self._seen:
            self._seen.add(f"status {status.name}")
            self._add(status.entry)


def _sources(scene: Scene, victims: set[int]) -> Iterator[Any]:
    """The data of all that can reach the victims. An ordinary weapon of their own side cannot."""
    rules, sides = scene.rules, {scene.placements[index].side for index in victims}
    is_reflected = any(creature.entry.reflective for creature in scene.creatures)
    statuses = [Injury.name] * rules.on.bleeding
    for index, (place, creature) in enumerate(zip(scene.placements, scene.creatures, strict=True)):
        kit, is_enemy = kit_of(creature), place.side not in sides
        for action in (one for one in kit.actions.values() if not one.attacks):
            area = area_of(action)
            spills = area is not None and (area.shape == "burst" or victims != {index})
            if is_enemy or is_reflected or spills or action.aims_at != "enemy":
                yield action, creature.entry.mastery
            else:
                yield [effect for effect in effects_of(action) if _may_turn_back(effect, rules)]
        yield [(item.numbers, item.triggers, item.tick, item.pieces) for item in kit.items]
        yield kit.borrowed, place.ticks, creature.armour().pieces, creature.pack()
        statuses += (*creature.entry.abilities, *place.statuses)
    for tile in {tile.name: tile for tile in scene.grid.tiles.values()}.values():
        statuses.append(tile.status)
        if tile.fire or tile.flammable:
            yield [Damage(1, name) for name, kind in rules.types.items() if "ignite" in kind.entry.rules]
        if tile.drop_feet:
            yield Damage(1, rules.settings.falling.type)
    if rules.on.weapon_size:
        yield Damage(1, rules.settings.weapon_size.type)
    yield [status.entry for name in statuses if name and (status := rules.find_status(name))]


def _may_turn_back(effect: Effect, rules: Rulebook) -> bool:
    """Whether an effect of a weapon could reach the wielder's own side."""
    status = rules.find_status(effect.status) if effect.status else None
    return effect.to not in ("", "other", "enemies") or bool(effect.then or (status and status.entry.triggers))

"""How a fight starts: the rules, the bestiary, the map and who stands where."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, structs

from scathe.components import Damage, Piece, ScatheError
from scathe.components.limits import halves
from scathe.components.names import Name, StatusName, find, tidy, unknown
from scathe.components.statuses import Mark
from scathe.game.encounter.grid import Cell, Grid
from scathe.game.encounter.scenes.fit import check_areas
from scathe.game.encounter.scenes.goals import Goal, Label
from scathe.game.encounter.scenes.overrides import merged, override
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import to_plain
from scathe.systems.data.creature import Creature
from scathe.systems.data.fields import Amount, Count, Positive, Some
from scathe.systems.data.gear import MAX_CARRIED
from scathe.systems.data.rulebook import Rulebook

MAX_FIGHTERS = 500
Pieces = Annotated[tuple[Piece, ...], Meta(max_length=2 * MAX_CARRIED)]
# What a fighter no longer starts with, once it is given a new value of a creature field.
_OUTDATED = {
    "hp": ("hp_left", "dying", "dead"),
    "armour": ("armour_left", "worn"),
    "equipment": ("armour_left", "worn"),
    "pack": ("packed",),
    "durability": ("durability_left",),
}


def side_name(written: str) -> str:
    """`Raiders` and `raiders ` are one side."""
    return " ".join(written.lower().split())


def stored_bestiary(plain: dict[str, Any], rules: Rulebook, overlays: tuple[dict[str, Any], ...]) -> Bestiary:
    """From what a file or a command keeps of one."""
    bestiary = Bestiary.from_plain(plain, rules)
    bestiary.overlays = overlays
    return bestiary


class Role(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A fighter, and the state that it starts in. One that `lurks` waits until an enemy is that near and in sight."""

    kind: Name
    side: Label = ""
    name: Label = ""
    player: bool = False
    lurks: Count = 0
    changes: dict[str, Any] = {}
    hp_left: Amount | None = None
    armour_left: Amount | None = None
    statuses: dict[StatusName, Positive] = {}
    chill: Some | None = None
    # What a status deals each turn where the blow decides that, as with a poison.
    ticks: dict[StatusName, Damage] = {}
    injuries: dict[Name, Annotated[tuple[Mark, ...], Meta(max_length=MAX_CARRIED)]] = {}
    ward: Count = 0
    sanity_left: Count | None = None
    durability_left: float | None = None
    # For one with no hit points left: the turns that it has to live, or those since it died.
    dying: Positive | None = None
    dead: Count | None = None
    used: dict[Name, Positive] = {}
    # The very pieces, where the creature's own and `armour_left` cannot say it.
    worn: Pieces | None = None
    packed: Pieces | None = None
    # For those of its `statuses` that have several stacks, or whose `absorbs` is partly used up.
    stacks: dict[StatusName, Positive] = {}
    absorbed: dict[StatusName, Amount] = {}
    # The turns until a weapon or spell is ready, or is next rolled for.
    waiting: dict[Name, Count] = {}
    # For its statuses, abilities and items: the charges left, what is left of a rolled shield, and who gave it.
    # The second of one name is "ring #2".
    charges: dict[Name, Count] = {}
    shields: dict[Name, Amount] = {}
    givers: dict[Name, Label] = {}

    def __post_init__(self) -> None:
        if self.durability_left is not None and not halves(self.durability_left, "durability_left"):
            raise ScatheError("durability_left must be at least 0.5")
        if (self.dying is not None or self.dead is not None) and self.hp_left != 0:
            raise ScatheError("dying and dead are for one with hp_left = 0")
        if strays := {*self.stacks, *self.absorbed}.difference(self.statuses):
            raise ScatheError(f"{min(strays)} is in stacks or absorbed, so it needs its turns in statuses")


class Placement(Role, frozen=True, kw_only=True):
    at: Cell


class Veteran(Struct, frozen=True):
    """A fighter who comes from an earlier fight. With no `components` it is as good as new."""

    creature: Creature
    rolled_hp: float | None = None
    components: list[Any] | None = None
    pack: list[Piece] = []
    is_dead: bool = False


@dataclass(frozen=True)
class Scene:
    """Immutable, and it pickles. Make one with `load_scene`. Fighter ids count from 1 in the order of `placements`."""

    name: str
    about: str
    bestiary: Bestiary
    grid: Grid
    placements: tuple[Placement, ...]
    goals: tuple[Goal, ...] = ()
    # The cells between the sides of a matchup. None where the scene has a map of its own.
    distance: int | None = field(default=None, compare=False)
    veterans: tuple[Veteran, ...] = field(default=(), init=False, compare=False)

    def __post_init__(self) -> None:
        if len(self.placements) > MAX_FIGHTERS:
            raise ScatheError(f"a fight has at most {MAX_FIGHTERS} fighters and objects")
        for place, creature in zip(self.placements, self.creatures, strict=True):
            if place.at not in self.grid.open:
                raise ScatheError(f"{creature.name} stands at {list(place.at)}, which is wall or off the map")
            for status in place.statuses:
                self.rules.status(status)
            for part in place.injuries:
                find("body part", part, self.rules.all_parts | creature.parts)
            for damage in place.ticks.values():
                self.rules.check(damage)
            for numbered in (*place.charges, *place.shields, *place.givers):
                name = numbered.partition(" #")[0]
                if name not in self.bestiary.data.items and name not in creature.entry.equipment:
                    self.rules.status(name)
            for giver in place.givers.values():
                self.id_of(giver)
        for goal in self.goals:
            for key, fault in self.faults_in(goal):
                raise ScatheError(f"`{key}` of a goal of {self.name}: {fault}")

    @property
    def rules(self) -> Rulebook:
        return self.bestiary.rules

    @property
    def files(self) -> tuple[Path, ...]:
        """The user's files that it was read from: rulebooks, data and the scenario."""
        return (*self.rules.files, *self.bestiary.files)

    @cached_property
    def creatures(self) -> tuple[Creature, ...]:
        """One for each placement."""
        made: dict[str, Creature] = {}
        keys = [repr((place.kind, place.changes)) for place in self.placements]
        for key, place in zip(keys, self.placements, strict=True):
            if key not in made:
                made[key] = self.bestiary.changed(place.kind, place.changes)
        return tuple(made[key] for key in keys)

    @cached_property
    def sides(self) -> tuple[str, ...]:
        """In order of first appearance. Objects have no side."""
        pairs = zip(self.placements, self.creatures, strict=True)
        return tuple(dict.fromkeys(place.side for place, creature in pairs if not creature.is_object))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """One for each placement. Creatures of a kind that have no name are numbered."""
        kinds, numbers = Counter(place.kind for place in self.placements if not place.name), Counter[str]()
        names = []
        for place, creature in zip(self.placements, self.creatures, strict=True):
            numbers[place.kind] += not place.name
            numbered = kinds[place.kind] > 1 and not creature.is_object
            names.append(place.name or (f"{place.kind} {numbers[place.kind]}" if numbered else place.kind))
        return tuple(names)

    @cached_property
    def named_by_goals(self) -> list[tuple[Goal, int]]:
        """Each goal, with the id of the fighter that it names, or 0."""
        named = [(goal, self.id_of(goal.named[1]) if goal.named[1] else 0) for goal in self.goals]
        # Where the rule `dying` is off, one who would start dying is dead already, and a goal about them is left out.
        return [
            (goal, id) for goal, id in named if self.rules.on.dying or not id or self.placements[id - 1].hp_left != 0
        ]

    def id_of(self, who: str) -> int:
        """Of the one fighter that a name or a kind stands for."""
        who, names, kinds = tidy(who), list(map(tidy, self.names)), [place.kind for place in self.placements]
        ids = [id for id, name in enumerate(names if who in names else kinds, 1) if name == who]
        if not ids:
            raise unknown("fighter", who, names)
        if len(ids) > 1:
            raise ScatheError(f"{who} stands for {len(ids)} fighters; give one of them a name of its own")
        return ids[0]

    def faults_in(self, goal: Goal) -> Iterator[tuple[str, object]]:
        """Each field of a goal that does not fit this scene, and why."""
        if goal.side not in self.sides:
            yield "side", unknown("side", goal.side, self.sides)
            return
        if goal.reach and goal.reach not in self.grid.open:
            yield "reach", f"{list(goal.reach)} is wall or off the map"
        key, who = goal.named
        try:
            place = self.placements[self.id_of(who) - 1] if who else None
        except ScatheError as error:
            yield key, error
            return
        if place and key == "defeat" and place.side == goal.side:
            yield key, f"{who} is on the side of {goal.side} itself"
        if place and place.hp_left == 0 and (key == "defeat" or place.dead is not None):
            yield key, f"{who} has fallen before the fight begins"
        if place and key == "who" and place.side != goal.side:
            yield key, f"{who} is not on the side of {goal.side}"

    def with_veterans(self, veterans: Sequence[Veteran]) -> Self:
        """With these in place of its first fighters. It serves one fight, which takes their components over."""
        creatures = (*(one.creature for one in veterans), *self.creatures[len(veterans) :])
        # A plain copy would check the scene and make its creatures anew, for each fight of each run.
        scene = object.__new__(type(self))
        vars(scene).update(vars(self), names=self.names, creatures=creatures, veterans=tuple(veterans))
        return scene

    def fitted(self, source: str = "the change") -> Self:
        """Itself, if every fighter's areas fit the map. `source` is what an error blames."""
        self.check_areas(self.bestiary, self.creatures, source)
        return self

    def check_areas(self, bestiary: Bestiary, creatures: Iterable[Creature], source: str = "the change") -> None:
        """Refuse any area of these creatures that is larger than the map."""
        check_areas(self.name, (self.grid.width, self.grid.height), bestiary, set(creatures), source)

    def vary(self, who: str | set[int], field: str, value: object) -> "Scene":
        """The same scene with one override: `vary("troll", "hp", 60)`, `vary("knight", "weapon", "axe")`.

        `who` is a side, a fighter's name or a kind, or what `chosen` gave. The field and the value are written as in
        a matchup. The sides keep their names, so that results line up.
        """
        chosen, changes = who if isinstance(who, set) else self.chosen(who), override(field, value)
        fresh = {key: None for changed in changes for key in _OUTDATED.get(changed, ())}
        placements = [
            structs.replace(place, changes=merged(place.changes, changes), **fresh) if index in chosen else place
            for index, place in enumerate(self.placements)
        ]
        return replace(self, placements=tuple(placements)).fitted()

    @cached_property
    def named(self) -> dict[str, set[int]]:
        """The indexes in `placements` of each side, named fighter and kind."""
        found: dict[str, set[int]] = {}
        for key in ("side", "name", "kind"):
            named: dict[str, set[int]] = {}
            for index, place in enumerate(self.placements):
                named.setdefault(tidy(getattr(place, key)), set()).add(index)
            found = named | found
        found.pop("", None)
        return found

    def chosen(self, who: str) -> set[int]:
        """Those that a name stands for, who must all be on one side."""
        who, found = tidy(who), self.named
        if who not in found:
            raise unknown("side or fighter", who, found)
        if len(sides := {self.placements[index].side for index in found[who]}) > 1:
            raise ScatheError(f"{who} is on more than one side; name one of {', '.join(map(repr, sorted(sides)))}")
        return found[who]

    def plain(self) -> dict[str, Any]:
        """Everything, as data that JSON can hold."""
        return {
            "name": self.name,
            "about": self.about,
            "rules": self.rules.plain(),
            "bestiary": self.bestiary.plain,
            "map": self.grid.rows,
            "fighters": to_plain(self.placements),
            "goals": to_plain(self.goals),
            "overlays": self.bestiary.overlays,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, one.name) for one in fields(self) if one.init)

"""Damage types, statuses and body parts, as one rulebook prepares them for the rules to use."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from scathe.components import Burning, Chilled, Conditions, Injury, Modifier, ScatheError, Wound
from scathe.components.limits import MAX_STACKS
from scathe.components.numbers import Numbers, stacked, varying
from scathe.components.statuses import MICROS
from scathe.systems.data.entries import PartEntry, StatusEntry
from scathe.systems.data.references import FROM_GIVER, references
from scathe.systems.data.settings import Settings, TypeEntry

# These statuses are kept in components of their own, so every rulebook defines them.
OWN_COMPONENTS: dict[str, type[Any]] = {Burning.name: Burning, Chilled.name: Chilled, Injury.name: Wound}


class Bonus(Modifier, kw_only=True):
    """Numbers that a rule, a status or an injury gives. They come from checked data, so nothing is checked again."""

    # The rule that an explanation credits.
    rule: str = ""

    def __post_init__(self) -> None:
        pass

    @classmethod
    def of(cls, name: str, entry: Numbers, stacks: int = 1) -> "Bonus":
        numbers = stacked(entry, stacks)
        if isinstance(types := entry.absorbs_types, str):
            numbers["absorbs_types"] = (types,)
        return cls(name=name, varying=varying(entry), **numbers)


class DamageType(Struct, frozen=True, eq=False):
    name: str
    entry: TypeEntry
    # Those of the entry's rules that are switched on.
    rules: frozenset[str]
    passes_armour: bool

    @classmethod
    def of(cls, name: str, entry: TypeEntry, settings: Settings) -> "DamageType":
        passed_by = settings.armour.passed_by
        if isinstance(passed_by, tuple):
            passes = any(spelling in passed_by for spelling in (name, *entry.also))
        else:
            passes = {"marked": entry.passes_armour, "nonphysical": not entry.physical, "none": False}[passed_by]
        return cls(name, entry, frozenset(rule for rule in entry.rules if getattr(settings.rules, rule)), passes)


class Status:
    """A status or an ability. `component` is the class that holds its timers when it is a status."""

    def __init__(self, name: str, entry: StatusEntry, settings: Settings | None = None) -> None:
        self.name, self.entry, self.component = name, entry, OWN_COMPONENTS.get(name, Conditions)
        self.each_turn = tuple(trigger for trigger in entry.triggers if trigger.when == "turn")
        self.turn_effects = tuple(effect for trigger in self.each_turn for effect in trigger.with_following)
        self.heals_each_turn = any(effect.heal for effect in self.turn_effects)
        # Its turn has an area or uses an action, so one trial of it cannot show that it does nothing.
        self.acts_widely = any(effect.is_area or effect.use for effect in self.turn_effects)
        self.has_turns = bool(entry.tick or self.each_turn) or entry.save_ends is not None
        self.bypassed_by = (entry.bypassed_by,) if isinstance(entry.bypassed_by, str) else entry.bypassed_by
        self.moments = frozenset(trigger.when for trigger in entry.triggers)
        # Whether it is kept exactly who gave it, for credit or to end with them.
        self.knows_giver = self.has_turns or entry.ends_with_giver or bool(self.moments & {"starts", "ends"})
        # What its formulas read as `giver.NAME`.
        self.giver_names = tuple(dict.fromkeys(one for what, one in references(entry) if what == FROM_GIVER))
        self._numbers: dict[int, Bonus] = {}
        if self.component is not Conditions and (entry.separate or entry.ends_with_giver):
            raise ScatheError(f"{name} has a component of its own, so it cannot have separate or ends_with_giver")
        if entry.separate and entry.stacks == 1:
            self.entry = replace(entry, stacks=MAX_STACKS)
        if self.component is Chilled and settings is not None:
            most = settings.chill.most
            self.entry = replace(entry, stacks=most, fades=True)
            self._numbers[most] = replace(self.numbers(most), name="frozen", helpless=True)
        elif self.component is not Conditions:
            self.entry = replace(entry, stacks=1, fades=False)

    def period(self, turn: int) -> int:
        """The microseconds between its ticks, where a turn lasts so many."""
        return turn if self.entry.every is None else round(self.entry.every * MICROS)

    def defines(self, holding: Any) -> bool:
        """Whether something that a fighter holds is this status."""
        return holding.status is self

    def numbers(self, stacks: int = 1) -> Bonus:
        """What so many stacks of it do to its holder."""
        if stacks not in self._numbers:
            if stacks > self.entry.stacks:
                return self.numbers(self.entry.stacks)
            self._numbers[stacks] = Bonus.of(self.name, self.entry, stacks)
        return self._numbers[stacks]


class BodyPart(Struct, frozen=True, eq=False):
    name: str
    entry: PartEntry
    # What each level of injury to it does.
    numbers: Bonus

    @classmethod
    def of(cls, name: str, entry: PartEntry) -> "BodyPart":
        return cls(name, entry, Bonus.of(f"{name} injury", entry))

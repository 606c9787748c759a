"""Combat: the one object that a game talks to."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral

from scathe.components import Armour, Blow, Damage, Modifier, Modifiers, Piece, Resistance, ScatheError, Skills, Weapon
from scathe.components.damage import as_damage
from scathe.components.errors import shown
from scathe.components.limits import as_entity, number, whole
from scathe.components.resistance import as_resistance
from scathe.components.statuses import MICROS
from scathe.systems import processors, saves, stats, tick
from scathe.systems.act import Act
from scathe.systems.actions import care, gear, modifiers, strikes, weapons
from scathe.systems.actions.strikes import RESOLVED
from scathe.systems.core.binding import OWN_HEALTH, Binding
from scathe.systems.core.dice import Dice
from scathe.systems.core.events import Event
from scathe.systems.core.store import EsperStore, Store, as_entities
from scathe.systems.data.files import PathLike
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.feed import Callback
from scathe.systems.hit import Hit
from scathe.systems.odds.budget import BUDGET
from scathe.systems.odds.reckon import reckon
from scathe.systems.odds.result import Odds
from scathe.systems.steps.order import Steps
from scathe.systems.steps.resistance import WHOLE, resistances
from scathe.systems.table import Table, Touching


class Combat:
    """The rules, the dice and the events of a fight. The fighters themselves stay in the host's world."""

    def __init__(
        self,
        rules: PathLike | Rulebook = "standard",
        *,
        seed: int | str | None = None,
        dice: Dice | None = None,
        health: Binding | None = None,
        touching: Touching | None = None,
        seconds_per_turn: float | None = None,
        store: Store | None = None,
    ) -> None:
        for name, value, kind, example in (
            ("seed", seed, Integral | str, "a whole number or text"),
            ("dice", dice, Dice, "Dice, such as LoadedDice(attack=[20])"),
            ("health", health, Binding, "bind(YourComponent, hp='hp')"),
            ("touching", touching, Callable, "a function from an entity to its neighbours"),
            ("store", store, Store, "an instance of a subclass of Store"),
        ):
            if value is not None and not isinstance(value, kind):  # type: ignore[arg-type]
                raise ScatheError(f"{name} must be {example}, not {shown(value)}")
        if seed is not None and not isinstance(seed, str):
            whole(abs(seed := int(seed)), "a seed's size", 0, 2**256)
        rules = Rulebook.load(rules)
        seconds = rules.settings.seconds_per_turn if seconds_per_turn is None else seconds_per_turn
        if number(seconds, "seconds_per_turn", 10**6) < 0.001:
            raise ScatheError(f"seconds_per_turn must be at least 0.001, not {seconds}")
        self.seed = seed if seed is not None else secrets.randbits(32) if dice is None else 0
        dice = dice or Dice()
        dice.seed(self.seed)
        store, health = EsperStore() if store is None else store, health or OWN_HEALTH
        self.table = Table(rules, Steps(), store, dice, health, touching, round(seconds * MICROS))

    @property
    def rules(self) -> Rulebook:
        return self.table.rules

    @property
    def store(self) -> Store:
        return self.table.store

    @property
    def dice(self) -> Dice:
        return self.table.dice

    @property
    def steps(self) -> Steps:
        return self.table.steps

    @property
    def seconds(self) -> float:
        """The time that has passed for everyone."""
        return self.table.elapsed / MICROS

    @property
    def seconds_per_turn(self) -> float:
        return self.table.turn / MICROS

    # Acting now

    def hit(
        self,
        target: int,
        damage: Damage | str,
        *,
        source: int | None = None,
        critical: bool = False,
        spell: bool = False,
        cause: str | None = None,
    ) -> Hit:
        """Damage with no roll to hit."""
        table = self.table
        return table.transact(strikes.blow, table, RESOLVED, target, damage, source, critical, spell, cause)

    def attack(
        self,
        attacker: int,
        target: int,
        *,
        weapon: Weapon | None = None,
        mode: str | None = None,
        aim: str | None = None,
        prefer: str | None = None,
    ) -> Hit:
        """Roll to hit, with the attacker's own Weapon unless another is given."""
        table = self.table
        if type(attacker) is not int:  # asked here, to spare the busiest method a call
            attacker = as_entity(attacker)
        return table.transact(strikes.attack, table, RESOLVED, attacker, target, weapon, mode, aim, prefer)

    def fall(self, target: int, feet: float, *, source: int | None = None) -> Hit:
        return self.table.transact(strikes.fall, self.table, as_entity(target), feet, source)

    def heal(self, target: int, amount: float, *, magic: bool = False, source: int | None = None) -> Act:
        return self.table.transact(care.heal, self.table, as_entity(target), amount, magic, source)

    def resurrect(self, target: int, level: int = 1, *, source: int | None = None) -> Act:
        return self.table.transact(care.resurrect, self.table, as_entity(target), level, source)

    def treat(self, target: int, *, part: str | None = None, source: int | None = None) -> Act:
        """Stop all bleeding and remove one injury level."""
        return self.table.transact(care.treat, self.table, as_entity(target), part, source)

    def extinguish(self, target: int, *, source: int | None = None) -> Act:
        """One try at putting the fire out. False if it burns on."""
        return self.table.transact(care.extinguish, self.table, as_entity(target), source)

    def afflict(
        self,
        target: int,
        status: str,
        *,
        turns: float | None = None,
        seconds: float | None = None,
        source: int | None = None,
    ) -> Act:
        return self.table.transact(care.afflict, self.table, as_entity(target), status, turns, seconds, source)

    def cure(self, target: int, status: str, *, source: int | None = None) -> Act:
        return self.table.transact(care.cure, self.table, as_entity(target), status, source)

    def ward(self, target: int, level: int, *, source: int | None = None) -> Act:
        return self.table.transact(care.ward, self.table, as_entity(target), level, source)

    def repair(self, target: int, *, source: int | None = None) -> Act:
        """Start mending its armour and weapon, or the target itself if it is an object. It takes time."""
        return self.table.transact(gear.repair, self.table, as_entity(target), source)

    def wear(self, entity: int, piece: gear.Wearable, *, source: int | None = None) -> Act:
        return self.table.transact(gear.wear, self.table, as_entity(entity), piece, source)

    def take_off(self, entity: int, piece: gear.Wearable, *, source: int | None = None) -> Act:
        """The result's `piece` is what came off, with its damage."""
        return self.table.transact(gear.take_off, self.table, as_entity(entity), piece, source)

    def wear_down(
        self, target: int, points: float, *, item: Piece | Weapon | None = None, source: int | None = None
    ) -> Act:
        """Take durability directly: from an object, or from an item that the target has."""
        return self.table.transact(gear.wear_down, self.table, as_entity(target), points, item, source)

    def add_modifier(
        self,
        entity: int,
        key: str,
        *,
        turns: float | None = None,
        seconds: float | None = None,
        resistance: Resistance | Mapping[str, int] | None = None,
        to_hit: int = 0,
        damage: int = 0,
        dodge: int = 0,
        guard: int = 0,
        save: int = 0,
        speed: int = 0,
    ) -> Act:
        """It replaces one with the same key, and lasts until removed unless given a time."""
        modifier = Modifier(
            name=key,
            left=self.table.lasting(turns, seconds),
            resistance=as_resistance(resistance),
            to_hit=to_hit, damage=damage, dodge=dodge, guard=guard, save=save, speed=speed,
        )  # fmt: skip
        return self.table.transact(modifiers.add_modifier, self.table, as_entity(entity), modifier)

    def remove_modifier(self, entity: int, key: str) -> Act:
        return self.table.transact(modifiers.remove_modifier, self.table, as_entity(entity), key)

    # Ticks and time

    def queue(
        self,
        target: int,
        damage: Damage | str,
        *,
        source: int | None = None,
        critical: bool = False,
        spell: bool = False,
        cause: str | None = None,
    ) -> Act:
        """Line a hit up for the next tick."""
        damage = as_damage(damage)
        source = damage.source if source is None else as_entity(source)
        blow = Blow(damage, source, bool(critical), bool(spell), None if cause is None else str(cause))
        return self.table.transact(tick.queue, self.table, as_entity(target), blow)

    def install(self, *, clock: str, priority: int = 0) -> None:
        """Add the four systems to the current esper world. `clock` is "turn", "dt" or "manual"."""
        processors.install(self, clock, priority)

    def uninstall(self) -> None:
        processors.uninstall(self)

    def process(self, *args: float, clock: str = "turn") -> None:
        """One tick of the four systems, for a game that does not call `esper.process`."""
        for system in processors.SYSTEMS:
            system(self, clock).process(*args)

    def advance(
        self, turns: float | None = None, *, seconds: float | None = None, only: Iterable[int] | None = None
    ) -> None:
        """Resolve what is waiting, then let time pass: a turn unless told otherwise, for everyone or `only` these."""
        time = self.table.duration(turns, seconds)
        only = None if only is None else as_entities(only, "only")
        tick.advance(self.table, self.table.turn if time is None else time, only)

    # Asking

    def can_act(self, entity: int) -> bool:
        return not stats.hindrance(self.table, as_entity(entity))

    def speed(self, entity: int) -> float:
        """1 is normal, and 0 is for one who cannot act."""
        return stats.speed_percent(self.table, as_entity(entity)) / 100

    def action_points(self, entity: int) -> float:
        """What a turn gives it."""
        return self.rules.settings.weapon_modes.action_points * stats.speed_percent(self.table, as_entity(entity)) / 100

    def cost(self, weapon: Weapon | None, mode: str | None = None) -> int:
        """The action points that an attack costs."""
        weapon = None if weapon is None else weapons.as_weapon(weapon)
        return weapons.cost_of(self.table, weapon, weapons.damage_of(self.table, weapon, None, mode))

    def damage_of(self, attacker: int, weapon: Weapon | None = None, mode: str | None = None) -> Damage:
        """The dice that an attack would roll, before the attacker's bonuses."""
        table = self._asking(attacker)
        weapon = table.get(attacker, Weapon) if weapon is None else weapons.as_weapon(weapon)
        return weapons.damage_of(table, weapon, table.get(attacker, Skills), mode)

    def statuses(self, entity: int) -> dict[str, float | None]:
        """Seconds left by status; None for one that lasts until it is ended."""
        return stats.statuses(self._asking(entity), entity)

    def modifiers(self, entity: int) -> dict[str, float | None]:
        """Seconds left by key; None for one that lasts until it is removed."""
        held = self._asking(entity).get(entity, Modifiers) or Modifiers()
        return {one.name: None if one.left is None else one.left / MICROS for one in held.active}

    def resistance(self, entity: int, type: str, *, intense: bool = False) -> float:
        """The percentage that all its resistances together take off this type; negative if they add."""
        table = self._asking(entity)
        act = Act(table, entity, None, [], armour=table.get(entity, Armour), resistance=table.get(entity, Resistance))
        found = resistances(act, table.steps.plan(Damage(0, type, intense=intense), 0))
        return (WHOLE - found[0].factor) / 100 if found else 0

    def _asking(self, entity: int) -> Table:
        if not self.table.exists(as_entity(entity)):
            raise ScatheError(f"there is no entity {shown(entity)}")
        return self.table

    def odds(
        self,
        target: int,
        damage: Damage | str,
        *,
        hits: int = 1,
        source: int | None = None,
        critical: bool = False,
        spell: bool = False,
        cause: str | None = None,
        budget: int = BUDGET,
    ) -> Odds:
        """What `hit` would do, so many times in a row. It changes nothing."""
        target, options = as_entity(target), (source, critical, spell, cause)
        return reckon(self.table, target, hits, budget, lambda t: strikes.blow(t, RESOLVED, target, damage, *options))

    def attack_odds(
        self,
        attacker: int,
        target: int,
        *,
        hits: int = 1,
        weapon: Weapon | None = None,
        mode: str | None = None,
        aim: str | None = None,
        prefer: str | None = None,
        budget: int = BUDGET,
    ) -> Odds:
        """What `attack` would do, so many times in a row. It changes nothing."""
        target = as_entity(target)
        options = as_entity(attacker), target, weapon, mode, aim, prefer
        return reckon(self.table, target, hits, budget, lambda table: strikes.attack(table, RESOLVED, *options))

    # Events

    def drain(self) -> list[Event]:
        """The events since the last drain, oldest first."""
        if self.table.busy:
            raise self.table.interrupted()
        return self.table.feed.drain()

    def subscribe(self, callback: Callback) -> Callable[[], None]:
        """Call it with each event, once the hit or the tick is done. Returns the function that cancels this."""
        return self.table.feed.subscribe(callback)

    # Saves

    def save(self, entities: Iterable[int] | None = None) -> bytes:
        """The whole fight as JSON, or only the components of these entities."""
        return saves.save(self.table, self.seed, entities)

    def load(self, data: bytes | str, *, into: Mapping[int, int | None] | None = None) -> dict[int, int]:
        """Returns the entity for each saved id. `into` names entities of your own to load them into."""
        entities, seed = saves.load(self.table, data, into)
        self.seed = self.seed if seed is None else seed
        return entities

    def __repr__(self) -> str:
        return f"<Combat {self.rules.name}, seed {self.seed!r}>"

"""Combat: the one object that a game talks to."""

import copy
import secrets
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice
from numbers import Integral
from typing import Any, Self

from scathe.components import (
    Armour,
    Attack,
    Damage,
    Dying,
    Effect,
    Modifier,
    Piece,
    QueuedHit,
    Repairing,
    Resistance,
    ScatheError,
    Skills,
    Weapon,
)
from scathe.components.damage import as_damage
from scathe.components.decimals import Amount, plain
from scathe.components.effect import as_effects
from scathe.components.errors import shown
from scathe.components.formula import formula
from scathe.components.limits import MAX_TARGETS, as_entity, number, whole
from scathe.components.resistance import as_resistance
from scathe.components.statuses import MICROS
from scathe.systems import install, pickles, saves
from scathe.systems.attack import weapons
from scathe.systems.attack.start import start_attack, start_blast, start_fall, start_hit
from scathe.systems.attack.system import anything_waiting, queue
from scathe.systems.core.act_state import CREATURE, ActState, look
from scathe.systems.core.binding import OWN_HEALTH, Binding
from scathe.systems.core.bodies import parts_of
from scathe.systems.core.context import Context, Touching
from scathe.systems.core.dice import Dice, prepare
from scathe.systems.core.event_queue import Callback
from scathe.systems.core.events import Event
from scathe.systems.core.hit import Act, Hit
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.numbers import modifiers
from scathe.systems.core.resolver import resolve_all
from scathe.systems.core.statuses import hindrance, speed_percent, statuses_of
from scathe.systems.core.store import EsperStore, Store, as_entities
from scathe.systems.core.system import Clock
from scathe.systems.damage.absorbs import shields
from scathe.systems.damage.resistance import WHOLE, resistances
from scathe.systems.data.files import PathLike
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.durability import equipment
from scathe.systems.durability.repair import start_repair
from scathe.systems.durability.wear import wear_down
from scathe.systems.odds.budget import BUDGET
from scathe.systems.odds.memory import OddsMemory
from scathe.systems.odds.result import Odds
from scathe.systems.pipeline import PIPELINE
from scathe.systems.status import care, time_left
from scathe.systems.status.clock import advance
from scathe.systems.status.time_left import Unit
from scathe.systems.steps import BUILT_IN, Steps


class Combat:
    """The rules, the dice and the events of a fight. The fighters themselves stay in the game's world."""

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
        self._set_up(rules, store, dice, health, touching, round(seconds * MICROS))

    def _set_up(self, rules: Rulebook, *rest: Any) -> None:
        self.steps = Steps(rules)
        self.context = Context(rules, self.steps, *rest)
        self._odds = OddsMemory()

    @property
    def rules(self) -> Rulebook:
        return self.context.rules

    @property
    def store(self) -> Store:
        return self.context.store

    @property
    def dice(self) -> Dice:
        return self.context.dice

    @property
    def seconds(self) -> float:
        """The time that has passed for everyone."""
        return self.context.elapsed / MICROS

    @property
    def seconds_per_turn(self) -> float:
        return self.context.turn / MICROS

    # Acting now

    def hit(
        self,
        target: int,
        damage: Damage | str | float,
        *,
        source: int | None = None,
        critical: bool = False,
        spell: bool = False,
        cause: str | None = None,
    ) -> Hit:
        """Damage with no roll to hit."""
        request = QueuedHit(as_damage(damage), source, critical, spell, cause)
        return Hit(self.context.transact(_hit, self.context, target, request))

    def attack(
        self,
        attacker: int,
        target: int,
        *,
        weapon: Weapon | None = None,
        mode: str | None = None,
        aim: str | None = None,
        prefer: str | None = None,
        knockdown: bool = True,
    ) -> Hit:
        """Roll to hit, with the attacker's own Weapon unless another is given."""
        order = Attack(target, weapon, mode, aim, prefer, knockdown)
        return Hit(self.context.transact(_attack, self.context, as_entity(attacker), order))

    def blast(
        self,
        targets: Iterable[int],
        damage: Damage | str | float | Weapon,
        *,
        source: int | None = None,
        spell: bool = False,
        cause: str | None = None,
    ) -> list[Hit]:
        """One roll of the dice for all the targets, and no roll to hit. A Weapon brings its effects and traits too."""
        if not isinstance(targets, Iterable):
            raise ScatheError(f"blast needs a list of entities, such as [{shown(targets)}]")
        listed, ctx = list(islice(targets, MAX_TARGETS + 1)), self.context
        return list(map(Hit, ctx.transact(_blast, ctx, listed, damage, source, spell, cause)))

    def apply(self, target: int, *effects: Effect, source: int | None = None, cause: str | None = None) -> Hit:
        """Effects by themselves, as from a potion, a scroll or a trap."""
        weapon = Weapon(effects=as_effects(effects, "the effects to apply"), aims_at="friend")
        for effect in effects:
            effect.refuse_without_hit("`apply`")
        return self.blast([target], weapon if effects else 0, source=source, cause=cause)[0]

    def roll(self, dice: str | float) -> Amount:
        """Dice outside a hit, from the fight's seed."""
        ctx = self.context
        return plain(ctx.transact(lambda: prepare(ctx.rules, formula(dice), always=False).throw(ctx.dice, "step")[0]))

    def fall(self, target: int, feet: float, *, source: int | None = None) -> Hit:
        ctx = self.context
        return Hit(ctx.transact(lambda: resolve_all(start_fall(ctx, as_entity(target), feet, source))))

    def heal(self, target: int, amount: float, *, magic: bool = False, source: int | None = None) -> Act:
        return self._act(care.heal, target, amount, magic, source)

    def resurrect(self, target: int, level: int = 1, *, source: int | None = None) -> Act:
        return self._act(care.resurrect, target, level, source)

    def treat(self, target: int, *, part: str | None = None, source: int | None = None) -> Act:
        """Stop all bleeding and remove one injury level."""
        return self._act(care.treat, target, part, source)

    def extinguish(self, target: int, *, source: int | None = None) -> Act:
        """One try at putting the fire out. False if it burns on."""
        return self._act(care.extinguish, target, source)

    def afflict(
        self,
        target: int,
        status: str,
        *,
        turns: float | None = None,
        seconds: float | None = None,
        stacks: int = 1,
        source: int | None = None,
    ) -> Act:
        return self._act(care.give_status, target, status, self.context.lasting(turns, seconds), stacks, source)

    def cure(self, target: int, status: str, *, source: int | None = None) -> Act:
        return self._act(care.cure, target, status, source)

    def ward(self, target: int, level: int, *, source: int | None = None) -> Act:
        return self._act(care.raise_ward, target, level, source)

    def repair(self, target: int, *, source: int | None = None) -> Act:
        """Start mending its armour and weapon, or the target itself if it is an object. It takes time."""
        return self._act(start_repair, target, source)

    def wear(self, entity: int, piece: equipment.Wearable, *, source: int | None = None) -> Act:
        return self._act(equipment.put_on, entity, piece, source)

    def take_off(self, entity: int, piece: equipment.Wearable, *, source: int | None = None) -> Act:
        """The result's `piece` is what came off, with its damage."""
        return self._act(equipment.take_off, entity, piece, source)

    def wear_down(
        self, target: int, points: float, *, item: Piece | Weapon | None = None, source: int | None = None
    ) -> Act:
        """Take durability directly: from an object, or from an item that the target has."""
        return self._act(wear_down, target, points, item, source)

    def add_modifier(
        self,
        entity: int,
        key: str,
        *,
        turns: float | None = None,
        seconds: float | None = None,
        resistance: Resistance | Mapping[str, int] | None = None,
        to_hit: int = 0,
        damage: Damage | str | float = 0,
        dodge: int = 0,
        guard: int = 0,
        save: int = 0,
        speed: int = 0,
        damage_percent: int = 0,
        reduction: float = 0,
        absorbs: float = 0,
        advantage: int = 0,
        exposed: int = 0,
    ) -> Act:
        """It replaces one with the same key, and lasts until removed unless given a time."""
        modifier = Modifier(
            name=key,
            left=self.context.lasting(turns, seconds),
            resistance=as_resistance(resistance),
            damage=damage.text if isinstance(damage, Damage) else damage,
            to_hit=to_hit, dodge=dodge, guard=guard, save=save, speed=speed, damage_percent=damage_percent,
            reduction=reduction, absorbs=absorbs, advantage=advantage, exposed=exposed,
        )  # fmt: skip
        return self._act(care.add_modifier, entity, modifier)

    def remove_modifier(self, entity: int, key: str) -> Act:
        return self._act(care.remove_modifier, entity, key)

    def _act(self, action: Callable[..., ActState], target: int, *args: Any) -> Act:
        return Act(self.context.transact(action, self.context, as_entity(target), *args))

    # Ticks and time

    def queue(
        self,
        target: int,
        damage: Damage | str | float,
        *,
        source: int | None = None,
        critical: bool = False,
        spell: bool = False,
        cause: str | None = None,
    ) -> Act:
        """Line a hit up for the next tick."""
        damage = as_damage(damage)
        source = damage.source if source is None else as_entity(source)
        hit = QueuedHit(damage, source, bool(critical), bool(spell), None if cause is None else str(cause))
        return self._act(queue, target, hit)

    def install(self, *, clock: Clock, priority: int = 0) -> None:
        """Add the four systems to the current esper world. `clock` is "turn", "dt" or "manual"."""
        install.install(self, clock, priority)

    def uninstall(self) -> None:
        install.uninstall(self)

    def process(self, *args: float, clock: Clock | None = None) -> None:
        """One tick of the four systems, for a game that does not call `esper.process`.

        With no `clock` it goes by the installed one; failing that, by the seconds given, or else it is a turn.
        """
        if clock is None:
            ours = (system.clock for system in install.installed() if system.combat is self and not system.retired)
            clock = next(ours, "dt" if args else "turn")
        for system in PIPELINE:
            system(self, clock).process(*args)

    def advance(
        self, turns: float | None = None, *, seconds: float | None = None, only: Iterable[int] | None = None
    ) -> None:
        """Resolve what is waiting, then let time pass: a turn unless told otherwise, for everyone or `only` these."""
        ctx, world = self.context, self.store.world_key
        time = ctx.turn if (given := ctx.duration(turns, seconds)) is None else given
        only = None if only is None else as_entities(only, "only")
        ctx.holding_events(ctx.events.age, round(time), ctx.turn, only)
        if anything_waiting(ctx):
            for system in PIPELINE:
                ctx.holding_events(system.run, ctx, 0)
            ctx.deliver()
        if ctx.store.world_key == world:
            ctx.holding_events(advance, ctx, time, only)
        ctx.end_tick()

    # Asking

    def can_act(self, entity: int) -> bool:
        return not hindrance(self.context, as_entity(entity))

    def can_move(self, entity: int) -> bool:
        """It can act, and is not rooted."""
        return self.can_act(entity) and not any(one.rooted for one in modifiers(self.context, entity))

    def speed(self, entity: int) -> float:
        """1 is normal, and 0 is for one who cannot act."""
        return speed_percent(self.context, as_entity(entity)) / 100

    def action_points(self, entity: int) -> float:
        """What a turn gives it."""
        return self.rules.settings.weapon_modes.action_points * speed_percent(self.context, as_entity(entity)) / 100

    def cost(self, weapon: Weapon | None, mode: str | None = None) -> int:
        """The action points that an attack costs."""
        weapon = None if weapon is None else weapons.as_weapon(weapon)
        return weapons.cost_of(self.context, weapon, weapons.damage_of(self.context, weapon, None, mode))

    def damage_of(self, attacker: int, weapon: Weapon | None = None, mode: str | None = None) -> Damage:
        """The dice that an attack would roll, before the attacker's bonuses."""
        ctx = self._asking(attacker)
        weapon = ctx.get(attacker, Weapon) if weapon is None else weapons.as_weapon(weapon)
        return weapons.damage_of(ctx, weapon, ctx.get(attacker, Skills), mode)

    def statuses(self, entity: int, *, unit: Unit = "seconds") -> dict[str, float | None]:
        """The time left by status; None for one that lasts until it is ended."""
        return time_left.of_statuses(self._asking(entity), entity, unit)

    def stacks(self, entity: int, status: str) -> int:
        """0 for a status that it does not have."""
        return statuses_of(self._asking(entity), entity).get(self.rules.status(status), 0)

    def parts(self, entity: int) -> list[str]:
        """The body parts that can be aimed at and wounded. An object has none."""
        act = ActState(self._asking(entity), entity)
        return list(parts_of(self.context, entity)) if look(act) and act.body == CREATURE else []

    def absorbs(self, entity: int) -> Amount:
        """Its temporary hit points."""
        return plain(sum(shield.left for shield in shields(self._asking(entity), entity)))

    def modifiers(self, entity: int, *, unit: Unit = "seconds") -> dict[str, float | None]:
        """The time left by key; None for one that lasts until it is removed."""
        return time_left.of_modifiers(self._asking(entity), entity, unit)

    def dying(self, entity: int, *, unit: Unit = "seconds") -> float | None:
        """The time until it dies, or None if it is not dying."""
        return time_left.of_timer(self._asking(entity), entity, Dying, unit)

    def repairing(self, entity: int, *, unit: Unit = "seconds") -> float | None:
        """The time until it finishes its repair, or None if it is not repairing anything."""
        return time_left.of_timer(self._asking(entity), entity, Repairing, unit)

    def resistance(self, entity: int, type: str, *, intense: bool = False) -> float:
        """The percentage that all its resistances together take off this type; negative if they add."""
        ctx = self._asking(entity)
        act = ActState(ctx, entity, armour=ctx.get(entity, Armour), held=modifiers(ctx, entity))
        found = resistances(act, self.steps.plan(Damage(0, type, intense=intense), 0))
        return (WHOLE - found[0].factor) / 100 if found else 0

    def _asking(self, entity: int) -> Context:
        if not self.context.exists(as_entity(entity)) and not self.store.awaits_deletion(entity):
            raise ScatheError(f"there is no entity {shown(entity)}")
        return self.context

    def odds(
        self,
        target: int,
        damage: Damage | str | float | Weapon,
        *,
        hits: int = 1,
        source: int | None = None,
        critical: bool = False,
        spell: bool = False,
        cause: str | None = None,
        budget: int = BUDGET,
    ) -> Odds:
        """What `hit` would do so many times in a row, or with a Weapon what `blast` would. It changes nothing."""
        if isinstance(weapon := damage, Weapon):
            if critical:
                raise ScatheError("the odds of a Weapon are those of a blast, which is never critical; use attack_odds")
            blast = partial(_blast, targets=[target], damage=weapon, source=source, spell=spell, cause=cause)
            asked = weapon, self.context.holds(source), bool(spell)
            return self._odds.odds(self.context, asked, as_entity(target), hits, budget, lambda ctx: blast(ctx)[0])
        target, request = as_entity(target), QueuedHit(as_damage(damage), source, critical, spell, cause)
        question = request, self.context.holds(request.damage.source if source is None else source)
        return self._odds.odds(self.context, question, target, hits, budget, lambda ctx: _hit(ctx, target, request))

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
        knockdown: bool = True,
        budget: int = BUDGET,
    ) -> Odds:
        """What `attack` would do, so many times in a row. It changes nothing."""
        attacker, order = as_entity(attacker), Attack(as_entity(target), weapon, mode, aim, prefer, knockdown)
        return self._odds.odds(
            self.context, (order, attacker), order.target, hits, budget, lambda ctx: _attack(ctx, attacker, order)
        )

    # Events

    def drain(self) -> list[Event]:
        """The events since the last drain, oldest first."""
        if self.context.busy:
            raise self.context.interrupted()
        return self.context.events.drain()

    def subscribe(self, callback: Callback) -> Callable[[], None]:
        """Call it with each event, once the hit or the tick is done. Returns the function that cancels this."""
        return self.context.events.subscribe(callback)

    # Saves

    def save(self, entities: Iterable[int] | None = None) -> bytes:
        """The whole fight as JSON, or only the components of these entities."""
        return saves.save(self.context, self.seed, entities)

    @staticmethod
    def saved_ids(data: bytes | str) -> list[int]:
        """The ids of the entities in a save, lowest first."""
        return saves.saved_ids(data)

    def load(self, data: bytes | str, *, into: saves.Into | None = None) -> dict[int, int]:
        """Returns the entity for each saved id. `into`, a dict or a function of the id, names entities of your own."""
        entities, seed = saves.load(self.context, data, into)
        self.seed = self.seed if seed is None else seed
        return entities

    def __getstate__(self) -> dict[str, Any]:
        pickles.check_picklable(self.context.touching, "the touching function")
        for name, _, step, _, _ in self.steps.stored():
            pickles.check_picklable(step, f"the step {name!r}")
        return self._state()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__(copy.deepcopy(self._state(), memo))
        return twin

    def _state(self) -> dict[str, Any]:
        ctx, steps = self.context, (self.steps.stored(), [step.name for step in BUILT_IN])
        made_of = ctx.rules, ctx.store, ctx.dice, ctx.health, ctx.touching, ctx.turn
        state = {name: value for name, value in vars(self).items() if name not in ("steps", "_odds")}
        return state | {"context": (made_of, steps, ctx.elapsed, ctx.carry, ctx.log, ctx.events.dropped)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickles.upgraded(state))
        made_of, steps, *rest = vars(self)["context"]
        self._set_up(*made_of)
        self.steps.restore(*steps)
        self.context.elapsed, self.context.carry, self.context.log[:], self.context.events.dropped = rest

    def __repr__(self) -> str:
        return f"<Combat {self.rules.name}, seed {self.seed!r}>"


def _hit(ctx: Context, target: int, request: QueuedHit) -> HitState:
    return resolve_all(start_hit(ctx, target, request))


def _attack(ctx: Context, attacker: int, order: Attack) -> HitState:
    return resolve_all(start_attack(ctx, attacker, order))


def _blast(
    ctx: Context, targets: list[int], damage: object, source: int | None, spell: bool, cause: str | None
) -> list[HitState]:
    weapon = damage if isinstance(damage, Weapon) else None
    rolled = as_damage(damage) if weapon is None else weapons.damage_of(ctx, weapon, None, None)
    return [
        resolve_all(hit) for hit in start_blast(ctx, targets, QueuedHit(rolled, source, False, spell, cause), weapon)
    ]

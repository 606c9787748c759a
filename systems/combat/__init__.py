"""Combat: the one object that a game talks to. Its methods only delegate, and are grouped by job in this folder."""

import copy
import io
import pickle
import secrets
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import Any, Self

from scathe.components import (
    ScatheError,
)
from scathe.components.errors import shown
from scathe.components.limits import number, whole
from scathe.components.statuses import MICROS
from scathe.systems import saves
from scathe.systems.combat.asking import Asking
from scathe.systems.combat.characters import Characters
from scathe.systems.combat.forecasting import Forecasting
from scathe.systems.combat.ticking import Ticking
from scathe.systems.core.binding import OWN_HEALTH, Binding
from scathe.systems.core.context import Context, Nearby, Touching
from scathe.systems.core.dice import Dice
from scathe.systems.core.event_queue import Callback
from scathe.systems.core.store import EsperStore, Store
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.files import PathLike
from scathe.systems.data.older import pickles
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.log.events import Event, upgraded
from scathe.systems.odds.memory import OddsMemory
from scathe.systems.steps import BUILT_IN, Steps


class Combat(Characters, Ticking, Asking, Forecasting):
    """The rules, the dice and the events of a fight. The fighters themselves stay in the game's world."""

    def __init__(
        self,
        rules: PathLike | Rulebook | Bestiary = "standard",
        *,
        seed: int | str | None = None,
        dice: Dice | None = None,
        health: Binding | None = None,
        attributes: type[Any] | Sequence[type[Any]] = (),
        touching: Touching | None = None,
        nearby: Nearby | None = None,
        seconds_per_turn: float | None = None,
        store: Store | None = None,
    ) -> None:
        for name, value, kind, example in (
            ("seed", seed, Integral | str, "a whole number or text"),
            ("dice", dice, Dice, "Dice, such as LoadedDice(attack=[20])"),
            ("health", health, Binding, "bind(YourComponent, hp='hp')"),
            ("touching", touching, Callable, "a function from an entity to its neighbours"),
            ("nearby", nearby, Callable, "a function such as nearby(entity, cells, whom)"),
            ("store", store, Store, "an instance of a subclass of Store"),
        ):
            if value is not None and not isinstance(value, kind):  # type: ignore[arg-type]
                raise ScatheError(f"{name} must be {example}, not {shown(value)}")
        if seed is not None and not isinstance(seed, str):
            whole(abs(seed := int(seed)), "a seed's size", 0, 2**256)
        classes = tuple(attributes) if isinstance(attributes, list | tuple) else (attributes,)
        if not all(isinstance(kind, type) for kind in classes):
            raise ScatheError(f"attributes must be a component's class, or a list of them, not {shown(attributes)}")
        if isinstance(rules, Bestiary):
            self._bestiary, rules = rules, rules.rules
        rules = Rulebook.load(rules)
        seconds = rules.settings.seconds_per_turn if seconds_per_turn is None else seconds_per_turn
        if number(seconds, "seconds_per_turn", 10**6) < 0.001:
            raise ScatheError(f"seconds_per_turn must be at least 0.001, not {seconds}")
        self.seed = seed if seed is not None else secrets.randbits(32) if dice is None else 0
        dice = dice or Dice()
        dice.seed(self.seed)
        store, health = EsperStore() if store is None else store, health or OWN_HEALTH
        self._set_up(rules, store, dice, health, touching, round(seconds * MICROS), classes, nearby)

    def _set_up(self, rules: Rulebook, *rest: Any) -> None:
        self.steps = Steps(rules)
        self.context = Context(rules, self.steps, *rest)
        self.context.find_action = lambda name: self.bestiary.action(name)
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

    def drain(self) -> list[Event]:
        """The events since the last drain, oldest first."""
        if self.context.busy:
            raise self.context.interrupted()
        return self.context.events.drain()

    def subscribe(self, callback: Callback) -> Callable[[], None]:
        """Call it with each event, once the hit or the tick is done. Returns the function that cancels this."""
        return self.context.events.subscribe(callback)

    def save(self, entities: Iterable[int] | None = None) -> bytes:
        """The whole fight as JSON, or only the components of these entities."""
        return saves.save(self.context, self.seed, entities, self._bestiary)

    @staticmethod
    def saved_ids(data: bytes | str) -> list[int]:
        """The ids of the entities in a save, lowest first."""
        return saves.saved_ids(data)

    def load(self, data: bytes | str, *, into: saves.Into | None = None, keep_rules: bool = False) -> dict[int, int]:
        """Returns the entity for each saved id. `into`, a dict or a function of the id, names entities of your own.

        With `keep_rules` the present rules, spells and aids replace those of the save.
        """
        entities, seed = saves.load(self.context, data, into, self.bestiary if keep_rules else None)
        self.seed = self.seed if seed is None else seed
        return entities

    def __getstate__(self) -> dict[str, Any]:
        _check_picklable(self.context.touching, "the touching function")
        _check_picklable(self.context.nearby, "the nearby function")
        for name, _, step, _, _ in self.steps.stored():
            _check_picklable(step, f"the step {name!r}")
        return self._state()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__(copy.deepcopy(self._state(), memo))
        return twin

    def _state(self) -> dict[str, Any]:
        ctx, steps = self.context, (self.steps.stored(), [step.name for step in BUILT_IN])
        made_of = ctx.rules, ctx.store, ctx.dice, ctx.health, ctx.touching, ctx.turn, ctx.attribute_classes, ctx.nearby
        state = {name: value for name, value in vars(self).items() if name not in ("steps", "_odds")}
        return state | {"context": (made_of, steps, ctx.elapsed, ctx.carry, ctx.log, ctx.events.dropped)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickles.upgraded(state))
        made_of, steps, *rest = vars(self)["context"]
        self._set_up(*made_of)
        self.steps.restore(*steps)
        self.context.elapsed, self.context.carry, log, self.context.events.dropped = rest
        self.context.log[:] = map(upgraded, log)

    def __repr__(self) -> str:
        return f"<Combat {self.rules.name}, seed {self.seed!r}>"


def _check_picklable(function: object, what: str) -> None:
    """Name the game's function that would keep a Combat from being pickled."""
    try:
        _TrialPickler(io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(function)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise ScatheError(f"{what} cannot be pickled; define it at the top level of a module ({error})") from error


class _TrialPickler(pickle.Pickler):
    """Leaves any Combat out, since a method's owner may hold the one that is being pickled."""

    def reducer_override(self, thing: object) -> Any:
        return (int, ()) if isinstance(thing, Combat) else NotImplemented

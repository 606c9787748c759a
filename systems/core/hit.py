"""What a game sees: `Act`, the result of doing something, and `Hit`, which its own steps also work on."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from scathe.components import Damage, Effect, Item, Modifier, Modifiers, Piece, ScatheError, Weapon
from scathe.components.damage import as_damage
from scathe.components.decimals import Amount, amount, signed_amount
from scathe.components.errors import shown
from scathe.components.formula import formula
from scathe.components.limits import as_entity, signed, whole
from scathe.components.names import choose, tidy
from scathe.components.numbers import only_numbers
from scathe.systems.core.act_state import CREATURE, ActState, look
from scathe.systems.core.dice import PURPOSES, Purpose, prepare
from scathe.systems.core.healing import mend
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.plan import ATTACK, SPELL, TICK, Share
from scathe.systems.core.shields import raise_shields
from scathe.systems.core.statuses import add_modifier, has
from scathe.systems.data.definitions import Bonus
from scathe.systems.log.events import Announced
from scathe.systems.log.explanation import SAID, Explains, Note

T = TypeVar("T")


class _Field(Generic[T]):
    """Shows the field of the same name in the working state."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, act: "Act", owner: type) -> T:
        value: T = self if act is None else getattr(act._state, self.name)
        return value

    def __set__(self, act: "Act", value: T) -> None:
        setattr(act._state, self.name, value)


class Act(Explains):
    """False, with a `reason`, if the rules refused it."""

    __slots__ = ("_state",)
    target = _Field[int]()
    source = _Field[int | None]()
    reason = _Field[str]()
    healed = _Field[Amount]()
    piece = _Field[Piece | None]()

    def __init__(self, state: ActState) -> None:
        self._state = state

    @property
    def hits(self) -> list["Hit"]:
        """Each hit of an action that was used."""
        return list(map(Hit, self._state.hits))

    @property
    def removed(self) -> list[Item]:
        """The items that came off."""
        return list(self._state.removed)

    def __bool__(self) -> bool:
        return not self._state.reason

    def _notes(self) -> Sequence[Note]:
        return self._state.explanation()

    def __repr__(self) -> str:
        return f"<refused: {self.reason}>" if self.reason else f"<done to {self.target}>"


class Hit(Act):
    """The result of a hit. While the hit is being resolved, a game's step reads and changes it through this too."""

    __slots__ = ()
    _state: HitState
    weapon = _Field[Weapon | None]()
    cause = _Field[str]()
    critical = _Field[bool]()
    hp = _Field[Amount]()
    max_hp = _Field[Amount | None]()
    landed = _Field[bool]()
    amounts = _Field[list[Amount]]()
    dealt = _Field[Amount]()
    hp_lost = _Field[Amount]()
    absorbed = _Field[Amount]()
    resisted = _Field[Amount]()
    felled = _Field[bool]()
    killed = _Field[bool]()
    destroyed = _Field[bool]()

    @property
    def damage(self) -> Damage:
        return self._state.plan.damage

    @property
    def types(self) -> tuple[str, ...]:
        return self._state.plan.types

    @property
    def is_attack(self) -> bool:
        return bool(self._state.plan.flags & ATTACK)

    @property
    def is_spell(self) -> bool:
        return bool(self._state.plan.flags & SPELL)

    @property
    def is_tick(self) -> bool:
        return bool(self._state.plan.flags & TICK)

    def amount(self, type: str | None = None) -> Amount:
        """The damage as it stands: all of it, or that of one type."""
        return self._state.amount(self._shares(type))

    def has(self, name: str) -> bool:
        """Whether the target has this status or ability, or a modifier with this key."""
        name, ctx = tidy(name), self._state.ctx
        if not ctx.exists(self.target):
            return False
        keys = [one.name for one in (ctx.get(self.target, Modifiers) or Modifiers()).active]
        return name in keys or has(ctx, self.target, name)

    def edit(self, kind: type[T], entity: int | None = None) -> T | None:
        """A component of the target, or of another entity. Changes are undone if the hit fails, and after odds."""
        entity = self._present(entity)
        ctx = self._state.ctx
        return None if entity is None else ctx.lend(entity, kind) if ctx.busy else ctx.get(entity, kind)

    read = edit

    def read_source(self, kind: type[T]) -> T | None:
        return None if self.source is None else self.edit(kind, self.source)

    def add(self, component: object, entity: int | None = None) -> None:
        ctx = self._state.ctx
        if (entity := self._present(entity)) is not None:
            ctx.add(entity, component)
            if type(component) is ctx.health.component:
                ctx.hp.pop(entity, None)  # or what is waiting would overwrite the new hit points

    def remove(self, kind: type[Any], entity: int | None = None) -> None:
        if (entity := self._present(entity)) is not None:
            self._state.ctx.remove(entity, kind)

    def roll(self, dice: str, purpose: Purpose = "step") -> Amount:
        ctx = self._state.ctx
        roll = prepare(ctx.rules, formula(dice), always=False)
        total, faces = roll.throw(ctx.dice, choose("dice purpose", purpose, PURPOSES))
        self._state.note(f"{self._state.step}.step_roll", roll.written, faces, total)
        return total

    def bonus(self, name: str, *, to_hit: int = 0, damage: float = 0, advantage: int = 0) -> None:
        """Add to the attack roll or the damage roll, from a step that comes before it."""
        bonus = Bonus(name=str(name), rule=self._state.step, advantage=whole(advantage, "advantage", -1, 1))
        bonus.to_hit, bonus.damage = signed(to_hit, "to_hit"), signed_amount(damage, "damage")
        self._state.bonuses = (*self._state.bonuses, bonus)

    def reduce(self, amount: float, why: str = "", *, type: str | None = None) -> Amount:
        """Take up to this much off the parts, in order. Returns how much came off."""
        return self._state.take_off(self._unsettled(type), self._fit(amount), *self._because(why))

    def increase(self, amount: float, why: str = "", *, type: str | None = None) -> None:
        """Add to the first part, or to the first of this type."""
        for share in self._unsettled(type)[:1]:
            self._state.change(share, self.amounts[share.index] + self._fit(amount), *self._because(why))

    def scale(self, percent: int, why: str = "", *, type: str | None = None) -> None:
        """Make each part this percentage of what it is, rounded down."""
        for share in self._unsettled(type):
            scaled = self._state.ctx.rules.portion(self.amounts[share.index], whole(percent, "a percentage"))
            self._state.change(share, scaled, *self._because(why or f"{percent}%"))

    def cancel(self, reason: str) -> None:
        """Stop the hit here. It becomes false, with this reason."""
        state = self._state
        state.take_off(self._unsettled(None), sum(state.amounts), f"{state.step}.cancelled")
        state.reason = str(reason) or state.step
        self.note(state.reason)
        state.stop()

    def miss(self) -> None:
        """Make it miss, from a step that comes before the roll."""
        if self._state.rolled or self._state.hp_before is not None:
            raise ScatheError(f"the step {shown(self._state.step)} comes after the roll, too late to miss; use cancel")
        self._state.note(f"{self._state.step}.made_to_miss")
        self._state.miss()

    def heal(self, amount: float, entity: int | None = None) -> Amount:
        """Heal the target, or another creature, up to its maximum. Returns how much it gained."""
        state, amount = self._state, self._fit(amount)
        on = state if entity in (None, state.target) else ActState(state.ctx, as_entity(entity), state.source)
        # Between `hit_points` and `death`, a target at 0 has not fallen yet.
        if not look(on) or on.body != CREATURE or not (on.hp or (on is state and state.hp_lost and not state.felled)):
            return 0
        before = on.hp
        mend(on, amount, state.step)
        if on is not state:
            state.note(f"{state.step}.healed_another", on.hp - before)
        return on.hp - before

    def note(self, text: str) -> None:
        """Add a line to the explanation."""
        self._state.note(SAID, self._state.step, str(text))

    def announce(self, message: str) -> None:
        """Add a line to the explanation, and an Announced event to the log."""
        self.note(message)
        self._state.ctx.log.append(Announced(self.target, self.source, str(message)))

    def afflict(self, status: str, *, turns: int | None = None, stacks: int = 1) -> None:
        """Start a status on the target. It waits for the status stage, so that it loses no turn."""
        state = self._state
        state.later += ((state.step, Effect(status=state.ctx.rules.status(status).name, turns=turns, stacks=stacks)),)

    def add_modifier(
        self, key: str, *, turns: float | None = None, seconds: float | None = None, **numbers: Any
    ) -> None:
        """As `Combat.add_modifier`, on the target. It counts at once, so the next hit of this tick meets it."""
        state = self._state
        modifier = Modifier(name=key, left=state.ctx.lasting(turns, seconds), **only_numbers(numbers))
        if self._present(None) is not None:
            add_modifier(state.ctx, self.target, modifier, state.actor)
            state.resize()
            raise_shields(state)
            state.note(f"{state.step}.modifier", modifier.name)

    def pass_on(self, target: int, damage: Damage | str | float, *, source: int | None = None, cause: str = "") -> None:
        """Resolve a second hit together with this one. A hit that was passed on passes nothing on itself."""
        state = self._state
        state.pass_on(as_entity(target), as_damage(damage), state.ctx.holds(source), cause or state.step)

    def _fit(self, value: float) -> Amount:
        return self._state.ctx.rules.fit(amount(value, "an amount"))

    def _because(self, why: str) -> tuple[str, str, str]:
        return SAID, self._state.step, str(why or self._state.step)

    def _present(self, entity: int | None) -> int | None:
        return self._state.ctx.holds(self.target if entity is None else entity)

    def _shares(self, type: str | None) -> Sequence[Share]:
        name = None if type is None else self._state.ctx.rules.damage_type(type).name
        return [share for share in self._state.plan.shares if name in (None, share.name)]

    def _unsettled(self, type: str | None) -> Sequence[Share]:
        if self._state.hp_before is not None:
            step = shown(self._state.step)
            raise ScatheError(f"the step {step} comes after hit_points, too late to change the damage")
        return self._shares(type)

    def __repr__(self) -> str:
        if not self.landed:
            return f"<Hit refused: {self.reason}>" if self.reason else "<Hit missed>"
        return f"<Hit dealt={self.dealt} hp_lost={self.hp_lost} absorbed={self.absorbed} killed={self.killed}>"

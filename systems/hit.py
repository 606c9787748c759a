"""A hit: what steps work on, and afterwards the result."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeVar

from msgspec import Struct

from scathe.components import Damage, Effect, Modifier, Modifiers, ScatheError, Weapon
from scathe.components.damage import as_damage
from scathe.components.errors import shown
from scathe.components.formula import formula
from scathe.components.limits import as_entity, signed, whole
from scathe.components.names import choose, tidy
from scathe.systems.act import Act
from scathe.systems.core.binding import Points
from scathe.systems.core.dice import PURPOSES
from scathe.systems.core.events import Announced, Damaged, Stopped
from scathe.systems.core.explanation import SAID
from scathe.systems.plan import ATTACK, PASSED, SPELL, TICK, Plan, Share, Throw, throw
from scathe.systems.stats import statuses

C = TypeVar("C")


class Bonus(Struct, frozen=True):
    """What a rule adds to one attack."""

    rule: str
    name: str
    to_hit: int = 0
    damage: int = 0


class Hit(Act, eq=False):
    plan: Plan
    # One for each of `types`, as the steps have left it so far.
    amounts: list[int]
    # The next stage to run.
    stage: int = 0
    weapon: Weapon | None = None
    bonuses: Sequence[Modifier | Bonus] = ()
    critical: bool = False
    cause: str = ""
    aim: str = ""
    prefer: str = ""
    landed: bool = True
    over: bool = False
    # How far the attack roll beat dodge and guard.
    margin: int = 0
    dealt: int = 0
    hp_before: Points | None = None
    hp_lost: Points = 0
    absorbed: int = 0
    resisted: int = 0
    killed: bool = False
    felled: bool = False
    destroyed: bool = False
    # Twinned shares before rounding, for as long as nothing else has changed them.
    exact: dict[int, Fraction] | None = None
    # The amounts as they reached the armour, kept if the piece can wear out.
    at_armour: Sequence[int] = ()
    healing: int = 0
    doomed: bool = False
    shaken: bool = False
    # The height of a fall, and the faces of the last damage dice.
    feet: float = 0
    faces: tuple[int, ...] = ()
    # Effects waiting for the status stage, each with its rule, and hits that this one passed on.
    later: tuple[tuple[str, Effect], ...] = ()
    passed: tuple["Hit", ...] = ()
    # Where this stage's events begin in the log, and the host's step now running.
    mark: int = 0
    step: str = ""

    @property
    def damage(self) -> Damage:
        return self.plan.damage

    @property
    def types(self) -> tuple[str, ...]:
        return self.plan.types

    @property
    def is_attack(self) -> bool:
        return bool(self.plan.sort & ATTACK)

    @property
    def is_spell(self) -> bool:
        return bool(self.plan.sort & SPELL)

    @property
    def is_tick(self) -> bool:
        return bool(self.plan.sort & TICK)

    def amount(self, type: str | None = None) -> int:
        """The damage as it stands: all of it, or that of one type."""
        return sum(self.amounts[share.index] for share in self._shares(type))

    def read(self, kind: type[C], entity: int | None = None) -> C | None:
        """A component of the target, or of another entity, to look at only."""
        entity = self._present(entity)
        return None if entity is None else self.table.get(entity, kind)

    def read_source(self, kind: type[C]) -> C | None:
        return None if self.source is None else self.read(kind, self.source)

    def has(self, name: str) -> bool:
        """Whether the target has this status, or a modifier with this key."""
        name, table = tidy(name), self.table
        if any(one.name == name for one in (self.read(Modifiers) or Modifiers()).active):
            return True
        return table.exists(self.target) and any(
            name == held or name in table.rules.statuses[held].entry.also for held in statuses(table, self.target)
        )

    def edit(self, kind: type[C], entity: int | None = None) -> C | None:
        """A component to change. The change is undone if the hit fails, and odds make it on a copy."""
        entity = self._present(entity)
        return None if entity is None else self.table.edit(entity, kind)

    def add(self, component: object, entity: int | None = None) -> None:
        if (entity := self._present(entity)) is not None:
            self.table.add(entity, component)
            if type(component) is self.table.health.component:
                self.table.hp.pop(entity, None)  # or what is waiting would overwrite the new hit points

    def remove(self, kind: type[Any], entity: int | None = None) -> None:
        if (entity := self._present(entity)) is not None:
            self.table.remove(entity, kind)

    def roll(self, dice: str, purpose: str = "step") -> int:
        ready = throw(self.table.rules, formula(dice), always=False)
        total, faces = self.throw(choose("dice purpose", purpose, PURPOSES), ready)
        self.note(f"{ready.written} rolls {' '.join(map(str, faces))}: {total}")
        return total

    def bonus(self, name: str, *, to_hit: int = 0, damage: int = 0) -> None:
        """Add to the attack roll or the damage roll, from a step that comes before it."""
        self.bonuses = (*self.bonuses, Bonus(self.step, str(name), signed(to_hit, "to_hit"), signed(damage, "damage")))

    def reduce(self, amount: int, why: str = "", *, type: str | None = None) -> int:
        """Take up to this much off the parts, in order. Returns how much came off."""
        return self.take_off(self._unsettled(type), whole(amount, "an amount"), SAID, self.step, str(why or self.step))

    def increase(self, amount: int, why: str = "", *, type: str | None = None) -> None:
        """Add to the first part, or to the first of this type."""
        for share in self._unsettled(type)[:1]:
            self.change(
                share, self.amounts[share.index] + whole(amount, "an amount"), SAID, self.step, str(why or self.step)
            )

    def scale(self, percent: int, why: str = "", *, type: str | None = None) -> None:
        """Make each part this percentage of what it is, rounded down."""
        for share in self._unsettled(type):
            scaled = self.amounts[share.index] * whole(percent, "a percentage") // 100
            self.change(share, scaled, SAID, self.step, str(why or f"{percent}%"))

    def cancel(self, reason: str) -> None:
        """Stop the hit here. It becomes false, with this reason."""
        for share in self._unsettled(None):
            if self.amounts[share.index]:
                self.change(share, 0, SAID, self.step, "cancelled")
        self.stop(self.step, str(reason) or self.step)

    def note(self, text: str) -> None:
        """Add a line to the explanation."""
        self.notes.append((SAID, "", None, None, self.step, str(text)))

    def announce(self, message: str) -> None:
        """Add a line to the explanation, and an Announced event to the log."""
        self.note(message)
        self.table.log.append(Announced(self.target, self.source, str(message)))

    def afflict(self, status: str, *, turns: int | None = None) -> None:
        """Start a status on the target. It waits for the status stage, so that it loses no turn."""
        self.later += ((self.step, Effect(status=self.table.rules.status(status).name, turns=turns)),)

    def add_modifier(
        self, key: str, *, turns: float | None = None, seconds: float | None = None, **numbers: Any
    ) -> None:
        """As `Combat.add_modifier`, on the target. It counts at once, so the next hit of this tick meets it."""
        modifier = Modifier(name=key, left=self.table.lasting(turns, seconds), **numbers)
        if modifier.resistance is not None:
            self.table.rules.check(modifier.resistance)
        if (held := self.edit(Modifiers)) is None:
            self.add(held := Modifiers())
        held.active = [*(one for one in held.active if one.name != modifier.name), modifier]
        self.note(f"{modifier.name} starts")

    def pass_on(self, target: int, damage: Damage | str, *, source: int | None = None, cause: str = "") -> None:
        """Resolve a second hit together with this one. A hit that was passed on passes nothing on itself."""
        table = self.table
        if self.plan.sort & PASSED:
            return
        plan = table.steps.plan(as_damage(damage), PASSED | self.plan.sort & SPELL)
        cause = cause or self.step
        self.passed += (
            Hit(table, as_entity(target), table.holds(source), [], plan, [0] * len(plan.shares), cause=cause),
        )

    # From here on, for the built-in steps only

    def change(self, share: Share, amount: int, key: str, *words: object) -> None:
        self.notes.append((key, share.name, self.amounts[share.index], amount, *words))
        self.amounts[share.index] = amount
        if self.exact:
            self.exact.pop(share.index, None)

    def take_off(self, shares: Sequence[Share], most: int, key: str, *words: object) -> int:
        left = most
        for share in shares:
            if taken := min(left, self.amounts[share.index]):
                self.change(share, self.amounts[share.index] - taken, key, *words)
                left -= taken
        return most - left

    def throw(self, purpose: str, dice: Throw) -> tuple[int, tuple[int, ...]]:
        total = dice.plus
        faces: tuple[int, ...] = ()
        for pool, sign in dice.pools:
            rolled, shown_faces = self.table.dice.roll(purpose, pool)
            total += sign * rolled
            faces += shown_faces
        return total, faces

    def lose_more(self, points: Points) -> None:
        """Count hit points that went, or came back, after the hit's event was logged."""
        self.hp_lost = max(0, self.hp_lost + points)
        for event in self.table.log[self.mark :]:
            if isinstance(event, Damaged) and event.notes is self.notes:
                event.hp_lost = self.hp_lost

    def stop(self, rule: str, reason: str) -> None:
        self.refuse(rule, reason)
        self.over, self.landed = True, False
        self.table.log.append(Stopped(self.target, self.source, self.notes, reason))

    def _present(self, entity: int | None) -> int | None:
        return self.table.holds(self.target if entity is None else entity)

    def _shares(self, type: str | None) -> Sequence[Share]:
        name = None if type is None else self.table.rules.damage_type(type).name
        return [share for share in self.plan.shares if name in (None, share.name)]

    def _unsettled(self, type: str | None) -> Sequence[Share]:
        if self.hp_before is not None:
            raise ScatheError(f"the step {shown(self.step)} comes after hit_points, too late to change the damage")
        return self._shares(type)

    def __repr__(self) -> str:
        if not self.landed:
            return f"<Hit refused: {self.reason}>" if self.reason else "<Hit missed>"
        return f"<Hit dealt={self.dealt} hp_lost={self.hp_lost} absorbed={self.absorbed} killed={self.killed}>"

"""What a game does to a fighter, there and then."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from scathe.components import (
    Attack,
    Damage,
    Effect,
    Modifier,
    Piece,
    QueuedHit,
    ScatheError,
    Weapon,
)
from scathe.components.damage import as_damage
from scathe.components.decimals import Amount, plain
from scathe.components.effect import as_effects
from scathe.components.errors import shown
from scathe.components.formula import formula
from scathe.components.limits import MAX_TARGETS, as_entity
from scathe.components.numbers import only_numbers
from scathe.systems.attack.immediate import resolve_attack, resolve_blast, resolve_hit
from scathe.systems.attack.start import start_fall
from scathe.systems.core.act_state import ActState
from scathe.systems.core.context import Context
from scathe.systems.core.dice import prepare
from scathe.systems.core.hit import Act, Hit
from scathe.systems.core.resolver import resolve_all
from scathe.systems.durability import equipment
from scathe.systems.durability.repair import start_repair
from scathe.systems.durability.wear import wear_down
from scathe.systems.status import care


class Acting:
    """Part of `Combat`."""

    context: Context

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
        return Hit(self.context.transact(resolve_hit, self.context, target, request))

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
        return Hit(self.context.transact(resolve_attack, self.context, as_entity(attacker), order))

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
        return list(map(Hit, ctx.transact(resolve_blast, ctx, listed, damage, source, spell, cause)))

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

    def heal(
        self,
        target: int,
        amount: float | str,
        *,
        magic: bool = False,
        source: int | None = None,
        cause: str | None = None,
    ) -> Act:
        """`amount` is a number or dice."""
        return self._act(care.heal, target, amount, magic, source, "" if cause is None else str(cause))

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
        source: int | None = None,
        **numbers: Any,
    ) -> Act:
        """Give numbers, such as `to_hit=2`. It replaces one with the same key, and with no time lasts until removed."""
        modifier = Modifier(name=key, left=self.context.lasting(turns, seconds), **only_numbers(numbers))
        return self._act(care.add_modifier, entity, modifier, source)

    def remove_modifier(self, entity: int, key: str) -> Act:
        return self._act(care.remove_modifier, entity, key)

    def _act(self, action: Callable[..., ActState], target: int, *args: Any) -> Act:
        return Act(self.context.transact(action, self.context, as_entity(target), *args))

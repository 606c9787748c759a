"""Questions about what would happen."""

from functools import partial

from scathe.components import (
    Attack,
    Damage,
    QueuedHit,
    ScatheError,
    Weapon,
)
from scathe.components.damage import as_damage
from scathe.components.limits import as_entity
from scathe.systems.attack.immediate import resolve_attack, resolve_blast, resolve_hit
from scathe.systems.core.context import Context
from scathe.systems.odds.budget import BUDGET
from scathe.systems.odds.memory import OddsMemory
from scathe.systems.odds.result import Odds


class Forecasting:
    """Part of `Combat`."""

    context: Context
    _odds: OddsMemory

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
            blast = partial(resolve_blast, targets=[target], damage=weapon, source=source, spell=spell, cause=cause)
            asked = weapon, self.context.holds(source), bool(spell)
            return self._odds.odds(self.context, asked, as_entity(target), hits, budget, lambda ctx: blast(ctx)[0])
        target, request = as_entity(target), QueuedHit(as_damage(damage), source, critical, spell, cause)
        question = request, self.context.holds(request.damage.source if source is None else source)
        return self._odds.odds(
            self.context, question, target, hits, budget, lambda ctx: resolve_hit(ctx, target, request)
        )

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
            self.context,
            (order, attacker),
            order.target,
            hits,
            budget,
            lambda ctx: resolve_attack(ctx, attacker, order),
        )

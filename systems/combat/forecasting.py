"""Questions about what would happen."""

from scathe.components import (
    Action,
    Attack,
    Damage,
    QueuedHit,
    ScatheError,
    Use,
    Weapon,
)
from scathe.components.damage import as_damage
from scathe.components.limits import as_entity
from scathe.systems.actions.readiness import why_not_ready
from scathe.systems.actions.use import action_of
from scathe.systems.combat.asking import asking
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.odds.memory import OddsMemory
from scathe.systems.odds.question import BUDGET, Question
from scathe.systems.odds.requests import Attacking, Blasting, Hitting, Resolve, using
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
        turns: int = 0,
        source: int | None = None,
        critical: bool = False,
        spell: bool = False,
        cause: str | None = None,
        budget: int = BUDGET,
    ) -> Odds:
        """What `hit` would do so many times in a row, or with a Weapon what `blast` would. It changes nothing.

        With `turns`, it also counts what the target's and the source's statuses do in that many turns afterwards.
        """
        ctx, target = self.context, as_entity(target)
        action: Resolve
        about: tuple[object, ...]
        if isinstance(damage, Weapon):
            if critical:
                raise ScatheError("the odds of a Weapon are those of a blast, which is never critical; use attack_odds")
            action = Blasting([target], damage, source, spell, cause)
            about = damage, ctx.holds(source), bool(spell)
        else:
            request = QueuedHit(as_damage(damage), source, critical, spell, cause)
            action = Hitting(target, request)
            about = request, ctx.holds(request.damage.source if source is None else source)
        question = Question(ctx, [action], target=target, hits=hits, turns=turns, budget=budget)
        return self._odds.odds(ctx, question, about)

    def attack_odds(
        self,
        attacker: int,
        target: int,
        *,
        hits: int = 1,
        turns: int = 0,
        weapon: Weapon | None = None,
        mode: str | None = None,
        aim: str | None = None,
        prefer: str | None = None,
        knockdown: bool = True,
        budget: int = BUDGET,
    ) -> Odds:
        """What `attack` would do, so many times in a row, and statuses in `turns` afterwards. It changes nothing."""
        attacker, order = as_entity(attacker), Attack(as_entity(target), weapon, mode, aim, prefer, knockdown)
        ctx, action = self.context, Attacking(attacker, order)
        question = Question(ctx, [action], target=order.target, hits=hits, turns=turns, budget=budget)
        return self._odds.odds(ctx, question, (order, attacker))

    def use_odds(
        self,
        actor: int,
        action: str | Action,
        target: int | None = None,
        *,
        hits: int = 1,
        turns: int = 0,
        mode: str | None = None,
        aim: str | None = None,
        budget: int = BUDGET,
    ) -> Odds:
        """What `use` would do to one target, whether or not the action is ready. It changes nothing."""
        ctx, actor = asking(self.context, actor), as_entity(actor)
        order = Use(action, actor if target is None else target, mode=mode, aim=aim)
        action, (target,) = action_of(ctx, actor, order.action), order.targets
        # One use of an action that is ready is played in full: its effects may read what its cost leaves, and a
        # routine leaves out the attacks that are not ready.
        free = hits != 1 or bool(why_not_ready(Scope(ctx, actor, target), action))
        actions = using(actor, action, target, mode=order.mode, aim=order.aim, free=free)
        question = Question(ctx, actions, target=target, hits=hits, turns=turns, budget=budget)
        return self._odds.odds(ctx, question, (action, actor, order.mode, order.aim, free))

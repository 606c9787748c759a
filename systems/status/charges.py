"""Charges: how often the triggers of a status, an ability or an item can fire."""

from scathe.systems.core.act_state import ActState
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import HOLDERS, Holding
from scathe.systems.core.statuses import end_held


def has_charge(scope: Scope, held: Holding | None, when: str) -> bool:
    """A hit remembers what was held when it began, and an earlier trigger may have spent the last charge since."""
    if held is None or held.status is None or held.status.entry.charges is None or when == "ends":
        return True
    went_with_the_fall = when == "falls" and not HOLDERS[held.component].permanent and held.timer.charges != 0
    return went_with_the_fall or _as_it_is_now(scope, held) is not None


def spend_charge(scope: Scope, held: Holding) -> None:
    """With its last charge a status ends. An ability or an item stops until a rest."""
    ctx, owner = scope.ctx, scope.owner
    if held.status is None or held.status.entry.charges is None or owner is None:
        return
    if (now := _as_it_is_now(scope, held)) is None:
        return
    left = now.timer.charges or max(1, int(scope.number(held.status.entry.charges)))
    ctx.set(now.timer, "charges", left - 1)
    if left == 1:
        if not HOLDERS[now.component].permanent:
            end_held(ctx, owner, now)
        ActState(ctx, owner).resize()
        scope.act.resize()


def restore_charges(ctx: Context, entity: int) -> None:
    """Of abilities and items."""
    for kind, holder in HOLDERS.items():
        for timer in getattr(ctx.own(entity, kind), "timers", ()) if holder.permanent else ():
            if timer.charges is not None:
                ctx.set(timer, "charges", None)


def _as_it_is_now(scope: Scope, held: Holding) -> Holding | None:
    """The same holding, ready to change. None if it has ended or is spent."""
    ctx, owner = scope.ctx, scope.ctx.holds(scope.owner)
    if owner is None or (component := ctx.own(owner, held.component)) is None:
        return None
    alike = [one for one in HOLDERS[held.component].lists(ctx, owner, component) if one.status is held.status]
    return next((one for one in alike if one.timer is held.timer), alike[0] if alike else None)

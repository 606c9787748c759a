"""Charges: how often the triggers of a status, an ability or an item can fire."""

from typing import Self

from scathe.components import Conditions
from scathe.systems.core.act_state import ActState
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import HOLDERS, Holding
from scathe.systems.core.statuses import end_held


def has_charge(scope: Scope, held: Holding | None, when: str) -> bool:
    """A hit remembers what was held when it began, and an earlier trigger may have spent the last charge since."""
    if held is None or not _counts_charges(held, when):
        return True
    if when == "falls" and not HOLDERS[held.component].permanent:  # the status has gone with the fall
        return bool(held.timer.charges != 0)
    now = _as_it_is_now(scope, held)
    return now is not None and _left(scope, now) > sum(timer is now.timer for timer in scope.ctx.spending)


class Charge:
    """One charge, set aside while a trigger fires so that nothing which it sets off can spend it too.

    It is spent afterwards, if it was `used`, so that the status still counts for its trigger's own effect.
    """

    def __init__(self, scope: Scope, held: Holding | None, when: str) -> None:
        self._scope, self.used = scope, False
        self._held = _as_it_is_now(scope, held) if held is not None and _counts_charges(held, when) else None

    def __enter__(self) -> Self:
        if self._held is not None:
            self._scope.ctx.spending.append(self._held.timer)
        return self

    def __exit__(self, error: object, *details: object) -> None:
        if self._held is not None:
            self._scope.ctx.spending.pop()
            if self.used and error is None:
                _spend(self._scope, self._held)


def restore_charges(ctx: Context, entity: int) -> None:
    """Of abilities and items."""
    for kind, holder in HOLDERS.items():
        for timer in getattr(ctx.own(entity, kind), "timers", ()) if holder.permanent else ():
            if timer.charges is not None:
                ctx.set(timer, "charges", None)


def _counts_charges(held: Holding, when: str) -> bool:
    return held.status is not None and held.status.entry.charges is not None and when != "ends"


def _left(scope: Scope, held: Holding) -> int:
    assert held.status is not None
    return held.timer.charges or max(1, int(scope.number(held.status.entry.charges)))


def _spend(scope: Scope, held: Holding) -> None:
    """With its last charge a status ends. An ability or an item stops until a rest."""
    ctx, owner = scope.ctx, scope.owner
    if owner is None or (now := _as_it_is_now(scope, held)) is None:
        return
    ctx.set(now.timer, "charges", _left(scope, now) - 1)
    if now.timer.charges == 0:
        ctx.set(now.timer, "tick_in", 0)  # after a rest, its first tick is a whole turn away
        if not HOLDERS[now.component].permanent:
            end_held(ctx, owner, now)
        ActState(ctx, owner).resize()
        scope.act.resize()


def _as_it_is_now(scope: Scope, held: Holding) -> Holding | None:
    """The same holding, ready to change. None if it has ended or is spent."""
    ctx, owner = scope.ctx, scope.ctx.holds(scope.owner)
    if held.timer.charges == 0 or owner is None or (component := ctx.own(owner, held.component)) is None:
        return None
    alike = [one for one in HOLDERS[held.component].lists(ctx, owner, component) if one.status is held.status]
    for one in alike:
        if one.timer is held.timer:
            return one
    # The component may have been shared, and the owner given a copy. Another separate stack must not pass for that.
    if held.status is not None and held.status.entry.separate and held.component is Conditions:
        alike = [one for one in alike if one.timer == held.timer]
    return alike[0] if alike else None

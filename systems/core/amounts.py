"""Rolling an amount that is not damage, such as healing or a cooldown."""

from functools import lru_cache

from scathe.components.decimals import Amount
from scathe.components.filling import filled, is_formula
from scathe.components.formula import formula
from scathe.systems.core.act_state import ActState
from scathe.systems.core.dice import Purpose, Roll, prepare
from scathe.systems.core.formulas import Scope
from scathe.systems.data.rulebook import Rulebook


def roll_amount(scope: Scope, written: str | float, purpose: Purpose, act: ActState, rule: str) -> Amount:
    """`written` is a number or dice, and may have formulas. Any dice go into the act's explanation."""
    roll = _prepared(scope.ctx.rules, filled(str(written), scope.work_out) if is_formula(written) else written)
    total, faces = roll.throw(scope.ctx.dice, purpose)
    if faces:
        act.note(f"{rule}.step_roll", roll.written, faces, total)
    return total


@lru_cache(maxsize=1024, typed=True)
def _prepared(rules: Rulebook, written: str | float) -> Roll:
    return prepare(rules, formula(written), always=False)

"""Rolling an amount that is not damage, such as healing or a cooldown."""

from scathe.components.decimals import Amount
from scathe.components.filling import filled, is_formula
from scathe.components.formula import formula
from scathe.systems.core.act_state import ActState
from scathe.systems.core.dice import Purpose, prepare
from scathe.systems.core.formulas import Scope


def roll_amount(scope: Scope, written: str | float, purpose: Purpose, act: ActState, rule: str) -> Amount:
    """`written` is a number or dice, and may have formulas. Any dice go into the act's explanation."""
    if type(written) is int:
        return written
    dice = formula(filled(str(written), scope.work_out) if is_formula(written) else written)
    roll = prepare(scope.ctx.rules, dice, always=False)
    total, faces = roll.throw(scope.ctx.dice, purpose)
    if faces:
        act.note(f"{rule}.step_roll", roll.written, faces, total)
    return total

"""The target's Defence, saving throws, and rolling twice."""

from collections.abc import Sequence

from scathe.components import Defence
from scathe.components.base import recheck
from scathe.systems.core.act_state import ActState
from scathe.systems.core.concerns import Concern
from scathe.systems.core.dice import Purpose
from scathe.systems.core.holdings import numbers_on

USUAL_DEFENCE = Defence()
_SAVES = Concern("save", "save_advantage")


def defence_of(act: ActState) -> Defence:
    defence = act.ctx.get(act.target, Defence)
    if defence is None:
        return USUAL_DEFENCE
    if not type(defence.dodge) is type(defence.save) is int:
        recheck(defence)
    return defence


def roll_save(act: ActState, rule: str, against: str, needs: int | None = None, name: str = "") -> tuple[bool, int]:
    """Roll a save for the target: whether it passed, and the face. `name` picks one of its `saves`."""
    ctx = act.ctx
    bonus = (defence := defence_of(act)).saves.get(name, defence.save)
    numbers = numbers_on(ctx, act.target, _SAVES, act)
    for modifier in numbers:
        if modifier.save:
            bonus += modifier.save
            act.note(f"{rule}.save_modifier", modifier.save, modifier.name)
    save = ctx.settings.save
    needs = save.target if needs is None else needs
    # A face of 1 on an instinct check costs sanity, so odds must tell it apart.
    cuts = (2, needs - bonus) if rule == "psionic" else (needs - bonus,)
    face = ctx.dice.die("save", save.die, cuts)
    if numbers and (advantage := net_advantage(act, [(one.save_advantage, one.name) for one in numbers])):
        face = roll_again(act, "save", face, save.die, cuts, advantage > 0)
    passed = face + bonus >= needs
    act.note(f"{rule}.save_{'passed' if passed else 'failed'}", against, save.die, face, bonus, face + bonus, needs)
    return passed, face


def net_advantage(act: ActState, signs: Sequence[tuple[int, str]]) -> int:
    """1, -1, or 0 where there are some of each. Each sign comes with the name of what gives it."""
    for sign, name in signs:
        if sign:
            act.note("advantage.for" if sign > 0 else "advantage.against", name)
    return any(sign > 0 for sign, _ in signs) - any(sign < 0 for sign, _ in signs)


def roll_again(
    act: ActState, purpose: Purpose, first: int, sides: int, cuts: Sequence[int] | None, higher: bool
) -> int:
    second = act.ctx.dice.die(purpose, sides, cuts)
    act.note("advantage.twice", sides, first, second, kept := max(first, second) if higher else min(first, second))
    return kept

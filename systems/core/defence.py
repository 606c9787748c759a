"""The target's Defence, and saving throws."""

from scathe.components import Defence
from scathe.components.base import recheck
from scathe.systems.core.act_state import ActState
from scathe.systems.core.statuses import modifiers

_USUAL = Defence()


def defence_of(act: ActState) -> Defence:
    defence = act.ctx.get(act.target, Defence)
    if defence is None:
        return _USUAL
    if not type(defence.dodge) is type(defence.guard) is type(defence.save) is type(defence.reduction) is int:
        recheck(defence)
    return defence


def roll_save(act: ActState, rule: str, against: str, needs: int | None = None) -> tuple[bool, int]:
    """Roll a save for the target: whether it passed, and the face."""
    ctx = act.ctx
    bonus = defence_of(act).save
    for modifier in modifiers(ctx, act.target):
        if modifier.save:
            bonus += modifier.save
            act.note(f"{rule}.save_modifier", modifier.save, modifier.name)
    save = ctx.settings.save
    needs = save.target if needs is None else needs
    # A face of 1 on an instinct check costs sanity, so odds must tell it apart.
    face = ctx.dice.die("save", save.die, (2, needs - bonus) if rule == "psionic" else (needs - bonus,))
    passed = face + bonus >= needs
    act.note(f"{rule}.save_{'passed' if passed else 'failed'}", against, save.die, face, bonus, face + bonus, needs)
    return passed, face

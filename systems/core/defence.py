"""The target's Defence, and saving throws."""

from scathe.components import Defence
from scathe.components.base import recheck
from scathe.systems.core.act_state import ActState
from scathe.systems.core.holdings import numbers_on

USUAL_DEFENCE = Defence()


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
    for modifier in numbers_on(ctx, act.target):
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

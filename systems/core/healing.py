"""Getting hit points back."""

from scathe.components import Dead, Dying
from scathe.components.decimals import Amount
from scathe.systems.core.act_state import CREATURE, ActState
from scathe.systems.log.events import Healed, Revived
from scathe.systems.log.explanation import HP


def mend(act: ActState, amount: Amount, rule: str = "healing", sentence: str = "") -> None:
    """Give hit points to a creature that is standing or dying. `sentence` is for the event."""
    ctx, before, most = act.ctx, act.hp, act.max_hp
    after = before + amount if most is None else max(before, min(most, before + amount))
    act.healed += after - before
    act.notes.append((f"{rule}.healed", HP, before, after, amount))
    ctx.log.append(
        Healed(act.target, act.source, act.notes, after - before, "" if rule == "healing" else rule, sentence)
    )
    if after > before:
        act.set_hp(after)
        if not before and ctx.get(act.target, Dying) is not None:
            ctx.log.append(Revived(act.target, act.source))
            ctx.remove(act.target, Dying)
            ctx.remove(act.target, Dead)


def has_room(act: ActState) -> bool:
    """Whether it is a creature that is below its maximum."""
    return act.body == CREATURE and ((most := act.max_hp) is None or act.hp < most)

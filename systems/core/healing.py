"""Getting hit points back."""

from scathe.components import Dead, Dying
from scathe.components.decimals import Amount
from scathe.systems.core.act_state import CREATURE, ActState
from scathe.systems.core.concerns import Concern
from scathe.systems.core.holdings import numbers_on
from scathe.systems.log.events import Healed, Revived
from scathe.systems.log.explanation import HP

_HEALING = Concern("healing_percent")


def mend(act: ActState, amount: Amount, rule: str = "healing", sentence: str = "", cause: str = "") -> None:
    """Give hit points to a creature that is standing or dying. `sentence` and `cause` are for the event."""
    ctx, before, most, amount = act.ctx, act.hp, act.max_hp, _scaled(act, amount)
    after = before + amount if most is None else max(before, min(most, before + amount))
    act.healed += after - before
    act.notes.append((f"{rule}.healed", HP, before, after, amount))
    credited = cause or ("" if rule == "healing" else rule)
    ctx.log.append(Healed(act.target, act.source, act.notes, after - before, credited, sentence, bool(cause)))
    if after > before:
        act.set_hp(after)
        if not before and ctx.get(act.target, Dying) is not None:
            ctx.log.append(Revived(act.target, act.source))
            ctx.remove(act.target, Dying)
            ctx.remove(act.target, Dead)


def _scaled(act: ActState, amount: Amount) -> Amount:
    scaling = [one for one in numbers_on(act.ctx, act.target, _HEALING, act) if one.healing_percent]
    if not scaling:
        return amount
    percent = sum(one.healing_percent for one in scaling)
    act.note("healing.percent", percent, ", ".join(one.name for one in scaling), amount)
    return act.ctx.rules.portion(act.ctx.rules.fit(amount), max(0, 100 + percent))


def has_room(act: ActState) -> bool:
    """Whether it is a creature that is below its maximum."""
    return act.body == CREATURE and ((most := act.max_hp) is None or act.hp < most)

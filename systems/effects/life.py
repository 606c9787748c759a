"""Going down, dying, and getting up again."""

from scathe.components import Dead, Dying, Sanity
from scathe.components.statuses import MICROS
from scathe.systems.act import CREATURE, Act
from scathe.systems.core.binding import Points
from scathe.systems.core.events import Destroyed, Died, Felled, Healed, Revived
from scathe.systems.core.explanation import HP
from scathe.systems.effects.credit import credit
from scathe.systems.effects.statuses import FOREVER, afflict, end_all
from scathe.systems.hit import Hit


def fell(hit: Hit) -> None:
    """The target has just reached 0."""
    table, target, dying = hit.table, hit.target, hit.table.settings.dying
    hit.felled = True
    if hit.body != CREATURE:
        hit.destroyed = True
        table.add(target, Dead(destroyed=True))
        hit.remark("death.object")
        table.log.append(Destroyed(target, hit.source))
    elif table.on.dying and (not dying.trait or dying.trait in hit.traits) and not hit.destroyed and not hit.doomed:
        table.add(target, timer := Dying(left=dying.seconds * MICROS))
        credit(table, timer, hit.source)
        hit.remark("dying", dying.seconds)
        table.log.append(Felled(target, hit.source))
    else:
        hit.killed = True
        table.add(target, Dead(destroyed=hit.destroyed))
        hit.remark("death.destroyed" if hit.destroyed else "death")
        table.log.append(Died(target, hit.source, hit.cause, hit.destroyed))
    end_all(table, target)


def mend(act: Act, amount: Points) -> None:
    """Give hit points to one who is standing or dying."""
    table, before, most = act.table, act.hp, act.max_hp
    after = before + amount if most is None else max(before, min(most, before + amount))
    act.healed += after - before
    act.notes.append(("healing", HP, before, after, amount))
    table.log.append(Healed(act.target, act.source, act.notes, after - before))
    if after > before:
        act.hp = table.hp[act.target] = after
        if not before:
            table.log.append(Revived(act.target, act.source))
            rise(act)


def rise(act: Act) -> None:
    act.table.remove(act.target, Dying)
    act.table.remove(act.target, Dead)
    derange(act)


def derange(act: Act) -> None:
    """With no sanity left, the status never ends."""
    sanity = act.table.get(act.target, Sanity)
    if sanity is not None and not sanity.points and act.table.on.psionic:
        afflict(act, "psionic", act.table.rules.status(act.table.settings.psionic.status), FOREVER)

"""Adding up what a hit is made of: its written damage, with formulas filled in, and what its source holds."""

from collections.abc import Sequence

from scathe.components import Damage
from scathe.components.statuses import among
from scathe.systems.core.formulas import Scope
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.holders import Holding, listed
from scathe.systems.core.holdings import holdings, worked_out
from scathe.systems.core.plan import ATTACK, HARMLESS


def add_up(hit: HitState, written: Damage, held: Sequence[Holding]) -> None:
    """`held` is what the source holds, as `listed` gives it. Only an attack gets its bonuses and its extra damage."""
    damage, flags = written, hit.plan.flags
    if written.formulas:
        damage = written.filled(Scope(hit.ctx, hit.source, hit.target, hit, held=held).work_out)
    if held and hit.source is not None:
        hit.source_held = held = worked_out(hit.ctx, hit.source, held, hit.concern, hit)
        if flags & ATTACK:
            numbers = [one.numbers for one in held]
            hit.bonuses = (*hit.bonuses, *numbers)
            for one in numbers:
                if type(one.damage) is str and not flags & HARMLESS:
                    damage += Damage.parse(one.damage)
    if damage is not written:
        hit.set_damage(damage)


def add_up_again(hit: HitState) -> None:
    """The roll to hit has made it a critical, and a formula asked about that before the roll."""
    assert hit.written is not None
    outdated = [one.numbers for one in hit.source_held]
    hit.bonuses = [one for one in hit.bonuses if not among(one, outdated)]
    hit.set_damage(hit.written)
    add_up(hit, hit.written, () if hit.source is None else listed(hit.ctx, hit.source, hit.concern))
    hit.held = holdings(hit.ctx, hit.target, hit.concern, hit)

"""Temporary hit points, which are lost before real ones."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from scathe.components import Abilities, Armour, Modifier, Modifiers, Wound
from scathe.components.decimals import Amount, exact, plain
from scathe.components.statuses import Timer
from scathe.systems.core.bodies import find_part
from scathe.systems.core.context import Context
from scathe.systems.core.events import ModifierExpired
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.numbers import of_armour
from scathe.systems.core.statuses import end_status, running, stop_timers


class Shield(NamedTuple):
    """Something that absorbs. `timer`, which counts what it has absorbed, is kept in the component `kind`."""

    kind: type[Any]
    timer: Timer
    numbers: Modifier

    @property
    def left(self) -> Amount:
        return max(0, exact(self.numbers.absorbs - self.timer.absorbed))


def shields(ctx: Context, entity: int) -> Iterator[Shield]:
    """In the order that they are used. A status counts once, even where several poisons or injuries run it."""
    for status, timer in dict(running(ctx, entity)).items():
        yield Shield(status.component, timer, status.numbers(timer.stacks))
    yield from (Shield(Modifiers, one, one) for one in (ctx.get(entity, Modifiers) or Modifiers()).active)
    yield from (Shield(Armour, one, one) for one in of_armour(ctx.rules, ctx.get(entity, Armour) or Armour()))
    for injury in (ctx.get(entity, Wound) or Wound()).injuries:
        yield Shield(Wound, injury, find_part(ctx, entity, injury.part).numbers)
    for ability in (ctx.get(entity, Abilities) or Abilities()).timers:
        yield Shield(Abilities, ability, ctx.rules.status(ability.name).numbers())


def absorbs(hit: HitState) -> None:
    for one in hit.held:
        if one.absorbs:
            break
    else:
        return
    ctx, target = hit.ctx, hit.target
    for shield in [one for one in shields(ctx, target) if one.left]:
        name, left = shield.numbers.name, ctx.rules.fit(shield.left)
        if not (taken := hit.take_off(hit.plan.shares, left, "absorbs", name, left)):
            return
        hit.shielded += taken
        held, used = ctx.own(target, ctx.get(target, shield.kind)), plain(exact(shield.timer.absorbed + taken))
        if isinstance(held, Armour):  # copies of a piece share its numbers
            piece = next(piece for piece in held.pieces if piece.numbers is shield.numbers)
            ctx.set(piece, "numbers", replace(shield.numbers, absorbed=used))
        else:
            ctx.set(shield.timer, "absorbed", used)
        if taken == left and shield.kind is Modifiers:
            stop_timers(ctx, target, Modifiers, [shield.timer])
            ctx.log.append(ModifierExpired(target, None, name))
        elif taken == left and shield.kind not in (Armour, Abilities) and name in ctx.rules.statuses:
            end_status(ctx, target, ctx.rules.statuses[name])

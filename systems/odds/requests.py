"""What a question can be about: anything that resolves hits in the context that it is given."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from scathe.components import Action, Attack, QueuedHit, Use, Weapon
from scathe.systems.actions.use import as_part_of_routine, use
from scathe.systems.attack.immediate import resolve_blast
from scathe.systems.attack.start import start_attack, start_hit
from scathe.systems.core.context import Context
from scathe.systems.core.givers import standing
from scathe.systems.core.hit_state import HitState
from scathe.systems.core.resolver import resolve_all

# Resolves one action and returns its hits. It is called many times, so it must change things only through the context.
# If there is just one hit, it need only start it. Odds then take it through its steps, which lets them share more work.
Resolve = Callable[[Context], Sequence[HitState]]


class Hitting(Struct, frozen=True):
    """What `Combat.hit` does."""

    target: int
    request: QueuedHit

    def __call__(self, ctx: Context) -> list[HitState]:
        return [start_hit(ctx, self.target, self.request)]


class Attacking(Struct, frozen=True):
    """What `Combat.attack` does."""

    attacker: int
    order: Attack

    def __call__(self, ctx: Context) -> list[HitState]:
        return [start_attack(ctx, self.attacker, self.order)]


class Blasting(Struct, frozen=True):
    """What `Combat.blast` does with a weapon."""

    targets: list[int]
    weapon: Weapon
    source: int | None
    spell: bool = False
    cause: str | None = None

    def __call__(self, ctx: Context) -> list[HitState]:
        return resolve_blast(ctx, self.targets, self.weapon, self.source, self.spell, self.cause)


class Using(Struct, frozen=True):
    """What `Combat.use` does. With `free`, the action need not be ready and costs nothing."""

    actor: int
    order: Use
    free: bool = True

    def __call__(self, ctx: Context) -> Sequence[HitState]:
        resolve = resolve_all if len(self.order.targets) > 1 else _leave
        return use(ctx, self.actor, self.order, resolve, free=self.free).hits


def _leave(hit: HitState) -> HitState:
    return hit


def using(
    actor: int, action: Action, *targets: int, mode: str | None = None, aim: str | None = None, free: bool = True
) -> list[Resolve]:
    """An action, for a Question. A routine on one target becomes its attacks, so that its odds can stay exact."""
    if not action.attacks or len(targets) != 1 or mode:
        return [Using(actor, Use(action, *targets, mode=mode, aim=aim), free)]
    return until_down(
        targets[0], [Using(actor, as_part_of_routine(one, actor, targets[0], aim), free) for one in action.attacks]
    )


def until_down(target: int, attacks: Sequence[Resolve]) -> list[Resolve]:
    """The attacks of a routine. Once the target is down the rest are left out, since they would go to someone else."""
    return [*attacks[:1], *(partial(_if_standing, target, attack) for attack in attacks[1:])]


def _if_standing(target: int, attack: Resolve, ctx: Context) -> Sequence[HitState]:
    return attack(ctx) if standing(ctx, target) else ()

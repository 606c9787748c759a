"""A kind of hit, worked out once: its dice, its types, and only the steps that it can reach."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from scathe.components import Damage, ScatheError
from scathe.components.damage import Part
from scathe.components.formula import Formula
from scathe.systems.core.dice import Pool, pool
from scathe.systems.data.rulebook import DamageType, Rulebook

if TYPE_CHECKING:
    from scathe.systems.hit import Hit

Run = Callable[["Hit"], object]
STAGES = ("attack", "damage", "status", "durability")
ATTACK_STAGE, DAMAGE_STAGE, STATUS_STAGE, DURABILITY_STAGE = range(4)

# What sort of hit it is. PASSED is one that another hit passed on; FINE is by a weapon with effects of its own.
ATTACK, SPELL, TICK, AIMED, PASSED, FALL, FINE = (1 << bit for bit in range(7))


class Share(Struct, frozen=True, eq=False):
    """One type of one part. A hit has an amount for each."""

    index: int
    name: str
    type: DamageType
    part: Part


class Throw(Struct, frozen=True, eq=False):
    """Dice ready to roll: each pool with its sign, and what is added."""

    written: str
    pools: tuple[tuple[Pool, int], ...]
    plus: int
    # Whether any die chains, and how many faces show if none does.
    chains: bool
    count: int
    # The one pool, where there is nothing else to it, as in most dice.
    plain: Pool | None

    @property
    def highest(self) -> int:
        return self.plus + sum(p.count * (p.sides * (p.chains + 1) if sign > 0 else -1) for p, sign in self.pools)


class Roll(Struct, frozen=True, eq=False):
    """The roll of one part, and the shares that it fills."""

    throw: Throw
    label: str
    shares: tuple[Share, ...]
    # The key of its note, and what is asked of its shares on every hit.
    key: str
    index: int
    twinned: bool
    # A poison that is dealt each turn, not at once.
    lingers: bool


class Plan:
    def __init__(self, rules: Rulebook, damage: Damage, sort: int) -> None:
        rules.check(damage)
        self.damage = damage
        self.sort = sort
        self.on = rules.on
        shares: list[Share] = []
        rolls = []
        for part in damage.parts:
            types = [rules.damage_type(name) for name in part.types]
            lingers = _lingers(part, types) and not sort & TICK
            own = tuple(Share(len(shares) + i, kind.name, kind, part) for i, kind in enumerate(types))
            shares += own
            most = min((kind.entry.chains for kind in types if kind.entry.chains is not None), default=None)
            label = "/".join(kind.name for kind in types)
            dice = throw(rules, part.dice, most, always=not sort & FALL and not part.direct)
            key = "roll" if dice.pools else "roll.fixed"
            rolls.append(Roll(dice, label, own, key, own[0].index, len(own) > 1, lingers))
        self.shares = tuple(shares)
        self.rolls = tuple(rolls)
        self.types = tuple(share.name for share in shares)
        self.twinned = tuple(roll.shares for roll in rolls if roll.twinned)
        self.rules = frozenset(rule for share in shares for rule in share.type.rules)
        self.by_rule = {rule: tuple(share for share in shares if rule in share.type.rules) for rule in self.rules}
        self.physical = tuple(share for share in shares if share.type.entry.physical and "acid" not in share.type.rules)
        self.ignores_guard = self.all_have("ignores_guard")
        self.sure = bool(sort & SPELL) and rules.on.sure_spells
        self.crits_from = rules.settings.critical.face
        # Filled in by `Steps`: the steps of each stage, all of them in a row, and whether any is a host's.
        self.stages: tuple[tuple[Run, ...], ...] = ()
        self.steps: tuple[Run, ...] = ()
        self.hosted = False
        self.skipped: frozenset[str] = frozenset()
        # The faces of the attack die that odds must tell apart, besides hit and miss; None for every face.
        self.attack_cuts: tuple[int, ...] | None = None
        # What each set of resistances does to these shares.
        self.resisted: dict[Any, Any] = {}

    def all_have(self, rule: str) -> bool:
        return len(self.by_rule.get(rule, ())) == len(self.shares)


def throw(rules: Rulebook, dice: Formula, most: int | None = None, *, always: bool = True) -> Throw:
    """`always` is whether these dice chain unasked, in a rulebook where dice do."""
    chaining = rules.settings.chaining
    most = (chaining.most if most is None else most) if rules.on.chaining else 0
    unasked = always and chaining.always
    pools = tuple((pool(t.count, t.sides, most if t.chains or unasked else 0), t.sign) for t in dice.terms)
    plain = pools[0][0] if len(pools) == 1 and pools[0][1] > 0 else None
    return Throw(str(dice), pools, dice.plus, any(p.chains for p, _ in pools), sum(p.count for p, _ in pools), plain)


def _lingers(part: Part, types: list[DamageType]) -> bool:
    if not part.turns or part.inflicts:
        return False
    if not all("poison" in kind.entry.rules for kind in types):
        raise ScatheError(f"only poison is dealt over turns; for {str(part)!r}, name the status that it inflicts")
    return all("poison" in kind.rules for kind in types)

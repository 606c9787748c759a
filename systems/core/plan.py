"""A kind of hit, worked out once: its dice, its types, and only the steps that it needs."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from scathe.components import Damage, ScatheError
from scathe.components.damage import Part
from scathe.components.decimals import Amount
from scathe.systems.core.dice import Roll, prepare
from scathe.systems.data.definitions import DamageType
from scathe.systems.data.rulebook import Rulebook

STAGES = ("attack", "damage", "status", "durability")
ATTACK_STAGE, DAMAGE_STAGE, STATUS_STAGE, DURABILITY_STAGE = range(4)

# What sort of hit it is. PASSED is one that another hit passed on; SPECIAL is by a weapon with effects of its own,
# and HARMLESS by one that has nothing else.
ATTACK, SPELL, TICK, AIMED, PASSED, FALL, SPECIAL, HARMLESS = (1 << bit for bit in range(8))

# A step's function. It takes the hit's state, and returns true if it has ended the hit.
Run = Callable[[Any], object]


class TypeRule(Struct, frozen=True, kw_only=True):
    """How a type's rule bends the usual steps. Each function takes the hit's state and the share of that type."""

    # Why the type does nothing to this target, or None.
    spares: Callable[..., str | None] | None = None
    # Whether it heals this target instead.
    heals: Callable[..., bool] | None = None
    # Multiplies the damage, before resistance.
    doubles: Callable[..., None] | None = None
    # Given the armour's points too: how much of the damage it could stop, and how many of its points count; or None.
    meets_armour: Callable[..., tuple[Amount, Amount] | None] | None = None
    # Given the piece struck too: whether that takes the damage as wear.
    wears: Callable[..., bool] | None = None
    can_be_resisted: bool = True
    meets_reduction: bool = True


class Share(Struct, frozen=True, eq=False):
    """One type of one part. A hit has an amount for each."""

    index: int
    name: str
    type: DamageType
    part: Part
    rules: dict[str, TypeRule]


class PartPlan(Struct, frozen=True, eq=False):
    """The roll of one part, and the shares that it fills."""

    roll: Roll
    label: str
    shares: tuple[Share, ...]
    # The index of its first share, and whether it has more.
    index: int
    twinned: bool
    # A poison that is dealt each turn, not at once.
    lingers: bool

    @property
    def has_damage(self) -> bool:
        """Whether it is written with dice or points to deal at once, even if they then come to 0."""
        return not self.lingers and bool(self.roll.pools or self.roll.plus > 0)


class Plan:
    def __init__(self, rules: Rulebook, damage: Damage, flags: int, type_rules: Mapping[str, TypeRule]) -> None:
        rules.check(damage)
        self.damage = damage
        self.flags = flags
        self.settings = rules.settings
        self.on = rules.on
        shares: list[Share] = []
        parts = []
        for part in damage.parts:
            types = [rules.damage_type(name) for name in part.types]
            for kind in types:
                bending = {name: rule for name, rule in type_rules.items() if name in kind.rules}
                shares.append(Share(len(shares), kind.name, kind, part, bending))
            most = min((kind.entry.chains for kind in types if kind.entry.chains is not None), default=None)
            roll = prepare(rules, part.dice, most, always=not flags & FALL and not part.direct)
            label, lingers = "/".join(kind.name for kind in types), _lingers(part, types) and not flags & TICK
            parts.append(
                PartPlan(roll, label, tuple(shares[-len(types) :]), len(shares) - len(types), len(types) > 1, lingers)
            )
        self.shares = tuple(shares)
        self.parts = tuple(parts)
        self.types = tuple(share.name for share in shares)
        self.twinned = tuple(part.shares for part in parts if part.twinned)
        # The shares that follow each of the type rules in force.
        names = {name for share in shares for name in share.type.rules}
        self.by_rule = {name: tuple(share for share in shares if name in share.type.rules) for name in names}
        self.type_rules = [rule for share in shares for rule in share.rules.values()]
        # Filled in by `Steps`: the steps of each stage, all of them in a row, those that follow a miss, and whether any
        # is a game's own.
        self.stages: tuple[tuple[Run, ...], ...] = ()
        self.steps: tuple[Run, ...] = ()
        self.after_miss: tuple[Run, ...] = ()
        self.hosted = False
        # Whether it matters by how much an attack hits, so that odds must try every face.
        self.margin_matters = rules.settings.armour.works_as == "band"
        self.skipped: frozenset[str] = frozenset()
        # What each set of resistances does to these shares.
        self.resisted: dict[Any, Any] = {}
        # Its steps as odds cut them up, once they have.
        self.first_phase: Any = None


def _lingers(part: Part, types: list[DamageType]) -> bool:
    if not part.turns or part.inflicts:
        return False
    if not all("poison" in kind.entry.rules for kind in types):
        raise ScatheError(f"only poison is dealt over turns; for {str(part)!r}, name the status that it inflicts")
    return all("poison" in kind.rules for kind in types)

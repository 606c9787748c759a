"""The working state of anything done to an entity: what the target is, and the explanation so far."""

from collections.abc import Sequence
from typing import Any, Self

from msgspec import Struct

from scathe.components import Armour, Dead, Durability, Dying, Grown, Item, Piece, Repairing, ScatheError, Traits
from scathe.components.decimals import Amount
from scathe.components.errors import shown
from scathe.systems.core import growth
from scathe.systems.core.concerns import DAMAGE, Concern
from scathe.systems.core.context import Context
from scathe.systems.core.holders import Holding, listed
from scathe.systems.core.holdings import worked_out
from scathe.systems.core.stats import max_hit_points
from scathe.systems.log.events import RepairStopped
from scathe.systems.log.explanation import SAID, Note
from scathe.systems.log.wording import Reason

# What a target is made of. The last three are objects, by what they lose when harmed.
CREATURE, OBJECT_WITH_HP, OBJECT_WITH_DURABILITY, BARE_OBJECT = range(4)
_NO_TRAITS: frozenset[str] = frozenset()
_LIFELESS = frozenset({"undead", "construct"})


class ActState(Struct, eq=False):
    """False, with a `reason`, once the rules have refused it."""

    ctx: Context
    target: int
    source: int | None = None
    # Whose turn it is: the source of the first hit in a chain. None in a status's tick.
    actor: int | None = None
    notes: list[Note] = []
    reason: str = ""
    healed: Amount = 0
    piece: Piece | None = None
    # The HitStates of an action that was used, and the items that came off.
    hits: Sequence[Any] = ()
    removed: Sequence[Item] = ()
    # The target as it stands, kept by `look`.
    hp: Amount = 0
    body: int = CREATURE
    traits: frozenset[str] = _NO_TRAITS
    armour: Armour | None = None
    held: Sequence[Holding] = ()
    concern: Concern = DAMAGE

    def __bool__(self) -> bool:
        return not self.reason

    @property
    def standing(self) -> bool:
        """Prefer this to testing `hp`: odds run a step again for every number of hit points if it reads them."""
        return self.hp > 0

    @property
    def hp_is_current(self) -> bool:
        """Whether `hp` is sure to be what the target has now. Another hit may have changed that since `look`."""
        ctx = self.ctx
        return self.body <= OBJECT_WITH_HP and ctx.exists(self.target) and ctx.hit_points(self.target) == self.hp

    @property
    def living(self) -> bool:
        return self.body == CREATURE and self.traits.isdisjoint(_LIFELESS)

    @property
    def max_hp(self) -> Amount | None:
        return max_hit_points(self.ctx, self.target) if self.ctx.exists(self.target) else None

    def about_hit(self, name: str) -> Amount:
        """For a formula: `dealt`, `melee`, `spell` or `critical`. Each is 0 outside a hit."""
        return 0

    def find_body(self) -> bool:
        """Read what the target is made of, and its hit points. False if it is nothing that can be harmed."""
        ctx, target = self.ctx, self.target
        get, hp = ctx.get, ctx.hit_points(target)
        traits = get(target, Traits)
        names = self.traits = _NO_TRAITS if traits is None else traits.names
        if hp is not None and "object" not in names:
            self.body = CREATURE
        elif (durability := get(target, Durability)) is not None:
            self.body, hp = OBJECT_WITH_DURABILITY, durability.points * ctx.settings.wear.per
        elif hp is not None:
            self.body = OBJECT_WITH_HP
        elif "object" in names:
            self.body, hp = BARE_OBJECT, int(get(target, Dead) is None)
        else:
            return False
        self.hp = hp
        if hp and (get(target, Dead) is not None or get(target, Dying) is not None):
            ctx.remove(target, Dead)
            ctx.remove(target, Dying)
        return True

    def resize(self) -> None:
        """What the target holds has changed, so its maximum may have, and its hit points with that."""
        if self.ctx.exists(self.target):
            growth.resize(self.ctx, self.target)
            if self.body <= OBJECT_WITH_HP and (hp := self.ctx.hit_points(self.target)) is not None:
                self.hp = hp

    def set_hp(self, hp: Amount) -> None:
        self.hp = hp
        self.ctx.set_hit_points(self.target, hp)

    def own_armour(self) -> Armour | None:
        """The target's armour, ready to change."""
        self.armour = None  # drop this reference, or `own` would take the Armour for shared and search
        self.armour = self.ctx.own(self.target, Armour)
        return self.armour

    def explanation(self) -> Sequence[Note]:
        """The notes, for a game. No rule reads them."""
        return self.notes

    def note(self, key: str, *words: object) -> None:
        """Explain something that moved no number. The key names a template in the wording file."""
        self.notes.append((key, "", None, None) + words)

    def refuse(self, key: str, *words: object) -> Self:
        """The key names a reason in the wording file, and starts with the rule that refuses."""
        self.reason = Reason(key, *words)
        self.note(SAID, key.partition(".")[0], self.reason)
        return self


def look(act: ActState, held: Sequence[Holding] | None = None) -> bool:
    """Read the target afresh, since the game may have changed it. False if there is nothing there to harm.

    `held` is what it holds, if that has been listed already.
    """
    ctx, target = act.ctx, act.target
    if not ctx.exists(target) or not act.find_body():
        return False
    get = ctx.get
    if held is None:
        held = listed(ctx, target, act.concern)
    act.armour, act.held = get(target, Armour), held and worked_out(ctx, target, held, act.concern, act)
    if (held or get(target, Grown) is not None) and ctx.busy and growth.is_out_of_date(ctx, target, held):
        act.resize()
    return True


def begin(ctx: Context, target: int, source: int | None = None) -> ActState:
    """Start doing something to a target, which has to be there."""
    source = ctx.holds(source)
    act = ActState(ctx, target, source, actor=source)
    return act if look(act) else act.refuse(why_missing(ctx, target))


def begin_on_anything(ctx: Context, target: int, source: int | None = None) -> ActState:
    """Like `begin`, but it need have no hit points: a turret can still have actions, and be blessed."""
    act = ActState(ctx, target, ctx.holds(source))
    return act if ctx.exists(target) else act.refuse(why_missing(ctx, target))


def why_missing(ctx: Context, entity: int) -> str:
    """The key of the refusal, if it may just have vanished: in a tick, in a callback, or by a deferred deletion.

    Anywhere else a missing entity is the caller's mistake, so this raises.
    """
    there = ctx.exists(entity)
    if ctx.events.held or (not there and ctx.store.awaits_deletion(entity)):
        return "target.no_hit_points" if there else "target.gone"
    if not there:
        raise ScatheError(f"there is no entity {shown(entity)}")
    name = ctx.health.component.__name__
    raise ScatheError(
        f"entity {entity} has no {name} component and is no object; give it {name}, Durability or Traits('object')"
    )


def interrupt(ctx: Context, entity: int | None) -> None:
    """Being hurt, or doing anything else, ends a repair."""
    if entity is not None and (work := ctx.get(entity, Repairing)) is not None:
        ctx.remove(entity, Repairing)
        ctx.log.append(RepairStopped(entity if work.source is None else work.source, entity))

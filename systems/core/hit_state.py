"""The working state of a hit, which the built-in steps share. A game sees it only through `Hit`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal

from scathe.components import Damage, Effect, Modifier, Weapon
from scathe.components.decimals import Amount
from scathe.systems.core.act_state import ActState
from scathe.systems.core.context import Context
from scathe.systems.core.dice import Thrown
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holders import Holding
from scathe.systems.core.plan import ATTACK, PASSED, SPELL, TICK, Plan, Share
from scathe.systems.log.events import Damaged, Missed, Parried, Stopped


class HitState(ActState, eq=False, kw_only=True):
    plan: Plan
    # One for each of the plan's shares, as the steps have left it so far.
    amounts: list[Amount]

    # What was asked for.
    weapon: Weapon | None = None
    bonuses: Sequence[Modifier] = ()
    critical: bool = False
    # For an effect's damage: whether a critical hit brought it, and the traits of the weapon that it came with.
    rides_critical: bool = False
    weapon_traits: tuple[str, ...] = ()
    cause: str = ""
    call: str = ""
    aim: str = ""
    prefer: str = ""
    knockdown: bool = True
    feet: float = 0
    rolls: dict[object, Thrown] | None = None  # shared by the hits of a blast
    # If a status deals it, on its turn or by a trigger; and that status's or the weapon's own sentence for it.
    origin: Literal["", "tick", "trigger"] = ""
    sentence: str = ""
    # What the two held when it began.
    source_held: Sequence[Holding] = ()
    target_held: Sequence[Holding] | None = None

    # An attack's damage before formulas were filled in, and whether one of them asked if it is critical.
    written: Damage | None = None
    asked_critical: bool = False

    # What came of it.
    landed: bool = True
    missed: bool = False
    dealt: Amount = 0
    hp_lost: Amount = 0
    absorbed: Amount = 0
    resisted: Amount = 0
    added: Amount = 0
    reduced: Amount = 0
    shielded: Amount = 0
    felled: bool = False
    killed: bool = False
    destroyed: bool = False

    # How far it has got: the next stage, where that stage's events begin in the log, and the game's step now running.
    stage: int = 0
    over: bool = False
    mark: int = 0
    step: str = ""

    # What one step leaves for a later one.
    margin: int = 0  # how far the roll to hit beat dodge and guard
    rolled: Sequence[Amount] = ()  # the amounts before any defence
    faces: tuple[int, ...] = ()  # of the last damage dice
    exact: dict[int, Fraction] | None = None  # twinned shares in units, unrounded until something else changes them
    checks: Sequence[tuple[Share, bool, int]] = ()  # each share that had a save for half, if it passed, and the face
    may_wear_armour: bool = False  # it has met armour that can wear out
    at_armour: Sequence[Amount] = ()  # if so, the amounts as they reached it
    healing: Amount = 0
    hp_before: Amount | None = None
    doomed: bool = False  # it dies whatever its hit points
    shaken: bool = False  # it has lost its sanity for this hit
    started: tuple[str, ...] = ()  # the statuses that this hit has given
    later: tuple[tuple[str, Effect], ...] = ()  # effects for the status stage, each with its rule
    moments: Sequence[object] = ()  # in a tick: statuses that have started or ended, for the status stage
    scorch: float = 0  # wear on flammable pieces, for the durability stage

    # Its chain: the hits that it has set off, how many hits led to it, and what has fired in any of them.
    passed: list["HitState"] | None = None
    depth: int = 0
    fired: set[tuple[object, ...]] | None = None

    @property
    def got_through(self) -> bool:
        """Whether it has dealt anything. Like `standing`, this lets odds share a step between all amounts."""
        return self.dealt > 0

    @property
    def hurt(self) -> bool:
        """Whether it has taken any hit points."""
        return self.hp_lost > 0

    @property
    def brought_down(self) -> bool:
        """Whether it has taken the target's last hit points."""
        return not self.hp and self.hp_lost > 0

    def amount(self, shares: Sequence[Share]) -> Amount:
        total: Amount = 0
        for share in shares:
            total += self.amounts[share.index]
        return total

    def about_hit(self, name: str) -> Amount:
        if name == "dealt":
            return min(self.hp_lost, self.dealt)
        if name == "critical":
            self.asked_critical = True
            return int(self.critical)
        if name == "spell":
            return int(bool(self.plan.flags & SPELL))
        return int(bool(self.plan.flags & ATTACK) and (self.weapon is None or self.weapon.kind == "melee"))

    def set_damage(self, damage: Damage) -> None:
        """Change what it deals, before that is rolled."""
        self.plan = self.ctx.pipeline.plan(damage, self.plan.flags)
        self.amounts = [0] * len(self.plan.shares)

    def struck_with(self) -> tuple[str, ...]:
        """The traits, such as silver, of the weapon behind this damage."""
        return self.weapon.traits if self.weapon else self.weapon_traits

    def may_trigger(self) -> bool:
        """Whether the source or the target held any trigger when the hit began."""
        for held in (self.source_held, self.target_held or ()):
            for one in held:
                if one.status is not None and one.status.entry.triggers:
                    return True
        return False

    def dealing(self) -> list[Share]:
        """The shares that have any damage left."""
        return [share for share in self.plan.shares if self.amounts[share.index]]

    def change(self, share: Share, amount: Amount, key: str, *words: object) -> None:
        """Set one share's amount, and explain it."""
        self.notes.append((key, share.name, self.amounts[share.index], amount) + words)
        self.amounts[share.index] = amount
        if self.exact:
            self.exact.pop(share.index, None)

    def take_off(self, shares: Sequence[Share], most: Amount, key: str, *words: object) -> Amount:
        """Take up to this much off the shares, in order. Returns how much came off."""
        left = most
        for share in shares:
            if taken := min(left, self.amounts[share.index]):
                self.change(share, self.amounts[share.index] - taken, key, *words)
                left -= taken
        return most - left

    def multiply(self, share: Share, times: int, key: str, *words: object) -> None:
        """A twinned share stays exact, so that it is rounded only once, after resistance."""
        exact = self.exact.get(share.index) if self.exact else None
        self.change(share, self.amounts[share.index] * times, key, times, *words)
        if self.exact is not None and exact is not None:
            self.exact[share.index] = exact * times

    def divert(self, share: Share, amount: Amount, key: str, *words: object) -> None:
        """Whole points of this share go elsewhere, so its twins keep theirs, or a point would be rounded away."""
        for twins in self.plan.twinned:
            if self.exact and share in twins:
                for twin in twins:
                    self.exact.pop(twin.index, None)
        self.change(share, amount, key, *words)

    def pass_on(self, target: int, damage: Damage, source: int | None, cause: str) -> None:
        """Resolve a second hit together with this one. A hit that was passed on passes nothing on itself."""
        if not self.plan.flags & PASSED:
            hit = new_hit(self.ctx, target, source, damage, PASSED | self.plan.flags & SPELL)
            hit.cause, hit.weapon_traits = cause, self.struck_with() if source == self.source else ()
            hit.set_damage(damage.filled(Scope(self.ctx, source, target, hit).work_out))
            self.adopt(hit)

    def aside(self, target: int, source: int | None) -> "HitState":
        """For one of its effects that has another target or source. It is of this class, which odds may be watching."""
        return type(self)(self.ctx, target, source, actor=self.actor, plan=self.plan, amounts=[])

    def adopt(self, hit: "HitState") -> None:
        """Make another hit part of this one's chain."""
        self.passed = self.passed or []
        self.passed.append(hit)
        hit.follow(self)

    def follow(self, earlier: "HitState") -> None:
        """Share the record of what has fired with the hit that led to this one."""
        earlier.fired = set() if earlier.fired is None else earlier.fired
        self.depth, self.fired, self.actor = earlier.depth + 1, earlier.fired, earlier.actor

    def first_time(self, *what: object) -> bool:
        """Whether this has not yet fired anywhere in the chain. From now on it has."""
        self.fired = set() if self.fired is None else self.fired
        new = what not in self.fired
        self.fired.add(what)
        return new

    def add_stack(self, timer: object) -> None:
        """Note a separate stack that is given in this chain to one who had the status already."""
        self.first_time("stack", id(timer))

    def has_added(self, timer: object) -> bool:
        return self.fired is not None and ("stack", id(timer)) in self.fired

    def chain(self) -> Iterator["HitState"]:
        """This hit, and every one that it has led to."""
        yield self
        for hit in self.passed or ():
            yield from hit.chain()

    def lose_more(self, points: Amount) -> None:
        """Count hit points that went, or came back, after the hit's event was logged."""
        self.hp_lost = max(0, self.hp_lost + points)
        if event := self.damaged():
            event.hp_lost = self.hp_lost

    def damaged(self) -> Damaged | None:
        """Its event, once that is logged."""
        for event in self.ctx.log[self.mark :]:
            if isinstance(event, Damaged) and event.notes is self.notes:
                return event
        return None

    def end(self) -> None:
        """It does not land, and no more steps run."""
        self.over, self.landed = True, False

    def miss(self, *, parried: bool = False) -> bool:
        self.end()
        self.missed = True
        weapon, sentence = (self.weapon.name, self.weapon.misses) if self.weapon else ("", "")
        self.ctx.log.append((Parried if parried else Missed)(self.target, self.source, self.notes, weapon, sentence))
        return True

    def stop(self) -> None:
        """End a hit that has been refused after it began."""
        self.end()
        self.ctx.log.append(Stopped(self.target, self.source, self.notes, self.reason))


def new_hit(ctx: Context, target: int, source: int | None, damage: Damage, flags: int) -> HitState:
    plan = ctx.pipeline.plan(damage, flags)
    return HitState(ctx, target, source, None if flags & TICK else source, plan=plan, amounts=[0] * len(plan.shares))


def spared_by(act: ActState, share: Share) -> tuple[str, str] | None:
    """The rule by which this type does nothing to the target, and the key of the reason."""
    if act.body and not share.type.entry.physical and not share.type.entry.harms_objects:
        return "wear", "is.object"
    for name, rule in share.rules.items():
        if rule.spares and (why := rule.spares(act, share)):
            return name, why
    return None


def healed_by(act: ActState, share: Share) -> str:
    """The rule by which this type heals the target, if there is one."""
    healing = (name for name, rule in share.rules.items() if rule.heals and rule.heals(act, share))
    return "" if spared_by(act, share) else next(healing, "")


def only_heals(hit: HitState) -> bool:
    return all(healed_by(hit, share) for share in hit.plan.shares)

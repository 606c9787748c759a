"""What an action is worth to one fighter as the fight stands: whom it would touch, and how much each matters."""

import math
from collections.abc import Iterator
from functools import cached_property

from scathe.game.encounter.ai import utility
from scathe.game.encounter.ai.census import census_of
from scathe.game.encounter.ai.choices import Choice, conducted, outcomes_of, repertoire_of
from scathe.game.encounter.ai.orders import NO_ORDERS, is_stalled, orders_for
from scathe.game.encounter.ai.profiles import Profile, profile_of, with_health
from scathe.game.encounter.ai.trials import TURNS, Bystander, Outcome, Script, trial
from scathe.game.encounter.ai.utility import LAST_RESORT, Subject
from scathe.game.encounter.ai.walking import nearest
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell, distance
from scathe.game.encounter.state import Fighter
from scathe.game.encounter.tiles import TILES

# A multiplier on what can wait, such as attacking a lurker. It puts that behind anything else that is useful.
UNHURRIED = 0.001
# How many bursts in a row it foresees.
_CHAIN = 2
_Affected = list[tuple[Fighter, Outcome]]


class Scorer:
    """A new one is made for each go."""

    def __init__(self, field: Field, me: Fighter) -> None:
        self.field, self.me, self.profile = field, me, profile_of(field, me)
        self.census = census = census_of(field, me.side)
        self.balance = census.balance
        self.orders = orders_for(field, me, census) if field.scene.goals else NO_ORDERS
        # The player's fighters, if it is their ally. It then leaves it to them to lead the way.
        self.leaders = [] if me.player else census.players

    @cached_property
    def foe(self) -> Fighter | None:
        """The nearest enemy who is awake."""
        return next((one for one in nearest(self.field, self.me, self.census.enemies) if not one.lurks), None)

    @cached_property
    def is_under_attack(self) -> bool:
        field, awake = self.field, (one for one in self.census.enemies if not one.lurks)
        return any(field.reaches(one.at, self.me.at, _reach(field, one)) for one in awake)

    @property
    def cannot_wait(self) -> bool:
        return is_stalled(self.field) or self.is_under_attack

    def worth(self, choice: Choice, target: Fighter) -> float:
        """Of one use on one target. It risks no friend's fall, nor its own, while there is any point in waiting."""
        gain, loss, may_fall = self.weigh(choice, target)
        if blood := choice.action.cost.get("hp"):
            loss += self.balance.harm_rate * max(0, self.field.number(self.me.id, blood))
        if target.side == self.me.side:
            return gain - loss
        if may_fall:
            must_risk_it = self.cannot_wait if may_fall == [self.me] else is_stalled(self.field)
            if not must_risk_it:
                return 0
        return max(gain - loss, gain * LAST_RESORT)

    def weigh(self, choice: Choice, target: Fighter) -> tuple[float, float, list[Fighter]]:
        """The good that it does with all that it sets off, the harm, and the friends whom it may bring down."""
        field, affected = self.field, self._affected(choice, target)
        values, may_fall = [], []
        for one, outcome in affected:
            if outcome.matters:
                values.append(self.value(one, outcome))
                if one.side == self.me.side and max(outcome.losses, default=0) >= field.hit_points(one.id)[0] > 0:
                    may_fall.append(one)
        if field.grid.tiles[target.at].flammable and not choice.area and (fire := affected[0][1].fire):
            values.append(fire * self.blaze(target.at))
        return sum([one for one in values if one > 0]), -sum([one for one in values if one < 0]), may_fall

    def value(self, one: Fighter, outcome: Outcome) -> float:
        """Of an outcome for one fighter or object. It is negative where it is bad for our side."""
        field, orders = self.field, self.orders
        subject = Subject(profile_of(field, one), *field.hit_points(one.id))
        if one.side == self.me.side:
            lasts = outcome.later or outcome.statuses
            rival = profile_of(field, self.foe).baseline if lasts and self.foe else None
            turns = self._goes_ahead(one, subject.hp, outcome) if lasts else range(0)
            return utility.for_friend(self.balance, outcome, subject, rival, turns) * orders.care(one)
        if one.lurks and self.leaders:
            return -subject.max_hp
        is_stranded = outcome.roots and not can_strike(field, one, _reach(field, one))
        value = utility.against_enemy(self.balance, outcome, subject, self.profile.baseline, is_stranded)
        return value * orders.weight(one) * (UNHURRIED if one.lurks else 1)

    def _goes_ahead(self, friend: Fighter, hp: float, outcome: Outcome) -> range:
        """The turns in which a change to a friend's statuses matters: from contact until it or the enemy falls."""
        field, first, last = self.field, 0, float(TURNS)
        if self.foe:
            first = self.turns_to_contact(friend, self.foe)
            last = min(TURNS, self.turns_left(hp + outcome.cover, self.foe)) - (friend is self.me)
        if outcome.ends_status:  # which might soon have run out anyway
            left = field.engine.statuses(field.entities[friend.id], unit="turns")
            ended = (name for (name, _), chance in outcome.statuses.items() if chance < 0)
            last = min(last, max((left.get(name) or TURNS for name in ended), default=TURNS))
        return range(first, math.floor(last + 0.5))

    def turns_left(self, toughness: float, foe: Fighter) -> float:
        """Until this foe or a friend with this toughness is likely to fall, the present turn included."""
        balance = self.balance
        return max(1, min(self.field.hit_points(foe.id)[0] / balance.on_enemy, toughness / balance.on_friend))

    def turns_to_contact(self, friend: Fighter, foe: Fighter) -> int:
        """The whole turns of walking before one of the two can attack the other."""
        reach = max(_reach(self.field, friend), _reach(self.field, foe))
        return max(0, distance(friend.at, foe.at) - reach) // self.field.stride

    def blaze(self, cell: Cell) -> float:
        """The value of setting fire to the oil slick at this cell, for those who stand in it."""
        field = self.field
        slick, flames = field.grid.patch(cell), TILES[field.grid.tiles[cell].becomes]
        caught = (one for one in field.standing if one.at in slick)
        return sum(self.value(one, trial(field.setup, (flames,), (profile_of(field, one),))[0]) for one in caught)

    def _affected(self, choice: Choice, target: Fighter) -> _Affected:
        """The outcome for the target, and then for everyone else whom the action may touch."""
        field, me = self.field, self.me
        actor, victim = self.profile, profile_of(field, target)
        if choice.depends_on_health:
            actor, victim = with_health(field, me, actor), with_health(field, target, victim)
        if not choice.is_attack:
            victim = victim.unprotected
        if target is me:
            cast: tuple[Profile, ...] = (victim,)
            leads = [(me, trial(field.setup, choice.script, cast)[0])]
        else:
            cast = actor.unprotected, victim
            leads = list(zip((me, target), outcomes_of(field.setup, choice, actor, victim), strict=True))
        affected = leads[::-1]
        if leads[0][1].burst or leads[-1][1].burst:
            affected += self._bursts(choice.script, cast, leads)
        may_spread = target is not me and (field.grid.tiles[target.at].conducts or field.conductors)
        if may_spread and field.touching(target) and conducted(field.setup, choice, victim.creature).matters:
            for one in field.circuit(target)[1:]:
                touching = Bystander(profile_of(field, one), 1, 0)
                affected.append((one, trial(field.setup, choice.script, cast, (touching,))[2]))
        return affected

    def _bursts(self, script: Script, cast: tuple[Profile, ...], leads: _Affected) -> Iterator[tuple[Fighter, Outcome]]:
        """Each bystander is tried alone, or with just those whose bursts lead to it, so that the same trials recur."""
        field = self.field
        bursts: list[tuple[Fighter, int, int, tuple[Bystander, ...]]] = [
            (one, index, outcome.burst, ()) for index, (one, outcome) in enumerate(leads) if outcome.burst
        ]
        owners = [one for one, *_ in bursts]
        for owner, index, cells, chain in bursts:
            for one in field.in_sight(owner.at, cells):
                if one is owner or (chain and one in owners):
                    continue
                link = Bystander(profile_of(field, one), index, distance(owner.at, one.at), one.side == owner.side)
                outcome = trial(field.setup, script, cast, (*chain, link))[-1]
                yield one, outcome
                if outcome.burst and one not in owners and len(chain) + 1 < _CHAIN:
                    owners.append(one)
                    bursts.append((one, len(cast) + len(chain), outcome.burst, (*chain, link)))


def _reach(field: Field, one: Fighter) -> int:
    return repertoire_of(field.creatures[one.id]).reach


def can_strike(field: Field, one: Fighter, reach: int) -> bool:
    """Whether it can see an enemy within this reach."""
    return any(other.side != one.side and field.grid.sees(one.at, other.at) for other in field.near(one.at, reach))

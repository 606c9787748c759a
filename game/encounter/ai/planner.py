"""What a fighter does when no one commands it. It depends only on the state of the fight.

A candidate is an option and a place to use it from. Its score is the option's worth for each turn that it takes, the
walk included, less the harm of standing in that place. The best candidate wins, and its first step is the command.
"""

import math
from functools import cached_property

from msgspec.structs import replace

from scathe.game.encounter.ai import attacks, mana, support, walking
from scathe.game.encounter.ai.choices import fighting_range, reach_of, ready_repertoire
from scathe.game.encounter.ai.danger import Danger
from scathe.game.encounter.ai.option import WAIT, Option, uses_left
from scathe.game.encounter.ai.places import Place, Places
from scathe.game.encounter.ai.profiles import profile_of
from scathe.game.encounter.ai.scorer import UNHURRIED, Scorer, can_strike
from scathe.game.encounter.commands import Action, Strike
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import distance
from scathe.game.encounter.play.actions import covered
from scathe.game.encounter.play.dispatch import why_not
from scathe.game.encounter.state import Fighter

# With an enemy in reach, it looks further only while its best score is below this share of its usual damage.
_CONTENT = 0.25
# A walk to an enemy who will not come is spread over the attacks that follow, up to this many.
_MOST_ATTACKS = 12
# The worth of reaching a cell that wins the fight.
_VICTORY = 1e9
# With nothing else to do, an ally stays within this many cells of the player.
_AT_HEEL = 2


def choose(field: Field, me: Fighter) -> Action:
    if me.lurks and not field.spots_enemy(me):
        return WAIT
    command = _Planner(field, me).best()
    return _called_shot(field, me, command) if type(command) is Strike and field.rules.on.called_shot else command


class _Planner:
    def __init__(self, field: Field, me: Fighter) -> None:
        self.field, self.me, self.scorer, self.ready = field, me, Scorer(field, me), ready_repertoire(field, me)
        self.danger, self.points_a_turn = Danger(self.scorer), field.action_points(me) or field.stride
        # The best candidate so far.
        self.command: Action = WAIT
        self.score = -math.inf

    def best(self) -> Action:
        """Options come in three batches only to save time. A later one is skipped if it is unlikely to win."""
        field, me, scorer, ready = self.field, self.me, self.scorer, self.ready
        reach = max([0, *(reach_of(field, me, one) for one in ready.attacks)]) if field.reads else ready.reach
        near = field.near(me.at, reach or 1)
        targets = attacks.targets(scorer, near)
        if options := self._nearby_options(near, targets):
            self._compare(options)
        usual, wards = scorer.balance.our_damage[scorer.profile.kind], scorer.orders.wards
        is_content = targets and self.score >= _CONTENT * usual and not wards
        if not is_content and not self._holds():
            if not wards and (march := walking.march(field, me, reach)):
                for place in self.places.along(*march):
                    self._weigh(Option(WAIT, usual, 0, me.at, 0), place)
            else:
                self._compare(attacks.chases(scorer, ready, targets))
        if self.score <= 0 and (scorer.leaders or self.danger.is_anywhere or ready.awaited):
            self._compare(self._idle_options())
        return self.command

    def _nearby_options(self, near: list[Fighter], targets: list[Fighter]) -> list[Option]:
        field, me, scorer, ready = self.field, self.me, self.scorer, self.ready
        options = support.first_aid(scorer, near)
        for target in targets:
            options += attacks.on(scorer, ready, target)
        if ready.areas:
            options += attacks.areas(scorer, ready)
        if field.grid.flammable:
            options += attacks.kindlings(scorer, ready)
        if ready.support:
            options += support.spells_and_aids(scorer, ready)
        if me.pack and not scorer.profile.armour:
            options += support.spare_armour(scorer)
        if field.smiths:
            options += support.repairs(scorer)
        for cell in scorer.orders.cells:
            options.append(Option(WAIT, _VICTORY, 0, cell, int(cell in field.blockers)))
        return options

    def _idle_options(self) -> list[Option]:
        """In order of worth: getting ready to attack, keeping up with the player, and waiting out of harm's way."""
        me, scorer = self.me, self.scorer
        may_flee = self.danger.hazard(me.at) or scorer.balance.has_auras
        return [
            *attacks.stalking(scorer, self.ready),
            *(Option(WAIT, UNHURRIED**2, 0, one.at, _AT_HEEL) for one in scorer.leaders[:1]),
            Option(WAIT, UNHURRIED**3, 0, me.at, self.field.move_range(me) if may_flee else 0),
        ]

    def _compare(self, options: list[Option]) -> None:
        """Try the most promising first, by its score after a straight walk in no danger. Most then need no route."""
        at, ranked = self.me.at, []
        for index, option in enumerate(options):
            if option.worth > 0:
                steps = distance(at, option.goal) - option.reach
                ceiling = self._rate(option, option.worth, steps / self._uses_ahead(option) if steps > 0 else 0)
                ranked.append((-math.inf if option.is_positional else -ceiling, index))
        for ceiling, index in sorted(ranked):
            if -ceiling <= self.score:
                break
            self._try_places(options[index])

    def _try_places(self, option: Option) -> None:
        """The obvious place is where it stands, or on the shortest way. If that is harmful, it tries all the others."""
        me, danger = self.me, self.danger
        if is_in_reach := self.field.reaches(me.at, option.goal, option.reach):
            places = [Place(me.at, 0, option.command)]
        elif option.target and option.target.side != me.side and self._holds():
            return
        else:
            places = self.places.towards(option.goal, option.reach)
        for place in places:
            self._weigh(option, place)
        if option.is_positional or (danger.is_anywhere and any(danger.is_in(place.cell) for place in places)):
            # One that keeps stepping aside never strikes, so the steps since its last attack count against it.
            sunk = me.moved if is_in_reach and option.choice else 0
            for place in self.places.around(option):
                self._weigh(option, place, sunk)

    def _weigh(self, option: Option, place: Place, sunk_steps: int = 0) -> None:
        """The one comparison."""
        enters_burst = option.burst and place.steps and distance(place.cell, option.goal) <= option.burst
        may_differ = option.is_positional or enters_burst
        is_judged_there = may_differ and self.field.reaches(place.cell, option.goal, option.reach)
        worth = self._worth_from(option, place) if is_judged_there else option.worth
        if worth <= 0:
            return
        if self.ready.paid and option.choice:
            worth = mana.net_worth(self.scorer, self.ready, option.choice, worth)
        steps: float = place.steps + sunk_steps
        if steps and option.choice and option.target and option.target.side != self.me.side:
            steps = self._steps_to_enemy(option, option.target, steps)
        score = self._rate(option, worth, steps)
        if self.danger.is_anywhere:
            # Exposure is taken off in such a way that fighting in it still beats doing nothing.
            score /= 1 + self.danger.exposure(place.cell) / score
            score -= self.danger.hazard(place.cell) + place.toll
        if score > self.score and (is_judged_there or self._is_allowed(option, anywhere=place.steps > 0)):
            self.command, self.score = place.command, score

    def _rate(self, option: Option, worth: float, steps: float) -> float:
        """Worth for each turn."""
        walk = steps and steps * self.field.step_cost(self.me)
        return worth * self.points_a_turn / ((option.cost or self.points_a_turn) + walk)

    def _uses_ahead(self, option: Option) -> float:
        """How many times it can expect to use an attack before the target falls."""
        field, target, choice = self.field, option.target, option.choice
        if not target or not choice or target.side == self.me.side or target.lurks or choice.has_to_wait:
            return 1
        needed = field.hit_points(target.id)[0] / max(option.worth, self.scorer.balance.on_enemy)
        return 1 if needed <= 1 else max(1, min(needed, uses_left(field, self.me, choice), _MOST_ATTACKS))

    def _steps_to_enemy(self, option: Option, enemy: Fighter, steps: float) -> float:
        """What a walk counts as. To one who stays put, it is spread over the attacks that follow.

        One who has no good attack from where it stands will come by itself, so each step also costs one of its own.
        """
        field, creatures = self.field, self.field.creatures
        reach = fighting_range(field.setup, creatures[enemy.id], creatures[self.me.id])
        stays_put = enemy.lurks or can_strike(field, enemy, reach) or field.rooted(enemy)
        return steps / self._uses_ahead(option) if stays_put else 2 * steps

    def _worth_from(self, option: Option, place: Place) -> float:
        field, me, scorer, profile = self.field, self.me, self.scorer, self.scorer.profile
        assert option.choice and option.target
        with field.supposing(me, place.cell, place.steps):
            scorer.profile = profile_of(field, me)
            worth = attacks.worth_of(scorer, option.choice, option.target)
            scorer.profile = profile
            return worth if worth > 0 and self._is_allowed(option, anywhere=False) else 0

    def _is_allowed(self, option: Option, *, anywhere: bool) -> bool:
        """Asking the engine is slow, so it is asked only about a candidate that would otherwise be the best so far."""
        is_sure = option.choice and option.choice.is_plain and (not option.target or option.target.blocks)
        return bool(
            option.command is WAIT or is_sure or not why_not(self.field, self.me, option.command, anywhere=anywhere)
        )

    def _holds(self) -> bool:
        """Whether it waits for the enemy to come. One whose orders are to hold does, until it is attacked."""
        return self.scorer.orders.holds and not self.scorer.is_under_attack

    @cached_property
    def places(self) -> Places:
        return Places(self.danger, self.ready)


def _called_shot(field: Field, me: Fighter, strike: Strike) -> Strike:
    """A helpless enemy is hard to miss, so aim at the part that would slow it most."""
    target = field.state.fighters[strike.target - 1]
    if field.action_points(target) or target.side in ("", me.side) or covered(field, me, strike):
        return strike
    parts = field.creatures[target.id].parts
    return replace(strike, aim=min(parts, key=lambda part: parts[part].entry.speed, default=""))

"""The options that a fighter has against its enemies."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from scathe.game.encounter.ai import walking
from scathe.game.encounter.ai.aiming import Aimer
from scathe.game.encounter.ai.census import Balance
from scathe.game.encounter.ai.choices import Choice, Repertoire, conducted, has_fire, may_help, outcomes_of, reach_of
from scathe.game.encounter.ai.option import WAIT, WASTEFUL, Option, is_running_out
from scathe.game.encounter.ai.orders import NO_ORDERS
from scathe.game.encounter.ai.profiles import Profile, profile_of
from scathe.game.encounter.ai.scorer import UNHURRIED, Scorer
from scathe.game.encounter.ai.trials import Outcome
from scathe.game.encounter.ai.utility import LAST_RESORT, Subject, against_enemy
from scathe.game.encounter.commands import Kindle, Strike
from scathe.game.encounter.grid import distance
from scathe.game.encounter.play.actions import deals_fire
from scathe.game.encounter.state import Fighter

# How many enemies it weighs up within its reach, and at how many friends it may aim an area.
_IN_REACH, _FRIENDS = 6, 4


def targets(scorer: Scorer, near: list[Fighter]) -> list[Fighter]:
    """The first few enemies in sight among those who are near, and those whom its goals name."""
    field, me, found = scorer.field, scorer.me, []
    for one in near:
        if one.side != me.side and field.grid.sees(me.at, one.at):
            found.append(one)
            if len(found) == _IN_REACH:
                break
    return found + [one for one in scorer.orders.quarry if one not in found] if scorer.orders.quarry else found


def on(scorer: Scorer, ready: Repertoire, target: Fighter) -> list[Option]:
    """Its attacks on one target. An area is aimed straight at it, and `areas` looks for better aims."""
    field, me, victim, found, rest = scorer.field, scorer.me, profile_of(scorer.field, target), [], ready.attacks
    may_spread = field.conductors or (field.grid.acts and field.grid.tiles[target.at].acts)
    if scorer.orders is NO_ORDERS and not (may_spread or target.lurks or field.reads):
        attacker = scorer.profile.unprotected, scorer.profile.baseline
        simple, rest = _simple_attacks(scorer.balance, ready, *attacker, victim, *field.hit_points(target.id))
        for choice, worth in simple:
            command = choice.aimed_at(target.id)
            found.append(Option(command, worth, choice.cost, target.at, choice.reach, target, choice))
    for choice in rest:
        worth, reach = worth_of(scorer, choice, target), reach_of(field, me, choice)
        burst = 0 if choice.area else outcomes_of(field.setup, choice, scorer.profile, victim)[1].burst
        is_positional = choice.depends_on_place or distance(me.at, target.at) <= burst < reach
        if worth > 0 or is_positional:
            command, worth = choice.aimed_at(target.id), max(worth, UNHURRIED**2)
            found.append(Option(command, worth, choice.cost, target.at, reach, target, choice, is_positional, burst))
    return found


@lru_cache(maxsize=50_000)
def _simple_attacks(
    balance: Balance, ready: Repertoire, actor: Profile, rival: Profile, victim: Profile, hp: float, max_hp: float
) -> tuple[list[tuple[Choice, float]], list[Choice]]:
    """Most attacks touch only their target, so their worth can be cached. Returns those with it, and then the rest."""
    simple, rest = [], []
    for choice in ready.attacks:
        on_actor, on_target = outcomes_of(balance.setup, choice, actor, victim)
        touches_others = on_actor.matters or on_actor.burst or on_target.burst or choice.area
        may_be_kept = choice.action.cost or (choice.runs_out and _forgone(balance, actor, on_target, hp))
        if touches_others or may_be_kept or on_target.roots or not choice.is_plain:
            rest.append(choice)
        elif (worth := against_enemy(balance, on_target, Subject(victim, hp, max_hp), rival, False)) > 0:
            simple.append((choice, worth))
    # A worse attack is of use only if it reaches further.
    best: list[tuple[Choice, float]] = []
    for choice, worth in sorted(simple, key=lambda entry: -entry[1] / entry[0].cost):
        if not best or choice.reach > best[-1][0].reach:
            best.append((choice, worth))
    return best, rest


def worth_of(scorer: Scorer, choice: Choice, target: Fighter) -> float:
    field, me = scorer.field, scorer.me
    if choice.parts:
        return sum(worth_of(scorer, part, target) for part in choice.parts)
    if choice.area and field.reaches(me.at, target.at, reach_of(field, me, choice)):
        worth = Aimer(scorer, choice).worth(target.at)
    else:
        worth = scorer.worth(choice, target)
    if choice.runs_out and not choice.area and len(scorer.census.enemies) > 1:
        outcome = outcomes_of(field.setup, choice, scorer.profile, profile_of(field, target))[1]
        may_spread = field.grid.acts and conducted(field.setup, choice, field.creatures[target.id]).matters
        best_use = math.inf if may_spread else scorer.balance.toughest
        forgone = _forgone(scorer.balance, scorer.profile, outcome, field.hit_points(target.id)[0], best_use)
        if forgone and is_running_out(field, me, choice):
            return max(worth - forgone, worth * LAST_RESORT * scorer.cannot_wait)
    return worth


def _forgone(balance: Balance, actor: Profile, outcome: Outcome, hp: float, best_use: float = math.inf) -> float:
    """If a use would be overkill, what it could add to the usual damage if kept for `best_use` hit points."""
    blows = [(loss, chance) for loss, chance in outcome.losses.items() if loss < math.inf]
    useful, later = (sum(chance * min(loss, most) for loss, chance in blows) for most in (hp, best_use))
    return max(0, later - balance.our_damage[actor.kind]) if useful < WASTEFUL * later else 0


def areas(scorer: Scorer, ready: Repertoire) -> Iterator[Option]:
    """Each good aim for each area, from where it stands."""
    field, me = scorer.field, scorer.me
    for choice in ready.areas:
        aimer = Aimer(scorer, choice)
        marks = scorer.orders.quarry + [one for one in aimer.near if one.side != me.side][:_IN_REACH]
        friends = [one for one in aimer.near if one.side == me.side][:_FRIENDS]
        marks += [one for one in friends if may_help(field.setup, choice, field.creatures[one.id])]
        for mark, aim in aimer.aims(marks):
            if (worth := aimer.worth(aim)) > 0:
                command = choice.aimed_at(mark.id, None if aim == mark.at else aim)
                yield Option(command, worth, choice.cost, me.at, 0, mark, choice)


def kindlings(scorer: Scorer, ready: Repertoire) -> Iterator[Option]:
    """Lighting oil for the sake of those in it, or with nothing better to do, so that it is burnt off and safe."""
    field, me, grid = scorer.field, scorer.me, scorer.field.grid
    if not has_fire(field.setup, field.creatures[me.id]):
        return
    for choice in ready.attacks:
        strike, reach = choice.command, reach_of(field, me, choice)
        if isinstance(strike, Strike) and not strike.routine and not choice.area and deals_fire(field, me, strike):
            oil = [cell for cell in grid.around(me.at, reach) if grid.tiles[cell].flammable and grid.sees(me.at, cell)]
            for cell in {grid.patch(cell): cell for cell in reversed(oil)}.values():
                worth = scorer.blaze(cell) + (0 if choice.runs_out or scorer.leaders else UNHURRIED**2)
                yield Option(Kindle(cell, strike.arm, strike.mode), worth, choice.cost, me.at, 0)


def chases(scorer: Scorer, ready: Repertoire, seen: list[Fighter]) -> list[Option]:
    """Attacks on the nearest other enemy that it can harm and get at, and on the next if there is a choice to make."""
    field, me, found = scorer.field, scorer.me, list[Option]()
    for enemy in _awake_first(walking.nearest(field, me, scorer.census.enemies)):
        if enemy in seen:
            continue
        if found and enemy.lurks:
            break
        options = [one for one in on(scorer, ready, enemy) if walking.can_get_at(field, me, enemy.at, one.reach)]
        if options:
            # From afar either lies the same way, and in a crowd a second route is slow to find.
            is_close = len(field.standing) <= walking.MANY and distance(me.at, enemy.at) <= field.stride
            if found or not (is_close or scorer.orders.wards):
                return found + options
            found = options
    return found


def _awake_first(enemies: Iterable[Fighter]) -> Iterator[Fighter]:
    lurkers = []
    for one in enemies:
        if one.lurks:
            lurkers.append(one)
        else:
            yield one
    yield from lurkers


def stalking(scorer: Scorer, ready: Repertoire) -> Iterator[Option]:
    """Getting into reach for an attack that cannot be made yet, or up close for an area that has friends in its way."""
    field, me = scorer.field, scorer.me
    for choice in ready.awaited:
        is_blocked = choice.area and any(one.command == choice.command for one in ready.areas)
        reach = 1 if is_blocked else max(1, reach_of(field, me, choice))
        for enemy in islice(walking.nearest(field, me, scorer.census.enemies), _IN_REACH):
            yield Option(WAIT, UNHURRIED * scorer.worth(choice, enemy), 0, enemy.at, reach, enemy)

"""What an outcome is worth, in hit points taken from an enemy. These depend only on their arguments."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from scathe.components.numbers import NUMBERS
from scathe.game.encounter.ai.census import Balance
from scathe.game.encounter.ai.choices import damage_per_turn
from scathe.game.encounter.ai.profiles import Profile
from scathe.game.encounter.ai.trials import TURNS, Outcome, stats_of
from scathe.game.encounter.scratch import Setup

# Bringing an enemy down is worth this share of its full hit points as a bonus. For a friend, the whole of them is lost.
_KILL = 0.25
# Getting a friend back on its feet is worth this share of its full hit points.
_REVIVAL = 0.5
# Healing counts in full once this share of a friend's hit points is gone, and for less before that.
_URGENT = 0.6
# What should come later, as from a status, counts for this share, since plans go wrong and a blow is struck now.
FORESEEN = 0.6
# An attack keeps this share of its worth whatever it sets off, or the AI would stand idle before thorns or a rage.
LAST_RESORT = 0.05


class Subject(NamedTuple):
    """The one to whom an outcome happens, with its real hit points."""

    profile: Profile
    hp: float
    max_hp: float


@lru_cache(maxsize=50_000)
def against_enemy(balance: Balance, outcome: Outcome, enemy: Subject, rival: Profile, is_stranded: bool) -> float:
    """Its statuses are judged by a duel with `rival`. If it `is_stranded`, it must move before it can attack."""
    profile, hp, max_hp = enemy
    value = _harm(outcome, hp, hp + _KILL * max_hp) - _healing(outcome, max_hp - hp)
    if profile.creature.rules.on.destruction:  # overkill may then leave a healer no one to revive
        value += sum(chance * min(loss - hp, balance.revival) for loss, chance in outcome.losses.items() if loss > hp)
    # At this rate, wearing through its cover and then its hit points comes to the same as going straight for them.
    value += outcome.wear * hp / (hp + outcome.cover or 1)
    # What comes later counts only for as long as the enemy is likely to last.
    life = (hp + outcome.cover) / balance.on_enemy
    value += FORESEEN * min(outcome.later * min(1, life / TURNS), max(0, hp - outcome.mean))
    for status, chance in outcome.statuses.items() if not profile.creature.is_object else ():
        effect = _effect_of(balance.setup, status, profile, rival, is_stranded)
        turns = min(outcome.lasts.get(status, TURNS), effect.most_turns, life)
        # The first of those turns is over before the attacker can strike again.
        value += FORESEEN * chance * (effect.takes * max(0, turns - 1) - effect.deals * turns * balance.help_rate)
    if outcome.struck > 0:  # one that heals or rages when it is hurt still has to be hit
        value = max(value, LAST_RESORT * min(outcome.struck, hp))
    # The wounded and the dangerous come first.
    return value * (2 - hp / max_hp) * balance.priority.get(profile.kind, 1)


def for_friend(balance: Balance, outcome: Outcome, friend: Subject, rival: Profile | None, turns: range) -> float:
    """Its statuses are judged by a duel with `rival`, in which it fights for the goes in `turns`."""
    profile, hp, max_hp = friend
    # The hit points that it is better off by, and those that it will deal on top of what it would have.
    saved, dealt = outcome.revived * _REVIVAL * max_hp, 0.0
    saved += _healing(outcome, max_hp - hp) * min(1, (1 - hp / max_hp) / _URGENT)
    saved -= _harm(outcome, hp, hp + max_hp) + outcome.wear if hp else 0
    # Healing over time can only restore what is missing, and a cure can only save what is left.
    is_regeneration = outcome.lasts and not outcome.ends_status
    saved += min(-outcome.later, max_hp - hp if is_regeneration else hp) * turns.stop / TURNS
    for status, chance in outcome.statuses.items():
        if rival:
            effect = _effect_of(balance.setup, status, profile, rival, False)
            goes: float = max(0, min(outcome.lasts.get(status, TURNS), effect.most_turns, turns.stop) - turns.start)
            goes *= FORESEEN
            saved, dealt = saved - chance * goes * effect.takes, dealt + chance * goes * effect.deals
    return dealt + saved * (balance.help_rate if saved > 0 else balance.harm_rate)


def _harm(outcome: Outcome, hp: float, fall: float) -> float:
    """The hit points that an outcome takes at once from one who has `hp`. Losing them all counts as `fall`."""
    return sum([chance * (loss if loss < hp else fall) for loss, chance in outcome.losses.items() if loss > 0])


def _healing(outcome: Outcome, missing: float) -> float:
    return sum([chance * min(-loss, missing) for loss, chance in outcome.losses.items() if loss < 0])


class _Effect(NamedTuple):
    """How much more damage a status makes its holder deal and take in a turn, and for how long at most."""

    deals: float
    takes: float
    most_turns: float


@lru_cache(maxsize=50_000)
def _effect_of(
    setup: Setup | None, status: tuple[str, int], holder: Profile, rival: Profile, is_stranded: bool
) -> _Effect:
    entry = holder.creature.rules.status(status[0]).entry
    if entry.tick and not entry.triggers and not any(getattr(entry, name) for name in NUMBERS):
        return _Effect(0, 0, 0)  # its ticks are counted already, and trials would find nothing more
    fewer_stacks = tuple(one for one in holder.statuses if one[0] == status[0] and one != status)
    before, after = (replace(holder.baseline, statuses=some) for some in (fewer_stacks, (status,)))
    stats, taken, turns = stats_of(setup, after), damage_per_turn(setup, rival, before), float(TURNS)
    if stats.absorbs and taken:
        turns = max(1, stats.absorbs / taken)
    if entry.sleep and not holder.creature.rules.on.sleep:  # the next blow ends it
        turns = 1
    deals = 0 if is_stranded and not stats.can_move else damage_per_turn(setup, after, rival)
    return _Effect(deals - damage_per_turn(setup, before, rival), damage_per_turn(setup, rival, after) - taken, turns)

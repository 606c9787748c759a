"""The options that a fighter has to look after itself and its friends."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from scathe import Armour, Burning, Repairing, Wound
from scathe.components import Injury
from scathe.game.encounter import internals
from scathe.game.encounter.ai import walking
from scathe.game.encounter.ai.census import Balance
from scathe.game.encounter.ai.choices import Choice, Repertoire, may_help, outcomes_of, reach_of, repertoire_of
from scathe.game.encounter.ai.option import WAIT, WASTEFUL, Option, is_running_out
from scathe.game.encounter.ai.profiles import Profile, profile_of, rough_armour, typical
from scathe.game.encounter.ai.scorer import UNHURRIED, Scorer
from scathe.game.encounter.ai.trials import TURNS, Step, trial
from scathe.game.encounter.commands import Extinguish, Repair, Treat, Wear
from scathe.game.encounter.grid import distance
from scathe.game.encounter.kit import effects_of, kit_of
from scathe.game.encounter.play.dispatch import why_not
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Creature

# It looks after this many friends who stand within so many cells, and as many who have fallen.
_FRIENDS, _ERRAND = 4, 12
# It gives first aid to friends among this many of the nearest fighters.
_CLOSEST = 9
# Healing is considered for a friend who has less than this share of its hit points.
_HURT = 0.7


def spells_and_aids(scorer: Scorer, ready: Repertoire) -> Iterator[Option]:
    field, me, friends = scorer.field, scorer.me, scorer.census.friends
    if len(friends) > _FRIENDS:
        friends = list(islice(walking.nearest(field, me, friends, _ERRAND), _FRIENDS))
    if fallen := [one for one in field.fallen if one.side == me.side]:
        friends = friends + sorted(fallen, key=lambda one: distance(me.at, one.at))[:_FRIENDS]
    for one in friends:
        state = "hurt" if one.state == "standing" and field.health_share(one.id) < _HURT else one.state
        for choice in _suited(scorer.balance, ready, field.creatures[one.id], state, one is me):
            worth = _ward_worth(scorer, choice, one) if choice.action.wards else _help_worth(scorer, choice, one)
            yield Option(choice.aimed_at(one.id), worth, choice.cost, one.at, reach_of(field, me, choice), one, choice)


@lru_cache(maxsize=10_000)
def _suited(balance: Balance, ready: Repertoire, friend: Creature, state: str, is_self: bool) -> list[Choice]:
    """The choices that could do a friend some good. Its `state` is "standing", "hurt", "dying" or "dead"."""

    def suits(choice: Choice) -> bool:
        action = choice.action
        if (is_self and choice.is_attack) or (not is_self and action.aims_at == "self"):
            return False
        if action.raises or state == "dead":
            return bool(action.raises) and state == "dead"
        if action.wards:
            return balance.faces_casters and state != "dying"
        does_more_than_heal = effects_of(action) or (action.weapon and "inflicts" in str(action.weapon.damage))
        return bool(does_more_than_heal or state != "standing") and may_help(balance.setup, choice, friend)

    return list(filter(suits, ready.support))


def _help_worth(scorer: Scorer, choice: Choice, friend: Fighter) -> float:
    field, me, worth = scorer.field, scorer.me, scorer.worth(choice, friend)
    if choice.runs_out and friend.state == "standing":
        heals = -outcomes_of(field.setup, choice, scorer.profile.baseline, profile_of(field, friend).baseline)[1].mean
        if worth < WASTEFUL * heals * scorer.balance.help_rate and is_running_out(field, me, choice):
            return 0
    is_refill = friend is me and any(effect.gain for effect in effects_of(choice.action))
    return worth + _refill_worth(scorer, choice) if is_refill else worth


def _refill_worth(scorer: Scorer, choice: Choice) -> float:
    """What an action that gives mana, or the like, adds by paying for attacks that the fighter cannot afford now."""
    field, me, foe, entity = scorer.field, scorer.me, scorer.foe, scorer.field.entities[scorer.me.id]
    attacks, now = repertoire_of(field.creatures[me.id]).attacks, field.engine.actions(entity)
    lacking = [one for one in attacks if one.action.cost and not now[one.action.name].ready]
    if not lacking or not foe or why_not(field, me, choice.aimed_at(me.id)):
        return 0
    usual, best = max([0, *(scorer.worth(one, foe) for one in attacks if now[one.action.name].ready)]), 0.0
    for attack in lacking:
        after, uses = field.scratch([me.id]), 0
        after.use(entity, choice.action.name, entity)
        while uses < TURNS and after.actions(entity)[attack.action.name].ready:
            internals.pay(after, entity, attack.action)
            uses += 1
        best = max(best, uses * (scorer.worth(attack, foe) - usual))
    return best


def _ward_worth(scorer: Scorer, choice: Choice, friend: Fighter) -> float:
    field, me, profile = scorer.field, scorer.me, profile_of(scorer.field, friend)
    level = max(1, int(field.number(me.id, choice.action.wards)))
    before, after = (replace(profile.baseline, ward=ward) for ward in (profile.ward, max(profile.ward, level)))
    foes = walking.nearest(field, me, scorer.census.enemies)
    caster = next((one for one in foes if kit_of(field.creatures[one.id]).casts and not one.lurks), None)
    return _protection(scorer, friend, caster, before, after) if caster else 0


def _protection(scorer: Scorer, friend: Fighter, foe: Fighter, before: Profile, after: Profile) -> float:
    """The worth of the hit points that a change saves a friend, from the one attack of a foe's that it stops best."""
    setup, kind, saved = scorer.field.setup, scorer.field.creatures[foe.id], 0.0
    if scorer.turns_to_contact(friend, foe) < TURNS:
        for attack in repertoire_of(kind).attacks:
            was, will_be = (outcomes_of(setup, attack, typical(kind), one)[1].mean for one in (before, after))
            saved = max(saved, was - will_be)
    return saved * scorer.balance.help_rate


def first_aid(scorer: Scorer, near: list[Fighter]) -> list[Option]:
    """Stopping bleeding and putting out fires, for the friends who are closest. It may also run to water."""
    field, me, found = scorer.field, scorer.me, []
    for one in near[:_CLOSEST]:
        if one.id in field.sound or one.side != me.side:
            continue
        wound, is_alight = field.get(one.id, Wound), field.get(one.id, Burning)
        if bleeds := [injury.mark for injury in wound.injuries].count("bleeding") if wound else 0:
            found.append(Option(Treat(one.id), _cure_worth(scorer, Treat(0), one, Injury.name, bleeds), 0, one.at, 1))
        elif not is_alight:
            field.sound.add(one.id)
        if is_alight and not field.grid.tiles[one.at].fire:
            worth = _cure_worth(scorer, Extinguish(0), one, Burning.name)
            found.append(Option(Extinguish(one.id), worth, 0, one.at, 1))
        if is_alight and one is me and field.grid.acts:
            pools = [cell for cell in walking.one_move(field, me, lambda cell: True) if field.grid.tiles[cell].douses]
            for pool in pools[:1]:
                found.append(Option(WAIT, _cure_worth(scorer, field.grid.tiles[pool], me, Burning.name), 1, pool, 0))
    return found


def _cure_worth(scorer: Scorer, cure: Step, friend: Fighter, status: str, stacks: int = 1) -> float:
    patient = replace(typical(scorer.field.creatures[friend.id]), statuses=((status, stacks),))
    return scorer.value(friend, trial(scorer.field.setup, (cure,), (patient,))[0])


def spare_armour(scorer: Scorer) -> Iterator[Option]:
    """Putting on a piece from the pack, once its own is broken. No one does that with an enemy beside it."""
    me, foe = scorer.me, scorer.foe
    if foe and distance(me.at, foe.at) <= 1:
        return
    for index, piece in enumerate(me.pack):
        worth = UNHURRIED * piece.points
        if foe:
            before, after = (replace(scorer.profile.baseline, armour=rough_armour(worn)) for worn in ([], [piece]))
            worth = min(piece.points * scorer.balance.help_rate, TURNS * _protection(scorer, me, foe, before, after))
        yield Option(Wear(index), worth, scorer.field.stride, me.at, 0)


def repairs(scorer: Scorer) -> Iterator[Option]:
    """A smith mends its own armour, and in a lull that of its whole side, who then wait for it."""
    field, me, settings = scorer.field, scorer.me, scorer.field.rules.settings
    smiths = [one for one in field.smiths if one.side == me.side and not one.lurks and not one.player]
    wearers = [one for one in smiths if one is me] if scorer.foe or not smiths else scorer.census.friends
    share_a_turn = settings.seconds_per_turn / settings.repair.seconds
    for one in wearers:
        pieces = [piece for piece in (field.get(one.id, Armour) or Armour()).pieces if piece.harmed]
        lost = sum(max(1, piece.max_points - piece.points) for piece in pieces)
        worth = lost * share_a_turn * (scorer.balance.help_rate if scorer.foe else 1)
        if me in smiths and not field.get(me.id, Repairing):
            yield Option(Repair(one.id), worth, 0, one.at, 1, one)
        elif pieces and any(_can_mend(scorer, smith, one) for smith in smiths):
            yield Option(WAIT, worth, 0, me.at, 0)


def _can_mend(scorer: Scorer, smith: Fighter, wearer: Fighter) -> bool:
    field = scorer.field
    able = field.get(smith.id, Repairing) or not why_not(field, smith, Repair(wearer.id), anywhere=True)
    return bool(able) and walking.can_get_at(field, smith, wearer.at, 1)

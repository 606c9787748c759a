"""What an attack is worth, in hit points: its trial, applied to the fighters as they really are."""

from functools import lru_cache
from typing import NamedTuple

from scathe import Durability, Health
from scathe.game.encounter.ai.pictures import Picture, kind_of, picture_of
from scathe.game.encounter.ai.trials import Toll, action_points, trial
from scathe.game.encounter.commands import Strike, Use
from scathe.game.encounter.field import Field
from scathe.game.encounter.play import terrain
from scathe.game.encounter.play.arms import attack_cost, strikes
from scathe.game.encounter.scratch import Setup
from scathe.game.encounter.state import Fighter
from scathe.game.encounter.tiles import TILES
from scathe.systems.data.creature import Arm, Creature
from scathe.systems.data.gear import CreatureEntry, DataFile

# Against a hit point taken from an enemy: one taken from a friend, one healed for a friend, and a point of armour.
FRIEND, HEALING, ARMOUR = 2, 0.5, 0.5
# Bringing an enemy down is worth this share of its full hit points on top. A friend's fall costs all of its own.
KILL = 0.25
# How many bystanders a trial takes in.
_MOST_BYSTANDERS = 7


class Choice(NamedTuple):
    """One way for a creature to attack. The command's target is 0."""

    command: Strike
    arm: Arm
    cost: int


@lru_cache(maxsize=1024)
def choices_of(creature: Creature) -> tuple[Choice, ...]:
    arms = creature.arms
    return tuple(
        Choice(one, arms[one.arm], attack_cost(creature, one.arm, one.mode))
        for one in strikes(creature)
        if not one.routine
    )


@lru_cache(maxsize=1024)
def support_of(setup: Setup | None, creature: Creature) -> frozenset[Strike]:
    """Its attacks that would be of some help to one of its own kind."""
    me = Picture(kind_of(creature))
    tolls = {choice.command: _duel(setup, choice.command, me, me)[1] for choice in choices_of(creature)}
    return frozenset(one for one, toll in tolls.items() if toll.mean + _hindrance(setup, toll, me, me) < 0)


def score(field: Field, me: Fighter, choice: Choice, target: Fighter, foe: Fighter | None = None) -> float:
    """For each action point. A status on a friend is judged by how it would help against `foe`."""
    actor, victim, foe = picture_of(field, me), picture_of(field, target), foe or target
    on_me, on_target = _duel(field.setup, choice.command, actor, victim)
    tile, total = field.grid.tiles[target.at], 0.0
    if (tile.conducts or field.conductors) and _spreads(field, choice, actor, target):
        others, (on_me, on_target, *tolls) = _with_bystanders(field, me, choice, target)
        total += sum(_worth(field, me, one, toll, foe) for one, toll in zip(others, tolls, strict=True) if one.side)
    total += _worth(field, me, target, on_target, foe)
    if on_me.matters:
        total += _worth(field, me, me, on_me, foe)
    if tile.flammable and on_target.fire and (flames := terrain.flames(field.rules, TILES[tile.becomes])):
        slick = field.grid.patch(target.at)
        for one in field.standing:
            if one.at in slick:
                (burnt,) = trial(field.setup, flames, (picture_of(field, one),))
                total += on_target.fire * _worth(field, me, one, burnt, foe)
    return total / choice.cost


@lru_cache(maxsize=50_000)
def _duel(setup: Setup | None, command: Strike | Use, actor: Picture, target: Picture) -> tuple[Toll, ...]:
    return trial(setup, command, (_as_actor(actor), target))


def _as_actor(picture: Picture) -> Picture:
    """Its own armour seldom matters to its attack, and would multiply the trials."""
    return picture._replace(armour=(), ward=0)


def _spreads(field: Field, choice: Choice, actor: Picture, target: Fighter) -> bool:
    """A twin beside the target shows whether an attack spreads at all, which spares most a trial with the crowd."""
    if not field.touching(target):
        return False
    twin = _bare(picture_of(field, target))
    return trial(field.setup, choice.command, (_bare(actor), twin, twin), (2,))[2].matters


def _with_bystanders(
    field: Field, me: Fighter, choice: Choice, target: Fighter
) -> tuple[list[Fighter], tuple[Toll, ...]]:
    """Where there are too many, the friends with the fewest hit points are the ones to keep in mind."""
    circuit = field.circuit(target)[1:]
    others = [one for one in circuit if one is not me]
    others.sort(key=lambda one: (one.side != me.side, _hit_points(field, one)[0]))
    others = sorted(others[:_MOST_BYSTANDERS], key=lambda one: (one.kind, one.id))
    cast = _as_actor(picture_of(field, me)), *(picture_of(field, one) for one in (target, *others))
    touching = tuple(place for place in range(len(cast)) if place > 1 or (place == 0 and me in circuit))
    return others, trial(field.setup, choice.command, cast, touching)


def _worth(field: Field, me: Fighter, one: Fighter, toll: Toll, foe: Fighter) -> float:
    """What this toll on one fighter is worth to `me`."""
    friend, (hp, max_hp) = one.side == me.side, _hit_points(field, one)
    worth = _applied(toll, hp, max_hp, friend)
    if toll.statuses and one.side and (rival := foe if friend else me).side:
        hindrance = _hindrance(field.setup, toll, picture_of(field, one), picture_of(field, rival))
        # An enemy who is nearly down is better finished than hindered.
        worth += -hindrance * (FRIEND if hindrance > 0 else 1) if friend else hindrance * hp / max_hp
    return worth


def _hit_points(field: Field, fighter: Fighter) -> tuple[float, float]:
    store, entity = field.world.store, field.entities[fighter.id]
    if health := store.get(entity, Health):
        return health.hp, health.max_hp
    durability = store.get(entity, Durability)
    return (durability.points, durability.max_points) if durability else (1, 1)


@lru_cache(maxsize=50_000)
def _applied(toll: Toll, hp: float, max_hp: float, friend: bool) -> float:
    """The worth of the harm and the healing, to one with these hit points."""
    harm, healed, fall = ARMOUR * toll.wear, 0.0, hp + max_hp * (1 if friend else KILL)
    for loss, chance in toll.losses.items():
        if loss < 0:
            healed += chance * min(-loss, max_hp - hp)
        else:
            harm += chance * (loss if loss < hp else fall)
    return HEALING * healed - FRIEND * harm if friend else harm - healed


@lru_cache(maxsize=50_000)
def _hindrance(setup: Setup | None, toll: Toll, holder: Picture, rival: Picture) -> float:
    """The hit points that a toll's statuses would cost their holder in a duel, ticks aside. Negative if they help."""
    holder, rival = _bare(holder), _bare(rival)

    def lead(one: Picture) -> float:
        return _damage_a_turn(setup, one, rival) - _damage_a_turn(setup, rival, one)

    statuses = toll.statuses.items()
    return sum(turns * (lead(holder) - lead(holder._replace(statuses=(status,)))) for status, turns in statuses)


def _bare(picture: Picture) -> Picture:
    return Picture(picture.kind, custom=picture.custom)


def _damage_a_turn(setup: Setup | None, attacker: Picture, target: Picture) -> float:
    """With the best attack that never runs out."""
    if not (points := action_points(setup, attacker)):
        return 0
    choices = [choice for choice in choices_of(attacker.creature) if not choice.arm.uses]
    return points * max(trial(setup, one.command, (attacker, target), turns=0)[1].mean / one.cost for one in choices)


def can_harm(field: Field, me: Fighter, enemy: Fighter) -> bool:
    """Whether the one's kind has any attack that hurts the other's."""
    actor, target = Picture(kind_of(field.creatures[me.id])), Picture(kind_of(field.creatures[enemy.id]))
    tolls = (_duel(field.setup, choice.command, actor, target)[1] for choice in choices_of(actor.creature))
    return any(toll.wear > 0 or toll.mean > 0 for toll in tolls)


def heals(field: Field, me: Fighter, aid: str, friend: Fighter) -> bool:
    """Whether an aid would give hit points back to one who is standing."""
    return _duel(field.setup, Use(0, aid), _bare(picture_of(field, me)), _bare(picture_of(field, friend)))[1].mean < 0


def meant_for_friends(field: Field, me: Fighter, strike: Strike) -> bool:
    """Whether an attack heals a living creature with no traits."""
    creature = field.creatures[me.id]
    actor, anyone = Picture(kind_of(creature)), Picture(kind_of(_anyone(creature)))
    return _duel(field.setup, Strike(0, strike.arm, strike.mode), actor, anyone)[1].mean < 0


@lru_cache(maxsize=256)
def _anyone(like: Creature) -> Creature:
    return Creature("anyone", CreatureEntry(hp=100), DataFile(), like.rules)

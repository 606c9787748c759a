"""What an attack is worth, in hit points: its trial, applied to the fighters as they really are."""

import math
from functools import lru_cache

from scathe import Durability, Health
from scathe.game.encounter.ai.pictures import Picture, kind_of, picture_of, spent_shields, with_health
from scathe.game.encounter.ai.repertoire import Choice, choices_of, steady_choices
from scathe.game.encounter.ai.trials import TURNS, Toll, trial, vigour
from scathe.game.encounter.commands import Strike, Use
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell
from scathe.game.encounter.play import terrain
from scathe.game.encounter.scratch import Setup
from scathe.game.encounter.state import Fighter
from scathe.game.encounter.tiles import TILES
from scathe.systems.data.creature import Creature
from scathe.systems.data.gear import CreatureEntry, DataFile

# Against a hit point taken from an enemy: one taken from a friend, one healed for a friend, and a point of armour.
FRIEND, HEALING, ARMOUR = 2, 0.5, 0.5
# Bringing an enemy down is worth this share of its full hit points on top. A friend's fall costs all of its own.
KILL = 0.25
# An attack that hurts the enemy keeps this share of its worth, whatever it sets off that can be lived with.
_GRUDGING = 0.05
# How many bystanders a trial takes in.
_MOST_BYSTANDERS = 7


@lru_cache(maxsize=1024)
def support_of(setup: Setup | None, creature: Creature) -> frozenset[Strike | Use]:
    """What is meant for friends, and its attacks that would be of some help to one of its own kind."""
    me = Picture(kind_of(creature))

    def helps(choice: Choice) -> bool:
        toll = _duel(setup, choice.played, me, me)[1]
        return bool(choice.arm.name) and toll.mean + _hindrance(setup, toll, me, me) < 0

    return frozenset(one.command for one in choices_of(creature) if one.aims_at != "enemy" or helps(one))


def score(field: Field, me: Fighter, choice: Choice, target: Fighter, foe: Fighter | None = None) -> float:
    """For each action point. A status on a friend is judged by how it would help against `foe`.

    For an area, this is the share of one of its victims.
    """
    actor, victim, foe = picture_of(field, me), picture_of(field, target), foe or target
    if choice.minds_hp:
        actor, victim = with_health(field, me, actor), with_health(field, target, victim)
    if target is me:
        return _worth(field, me, me, trial(field.setup, choice.played, (actor,))[0], foe) / choice.cost
    on_me, on_target = _duel(field.setup, choice.played, actor, victim)
    tile, total, others = field.grid.tiles[target.at], 0.0, None
    if (tile.conducts or field.conductors) and _spreads(field, choice, actor, target):
        others, (on_me, on_target, *tolls) = _with_bystanders(field, me, choice, target)
        total += sum(_worth(field, me, one, toll, foe) for one, toll in zip(others, tolls, strict=True) if one.side)
    total += _worth(field, me, target, on_target, foe)
    if on_me.matters:
        # Thorns make another attack better, but standing idle is worse, unless they could bring it down.
        bearable = others is None and max(on_me.losses, default=0) < _hit_points(field, me)[0]
        price = _worth(field, me, me, on_me, foe)
        total = max(total + price, total * _GRUDGING) if bearable and total > 0 else total + price
    if tile.flammable and on_target.fire and not choice.arm.area:
        total += on_target.fire * blaze_worth(field, me, target.at, foe)
    return total / choice.cost


def blaze_worth(field: Field, me: Fighter, cell: Cell, foe: Fighter) -> float:
    """Of setting fire to the slick at this cell."""
    flames, slick = terrain.flames(field.rules, TILES[field.grid.tiles[cell].becomes]), field.grid.patch(cell)
    if flames is None:
        return 0
    caught = (one for one in field.standing if one.at in slick)
    return sum(_worth(field, me, one, trial(field.setup, flames, (picture_of(field, one),))[0], foe) for one in caught)


@lru_cache(maxsize=50_000)
def _duel(setup: Setup | None, played: tuple[Strike | Use, ...], actor: Picture, target: Picture) -> tuple[Toll, ...]:
    return trial(setup, played, (_as_actor(actor), target))


def lasts(field: Field, me: Fighter, choice: Choice, friend: Fighter) -> bool:
    """Whether it gives a friend a status that outlasts a trial, and so is worth giving before the enemy is near."""
    toll = _duel(field.setup, choice.played, picture_of(field, me), picture_of(field, friend))[1]
    return max(toll.statuses.values(), default=0) > TURNS - 0.5


def _as_actor(picture: Picture) -> Picture:
    """Its own armour seldom matters to its attack, and would multiply the trials."""
    return picture._replace(armour=(), ward=0)


def _spreads(field: Field, choice: Choice, actor: Picture, target: Fighter) -> bool:
    """A twin beside the target shows whether an attack spreads at all, which spares most a trial with the crowd."""
    if not field.touching(target):
        return False
    return _reaches_twin(field.setup, choice, _bare(actor), _bare(picture_of(field, target)))


def _reaches_twin(setup: Setup | None, choice: Choice, actor: Picture, twin: Picture) -> bool:
    return trial(setup, choice.played, (actor, twin, twin), (2,))[2].matters


@lru_cache(maxsize=4096)
def can_shock(setup: Setup | None, caster: Creature, victim: Creature) -> bool:
    """Whether the one has an attack that would spread to the other through water."""
    actor, twin = Picture(kind_of(caster)), Picture(kind_of(victim))
    return any(_reaches_twin(setup, one, actor, twin) for one in choices_of(caster) if one.aims_at == "enemy")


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
    return others, trial(field.setup, choice.played, cast, touching)


def _worth(field: Field, me: Fighter, one: Fighter, toll: Toll, foe: Fighter) -> float:
    """What this toll on one fighter is worth to `me`."""
    friend, (hp, max_hp) = one.side == me.side, _hit_points(field, one)
    worth = _applied(toll, hp, max_hp, friend)
    if worth <= 0 < toll.struck and not friend:  # one that heals when it is hurt still has to be hit
        worth = _GRUDGING * min(toll.struck, hp)
    if toll.statuses and one.side and (rival := foe if friend else me).side:
        holder, stranded = picture_of(field, one), toll.roots and not can_strike(field, one)
        hindrance = _hindrance(field.setup, toll, holder, picture_of(field, rival), stranded, one is me)
        if friend:
            return worth - hindrance * (FRIEND if hindrance > 0 else 1)
        # An enemy who is nearly down is better finished than hindered. One that damage enrages still has to be hit.
        return max(worth + hindrance * hp / max_hp, worth * _GRUDGING if worth > 0 else -math.inf)
    return worth


def can_strike(field: Field, one: Fighter, target: Fighter | None = None) -> bool:
    """Whether it has this target, or any enemy, in reach of an attack from where it stands."""
    reach = max(
        (choice.reach for choice in choices_of(field.creatures[one.id]) if choice.aims_at == "enemy"), default=0
    )
    targets = [target] if target else field.near(one.at, reach)
    return any(other.side != one.side and field.reaches(one.at, other.at, reach) for other in targets)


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
    return toll.spared + HEALING * healed - FRIEND * harm if friend else harm - healed - toll.spared


@lru_cache(maxsize=50_000)
def _hindrance(
    setup: Setup | None, toll: Toll, holder: Picture, rival: Picture, stranded: bool = False, own: bool = False
) -> float:
    """The hit points that a toll's statuses would cost their holder in a duel, ticks aside. Negative if they help.

    A holder that is `stranded` has no enemy in reach, so it has to walk. One whose `own` doing it is has used a turn.
    """
    bare, rival, total = _bare(holder), _bare(rival), 0.0

    def lead(one: Picture) -> float:
        deals = 0 if stranded and not vigour(setup, one).can_move else _damage_a_turn(setup, one, rival)
        return deals - _damage_a_turn(setup, rival, one)

    for status, turns in toll.statuses.items():
        before = bare._replace(statuses=tuple(one for one in holder.statuses if one[0] == status[0] and one != status))
        after = bare._replace(statuses=(status,))
        if (shield := vigour(setup, after).absorbs) and (blows := _damage_a_turn(setup, rival, bare)) > 0:
            turns = min(turns, max(1, shield / blows))
        cost = lead(before) - lead(after)
        if own and cost < 0 < turns:
            # Buffing itself takes one of the goes that a trial looks ahead. A buff that then helps only one go counts
            # for nothing, or the fighter would spend at least every second go on renewing it.
            turns = min(turns, TURNS - 1) if round(turns, 6) > 1 else 0
        total += cost * turns
    return total


def _bare(picture: Picture) -> Picture:
    """The fighter as it is for most of a long duel: no armour, no statuses, and the shields of its abilities spent."""
    return Picture(picture.kind, custom=picture.custom, absorbed=spent_shields(picture.creature))


def _damage_a_turn(setup: Setup | None, attacker: Picture, target: Picture) -> float:
    """With the best attack that it can keep making. Thorns count against it, and stolen life for it."""
    if not (points := vigour(setup, attacker).action_points):
        return 0
    tolls = (
        (trial(setup, one.played, (attacker, target), turns=0), one.cost) for one in steady_choices(attacker.creature)
    )
    return points * max(((on_target.mean - on_it.mean) / cost for (on_it, on_target), cost in tolls), default=0)


def can_harm(field: Field, me: Fighter, enemy: Fighter) -> bool:
    """Whether the one's kind has any attack that hurts the other's."""
    actor, target = Picture(kind_of(field.creatures[me.id])), Picture(kind_of(field.creatures[enemy.id]))
    attacks = (choice for choice in choices_of(actor.creature) if choice.aims_at == "enemy")
    tolls = (_duel(field.setup, choice.played, actor, target)[1] for choice in attacks)
    return any(toll.wear > 0 or toll.mean > 0 for toll in tolls)


def heals(field: Field, me: Fighter, command: Strike | Use, friend: Fighter) -> bool:
    """Whether a spell or an aid would give hit points back to one who is standing."""
    healer, patient = _bare(picture_of(field, me)), _bare(picture_of(field, friend))
    return _duel(field.setup, (command,), healer, patient)[1].mean < 0


def meant_for_friends(field: Field, me: Fighter, strike: Strike) -> bool:
    """Whether an attack heals a living creature with no traits."""
    creature = field.creatures[me.id]
    actor, anyone = Picture(kind_of(creature)), Picture(kind_of(_anyone(creature)))
    return _duel(field.setup, (Strike(0, strike.arm, strike.mode),), actor, anyone)[1].mean < 0


@lru_cache(maxsize=256)
def _anyone(like: Creature) -> Creature:
    return Creature("anyone", CreatureEntry(hp=100), DataFile(), like.rules)

"""What an action is worth to the AI, in hit points.

A trial says what the action does to rough copies of the fighters. Here that is weighed against their real hit points.
"""

import math
from functools import lru_cache

from scathe import Durability, Health
from scathe.game.encounter.ai.pictures import Picture, kind_of, picture_of, spent_shields, with_health
from scathe.game.encounter.ai.repertoire import Choice, choices_of, steady_choices
from scathe.game.encounter.ai.trials import TURNS, Layout, Toll, trial, vigour
from scathe.game.encounter.commands import Strike, Use
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell, distance
from scathe.game.encounter.play import terrain
from scathe.game.encounter.scratch import Setup
from scathe.game.encounter.state import Fighter
from scathe.game.encounter.tiles import TILES
from scathe.systems.data.creature import Creature
from scathe.systems.data.gear import CreatureEntry, DataFile

# Taking a hit point from an enemy is worth 1. Against that: the cost of taking one from a friend, the worth of
# healing one for a friend, and the worth of destroying a point of armour.
FRIEND, HEALING, ARMOUR = 2, 0.5, 0.5
# Bringing an enemy down is worth this share of its full hit points as a bonus. For a friend, the whole of them is lost.
KILL = 0.25
# An attack that hurts the enemy keeps at least this share of its worth, even if it sets off thorns or a rage.
# Otherwise the AI would stand idle against such an enemy.
_GRUDGING = 0.05
# How many bystanders a trial takes in.
_MOST_BYSTANDERS = 7


@lru_cache(maxsize=1024)
def support_of(setup: Setup | None, creature: Creature) -> frozenset[Strike | Use]:
    """The commands that a creature may use on friends: those meant for them, and attacks that would help its kind."""
    me = Picture(kind_of(creature))

    def helps(choice: Choice) -> bool:
        toll = _duel(setup, choice.played, me, me)[1]
        return not choice.action.attacks and toll.mean + _hindrance(setup, toll, me, me) < 0

    return frozenset(one.command for one in choices_of(creature) if one.aims_at != "enemy" or helps(one))


def score(
    field: Field, me: Fighter, choice: Choice, target: Fighter, foe: Fighter | None = None, at: Cell | None = None
) -> float:
    """The worth of using a choice on a target, for each action point that it costs.

    A status on a friend is judged by how it would help against `foe`. For an area, this scores just the one victim.
    `at` is where the fighter would stand, if not where it is.
    """
    worth = _outcome(field, me, choice, target, foe, at or me.at)
    if worth > 0 and (blood := choice.action.cost.get("hp")):
        worth = max(worth - max(0, field.number(me.id, blood)), worth * _GRUDGING)
    return worth / choice.cost


def _outcome(field: Field, me: Fighter, choice: Choice, target: Fighter, foe: Fighter | None, at: Cell) -> float:
    actor, victim, foe = picture_of(field, me), picture_of(field, target), foe or target
    if choice.minds_hp:
        actor, victim = with_health(field, me, actor), with_health(field, target, victim)
    if target is me:
        (on_me,) = trial(field.setup, choice.played, (actor,))
        if not on_me.burst:
            return _worth(field, me, me, on_me, foe)
        tolls = _with_bystanders(field, choice, at, [(me, actor)], (on_me,), [])
        return sum(_worth(field, me, one, toll, foe) for one, toll in tolls if one.side)
    on_me, on_target = _duel(field.setup, choice.played, actor, victim)
    tile, total, price, bearable = field.grid.tiles[target.at], 0.0, 0.0, True
    spreads = (tile.conducts or field.conductors) and _spreads(field, choice, actor, target)
    if spreads or on_me.burst or on_target.burst:
        circuit = field.circuit(target)[1:] if spreads else []
        pair = [(me, actor), (target, victim)]
        (_, on_me), (_, on_target), *others = _with_bystanders(field, choice, at, pair, (on_me, on_target), circuit)
        worths = [(one, toll, _worth(field, me, one, toll, foe)) for one, toll in others if one.side]
        total += sum(worth for _, _, worth in worths if worth > 0)
        price += sum(worth for _, _, worth in worths if worth < 0)
        bearable = not spreads and not any(_may_fall(field, one, toll) for one, toll, worth in worths if worth < 0)
    elif on_me.matters and (actor.armour or actor.ward) and _may_fall(field, me, on_me):
        on_me, on_target = trial(field.setup, choice.played, (actor, victim))  # its armour may save it
    total += _worth(field, me, target, on_target, foe)
    if on_me.matters:
        price, bearable = price + _worth(field, me, me, on_me, foe), bearable and not _may_fall(field, me, on_me)
    if price:
        # Thorns or a burst lower the score, but it stays above 0 unless they could bring a friend down.
        total = max(total + price, total * _GRUDGING) if bearable and total > 0 else total + price
    if tile.flammable and on_target.fire and not choice.action.area:
        total += on_target.fire * blaze_worth(field, me, target.at, foe)
    return total


def blaze_worth(field: Field, me: Fighter, cell: Cell, foe: Fighter) -> float:
    """The worth of setting fire to the oil slick at this cell."""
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
    """An attacker's picture without its armour and ward. They seldom affect its attack, and would mean more trials."""
    return picture._replace(armour=(), ward=0)


def _spreads(field: Field, choice: Choice, actor: Picture, target: Fighter) -> bool:
    """Whether an attack would spread to those who touch the target.

    It is tried on two touching copies of the target. Most attacks fail that, and need no trial with the whole crowd.
    """
    if not field.touching(target):
        return False
    return _reaches_twin(field.setup, choice, _bare(actor), _bare(picture_of(field, target)))


def _reaches_twin(setup: Setup | None, choice: Choice, actor: Picture, twin: Picture) -> bool:
    return trial(setup, choice.played, (actor, twin, twin), (2,))[2].matters


@lru_cache(maxsize=4096)
def can_shock(setup: Setup | None, caster: Creature, victim: Creature) -> bool:
    """Whether `caster` has an attack that would spread to `victim` through water."""
    actor, twin = Picture(kind_of(caster)), Picture(kind_of(victim))
    return any(_reaches_twin(setup, one, actor, twin) for one in choices_of(caster) if one.aims_at == "enemy")


def _with_bystanders(
    field: Field,
    choice: Choice,
    at: Cell,
    leads: list[tuple[Fighter, Picture]],
    tolls: tuple[Toll, ...],
    circuit: list[Fighter],
) -> list[tuple[Fighter, Toll]]:
    """Try it again with those whom it could reach, through the `circuit` or by a burst. Returns everyone's tolls.

    `leads` are the actor, who stands `at` a cell, and any target. `tolls` are theirs when no one else is there. If
    there are too many bystanders, it keeps friends before enemies, and those with the fewest hit points first.
    """
    first = [one for one, _ in leads]
    me, fighters, found = first[0], first, {one.id: one for one in circuit}
    bursts: dict[int, int] = {}
    # One burst may set off another, which reaches further bystanders.
    for _ in range(_MOST_BYSTANDERS):
        wider = [(one, toll) for one, toll in zip(fighters, tolls, strict=True) if toll.burst > bursts.get(one.id, 0)]
        if fighters is not first and not wider:
            break
        for one, toll in wider:
            bursts[one.id] = toll.burst
            found |= {other.id: other for other in field.in_sight(at if one is me else one.at, toll.burst)}
        others = [one for one in found.values() if one not in first]
        others.sort(key=lambda one: (one.side != me.side, _hit_points(field, one)[0]))
        others = sorted(others[:_MOST_BYSTANDERS], key=lambda one: (one.kind, one.id))
        fighters = first + others
        cast = *(picture for _, picture in leads), *(picture_of(field, one) for one in others)
        touching = tuple(place for place, one in enumerate(fighters) if one in circuit)
        if bursts:
            reach = choice.reach if len(leads) > 1 and not choice.action.area else math.inf
            tolls = trial(
                field.setup, choice.played, cast, touching, layout=_layout(field, at, fighters, bursts, reach)
            )
        else:
            tolls = trial(field.setup, choice.played, (_as_actor(cast[0]), *cast[1:]), touching)
    return list(zip(fighters, tolls, strict=True))


def _layout(field: Field, at: Cell, fighters: list[Fighter], bursts: dict[int, int], reach: float) -> Layout:
    """Only the gaps that a known burst can cross are kept, so that the same layout comes up often.

    An actor who is out of `reach` of its target is taken to have come just close enough.
    """
    cells = [at, *(one.at for one in fighters[1:])]
    gaps = [[distance(a, b) if field.grid.sees(a, b) else math.inf for b in cells] for a in cells]
    if len(cells) > 1:
        gaps[0][1] = gaps[1][0] = min(gaps[0][1], reach)
    # Others of the same kind are likely to burst too, and allowing for that now saves a trial.
    widest = [max(bursts.get(other.id, 0) for other in fighters if other.kind == one.kind) for one in fighters]
    rows = zip(widest, gaps, strict=True)
    kept = (tuple(gap if gap <= burst else math.inf for gap in row) for burst, row in rows)
    return Layout(tuple(one.side for one in fighters), tuple(kept))


def _may_fall(field: Field, one: Fighter, toll: Toll) -> bool:
    return max(toll.losses, default=0) >= _hit_points(field, one)[0]


def burst_of(field: Field, me: Fighter, choice: Choice, target: Fighter) -> int:
    """How many cells the target's burst reaches, if this choice may set one off."""
    return _duel(field.setup, choice.played, picture_of(field, me), picture_of(field, target))[1].burst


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
        # Hindering an enemy is worth less the closer it is to falling. If the status helps it, as a rage does, the
        # attack still keeps a little worth.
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
    """The worth of a toll's harm and healing, statuses aside, when it falls on a fighter with these hit points."""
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
    """The hit points that a toll's statuses would cost their holder in a duel with `rival`. Negative if they help.

    It compares the damage that the two deal each turn, with and without each status. Tick damage is not counted, as it
    is in the toll's losses. `stranded` means that the holder has no enemy in reach, so it deals nothing if it cannot
    move. `own` means that the holder spends its own go to get the statuses.
    """
    bare, rival, total = _bare(holder), _bare(rival), 0.0

    def lead(one: Picture) -> float:
        deals = 0 if stranded and not vigour(setup, one).can_move else _damage_a_turn(setup, one, rival)
        return deals - _damage_a_turn(setup, rival, one)

    for status, turns in toll.statuses.items():
        before = bare._replace(statuses=tuple(one for one in holder.statuses if one[0] == status[0] and one != status))
        after = bare._replace(statuses=(status,))
        spent_at_once = False
        if (shield := vigour(setup, after).absorbs) and (blows := _damage_a_turn(setup, rival, bare)) > 0:
            turns, spent_at_once = min(turns, max(1, shield / blows)), shield <= blows
        cost = lead(before) - lead(after)
        if own and cost < 0 < turns:
            # Buffing itself takes one of the goes that a trial looks ahead. A shield that is spent before its next
            # go counts for nothing, or the fighter would renew it in every go and never strike.
            turns = 0 if spent_at_once else min(turns, TURNS - 1)
        total += cost * turns
    return total


def _bare(picture: Picture) -> Picture:
    """The fighter as it is for most of a long duel: no armour, no statuses, and the shields of its abilities spent."""
    return Picture(
        picture.kind,
        charges=tuple((name, left) for name, left in picture.charges if not left),
        custom=picture.custom,
        absorbed=spent_shields(picture.creature),
        attributes=picture.attributes,
    )


def _damage_a_turn(setup: Setup | None, attacker: Picture, target: Picture) -> float:
    """The mean damage a turn of the attacker's best repeatable attack, less thorns and plus any life that it steals."""
    if not (points := vigour(setup, attacker).action_points):
        return 0
    tolls = (
        (trial(setup, one.played, (attacker, target), turns=0), one.cost) for one in steady_choices(attacker.creature)
    )
    return points * max(((on_target.mean - on_it.mean) / cost for (on_it, on_target), cost in tolls), default=0)


def can_harm(field: Field, me: Fighter, enemy: Fighter) -> bool:
    """Whether a fresh creature of `me`'s kind has any attack that hurts one of the enemy's kind."""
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

"""Forecasts of what the enemies can do and will do, as jobs for the Forecaster."""

from collections.abc import Generator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from scathe.game.arena.fight.forecaster import Job
from scathe.game.arena.fight.gear import action_of, why_not_ready
from scathe.game.encounter import Action, Cell, Encounter, Fighter, Strike, distance
from scathe.game.encounter.ai.trials import in_slices
from scathe.game.encounter.kit import area_of


class Threat(NamedTuple):
    """An enemy, and its attacks that reach a cell: from where it stands or, if `moves`, after one move."""

    id: int
    strikes: list[Strike]
    moves: bool


def enemies_of(fight: Encounter, id: int) -> list[Fighter]:
    """Those of other sides who can act."""
    side = fight.fighter(id).side
    return [one for one in fight.standing if one.side != side and fight.combat.can_act(fight.entity(one.id))]


class Reach(NamedTuple):
    """How far away an attack can be aimed, and how far it then bursts."""

    aim: int
    burst: int = 0


def attacks_of(fight: Encounter, id: int, target: int = 0) -> Generator[None, None, dict[Strike, Reach]]:
    """Each harmful attack that a fighter could make at its next go, counting those that may recharge by then."""
    found, waiting = {}, fight.waiting(id)
    for one in (option.command for option in fight.gear(id)):
        if not isinstance(one, Strike) or not (yield from in_slices(partial(fight.harms, one, id))):
            continue
        may_recharge = not one.routine and one.arm in waiting and not waiting[one.arm].turns
        if not why_not_ready(fight, id, one) or (may_recharge and fight.uses_left(id, one.arm) != 0):
            area = None if one.routine else area_of(action_of(fight, id, one))
            burst = area.size if area and area.shape == "burst" else 0
            found[replace(one, target=target)] = Reach(fight.range_of(one, id), burst)
    return found


def _around(fight: Encounter, cell: Cell, reach: Reach) -> list[Cell]:
    """What a burst on a cell covers, which is also where one could be aimed to cover that cell."""
    return [other for other in fight.grid.around(cell, reach.burst) if fight.grid.sees(cell, other)]


def _places_near(fight: Encounter, fighter: Fighter) -> list[Cell]:
    """Free cells that are close enough for one move, if the way is straight enough."""
    stride = 0 if fight.rooted(fighter) else fight.move_range(fighter)
    near = fight.grid.spread(
        fighter.at, lambda cell: cell not in fight.blockers and distance(fighter.at, cell) <= stride
    )
    return list(near)[1:]


def _one_move(fight: Encounter, fighter: Fighter, to: Cell) -> bool:
    return 0 < len(fight.approach(to, 0, fighter.id)) <= fight.move_range(fighter)


def threat_to(fight: Encounter, enemy: Fighter, attacks: dict[Strike, Reach], cell: Cell) -> Threat | None:
    if distance(enemy.at, cell) > max(map(sum, attacks.values()), default=0) + fight.move_range(enemy):
        return None
    aims = {reach: _around(fight, cell, reach) for reach in attacks.values()}

    def hits(place: Cell, reach: Reach) -> bool:
        return distance(place, cell) <= sum(reach) and any(fight.reaches(place, at, reach.aim) for at in aims[reach])

    if strikes := [one for one, reach in attacks.items() if hits(enemy.at, reach)]:
        return Threat(enemy.id, strikes, moves=False)
    places = [place for place in _places_near(fight, enemy) if place != cell]
    enough = {reach for reach in aims if any(hits(place, reach) and _one_move(fight, enemy, place) for place in places)}
    strikes = [one for one, reach in attacks.items() if reach in enough]
    return Threat(enemy.id, strikes, moves=True) if strikes else None


def replies(fight: Encounter, enemy: int, id: int) -> Job[tuple[list[Strike], str]]:
    """The attacks that an enemy can make soonest on a fighter, and when that is."""
    attacks = yield from attacks_of(fight, enemy, id)
    if threat := threat_to(fight, fight.fighter(enemy), attacks, fight.fighter(id).at):
        yield threat.strikes, "after a move" if threat.moves else "now"
    else:
        yield list(attacks), "once in reach"


def threats_at(fight: Encounter, id: int, cell: Cell) -> Job[list[Threat]]:
    """Who could hit a fighter if it stood in a cell. A lurker counts only if that would wake it."""
    found = []
    for enemy in enemies_of(fight, id):
        awake = not enemy.lurks or fight.reaches(enemy.at, cell, enemy.lurks)
        if awake and (threat := threat_to(fight, enemy, (yield from attacks_of(fight, enemy.id)), cell)):
            found.append(threat)
        yield None
    yield sorted(found, key=lambda threat: threat.moves)


def reach(fight: Encounter, id: int) -> Job[dict[Cell, bool]]:
    """Each cell that a fighter can hit, and whether it has to move first."""
    fighter, places, cells = fight.fighter(id), list[Cell](), dict[Cell, bool]()
    for place in _places_near(fight, fighter):
        places += [place] * _one_move(fight, fighter, place)
        yield None
    for far in set((yield from attacks_of(fight, id)).values()):
        for aim in fight.grid.around(fighter.at, far.aim + fight.move_range(fighter)):
            moves = not fight.reaches(fighter.at, aim, far.aim)
            if not moves or any(place != aim and fight.reaches(place, aim, far.aim) for place in places):
                cells |= {cell: moves and cells.get(cell, True) for cell in _around(fight, aim, far)}
            yield None
    yield {cell: moves for cell, moves in cells.items() if cell != fighter.at}


def wakes_at(fight: Encounter, id: int) -> Job[set[Cell]]:
    """The cells from which an enemy wakes a lurker."""
    lurker, cells = fight.fighter(id), set()
    for cell in fight.grid.open:
        if fight.reaches(lurker.at, cell, lurker.lurks):
            cells.add(cell)
        yield None
    yield cells


def intents(fight: Encounter, id: int) -> Job[dict[int, Action]]:
    """What the AI would do with each of a fighter's enemies, if it were that enemy's go now."""
    found = {}
    for enemy in enemies_of(fight, id):
        found[enemy.id] = yield from in_slices(partial(fight.suggest, enemy.id))
        yield None
    yield found

"""Forecasts of what the enemies can do and will do, as jobs for the Forecaster."""

from typing import NamedTuple

from msgspec.structs import replace

from scathe.game.arena.fight.forecaster import Job, Pause
from scathe.game.encounter import Action, Cell, Encounter, Fighter, Strike, distance


class Threat(NamedTuple):
    """An enemy, and its attacks that reach a cell: from where it stands or, if `moves`, after one move."""

    id: int
    strikes: list[Strike]
    moves: bool


def enemies_of(fight: Encounter, id: int) -> list[Fighter]:
    """Those of other sides who can act."""
    side = fight.fighter(id).side
    return [one for one in fight.standing if one.side != side and fight.combat.can_act(fight.entity(one.id))]


def attacks_of(fight: Encounter, id: int, target: int = 0) -> dict[Strike, int]:
    """Each harmful attack that a fighter has not used up, with its range."""
    strikes = (replace(one.command, target=target) for one in fight.gear(id) if isinstance(one.command, Strike))
    usable = (one for one in strikes if fight.uses_left(id, one.arm) != 0 and fight.harms(one, id))
    return {one: fight.range_of(one, id) for one in usable}


def _places_near(fight: Encounter, fighter: Fighter) -> list[Cell]:
    """Free cells that are close enough for one move, if the way is straight enough."""
    near = fight.grid.spread(
        fighter.at, lambda cell: cell not in fight.blockers and distance(fighter.at, cell) <= fight.stride
    )
    return list(near)[1:]


def _one_move(fight: Encounter, fighter: Fighter, to: Cell) -> bool:
    return 0 < len(fight.approach(to, 0, fighter.id)) <= fight.stride


def threat_to(fight: Encounter, enemy: Fighter, attacks: dict[Strike, int], cell: Cell) -> Threat | None:
    if strikes := [one for one, cells in attacks.items() if fight.reaches(enemy.at, cell, cells)]:
        return Threat(enemy.id, strikes, moves=False)
    if distance(enemy.at, cell) > max(attacks.values(), default=0) + fight.stride:
        return None
    places = [place for place in _places_near(fight, enemy) if place != cell]
    strikes = [
        one
        for one, cells in attacks.items()
        if any(fight.reaches(place, cell, cells) and _one_move(fight, enemy, place) for place in places)
    ]
    return Threat(enemy.id, strikes, moves=True) if strikes else None


def threats_at(fight: Encounter, id: int, cell: Cell) -> Job[list[Threat]]:
    """Who could hit a fighter if it stood in a cell. A lurker counts only if that would wake it."""
    found = []
    for enemy in enemies_of(fight, id):
        awake = not enemy.lurks or fight.reaches(enemy.at, cell, enemy.lurks)
        if awake and (threat := threat_to(fight, enemy, attacks_of(fight, enemy.id), cell)):
            found.append(threat)
        yield Pause.BRIEF
    yield sorted(found, key=lambda threat: threat.moves)


def reach(fight: Encounter, id: int) -> Job[dict[Cell, bool]]:
    """Each cell that a fighter can hit, and whether it has to move first."""
    fighter, places, cells = fight.fighter(id), list[Cell](), {}
    far = max(attacks_of(fight, id).values(), default=0)
    for place in _places_near(fight, fighter):
        places += [place] * _one_move(fight, fighter, place)
        yield Pause.BRIEF
    for cell in fight.grid.open:
        if 0 < distance(fighter.at, cell) <= far + fight.stride:
            if fight.reaches(fighter.at, cell, far):
                cells[cell] = False
            elif any(place != cell and fight.reaches(place, cell, far) for place in places):
                cells[cell] = True
            yield Pause.BRIEF
    yield cells


def wakes_at(fight: Encounter, id: int) -> Job[set[Cell]]:
    """The cells from which an enemy wakes a lurker."""
    lurker, cells = fight.fighter(id), set()
    for cell in fight.grid.open:
        if fight.reaches(lurker.at, cell, lurker.lurks):
            cells.add(cell)
        yield Pause.BRIEF
    yield cells


def intents(fight: Encounter, id: int) -> Job[dict[int, Action]]:
    """What the AI would do with each of a fighter's enemies, if it were that enemy's go now."""
    found = {}
    for enemy in enemies_of(fight, id):
        yield Pause.UNTIL_IDLE  # the AI is slow the first time that it weighs a pair of fighters
        found[enemy.id] = fight.suggest(enemy.id)
    yield found

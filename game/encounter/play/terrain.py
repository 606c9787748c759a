"""What the map does to those on it, and what their attacks do to the map. The numbers are in `tiles.TILES`."""

from collections.abc import Iterable
from itertools import chain

from scathe.components import Action, Burning, Damage, Dead, Dying, Flammable, Repairing
from scathe.game.encounter import internals
from scathe.game.encounter.events import Fell, FlamesDied, Kindled, Moved, OilLit, Pushed, Roused
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import FEET, Cell, distance
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.play import cooldowns, stalemate
from scathe.game.encounter.state import TURN, Blaze, Fighter
from scathe.game.encounter.tiles import TILES, Tile
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.log import events
from scathe.systems.log.events import Event

_ENDS_REPAIR = (events.Repaired, events.RepairStopped)
_RISES_OR_FALLS = (events.Felled, events.Died, events.Destroyed, events.Revived, events.Resurrected)


def settle(field: Field, drained: list[Event] | None = None, commanded: tuple[int, str] | None = None) -> None:
    """Log the rules' new events, and then carry out what they mean for the map and the turn order.

    `commanded` is the fighter and the weapon of a Strike, which sees to its own knockback.
    """
    if not (drained := field.drain() if drained is None else drained):
        return
    state = field.state
    state.stirred = state.now
    for event in drained:
        field.tell(event)
    for event in drained:
        if event.target in field.entities and type(event) is not events.Used:
            _react(field, event, state.fighters[event.target - 1])
            if type(event) is events.Damaged and (event.source, event.weapon) != commanded and not event.cause:
                _knock_back(field, event)


def _knock_back(field: Field, blow: events.Damaged) -> None:
    """For an action that an effect has used, such as a riposte."""
    if blow.source not in field.entities:
        return
    kit = kit_of(field.creatures[blow.source])
    actions = (*kit.actions.values(), *kit.borrowed.values())
    if action := next((one for one in actions if one.weapon and one.weapon.name == blow.weapon), None):
        feet = int(field.worked_out(blow.source, action).knockback)
        push(field, field.fighter(blow.target), field.fighter(blow.source), feet)


def _react(field: Field, event: Event, target: Fighter) -> None:
    if target.lurks and isinstance(event, events.Explained):
        rouse(field, target)
    if isinstance(event, events.Damaged):
        to_armour = bool(event.absorbed) and field.rules.settings.armour.works_as == "pool"
        if event.hp_lost or to_armour:
            stalemate.note_harm(field, target, to_armour=to_armour)
        if field.grid.tiles[target.at].flammable and ignites(field.rules, event.types):
            _light(field, target, event.source)
    elif isinstance(event, events.Healed) and event.amount:
        stalemate.note_healing(field, target, event.amount)
    elif isinstance(event, _RISES_OR_FALLS):
        restate(field, target)
    elif isinstance(event, events.KnockedBack) and event.source in field.entities:
        push(field, target, field.fighter(event.source), event.feet)
    elif isinstance(event, _ENDS_REPAIR) and event.source in field.entities:
        field.fighter(event.source).mending = 0
    elif not isinstance(event, events.Explained):
        field.retime(target, field.state.now)


def restate(field: Field, fighter: Fighter) -> None:
    """Bring a fighter's state into line with its components."""
    was, thing, dead = fighter.state, field.creatures[fighter.id].is_object, field.get(fighter.id, Dead)
    if thing:
        fighter.state = "destroyed" if dead else "object"
    else:
        fighter.state = "dead" if dead else "dying" if field.get(fighter.id, Dying) else "standing"
    if fighter.blocks and was not in ("standing", "object"):
        fighter.ready, fighter.pace, fighter.lag = field.state.now + TURN // 2, 0, 0
        fighter.put_off = 0
        if fighter.at in field.blockers:
            # On a map with no free cell left, the two share one.
            cells = field.grid.spread(fighter.at, lambda cell: not field.grid.tiles[cell].drop_feet)
            cell = next((cell for cell in cells if cell not in field.blockers), fighter.at)
            field.tell(Moved(fighter.id, None, (fighter.at, cell)))
            fighter.at = cell
    if {was, fighter.state} != {"dying", "dead"}:
        field.recount()


def rouse(field: Field, fighter: Fighter) -> None:
    if fighter.lurks:
        fighter.lurks = 0
        if fighter.state == "standing":
            field.tell(Roused(fighter.id, None))


def push(field: Field, target: Fighter, source: Fighter, feet: int, origin: Cell | None = None) -> None:
    """Straight away from the source, or a burst's centre, until a wall or a fighter is in the way or a pit opens."""
    origin = origin or source.at
    (x, y), far = target.at, distance(target.at, origin)
    if not far or target.state == "destroyed":
        return
    across, down = x - origin[0], y - origin[1]
    dx, dy = ((2 * abs(along) > far) * (1 if along > 0 else -1) for along in (across, down))
    path = [target.at]
    while len(path) <= feet // FEET and not field.grid.tiles[path[-1]].drop_feet:
        cell = (path[-1][0] + dx, path[-1][1] + dy)
        if cell not in field.grid.beside(path[-1]) or cell in field.blockers:
            break
        path.append(cell)
    if len(path) > 1:
        field.tell(Pushed(target.id, source.id, tuple(path)))
        travel(field, target, path[1:], source)


def travel(field: Field, fighter: Fighter, path: list[Cell], pusher: Fighter | None = None) -> None:
    """Water and flames act on the way. Oil and pits act only where it ends. A pusher is credited with it all."""
    tiles = field.grid.tiles
    stop_mending(field, fighter)
    for cell in path[:-1]:
        if tiles[cell].acts:
            _touch(field, fighter, cell, pusher)
    was, tile = tiles[fighter.at], field.grid.tiles[path[-1]]
    field.put(fighter, path[-1])
    if was.flammable:
        unoil(field, fighter)
    if tile.drop_feet:
        fall(field, fighter, pusher)
    elif tile.acts:
        ground(field, fighter, pusher=pusher)


def stop_mending(field: Field, fighter: Fighter) -> None:
    """A repair ends when either the repairer or the wearer leaves."""
    for one in field.menders:
        if one.mending and (one is fighter or one.mending == fighter.id):
            if field.get(one.id, Repairing):
                field.world.store.remove(field.entities[one.id], Repairing)
                field.tell(events.RepairStopped(one.mending, one.id))
            one.mending = 0


def fall(field: Field, fighter: Fighter, pusher: Fighter | None) -> None:
    field.tell(Fell(fighter.id, pusher.id if pusher else None))
    if field.rules.on.falling and fighter.blocks:
        source = field.entities[pusher.id] if pusher else None
        field.engine.fall(field.entities[fighter.id], feet=field.grid.tiles[fighter.at].drop_feet, source=source)
        settle(field)


def ground(field: Field, fighter: Fighter, *, scorch: bool = True, pusher: Fighter | None = None) -> None:
    """The ground acts on whoever is on it."""
    tile = field.grid.tiles[fighter.at]
    if tile.flammable:
        field.world.store.add(field.entities[fighter.id], Flammable(tile.flammable))
        if (burning := field.get(fighter.id, Burning)) and field.rules.on.ignite:
            lighter = (id for id, entity in field.entities.items() if entity == burning.source)
            _light(field, fighter, pusher.id if pusher else next(lighter, None))
    elif tile.status or (tile.fire and scorch):
        _touch(field, fighter, fighter.at, pusher)


def _touch(field: Field, fighter: Fighter, cell: Cell, pusher: Fighter | None = None) -> None:
    if not fighter.blocks:
        return
    engine, entity, tile = field.engine, field.entities[fighter.id], field.grid.tiles[cell]
    if (damage := flames(field.rules, tile)) and fighter.scorched != (turn := field.state.now // TURN):
        fighter.scorched = turn
        lighter = next((blaze.source for blaze in field.state.blazes if cell in blaze.cells), None)
        engine.hit(entity, damage, source=field.entities.get(pusher.id if pusher else lighter or 0), cause=tile.name)
        settle(field)
    if fighter.state == "standing" and tile.status in field.rules.statuses:
        renewed = tile.status in engine.statuses(entity)
        engine.afflict(entity, tile.status, source=field.entities[pusher.id] if pusher else None)
        drained = field.drain()
        settle(field, [] if renewed else drained)  # staying wet is no news


def flames(rules: Rulebook, tile: Tile) -> Damage | None:
    """What this terrain deals, in the rulebook's type of fire."""
    if not tile.fire:
        return None
    return next((Damage(tile.fire, name) for name, kind in rules.types.items() if "ignite" in kind.entry.rules), None)


def start_burning_out(field: Field, cells: tuple[Cell, ...], source: int | None = None) -> None:
    """Start the time of cells of one terrain, if it is one that does not last."""
    if turns := field.grid.tile(cells[0]).lasts:
        field.state.blazes.append(Blaze(cells, field.state.now + turns * TURN, source))


def unoil(field: Field, fighter: Fighter) -> None:
    own, entity = field.creatures[fighter.id].entry.flammable, field.entities[fighter.id]
    if own is not None:
        field.world.store.add(entity, Flammable(own))
    elif field.get(fighter.id, Flammable):
        field.world.store.remove(entity, Flammable)


def ignites(rules: Rulebook, types: Iterable[str]) -> bool:
    return any("ignite" in rules.damage_type(name).rules for name in types)


def kindle(field: Field, actor: Fighter, at: Cell, gear: Action) -> None:
    cells = tuple(sorted(field.grid.patch(at)))
    field.tell(Kindled(actor.id, None, cells, gear.name, gear.article, gear.plural))
    field.state.stirred = field.state.now
    _blaze(field, cells, actor.id)


def light_all(field: Field, cells: Iterable[Cell], source: Fighter) -> None:
    """Each slick that reaches into these cells catches."""
    for cell in cells:
        if field.grid.tiles[cell].flammable:
            slick = tuple(sorted(field.grid.patch(cell)))
            field.tell(OilLit(0, source.id, slick))
            _blaze(field, slick, source.id)


def spread_flames(field: Field) -> None:
    """Each slick that touches flames catches from them, and whoever lit those gets the credit."""
    for blaze in list(field.state.blazes) if field.grid.flammable and field.rules.on.ignite else ():
        burning = [cell for cell in blaze.cells if field.grid.tile(cell).fire]
        for cell in chain.from_iterable(map(field.grid.beside, burning)):
            if field.grid.tiles[cell].flammable:
                slick = tuple(sorted(field.grid.patch(cell)))
                field.tell(OilLit(0, blaze.source, slick))
                _blaze(field, slick, blaze.source)


def _light(field: Field, fighter: Fighter, source: int | None) -> None:
    cells = tuple(sorted(field.grid.patch(fighter.at)))
    field.tell(OilLit(fighter.id, source, cells))
    _blaze(field, cells, source)


def _blaze(field: Field, slick: tuple[Cell, ...], source: int | None) -> None:
    """The whole slick catches. Those in it are still oiled when the flames first reach them."""
    field.grid = field.grid.painted(slick, TILES[field.grid.tiles[slick[0]].becomes].mark)
    start_burning_out(field, slick, source)
    for one in [one for one in field.fighters if one.at in slick]:
        _touch(field, one, one.at)
        unoil(field, one)


def upkeep(field: Field) -> None:
    """A turn passes for the flames, the objects and the fallen. The standing keep their own time."""
    state = field.state
    spread_flames(field)
    for blaze in [blaze for blaze in state.blazes if blaze.until <= state.now]:
        state.blazes.remove(blaze)
        if cells := tuple(cell for cell in blaze.cells if field.grid.tile(cell).lasts):
            field.grid = field.grid.painted(cells, TILES[field.grid.tiles[cells[0]].becomes].mark)
            field.tell(FlamesDied(0, None, cells))
    if len(field.standing) == len(field.entities):
        return
    passive = [one for one in state.fighters if one.state in ("object", "dying", "dead")]
    entities = [field.entities[one.id] for one in passive]
    if not field.setup:  # whose steps might raise a corpse
        entities = internals.count_a_turn_dead(field.engine, entities)
    if entities:
        cooldowns.advance_all_else(field, entities, 1)
        settle(field)
    for one in passive:
        if one.state == "object":
            ground(field, one)

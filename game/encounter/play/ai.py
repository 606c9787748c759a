"""What a fighter does when no one commands it. It depends only on the state of the fight, and rolls nothing."""

from collections.abc import Callable
from itertools import product

from scathe.components import Armour, Burning, Flammable, Repairing, Ward, Wound
from scathe.game.encounter.commands import Action, Extinguish, Move, Repair, Strike, Treat, Use, Wait, Wear
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import FLAMES, MAX_SIZE, PIT, WATER, Cell, distance
from scathe.game.encounter.play import tactics
from scathe.game.encounter.play.checks import FLAME_TOLL, allowed, cannot_mend, raisable, stride, vigour
from scathe.game.encounter.state import Fighter

# It heals below this share of hit points, and goes this many cells to help.
_HURT, _ERRAND = 0.4, 12
# With this many bleeding injuries it stops to treat them, even under attack.
_BLEEDING_BADLY = 3
# How many steps out of its way it goes to avoid a fighter or an object.
_CROWD_TOLL, _OBJECT_TOLL = 3, 8
# With an enemy awake this near, there is no time for a repair.
_SAFE = 40
# How many of the nearest enemies it weighs up.
_CONSIDERED = 6


def choose(field: Field, me: Fighter) -> Action:
    if me.lurks:
        return Wait()
    mind = _Mind(field, me)
    return mind.escape() or mind.staunch() or mind.aid() or mind.tend() or mind.mend() or mind.fight() or Wait()


class _Mind:
    def __init__(self, field: Field, me: Fighter) -> None:
        self.field, self.me, self.creature = field, me, field.creatures[me.id]
        x, y = me.at

        def nearness(one: Fighter) -> tuple[int, int]:
            across, down = abs(one.at[0] - x), abs(one.at[1] - y)
            return (across, down) if across > down else (down, across)

        self.enemies = sorted([one for one in field.standing if one.side != me.side], key=nearness)
        self.friends = [one for one in field.standing if one.side == me.side]
        self.pressed = bool(self.enemies) and distance(me.at, self.enemies[0].at) <= 1

    def escape(self) -> Action | None:
        """Out of the flames, and out of its own fire."""
        field, me, marks = self.field, self.me, self.field.grid.open
        if marks[me.at] == FLAMES and (out := self._nearest(lambda cell: marks[cell] != FLAMES, _ERRAND)):
            return Move(out)
        if field.get(me.id, Burning):
            if pool := self._nearest(lambda cell: marks[cell] == WATER, stride(field)):
                return Move(pool)
            if self._may_go_out(me) and (not self.pressed or vigour(field, me) < _HURT):
                return Extinguish(me.id)
        return None

    def _may_go_out(self, fighter: Fighter) -> bool:
        """No roll puts out straw or oil, and flames underfoot would light it again."""
        field = self.field
        if field.get(fighter.id, Burning) is None or field.grid.open[fighter.at] == FLAMES:
            return False
        flammable = field.get(fighter.id, Flammable)
        return flammable is None or flammable.rating < field.rules.settings.ignite.die

    def staunch(self) -> Action | None:
        """One treatment stops all bleeding, which no healing does."""
        me = self.me
        for one in self.friends:
            if distance(me.at, one.at) <= 1 and self._bleeds(one) >= _BLEEDING_BADLY:
                return self._if_allowed(Treat(one.id))
        return None

    def _bleeds(self, fighter: Fighter) -> int:
        wound = self.field.get(fighter.id, Wound)
        return sum(injury.mark == "bleeding" for injury in wound.injuries) if wound else 0

    def aid(self) -> Action | None:
        """Rescue the dying, heal the hurt, raise the dead, and ward against a caster, in that order."""
        field, me = self.field, self.me
        aids = [(name, aid) for name, aid in self.creature.aids.items() if field.uses_left(me.id, name) != 0]
        if not aids and not self.creature.entry.spells:
            return None
        fallen = [one for one in field.fallen if one.side == me.side]
        near = [one for one in self.friends if distance(me.at, one.at) <= _ERRAND and vigour(field, one) < _HURT]
        for one in [one for one in fallen if one.state == "dying"] + sorted(near, key=lambda one: vigour(field, one)):
            # A potion is for its owner.
            cures = [(Use(one.id, name), aid.range) for name, aid in aids if aid.heals and (aid.magic or one is me)]
            for command, reach in (*cures, *self._healing_spells(one)):
                if found := self._go_and(command, one, reach, urgent=one.state == "dying"):
                    return found
        for name, aid in aids:
            if aid.raises and field.rules.on.resurrection:
                for one in fallen:
                    if raisable(field, one, aid.raises) and (found := self._go_and(Use(one.id, name), one, aid.range)):
                        return found
            if aid.wards and not self.pressed and not field.get(me.id, Ward) and self._faces_caster():
                return self._if_allowed(Use(me.id, name))
        return None

    def _healing_spells(self, friend: Fighter) -> list[tuple[Action, int]]:
        if friend is self.me or not self.creature.entry.spells:
            return []
        return [
            (Strike(friend.id, blow.arm.name, blow.mode), blow.arm.range)
            for blow in tactics.blows(self.field, self.me, friend)
            if blow.worth < 0 and self.field.uses_left(self.me.id, blow.arm.name) != 0
        ]

    def _faces_caster(self) -> bool:
        creatures = self.field.creatures
        return any(creatures[one.id].entry.spells and not one.lurks for one in self.enemies[:_CONSIDERED])

    def tend(self) -> Action | None:
        """With no enemy at hand: fires, bleeding, and a fresh suit."""
        field, me = self.field, self.me
        if self.pressed:
            return None
        for one in self.friends:
            if distance(me.at, one.at) <= 1:
                if one is not me and self._may_go_out(one) and (found := self._if_allowed(Extinguish(one.id))):
                    return found
                if self._bleeds(one) and (found := self._if_allowed(Treat(one.id))):
                    return found
        if me.pack and not (field.get(me.id, Armour) or Armour()).points and not self._smith_for(me):
            for index, piece in enumerate(me.pack):
                if piece.points and piece.covers != "vambraces" and (found := self._if_allowed(Wear(index))):
                    return found
        return None

    def _safe(self) -> bool:
        return all(one.lurks or distance(self.me.at, one.at) > _SAFE for one in self.enemies)

    def _smith_for(self, wearer: Fighter) -> Fighter | None:
        """In a lull, the first friend who can get to this armour and mend it."""
        field = self.field
        if not self._safe():
            return None
        for one in self.friends:
            able = field.creatures[one.id].entry.repairs and not one.player and not one.lurks
            if able and not cannot_mend(field, one, wearer) and self._way(one, wearer.at, 1, crowd=None) is not None:
                return one
        return None

    def mend(self) -> Action | None:
        """In a lull a side stays where it is until its armour is whole."""
        field, me = self.field, self.me
        if not self._safe():
            return None
        if me.mending and field.get(me.id, Repairing) is not None:
            return Wait()
        jobs = [(one, smith) for one in self.friends if (smith := self._smith_for(one))]
        for wearer, smith in jobs:
            if smith is me:
                return self._go_and(Repair(wearer.id), wearer, 1)
        return Wait() if jobs else None

    def fight(self) -> Action | None:
        field, me = self.field, self.me
        best: tuple[float, Strike] | None = None
        quarry: list[tuple[Fighter, int]] = []
        for count, enemy in enumerate(self.enemies):
            if count >= _CONSIDERED and (best or quarry):
                break
            far, reach = distance(me.at, enemy.at), 0
            seen = None
            for blow in tactics.blows(field, me, enemy):
                if (worth := tactics.worth(field, me, enemy, blow)) <= 0:
                    continue
                reach = max(reach, blow.arm.range)
                if far <= blow.arm.range and (seen := field.grid.sees(me.at, enemy.at) if seen is None else seen):
                    # Finish the wounded, and leave the sleeping lie.
                    worth *= (2 - vigour(field, enemy)) / (2 if enemy.lurks else 1)
                    if best is None or worth > best[0]:
                        best = worth, Strike(enemy.id, blow.arm.name, blow.mode)
            if reach and self._can_get_at(enemy, reach):
                quarry.append((enemy, reach))
        if best:
            return self._aimed(best[1])
        for enemy, reach in sorted(quarry, key=lambda pair: bool(pair[0].lurks)):
            if (way := self._way(me, enemy.at, reach)) is not None:
                return self._along(way)
        return None

    def _can_get_at(self, enemy: Fighter, reach: int) -> bool:
        grid = self.field.grid
        room, (x, y) = grid.room(self.me.at), enemy.at
        if enemy.at in room:
            return True
        across, down = (range(max(0, n - reach), min(MAX_SIZE, n + reach + 1)) for n in (x, y))
        return any(cell in room and grid.sees(cell, enemy.at) for cell in product(across, down))

    def _aimed(self, strike: Strike) -> Strike:
        """A helpless target is hard to miss, so it calls its shot."""
        field = self.field
        if field.rules.on.called_shot and not field.engine.can_act(field.entities[strike.target]):
            parts = field.rules.parts
            return Strike(strike.target, strike.arm, strike.mode, min(parts, key=lambda part: parts[part].entry.speed))
        return strike

    def _go_and(self, command: Action, target: Fighter, reach: int, *, urgent: bool = False) -> Action | None:
        if self.field.reaches(self.me.at, target.at, reach):
            return self._if_allowed(command)
        if self.pressed and not urgent:
            return None
        way = self._way(self.me, target.at, reach, crowd=None)
        return self._along(way) if way else None

    def _if_allowed(self, command: Action) -> Action | None:
        return command if allowed(self.field, self.me, command) else None

    def _way(self, who: Fighter, goal: Cell, reach: int, crowd: int | None = _CROWD_TOLL) -> list[Cell] | None:
        """With a toll for the crowd, the way may lead through others, who will move or can be broken."""
        marks, blockers = self.field.grid.open, self.field.blockers

        def toll(cell: Cell) -> int | None:
            mark = marks[cell]
            if mark == PIT:
                return None
            if cell in blockers:
                return crowd and (_OBJECT_TOLL if blockers[cell].state == "object" else crowd)
            return FLAME_TOLL if mark == FLAMES else 0

        return self.field.grid.route(who.at, goal, toll, reach)

    def _along(self, way: list[Cell]) -> Action | None:
        field, me = self.field, self.me
        for steps, cell in enumerate(way[: stride(field)]):
            blocker = field.blockers.get(cell)
            # Flames burn out, so it waits at their edge.
            if blocker or (field.grid.open[cell] == FLAMES and field.grid.open[me.at] != FLAMES):
                if steps:
                    return Move(way[steps - 1])
                return self._smash(blocker) if blocker and blocker.state == "object" else None
        return Move(way[: stride(field)][-1]) if way else None

    def _smash(self, thing: Fighter) -> Action | None:
        field, me = self.field, self.me
        usable = [blow for blow in tactics.blows(field, me, thing) if tactics.worth(field, me, thing, blow) > 0]
        blow = max(usable, key=lambda blow: (not blow.arm.uses, blow.worth), default=None)
        return Strike(thing.id, blow.arm.name, blow.mode) if blow else None

    def _nearest(self, wanted: Callable[[Cell], bool], most: int) -> Cell | None:
        field, start = self.field, self.me.at

        def passes(cell: Cell) -> bool:
            return cell not in field.blockers and field.grid.open[cell] != PIT and distance(start, cell) <= most

        return next((cell for cell in field.grid.spread(start, passes) if cell != start and wanted(cell)), None)

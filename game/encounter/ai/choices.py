"""What a fighter does when no one commands it. It depends only on the state of the fight."""

from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from scathe import Armour, Burning, Flammable, Repairing, Ward, Wound
from scathe.game.encounter.ai import walking
from scathe.game.encounter.ai.scores import Choice, choices_of, heals, score, support_of
from scathe.game.encounter.commands import Action, Extinguish, Move, Repair, Strike, Treat, Use, Wait, Wear
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import CLOSE, MAX_SIZE, Cell, distance
from scathe.game.encounter.play.actions import why_not
from scathe.game.encounter.state import Fighter

# It heals below this share of hit points, and goes this many cells to help.
_HURT, _ERRAND = 0.4, 12
# With this many bleeding injuries it stops to treat them, even under attack.
_BLEEDING_BADLY = 3
# With an enemy awake this near, there is no time for a repair.
_SAFE = 40
# How many of the nearest enemies it weighs up, and how many friends.
_ENEMIES, _FRIENDS = 6, 3
# More fighters than this are a crowd.
_CROWD = 40
_WAIT = Wait()


def choose(field: Field, me: Fighter) -> Action:
    """The first of these that has something to do."""
    if me.lurks:
        return _WAIT
    mind = _Mind(field, me)
    action = mind.escape() or mind.staunch() or mind.aid() or mind.tend() or mind.mend() or mind.fight() or _WAIT
    if type(action) is Strike and (arm := field.creatures[me.id].arms[action.arm]).weapon:
        odd = arm.area or arm.weapon.aims_at != "enemy"
        action = _WAIT if odd and why_not(field, me, action) else action
    return _WAIT if type(action) is Move and field.rooted(me) else action


class _Mind:
    def __init__(self, field: Field, me: Fighter) -> None:
        self.field, self.me, self.creature = field, me, field.creatures[me.id]
        self.choices = [
            choice
            for choice in choices_of(self.creature)
            if (not choice.arm.uses or field.uses_left(me.id, choice.arm.name)) and choice.arm.name not in me.waits
        ]
        # The enemies beside it, and the friends beside it, itself included, who are injured or alight.
        self.pressing: list[Fighter] = []
        self.patients: list[Fighter] = []
        get, entities = field.world.store.get, field.entities
        for one in field.near(me.at, 1):
            if one.side != me.side:
                self.pressing.append(one)
            elif get(entities[one.id], Wound) or get(entities[one.id], Burning):
                self.patients.append(one)

    # Looking after itself and its friends

    def escape(self) -> Action | None:
        """Out of the flames, and out of its own fire."""
        field, me, tiles = self.field, self.me, self.field.grid.tiles
        if tiles[me.at].fire and (out := walking.nearest(field, me.at, lambda cell: not tiles[cell].fire, _ERRAND)):
            return Move(out)
        if self.patients and field.get(me.id, Burning) is not None:
            if pool := walking.nearest(field, me.at, lambda cell: tiles[cell].douses, field.stride):
                return Move(pool)
            if self._may_go_out(me) and (not self.pressing or field.health_share(me.id) < _HURT):
                return Extinguish(me.id)
        return None

    def _may_go_out(self, fighter: Fighter) -> bool:
        """No roll puts out straw or oil, and flames underfoot would light it again."""
        field = self.field
        if field.get(fighter.id, Burning) is None or field.grid.tiles[fighter.at].fire:
            return False
        flammable = field.get(fighter.id, Flammable)
        return flammable is None or flammable.rating < field.rules.settings.ignite.die

    def staunch(self) -> Action | None:
        """One treatment stops all bleeding, which no healing does."""
        for one in self.patients:
            if self._bleeds(one) >= _BLEEDING_BADLY:
                return self._if_allowed(Treat(one.id))
        return None

    def _bleeds(self, fighter: Fighter) -> int:
        wound = self.field.get(fighter.id, Wound)
        return [injury.mark for injury in wound.injuries].count("bleeding") if wound else 0

    def aid(self) -> Action | None:
        """Rescue the dying, heal the hurt, raise the dead, and ward against a caster, in that order."""
        field, me, creature = self.field, self.me, self.creature
        if not creature.aids and not creature.entry.spells:
            return None
        aids = [(name, aid) for name, aid in creature.aids.items() if field.uses_left(me.id, name) != 0]
        if not creature.entry.spells and not any(aid.magic or not aid.heals for _, aid in aids):
            # A potion is for its owner.
            hurt = aids and field.health_share(me.id) < _HURT
            return next((Use(me.id, name) for name, _ in aids if heals(field, me, name, me)), None) if hurt else None
        fallen = [one for one in field.fallen if one.side == me.side]
        hurt_friends = (one for one in field.standing if one.side == me.side and field.health_share(one.id) < _HURT)
        near = [one for one in hurt_friends if distance(me.at, one.at) <= _ERRAND]
        near.sort(key=lambda one: field.health_share(one.id))
        for one in [one for one in fallen if one.state == "dying"] + near:
            dying = one.state == "dying"
            cures: list[tuple[Action, int]] = [
                (Use(one.id, name), aid.range)
                for name, aid in aids
                if aid.heals and (aid.magic or one is me) and (dying or heals(field, me, name, one))
            ]
            for command, reach in cures + self._helpful_spells(one):
                found = self._go_and(command, one, reach, urgent=dying)
                if found and not (dying and found is command and why_not(field, me, command)):
                    return found
        for name, aid in aids:
            for one in fallen if aid.raises else ():
                if one.state != "dead" or why_not(field, me, Use(one.id, name), anywhere=True):
                    continue
                if found := self._go_and(Use(one.id, name), one, aid.range):
                    return found
            if aid.wards and not self.pressing and not field.get(me.id, Ward) and self._faces_caster():
                return self._if_allowed(Use(me.id, name))
        return None

    def _helpful_spells(self, friend: Fighter) -> list[tuple[Action, int]]:
        return [
            (replace(choice.command, target=friend.id), choice.arm.range)
            for choice in self.choices
            if choice.arm.is_spell and friend is not self.me and score(self.field, self.me, choice, friend) > 0
        ]

    def _faces_caster(self) -> bool:
        creatures = self.field.creatures
        return any(creatures[one.id].entry.spells and not one.lurks for one in islice(self._enemies(), _ENEMIES))

    def tend(self) -> Action | None:
        """With no enemy at hand: fires, bleeding, and a fresh suit."""
        field, me = self.field, self.me
        if self.pressing:
            return None
        for one in self.patients:
            if one is not me and self._may_go_out(one) and (found := self._if_allowed(Extinguish(one.id))):
                return found
            if self._bleeds(one) and (found := self._if_allowed(Treat(one.id))):
                return found
        if me.pack and not (field.get(me.id, Armour) or Armour()).points and not self._smith_for(me, self._smiths()):
            for index, piece in enumerate(me.pack):
                if piece.points and piece.covers != "vambraces" and (found := self._if_allowed(Wear(index))):
                    return found
        return None

    def mend(self) -> Action | None:
        """In a lull a side stays where it is until its armour is whole."""
        field, me = self.field, self.me
        if me.mending and field.get(me.id, Repairing) is not None and self._safe():
            return _WAIT
        if not (smiths := self._smiths()):
            return None
        jobs = [(one, smith) for one in field.standing if (smith := self._smith_for(one, smiths))]
        for wearer, smith in jobs:
            if smith is me and not field.get(me.id, Repairing):
                return self._go_and(Repair(wearer.id), wearer, 1)
        return _WAIT if jobs else None

    def _safe(self) -> bool:
        me = self.me
        return all(one.side == me.side or one.lurks or distance(me.at, one.at) > _SAFE for one in self.field.standing)

    def _smiths(self) -> list[Fighter]:
        """The friends who would mend armour now, which is only in a lull."""
        if not self.field.smiths:
            return []
        smiths = [one for one in self.field.smiths if one.side == self.me.side and not one.player and not one.lurks]
        return smiths if smiths and self._safe() else []

    def _smith_for(self, wearer: Fighter, smiths: list[Fighter]) -> Fighter | None:
        """The first who can get to this armour and mend it."""
        field, armour = self.field, self.field.get(wearer.id, Armour)
        if wearer.side != self.me.side or not armour or not any(piece.harmed for piece in armour.pieces):
            return None
        for one in smiths:
            able = field.get(one.id, Repairing) or not why_not(field, one, Repair(wearer.id), anywhere=True)
            if able and walking.route(field, one, wearer.at, 1) is not None:
                return one
        return None

    # Fighting

    def fight(self) -> Action | None:
        """The best attack from where it stands, or else a walk towards the enemy."""
        reach = max([choice.arm.range for choice in self.choices], default=1)
        if strike := self._best_strike(reach):
            return self._aimed(strike)
        way = walking.march(self.field, self.me, reach)
        return self._along(self._hunt() if way is None else way)

    def _best_strike(self, reach: int) -> Strike | None:
        field, me = self.field, self.me
        near = self.pressing if reach == 1 else field.near(me.at, reach)
        best, most, weighed, foe = None, 0.0, 0, None
        for one in near:
            if weighed >= _ENEMIES and best:
                break
            if one.side == me.side or not field.grid.sees(me.at, one.at):
                continue
            weighed, foe, far = weighed + 1, foe or one, distance(me.at, one.at)
            # Finish the wounded, and leave the sleeping lie.
            zeal = (2 - min(1, field.health_share(one.id))) / (2 if one.lurks else 1)
            for choice in self.choices:
                if far <= choice.arm.range and (worth := zeal * score(field, me, choice, one)) > most:
                    best, most = (choice, one), worth
        if foe and (support := support_of(field.setup, self.creature)):
            for choice in [choice for choice in self.choices if choice.command in support]:
                friends = [one for one in field.near(me.at, choice.arm.range) if one.side == me.side and one is not me]
                for one in friends[:_FRIENDS]:
                    if (worth := score(field, me, choice, one, foe)) > most and field.grid.sees(me.at, one.at):
                        best, most = (choice, one), worth
        return best and Strike(best[1].id, best[0].command.arm, best[0].command.mode)

    def _aimed(self, strike: Strike) -> Strike:
        """A helpless enemy is hard to miss, so it calls its shot."""
        field, target = self.field, self.field.fighter(strike.target)
        if field.rules.on.called_shot and target.side != self.me.side and not field.action_points(target):
            parts = field.creatures[target.id].parts
            return replace(strike, aim=min(parts, key=lambda part: parts[part].entry.speed, default=strike.aim))
        return strike

    def _enemies(self) -> Iterator[Fighter]:
        """All of them, nearest first. In a crowd it looks close by before it looks at everyone."""
        field, me, looked = self.field, self.me, 0
        for cells in (CLOSE, 6, MAX_SIZE) if len(field.standing) > _CROWD else (MAX_SIZE,):
            near = field.near(me.at, cells)
            yield from [one for one in near[looked:] if one.side != me.side]
            looked = len(near)

    def _hunt(self) -> list[Cell]:
        """The way to the nearest enemy that is worth attacking. Those who lurk come last."""
        field, me = self.field, self.me
        awake, lurking = (
            (one for one in self._enemies() if not one.lurks),
            (one for one in self._enemies() if one.lurks),
        )
        longest = sorted(self.choices, key=lambda one: -one.arm.range)
        for enemy in chain(awake, lurking):
            reach = next((one.arm.range for one in longest if score(field, me, one, enemy) > 0), 0)
            if reach and walking.can_get_at(field, me, enemy, reach):
                way = walking.route(field, me, enemy.at, reach, crowd=True)
                if way is not None:
                    return way
        return []

    def _along(self, way: list[Cell]) -> Action | None:
        field, tiles, way = self.field, self.field.grid.tiles, way[: self.field.stride]
        for steps, cell in enumerate(way):
            blocker = field.blockers.get(cell)
            # Flames burn out, so it waits at their edge.
            if blocker or (tiles[cell].fire and not tiles[self.me.at].fire):
                if steps:
                    return Move(way[steps - 1])
                return self._smash(blocker) if blocker and blocker.state == "object" else None
        return Move(way[-1]) if way else None

    def _smash(self, thing: Fighter) -> Action | None:
        """It saves what can run out, if anything else will do."""
        scores: list[tuple[float, Choice]] = [(score(self.field, self.me, one, thing), one) for one in self.choices]
        best = max((one for one in scores if one[0] > 0), key=lambda one: (not one[1].arm.uses, one[0]), default=None)
        return replace(best[1].command, target=thing.id) if best else None

    def _go_and(self, command: Action, target: Fighter, reach: int, *, urgent: bool = False) -> Action | None:
        """A command that the engine allows, or a walk to where it can be done."""
        if self.field.reaches(self.me.at, target.at, reach):
            return command
        if self.pressing and not urgent:
            return None
        return self._along(walking.route(self.field, self.me, target.at, reach) or [])

    def _if_allowed(self, command: Action) -> Action | None:
        return None if why_not(self.field, self.me, command) else command

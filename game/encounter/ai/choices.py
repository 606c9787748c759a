"""What a fighter does when no one commands it. It depends only on the state of the fight."""

from itertools import islice

from msgspec.structs import replace

from scathe import Armour, Burning, Flammable, Repairing, Ward, Wound
from scathe.game.encounter.ai import walking
from scathe.game.encounter.ai.fighting import ENEMIES, Combatant
from scathe.game.encounter.ai.scores import heals, score
from scathe.game.encounter.commands import Action, Extinguish, Move, Repair, Treat, Use, Wait, Wear
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import distance
from scathe.game.encounter.kit import effects_of, kit_of
from scathe.game.encounter.play.actions import why_not_ready
from scathe.game.encounter.play.dispatch import why_not
from scathe.game.encounter.state import Fighter

# The AI heals a friend who is below this share of its hit points, and walks up to this many cells to help.
_HURT, _ERRAND = 0.4, 12
# With this many bleeding injuries, a fighter is treated even while under attack.
_BLEEDING_BADLY = 3
# No one repairs armour while an enemy is awake within this many cells.
_SAFE = 40
_WAIT = Wait()


def choose(field: Field, me: Fighter) -> Action:
    """The fighter's next action. The options are tried in order of urgency, and the first that applies is taken."""
    if me.lurks:
        return _WAIT
    mind = _Mind(field, me)
    urgent = mind.run() or mind.escape() or mind.staunch() or mind.aid()
    return urgent or mind.tend() or mind.mend() or mind.refill() or mind.fight() or _WAIT


class _Mind(Combatant):
    """A Combatant that also looks after itself and its friends. Each option returns None if it does not apply."""

    def __init__(self, field: Field, me: Fighter) -> None:
        super().__init__(field, me)
        # The friends beside it, itself included, who are injured or alight.
        self.patients: list[Fighter] = []
        get, entities = field.world.store.get, field.entities
        for one in field.near(me.at, 1):
            if one.side != me.side:
                self.pressing.append(one)
            elif get(entities[one.id], Wound) or get(entities[one.id], Burning):
                self.patients.append(one)

    def run(self) -> Action | None:
        """Run towards a cell that would win the fight."""
        field, me = self.field, self.me
        for cell in self.orders.cells:
            if cell in field.grid.beside(me.at) and cell not in field.blockers and not field.rooted(me):
                return Move(cell)
            way = walking.route(field, me, cell, 0, crowd=True) or walking.route(field, me, cell, 1, crowd=True)
            if found := self.along(way or []):
                return found
        return None

    def escape(self) -> Action | None:
        """Step out of burning ground. If the fighter is alight, run to water or put the fire out."""
        field, me, tiles = self.field, self.me, self.field.grid.tiles
        if tiles[me.at].fire and (out := walking.nearest(field, me, lambda cell: not tiles[cell].fire, _ERRAND)):
            return Move(out)
        if self.patients and field.get(me.id, Burning) is not None:
            if pool := walking.nearest(field, me, lambda cell: tiles[cell].douses, field.stride):
                return Move(pool)
            if self._may_go_out(me) and (not self.pressing or field.health_share(me.id) < _HURT):
                return Extinguish(me.id)
        return None

    def _may_go_out(self, fighter: Fighter) -> bool:
        """Whether putting a fighter out could work. It cannot if it is too flammable, or is standing in flames."""
        field = self.field
        if field.get(fighter.id, Burning) is None or field.grid.tiles[fighter.at].fire:
            return False
        flammable = field.get(fighter.id, Flammable)
        return flammable is None or flammable.rating < field.rules.settings.ignite.die

    def staunch(self) -> Action | None:
        """Treat anyone at hand who is bleeding badly. One treatment stops all bleeding, and healing stops none."""
        for one in self.patients:
            if self._bleeds(one) >= _BLEEDING_BADLY:
                return self._if_allowed(Treat(one.id))
        return None

    def _bleeds(self, fighter: Fighter) -> int:
        wound = self.field.get(fighter.id, Wound)
        return [injury.mark for injury in wound.injuries].count("bleeding") if wound else 0

    def aid(self) -> Action | None:
        """Rescue the dying, heal the hurt, raise the dead, and ward against a caster, in that order."""
        field, me, kit = self.field, self.me, kit_of(self.creature)
        if not kit.aids and not kit.casts:
            return None
        aids = [
            (name, field.worked_out(me.id, aid)) for name, aid in kit.aids.items() if not why_not_ready(field, me, aid)
        ]
        if not kit.casts and not any(aid.magic or not aid.heals for _, aid in aids):
            # It has only healing that is not magic, such as potions, and it keeps those for itself.
            for name, aid in aids if field.health_share(me.id) < _HURT else ():
                if heals(field, me, Use(0, name), me) and not why_not_ready(field, me, aid, me):
                    return Use(me.id, name)
            return None
        fallen = [one for one in field.fallen if one.side == me.side]
        hurt_friends = (one for one in field.standing if one.side == me.side and field.health_share(one.id) < _HURT)
        near = [one for one in hurt_friends if distance(me.at, one.at) <= _ERRAND]
        near.sort(key=lambda one: field.health_share(one.id))
        needy = [one for one in fallen if one.state == "dying"] + near
        for one in sorted(needy, key=lambda one: one not in self.orders.wards):
            dying = one.state == "dying"
            cures: list[tuple[Action, int]] = [
                (Use(one.id, name), int(aid.range))
                for name, aid in aids
                if (one is me or (aid.magic and aid.aims_at != "self"))
                and (aid.heals if dying else (aid.heals or effects_of(aid)) and heals(field, me, Use(0, name), one))
                and not why_not_ready(field, me, aid, one)
            ]
            for command, reach in cures + self._healing_spells(one):
                found = self._go_and(command, one, reach, urgent=dying)
                if found and not (dying and found is command and why_not(field, me, command)):
                    return found
        for name, aid in aids:
            for one in fallen if aid.raises and aid.aims_at != "self" else ():
                if one.state != "dead" or why_not(field, me, Use(one.id, name), anywhere=True):
                    continue
                if found := self._go_and(Use(one.id, name), one, int(aid.range)):
                    return found
            if aid.wards and not self.pressing and not field.get(me.id, Ward) and self._faces_caster():
                return self._if_allowed(Use(me.id, name))
        return None

    def _healing_spells(self, friend: Fighter) -> list[tuple[Action, int]]:
        field, me = self.field, self.me
        return [
            (replace(choice.command, target=friend.id), choice.reach)
            for choice in self.choices
            if choice.action.kind == "spell"
            and not choice.action.area
            and not why_not_ready(field, me, choice.action, friend)
            and self.may_help(choice, friend)
            and heals(field, me, choice.command, friend)
            and score(field, me, choice, friend) > 0
        ]

    def _faces_caster(self) -> bool:
        creatures = self.field.creatures
        return any(kit_of(creatures[one.id]).casts and not one.lurks for one in islice(self.enemies(), ENEMIES))

    def tend(self) -> Action | None:
        """If no enemy is adjacent: put out a friend's fire, treat bleeding, or replace broken armour from the pack."""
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
        """While no enemy is near, a smith repairs its side's armour, and the rest of the side waits for it."""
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

    def refill(self) -> Action | None:
        """If it cannot pay for an attack, use something that gives it more of what it lacks, such as a mana potion."""
        field, me, entity = self.field, self.me, self.field.entities[self.me.id]
        lacking = {
            name
            for arm in kit_of(self.creature).arms.values()
            for name, amount in arm.cost.items()
            if name != "hp" and field.number(me.id, amount) > field.engine.attribute(entity, name)
            if field.uses_left(me.id, arm.name) != 0
        }
        for choice in self.choices if lacking and self._looming() else ():
            gains = lacking.intersection(name for effect in effects_of(choice.action) for name in effect.gain or ())
            command = replace(choice.command, target=me.id)
            if gains and choice.aims_at != "enemy" and not why_not(field, me, command):
                tried = field.scratch([me.id])
                tried.use(entity, choice.action.name, entity)
                if any(tried.attribute(entity, name) > field.engine.attribute(entity, name) for name in gains):
                    return command
        return None

    def _safe(self) -> bool:
        me = self.me
        return all(one.side == me.side or one.lurks or distance(me.at, one.at) > _SAFE for one in self.field.standing)

    def _smiths(self) -> list[Fighter]:
        """The friends who are free to repair armour now. There are none while an enemy is near."""
        if not self.field.smiths:
            return []
        smiths = [one for one in self.field.smiths if one.side == self.me.side and not one.player and not one.lurks]
        return smiths if smiths and self._safe() else []

    def _smith_for(self, wearer: Fighter, smiths: list[Fighter]) -> Fighter | None:
        """The first of these smiths who can reach this fighter and repair its armour, if that is damaged."""
        field, armour = self.field, self.field.get(wearer.id, Armour)
        if wearer.side != self.me.side or not armour or not any(piece.harmed for piece in armour.pieces):
            return None
        for one in smiths:
            able = field.get(one.id, Repairing) or not why_not(field, one, Repair(wearer.id), anywhere=True)
            if able and walking.route(field, one, wearer.at, 1) is not None:
                return one
        return None

    def _go_and(self, command: Action, target: Fighter, reach: int, *, urgent: bool = False) -> Action | None:
        """The command if its target is in reach, or else a move towards it. Only urgent help leaves a melee."""
        if self.field.reaches(self.me.at, target.at, reach):
            return command
        if self.pressing and not urgent:
            return None
        return self.along(walking.route(self.field, self.me, target.at, reach) or [])

    def _if_allowed(self, command: Action) -> Action | None:
        return None if why_not(self.field, self.me, command) else command

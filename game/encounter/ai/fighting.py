"""How the AI fights: its best attack or spell from where it stands, or else its way to the enemy."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from msgspec.structs import replace

from scathe.game.encounter.ai import walking
from scathe.game.encounter.ai.aiming import Aimer, routine_worth, span_of
from scathe.game.encounter.ai.orders import NO_ORDERS, orders_for
from scathe.game.encounter.ai.repertoire import Choice, choices_of, ready_choices
from scathe.game.encounter.ai.scores import burst_of, can_shock, can_strike, lasts, score, support_of
from scathe.game.encounter.commands import Action, Move, Strike
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import CLOSE, MAX_SIZE, Cell, distance
from scathe.game.encounter.kit import may_depend_on_target
from scathe.game.encounter.play import cooldowns
from scathe.game.encounter.play.actions import covered
from scathe.game.encounter.play.dispatch import why_not
from scathe.game.encounter.state import TURN, Fighter

# How many of the nearest enemies it weighs up, and how many friends.
ENEMIES, _FRIENDS = 6, 3
# With more fighters than this, the search for enemies looks nearby first, which is quicker.
_CROWD = 40
# With an enemy within this many cells, it is time to cast long-lasting buffs.
_LOOMING = 8
# A fighter who fears water waits at its edge, until no one has been harmed for this many turns.
_PATIENCE = 3


def _is_clear(field: Field, enemy: Fighter, burst: int, reach: int, cell: Cell) -> bool:
    """Whether a cell is beyond an enemy's burst, but still has that enemy in reach."""
    return distance(cell, enemy.at) > burst and field.reaches(cell, enemy.at, reach)


class Combatant:
    """Chooses one fighter's attack or move. A new one is made for each go."""

    def __init__(self, field: Field, me: Fighter) -> None:
        self.field, self.me, self.creature = field, me, field.creatures[me.id]
        self.choices = ready_choices(field, me)
        self.orders = orders_for(field, me) if field.scene.goals else NO_ORDERS
        # The enemies beside it.
        self.pressing: list[Fighter] = []
        # The best thing to do that it has found so far.
        self._best: tuple[Choice, Fighter] | Strike | None = None
        self._most = 0.0
        # The attacks in reach that would do more harm than good, each with its target.
        self._shunned: list[tuple[Choice, Fighter]] = []

    def fight(self) -> Action | None:
        field, me, orders = self.field, self.me, self.orders
        reach = max([choice.reach for choice in self.choices if choice.aims_at == "enemy"], default=1)
        action = self._best_action(reach)
        if orders.quarry and not self.pressing and not orders.holds:
            on_course = action and field.fighter(getattr(action, "target", me.id)) in (*orders.quarry, me)
            if not on_course and (chase := self.along(self._way_to(iter(orders.quarry)))):
                return chase
        if action or (orders.holds and not self._under_fire()):
            return action
        if self._shunned and (back := self._step_back()):
            return back
        way = None if orders.wards else walking.march(field, me, reach)
        return self.along(self._way_to(self._prey()) if way is None else way, wary=True)

    # From where it stands

    def _best_action(self, reach: int) -> Action | None:
        field, me = self.field, self.me
        near = self.pressing if reach == 1 else field.near(me.at, reach)
        if self.orders.quarry:
            near = self.orders.quarry + [one for one in near if one not in self.orders.quarry]
        foe = self._weigh_attacks(near)
        for choice in self.choices:
            if choice.action.area:
                self._weigh_area(choice)
        if support := support_of(field.setup, self.creature):
            self._weigh_support([one for one in self.choices if one.command in support and not one.action.area], foe)
        if not isinstance(self._best, tuple):
            return self._best
        choice, target = self._best
        return self._command(choice, target)

    def _weigh_attacks(self, near: list[Fighter]) -> Fighter | None:
        """Score each attack on each nearby enemy, and keep the best. Returns the first enemy that is in reach."""
        field, me, weighed, foe = self.field, self.me, 0, None
        for one in near:
            if weighed >= ENEMIES and self._best:
                break
            if one.side == me.side or not field.grid.sees(me.at, one.at):
                continue
            weighed, far, zeal = weighed + 1, distance(me.at, one.at), self._zeal(one)
            for choice in self.choices:
                if far > choice.reach or choice.aims_at != "enemy":
                    continue
                foe = foe or one
                if choice.action.attacks:
                    worth = routine_worth(field, me, choice, one, self._zeal)
                else:
                    worth = 0 if choice.action.area else zeal * score(field, me, choice, one)
                if worth < 0:
                    self._shunned.append((choice, one))
                elif worth > self._most and self.allows(choice, one):
                    self._best, self._most = (choice, one), worth
        return foe

    def allows(self, choice: Choice, target: Fighter) -> bool:
        """Whether its condition and its cost allow it on this target, who is in reach."""
        if not may_depend_on_target(choice.action):
            return True
        return not why_not(self.field, self.me, replace(choice.command, target=target.id))

    def _zeal(self, enemy: Fighter) -> float:
        """A multiplier on the worth of hurting this enemy: up to double if it is wounded, and half if it lurks."""
        zeal = (2 - min(1, self.field.health_share(enemy.id))) / (2 if enemy.lurks else 1)
        return zeal if self.orders is NO_ORDERS else zeal * self.orders.weight(enemy)

    def _weigh_area(self, choice: Choice) -> None:
        field, me = self.field, self.me
        near = field.near(me.at, span_of(choice))
        marks = [one for one in near if one.side != me.side][:ENEMIES]
        if choice.command in support_of(field.setup, self.creature):
            marks += [one for one in near if one.side == me.side][: _FRIENDS + 1]
        if (marks := self.orders.quarry + marks) and (
            foe := self._looming() or (marks[0].side != me.side and marks[0])
        ):
            worth, strike = Aimer(field, me, choice, foe, self._zeal).best(marks)
            if worth > self._most:
                self._best, self._most = strike, worth

    def _weigh_support(self, choices: list[Choice], foe: Fighter | None) -> None:
        """Score each kind of help for each nearby friend, and keep the best. `foe` is an enemy in reach, if any.

        With none in reach there must be one near, and the help must last or go to a friend who is already fighting.
        """
        field, me, engaged = self.field, self.me, foe is not None
        for choice in choices:
            if not engaged and (choice.aims_at == "enemy" or (foe := foe or self._looming()) is None):
                continue
            near = field.near(me.at, choice.reach)
            friends = [one for one in near if one.side == me.side and self.may_help(choice, one)]
            for one in friends[: _FRIENDS + (choice.aims_at != "enemy")]:
                worth = score(field, me, choice, one, foe)
                if worth <= self._most or not field.grid.sees(me.at, one.at) or not self.allows(choice, one):
                    continue
                if engaged or lasts(field, me, choice, one) or (one is not me and can_strike(field, one)):
                    self._best, self._most = (choice, one), worth

    def may_help(self, choice: Choice, friend: Fighter) -> bool:
        """Whether this may be used on that friend. An attack cannot be used on oneself, nor a self-buff on another."""
        return choice.aims_at != ("enemy" if friend is self.me else "self")

    def _looming(self) -> Fighter | None:
        near = self.field.near(self.me.at, _LOOMING)
        return next((one for one in near if one.side != self.me.side and not one.lurks), None)

    def _command(self, choice: Choice, target: Fighter) -> Action:
        """The command for a choice. A helpless enemy is hard to miss, so aim at the part that would slow it most."""
        field, command = self.field, replace(choice.command, target=target.id)
        enemy = target.side not in ("", self.me.side)
        if field.rules.on.called_shot and enemy and isinstance(command, Strike) and not field.action_points(target):
            parts = field.creatures[target.id].parts
            return replace(command, aim=min(parts, key=lambda part: parts[part].entry.speed, default=""))
        return command

    # Getting there

    def enemies(self) -> Iterator[Fighter]:
        """Every enemy, nearest first. In a crowd, the distant ones are looked up only if the caller gets that far."""
        field, me, looked = self.field, self.me, 0
        for cells in (CLOSE, 6, MAX_SIZE) if len(field.standing) > _CROWD else (MAX_SIZE,):
            near = field.near(me.at, cells)
            yield from [one for one in near[looked:] if one.side != me.side]
            looked = len(near)

    def _step_back(self) -> Action | None:
        """A move out of the burst that has kept it from attacking, to where it can still make that attack."""
        field, me = self.field, self.me
        for choice, enemy in self._shunned:
            if distance(me.at, enemy.at) <= (cells := burst_of(field, me, choice, enemy)) < choice.reach:
                cell = walking.nearest(field, me, partial(_is_clear, field, enemy, cells, choice.reach), field.stride)
                if cell and score(field, me, choice, enemy, at=cell) > 0:
                    return Move(cell)
        return None

    def _prey(self) -> Iterator[Fighter]:
        """The enemies to go after, nearest first to the fighter or to those whom it guards. Lurkers come last."""
        if wards := self.orders.wards:
            return iter(sorted(self.enemies(), key=lambda e: (e.lurks > 0, min(distance(e.at, w.at) for w in wards))))
        return chain((one for one in self.enemies() if not one.lurks), (one for one in self.enemies() if one.lurks))

    def _way_to(self, enemies: Iterator[Fighter]) -> list[Cell]:
        """The way to the first of these enemies that it can reach and harm. Attacks that are not ready yet count."""
        field, me = self.field, self.me
        attacks = sorted((one for one in self.choices if one.aims_at == "enemy"), key=lambda one: -one.reach)
        waiting, own = cooldowns.waiting(field, me), choices_of(self.creature)
        attacks += (one for one in own if (one.action.name in waiting or one.action.only_if) and one.aims_at == "enemy")
        for enemy in enemies:
            choice = next((one for one in attacks if score(field, me, one, enemy) > 0), None)
            if choice is None:
                continue
            # If an area is ready and in reach but was not used, friends must be in the way. So move up close.
            blocked = choice.action.area and choice in self.choices and field.reaches(me.at, enemy.at, choice.reach)
            reach = 1 if blocked else choice.reach or 1
            if walking.can_get_at(field, me, enemy, reach):
                way = walking.route(field, me, enemy.at, reach, crowd=True, dry=self._fears_water())
                if way is not None:
                    return way
        return []

    def along(self, way: list[Cell], *, wary: bool = False) -> Action | None:
        """A move along as much of a way as is open. If it is `wary`, it stops short of dangerous water."""
        field, me, tiles, way = self.field, self.me, self.field.grid.tiles, way[: self.field.stride]
        if not way or field.rooted(me):
            return None
        shy = wary and field.grid.conducts and self._fears_water() and self._can_wait()
        for steps, cell in enumerate(way):
            blocker = field.blockers.get(cell)
            # Flames burn out, so it waits at their edge.
            if blocker or (tiles[cell].fire and not tiles[me.at].fire) or (shy and tiles[cell].conducts):
                if steps:
                    return Move(way[steps - 1])
                return self._smash(blocker) if blocker and blocker.state == "object" else None
        return Move(way[-1])

    def _fears_water(self) -> bool:
        """Whether it is dry, and someone else, friend or enemy, has lightning that would reach it through a pool."""
        field, me = self.field, self.me
        if not field.grid.conducts or field.grid.tiles[me.at].conducts:
            return False
        kinds = {field.creatures[one.id] for one in field.standing if one is not me and not one.lurks}
        return any(can_shock(field.setup, kind, self.creature) for kind in kinds)

    def _can_wait(self) -> bool:
        """Whether it can afford to wait. It cannot if the fight has stalled, or if it is shot at with no reply."""
        field, me = self.field, self.me
        if field.state.now - field.state.harmed > _PATIENCE * TURN:
            return False
        friends = (one for one in field.standing if one.side == me.side and not one.lurks)
        return not self._under_fire() or any(can_strike(field, one) for one in friends)

    def _under_fire(self) -> bool:
        return any(not one.lurks and can_strike(self.field, one, self.me) for one in islice(self.enemies(), ENEMIES))

    def _smash(self, thing: Fighter) -> Action | None:
        """The best attack on an object that blocks the way. Attacks with limited uses are a last resort."""
        field, me, best, most = self.field, self.me, None, (False, 0.0)
        for choice in self.choices if thing not in self.orders.wards else ():
            strike = replace(choice.command, target=thing.id)
            if not isinstance(strike, Strike) or strike.routine or choice.aims_at != "enemy":
                continue
            if choice.action.area and any(one.side == me.side for one in field.within(covered(field, me, strike))):
                continue
            worth, is_free = score(field, me, choice, thing), not (choice.action.uses or choice.action.cost)
            if worth > 0 and (is_free, worth) > most and self.allows(choice, thing):
                best, most = strike, (is_free, worth)
        return best

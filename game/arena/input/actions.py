"""The player's side of a fight: readying a weapon or an aid, and acting with it."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from scathe.components import ScatheError
from scathe.game.arena.fight.gear import Gear, has_area, note_on, what_it_does, why_not_ready
from scathe.game.arena.input.clicks import Aimed, Care, Click, click_on, toward
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.widgets import Item, Menu
from scathe.game.encounter import Cell, Fighter, Move, Option, Strike, TakeOff, Use, Wear, distance
from scathe.systems.log.wording import capital

A = TypeVar("A", bound=Aimed)


class Actions:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        # By fighter: the body part that it aims at, and its readied weapon.
        self._aims: dict[int, str] = {}
        self._weapons: dict[int, Strike] = {}
        # What is readied for one use, and the version of the fight that it was readied in.
        self._once: tuple[int, Aimed] | None = None
        self._version = 0
        self._clicks: dict[tuple[Cell, Aimed], Click] = {}
        self._gear: dict[int, list[Option]] = {}
        self._open: dict[Aimed, list[Fighter]] = {}

    # What is readied

    def gear(self, fighter: Fighter) -> list[Option]:
        """Its routines, its weapons in each mode, its spells and its aids."""
        self._keep_current()
        if fighter.id not in self._gear:
            self._gear[fighter.id] = self.arena.fight.gear(fighter.id)
        return self._gear[fighter.id]

    def weapon(self, fighter: Fighter) -> Strike:
        """The readied weapon or spell. While that is used up or waiting, the first that is not."""
        fight, id = self.arena.fight, fighter.id
        strikes = [one.command for one in self.gear(fighter) if isinstance(one.command, Strike)]
        attacks = [one for one in strikes if fight.aims_at(one, id) == "enemy"] or strikes
        usable = [one for one in attacks if not why_not_ready(fight, id, one)] or attacks
        chosen = self._weapons.get(id)
        return chosen if chosen is not None and chosen in usable else usable[0]

    def readied(self, fighter: Fighter) -> Aimed:
        """An area, or anything for a friend, stays readied only until the fight next changes."""
        return self._once[1] if self._once and self._once[0] == self.arena.version else self.weapon(fighter)

    @property
    def aims_area(self) -> bool:
        """Whether the player has readied an area, so that any cell is a target."""
        hero, once = self.arena.hero, self._once
        return bool(hero and once and once[0] == self.arena.version and has_area(self.arena.fight, hero.id, once[1]))

    @property
    def aim(self) -> str:
        return self._aims.get(self._hero().id, "") if self.arena.fight.rules.on.called_shot else ""

    def put_away(self) -> None:
        self._once = None

    def ready(self, command: Aimed) -> None:
        arena, hero = self.arena, self._hero()
        fight, self._once = arena.fight, None
        if isinstance(command, Gear) and (why_not := why_not_ready(fight, hero.id, command)):
            raise ScatheError(why_not)
        if has_area(fight, hero.id, command):
            self._once = arena.version, command
            target = self._likely_target() if fight.harms(command, hero.id) else hero
            on_friend = (pointed := arena.pointed) is not None and pointed.side == hero.side
            if target and (arena.cursor is None or on_friend or target is hero):
                arena.follow(target.id)
        elif isinstance(command, Strike) and fight.aims_at(command, hero.id) == "enemy":
            self._weapons[hero.id] = command
        elif self._may_act():
            self._ready_for_friends(hero, command)

    def _ready_for_friends(self, hero: Fighter, command: Aimed) -> None:
        """What can only be meant for oneself is used at once."""
        arena, fight = self.arena, self.arena.fight
        open_to, far = self.open_to(command), isinstance(command, Gear) and fight.aims_at(command, hero.id) != "self"
        # Friends out of reach count if they are down, or for a spell that does not depend on their being hurt.
        afar = [
            one for one in fight.fighters if far and one.side == hero.side and one is not hero and one not in open_to
        ]
        needy = [one for one in afar if (one.state != "standing") == isinstance(command, Use)]
        if open_to == [hero] and not needy:
            arena.do(replace(command, target=hero.id))
        elif choices := open_to + needy or afar:
            self._once = arena.version, command
            arena.follow(min(choices, key=lambda one: fight.health_share(one.id)).id)
        else:
            raise ScatheError(fight.why_not(replace(command, target=hero.id)))

    def open_to(self, command: Aimed) -> list[Fighter]:
        """The friends, the hero among them, that it could be done to from here."""
        self._keep_current()
        if command not in self._open:
            fight, hero = self.arena.fight, self._hero()
            friends = (one for one in fight.fighters if one.side == hero.side)
            self._open[command] = [
                one for one in friends if not fight.why_not(replace(command, target=one.id), hero.id)
            ]
        return self._open[command]

    def aimed_strike(self, preview: Preview) -> Strike | None:
        """The readied attack, on whoever is pointed at or, for an area, on the cell."""
        readied, fight, me, cell = self.readied(preview.me), preview.fight, preview.me, self.arena.cursor
        if not (isinstance(readied, Strike) and preview.can_act(me)):
            return None
        if has_area(fight, me.id, readied):
            return replace(readied, at=cell) if cell and (self.aims_area or preview.target) else None
        if not preview.target or fight.aims_at(readied, me.id) != "enemy":
            return None
        return replace(self.with_aim(readied, preview.target) if self.arena.hero else readied, target=preview.target.id)

    def _likely_target(self) -> Fighter | None:
        """Whom a menu gives its odds against: the enemy that is pointed at, or else the nearest."""
        hero, fight, pointed = self._hero(), self.arena.fight, self.arena.pointed
        enemies = [one for one in fight.standing if one.side != hero.side]
        return min(
            enemies, key=lambda one: (not pointed or one.id != pointed.id, distance(hero.at, one.at)), default=None
        )

    def _odds_note(self, command: Aimed, target: Fighter | None) -> Callable[[], str] | None:
        """For a row of a menu. It is asked for on each frame, as the odds come in."""
        preview = Preview(self.arena, self._hero())
        if not (target and target.blocks and isinstance(command, Strike) and preview.can_act(preview.me)):
            return None
        if self.arena.fight.aims_at(command, preview.me.id) != "enemy":
            return None
        return partial(preview.summary, replace(command, target=target.id))

    def choose_aim(self) -> None:
        fight, hero = self.arena.fight, self._hero()
        if not fight.rules.on.called_shot:
            raise ScatheError("these rules have no called shots")
        weapon, target, items = self.weapon(hero), self._likely_target(), []
        for part in ("", *(fight.creature(target.id).parts if target else fight.rules.parts)):
            odds = self._odds_note(self.with_aim(weapon, target, part), target)
            choose = partial(self._aims.update, {hero.id: part})
            wound = part and fight.combat.describe(part, fight.entity(target.id) if target else None, kind="wound")
            items.append(Item(capital(part) or "Anywhere", choose, wound, ticked=part == self.aim, odds=odds))
        about = f"A called shot is {fight.rules.settings.called_shot.to_hit:+} to hit. A blade leaves the part "
        about += "bleeding, and a blunt weapon may break it."
        self.arena.show(Menu(f"Called shot{_versus(target)}", items, about=about))

    def choose_gear(self) -> None:
        fight, hero, target, items = self.arena.fight, self._hero(), self._likely_target(), []
        for option in self.gear(hero):
            one = option.command
            assert isinstance(one, Gear)
            odds, about = self._odds_note(self.with_aim(one, target), target), what_it_does(fight, hero.id, one)
            note = note_on(fight, hero.id, one)
            items.append(Item(capital(option.label), partial(self.ready, one), note, about, odds=odds))
        self.arena.show(Menu(f"Ready{_versus(target)}", items))

    def change_armour(self) -> None:
        if not self._may_act():
            return
        arena = self.arena
        items = [
            Item(capital(one.label), partial(arena.do, one.command), why_not=one.why_not)
            for one in arena.fight.options()
            if isinstance(one.command, Wear | TakeOff)
        ]
        if not items:
            raise ScatheError(f"{arena.source.name(self._hero().id)} has no armour, worn or packed")
        arena.show(Menu("Change armour", items, about="Each piece takes an action, and keeps its damage."))

    # Acting

    def click(self, cell: Cell) -> Click:
        """What a click on a cell would do, on the player's go."""
        self._keep_current()
        readied = self.with_aim(self.readied(self._hero()), self.arena.fight.at(cell))
        key = cell, replace(readied, at=cell) if self.aims_area else readied
        if key not in self._clicks:
            self._clicks[key] = click_on(self.arena.fight, self._hero(), *key)
        return self._clicks[key]

    def act(self, cell: Cell) -> bool:
        """Click on a cell. Returns False if that should open a menu instead, as on a friend."""
        if self._may_act():
            click = self.click(cell)
            if click.command is None and click.words:
                raise ScatheError(click.words)
            if click.command is None:
                return False
            self.arena.do(click.command)
        return True

    def walk(self, dx: int, dy: int) -> None:
        """One step, or an attack on whoever is in the way."""
        if self._may_act():
            arena, hero = self.arena, self._hero()
            cell = hero.at[0] + dx, hero.at[1] + dy
            there = arena.fight.blockers.get(cell)
            if cell not in arena.fight.grid.beside(hero.at) and not there:
                raise ScatheError("a wall is in the way")
            if there and there.side != hero.side:
                arena.follow(there.id)
                arena.do(replace(self.with_aim(self.weapon(hero), there), target=there.id))
            else:
                arena.point(None)
                arena.do(Move(cell))

    def wait(self) -> None:
        if self._may_act():
            self.arena.wait()

    def options(self, target: Fighter) -> tuple[list[Item], list[Item]]:
        """What would help someone and what would harm, with a walk first where it is out of reach."""
        helps: list[Item] = []
        hurts: list[Item] = []
        for option in self.arena.fight.options(target.id) if self.arena.your_go else ():
            command, hero = option.command, self._hero()
            if not isinstance(command, Aimed) or not self._suits(command, target):
                continue
            click = toward(self.arena.fight, hero, self.with_aim(command, target), target)
            note = "walk nearer" if click.path else note_on(self.arena.fight, hero.id, command)
            item = Item(capital(option.label), partial(self.arena.do, click.command or command), note)
            item.why_not = "" if click.command else click.words
            if self.arena.fight.harms(command, hero.id):
                item.label = f"Attack with {option.label}"
                item.odds = self._odds_note(self.with_aim(command, target), target)
                hurts.append(item)
            elif click.command or not isinstance(command, Care):
                helps.append(item)
        return helps, hurts

    def _suits(self, command: Aimed, target: Fighter) -> bool:
        """Whether its entry lets it be aimed at this fighter, if nothing else is in the way."""
        hero = self._hero()
        aims_at = self.arena.fight.aims_at(command, hero.id) if isinstance(command, Gear) else ""
        if aims_at == "self" or target is hero:
            return target is hero and aims_at != "enemy"
        return aims_at != "friend" or isinstance(command, Use) or target.side == hero.side

    def ways_to_kindle(self, cell: Cell) -> list[Item]:
        if not self.arena.your_go:
            return []
        fight = self.arena.fight
        return [
            Item(f"Set alight with {one.arm}", partial(self.arena.do, one), why_not=fight.why_not(one))
            for one in fight.kindlings(cell)
        ]

    def _hero(self) -> Fighter:
        if (hero := self.arena.hero) is None:
            raise ScatheError("the fight is over" if self.arena.over else "you control no one: press G to take over")
        return hero

    def _may_act(self) -> bool:
        """Out of turn, a command only hurries the others along: the player has not yet seen what they do."""
        self._hero()
        if self.arena.your_go:
            return True
        self.arena.hurry()
        return False

    def _keep_current(self) -> None:
        if self._version != self.arena.version:
            self._version, self._clicks, self._gear, self._open = self.arena.version, {}, {}, {}

    def with_aim(self, command: A, target: Fighter | None, part: str | None = None) -> A:
        """With the called shot, or one at `part`, if the attack and the target allow it."""
        fight, id, part = self.arena.fight, self._hero().id, self.aim if part is None else part
        if not isinstance(command, Strike) or fight.aims_at(command, id) != "enemy" or has_area(fight, id, command):
            return command
        return replace(command, aim=part if target and part in fight.creature(target.id).parts else "")


def _versus(target: Fighter | None) -> str:
    return f" (odds v {target.name})" if target else ""

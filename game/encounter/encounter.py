"""A fight on a map: whose go it is, commands, and undo."""

import heapq
import secrets
from collections.abc import Iterable, Sequence
from typing import Any, Self, cast

import msgspec
from msgspec import Struct

from scathe import Narrator, Wording
from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import whole
from scathe.components.names import choose
from scathe.game.encounter.ai.choices import meant_for_friends
from scathe.game.encounter.ai.planner import choose as ai_choice
from scathe.game.encounter.commands import Action, Command, Edit, Kindle, Option, Refused, SetRules, Strike, Use
from scathe.game.encounter.events import Entry, narrator_of
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import Cell, Grid
from scathe.game.encounter.history import Checkpoint, CommandRecord
from scathe.game.encounter.internals import for_anyone
from scathe.game.encounter.play import actions, arms, cooldowns, dispatch, edits, opening, paths, turns, victory
from scathe.game.encounter.scenes.scenario import OPENING, load_scene
from scathe.game.encounter.scenes.scene import Scene
from scathe.game.encounter.scratch import Setup
from scathe.game.encounter.state import TURN, Fighter, Look
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import to_plain
from scathe.systems.data.complaints import complaint
from scathe.systems.data.files import PathLike
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.log.wording import Reason
from scathe.systems.odds.question import BUDGET, Question
from scathe.systems.odds.requests import Resolve, until_down, using

MAX_SEED = 2**63 - 1
# The commands between checkpoints: at least so many, and so many for each fighter, since each is copied.
_CHECKPOINT_EVERY, _CHECKPOINT_EACH = 200, 20


def new_seed() -> int:
    """Short enough to type."""
    return secrets.randbelow(10**6)


class Outcome(Struct, frozen=True):
    """`winner` is the side that met a goal or was the last with anyone standing, or None for a draw."""

    winner: str | None
    turns: float


class Cover(Struct, frozen=True):
    """The cells of an area, and all in them who would be hit: friends, objects and the dying too."""

    cells: tuple[Cell, ...]
    victims: tuple[Fighter, ...]


class Encounter(Field):
    """One fight. The same scene, seed and commands give the same events, on either kind of store.

    Fighters act one at a time. A command costs action points, and the time that a fighter needs to earn them back
    at its present speed sets its next go. Those who cannot act are passed over.

    By default it runs on the four processors in an esper world of its own, and every call leaves esper in the world
    where it found it. Inside a `with` block the fight's world is current. `close` or the end of the block deletes it.
    With `private=True` it leaves esper alone and is safe on a thread. With `history=False` it keeps only the log,
    which is quicker but cannot be undone, saved or recorded.

    `setup(combat)` adds a game's own steps, and may give components of its own to the fighters, which it finds with
    `combat.store.having`. It is called on every Combat that the fight makes, scratch ones with only a few fighters
    included. What it does to a fighter counts once, when that fighter joins.
    """

    def __init__(
        self,
        scene: Scene | PathLike = OPENING,
        *,
        seed: int | None = None,
        private: bool = False,
        history: bool = True,
        setup: Setup | None = None,
    ) -> None:
        seed = new_seed() if seed is None else whole(seed, "a seed", 0, MAX_SEED)
        if setup is not None and not callable(setup):
            raise ScatheError(f"setup is a function that takes a Combat, not {shown(setup)}")
        super().__init__(load_scene(scene), seed, private, setup)
        self.history: list[CommandRecord] = []
        self._keeps = history
        self._checkpoints: dict[int, Checkpoint] = {}
        self.current: Fighter | None = None
        """Whose go it is. None once the fight is over."""
        try:
            self._begin()
        except BaseException:
            self.close()
            raise

    @property
    def outcome(self) -> Outcome | None:
        """None while the fight goes on."""
        return None if self.current else Outcome(victory.winner(self), round(self.turn, 3))

    def goals(self) -> list[victory.Progress]:
        """The scene's goals, each with its sentence and its state."""
        return victory.progress(self)

    @property
    def you(self) -> int | None:
        """For `event.text(you=)`: the player's fighter, if there is just one."""
        players = [one.id for one in self.fighters if one.player]
        return players[0] if len(players) == 1 else None

    def narrator(self, wording: Wording | None = None) -> Narrator:
        """For the log: `fight.narrator().lines(entry.event for entry in entries)`."""
        return narrator_of(self.name, self.you, wording)

    def order(self, count: int = 10) -> list[tuple[Fighter, float]]:
        """The coming goes and the turn of each, if everyone makes a plain attack. The first is `current`."""
        waiting = [(one.ready, one.id) for one in self.standing] if self.current else []
        heapq.heapify(waiting)
        coming: list[tuple[Fighter, float]] = []
        while waiting and len(coming) < count:
            ready, id = waiting[0]
            coming.append((self.fighter(id), ready / TURN))
            points = self.engine.action_points(self.entities[id])
            heapq.heapreplace(waiting, (ready + turns.delay(self.rules.settings.weapon_modes.cost, points), id))
        return coming

    def why_not(self, command: Action, fighter: int | None = None) -> str:
        """Why the current fighter, or the one named, cannot do this now. Empty if it can."""
        try:
            with self.world.visit():
                return dispatch.why_not(self, self._actor(fighter), command)
        except Refused as error:
            return error.reason

    def options(self, target: int | None = None, fighter: int | None = None) -> list[Option]:
        """A fighter's commands on a target (by default itself), allowed or not. Any Strike can also take an `aim`."""
        if fighter is None and self.current is None:
            return []
        actor = self._actor(None) if fighter is None else self.fighter(fighter)
        with self.world.visit():
            menu = dispatch.menu(self, actor, actor.id if target is None else target)
            return [Option(one, label, self.why_not(one, actor.id)) for one, label in menu if isinstance(one, Action)]

    def gear(self, fighter: int) -> list[Option]:
        """A fighter's routines, its weapons in each mode, its spells and its aids, as commands with a target of 0."""
        menu = dispatch.menu(self, self.fighter(fighter), 0)
        return [Option(one, label, "") for one, label in menu if isinstance(one, Strike | Use)]

    def kindlings(self, cell: Cell, fighter: int | None = None) -> list[Kindle]:
        """Each way that a fighter has to set a cell alight, in reach or not."""
        actor = self._actor(None) if fighter is None else self.fighter(fighter)
        if not self.grid.tile(cell).flammable:
            return []
        strikes = [one for one in arms.strikes(self.creature(actor.id)) if not one.routine]
        return [Kindle(cell, one.arm, one.mode) for one in strikes if actions.deals_fire(self, actor, one)]

    def range_of(self, command: Action, fighter: int) -> int:
        """From how many cells away a fighter can do this."""
        if not isinstance(command, Strike | Kindle | Use):
            return 1
        return arms.reach(*(self.worked_out(fighter, one) for one in arms.actions_for(self.creature(fighter), command)))

    def aims_at(self, command: Strike | Use, fighter: int) -> str:
        """Whom its entry says that it is for: "enemy", "friend" (which includes the user) or "self"."""
        aims = [one.aims_at for one in arms.actions_for(self.creature(fighter), command)]
        return "enemy" if "enemy" in aims else aims[0]

    def cover(self, strike: Strike, fighter: int | None = None) -> Cover | None:
        """What an attack's area would cover, in reach or not. None if it has no area."""
        actor = self._actor(None) if fighter is None else self.fighter(fighter)
        if strike.routine or not arms.action_for(self.creatures[actor.id], strike).area:
            return None
        cells = actions.covered(self, actor, strike)
        return Cover(tuple(cells), tuple(self.within(cells)))

    def attacks_in(self, strike: Strike, fighter: int) -> list[Strike]:
        """The single attacks that a routine would make now. Any other Strike is its own one attack."""
        return dispatch.attacks_in(self, self.fighter(fighter), strike) if strike.routine else [strike]

    def targets_of(self, strike: Strike, fighter: int) -> list[int]:
        """The ids of those at whom a single attack is made. An area that falls short of its target counts it alone."""
        cover = self.cover(strike, fighter)
        inside = [one.id for one in cover.victims] if cover else []
        return [strike.target] if strike.target and strike.target not in inside else inside

    def question(
        self, strike: Strike, fighter: int | None = None, *, only: Sequence[int] = (), budget: int = BUDGET
    ) -> Question:
        """What a strike would do to everyone it can hit, in reach or not. Get the answer before the fight goes on.

        `only` leaves all but these fighters out of an area.
        """
        id = self._actor(None).id if fighter is None else fighter
        uses: list[Resolve] = []
        for attack in self.attacks_in(strike, id):
            arm = arms.action_for(self.creature(id), attack)
            targets = only if only and arm.area else self.targets_of(attack, id)
            entities, aim = map(self.entity, targets), None if arm.area else attack.aim
            if targets:
                uses += using(self.entity(id), for_anyone(arm), *entities, mode=attack.mode, aim=aim)
        if strike.routine:
            uses = until_down(self.entity(strike.target), uses)
        return Question(self.engine.context, uses, budget=budget)

    def waiting(self, fighter: int) -> dict[str, cooldowns.Waiting]:
        """A fighter's weapons and spells that are cooling down or have to recharge, by name."""
        return cooldowns.waiting(self, self.fighter(fighter))

    def harms(self, command: Action, fighter: int) -> bool:
        """Whether a command is meant for enemies. An aid is not, nor is a spell that heals the living."""
        if not isinstance(command, Strike) or self.aims_at(command, fighter) != "enemy":
            return False
        return bool(command.routine) or not meant_for_friends(self.setup, self.creature(fighter), command)

    def approach(self, to: Cell, reach: int, fighter: int | None = None) -> list[Cell]:
        """The way to a cell that is within `reach` of `to` and in sight of it. Empty if there is none."""
        actor = self._actor(None) if fighter is None else self.fighter(fighter)
        return [] if self.rooted(actor) else paths.approach(self, actor, to, reach) or []

    def path(self, to: Cell) -> list[Cell]:
        """The current fighter's whole way to a cell, or nothing. One Move goes `move_range` steps of it."""
        try:
            return paths.path(self, self._actor(None), to)
        except Refused:
            return []

    def suggest(self, fighter: int | None = None) -> Action:
        """What the AI would do now with the current fighter, or with the one named. Asking changes nothing."""
        with self.world.visit():
            return ai_choice(self, self._actor(fighter))

    def do(self, command: Command | Action | Edit) -> list[Entry]:
        """Carry out a person's command, and return what happened up to the next go. A refusal changes nothing."""
        try:
            checked = msgspec.convert(to_plain(command), Command)
        except (msgspec.ValidationError, TypeError) as error:
            raise Refused(f"{shown(command)} is not a command: {complaint(error)}") from None
        return self.play(checked, auto=False)

    def step(self) -> list[Entry]:
        """The AI plays the current go, whoever's it is."""
        with self.world.visit():
            return self._play(cast(Command, ai_choice(self, self._actor(None))), auto=True, is_checked=True)

    def run(self) -> Outcome:
        while (outcome := self.outcome) is None:
            self.step()
        return outcome

    def switch_rules(self, rules: PathLike | Rulebook) -> list[Entry]:
        """Change rulebook. The statuses and types of the fight's data files are added, unless it is a Rulebook."""
        return self.do(SetRules((rules if isinstance(rules, Rulebook) else self.bestiary.rebased(rules).rules).plain()))

    def toggle_rule(self, rule: str) -> list[Entry]:
        """`rule` is one of `rules.on.__struct_fields__`."""
        rule = choose("rule", rule, self.rules.on.__struct_fields__)
        return self.switch_rules(self.rules.extend(rules={rule: not getattr(self.rules.on, rule)}))

    def reload(self, bestiary: Bestiary) -> list[Entry]:
        """Fight on with this bestiary and its rules, such as `load_scene(...).bestiary` after a file was saved."""
        return self.do(SetRules(bestiary.rules.plain(), bestiary.plain, bestiary.overlays))

    def undo(self, count: int = 1) -> bool:
        """Take back a person's last command and all that followed; with no such command or no player, one step.

        Returns whether anything was undone. `rewind(len(history) - 2)` always takes back exactly one step.
        """
        start = len(self.history)
        for _ in range(count):
            steps = len(self.history) - 1
            if steps < 1:
                break
            playing = any(one.player for one in self.fighters)
            commanded = (index for index in range(steps, 0, -1) if not self.history[index].auto)
            self.rewind((next(commanded, steps) if playing else steps) - 1)
        return len(self.history) < start

    def rewind(self, steps: int) -> None:
        """Go back to just after this many commands. 0 is the opening."""
        if not self._keeps:
            raise ScatheError("this fight keeps no history")
        steps = whole(steps, "the step to go back to", 0, len(self.history) - 1)
        past, points = self.history, self._checkpoints
        present = points.get(len(past) - 1) or Checkpoint.of(self)
        self._checkpoints = {at: point for at, point in points.items() if at <= steps}
        start = max(self._checkpoints, default=0)
        try:
            if start in points:
                self.resume(past[: start + 1], points[start])
            else:
                self._begin()
            for step in past[start + 1 : steps + 1]:
                assert step.command is not None
                replayed = self.play(step.command, auto=step.auto)
                if len(step.comparable(replayed)) != len(step.entries):
                    raise Refused("it goes another way")
        except ScatheError:
            self._checkpoints = points
            self.resume(past, present)
            raise Refused("this fight was saved by another release, and cannot be undone that far") from None

    def close(self) -> None:
        self.world.close()

    def __enter__(self) -> Self:
        self.world.stay()
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle may be an earlier release's, and none holds the engine's weak references to the map."""
        vars(self).update(state)
        if state:  # each such reference is pickled as an Encounter with nothing in it
            with self.world.visit():
                self.reconnect()
                cooldowns.take_over_released(self)

    def play(self, command: Command, *, auto: bool) -> list[Entry]:
        """Carry out a well-formed command, as `do`, `step` and a replay do."""
        with self.world.visit():
            return self._play(command, auto)

    def _play(self, command: Command, auto: bool, is_checked: bool = False) -> list[Entry]:
        start, state, actor = len(self.log), self.state, self.current
        if isinstance(command, Action):
            actor = self._actor(None)
            cost = dispatch.perform(self, actor, command, is_checked=is_checked)
            if not auto:
                actor.lurks = 0
            turns.spend(self, actor, cost)
        else:
            edits.apply(self, command)
        if self.setup or isinstance(command, Edit):  # these can change a speed or teach an action with no event
            self.note_taught()
            for one in self.standing:
                self.retime(one, state.now)
        if not auto:
            state.harmed = state.stirred = state.commanded = state.now
            state.futile = None
        self.current = turns.next_go(self)
        entries = self.log[start:]
        if self._keeps:
            self._keep(command, auto, entries, actor if isinstance(command, Action) else None)
        return entries

    def resume(self, history: list[CommandRecord], checkpoint: Checkpoint) -> None:
        """Take up a fight at the end of this history."""
        with self.world.visit():
            checkpoint.restore(self)
            self.note_taught()
        self.history, self._checkpoints[len(history) - 1] = history, checkpoint
        self.log = [entry for step in history for entry in step.entries]
        self._looks = {look.id: look for step in history for look in step.looks}
        self._drawn: Grid | None = self.grid
        self.current = None if self.state.ended or not self.standing else self.first_ready()

    def _begin(self) -> None:
        self.log, self.history, self._looks, self._drawn = [], [], {}, None
        with self.world.visit():
            opening.set_out(self, self.scene)
            self.note_taught()
            self.current = turns.next_go(self)
            if self._keeps:
                self._keep(None, True, list(self.log), None)

    def _actor(self, fighter: int | None) -> Fighter:
        if self.current is None:
            raise Refused(Reason("command.over"))
        actor = self.current if fighter is None else self.fighter(fighter)
        if actor is not self.current and not (actor.state == "standing" and self.engine.can_act(self.entity(actor.id))):
            raise Refused(Reason("command.unable", self.name(actor.id)))
        return actor

    def _keep(self, command: Command | None, auto: bool, entries: list[Entry], actor: Fighter | None) -> None:
        ids: Iterable[int] = range(1, len(self.state.fighters) + 1)
        if actor is not None:
            ids = sorted({actor.id, *(entry.event.target for entry in entries)} - {0})
        looks: list[Look] = [look for id in ids if (look := self.look(id)) != self._looks.get(id)]
        self._looks.update((look.id, look) for look in looks)
        rows = None if self.grid is self._drawn or self.grid == self._drawn else self.grid.rows
        self._drawn = self.grid
        self.history.append(CommandRecord(command, auto, round(self.turn, 3), entries, looks, rows))
        steps = len(self.history) - 1
        if steps and not steps % max(_CHECKPOINT_EVERY, _CHECKPOINT_EACH * len(self.entities)):
            self._checkpoints[steps] = Checkpoint.of(self)

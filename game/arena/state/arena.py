"""The window's state: the fight on show, its pace, the cursor and any open dialog."""

from scathe.components import FileError, Repairing, ScatheError
from scathe.game.arena.fight.forecaster import Forecaster
from scathe.game.arena.fight.live import LiveFight
from scathe.game.arena.fight.playback import Playback
from scathe.game.arena.fight.source import FightSource
from scathe.game.arena.fight.summary import Summary
from scathe.game.arena.fight.win_rates import WinRates
from scathe.game.arena.state.animator import Animator
from scathe.game.arena.state.log import LogView
from scathe.game.arena.theme import BAD, GOOD, Colour
from scathe.game.arena.widgets import Callback, Dialog, Explanation, Item, Menu, Row, Sheet
from scathe.game.encounter import Action, Cell, Edit, Encounter, Ended, Entry, Fighter, Frame, Look, Setup, Wait
from scathe.systems.log.events import Damaged
from scathe.systems.log.narrator import Narrator
from scathe.systems.log.wording import capital

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)
_MOST_GOES_A_FRAME = 12
_NOTICE_SECONDS, _RELOAD_SECONDS, _OPENING_SECONDS = 5, 0.4, 0.7
GONE = ("dead", "destroyed", "removed")


class Arena:
    """`source` is the fight on show. While that is a replay, `last_live` is the live fight that waits behind it."""

    def __init__(self, source: FightSource, *, auto: bool = False, setup: Setup | None = None) -> None:
        self.setup = setup
        """The game's own rules, for each fight that is opened in this window."""
        self.last_live: LiveFight | None = None
        self.auto, self.speed, self.running = auto, 1.0, True
        self.dialog: Dialog | None = None
        self.win_rates: WinRates | None = None
        self.log, self.forecaster = LogView(), Forecaster()
        self.shows_intents = self.components_tab = False
        self.clock = self._notice_until = self._reload_at = 0.0
        # Whether the player is waiting for a repair to end.
        self._waiting = False
        self.version = 0
        """Goes up with each change to the fight, so that cached answers can be dropped."""
        self.on_present: Callback = lambda: None
        """Drops what the player had chosen in the last scene."""
        self.present(source)

    def present(self, source: FightSource) -> None:
        """Show a new fight or a replay."""
        self.source = source
        if isinstance(source, LiveFight):
            if self.last_live and self.last_live is not source:
                self.last_live.fight.close()
            self.last_live = source
        self.paused = self.editing = False
        self.cursor: Cell | None = None
        self.selected = self.tracked = self._hero = self.zoom = self.log.fighter = 0
        self.log.reset([])
        self.end_win_rates()
        self.clear_notice()
        self.animator = Animator(source.frame())
        self._next_at = _OPENING_SECONDS
        self.on_present()
        self.refresh()

    def close(self) -> None:
        self.end_win_rates()
        if self.last_live:
            self.last_live.fight.close()

    def end_win_rates(self) -> None:
        if self.win_rates:
            self.win_rates.stop()
        self.win_rates = None

    # The fight on show

    @property
    def replay(self) -> Playback | None:
        return self.source if isinstance(self.source, Playback) else None

    @property
    def live(self) -> LiveFight:
        if not isinstance(self.source, LiveFight):
            raise ScatheError("this is a replay, which cannot be changed")
        return self.source

    @property
    def fight(self) -> Encounter:
        return self.live.fight

    @property
    def over(self) -> bool:
        return self.source.over

    def sentence(self, entry: Entry) -> str:
        return " ".join(self.log.narrator.lines([entry.event]))

    @property
    def hero(self) -> Fighter | None:
        """The fighter that the action buttons belong to: the player's current one, or else the last."""
        if self.auto or not self.source.current:
            return None
        yours = [one for one in self.fight.standing if one.player]
        return next((one for one in yours if one.id == self._hero), yours[0] if yours else None)

    @property
    def yours(self) -> Look | None:
        """The hero as it looks now. It stays on show when it has fallen, and when the fight is over."""
        return None if self.auto or self.replay else self.animator.looks.get(self._hero)

    @property
    def shows_components(self) -> bool:
        """A replay stores none."""
        return self.components_tab and not self.replay

    @property
    def your_go(self) -> bool:
        return (hero := self.hero) is not None and hero.id == self.source.current

    # The cursor

    def point(self, cell: Cell | None) -> None:
        self.cursor, self.tracked = cell, 0

    def follow(self, fighter: int) -> None:
        """Put the cursor on a fighter. It moves with the fighter, ahead of any animation."""
        self.cursor, self.tracked = self.animator.latest[fighter].at, fighter

    def look_at(self, cell: Cell | None) -> Look | None:
        """Who stands in a cell, or failing that who lies there."""
        order = ("standing", "object", "dying", "dead")
        there = [look for look in self.animator.looks.values() if look.at == cell and look.state in order]
        return min(there, key=lambda look: order.index(look.state), default=None)

    @property
    def pointed(self) -> Look | None:
        return self.animator.looks.get(self.tracked) or self.look_at(self.cursor)

    @property
    def inspected(self) -> Look | None:
        """Whoever is pointed at; or else the selected fighter, the player's, the next to go, or the first alive."""
        looks = self.animator.looks
        ids = (self._hero, self.source.current if self.paused else 0, *looks)
        alive = (looks[id] for id in ids if id in looks and looks[id].state not in GONE)
        return self.pointed or looks.get(self.selected) or next(alive, None)

    # Notices and dialogs

    def say(self, text: str, colour: Colour = GOOD) -> None:
        self._notice, self._notice_until = (capital(text), colour), self.clock + _NOTICE_SECONDS

    def clear_notice(self) -> None:
        self._notice_until = 0

    @property
    def notice(self) -> tuple[str, Colour] | None:
        return self._notice if self.clock < self._notice_until else None

    def attempt(self, callback: Callback) -> None:
        """Run a callback, and show any ScatheError to the player."""
        try:
            callback()
        except FileError as error:
            self.show(Sheet("That file cannot be used", [Row((problem,), BAD) for problem in error.problems[:100]]))
        except ScatheError as error:
            self.say(f"{str(error).rstrip('.')}.", BAD)

    def show(self, dialog: Dialog | None) -> None:
        self.dialog = dialog
        if not isinstance(dialog, Explanation):
            self.log.chosen = None

    def confirm(self, question: str, yes: str, callback: Callback, about: str = "") -> None:
        self.show(Menu(question, [Item("Cancel", lambda: None), Item(yes, callback)], about=about))

    def leaving(self, yes: str, callback: Callback) -> None:
        """Run a callback that ends the live fight. It asks first if that would lose play or edits."""
        live = self.last_live
        if live and live.unsaved_play:
            self.confirm(
                "This fight is not over", yes, callback, "Save the fight in the File menu, to resume it later."
            )
        elif live and (lost := live.unsaved_edits):
            question = f"{lost} edit{' is' if lost == 1 else 's are'} not saved"
            self.confirm(question, yes, callback, "The File menu saves the scene or the whole fight.")
        else:
            callback()

    def explain(self, line: int) -> None:
        """Open the dice and rules behind a line of the log."""
        if not self.log.lines:
            raise ScatheError("the log is empty")
        text = self.log.choose(line).text
        assert self.log.chosen is not None
        self.show(Explanation(text, self.log.explanation(self.log.chosen, self.animator.colours, self.source.steps)))

    # Time

    def update(self, seconds: float) -> None:
        """Let real time pass: animate, look for saved files, and play the goes that are due."""
        self.clock += seconds
        self.animator.advance(seconds * self.speed)
        if not self.replay and not self.dialog and self.clock >= self._reload_at:
            self._reload_at = self.clock + _RELOAD_SECONDS
            if frame := self.live.reload():
                self.play(frame)
                self.say("Your files were reloaded. A changed map comes with the next restart.")
        if self.win_rates:
            self.win_rates.poll()
        if self.source.sprites.faults:
            self.say(f"{self.source.sprites.faults.pop()}.", BAD)
        for _ in range(_MOST_GOES_A_FRAME):
            if self.paused or self.editing or self.dialog or self.over or self.animator.now < self._next_at:
                break
            if self.your_go and not (self._waiting and self.mending):
                self._waiting = False
                break
            late = min(self.animator.now - self._next_at, seconds * self.speed)
            self.wait() if self.your_go else self.step()
            self._next_at -= late

    def step(self) -> None:
        """One go by the AI, whoever's it is, or one step of the replay."""
        self.play(self.source.step())

    def single_step(self) -> None:
        self.paused = True
        self.step()

    def hurry(self) -> None:
        """Play on at once to the player's go, or for a turn if that does not come."""
        until = self.fight.turn + 1
        while not self.over and not self.your_go and self.fight.turn < until:
            self.step()

    def do(self, command: Action | Edit) -> None:
        """Carry out the player's command or edit."""
        self._waiting = False
        self.play(self.live.do(command))
        if isinstance(command, Action):
            self.paused = False

    @property
    def mending(self) -> bool:
        """Whether the hero is repairing armour or having its own repaired."""
        hero, fight = self.hero, self.fight
        menders = (one for one in fight.standing if hero and one.mending and hero.id in (one.id, one.mending))
        return any(fight.get(one.id, Repairing) for one in menders)

    def wait(self) -> None:
        """Wait one turn, and go on waiting while a repair lasts and no one is hurt."""
        self._waiting, self.paused = True, False
        self.play(self.live.do(Wait()))
        self._waiting = self._waiting and self.mending

    def undo(self) -> None:
        stepping = self.paused and not self.replay and self.fight.history[-1].auto
        self.source.undo(one_step=self.auto or stepping)
        self.refresh()
        # Otherwise the AI would at once do it all again.
        self.paused = self.paused or not self.your_go

    def seek(self, step: int) -> None:
        self.source.seek(step)
        self.refresh()

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + by))]

    def toggle(self, switch: str) -> Callback:
        """A callback that flips one of this object's flags."""
        return lambda: setattr(self, switch, not getattr(self, switch))

    def play(self, frame: Frame) -> None:
        """Animate a step that has just been taken."""
        self.animator.use(self.source.rules)
        self._next_at = self.animator.now + self.animator.play(frame)
        self._changed(frame)
        self.log.catch_up()
        if any(isinstance(entry.event, Damaged) for entry in frame.entries):
            self._waiting = False

    def refresh(self) -> None:
        """Show how things stand after a jump in time."""
        frame = self.source.frame()
        self._waiting = False
        self.animator.use(self.source.rules)
        self.animator.cut_to(frame)
        self._changed(frame)
        self.log.reset(self.source.log)

    def _changed(self, frame: Frame) -> None:
        self.version += 1
        self.forecaster.clear()
        self.summary = Summary(self.source.log, frame.looks, self.source.goals) if self.over else None
        players = [look.id for look in frame.looks.values() if look.player and look.state != "removed"]
        self.you = players[0] if len(players) == 1 else None
        if (self.you, self.source.name) != (self.log.narrator.you, self.log.narrator.name):
            self.log.narrate(Narrator(you=self.you, name=self.source.name))
        if self.source.current in players:
            self._hero = self.source.current
        elif self._hero not in players:
            self._hero = players[0] if players else 0
        if self.over and frame.entries and isinstance(frame.entries[-1].event, Ended):
            self.selected = self.tracked = 0  # which would hide the summary
        alive = {id for id, look in frame.looks.items() if look.state not in GONE}
        if self.selected not in alive or (self.hero and not self.editing):
            self.selected = 0
        if self.tracked:
            self.follow(self.tracked) if self.tracked in alive else self.point(None)

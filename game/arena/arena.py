"""All that the window holds but pixels: the fight or the replay, its pace, and what is pointed at."""

from collections.abc import Callable

from scathe.components import FileError, Repairing, ScatheError
from scathe.game.arena.dialogs import Deed, Dialog, Explanation, Item, Menu, Row, Sheet
from scathe.game.arena.journal import Journal
from scathe.game.arena.playback import Playback
from scathe.game.arena.session import Session
from scathe.game.arena.stage import Stage
from scathe.game.arena.theme import BAD, GOOD, Colour, rgb
from scathe.game.arena.trial import Trial
from scathe.game.encounter import Action, Cell, Edit, Encounter, Entry, Fighter, Frame, Look, Wait
from scathe.systems.core.events import Damaged
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.wording import capital

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)
# More fighters than this share the time that so many would take, so a battle moves as briskly as a skirmish.
_CROWD = 8
_MOST_STEPS_A_FRAME = 12
_NOTICE_SECONDS, _RELOAD_SECONDS, _OPENING_SECONDS = 5, 0.4, 0.7


class Arena:
    """A replay, while there is one, stands in front of the fight. There is always one or the other."""

    def __init__(self, show: Session | Playback, *, auto: bool = False) -> None:
        self.session: Session | None = None
        self.replay: Playback | None = None
        self.auto, self.speed, self.running = auto, 1.0, True
        self.dialog: Dialog | None = None
        self.trial: Trial | None = None
        self.journal = Journal()
        self.clock = self._notice_until = self._reload_at = 0.0
        # Counts the changes to the fight, for whatever is worked out from it and kept.
        self.version = 0
        self.present(show)

    def present(self, show: Session | Playback) -> None:
        """Put on a new fight or a replay."""
        self.replay = show if isinstance(show, Playback) else None
        if isinstance(show, Session):
            if self.session and self.session is not show:
                self.session.fight.close()
            self.session = show
        self.paused = self.editing = self._resting = False
        self.cursor: Cell | None = None
        self.selected = self.tracked = self._hero = 0
        self.zoom = 0
        self.end_trial()
        self._notice_until = 0
        self.stage = Stage(self._frame(), {})
        self._next_at = _OPENING_SECONDS
        self.journal.fighter = 0
        self.refresh()

    def close(self) -> None:
        if trial := self.trial:
            self.end_trial()
            trial.join()
        if self.session:
            self.session.fight.close()

    def end_trial(self) -> None:
        if self.trial:
            self.trial.stop()
        self.trial = None

    # What is on show

    @property
    def live(self) -> Session:
        if self.session is None or self.replay:
            raise ScatheError("this is a replay, which cannot be changed")
        return self.session

    @property
    def fight(self) -> Encounter:
        return self.live.fight

    @property
    def over(self) -> bool:
        return self.replay.ended if self.replay else self.fight.current is None

    def name(self, id: int) -> str | None:
        return self.replay.frames[-1].name(id) if self.replay else self.fight.name(id)

    def sentence(self, entry: Entry) -> str:
        return entry.event.text(you=self.you, name=self.name)

    def look_at(self, cell: Cell | None) -> Look | None:
        """Who stands in a cell, or failing that who lies there."""
        order = ("standing", "object", "dying", "dead")
        there = [look for look in self.stage.looks.values() if look.at == cell and look.state in order]
        return min(there, key=lambda look: order.index(look.state), default=None)

    @property
    def hero(self) -> Fighter | None:
        """The fighter that the action buttons belong to: the player's current one, or else the last."""
        if self.replay or self.auto or self.over:
            return None
        yours = [one for one in self.fight.standing if one.player]
        return next((one for one in yours if one.id == self._hero), yours[0] if yours else None)

    @property
    def your_go(self) -> bool:
        return (hero := self.hero) is not None and hero is self.fight.current

    @property
    def pointed(self) -> Look | None:
        return self.stage.looks.get(self.tracked) or self.look_at(self.cursor)

    @property
    def inspected(self) -> Look | None:
        looks = self.stage.looks
        current = self.fight.current if self.paused and not self.replay else None
        ids = (self.selected, self._hero, current.id if current else 0, *looks)
        present = (looks[id] for id in ids if id in looks and looks[id].state != "removed")
        return self.pointed or next(present, None)

    def point(self, cell: Cell | None, fighter: int = 0) -> None:
        """The cursor follows a `fighter` that it is put on, ahead of any animation."""
        if not self.replay and fighter in self.fight.entities:
            cell = self.fight.fighter(fighter).at
        self.cursor, self.tracked = cell, fighter

    # Telling the player

    def say(self, text: str, colour: Colour = GOOD) -> None:
        self._notice, self._notice_until = (capital(text), colour), self.clock + _NOTICE_SECONDS

    def hush(self) -> None:
        self._notice_until = 0

    @property
    def notice(self) -> tuple[str, Colour] | None:
        return self._notice if self.clock < self._notice_until else None

    def attempt(self, deed: Deed) -> None:
        """A refusal is news for the player, and nothing worse."""
        try:
            deed()
        except FileError as error:
            self.show(Sheet("That file cannot be used", [Row((problem,), BAD) for problem in error.problems[:100]]))
        except ScatheError as error:
            self.say(f"{str(error).rstrip('.')}.", BAD)

    def show(self, dialog: Dialog | None) -> None:
        self.dialog = dialog
        if not isinstance(dialog, Explanation):
            self.journal.chosen = None

    def confirm(self, question: str, yes: str, deed: Deed, about: str = "") -> None:
        self.show(Menu(question, [Item("Cancel", lambda: None), Item(yes, deed)], about=about))

    def leaving(self, yes: str, deed: Deed) -> None:
        """Ask first, if it would lose edits or a fight that a person is playing."""
        if self.session and self.session.unsaved_play:
            self.confirm("This fight is not over", yes, deed, "Save the fight in the File menu, to resume it later.")
        elif lost := self.session.unsaved() if self.session else 0:
            question = f"{lost} edit{' is' if lost == 1 else 's are'} not saved"
            self.confirm(question, yes, deed, "The File menu saves the scene or the whole fight.")
        else:
            deed()

    def explain(self, line: int) -> None:
        journal = self.journal
        if not journal.lines:
            raise ScatheError("the log is empty")
        entry = journal.choose(line)
        assert journal.chosen is not None
        self.show(Explanation(self.sentence(entry), journal.explanation(journal.chosen, self.stage.colours)))

    # Time

    def update(self, seconds: float) -> None:
        self.clock += seconds
        self.stage.advance(seconds * self.speed)
        if not self.replay and not self.dialog and self.clock >= self._reload_at:
            self._reload_at = self.clock + _RELOAD_SECONDS
            if frame := self.live.reload():
                self.take(frame)
                self.say("Your files were reloaded. A changed map comes with the next restart.")
        for _ in range(_MOST_STEPS_A_FRAME):
            if self.paused or self.editing or self.dialog or self.over or self.stage.now < self._next_at:
                break
            if self.your_go and not (self._resting and self.mending):
                self._resting = False
                break
            late = min(self.stage.now - self._next_at, seconds * self.speed)
            self.take(self.live.play(Wait())) if self.your_go else self.step()
            self._next_at -= late

    def step(self) -> None:
        """One go by the AI, whoever's it is, or one step of the replay."""
        if self.over:
            raise ScatheError("the replay has ended" if self.replay else "the fight is over")
        self.take(self.replay.step() if self.replay else self.live.play(None))

    def single_step(self) -> None:
        self.paused = True
        self.step()

    def hurry(self) -> None:
        """Play on at once to the player's go, or for a turn if that does not come."""
        until = self.fight.turn + 1
        while not self.over and not self.your_go and self.fight.turn < until:
            self.step()

    def do(self, command: Action | Edit) -> None:
        self._resting = False
        self.take(self.live.play(command))
        if isinstance(command, Action):
            self.paused = False

    def toggle_rule(self, rule: str) -> None:
        self._resting = False
        self.take(self.live.toggle(rule))

    @property
    def mending(self) -> bool:
        """Whether the hero is repairing armour or having its own repaired."""
        hero, fight = self.hero, self.fight
        menders = (one for one in fight.standing if hero and one.mending and hero.id in (one.id, one.mending))
        return any(fight.get(one.id, Repairing) for one in menders)

    def wait(self) -> None:
        """One turn, or for as long as a repair goes on undisturbed."""
        self.do(Wait())
        self._resting = self.mending

    def undo(self) -> None:
        if self.replay:
            self.replay.seek(self.replay.at - 1)
        else:
            self.live.undo(one_step=self.auto or (self.paused and self.fight.history[-1].auto))
        self.refresh()
        # Otherwise the AI would at once do it all again.
        self.paused = self.paused or not self.your_go

    def seek(self, step: int) -> None:
        if self.replay:
            self.replay.seek(step)
        else:
            self.live.rewind(step)
        self.refresh()

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + by))]

    def toggle(self, switch: str) -> Callable[[], None]:
        return lambda: setattr(self, switch, not getattr(self, switch))

    def take(self, frame: Frame) -> None:
        """Show a step that has just been played."""
        self._changed(frame)
        self.journal.catch_up()
        standing = sum(look.state == "standing" for look in frame.looks.values())
        seconds = self.stage.play(frame) * min(1, _CROWD / max(1, standing))
        self._next_at = self.stage.now + max(seconds, 0.004)
        if any(isinstance(entry.event, Damaged) for entry in frame.entries):
            self._resting = False

    def refresh(self) -> None:
        """Show how things stand after a jump in time."""
        frame = self._frame()
        self._resting = False
        self.stage.cut_to(frame)
        self._changed(frame)
        self.journal.reset(self.replay.log if self.replay else self.fight.log)

    def _frame(self) -> Frame:
        return self.replay.frame if self.replay else self.live.frame()

    def _changed(self, frame: Frame) -> None:
        self.version += 1
        players = [look.id for look in frame.looks.values() if look.player and look.state != "removed"]
        self.you = players[0] if len(players) == 1 else None
        rules = Rulebook.load() if self.replay else self.fight.rules
        self.stage.colours = {name: rgb(kind.entry.colour) for name, kind in rules.types.items()}
        current = None if self.replay else self.fight.current
        if current and current.player:
            self._hero = current.id
        elif self._hero not in players:
            self._hero = players[0] if players else 0
        if self.tracked:
            look = frame.looks.get(self.tracked)
            gone = look is None or look.state in ("dead", "destroyed", "removed")
            self.point(*((None, 0) if look is None or gone else (look.at, look.id)))

"""Turns a fight's events into movement, missiles and floating words. It rolls no dice."""

from collections import deque
from typing import Literal, NamedTuple

from scathe.game.arena.theme import BAD, GOLD, GOOD, ICE, INK, RUST, SOFT, STEEL, Colour, rgb
from scathe.game.encounter import (
    AreaUsed,
    Cell,
    Fell,
    Frame,
    Kindled,
    Look,
    Moved,
    OilLit,
    Pushed,
    Recharged,
    Used,
    distance,
)
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.log import events
from scathe.systems.log.events import Event
from scathe.systems.log.wording import figure

Position = tuple[float, float]
Kind = Literal["word", "number", "missile", "bolt", "sparks", "frost", "area"]
# In seconds at normal speed.
WALK, LUNGE, FLIGHT, WAVE, FLOAT, REST = 0.09, 0.24, 0.05, 0.75, 1.25, 0.3
# With more fighters than this, goes overlap, so that a turn of a battle takes no longer than one of a skirmish.
_SKIRMISH = 8
_SHORTEST_GO = 0.004
_BLOWS = (events.Damaged, events.Missed, events.Parried)
_LANDINGS = (*_BLOWS, events.Healed, events.Stopped, events.Warded)
_DENTS = (events.ArmourBroke, events.Corroded)
_WORDS: dict[type, tuple[str, Colour]] = {
    events.Missed: ("miss", SOFT),
    events.Parried: ("parry", STEEL),
    events.Frozen: ("frozen", ICE),
    events.ArmourBroke: ("armour breaks", STEEL),
    events.Corroded: ("corroded", RUST),
    events.Repaired: ("repaired", GOOD),
    events.RepairStarted: ("mending", STEEL),
    events.Revived: ("rescued", GOOD),
    events.Resurrected: ("raised", GOOD),
    events.Treated: ("treated", GOOD),
    events.Warded: ("warded", GOLD),
    events.Felled: ("dying", BAD),
    events.KeptBurning: ("still burning", BAD),
    Fell: ("falls", SOFT),
}


class Visual(NamedTuple):
    """Something drawn over the map for `length` seconds."""

    kind: Kind
    start: float
    length: float
    cells: tuple[Cell, ...]
    colour: Colour
    text: str = ""


class Motion(NamedTuple):
    start: float
    length: float
    path: tuple[Position, ...]


def _flight(cells: int) -> float:
    return 0.1 + FLIGHT * min(cells, 10)


class Animator:
    """`grid` and `looks` are what the board shows. They trail `latest` until each attack has visibly landed."""

    def __init__(self, frame: Frame) -> None:
        self.now = 0.0
        self._rules: Rulebook | None = None
        # An arc to the next victim takes the colour of the hit that it came from.
        self._last_colour = GOLD
        self._sides: dict[str, int] = {}
        self._left: dict[int, bool] = {}
        self.cut_to(frame)

    def use(self, rules: Rulebook) -> None:
        """Take each damage type's colour and look from these rules."""
        if rules is not self._rules:
            self._rules = rules
            self.colours = {name: rgb(kind.entry.colour) for name, kind in rules.types.items()}
            # A rulebook from an older save sets no looks, and gets the standard ones.
            types = (*Rulebook.load().types.items(), *rules.types.items())
            self._type_looks: dict[str, Kind] = {name: kind.entry.look for name, kind in types if kind.entry.look}

    def cut_to(self, frame: Frame) -> None:
        """Show this at once, and drop whatever was playing."""
        self.grid, self.looks, self.latest = frame.grid, frame.looks, frame.looks
        self.visuals: list[Visual] = []
        self.struck: dict[int, float] = {}
        self._motions: dict[int, list[Motion]] = {}
        self._due: deque[tuple[float, Frame]] = deque()
        for look in frame.looks.values():
            self.side(look.side)

    def side(self, name: str) -> int:
        """A side's number, which sets its colour and its badge."""
        return self._sides.setdefault(name, len(self._sides)) if name else 0

    def faces_left(self, look: Look) -> bool:
        return self._left.setdefault(look.id, bool(look.side) and 2 * look.at[0] >= self.grid.width)

    @property
    def settled(self) -> bool:
        """Whether the board has caught up with the fight."""
        return not self._due

    @property
    def moving(self) -> bool:
        return bool(self._due or self.visuals or self._motions)

    def advance(self, seconds: float) -> None:
        self.now = now = self.now + seconds
        while self._due and self._due[0][0] <= now:
            frame = self._due.popleft()[1]
            self.grid, self.looks = frame.grid, frame.looks
        self.visuals = [one for one in self.visuals if one.start + one.length > now]
        self._motions = {id: all for id, all in self._motions.items() if all[-1].start + all[-1].length > now}

    def place(self, id: int) -> Position:
        """Where a fighter is drawn, in cells."""
        for start, length, path in self._motions.get(id, ()):
            if self.now < start + length:
                along = max(0.0, (self.now - start) / length) * (len(path) - 1)
                (x, y), (to_x, to_y) = path[int(along)], path[min(int(along) + 1, len(path) - 1)]
                return x + (to_x - x) * (along % 1), y + (to_y - y) * (along % 1)
        return self.latest.get(id, self.looks[id]).at

    def play(self, frame: Frame) -> float:
        """Start playing one step of the fight. Returns the seconds before the next should follow."""
        cells = {id: look.at for id, look in (frame.looks | self.latest).items()}
        time, landed, rest, attacker, in_area = self.now, None, 0.0, None, False
        for at, entry in enumerate(frame.entries):
            event = entry.event
            if event.target not in cells or not event.is_news:
                continue
            if isinstance(event, _DENTS) and frame.looks[event.target].state != "standing":
                continue
            if isinstance(event, Moved | Pushed):
                time = self._walk(event, time)
                cells[event.target] = event.path[-1] if event.path else cells[event.target]
                continue
            if isinstance(event, AreaUsed):
                hits = (one.event for one in frame.entries[at:] if isinstance(one.event, events.Damaged))
                time = landed = self._spread(event, next(map(self.colour_of, hits), GOLD), cells[event.target], time)
                in_area, rest = True, REST
            elif isinstance(event, _LANDINGS) and not in_area and not getattr(event, "cause", ""):
                if landed is None:
                    attacker, time = event.source, self._reach(event, cells, time)
                    landed = time
                elif isinstance(event, _BLOWS) and event.source == attacker:  # the next of a routine
                    time = landed = self._reach(event, cells, time + LUNGE)
            if self._mark(event, cells, time):
                rest = REST
        self.latest = frame.looks
        self._due.append((time if landed is None else landed, frame))
        self.advance(0)
        standing = sum(look.state == "standing" for look in frame.looks.values())
        return max(_SHORTEST_GO, (time - self.now + rest) * min(1, _SKIRMISH / max(1, standing)))

    def colour_of(self, event: Event) -> Colour:
        """For a hit, the colour of the type that did the most damage."""
        if isinstance(event, events.Damaged) and event.types:
            harm = dict(zip(event.types, event.amounts, strict=False))
            return self.colours.get(max(event.types, key=lambda name: harm.get(name, 0)), INK)
        return GOOD if isinstance(event, events.Healed) else GOLD if isinstance(event, events.Warded) else SOFT

    def _look_of(self, event: Event) -> Kind:
        """The look of the first of a hit's types that has one."""
        looks = (self._type_looks.get(name) for name in getattr(event, "types", ()))
        return next(filter(None, looks), "sparks")

    def _walk(self, event: Moved | Pushed, time: float) -> float:
        if len(event.path) < 2:
            return time
        length = WALK * len(event.path)
        self._motions.setdefault(event.target, []).append(Motion(time, length, event.path))
        if isinstance(event, Moved):
            self._turn(event.target, event.path[0], event.path[-1])
        return time + length

    def _turn(self, id: int, at: Cell, to: Cell) -> None:
        if at[0] != to[0]:
            self._left[id] = to[0] < at[0]

    def _reach(self, event: Event, cells: dict[int, Cell], time: float) -> float:
        """Start an attack's lunge or missile. Returns the time at which it lands."""
        if event.source is None or event.source == event.target or event.source not in cells:
            return time
        at, to = cells[event.source], cells[event.target]
        far = max(1, distance(at, to))
        self._turn(event.source, at, to)
        lean = (0.4 if far == 1 else 0.15) / far
        tip = at[0] + (to[0] - at[0]) * lean, at[1] + (to[1] - at[1]) * lean
        self._motions.setdefault(event.source, []).append(Motion(time, LUNGE, (at, tip, at)))
        if self._look_of(event) == "bolt":
            self.visuals.append(Visual("bolt", time, 0.7, (at, to), self.colour_of(event)))
        elif far > 1:
            flight = _flight(far)
            self.visuals.append(Visual("missile", time, flight, (at, to), self.colour_of(event)))
            return time + flight
        return time + LUNGE / 2

    def _spread(self, event: AreaUsed, colour: Colour, user: Cell, time: float) -> float:
        """Start an area's missile, and its wave from the origin. Returns the time at which it hits."""
        self._say("word", event.gear[:30], user, INK, time)
        self._turn(event.target, user, event.cells[-1] if event.origin == user and event.cells else event.origin)
        if far := distance(user, event.origin):
            self.visuals.append(Visual("missile", time, flight := _flight(far), (user, event.origin), colour))
            time += flight
        self.visuals.append(Visual("area", time, WAVE, (event.origin, *event.cells), colour))
        return time + WAVE / 3

    def _mark(self, event: Event, cells: dict[int, Cell], time: float) -> bool:
        """Show what an event did. Returns whether there is anything to see."""
        at, count, colour = cells[event.target], len(self.visuals), self.colour_of(event)
        if isinstance(event, events.Damaged):
            self.struck[event.target], self._last_colour = time, colour
            self.visuals.append(
                Visual("frost" if self._look_of(event) == "frost" else "sparks", time, 0.45, (at,), colour)
            )
            if event.dealt:
                self._say("number", f"-{figure(event.dealt)}{'!' * event.critical}", at, colour, time)
            elif event.types:
                stopped = {"resists": event.resisted, "armour": event.absorbed, "absorbs": event.shielded}
                words = ", ".join(f"{what} {figure(amount)}" for what, amount in stopped.items() if amount)
                self._say("word", words or "no harm", at, STEEL, time)
        elif isinstance(event, events.Healed):
            self._say("number", f"+{figure(event.amount)}", at, GOOD, time)
        elif isinstance(event, events.Conducted):
            path = tuple(cells[id] for id in event.path if id in cells)
            self.visuals.append(Visual("bolt", time, 0.7, path, self._last_colour))
        elif isinstance(event, Used) and event.sort != "missile" and event.source in cells:
            self._say("word", event.gear[:30], cells[event.source], INK, time)
        elif isinstance(event, OilLit | Kindled):
            self.visuals += (Visual("sparks", time, 0.6, (cell,), GOLD) for cell in event.cells[:100])
        elif isinstance(event, events.Afflicted):
            words = event.status + f" \N{MULTIPLICATION SIGN}{event.level}" * (event.level > 1)
            self._say("word", words, at, ICE if event.status == "chilled" else GOLD, time)
        elif isinstance(event, Recharged) and event.ready:
            self._say("word", f"{event.gear[:30]} ready", at, GOLD, time)
        elif isinstance(event, events.Faded):
            self._say("word", f"{event.status} \N{MULTIPLICATION SIGN}{event.stacks}", at, SOFT, time)
        elif isinstance(event, events.Injured):
            self._say("word", f"{event.part} wound", at, BAD, time)
        elif type(event) in _WORDS:
            text, colour = _WORDS[type(event)]
            self._say("word", text, at, colour, time)
        return len(self.visuals) > count

    def _say(self, kind: Kind, text: str, at: Cell, colour: Colour, time: float) -> None:
        # Words rise at one pace, so each waits for the one before it to clear its line.
        before = [one.start for one in self.visuals if one.text and one.cells[0] == at]
        start = max(time, max(before, default=-FLOAT) + FLOAT * 0.27)
        if start < time + FLOAT * 1.2:
            self.visuals.append(Visual(kind, start, FLOAT, (at,), colour, text))

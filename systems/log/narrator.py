"""A player's log: the events that are worth telling, with repeats folded together."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.systems.log.events import (
    Afflicted,
    ArmourBroke,
    Corroded,
    Damaged,
    Destroyed,
    Died,
    Event,
    Felled,
    Recovered,
)
from scathe.systems.log.sentence import Namer, Voice
from scathe.systems.log.wording import Wording

_SUMMED = "dealt", "hp_lost", "absorbed", "resisted", "reduced", "added", "shielded"


class Sentence(NamedTuple):
    """A line of the log, and the events that it tells."""

    text: str
    events: list[Event]


class Narrator(Voice):
    """Turns events into a player's log: `Narrator(you=player, name=names.get).lines(combat.drain())`.

    `name` gives an entity's name as a `str` or a `Noun`, and the entity `you` is spoken to. Nothing is remembered
    from one call to the next.
    """

    def __init__(self, *, you: int | None = None, name: Namer | None = None, wording: Wording | None = None) -> None:
        super().__init__(you, name, wording)

    def lines(self, events: Iterable[Event]) -> list[str]:
        """The sentences, without those that are silenced or changed nothing, and with repeats folded."""
        return [sentence.text for sentence in self.sentences(events)]

    def sentences(self, events: Iterable[Event]) -> list[Sentence]:
        """The same lines, each with its events, for a log that colours or explains them."""
        if not isinstance(events, Iterable):
            raise ScatheError(f"a narrator needs a list of events, such as combat.drain(), not {shown(events)}")
        runs: list[tuple[str, list[list[Event]]]] = []
        for group in _ticks_together(filter(self.tells, _without_dents_on_the_dead(list(map(_as_event, events))))):
            text = _total(group).said_by(self)
            if runs and runs[-1][0] == text:
                runs[-1][1].append(group)
            elif text:
                runs.append((text, [group]))
        return [
            Sentence(
                self.wording.word("repeated", text, len(groups)) if len(groups) > 1 else text,
                [event for group in groups for event in group],
            )
            for text, groups in runs
        ]

    def tells(self, event: Event) -> bool:
        """Whether an event belongs in the log. A subclass can choose otherwise."""
        if isinstance(event, Afflicted | Recovered) and event.quiet:
            asked_for = self.wording.has_own(f"{type(event).__name__}.{event.status}")
            return asked_for and replace(event, quiet=False).is_news
        return event.is_news


def _as_event(event: object) -> Event:
    if not isinstance(event, Event):
        raise ScatheError(f"a narrator needs events, such as those of combat.drain(), not {shown(event)}")
    return event


def _without_dents_on_the_dead(events: list[Event]) -> list[Event]:
    """What a blow that fells its target did to the armour is no news."""
    kept: list[Event] = []
    killed: set[int] = set()
    for event in reversed(events):
        if isinstance(event, Died | Destroyed | Felled):
            killed.add(event.target)
        elif isinstance(event, Damaged):  # anything before this belongs to an earlier blow
            killed.discard(event.target)
        if not (isinstance(event, ArmourBroke | Corroded) and event.target in killed):
            kept.append(event)
    return kept[::-1]


def _ticks_together(events: Iterable[Event]) -> Iterator[list[Event]]:
    """Each event by itself, but in a run of ticks, those of one status on one target are a group."""
    ticks: dict[tuple[int, str], list[Event]] = {}
    for event in events:
        if isinstance(event, Damaged) and event.is_tick:
            ticks.setdefault((event.target, event.cause), []).append(event)
        else:
            yield from ticks.values()
            ticks.clear()
            yield [event]
    yield from ticks.values()


def _total(group: list[Event]) -> Event:
    if len(group) == 1:
        return group[0]
    ticks = [event for event in group if isinstance(event, Damaged)]
    return replace(
        ticks[0],
        types=[name for tick in ticks for name in tick.types],
        amounts=[amount for tick in ticks for amount in tick.amounts],
        **{field: sum(getattr(tick, field) for tick in ticks) for field in _SUMMED},
    )

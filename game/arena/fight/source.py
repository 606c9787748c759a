"""The interface that the window watches a fight through."""

from abc import ABC, abstractmethod

from scathe.game.arena.fight.sprite import SpriteCache, shipped
from scathe.game.arena.widgets import Row, Sprite
from scathe.game.encounter import Entry, Frame, Goal, Look
from scathe.systems.data.gear import CreatureEntry
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.steps import Steps


class FightSource(ABC):
    """A live fight or a replay. Commands, edits and forecasts need a `LiveFight`; all else needs only this."""

    sprites: SpriteCache

    @abstractmethod
    def heading(self) -> tuple[str, str]:
        """The title, and a line with the seed, the turn and the rulebook."""

    @property
    @abstractmethod
    def rules(self) -> Rulebook:
        """Where each damage type's colour and look come from."""

    @property
    def steps(self) -> Steps:
        """The steps of a hit, which say what each system does."""
        return Steps(self.rules)

    @property
    @abstractmethod
    def log(self) -> list[Entry]:
        """Everything that has happened so far. The same list grows as the fight plays."""

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    def about(self) -> str:
        """The scene's introduction."""
        return ""

    @property
    @abstractmethod
    def goals(self) -> list[tuple[Goal, int]]:
        """What wins and loses the scene, each with the id of the fighter that it names, or 0."""

    @property
    def current(self) -> int:
        """The id of the fighter who goes next, or 0 if that is not known."""
        return 0

    @abstractmethod
    def frame(self) -> Frame:
        """How the map and the fighters look now."""

    @abstractmethod
    def name(self, id: int) -> str | None:
        """A fighter's name as it stands in a sentence."""

    @abstractmethod
    def facts(self, look: Look) -> list[Row]:
        """The inspector's rows about a fighter."""

    @abstractmethod
    def entry(self, look: Look) -> CreatureEntry | None:
        """A fighter's bestiary entry, if it is known."""

    def sprite(self, look: Look) -> Sprite:
        entry = self.entry(look)
        return self.sprites.of(look.kind, entry) if entry else shipped(look.shape, look.colour)

    @abstractmethod
    def step(self) -> Frame:
        """Play one go with no help from the player."""

    @abstractmethod
    def undo(self, *, one_step: bool) -> None:
        """Go back one go, or else to before the player's last command."""

    @abstractmethod
    def seek(self, step: int) -> None:
        """Jump to just after this many steps."""

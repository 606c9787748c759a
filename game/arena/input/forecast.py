"""The odds of the readied weapon against whoever is pointed at."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from msgspec.structs import replace

from scathe.game.arena.input.actions import Actions
from scathe.game.arena.input.clicks import label_of
from scathe.game.encounter import Fighter, Question, Strike
from scathe.systems.data.wording import capital
from scathe.systems.odds.result import Odds

# The work allowed for one hover. Every shipped weapon is exact within it, under the standard rules.
BUDGET = 20_000


class Forecast(NamedTuple):
    """`odds` is None while they are being worked out."""

    title: str
    odds: Odds | None


class Forecaster:
    """Each question is worked out once for each state of the fight, on a thread, so that the window never waits."""

    def __init__(self, actions: Actions) -> None:
        self.actions, self.arena = actions, actions.arena
        self.awaited: Future[Odds] | None = None
        """What the last forecast was still waiting for."""
        self._version, self._worker = 0, ThreadPoolExecutor(1)
        self._asked: dict[Strike, Future[Odds]] = {}

    def forecast(self) -> Forecast | None:
        """For the player's fighter or, with none, for whoever goes next."""
        arena, self.awaited = self.arena, None
        if arena.replay or arena.over or arena.editing or arena.cursor is None:
            return None
        fight, hero = arena.fight, arena.hero
        attacker, target = hero or fight.current, fight.blockers.get(arena.cursor)
        if attacker is None or target is None or target is attacker or (hero and target.side == hero.side):
            return None
        readied = self.actions.readied(attacker)
        if not isinstance(readied, Strike) or not fight.combat.can_act(fight.entity(attacker.id)):
            return None
        strike = replace(self.actions.with_aim(readied, target) if hero else readied, target=target.id)
        whose = "" if hero else f"{attacker.name}'s "
        title = capital(f"{whose}{label_of(strike)} v {target.name}")
        if not (arena.your_go or arena.paused) or not arena.animator.settled:
            # While things move they would be out of date as they came, so the last ones stay if they still fit.
            last = self._asked.get(strike)
            odds = last.result() if hero and last and last.done() else None
            return Forecast(title, odds) if odds and odds.hp == fight.look(target.id).hp else None
        if not (answer := self._ask(attacker, strike)).done():
            self.awaited = answer
        return Forecast(title, None if self.awaited else answer.result())

    def _ask(self, attacker: Fighter, strike: Strike) -> Future[Odds]:
        if self._version != self.arena.version or strike not in self._asked:
            # Those that the mouse only passed over, and that have not been started, are called off.
            self._asked = {one: answer for one, answer in self._asked.items() if not answer.cancel()}
            if self._version != self.arena.version:
                self._version, self._asked = self.arena.version, {}
            self._asked[strike] = self._worker.submit(Question(self.arena.fight, attacker, strike).answer, BUDGET)
        return self._asked[strike]

"""The odds of the readied weapon against whoever is pointed at."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from scathe.game.arena.player.hand import Hand, label_of
from scathe.game.encounter import Fighter, Strike
from scathe.game.text import capital
from scathe.systems.odds.result import Odds

# The work allowed for one hover. Every shipped weapon is exact within it, under the standard rules.
BUDGET = 20_000


class Forecast(NamedTuple):
    title: str
    odds: Odds


class Forecaster:
    """Each question is worked out once for each state of the fight."""

    def __init__(self, hand: Hand) -> None:
        self.hand, self.arena = hand, hand.arena
        self._version = 0
        self._known: dict[Strike, Forecast] = {}

    def forecast(self) -> Forecast | None:
        """For the player's fighter or, with none, for whoever goes next."""
        arena = self.arena
        if arena.replay or arena.over or arena.editing or arena.cursor is None:
            return None
        fight, hero = arena.fight, arena.hero
        attacker, target = hero or fight.current, fight.blockers.get(arena.cursor)
        if attacker is None or target is None or target is attacker or (hero and target.side == hero.side):
            return None
        readied = self.hand.readied(attacker)
        if not isinstance(readied, Strike) or not fight.combat.can_act(fight.entity(attacker.id)):
            return None
        strike = replace(self.hand.with_aim(readied, target) if hero else readied, target=target.id)
        if not (arena.your_go or arena.paused) or not arena.stage.settled:
            # Working them out can take a few frames, which would show while things are moving.
            last = self._known.get(strike)
            return last if last and hero and last.odds.hp == fight.look(target.id).hp else None
        if self._version != arena.version:
            self._version, self._known = arena.version, {}
        if strike not in self._known:
            self._known[strike] = self._work_out(attacker, strike, target)
        return self._known[strike]

    def _work_out(self, attacker: Fighter, strike: Strike, target: Fighter) -> Forecast:
        fight = self.arena.fight
        arguments: dict[str, Any] = fight.attack_arguments(strike, attacker.id)
        whose = "" if attacker is self.arena.hero else f"{attacker.name}'s "
        title = capital(f"{whose}{label_of(strike)} v {target.name}")
        return Forecast(title, fight.combat.attack_odds(**arguments, budget=BUDGET))

"""What the window forecasts for the cursor's position. Each answer is None or empty until it has been worked out."""

from fractions import Fraction

from scathe import Health
from scathe.game.arena.fight import attacks, threats
from scathe.game.arena.fight.attacks import Victim
from scathe.game.arena.fight.gear import why_not_ready
from scathe.game.arena.fight.threats import Threat
from scathe.game.arena.state.arena import Arena
from scathe.game.encounter import Action, Cell, Cover, Fighter, Strike
from scathe.systems.log.wording import figure


class Preview:
    """Forecasts from the point of view of `me`: the player's fighter or, with none, whoever goes next."""

    def __init__(self, arena: Arena, me: Fighter) -> None:
        self.arena, self.fight, self.me, self._ask = arena, arena.fight, me, arena.forecaster.ask
        there = self.fight.blockers.get(arena.cursor) if arena.cursor else None
        self.target = None if there is me or (there and arena.hero and there.side == me.side) else there
        """The enemy or the object that is pointed at."""
        self.cell = arena.cursor if arena.cursor in self.fight.grid.open and there in (None, me) else None
        """The cell that is pointed at, if `me` could stand there."""

    @classmethod
    def of(cls, arena: Arena) -> "Preview | None":
        """None while the fight is moving on, since the answers would be out of date as they came."""
        if arena.editing or not arena.source.current or not (arena.your_go or arena.paused):
            return None
        me = arena.hero or arena.fight.fighter(arena.source.current)
        return cls(arena, me) if arena.animator.settled else None

    def can_act(self, fighter: Fighter) -> bool:
        return fighter.state == "standing" and self.fight.combat.can_act(self.fight.entity(fighter.id))

    @property
    def enemy(self) -> Fighter | None:
        """The target, if it could fight back."""
        target = self.target
        return target if target and target.side != self.me.side and self.can_act(target) else None

    def victims(self, strike: Strike, attacker: int = 0) -> list[Victim]:
        """Everyone whom it can hit, from its target on."""
        return self._ask(attacks.victims, self.fight, attacker or self.me.id, strike) or []

    def odds(self, strike: Strike, attacker: int = 0) -> Victim | None:
        return next((one for one in self.victims(strike, attacker) if one.id == strike.target), None)

    def crowd(self, strike: Strike) -> list[Victim]:
        """All its victims, with the target and then friends first; or none, if it can hit only its target."""
        everyone = sorted(self.victims(strike), key=lambda one: (one.id != strike.target, not self.is_friend(one.id)))
        return everyone if any(one.id != strike.target for one in everyone) else []

    def toll(self, strike: Strike) -> str:
        """Such as "hits 5, kills 4". Only enemies count as kills, and where those are not certain it gives the mean."""
        victims = self.victims(strike)
        falls = [one.odds.down for one in victims if not (one.is_object or self.is_friend(one.id))]
        kills = round(float(sum(falls)), 1)
        about = "about " * any(0 < chance < 1 for chance in falls)
        return f"hits {len(victims) or 'no one'}" + f", kills {about}{kills:g}" * bool(kills)

    def harm(self, strike: Strike, attacker: int) -> Fraction:
        """The mean damage of an enemy's attack: to `me` if it can hit `me`, or else to whoever would lose most."""
        means = {one.id: one.odds.mean for one in self.victims(strike, attacker)}
        return means.get(self.me.id, max(means.values(), default=Fraction(0)))

    def cover(self, strike: Strike, attacker: int = 0) -> Cover | None:
        return self.fight.cover(strike, attacker or self.me.id)

    def friends_hurt(self, strike: Strike) -> list[int]:
        """Besides its target. A friend in an area counts from the start, until its odds show that it is safe."""
        if not self.fight.harms(strike, self.me.id):
            return []
        cover, known = self.cover(strike), {one.id: one for one in self.victims(strike)}
        ids = dict.fromkeys([*(one.id for one in (cover.victims if cover else ())), *known])
        at_risk = (id for id in ids if id not in known or known[id].harmed or known[id].odds.statuses)
        return [id for id in at_risk if id != strike.target and self.is_friend(id)]

    def warned(self, strike: Strike) -> list[int]:
        """`friends_hurt`, with `me` first if any harm may come back."""
        return list(dict.fromkeys([self.me.id] * bool(self.own_loss(strike)) + self.friends_hurt(strike)))

    def own_loss(self, strike: Strike) -> str:
        """The hit points that may come back on `me`, as from thorns, a riposte or a burst: "0 to 7". Empty if none."""
        changes = [change for one in self.victims(strike) for change in one.odds.source_hp]
        if min(changes, default=0) >= 0:
            return ""
        return " to ".join(dict.fromkeys(map(figure, (max(0, -max(changes)), -min(changes)))))

    def chance_to_fall(self, strike: Strike) -> Fraction:
        """That what comes back takes all the hit points of `me`."""
        hp, chances = (self.fight.get(self.me.id, Health) or Health(1)).hp, [Fraction(0)]
        for victim in self.victims(strike):
            changes = victim.odds.source_hp.items()
            chances.append(sum((chance for change, chance in changes if 0 < hp <= -change), Fraction(0)))
        return max(chances)

    def call(self, id: int) -> str:
        return "you" if id == self.arena.you else self.fight.fighter(id).name

    def is_friend(self, id: int) -> bool:
        return self.fight.fighter(id).side == self.me.side

    def summary(self, strike: Strike) -> str:
        """An attack's odds in one line, for a row of a menu."""
        if not (odds := self.odds(strike)):
            return "..." if self.fight.attacks_in(strike, self.me.id) else "not ready"
        friends = len(self.friends_hurt(strike))
        spread = f"It {self.toll(strike)}. Target: " if self.crowd(strike) else ""
        return (
            f"Hurts {friends} of your side! " * bool(friends) + spread + ", ".join(odds.chances(self.call(self.me.id)))
        )

    def best_reply(self, enemy: Fighter) -> tuple[Strike, Victim, str] | None:
        """An enemy's most damaging attack on `me`, of those that it can make soonest, and when that is."""
        strikes, when = self._ask(threats.replies, self.fight, enemy.id, self.me.id) or ([], "")
        asked = [(one, self.odds(one, enemy.id)) for one in strikes]
        known = [(strike, odds) for strike, odds in asked if odds]
        if not known or len(known) < len(asked):
            return None
        strike, odds = max(known, key=lambda pair: (pair[1].odds.mean, pair[1].odds.hit))
        return strike, odds, "if it recharges" if why_not_ready(self.fight, enemy.id, strike) else when

    def threats(self) -> list[Threat] | None:
        """Who could hit `me` in the cell that is pointed at."""
        return self._ask(threats.threats_at, self.fight, self.me.id, self.cell) if self.cell else None

    def reach(self, enemy: Fighter) -> dict[Cell, bool]:
        return self._ask(threats.reach, self.fight, enemy.id) or {}

    def wakes_at(self, lurker: Fighter) -> set[Cell]:
        return self._ask(threats.wakes_at, self.fight, lurker.id) or set()

    def intents(self) -> dict[int, Action]:
        return self._ask(threats.intents, self.fight, self.me.id) or {}

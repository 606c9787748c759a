"""Sharing mana, or any attribute that actions cost, among the choices that draw on it."""

from scathe.game.encounter.ai.choices import Choice, Repertoire, outcomes_of
from scathe.game.encounter.ai.option import uses_left
from scathe.game.encounter.ai.scorer import Scorer
from scathe.game.encounter.ai.trials import TURNS
from scathe.game.encounter.ai.utility import FORESEEN, LAST_RESORT
from scathe.game.encounter.state import Fighter


def net_worth(scorer: Scorer, ready: Repertoire, choice: Choice, worth: float) -> float:
    """A choice's worth, less that of the uses that it takes away from one that gives more for the same mana."""
    field, me, foe, forgone = scorer.field, scorer.me, scorer.foe, 0.0
    if not foe or not choice.action.cost:
        return worth
    usual = scorer.balance.our_damage[scorer.profile.kind]
    later_goes = min(TURNS, scorer.turns_left(field.hit_points(me.id)[0], foe) - 1)
    for other in ready.paid:
        for name in (choice.action.cost.keys() & other.action.cost.keys()) - {"hp"}:
            price, other_price = (field.number(me.id, one.action.cost[name]) for one in (choice, other))
            if other is choice or price <= 0 or other_price <= 0:
                continue
            other_gain = _worth_when_needed(scorer, other, foe) - usual
            if other_gain / other_price > (worth - usual) / price:
                left = field.engine.attribute(field.entities[me.id], name) - price
                uses_lost = max(0, min(later_goes, uses_left(field, me, other)) - left // other_price)
                forgone = max(forgone, uses_lost * other_gain)
    return max(worth - FORESEEN * forgone, worth * LAST_RESORT)


def _worth_when_needed(scorer: Scorer, choice: Choice, foe: Fighter) -> float:
    """Of an attack on the foe, or of a heal that counts in full."""
    if choice.is_attack:
        return scorer.worth(choice, foe)
    me = scorer.profile.baseline
    return -outcomes_of(scorer.field.setup, choice, me, me)[1].mean * scorer.balance.help_rate

"""How the sides compare, as one of them sees it. It changes only when someone rises, falls, comes or goes."""

from collections import Counter
from functools import lru_cache

from scathe.game.encounter.ai.choices import damage_per_turn, repertoire_of
from scathe.game.encounter.ai.profiles import kind_of, typical
from scathe.game.encounter.field import Field
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.scratch import Setup
from scathe.systems.data.creature import Creature

# Each kind of creature that is standing, and how many there are of it.
_Army = tuple[tuple[Creature, int], ...]
# Keeps a ratio finite where a side can do no harm.
_LEAST_DAMAGE = 0.1


class Balance:
    """The strength of our side against that of all the others, from the kinds of creature in each."""

    def __init__(self, setup: Setup | None, friends: _Army, enemies: _Army) -> None:
        self.setup = setup
        # The damage a turn of each kind, against the commonest kind that it faces.
        ours, theirs = _damage(setup, friends, enemies), _damage(setup, enemies, friends)
        we_deal, they_deal = _total(friends, ours), _total(enemies, theirs)
        toughness = {one: _toughness(one) for one, _ in friends + enemies}
        we_have, they_have = _total(friends, toughness), _total(enemies, toughness)
        # Scores count in enemy hit points. Damage and toughness each give an exchange rate for ours, and in a close
        # fight the two agree. To be careful, help for a friend counts at the lower and harm at the higher.
        rates = we_deal / they_deal, they_have / we_have
        self.help_rate, self.harm_rate = min(rates), min(4, max(1, *rates))
        # The damage that each friend and each enemy can expect in a turn.
        self.on_friend = they_deal / sum(count for _, count in friends)
        self.on_enemy = we_deal / sum(count for _, count in enemies)
        # Enemies who deal the most for their toughness are the ones to bring down first.
        usual = they_deal / they_have
        self.priority = {kind_of(one): min(2, max(0.5, theirs[one] / toughness[one] / usual)) for one in theirs}
        self.our_damage = {kind_of(one): deals for one, deals in ours.items()}
        # What there is to look out for.
        self.toughest = max(toughness[one] for one in theirs)
        self.faces_casters = any(kit_of(one).casts for one, _ in enemies)
        self.faces_areas = any(repertoire_of(one).areas for one, _ in enemies)
        self.has_auras = any(kit_of(one).has_auras for one, _ in friends + enemies)


_balance = lru_cache(maxsize=4096)(Balance)


def _damage(setup: Setup | None, army: _Army, foes: _Army) -> dict[Creature, float]:
    foe, _ = max(foes, key=lambda entry: entry[1])
    return {one: max(_LEAST_DAMAGE, damage_per_turn(setup, typical(one), typical(foe))) for one, _ in army}


def _toughness(creature: Creature) -> float:
    kit, is_pool = kit_of(creature), creature.rules.settings.armour.works_as == "pool"
    return (kit.max_hp or 1) + kit.armour * is_pool


def _total(army: _Army, each: dict[Creature, float]) -> float:
    return sum(count * each[one] for one, count in army)


class Census:
    """Those standing, sorted out once for a whole side."""

    def __init__(self, field: Field, side: str) -> None:
        creatures = field.creatures
        self.friends = [one for one in field.standing if one.side == side]
        self.enemies = [one for one in field.standing if one.side != side]
        self.players = [one for one in self.friends if one.player]
        armies = [Counter([creatures[one.id] for one in some]) for some in (self.friends, self.enemies)]
        self.balance = _balance(field.setup, *[tuple(army.items()) for army in armies])
        with_areas = self.enemies if self.balance.faces_areas else ()
        self.blasters = [one for one in with_areas if repertoire_of(creatures[one.id]).areas]


def census_of(field: Field, side: str) -> Census:
    census: Census | None = field.censuses.get(side)
    if census is None:
        census = field.censuses[side] = Census(field, side)
    return census

"""How the sides compare, as one of them sees it. It changes only when someone rises, falls, comes or goes."""

from functools import lru_cache
from typing import NamedTuple

from scathe.game.encounter.ai.choices import damage_per_turn, repertoire_of, revival_by
from scathe.game.encounter.ai.profiles import Profile, typical
from scathe.game.encounter.field import Field
from scathe.game.encounter.kit import Key, kit_of
from scathe.game.encounter.scratch import Setup
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Creature

# Keeps a ratio finite where a side can do no harm.
_LEAST_DAMAGE = 0.1


class _Unit(NamedTuple):
    """One kind of creature. Its `toughness` is its hit points and any pool of armour."""

    profile: Profile
    toughness: float


# Each kind that is standing, and how many there are of it.
_Army = tuple[tuple[_Unit, int], ...]


class Balance:
    """The strength of our side against that of all the others, from the kinds of creature in each."""

    def __init__(self, setup: Setup | None, friends: _Army, enemies: _Army) -> None:
        self.setup = setup
        # The damage a turn of each kind, against the commonest kind that it faces.
        self.our_damage, theirs = _damage(setup, friends, enemies), _damage(setup, enemies, friends)
        we_deal = sum(count * self.our_damage[one.profile.kind] for one, count in friends)
        they_deal = sum(count * theirs[one.profile.kind] for one, count in enemies)
        we_have, they_have = (sum(count * one.toughness for one, count in army) for army in (friends, enemies))
        # Scores count in enemy hit points. Damage and toughness each give an exchange rate for ours, and in a close
        # fight the two agree. To be careful, help for a friend counts at the lower and harm at the higher.
        rates = we_deal / they_deal, they_have / we_have
        self.help_rate, self.harm_rate = min(rates), min(4, max(1, *rates))
        # The damage that each friend and each enemy can expect in a turn.
        self.on_friend = they_deal / sum(count for _, count in friends)
        self.on_enemy = we_deal / sum(count for _, count in enemies)
        # Enemies who deal the most for their toughness are the ones to bring down first.
        menace = {one.profile.kind: theirs[one.profile.kind] / one.toughness for one, _ in enemies}
        self.priority = {kind: min(2, max(0.5, one * they_have / they_deal)) for kind, one in menace.items()}
        # The most hit points that one enemy could give to another who is dying.
        is_alone = sum(count for _, count in enemies) == 1
        self.revival = 0 if is_alone else max(revival_by(setup, one.profile.creature) for one, _ in enemies)
        # What there is to look out for.
        self.toughest = max(one.toughness for one, _ in enemies)
        self.faces_casters = any(kit_of(one.profile.creature).casts for one, _ in enemies)
        self.faces_areas = any(repertoire_of(one.profile.creature).areas for one, _ in enemies)
        self.has_auras = any(kit_of(one.profile.creature).has_auras for one, _ in friends + enemies)


_balance = lru_cache(maxsize=4096)(Balance)


def _damage(setup: Setup | None, army: _Army, foes: _Army) -> dict[Key, float]:
    foe, _ = max(foes, key=lambda entry: entry[1])
    return {one.profile.kind: max(_LEAST_DAMAGE, damage_per_turn(setup, one.profile, foe.profile)) for one, _ in army}


@lru_cache(maxsize=1024)
def _unit(creature: Creature) -> _Unit:
    kit, is_pool = kit_of(creature), creature.rules.settings.armour.works_as == "pool"
    return _Unit(typical(creature), (kit.max_hp or 1) + kit.armour * is_pool)


def _army(field: Field, fighters: list[Fighter]) -> _Army:
    counts: dict[Creature, int] = {}
    for one in fighters:
        kind = field.creatures[one.id]
        counts[kind] = counts.get(kind, 0) + 1
    return tuple([(_unit(kind), count) for kind, count in counts.items()])


class Census:
    """Those standing, sorted out once for a whole side."""

    def __init__(self, field: Field, side: str) -> None:
        self.friends = [one for one in field.standing if one.side == side]
        self.enemies = [one for one in field.standing if one.side != side]
        self.players = [one for one in self.friends if one.player]
        self.balance = _balance(field.setup, _army(field, self.friends), _army(field, self.enemies))
        with_areas = self.enemies if self.balance.faces_areas else ()
        self.blasters = [one for one in with_areas if repertoire_of(field.creatures[one.id]).areas]


def census_of(field: Field, side: str) -> Census:
    census: Census | None = field.censuses.get(side)
    if census is None:
        census = field.censuses[side] = Census(field, side)
    return census

"""Each path by which damage reaches a target."""

import esper
import pytest

from scathe import Attack, Damage, Reflective, Weapon


def by_hit(fight, target, damage, source=None):
    fight.hit(target, damage, source=source)


def by_attack(fight, target, damage, source=None):
    fight.roll(attack=[10]).attack(source or fight.creature(), target, weapon=Weapon(damage))


def by_spell(fight, target, damage, source=None):
    fight.roll(attack=[10]).attack(source or fight.creature(), target, weapon=Weapon(damage, kind="spell"))


def by_queue(fight, target, damage, source=None):
    fight.queue(target, damage, source=source)
    fight.process(clock="manual")


def by_damage_component(fight, target, damage, source=None):
    esper.add_component(target, Damage.parse(damage, source=source))
    fight.process(clock="manual")


def by_attack_component(fight, target, damage, source=None):
    esper.add_component(source or fight.creature(), Attack(target, Weapon(damage)))
    fight.roll(attack=[10]).process(clock="manual")


def by_reflection(fight, target, damage):
    fight.hit(fight.creature(Reflective(100)), damage, source=target)


def by_conduction(fight, target, damage):
    """Twice the damage, since the one struck keeps half."""
    fight.touch(struck := fight.creature(), target)
    halves = (part.split(" ", 1) for part in damage.split(" + "))
    fight.hit(struck, " + ".join(f"{2 * int(amount)} {kind}" for amount, kind in halves))


DIRECT = [by_hit, by_attack, by_spell, by_queue, by_damage_component, by_attack_component]
directly = pytest.mark.parametrize("deal", DIRECT)
every_way = pytest.mark.parametrize("deal", [*DIRECT, by_reflection, by_conduction])


def spreading(under, works_as="pool"):
    """Rules in which slashing, cold and magic are both reflected and conducted, so they can take every path."""
    types = {kind: {"rules": ["reflection", "conduction"]} for kind in ("slashing", "cold", "magic")}
    return under("standard", types=types, armour={"works_as": works_as})


def by_tick(under, damage, *components):
    fight = under("standard", statuses={"poisoned": {"tick": damage}})
    fight.afflict(target := fight.creature(*components, hp=500, of=600), "poisoned")
    return fight, target

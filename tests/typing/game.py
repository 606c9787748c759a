"""What a type checker says about a game's code. Each `ignore` is an error that it must find."""

from typing import assert_type

from scathe import (
    AttackSystem,
    Combat,
    Condition,
    Damage,
    Effect,
    Hit,
    Injury,
    Modifier,
    Piece,
    Resistance,
    Skills,
    Trigger,
    Weapon,
)


def accepted(combat: Combat) -> None:
    assert_type(Weapon("1d8 slashing").damage, Damage | None)
    assert_type(Weapon(5, traits=["silver"]).traits, tuple[str, ...])
    assert_type(Weapon(modes={"cut": "1d8", "stab": Damage(2, "piercing")}).modes["cut"], Damage)
    assert_type(Weapon(criticals=[Effect(sanity=True)], effects=[Effect(heal=1)]).effects[0], Effect)
    assert_type(Weapon.spell(1, "fire", "2d6 fire", aims_at="friend"), Weapon)
    assert_type(Effect(damage="2 fire", types=["fire"], has="undead", unless=["seared"]).damage, Damage | None)
    assert_type(Trigger(when="struck", damage=2).damage, Damage | None)
    assert_type(Skills(mastery="1d6", armour=["fur"]).mastery, Damage | None)
    assert_type(Condition("poisoned", "2 poison").damage, Damage | None)
    assert_type(Modifier(name="ring", resistance={"fire": 25}).resistance, Resistance | None)
    assert_type(Piece(2, 2, 2, resistance={"fire": 25}).resistance, Resistance | None)
    combat.install(clock="turn")
    combat.dice.load(attack=[20])


def refused(combat: Combat, hit: Hit) -> None:
    combat.install(clock="turns")  # type: ignore[arg-type]
    combat.process(clock="turns")  # type: ignore[arg-type]
    AttackSystem(combat, "turns")  # type: ignore[arg-type]
    combat.rules.piece("chain", covers="greves")  # type: ignore[arg-type]
    combat.rules.armour("chain", covers="greves")  # type: ignore[arg-type]
    hit.roll("1d6", "atack")  # type: ignore[arg-type]
    combat.statuses(1, unit="turn")  # type: ignore[arg-type]
    Weapon(["1d8"])  # type: ignore[arg-type]
    Weapon(kind="mele")  # type: ignore[arg-type]
    Weapon(effects=["prone"])  # type: ignore[list-item]
    Weapon.spell(1, aims_at="freind")  # type: ignore[arg-type]
    Effect(to="target")  # type: ignore[arg-type]
    Effect(on="creatures")  # type: ignore[arg-type]
    Effect(injury="broke")  # type: ignore[arg-type]
    Trigger(when="hit")  # type: ignore[arg-type]
    Injury("head", "bleding")  # type: ignore[arg-type]

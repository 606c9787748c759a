"""Which attack is worth most, by a rough estimate that rolls no dice."""

from msgspec import Struct

from scathe.components import Armour
from scathe.components.damage import Part
from scathe.game.encounter.field import Field
from scathe.game.encounter.grid import OIL
from scathe.game.encounter.play.checks import modes_of
from scathe.game.encounter.state import Fighter
from scathe.systems.data.creature import Arm
from scathe.systems.data.rulebook import DamageType

# A turn of an enemy's helplessness, and setting a slick alight, in hit points.
_HELPLESS, _BLAZE = 4, 10


class Blow(Struct, frozen=True):
    """`worth` is about the hit points that it takes for an action point, and negative where it heals."""

    arm: Arm
    mode: str
    worth: float
    rules: frozenset[str]
    stuns: int


def blows(field: Field, actor: Fighter, target: Fighter) -> list[Blow]:
    armour, known = field.get(target.id, Armour), field.scene.estimates
    suits = tuple((piece.resistance, piece.points) for piece in armour.pieces if piece.resistance) if armour else ()
    key = (field.creatures[actor.id], field.creatures[target.id], suits)
    if key not in known:
        arms, offered = field.creatures[actor.id].arms.values(), field.rules.on.weapon_modes
        known[key] = [_blow(field, actor, target, arm, mode) for arm in arms for mode in modes_of(arm, offered)]
    found: list[Blow] = known[key]
    return found


def worth(field: Field, actor: Fighter, target: Fighter, blow: Blow) -> float:
    """What a blow is worth here and now. One that would catch a friend is worth little."""
    if blow.arm.uses and not field.uses_left(actor.id, blow.arm.name):
        return 0
    total = blow.worth
    if blow.stuns and field.engine.can_act(field.entities[target.id]):
        total += blow.stuns * _HELPLESS / field.rules.settings.weapon_modes.cost
    if "conduction" in blow.rules:
        if any(one.side == actor.side and one is not actor for one in field.touching(target)):
            return total / 100
    elif "ignite" in blow.rules and field.grid.open[target.at] == OIL:
        slick = field.grid.patch(target.at)
        if any(one.side == actor.side and one.at in slick for one in field.standing):
            return total / 100 if field.creatures[actor.id].entry.flammable != 0 else total
        return total + _BLAZE
    return total


def _blow(field: Field, actor: Fighter, target: Fighter, arm: Arm, mode: str) -> Blow:
    rules, engine = field.rules, field.engine
    damage = engine.damage_of(field.entities[actor.id], arm.weapon, mode or None)
    might = field.creatures[actor.id].entry.might * (not arm.is_spell and rules.on.might)
    total, stuns = 0.0, 0
    for index, part in enumerate(damage.parts):
        # Dice whose average is nothing can still roll high.
        amount = max(part.dice.mean + might * (not index), 0.1 * bool(part.dice.terms), 0) * max(1, part.turns)
        total += sum(amount * _share(field, target, rules.damage_type(name), part) for name in part.types) / len(
            part.types
        )
        if (
            part.inflicts
            and (status := rules.status(part.inflicts).entry).helpless
            and (rules.on.sleep or not status.sleep)
        ):
            stuns = part.turns or status.turns
    in_force = frozenset(rule for name in damage.types for rule in rules.damage_type(name).rules)
    return Blow(arm, mode, total / max(1, engine.cost(arm.weapon, mode or None)), in_force, stuns)


def _share(field: Field, target: Fighter, kind: DamageType, part: Part) -> float:
    """How much of one type gets through."""
    entry = field.creatures[target.id].entry
    living = not {"undead", "construct", "object"}.intersection(entry.traits)
    if "object" in entry.traits and not (kind.entry.physical or kind.entry.harms_objects):
        return 0
    if "life" in kind.rules:
        return -living
    if "death" in kind.rules:
        return living
    if "age" in kind.rules:
        return 0.1 * (entry.lifespan is not None and "undead" not in entry.traits)
    if "poison" in kind.rules and not living:
        return 0
    share = 1 - min(100, field.engine.resistance(field.entities[target.id], kind.name, intense=part.intense)) / 100
    if "polarity" in kind.rules:
        if kind.entry.doubled_on in entry.traits:
            return field.rules.settings.polarity.times * share
        return -1 if kind.entry.heals else share
    if "reflection" in kind.rules:
        return share * max(0.01, 1 - entry.reflective / 50)
    if "corrosion" in kind.rules and field.creatures[target.id].armour() == Armour():
        return field.rules.settings.corrosion.times * share
    return share

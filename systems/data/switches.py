"""Every rule that a rulebook can switch on or off, each declared once with a line about it.

The table `[rules]`, the names that a damage type may list in its `rules`, the schemas and the arena's hints all follow.
"""

from typing import TYPE_CHECKING, Annotated, Literal, get_type_hints

from msgspec import Meta, Struct


def _rule(hint: str) -> Meta:
    return Meta(description=hint, extra={"of_types": False})


def _type_rule(hint: str) -> Meta:
    """A rule for the damage types that list it."""
    return Meta(description=hint, extra={"of_types": True})


class Switches(Struct, frozen=True, forbid_unknown_fields=True):
    """A new rule goes last and has a default, since stored rulebooks lack it. For a type's rule that can be True."""

    acid: Annotated[
        bool, _type_rule("Acid passes natural reduction and all but the best armour, and wears items down.")
    ]
    age: Annotated[
        bool, _type_rule("Age damage adds years in place of taking hit points. Past its lifespan a creature dies.")
    ]
    bleeding: Annotated[bool, _type_rule("Bleed damage leaves an injury that goes on bleeding until it is treated.")]
    burning_wear: Annotated[bool, _rule("Fire wears down a burning object, and what a burning creature wears.")]
    called_shot: Annotated[bool, _rule("An attacker may aim at a body part, at a penalty, to injure it.")]
    chaining: Annotated[bool, _rule("A chaining die that shows its top face is rolled again and added.")]
    chill: Annotated[bool, _type_rule("Enough cold in one hit adds levels of Chilled, which slow and at last freeze.")]
    conduction: Annotated[bool, _type_rule("Lightning is shared by all who touch, as through water or an iron post.")]
    corrosion: Annotated[bool, _type_rule("A corrosive hit eats a point of armour, or doubles where none is left.")]
    counts_as: Annotated[
        bool, _rule("With no resistance to a type, that to its kin is used: lightning counts as piercing.")
    ]
    critical: Annotated[bool, _rule("The top face of the attack die brings each damage type's critical effect.")]
    crush: Annotated[bool, _type_rule("Part of blunt damage passes through armour.")]
    death: Annotated[bool, _type_rule("Death damage harms only the living, who cannot resist it.")]
    destruction: Annotated[bool, _rule("A huge killing blow forces a save. Failure leaves nothing to rescue or raise.")]
    dying: Annotated[bool, _rule("At 0 hit points a hero lies dying for a time, and only magic can heal it.")]
    enhancement: Annotated[bool, _rule("A magical bonus adds to both the attack roll and the damage.")]
    falling: Annotated[bool, _rule("A fall deals damage by its height, and a long one breaks bones.")]
    ignite: Annotated[bool, _type_rule("Enough fire in one hit rolls to set the target Burning.")]
    ignores_guard: Annotated[bool, _type_rule("An attack of only fire, cold, corrosion or magic cannot be parried.")]
    intensity: Annotated[
        bool, _rule("Resisting normal damage, such as a torch, is no help against intense, such as a fireball.")
    ]
    item_save: Annotated[
        bool, _rule("An object with no hit points or durability saves against each hit, or is destroyed.")
    ]
    knockdown: Annotated[bool, _rule("A heavy weapon rolls a die to knock its target prone.")]
    layers: Annotated[bool, _rule("Only the best armour worn counts, and what is under it wears down too.")]
    life: Annotated[bool, _type_rule("Life damage heals the living, and does nothing to others.")]
    metal: Annotated[bool, _type_rule("Lightning deals an extra die to a target in metal armour.")]
    might: Annotated[bool, _rule("Strength adds to the damage of melee weapons, thrown weapons and bows.")]
    poison: Annotated[bool, _type_rule("A poison may go on dealing its damage each turn.")]
    polarity: Annotated[
        bool, _type_rule("Positive energy heals. Positive and negative each deal double to the other's creatures.")
    ]
    proficiency: Annotated[bool, _rule("Training with a weapon adds to its damage.")]
    psionic: Annotated[bool, _type_rule("A psionic attack may allow a save for half, at a risk to sanity.")]
    reduction: Annotated[bool, _rule("A thick hide takes points off physical damage.")]
    reflection: Annotated[bool, _type_rule("A reflective target sends some light back to its source.")]
    resurrection: Annotated[bool, _rule("A healer with the power can raise the newly dead.")]
    sleep: Annotated[bool, _rule("A sleep spell allows no save, and nothing wakes the sleeper.")]
    spell_level: Annotated[bool, _rule("A spell that lists no damage deals its level.")]
    sure_spells: Annotated[bool, _rule("A spell cannot miss.")]
    ward: Annotated[bool, _rule("A shield spell takes its level off the next damaging spell.")]
    weapon_modes: Annotated[
        bool, _type_rule("A weapon may cut or stab, and a piercing attack costs fewer action points.")
    ]
    weapon_size: Annotated[
        bool, _rule("A weapon that lists no damage deals more if it is long and held in both hands.")
    ]
    wounding: Annotated[
        bool, _rule("A hit that takes a large share of the hit points left forces a save against a wound.")
    ]


_DECLARED = {name: kind.__metadata__[0] for name, kind in get_type_hints(Switches, include_extras=True).items()}
HINTS: dict[str, str] = {name: meta.description for name, meta in _DECLARED.items()}
TYPE_RULE_NAMES = tuple(name for name, meta in _DECLARED.items() if meta.extra["of_types"])
if TYPE_CHECKING:
    TypeRuleName = str
else:
    TypeRuleName = Literal[TYPE_RULE_NAMES]

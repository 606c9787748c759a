"""Plain data. Nothing here knows the rules."""

from scathe.components.abilities import Abilities, Immune
from scathe.components.actions import Action, Actions, Cooldown, Cooldowns, Use
from scathe.components.armour import Armour, Piece
from scathe.components.attributes import Attributes, Grown
from scathe.components.damage import Damage
from scathe.components.effect import Effect, Trigger
from scathe.components.errors import FileError, ScatheError
from scathe.components.items import Equipment, Item
from scathe.components.nature import Body, Defence, Flammable, Reflective, Repairer, Traits, Ward
from scathe.components.noun import Noun
from scathe.components.requests import Attack, Incoming, Queued, QueuedHit
from scathe.components.resistance import Resistance
from scathe.components.statuses import (
    Burning,
    Chilled,
    Condition,
    Conditions,
    Dead,
    Dying,
    Gripping,
    Identity,
    Injury,
    Modifier,
    Modifiers,
    Repairing,
    Wound,
)
from scathe.components.vitals import Age, Durability, Health, Sanity
from scathe.components.weapon import Skills, Weapon

__all__ = [
    "Abilities",
    "Action",
    "Actions",
    "Age",
    "Armour",
    "Attack",
    "Attributes",
    "Body",
    "Burning",
    "Chilled",
    "Condition",
    "Conditions",
    "Cooldown",
    "Cooldowns",
    "Damage",
    "Dead",
    "Defence",
    "Durability",
    "Dying",
    "Effect",
    "Equipment",
    "FileError",
    "Flammable",
    "Gripping",
    "Grown",
    "Health",
    "Identity",
    "Immune",
    "Incoming",
    "Injury",
    "Item",
    "Modifier",
    "Modifiers",
    "Noun",
    "Piece",
    "Queued",
    "QueuedHit",
    "Reflective",
    "Repairer",
    "Repairing",
    "Resistance",
    "Sanity",
    "ScatheError",
    "Skills",
    "Traits",
    "Trigger",
    "Use",
    "Ward",
    "Weapon",
    "Wound",
]

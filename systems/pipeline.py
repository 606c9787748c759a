"""The whole order of a hit: four systems, and the steps of each.

An immediate call takes one hit through every step. In a tick, each system takes every waiting hit through its own.
A step is a function of the hit's state; its second argument here says which kinds of hit need it at all.
"""

from scathe.systems.attack.damage_roll import roll
from scathe.systems.attack.system import AttackSystem
from scathe.systems.attack.to_hit import to_hit
from scathe.systems.core.plan import AIMED, ATTACK, FALL, HARMLESS, SPECIAL, SPELL
from scathe.systems.core.step import Step, flagged, rule_on, struck_by, typed
from scathe.systems.damage import defences, nature, wounds
from scathe.systems.damage.absorbs import absorbs
from scathe.systems.damage.armour import armour
from scathe.systems.damage.death import death, destruction
from scathe.systems.damage.healing import healing
from scathe.systems.damage.hit_points import hit_points, waking
from scathe.systems.damage.resistance import resistance
from scathe.systems.damage.system import DamageSystem
from scathe.systems.damage.types import acid, age, corrosion, crush, lightning, living, polarity, reflection
from scathe.systems.durability.system import DurabilitySystem
from scathe.systems.durability.wear import wear
from scathe.systems.status import sanity, steps
from scathe.systems.status.system import StatusSystem
from scathe.systems.status.triggers import triggers, would_fall

PIPELINE = {
    AttackSystem: (
        Step(to_hit, flagged(ATTACK)),
        Step(roll, lambda plan: not plan.flags & HARMLESS, ticks=True),
    ),
    DamageSystem: (
        Step(reflection.reflection, struck_by("reflection")),
        Step(lightning.conduction, struck_by("conduction")),
        Step(lightning.metal, struck_by("metal")),
        Step(nature.nature, nature.may_differ, ticks=True),
        Step(nature.doubling, nature.may_double, ticks=True),
        Step(resistance, ticks=True),
        Step(defences.check, lambda plan: any(part.check for part in plan.damage.parts)),
        Step(sanity.psionic, typed("psionic")),
        Step(defences.ward, lambda plan: plan.on.ward and plan.flags & SPELL),
        Step(defences.reduction, defences.may_reduce),
        Step(armour),
        Step(corrosion.corrosion, typed("corrosion")),
        Step(age.age, typed("age"), ticks=True),
        Step(defences.least_damage, lambda plan: plan.settings.least_damage),
        Step(absorbs, ticks=True),
        Step(hit_points, ticks=True),
        Step(would_fall, ticks=True),
        Step(wounds.falling, flagged(FALL)),
        Step(destruction, rule_on("destruction")),
        Step(death, ticks=True),
        Step(wounds.wounding, rule_on("wounding")),
        Step(waking, lambda plan: not plan.on.sleep, ticks=True),
        Step(healing, nature.may_heal, ticks=True),
    ),
    StatusSystem: (
        Step(steps.inflicts, steps.may_inflict),
        Step(steps.ignite, typed("ignite")),
        Step(steps.chill, typed("chill")),
        Step(steps.poison, lambda plan: any(part.lingers for part in plan.parts)),
        Step(steps.bleeding, typed("bleeding")),
        Step(steps.called_shot, flagged(AIMED)),
        Step(steps.knockdown, lambda plan: plan.on.knockdown and plan.flags & SPECIAL),
        Step(steps.critical, rule_on("critical")),
        Step(steps.effects, flagged(SPECIAL)),
        Step(triggers, ticks=True, misses=True),
    ),
    DurabilitySystem: (Step(wear, ticks=True),),
}

# The type rules that bend the usual steps. The others have a step of their own above.
TYPE_RULES = {
    "death": living.DEATH,
    "life": living.LIFE,
    "poison": living.LIVING_ONLY,
    "bleeding": living.LIVING_ONLY,
    "age": age.RULE,
    "acid": acid.RULE,
    "polarity": polarity.RULE,
    "corrosion": corrosion.RULE,
    "crush": crush.RULE,
}

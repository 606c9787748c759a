"""Questions about a fighter as it stands."""

from scathe.components import (
    Armour,
    Damage,
    Dying,
    Repairing,
    ScatheError,
    Skills,
    Weapon,
)
from scathe.components.decimals import Amount, plain
from scathe.components.errors import shown
from scathe.components.limits import as_entity
from scathe.systems.attack import weapons
from scathe.systems.combat.describing import Described, Kind, Subject
from scathe.systems.core.act_state import CREATURE, ActState, look
from scathe.systems.core.bodies import parts_of
from scathe.systems.core.context import Context
from scathe.systems.core.formulas import Scope
from scathe.systems.core.holdings import holdings, numbers_on
from scathe.systems.core.statuses import hindrance, speed_percent, statuses_of
from scathe.systems.damage.resistance import WHOLE, resistances
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.log.wording import Wording
from scathe.systems.status import time_left
from scathe.systems.status.time_left import Unit


class Asking:
    """Part of `Combat`."""

    context: Context
    bestiary: Bestiary

    def describe(
        self, name: Described, entity: int | None = None, *, kind: Kind | None = None, wording: Wording | None = None
    ) -> str:
        """What a status, an ability, a piece of gear or a wound to a body part does, in sentences for a player.

        With an entity, it is the thing as that entity has it, with its formulas filled in. `kind` chooses among things
        that share a name.
        """
        ctx = self.context if entity is None else asking(self.context, entity)
        return Subject(ctx, self.bestiary, entity).describe(name, kind, wording)

    def can_act(self, entity: int) -> bool:
        return not hindrance(self.context, as_entity(entity))

    def can_move(self, entity: int) -> bool:
        """It can act, and is not rooted."""
        return self.can_act(entity) and not any(one.rooted for one in numbers_on(self.context, entity))

    def speed(self, entity: int) -> float:
        """1 is normal, and 0 is for one who cannot act."""
        return speed_percent(self.context, as_entity(entity)) / 100

    def move(self, entity: int) -> float:
        """How fast its steps are, on top of its speed. 1 is normal."""
        points = sum(one.move for one in numbers_on(asking(self.context, entity), entity))
        return max(self.context.settings.speed.least, 100 + points) / 100

    def action_points(self, entity: int) -> float:
        """What a turn gives it."""
        return (
            self.context.rules.settings.weapon_modes.action_points
            * speed_percent(self.context, as_entity(entity))
            / 100
        )

    def cost(self, weapon: Weapon | None, mode: str | None = None) -> int:
        """The action points that an attack costs."""
        weapon = None if weapon is None else weapons.as_weapon(weapon)
        return weapons.cost_of(self.context, weapon, weapons.damage_of(self.context, weapon, None, mode))

    def damage_of(self, attacker: int, weapon: Weapon | None = None, mode: str | None = None) -> Damage:
        """The dice that an attack would roll, before the attacker's bonuses."""
        ctx = asking(self.context, attacker)
        weapon = ctx.get(attacker, Weapon) if weapon is None else weapons.as_weapon(weapon)
        scope = Scope(ctx, attacker)
        weapon = weapon.filled(scope.work_out) if weapon is not None and weapon.varies else weapon
        return weapons.damage_of(ctx, weapon, ctx.get(attacker, Skills), mode).filled(scope.work_out)

    def statuses(self, entity: int, *, unit: Unit = "seconds") -> dict[str, float | None]:
        """The time left by status; None for one that lasts until it is ended."""
        return time_left.of_statuses(asking(self.context, entity), entity, unit)

    def stacks(self, entity: int, status: str) -> int:
        """0 for a status that it does not have."""
        return statuses_of(asking(self.context, entity), entity).get(self.context.rules.status(status), 0)

    def parts(self, entity: int) -> list[str]:
        """The body parts that can be aimed at and wounded. An object has none."""
        act = ActState(asking(self.context, entity), entity)
        return list(parts_of(self.context, entity)) if look(act) and act.body == CREATURE else []

    def absorbs(self, entity: int) -> Amount:
        """Its temporary hit points."""
        return plain(sum(one.left_to_absorb for one in holdings(asking(self.context, entity), entity)))

    def modifiers(self, entity: int, *, unit: Unit = "seconds") -> dict[str, float | None]:
        """The time left by key; None for one that lasts until it is removed."""
        return time_left.of_modifiers(asking(self.context, entity), entity, unit)

    def dying(self, entity: int, *, unit: Unit = "seconds") -> float | None:
        """The time until it dies, or None if it is not dying."""
        return time_left.of_timer(asking(self.context, entity), entity, Dying, unit)

    def repairing(self, entity: int, *, unit: Unit = "seconds") -> float | None:
        """The time until it finishes its repair, or None if it is not repairing anything."""
        return time_left.of_timer(asking(self.context, entity), entity, Repairing, unit)

    def resistance(self, entity: int, type: str, *, intense: bool = False) -> float:
        """The percentage that all its resistances together take off this type; negative if they add."""
        ctx = asking(self.context, entity)
        act = ActState(ctx, entity, armour=ctx.get(entity, Armour), held=holdings(ctx, entity))
        found = resistances(act, ctx.pipeline.plan(Damage(0, type, intense=intense), 0))
        return float(WHOLE - found[0].factor) / 100 if found else 0


def asking(ctx: Context, entity: int) -> Context:
    """The context, once it is certain that the entity is there and that its timers are up to date."""
    if not ctx.exists(as_entity(entity)) and not ctx.store.awaits_deletion(entity):
        raise ScatheError(f"there is no entity {shown(entity)}")
    if ctx.wait is not None:
        ctx.wait.touch(entity)
    return ctx

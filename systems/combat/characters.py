"""Whole characters: spawning them, and their attributes, equipment and actions."""

from typing import Any

from scathe.components import Action, Equipment, Item, ScatheError, Use
from scathe.components.decimals import Amount
from scathe.components.errors import shown
from scathe.components.expression import OWNER, as_amount
from scathe.components.limits import as_entity
from scathe.components.names import attribute_name, tidy
from scathe.systems.actions import learning
from scathe.systems.actions.readiness import Readiness, readiness
from scathe.systems.actions.use import use
from scathe.systems.combat.acting import Acting
from scathe.systems.combat.asking import asking
from scathe.systems.core.formulas import Scope
from scathe.systems.core.hit import Act
from scathe.systems.core.holders import known_actions
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.durability import equipment
from scathe.systems.spawning import spawn


class Characters(Acting):
    """Part of `Combat`."""

    _bestiary: Bestiary | None = None

    @property
    def bestiary(self) -> Bestiary:
        """Where creatures, items and actions are found by name: the one that it was made with, or the shipped one."""
        rules = self.context.rules
        if self._bestiary is None:
            self._bestiary = Bestiary.load(rules=rules)
        elif self._bestiary.rules is not rules:  # a save has brought its own
            self._bestiary = self._bestiary.under(rules)
        return self._bestiary

    @bestiary.setter
    def bestiary(self, bestiary: Bestiary) -> None:
        """It is used under the Combat's own rules."""
        self._bestiary = bestiary

    def spawn(self, name: str, *components: Any) -> int:
        """Create a creature, with the game's own components too. Under `bind` its hit points go into the game's."""
        return self.context.transact(spawn, self.context, self.bestiary[tidy(name, "creature")], components)

    def attribute(self, entity: int, name: str) -> Amount:
        """Its value, with its bonuses."""
        return as_amount(Scope(asking(self.context, entity), as_entity(entity)).read(OWNER, attribute_name(name)))

    def equip(self, entity: int, item: str | Item, *, source: int | None = None) -> Act:
        """In a full slot it displaces the oldest, which the result's `removed` lists."""
        if not isinstance(item, str | Item):
            raise ScatheError(f"an item is a name or bestiary.item(name), not {shown(item)}")
        return self._act(equipment.equip, entity, self.bestiary.item(item) if isinstance(item, str) else item, source)

    def unequip(self, entity: int, item: str | Item, *, source: int | None = None) -> Act:
        """Take off an Item, the newest of a name, or all that is in a slot. The result's `removed` lists them."""
        return self._act(equipment.unequip, entity, item, source)

    def equipment(self, entity: int) -> dict[str, list[Item]]:
        """The items in each slot that has any, oldest first."""
        slots: dict[str, list[Item]] = {}
        for item in (asking(self.context, entity).get(entity, Equipment) or Equipment()).items:
            slots.setdefault(item.slot, []).append(item)
        return slots

    def use(
        self, actor: int, action: str | Action, *targets: int, mode: str | None = None, aim: str | None = None
    ) -> Act:
        """Check, pay for and resolve an action, all or nothing. With no target it is used on the actor."""
        return self._act(use, actor, Use(action, *targets, mode=mode, aim=aim))

    def actions(self, actor: int, target: int | None = None) -> dict[str, Readiness]:
        """What it knows from its entry, its items and `learn`. With a target, conditions about that count too."""
        ctx, actor = asking(self.context, actor), as_entity(actor)
        target = ctx.holds(target)
        return {name: readiness(ctx, actor, action, target) for name, action in known_actions(ctx, actor).items()}

    def learn(self, actor: int, action: str | Action) -> Act:
        if not isinstance(action, str | Action):
            raise ScatheError(f"an action is a name or bestiary.action(name), not {shown(action)}")
        return self._act(learning.learn, actor, self.bestiary.action(action) if isinstance(action, str) else action)

    def forget(self, actor: int, name: str) -> Act:
        return self._act(learning.forget, actor, name)

    def rest(self, actor: int) -> Act:
        """Restore the uses of its actions and the charges of its abilities and items, and end its cooldowns."""
        return self._act(learning.rest, actor)

"""Creating an entity from a bestiary's creature and the game's own components."""

from collections.abc import Sequence
from typing import Any

from scathe.components import Attributes, Health, ScatheError
from scathe.components.decimals import plain
from scathe.systems.core.act_state import ActState
from scathe.systems.core.context import Context
from scathe.systems.core.dice import prepare
from scathe.systems.core.growth import resize
from scathe.systems.core.shields import raise_shields
from scathe.systems.core.stats import Writes, field_for, max_hit_points
from scathe.systems.data.creature import Creature


def spawn(ctx: Context, creature: Creature, own: Sequence[Any]) -> int:
    """A component of the game's replaces the creature's own of the same class."""
    given = {type(component): component for component in own}
    entity = _create(ctx, creature, given)
    # Abilities may raise its maximum, and it starts with all of that.
    resize(ctx, entity)
    if ctx.get(entity, Writes) is not None and Health not in given and (most := max_hit_points(ctx, entity)):
        ctx.set_hit_points(entity, most)
    raise_shields(ActState(ctx, entity))
    return entity


def _create(ctx: Context, creature: Creature, given: dict[type, Any]) -> int:
    """It keeps no reference to a component, which would look like sharing and set off a search of the whole crowd."""
    health = ctx.health
    bound = health.component is not Health and creature.entry.hp is not None
    if bound and health.component not in given:
        name = health.component.__name__
        raise ScatheError(f"hit points are bound to {name}, so pass one: spawn({creature.name!r}, {name}(...))")
    rolled = None
    if creature.hp_dice is not None:
        rolled = max(1, plain(prepare(ctx.rules, creature.hp_dice, always=False).throw(ctx.dice, "step")[0]))
    ours = {type(component): component for component in creature.components(rolled)}
    if Attributes in ours:
        _write_attributes(ctx, ours, given)
    if bound:
        vitals, full = given[health.component], ours.pop(Health).max_hp
        # The maximum goes first, since a game's setter may hold hit points to it.
        for field in filter(None, (health.max_field(vitals), health.hp)):
            ctx.write(vitals, field, full)
    return ctx.store.create(*(ours | given).values())


def _write_attributes(ctx: Context, ours: dict[type, Any], given: dict[type, Any]) -> None:
    """Move each of the creature's attributes to the game's component, if that has a field for it."""
    left = {}
    for name, value in vars(ours.pop(Attributes)).items():
        homes = ((given[kind], field_for(given[kind], name)) for kind in ctx.attribute_classes if kind in given)
        component, field = next((home for home in homes if home[1]), (None, None))
        if field:
            ctx.write(component, field, value)
        else:
            left[name] = value
    if left:
        ours[Attributes] = Attributes(left | vars(given.pop(Attributes, Attributes())))

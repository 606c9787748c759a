"""A fight, or some entities' components, as versioned JSON."""

import copy
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from scathe import components as parts
from scathe.components import Attack, Damage, Health, Identity, Incoming, Queued, QueuedHit, Repairing, ScatheError
from scathe.components.base import recheck
from scathe.components.errors import shown
from scathe.components.limits import as_entity
from scathe.components.statuses import Timer
from scathe.systems.core.context import Context
from scathe.systems.core.dice import restored
from scathe.systems.core.givers import credited
from scathe.systems.core.holders import is_known
from scathe.systems.core.store import as_entities
from scathe.systems.data import own
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import from_plain, to_plain
from scathe.systems.data.complaints import complaint
from scathe.systems.data.making import rejoin
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.sealed import seal, unseal
from scathe.systems.data.stored_actions import Listed, as_listed, listed_in, refreshed, with_own

VERSION = 3
KINDS: dict[str, type[Any]] = {
    kind.__name__: kind
    for kind in (
        parts.Age, parts.Armour, Attack, parts.Burning, parts.Chilled, parts.Conditions, parts.Dead, parts.Defence,
        parts.Durability, parts.Dying, parts.Flammable, Health, parts.Modifiers, Queued, parts.Reflective,
        parts.Repairer, Repairing, parts.Resistance, parts.Sanity, parts.Skills, parts.Traits, parts.Ward,
        parts.Weapon, parts.Wound, parts.Abilities, parts.Immune, parts.Body, parts.Actions, parts.Attributes,
        parts.Cooldowns, parts.Equipment, parts.Gripping, parts.Grown, parts.Item, parts.Use,
    )
}  # fmt: skip
_LISTS_WITH_SOURCES: dict[type[Any], str] = {
    parts.Conditions: "active",
    parts.Modifiers: "active",
    parts.Wound: "injuries",
    Queued: "blows",
}
_SCALARS = frozenset({type(None), bool, int, float, str})
# What an Attack or a Use is aimed at once its target is gone. It fizzles in the next tick.
_GONE = -1
# For a saved id: the game's own entity, or None to leave it out.
Into = Mapping[int, int | None] | Callable[[int], int | None]
Carry = Annotated[float, Meta(ge=-1, le=1)]


class _Fight(Struct, forbid_unknown_fields=True):
    rules: dict[str, Any]
    seed: int | str
    dice: dict[str, Any]
    turn: Annotated[int, Meta(ge=1000, le=10**12)]
    elapsed: Annotated[int, Meta(ge=0)]
    carry: Carry
    carries: list[tuple[int, Carry]]


class _Points(Struct, forbid_unknown_fields=True):
    """A Health as the game left it, which may be below 0 or above its maximum."""

    hp: int | float
    max_hp: int | float


class _Entity(Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: int
    components: dict[str, Any]
    # Entities with the same pool share one Health. It is the lowest of their ids.
    pool: int | None = None
    # If its Item is equipped: the wearer, and the item's place in that one's Equipment.
    equipped: tuple[int, Annotated[int, Meta(ge=0)]] | None = None
    # Its spells and aids that were just as the bestiary had them, so that `keep_rules` can bring them up to date.
    listed: list[str] = []


class _Target:
    """One of a Use's targets, as a field that can be read and set like an Attack's."""

    def __init__(self, targets: list[int], place: int) -> None:
        self._targets, self._place = targets, place

    @property
    def target(self) -> int:
        return self._targets[self._place]

    @target.setter
    def target(self, entity: int) -> None:
        self._targets[self._place] = entity


class _Save(Struct, forbid_unknown_fields=True):
    bound: bool
    entities: list[_Entity]
    fight: _Fight | None = None


def save(ctx: Context, seed: int | str, entities: Iterable[int] | None, bestiary: Bestiary | None = None) -> bytes:
    if ctx.busy or any(ctx.exists(entity) for entity, _ in ctx.store.having(Incoming)):
        raise ScatheError("a fight cannot be saved while hits are half resolved; save between ticks")
    if ctx.wait is not None:
        ctx.wait.touch_all()
    saved = _everyone(ctx) if entities is None else _chosen(ctx, entities)
    listed = listed_in(bestiary)
    kept = [_stored(ctx, entity, saved, listed) for entity in as_entities(saved, "save")]
    _mark_pools(ctx, kept)
    _mark_items(ctx, kept)
    fight = None
    if entities is None:
        carries = [(entity, ctx.carry[entity]) for entity in sorted(saved) if entity in ctx.carry]
        state = ctx.dice.state()
        fight = _Fight(ctx.rules.plain(), seed, state, ctx.turn, ctx.elapsed, ctx.carry.get(None, 0.0), carries)
    return seal("save", VERSION, to_plain(_Save(ctx.health.component is not Health, kept, fight)))


def _mark_pools(ctx: Context, entities: list[_Entity]) -> None:
    first_holders: dict[int, _Entity] = {}
    for entity in entities:
        if (health := ctx.get(entity.id, Health)) is not None:
            first = first_holders.setdefault(id(health), entity)
            if first is not entity:
                first.pool = entity.pool = first.id


def _join_pools(entities: list[_Entity], loaded: dict[int, list[Any]]) -> None:
    pools: dict[int, Health] = {}
    for entity in entities:
        components = loaded[entity.id]
        for place, component in enumerate(components):
            if type(component) is Health and entity.pool is not None:
                components[place] = pools.setdefault(entity.pool, component)


def _mark_items(ctx: Context, entities: list[_Entity]) -> None:
    places = {
        id(item): (entity.id, place)
        for entity in entities
        for place, item in enumerate((ctx.get(entity.id, parts.Equipment) or parts.Equipment()).items)
    }
    for entity in entities if places else ():
        entity.equipped = places.get(id(ctx.get(entity.id, parts.Item)))


def _join_items(entities: list[_Entity], loaded: dict[int, list[Any]], wanted: Collection[int]) -> None:
    """An Item in an inventory is the very one in its wearer's Equipment. If the wearer is left out, it comes off."""
    for components in loaded.values():
        rejoin(components)
    for entity in entities:
        components = loaded[entity.id]
        wearer, place = entity.equipped or (None, 0)
        wearers = loaded[wearer] if wearer is not None and wearer in wanted else ()
        worn = next((one.items[place : place + 1] for one in wearers if type(one) is parts.Equipment), None)
        for at, item in enumerate(components):
            if type(item) is parts.Item and worn:
                components[at] = worn[0]
            elif type(item) is parts.Item:
                item.serial, item.timer.grown = 0, None
                for piece in item.pieces:
                    piece.serial = 0


def _everyone(ctx: Context) -> set[int]:
    """All that have a component of ours, and all that those refer to."""
    found: set[Any] = set()
    component: Any
    for kind in (*KINDS.values(), Damage, ctx.health.component):
        for entity, component in ctx.store.having(kind):
            if ctx.exists(entity):
                found |= {entity, *(ctx.holds(getattr(holder, field)) for holder, field in _references(component))}
    return found - {None}


def _chosen(ctx: Context, entities: Iterable[int]) -> set[int]:
    chosen = set(as_entities(entities, "save"))
    for entity in chosen:
        if not ctx.exists(entity):
            raise ScatheError(f"there is no entity {shown(entity)} to save")
    return chosen


def _stored(ctx: Context, entity: int, saved: set[int], listed: Listed) -> _Entity:
    found = {name: held for name, kind in KINDS.items() if (held := ctx.get(entity, kind)) is not None}
    try:
        found = {
            name: copy.deepcopy(held) if name in ("Queued", "Attack", "Use", "Gripping") else copy.copy(held)
            for name, held in found.items()
        }
        order = ctx.get(entity, parts.Use)
        if order is not None and not isinstance(order.action, str) and is_known(ctx, entity, order.action):
            found["Use"].action = order.action.name  # a copy of it would count as a scroll
        unchanged = as_listed(found.values(), listed)
        found = {name: with_own(held, own.stored) for name, held in found.items()}
        for record in _records(found):
            if isinstance(record, Timer) and isinstance(record.left, int | float):
                record.left = max(0, record.left)  # the game may have cut it short by more than was left
            recheck(record)
        _detach(ctx, entity, found, saved)
        plain: dict[str, Any] = to_plain(found)
        # Better no save than one that cannot be loaded.
        _read(_Entity(entity, msgspec.json.decode(msgspec.json.encode(plain))))
    except (ScatheError, ValueError, OverflowError) as error:
        raise ScatheError(f"entity {entity} cannot be saved: {complaint(error)}") from None
    return _Entity(entity, plain, listed=unchanged)


def _records(value: Any) -> list[Any]:
    """The value and everything inside it but bare numbers and text, innermost first."""
    inner: Iterable[Any] = value if isinstance(value, list | tuple) else ()
    if isinstance(value, Struct):
        inner = msgspec.structs.astuple(value)
    elif isinstance(value, dict | parts.Armour):
        inner = value.values() if isinstance(value, dict) else value.pieces
    return [record for one in inner if type(one) not in _SCALARS for record in _records(one)] + [value]


def _detach(ctx: Context, entity: int, found: dict[str, Any], saved: set[int]) -> None:
    """Leave only the references that will mean something after a load."""
    if (damage := ctx.get(entity, Damage)) is not None:
        found.setdefault("Queued", Queued()).blows.insert(0, QueuedHit(damage, damage.source))
    orphans = [one for one in found.get("Conditions", parts.Conditions()).active if _is_orphan(ctx, one)]
    for holder, field in (place for component in found.values() for place in _references(component)):
        other = credited(ctx, holder) if isinstance(holder, Timer) else getattr(holder, field)
        setattr(holder, field, other if ctx.holds(other) in saved else _GONE if field == "target" else None)
        if isinstance(holder, Timer):
            holder.identity = None
    for timer in orphans:
        timer.source = _GONE


def _is_orphan(ctx: Context, timer: parts.Condition) -> bool:
    """Whether it has ended with a giver who is gone. Saved with no giver, it would last."""
    status = ctx.rules.find_status(timer.name)
    return (
        status is not None
        and status.entry.ends_with_giver
        and timer.source is not None
        and credited(ctx, timer) is None
    )


def _references(component: Any) -> Iterator[tuple[Any, str]]:
    """Each field in it that names another entity."""
    if isinstance(component, Attack):
        yield component, "target"
    elif isinstance(component, parts.Gripping):
        yield from ((grip, "target") for grip in component.grips)
    elif isinstance(component, parts.Use):
        yield from ((_Target(component.targets, place), "target") for place in range(len(component.targets)))
    elif isinstance(component, Timer | Damage):
        yield component, "source"
    elif field := _LISTS_WITH_SOURCES.get(type(component)):
        yield from ((inner, "source") for inner in getattr(component, field))


def saved_ids(data: bytes | str) -> list[int]:
    with _reading():
        return sorted(entity.id for entity in _open(data).entities)


def load(
    ctx: Context, data: bytes | str, into: Into | None, keep: Bestiary | None = None
) -> tuple[dict[int, int], int | str | None]:
    """Everything is read and checked before anything changes. Returns the entities, and the seed if one was saved.

    With a bestiary to `keep`, the present rules stay, and spells and aids become as that has them.
    """
    if ctx.busy:
        raise ctx.interrupted()
    if ctx.wait is not None:
        ctx.wait.touch_all()
    with _reading():
        saved = _open(data)
        fight = saved.fight
        # A party has no rules of its own, and may come from a game with others.
        rules_stay = fight is None or keep is not None
        rules = _rules_of(fight, ctx.rules) if fight and not rules_stay else ctx.rules
        dice = ctx.dice if fight is None else restored(fight.dice, ctx.dice)
        loaded = {entity.id: _read(entity) for entity in sorted(saved.entities, key=lambda entity: entity.id)}
    if len(loaded) < len(saved.entities):
        raise ScatheError("the save is damaged: it lists an entity twice")
    _join_pools(saved.entities, loaded)
    listed = listed_in(keep)
    for one in saved.entities if keep is not None else ():
        loaded[one.id] = [refreshed(component, one.listed, listed) for component in loaded[one.id]]
    places = _places(ctx, saved.bound, loaded, into)
    for old in places if rules_stay else ():
        _check_names(loaded[old], rules, with_kinds=keep is not None)
    _join_items(saved.entities, loaded, places)

    ids = {old: ctx.store.create() if entity is None else entity for old, entity in sorted(places.items())}
    lined_up, filled = ctx.queued.get(ctx.store.world_key, []), set(ids.values())
    lined_up[:] = [pair for pair in lined_up if pair[0] not in filled]
    for old, entity in ids.items():
        for kind in (*KINDS.values(), Damage):
            if ctx.get(entity, kind) is not None and (kind is not Health or not saved.bound):
                ctx.store.remove(entity, kind)
        for component in loaded[old]:
            _point_at(ctx, component, ids)
            # It may have been saved with longer turns.
            for timer in _timers(component) if rules_stay else ():
                timer.tick_in = min(timer.tick_in, ctx.turn)
            ctx.store.add(entity, component)
            if isinstance(component, Queued):
                ctx.queued.setdefault(ctx.store.world_key, []).append((entity, component))
    if fight is None:
        return ids, None
    ctx.use(ctx.rules if rules == ctx.rules else rules)
    ctx.dice, ctx.turn, ctx.elapsed = dice, ctx.turn if rules_stay else fight.turn, fight.elapsed
    ctx.carry = {one: carry for one, carry in ctx.carry.items() if one not in filled}
    ctx.carry |= {None: fight.carry} | {ids[old]: carry for old, carry in fight.carries if old in ids}
    return ids, fight.seed


def _rules_of(fight: _Fight, present: Rulebook) -> Rulebook:
    """Most saves are loaded under the rules that they were made with, and reading those takes longer than the rest."""
    if msgspec.json.encode(fight.rules) == msgspec.json.encode(present.plain()):  # as text, since order counts
        return present
    return Rulebook.from_plain(fight.rules, "the save's rules")


def _open(data: bytes | str) -> _Save:
    return msgspec.convert(unseal(data, "save", VERSION), _Save)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        raise ScatheError(f"the save is damaged: {complaint(error)}") from None


def _read(entity: _Entity) -> list[Any]:
    components = []
    for name, plain in entity.components.items():
        if name not in KINDS:
            raise ScatheError(f"the save is damaged: {shown(name)} is not a component")
        if name == "Health":
            points, component = msgspec.convert(plain, _Points), Health(0)
            component.hp, component.max_hp = points.hp, points.max_hp
        else:
            component = with_own(from_plain(plain, KINDS[name]), own.restored)
        components.append(component)
    return components


def _check_names(components: list[Any], rules: Rulebook, *, with_kinds: bool) -> None:
    """Raise for a name that the rules lack. A piece of armour has its own numbers, so a party may bring any kind."""
    body = next((one for one in components if isinstance(one, parts.Body)), ())
    for component in components:
        for one in _records(component):
            if not isinstance(one, list | tuple):  # whose items are records themselves
                rules.check_names(one)
            if isinstance(one, parts.Condition):
                rules.status(one.name)
            elif isinstance(one, parts.Injury) and one.part not in body:
                rules.part(one.part)
            elif isinstance(one, parts.Piece) and one.kind and with_kinds:
                rules.kind(one.kind)


def _timers(component: Any) -> Iterable[Timer]:
    return component.timers if hasattr(type(component), "timers") else ()


def _places(ctx: Context, bound: bool, loaded: Mapping[int, object], into: Into | None) -> dict[int, int | None]:
    """The entity for each saved id that is wanted, or None where one is to be created."""
    if bound != (ctx.health.component is not Health):
        how = "with" if bound else "without"
        raise ScatheError(f"this was saved {how} health=bind(...), so load it into a Combat made {how} it")
    if callable(into):
        into = {old: into(old) for old in loaded}
    if not isinstance(into, Mapping | None):
        raise ScatheError(f"into is a dict of {{saved id: your entity}} or a function of the id, not {shown(into)}")
    into = {as_entity(old): None if new is None else as_entity(new) for old, new in (into or {}).items()}
    if strangers := [old for old in into if old not in loaded]:
        raise ScatheError(f"into names {shown(strangers)}, but the save has only {shown(list(loaded))}")
    missing = [old for old in loaded if old not in into]
    if bound and missing:
        advice = "with bind, load needs into={saved id: your entity, or None to leave it out}"
        raise ScatheError(f"{advice}; it lacks {shown(missing)}")
    places = {old: into[old] for old in loaded if into.get(old) is not None}
    for entity in places.values():
        if entity is not None and not ctx.exists(entity):
            raise ScatheError(f"there is no entity {shown(entity)} to load into")
    if len(set(places.values())) < len(places):
        raise ScatheError("two saved entities cannot be loaded into one")
    return places | dict.fromkeys(missing)


def _point_at(ctx: Context, component: Any, ids: Mapping[int, int]) -> None:
    for holder, field in _references(component):
        saved_id = getattr(holder, field)
        other = ids.get(saved_id, _GONE if field == "target" or saved_id == _GONE else None)
        setattr(holder, field, other)
        if isinstance(holder, Timer):
            holder.identity = None
        if isinstance(holder, Timer) and other is not None and other != _GONE:
            if ctx.get(other, Identity) is None:
                ctx.store.add(other, Identity())
            holder.identity = ctx.get(other, Identity)

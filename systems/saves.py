"""A fight, or some entities' components, as versioned JSON."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, cast

import msgspec
from msgspec import Meta, Struct

from scathe import components as parts
from scathe.components import Attack, Blow, Damage, Health, Identity, Incoming, Queued, Repairing, ScatheError
from scathe.components.errors import shown
from scathe.components.limits import as_entity
from scathe.components.statuses import Timer
from scathe.systems.core.dice import restored
from scathe.systems.core.store import as_entities
from scathe.systems.data.codec import from_plain, to_plain
from scathe.systems.data.reader import references
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.sealed import seal, unseal
from scathe.systems.effects.credit import credited
from scathe.systems.snapshot import clone
from scathe.systems.table import Table

VERSION = 2
KINDS: dict[str, type[Any]] = {
    kind.__name__: kind
    for kind in (
        parts.Age, parts.Armour, Attack, parts.Burning, parts.Chilled, parts.Conditions, parts.Dead, parts.Defence,
        parts.Durability, parts.Dying, parts.Flammable, Health, parts.Modifiers, Queued, parts.Reflective,
        parts.Repairer, Repairing, parts.Resistance, parts.Sanity, parts.Skills, parts.Traits, parts.Ward,
        parts.Weapon, parts.Wound,
    )
}  # fmt: skip
# What an Attack is aimed at once its target is gone. It fizzles in the next tick.
_GONE = -1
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
    """A Health as the host left it, which may be below 0 or above its maximum."""

    hp: int | float
    max_hp: int | float


class _Entity(Struct, forbid_unknown_fields=True):
    id: int
    components: dict[str, Any]


class _Save(Struct, forbid_unknown_fields=True):
    bound: bool
    entities: list[_Entity]
    fight: _Fight | None = None


def save(table: Table, seed: int | str, entities: Iterable[int] | None) -> bytes:
    if table.busy or any(table.exists(entity) for entity, _ in table.store.having(Incoming)):
        raise ScatheError("a fight cannot be saved while hits are half resolved; save between ticks")
    saved = _everyone(table) if entities is None else _chosen(table, entities)
    kept = [_Entity(entity, _components(table, entity, saved)) for entity in as_entities(saved, "save")]
    fight = None
    if entities is None:
        carries = [(entity, table.carry[entity]) for entity in sorted(saved) if entity in table.carry]
        state = table.dice.state()
        fight = _Fight(table.rules.plain(), seed, state, table.turn, table.elapsed, table.carry.get(None, 0.0), carries)
    return seal("save", VERSION, to_plain(_Save(table.health.component is not Health, kept, fight)))


def _everyone(table: Table) -> set[int]:
    """All that have a component of ours, and all that those refer to."""
    found: set[Any] = set()
    component: Any
    for kind in (*KINDS.values(), Damage, table.health.component):
        for entity, component in table.store.having(kind):
            if table.exists(entity):
                found |= {entity, *(table.holds(getattr(holder, field)) for holder, field in _references(component))}
    return found - {None}


def _chosen(table: Table, entities: Iterable[int]) -> set[int]:
    chosen = set(as_entities(entities, "save"))
    for entity in chosen:
        if not table.exists(entity):
            raise ScatheError(f"there is no entity {shown(entity)} to save")
    return chosen


def _components(table: Table, entity: int, saved: set[int]) -> dict[str, Any]:
    found = {name: held for name, kind in KINDS.items() if (held := table.get(entity, kind)) is not None}
    try:
        found |= {name: clone(held) for name, held in found.items() if name == "Queued" or any(_references(held))}
        _detach(table, entity, found, saved)
        plain: dict[str, Any] = to_plain(found)
        # Better no save than one that cannot be loaded.
        _read(_Entity(entity, msgspec.json.decode(msgspec.json.encode(plain))))
    except (ScatheError, ValueError, OverflowError) as error:
        raise ScatheError(f"entity {entity} cannot be saved: {error}") from None
    return plain


def _detach(table: Table, entity: int, found: dict[str, Any], saved: set[int]) -> None:
    """Leave only the references that will mean something after a load."""
    if (damage := table.get(entity, Damage)) is not None:
        found.setdefault("Queued", Queued()).blows.insert(0, Blow(damage, damage.source))
    for holder, field in (place for component in found.values() for place in _references(component)):
        other = credited(table, holder) if isinstance(holder, Timer) else getattr(holder, field)
        setattr(holder, field, other if table.holds(other) in saved else _GONE if field == "target" else None)
        if isinstance(holder, Timer):
            holder.identity = None


def _references(component: Any) -> Iterator[tuple[Any, str]]:
    """Each field in it that names another entity."""
    if isinstance(component, Attack):
        yield component, "target"
    elif isinstance(component, Timer | Damage):
        yield component, "source"
    for field in ("active", "injuries", "blows") if type(component) in KINDS.values() else ():
        yield from ((inner, "source") for inner in getattr(component, field, ()))


def load(
    table: Table, data: bytes | str, into: Mapping[int, int | None] | None
) -> tuple[dict[int, int], int | str | None]:
    """Everything is read and checked before anything changes. Returns the entities, and the seed if one was saved."""
    if table.busy:
        raise table.interrupted()
    try:
        saved = msgspec.convert(unseal(data, "save", VERSION), _Save)
        fight = saved.fight
        rules = table.rules if fight is None else Rulebook.from_plain(fight.rules, "the save's rules")
        dice = table.dice if fight is None else restored(fight.dice, table.dice)
        loaded = {entity.id: _read(entity) for entity in sorted(saved.entities, key=lambda entity: entity.id)}
    except msgspec.ValidationError as error:
        raise ScatheError(f"the save is damaged: {error}") from None
    if len(loaded) < len(saved.entities):
        raise ScatheError("the save is damaged: it lists an entity twice")
    # A party may come from a game with other rules.
    for what, word in _names(loaded) if fight is None else ():
        rules.check_name(what, word)
    places = _places(table, saved.bound, loaded, into)

    ids = {old: table.store.create() if entity is None else entity for old, entity in sorted(places.items())}
    lined_up, filled = table.queued.get(table.store.world, []), set(ids.values())
    lined_up[:] = [pair for pair in lined_up if pair[0] not in filled]
    for old, entity in ids.items():
        for kind in (*KINDS.values(), Damage):
            if table.get(entity, kind) is not None and (kind is not Health or not saved.bound):
                table.store.remove(entity, kind)
        for component in loaded[old]:
            _point_at(table, component, ids)
            table.store.add(entity, component)
            if isinstance(component, Queued):
                table.queued.setdefault(table.store.world, []).append((entity, component))
    if fight is None:
        return ids, None
    table.use(table.rules if rules == table.rules else rules)
    table.dice, table.turn, table.elapsed = dice, fight.turn, fight.elapsed
    table.carry = {one: carry for one, carry in table.carry.items() if one not in filled}
    table.carry |= {None: fight.carry} | {ids[old]: carry for old, carry in fight.carries if old in ids}
    return ids, fight.seed


def _read(entity: _Entity) -> list[Any]:
    components = []
    for name, plain in entity.components.items():
        if name not in KINDS:
            raise ScatheError(f"the save is damaged: {shown(name)} is not a component")
        if name == "Health":
            points, component = msgspec.convert(plain, _Points), Health(0)
            component.hp, component.max_hp = cast(int, points.hp), cast(int, points.max_hp)
        else:
            component = from_plain(plain, KINDS[name])
        components.append(component)
    return components


def _names(value: Any) -> Iterator[tuple[str, str]]:
    """The types, statuses and body parts that the rulebook has to know."""
    yield from references(value)
    if isinstance(value, parts.Condition):
        yield "status", value.name
    elif isinstance(value, parts.Injury):
        yield "part", value.part
    inner: Iterable[Any] = value if isinstance(value, list | tuple) else ()
    if isinstance(value, Struct):
        inner = msgspec.structs.astuple(value)
    elif isinstance(value, dict | parts.Armour):
        inner = value.values() if isinstance(value, dict) else value.pieces
    for one in inner:
        yield from _names(one)


def _places(
    table: Table, bound: bool, loaded: Mapping[int, object], into: Mapping[int, int | None] | None
) -> dict[int, int | None]:
    """The entity for each saved id that is wanted, or None where one is to be created."""
    if bound != (table.health.component is not Health):
        how = "with" if bound else "without"
        raise ScatheError(f"this was saved {how} health=bind(...), so load it into a Combat made {how} it")
    if not isinstance(into, Mapping | None):
        raise ScatheError(f"into is a dict of {{saved id: your entity}}, not {shown(into)}")
    into = {as_entity(old): None if new is None else as_entity(new) for old, new in (into or {}).items()}
    missing = [old for old in loaded if old not in into]
    if bound and missing:
        advice = "with bind, load needs into={saved id: your entity, or None to leave it out}"
        raise ScatheError(f"{advice}; it lacks {shown(missing)}")
    places = {old: into[old] for old in loaded if into.get(old) is not None}
    for entity in places.values():
        if entity is not None and not table.exists(entity):
            raise ScatheError(f"there is no entity {shown(entity)} to load into")
    if len(set(places.values())) < len(places):
        raise ScatheError("two saved entities cannot be loaded into one")
    return places | dict.fromkeys(missing)


def _point_at(table: Table, component: Any, ids: Mapping[int, int]) -> None:
    for holder, field in _references(component):
        other = ids.get(getattr(holder, field), _GONE if field == "target" else None)
        setattr(holder, field, other)
        if isinstance(holder, Timer):
            holder.identity = None
        if isinstance(holder, Timer) and other is not None:
            if table.get(other, Identity) is None:
                table.store.add(other, Identity())
            holder.identity = table.get(other, Identity)

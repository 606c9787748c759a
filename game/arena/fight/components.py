"""A fighter's esper components, as the Python that would make them."""

from functools import cache
from typing import Any

from msgspec import NODEFAULT, Struct, structs

from scathe import components
from scathe.components import Actions, Armour, Burning, Chilled, Conditions, Health, Resistance, Weapon, Wound
from scathe.game.arena.theme import SOFT
from scathe.game.arena.widgets import Row
from scathe.game.encounter import Encounter

# What the tutorial teaches. A Weapon holds its Damage.
TAUGHT = (Health, Weapon, Resistance, Armour, Burning, Chilled, Wound, Conditions)
_MADE_BY_GAMES = {getattr(components, name) for name in components.__all__} - {components.Identity}


def calls(fight: Encounter, id: int) -> dict[type, str]:
    """The call that makes each of its components. It is empty for bookkeeping, and for the map's or a plugin's own."""
    held = {type(one): one for one in fight.world.store.components(fight.entity(id))}
    kinds = sorted(held, key=lambda kind: (TAUGHT.index(kind) if kind in TAUGHT else len(TAUGHT), kind.__name__))
    return {kind: _python(held[kind]) if kind in _MADE_BY_GAMES else "" for kind in kinds}


def program(calls: dict[type, str]) -> list[Row]:
    """A table that is also Python: each component's name, then its arguments. A comment names those with no call."""
    rows = [
        Row((line,), SOFT)
        for line in ("import esper, scathe", "from scathe.components import *", "esper.create_entity(")
    ]
    for kind, call in calls.items():
        rows += [Row((f"   {kind.__name__}", f"{call.removeprefix(kind.__name__)},"))] * bool(call)
    rest = ", ".join(kind.__name__ for kind, call in calls.items() if not call)
    return [*rows, Row((")" + f"  # and {rest}" * bool(rest),), SOFT)]


def _python(value: Any) -> str:
    """Like `repr`, without the fields that are at their defaults."""
    if isinstance(value, Armour):
        return f"Armour(pieces={_python(value.pieces)})"
    if isinstance(value, Actions):
        return f"Actions({', '.join(map(_python, value))})"
    if isinstance(value, list | tuple):
        items = ", ".join(map(_python, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if not isinstance(value, Struct):
        return repr(value)
    kind = type(value)
    given = (name for name, usual in _defaults(kind).items() if getattr(value, name) != usual)
    module = f"{kind.__module__}." * (kind.__name__ not in components.__all__)
    return f"{module}{kind.__name__}({', '.join(f'{name}={_python(getattr(value, name))}' for name in given)})"


@cache
def _defaults(kind: type[Struct]) -> dict[str, object]:
    return {
        field.name: field.default if field.default_factory is NODEFAULT else field.default_factory()
        for field in structs.fields(kind)
    }

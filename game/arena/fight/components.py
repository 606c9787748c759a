"""A fighter's esper components, as the Python that would make them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec import NODEFAULT, Struct

from scathe import components
from scathe.components import Actions, Armour, Burning, Chilled, Conditions, Damage, Health, Resistance, Weapon, Wound
from scathe.components.nature import Names
from scathe.components.statuses import Timer
from scathe.game.arena.theme import SOFT
from scathe.game.arena.widgets import Row
from scathe.game.encounter import Encounter
from scathe.systems.data.codec import defaults_of

# What the tutorial teaches. A Weapon holds its Damage.
TAUGHT = (Health, Weapon, Resistance, Armour, Burning, Chilled, Wound, Conditions)
_MADE_BY_GAMES = {getattr(components, name) for name in components.__all__} - {components.Identity}
# The fields of a timer that only the clock writes, or that name another entity.
BOOKKEEPING = "tick_in", "fresh", "alight", "varying", "source", "identity"


def calls(fight: Encounter, id: int) -> dict[type, str]:
    """The call that makes each of its components. It is empty for bookkeeping, and for the map's or a plugin's own."""
    held = {type(one): one for one in fight.world.store.components(fight.entity(id))}
    kinds = sorted(held, key=lambda kind: (TAUGHT.index(kind) if kind in TAUGHT else len(TAUGHT), kind.__name__))
    shown = {kind for kind in _MADE_BY_GAMES & held.keys() if held[kind] != components.Skills()}
    return {kind: _python(held[kind]) if kind in shown else "" for kind in kinds}


def program(calls: dict[type, str]) -> list[Row]:
    """A table that is also Python: each component's name, then its arguments. A comment names those with no call."""
    code = " ".join(calls.values())
    names = sorted(set(re.findall(r"(\w+)[(.]", code)).intersection(components.__all__))
    imports = "import esper" + ", scathe" * ("scathe." in code), f"from scathe import {', '.join(names)}"
    rows = [Row((line,), SOFT) for line in (*imports, "esper.create_entity(")]
    for kind, call in calls.items():
        rows += [Row((f"   {kind.__name__}", f"{call.removeprefix(kind.__name__)},"))] * bool(call)
    rest = ", ".join(kind.__name__ for kind, call in calls.items() if not call)
    remarks = [f"and {rest}"] * bool(rest) + ["left is in microseconds"] * ("left=" in code)
    return [*rows, Row((f")  # {'; '.join(remarks)}" if remarks else ")",), SOFT)]


def _python(value: Any) -> str:
    """Like `repr`, but as a person would write it."""
    match value:
        case Armour() if value == Armour(value.points):
            return f"Armour({value.points})"
        case Armour():
            return f"Armour(pieces={_python(value.pieces)})"
        case Actions() | Names():
            return f"{type(value).__name__}({', '.join(map(_python, value))})"
        case Damage(source=None) | str():
            return json.dumps(str(value), ensure_ascii=False)
        case list():
            return f"[{', '.join(map(_python, value))}]"
        case tuple():
            return f"({', '.join(map(_python, value))}{',' * (len(value) == 1)})"
        case dict():
            return "{" + ", ".join(f"{_python(key)}: {_python(one)}" for key, one in value.items()) + "}"
        case Struct():
            kind = type(value)
            module = f"{kind.__module__}." * (kind.__name__ not in components.__all__)
            return f"{module}{kind.__name__}({', '.join(_arguments(value))})"
        case int() if value >= 1_000_000:
            return f"{value:_}"
    return repr(value)


def _arguments(struct: Struct) -> Iterator[str]:
    """Those that are not at their defaults. The first needs no name, unless it is a number that could be left out."""
    first = type(struct).__match_args__[:1]
    for name, usual in defaults_of(type(struct)).items():
        value = getattr(struct, name)
        if value != usual and not (isinstance(struct, Timer) and name in BOOKKEEPING):
            is_optional_number = usual is not NODEFAULT and isinstance(value, int | float)
            code = _python(value)
            yield code if name in first and not is_optional_number else f"{name}={code}"

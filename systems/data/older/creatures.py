"""A Creature as 0.1.0 and 0.2.0 pickled it: with its gear already looked up, as `arms` and `aids`."""

from typing import Any, NamedTuple

from msgspec.structs import asdict

from scathe.components import Weapon
from scathe.systems.data.gear import Area, CreatureEntry, DataFile, WeaponEntry
from scathe.systems.data.rulebook import Rulebook


class PickledArm(NamedTuple):
    name: str
    weapon: Weapon | None = None
    range: int = 1
    uses: int | None = None
    knockback: int = 0
    area: Area | None = None
    cooldown: int = 0
    recharge: int | None = None
    article: str | None = None


def made_from(state: dict[str, Any]) -> tuple[str, CreatureEntry, DataFile, Rulebook]:
    """The arguments that make the same Creature today."""
    entry = state["entry"]
    arms: dict[str, Any] = {name: _entry_of(arm) for name, arm in state["arms"].items() if arm.weapon}
    if arms:
        # A main weapon with the creature's own damage was listed under the weapon's `name`.
        arms.setdefault(entry.weapon or next(iter(entry.routines), [""])[0], next(iter(arms.values())))
    data = DataFile(weapons=arms, spells=arms, aids=state["aids"], suits=state["_suits"])
    return state["name"], entry, data, state["rules"]


def _entry_of(arm: Any) -> WeaponEntry:
    for_the_map: dict[str, Any] = {field: getattr(arm, field) for field in PickledArm._fields[2:]}
    for_the_map["area"] = str(arm.area or "")
    if arm.article is None and arm.weapon.kind == "spell":  # 0.1.0 had no articles
        for_the_map["article"] = ""
    return WeaponEntry(**asdict(arm.weapon), **for_the_map)

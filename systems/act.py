"""Something done to an entity, and afterwards the result of doing it."""

from msgspec import Struct

from scathe.components import Armour, Dead, Durability, Dying, Piece, Resistance, ScatheError, Traits
from scathe.components.errors import shown
from scathe.systems.core.binding import Points
from scathe.systems.core.explanation import SAID, Line, Note, lines_of, table_of
from scathe.systems.table import Table

# What a target is made of. The last three are objects, by what they lose when harmed.
CREATURE, OBJECT_WITH_HP, OBJECT_WITH_DURABILITY, BARE_OBJECT = range(4)
_NO_TRAITS: frozenset[str] = frozenset()
_LIFELESS = frozenset({"undead", "construct"})


class _Stands(Struct, eq=False, kw_only=True):
    reason: str = ""
    healed: Points = 0
    piece: Piece | None = None
    # The target as it stands, kept by `look`.
    hp: Points = 0
    body: int = CREATURE
    traits: frozenset[str] = _NO_TRAITS
    armour: Armour | None = None
    resistance: Resistance | None = None


class Act(_Stands, eq=False):
    """False, with a `reason`, if the rules refused it."""

    table: Table
    target: int
    source: int | None
    notes: list[Note]

    def __bool__(self) -> bool:
        return not self.reason

    @property
    def living(self) -> bool:
        return self.body == CREATURE and self.traits.isdisjoint(_LIFELESS)

    @property
    def max_hp(self) -> Points | None:
        table = self.table
        vitals = table.get(self.target, table.health.component) if table.exists(self.target) else None
        return None if vitals is None else table.health.most(vitals)

    @property
    def lines(self) -> list[Line]:
        return lines_of(self.notes)

    def explain(self) -> str:
        """Each die, modifier and rule with the amount before and after, and why a rule did not fire."""
        return table_of(self.lines)

    def remark(self, key: str, *words: object) -> None:
        """Note something that moved no number."""
        self.notes.append((key, "", None, None, *words))

    def refuse(self, rule: str, reason: str) -> "Act":
        self.reason = reason
        self.notes.append((SAID, "", None, None, rule, reason))
        return self

    def __repr__(self) -> str:
        return f"<refused: {self.reason}>" if self.reason else f"<done to {self.target}>"


def look(act: Act) -> bool:
    """Read the target afresh, since the host may have changed it. False if there is nothing there to harm."""
    table, target = act.table, act.target
    if not table.exists(target):
        return False
    get = table.get
    hp = table.hit_points(target)
    traits = get(target, Traits)
    names = act.traits = _NO_TRAITS if traits is None else traits.names
    if hp is not None and "object" not in names:
        act.body = CREATURE
    elif (durability := get(target, Durability)) is not None:
        act.body, hp = OBJECT_WITH_DURABILITY, durability.points * table.settings.wear.per
    elif hp is not None:
        act.body = OBJECT_WITH_HP
    elif "object" in names:
        act.body, hp = BARE_OBJECT, int(get(target, Dead) is None)
    else:
        return False
    act.hp = hp
    if hp and (get(target, Dead) is not None or get(target, Dying) is not None):
        table.remove(target, Dead)
        table.remove(target, Dying)
    act.armour = get(target, Armour)
    resistance = act.resistance = get(target, Resistance)
    if resistance is not None and resistance.text not in table.rules.checked:
        table.rules.check(resistance)
    return True


def why_missing(table: Table, target: int) -> str:
    if not table.exists(target):
        return f"there is no entity {shown(target)}"
    name = table.health.component.__name__
    return f"entity {target} has no {name} component and is no object; give it {name}, Durability or Traits('object')"


def begin(table: Table, target: int, source: int | None = None) -> Act:
    """Start on a target that has to be there. In a callback it may have just vanished, which is a refusal."""
    act = Act(table, target, table.holds(source), [])
    if look(act):
        return act
    if table.feed.held:
        return act.refuse("target", why_missing(table, target))
    raise ScatheError(why_missing(table, target))

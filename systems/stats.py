"""What statuses, injuries and modifiers add up to."""

from collections.abc import Sequence

from scathe.components import Burning, Chilled, Conditions, Dead, Defence, Flammable, Modifier, Modifiers, Wound
from scathe.components.statuses import MICROS
from scathe.systems.act import CREATURE, Act
from scathe.systems.data.rulebook import BLEEDING, BURNING, CHILLED, Status
from scathe.systems.table import Table

NO_DEFENCE = Defence()


def modifiers(table: Table, entity: int) -> Sequence[Modifier]:
    """Every bonus and penalty on an entity, each with its reason."""
    get = table.get
    found: tuple[Modifier, ...] = ()
    if (chilled := get(entity, Chilled)) is not None:
        found = (table.rules.chill_levels[min(chilled.level, table.settings.chill.most)],)
    if (wound := get(entity, Wound)) is not None:
        rules = table.rules
        for injury in wound.injuries:
            found += ((rules.parts.get(injury.part) or rules.part(injury.part)).modifier,)
        if rules.bleeding_hinders and any(injury.mark == "bleeding" for injury in wound.injuries):
            found += (rules.statuses[BLEEDING].modifier,)
    if get(entity, Conditions) is not None:
        found += tuple(status.modifier for status in conditions(table, entity))
    if (keyed := get(entity, Modifiers)) is not None:
        found += tuple(keyed.active)
    if table.rules.burning_hinders and get(entity, Burning) is not None:
        found += (table.rules.statuses[BURNING].modifier,)
    return found


def conditions(table: Table, entity: int) -> list[Status]:
    """The statuses in its Conditions, each once even where several poisons run."""
    held = table.get(entity, Conditions)
    return [] if held is None else list(dict.fromkeys(table.rules.status(one.name) for one in held.active))


def standing(table: Table, entity: int) -> bool:
    """Above 0 hit points. A trap or a turret, which has none, stands until it is Dead."""
    hp = table.hit_points(entity)
    return table.get(entity, Dead) is None if hp is None else hp > 0


def hindrance(table: Table, entity: int) -> str:
    """Why it cannot act, or nothing if it can."""
    if not table.exists(entity):
        return "gone"
    if not standing(table, entity):
        return "down"
    return next((modifier.name for modifier in modifiers(table, entity) if modifier.helpless), "")


def unable(act: Act, rule: str, actor: int | None) -> bool:
    """Refuse the act if the one doing it cannot act. True if it is refused, for this or an earlier reason."""
    if act and actor is not None and (why := hindrance(act.table, actor)):
        act.refuse(rule, f"the one doing it is {why}")
    return not act


def speed_percent(table: Table, entity: int) -> int:
    if hindrance(table, entity):
        return 0
    return max(table.settings.speed.least, 100 + sum(modifier.speed for modifier in modifiers(table, entity)))


def flammability(act: Act) -> int:
    """That of the most flammable thing on the target."""
    own = act.table.get(act.target, Flammable)
    rating = own.rating if own is not None else act.table.settings.ignite.creature if act.body == CREATURE else 0
    if act.armour is not None:
        for piece in act.armour.pieces:
            if piece.flammability > rating:
                rating = piece.flammability
    return rating


def roll_save(act: Act, rule: str, against: str, target: int | None = None) -> tuple[bool, int]:
    """Roll a save for the target: whether it passed, and the face."""
    table = act.table
    bonus = (table.get(act.target, Defence) or NO_DEFENCE).save
    for modifier in modifiers(table, act.target):
        if modifier.save:
            bonus += modifier.save
            act.remark(f"{rule}.save_modifier", modifier.save, modifier.name)
    save = table.settings.save
    needs = save.target if target is None else target
    face = table.dice.die("save", save.die, (2, needs - bonus) if rule == "psionic" else (needs - bonus,))
    passed = face + bonus >= needs
    act.remark(f"{rule}.save", against, save.die, face, bonus, face + bonus, needs, "passed" if passed else "failed")
    return passed, face


def usual_time(table: Table, timer: Burning | Chilled) -> int:
    """How long the rulebook gives a fire, or this level of chill."""
    chill = table.settings.chill
    if isinstance(timer, Chilled) and timer.level >= chill.most:
        return chill.frozen_turns * table.turn
    return table.rules.statuses[CHILLED if isinstance(timer, Chilled) else BURNING].entry.turns * table.turn


def statuses(table: Table, entity: int) -> dict[str, float | None]:
    """Seconds left by status; None for one that lasts until it is ended."""
    found: dict[str, float | None] = {}
    for name, timer in ((BURNING, table.get(entity, Burning)), (CHILLED, table.get(entity, Chilled))):
        if timer is not None:
            found[name] = (usual_time(table, timer) if timer.left is None else timer.left) / MICROS
    if times := [one.left for one in (table.get(entity, Wound) or Wound()).injuries if one.mark == "bleeding"]:
        found[BLEEDING] = None if None in times else max(time or 0 for time in times) / MICROS
    active = (table.get(entity, Conditions) or Conditions()).active
    for one in sorted(active, key=lambda one: (one.left is None, one.left)):
        found[table.rules.status(one.name).name] = None if one.left is None else one.left / MICROS
    return found

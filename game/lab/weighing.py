"""What one more point of each of a fighter's numbers is worth."""

from collections.abc import Iterator, Mapping
from typing import Any, Unpack

from msgspec import Struct

from scathe.components import ScatheError
from scathe.components.filling import is_formula
from scathe.components.names import tidy
from scathe.game.encounter import Scene
from scathe.game.encounter.kit import kit_of
from scathe.game.lab.dungeon import scenes_in
from scathe.game.lab.fights import FIGHTS, Contest, contested, fight_count, side_of
from scathe.game.lab.idle import attributes_read, idle_changes
from scathe.game.lab.paths import with_value
from scathe.game.lab.rates import Change, Rate
from scathe.game.lab.results import Results
from scathe.game.lab.scheduler import Options, Scheduler, code_of, rounds
from scathe.game.lab.usage import gear_of
from scathe.systems.data.attributes import ALWAYS
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import Creature

# Weighed for everyone. Any other number is weighed if the fighter's entry gives it.
_USUAL = ("hp", "to_hit", "damage", "dodge", "guard", "save", "reduction", "might", "speed")
_NEVER = ("age", "lifespan", "own")
_FIRST_ROUND = 100


class Weighing(Struct, frozen=True, kw_only=True):
    """`gains` has the change in the side's `wins` for one more point of each number, the greatest first.

    `planned` is the most fights that it could take. If it was stopped, `finished` is False, and the numbers that it
    never reached are left out.
    """

    scene: str
    rules: str
    seed: int
    fights: int
    planned: int
    finished: bool
    who: str
    side: str
    wins: Rate
    gains: dict[str, Change]


def weigh(
    scene: Contest, who: str, fights: int = FIGHTS, *, distance: int | None = None, **options: Unpack[Options]
) -> Weighing:
    """Each number of a fighter, a kind or a side is measured as precisely as a plain count of `fights` would be.

    With luck taken out, that takes fewer fights for most numbers, and never more.
    """
    base, fights = contested(scene, distance), fight_count(fights)
    side, who, raised = side_of(base, who), tidy(who), {}
    for key in _numbers(base, who):
        try:
            if not idle_changes([key], [base]):
                raised[key] = with_value(base, f"{key}+", 1)
        except ScatheError:
            continue  # it has no such number, as with armour that is a name, or is already at its limit
    with Scheduler(**options) as scheduler:
        wins, gains = _gains(scheduler, base, raised, code_of(base, side), fights)
    return Weighing(
        scene=base.name,
        rules=base.rules.name,
        seed=scheduler.seed,
        fights=scheduler.done,
        planned=fights * (1 + len(raised)),
        finished=not scheduler.stopped(),
        who=who,
        side=side,
        wins=wins,
        gains=dict(sorted(gains.items(), key=lambda item: -item[1].by)),
    )


def _gains(
    scheduler: Scheduler, base: Scene, raised: Mapping[str, Scene], winner: int, fights: int
) -> tuple[Rate, dict[str, Change]]:
    """The wins in the scene as it is, and how far each raised number moves them."""
    before, unsure = Results(), {key: Results() for key in raised}
    gains: dict[str, Change] = {}
    for numbers in rounds(_FIRST_ROUND, fights):
        as_it_is, *played = scheduler.results([base, *(raised[key] for key in unsure)], [numbers] * (1 + len(unsure)))
        reached = {key: more for key, more in zip(unsure, played, strict=True) if more}
        # If the work was stopped, some have got further than others.
        as_it_is.keep(min(map(len, [as_it_is, *reached.values()])))
        before.extend(as_it_is)
        for key, more in reached.items():
            unsure[key].extend(more)
            gains[key] = before.change_to(unsure[key], winner)[2]
            if len(before) * before.gain_in_pairs(unsure[key], winner) >= fights:
                del unsure[key]
        if scheduler.stopped() or (raised and not unsure):
            break
    return before.rate(winner), gains


def _numbers(scene: Scene, who: str) -> list[str]:
    """Paths: its own numbers and attributes, and the numbers of the gear that no one else in the fight has."""
    scenes = [(one, one.chosen(who) if who in one.named else set()) for one in scenes_in(scene)]
    others = ((one, index) for one, chosen in scenes for index in range(len(one.placements)) if index not in chosen)
    shared = {name for one, index in others for name in gear_of(one.creatures[index], one.bestiary)}
    attributes = (name for one, _ in scenes for name in attributes_read(one) if name not in ALWAYS)
    fields, gear = [*_USUAL, *(f"attributes.{name}" for name in attributes)], list[str]()
    for one, chosen in scenes:
        for index in sorted(chosen):
            place, book = one.placements[index], one.bestiary
            fields += _whole_numbers(book.plain["creatures"][place.kind] | place.changes | {"attributes": {}})
            gear += _gear_numbers(one.creatures[index], book, shared)
    return list(dict.fromkeys([*(f"{who}.{field}" for field in fields), *gear]))


def _gear_numbers(creature: Creature, book: Bestiary, shared: set[str]) -> Iterator[str]:
    kit = kit_of(creature)
    for table, field in ("weapons", "damage"), ("spells", "damage"), ("aids", "heals"):
        for name in (*list(kit.arms)[1:], *creature.entry.aids, *kit.aids):
            if name not in shared and book.plain[table].get(name, {}).keys() & {field, "modes"}:
                yield f"{table}.{name}.{field}"
    for name in creature.entry.equipment:
        if name not in shared:
            yield from (f"items.{name}.{field}" for field in _whole_numbers(book.plain["items"].get(name, {})))


def _whole_numbers(entry: Mapping[str, Any]) -> Iterator[str]:
    """The fields that an entry gives a whole number or a formula, and those in its inner tables."""
    for field, value in entry.items():
        inner = {f"{field}.{name}": one for name, one in value.items()} if isinstance(value, dict) else {field: value}
        if field not in _NEVER:
            yield from (path for path, one in inner.items() if type(one) is int or is_formula(one))

"""What one more point of each of a fighter's numbers is worth."""

from typing import Unpack

from msgspec import Struct

from scathe.components import ScatheError
from scathe.components.names import tidy
from scathe.game.encounter import Scene
from scathe.game.lab.fights import FIGHTS, contested, fight_count, side_of
from scathe.game.lab.idle import idle_changes
from scathe.game.lab.paths import with_value
from scathe.game.lab.rates import Change, Rate, in_common
from scathe.game.lab.run import Options, Run, code_of
from scathe.systems.data.files import PathLike

# Weighed for everyone. Any other number is weighed if the fighter's entry gives it.
_USUAL = ("hp", "to_hit", "damage", "dodge", "guard", "save", "reduction", "might", "speed")


class Weighing(Struct, frozen=True, kw_only=True):
    """`gains` has the change in the side's `wins` for one more point of each number, the greatest first.

    A run that was stopped leaves out the numbers that it never reached.
    """

    scene: str
    rules: str
    seed: int
    fights: int
    planned: int
    who: str
    side: str
    wins: Rate
    gains: dict[str, Change]


def weigh(scene: Scene | PathLike, who: str, fights: int = FIGHTS, **options: Unpack[Options]) -> Weighing:
    """`fights` as it is, and as many again for each number of a fighter, a kind or a side."""
    base, fights = contested(scene), fight_count(fights)
    side, who, raised = side_of(base, who), tidy(who), {}
    for key in _numbers(base, who):
        try:
            if not idle_changes([key], [base]):
                raised[key] = with_value(base, f"{key}+", 1)
        except ScatheError:
            continue  # it has no such number, as with armour that is a name, or is already at its limit
    scenes, code = [base, *raised.values()], code_of(base, side)
    with Run(**options) as run:
        before, *after = run.winners(scenes, [range(fights)] * len(scenes))
    reached = {key: winners for key, winners in zip(raised, after, strict=True) if winners}
    before, *after = in_common(before, *reached.values())
    gains = {key: Change.between(before, winners, code) for key, winners in zip(reached, after, strict=True)}
    return Weighing(
        scene=base.name,
        rules=base.rules.name,
        seed=run.seed,
        fights=run.done,
        planned=fights * len(scenes),
        who=who,
        side=side,
        wins=Rate.of(before.count(code), len(before)),
        gains=dict(sorted(gains.items(), key=lambda item: -item[1].by)),
    )


def _numbers(scene: Scene, who: str) -> list[str]:
    """Paths: its own numbers, and those of the gear that no one else in the fight has."""
    chosen, fields, gear = scene.chosen(who), list(_USUAL), []
    others = [creature for index, creature in enumerate(scene.creatures) if index not in chosen]
    for index in sorted(chosen):
        place, creature = scene.placements[index], scene.creatures[index]
        for field, value in (scene.bestiary.plain["creatures"][place.kind] | place.changes).items():
            if type(value) is int and field not in ("age", "lifespan"):
                fields.append(field)
            elif isinstance(value, dict):
                fields += (f"{field}.{name}" for name, number in value.items() if type(number) is int)
        for table, field in ("weapons", "damage"), ("spells", "damage"), ("aids", "heals"):
            for name in (*list(creature.arms)[1:], *creature.aids):
                own = not any(name in other.arms or name in other.aids for other in others)
                if own and scene.bestiary.plain[table].get(name, {}).keys() & {field, "modes"}:
                    gear.append(f"{table}.{name}.{field}")
    return list(dict.fromkeys([*(f"{who}.{field}" for field in fields), *gear]))

"""A report as labelled numbers, which line up between variants in a table or a sheet."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from scathe.game.lab.choices import Variant
from scathe.game.lab.rates import Mean, Rate
from scathe.game.lab.report import Report, Source
from scathe.game.lab.survival import RunReport
from scathe.systems.data.rulebook import Rulebook

ATTACKS = "Attacks in a fight"
LANDED = "Attacks that land"
PER_HIT = "Damage of an attack that lands"
BY_TYPE = "Damage dealt in a fight, by type"
BY_SOURCE = "Damage dealt in a fight, by source"
FRIENDLY_FIRE = "Friendly fire and recoil in a fight"
STOPPED = "Damage stopped in a fight"
ADDED = "Damage added by vulnerability"
UPTIME = "Status uptime"
HP_LEFT = "Hit points left after a win"
FALLS = "Falls"
HEALED = "Healing in a fight"
USES = "Uses in a fight"
TRIGGERS = "Triggers fired in a fight"
CAUGHT = "Caught by one use of an area"
GAINED = "Statuses gained in a fight"
SHARES = (LANDED, UPTIME, FALLS)
# These are in hit points, so they are printed to `places_for` the rulebook.
AMOUNTS = (HP_LEFT, HEALED, PER_HIT, BY_TYPE, BY_SOURCE, FRIENDLY_FIRE, STOPPED, ADDED)
_ORDER = (
    HP_LEFT, FALLS, HEALED, USES, CAUGHT, TRIGGERS, ATTACKS, LANDED, PER_HIT, BY_TYPE, BY_SOURCE, FRIENDLY_FIRE,
    STOPPED, ADDED, GAINED, UPTIME,
)  # fmt: skip
SURROUNDINGS = "surroundings"
_ALWAYS = ("armour", "resistance")
R = TypeVar("R", Report, RunReport)


def places_for(rules: Rulebook) -> int:
    """The decimals to print of an average amount of hit points."""
    return 2 if rules.settings.decimals > 1 else 1


def played(variants: Sequence[Variant], reports: Sequence[R]) -> tuple[list[Variant], list[R]]:
    """Without those that had no fight before the work was stopped."""
    pairs = [(variant, report) for variant, report in zip(variants, reports, strict=True) if report.done]
    return [variant for variant, _ in pairs], [report for _, report in pairs]


def results(reports: Sequence[Report]) -> list[tuple[str, list[Rate]]]:
    """The wins of each side and then the draws, with a rate for each report."""
    wins = [(side, [report.wins[side] for report in reports]) for side in reports[0].sides]
    return [*wins, ("draw", [report.draws for report in reports])]


def costs(reports: Sequence[Report]) -> dict[str, list[Mean | None]]:
    """The cost of a win in each report, for each side that ever won."""
    found = {side: [report.sides[side].cost for report in reports] for side in reports[0].sides}
    return {side: means for side, means in found.items() if any(means)}


def measures(reports: Sequence[Report]) -> dict[str, dict[str, list[float]]]:
    """By heading and label, a number for each report. Most that are 0 in all of them are left out."""
    found = [_measures(report) for report in reports]
    sides = [*dict.fromkeys(side for report in reports for side in report.sides), SURROUNDINGS]
    table = {}
    for heading in _ORDER:
        always = _ALWAYS if heading == STOPPED else ()
        keys = dict.fromkeys(key for one in found for key, n in one[heading].items() if n or key[1] in always)
        if keys:
            table[heading] = {
                f"{side}: {what}" if what else side: [one[heading].get((side, what), 0.0) for one in found]
                for side, what in sorted(keys, key=lambda key: sides.index(key[0]))
            }
    return table


def _measures(report: Report) -> dict[str, dict[tuple[str, str], float]]:
    found: dict[str, dict[tuple[str, str], float]] = defaultdict(lambda: defaultdict(float))
    for name, side in report.sides.items():
        single = (ATTACKS, side.attacks), (LANDED, side.landed), (PER_HIT, side.damage_per_hit)
        for heading, number in (*single, (ADDED, side.vulnerability), (HP_LEFT, side.hp_left), (HEALED, side.healed)):
            found[heading][name, ""] = number
        found[FRIENDLY_FIRE][name, ""] = side.friendly_fire
        named = (BY_TYPE, side.dealt), (STOPPED, side.stopped), (HEALED, side.healing), (GAINED, side.gained)
        for heading, numbers in (*named, (UPTIME, side.uptime)):
            found[heading].update(((name, what), number) for what, number in numbers.items())
        for fighter, member in side.fighters.items():
            alone = len(side.fighters) == 1
            found[FALLS][name, "" if alone else fighter] = member.falls
            caught = {f"{area}, enemies": n for area, n in member.enemies_caught.items()}
            caught |= {f"{area}, friends": n for area, n in member.friends_caught.items()}
            for heading, numbers in (USES, member.uses), (CAUGHT, caught), (TRIGGERS, member.triggers):
                found[heading].update(((name, it if alone else f"{fighter}'s {it}"), n) for it, n in numbers.items())
    by_source = found[BY_SOURCE]
    for source in report.sources:
        by_source[source.side or SURROUNDINGS, _named(source)] += source.damage
        if not source.side:
            found[BY_TYPE][SURROUNDINGS, source.type] += source.damage
    found[BY_SOURCE] = dict(sorted(by_source.items(), key=lambda item: -item[1]))
    return found


def _named(source: Source) -> str:
    return source.by if source.fighter in ("", source.side) else f"{source.fighter}'s {source.by}"

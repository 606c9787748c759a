"""`scathe odds`: the exact odds of a hit, or of several in a row."""

import json
from argparse import Namespace
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import ceil
from typing import Any

from scathe.components import ScatheError
from scathe.components.decimals import Amount
from scathe.components.limits import MAX_NAME, MAX_ODDS_HITS, MAX_TEXT
from scathe.game.cli import options
from scathe.game.cli.odds_question import Blow, OddsRequest, Routine, creature_of
from scathe.game.cli.output import draws_blocks
from scathe.game.encounter.scenes.matchup import sides_of
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import Creature
from scathe.systems.log.wording import figure, printable
from scathe.systems.odds.question import BUDGET, LEAST_BUDGET, MOST_BUDGET
from scathe.systems.odds.result import Odds, percent

_CHANCES = ("hit", "kill", "down", "wound", "ignite", "chill", "destroy", "break_armour")
_ROWS, _BAR, _RARE, _VERSION = 32, 40, Fraction(1, 2000), 1
_EXAMPLE = 'scathe odds "1d8+3 slashing + 3d6 fire" troll, or scathe odds "flame sword" "troll(armour=plate)"'


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("odds", help="print the exact odds of a hit", description=__doc__)
    parser.add_argument("attacker", help="damage such as '2d6 fire', a weapon, a spell, or a creature")
    parser.add_argument("target", nargs="*", help="a creature or an object, such as troll or 'troll(armour=plate)'")
    options.add_data(parser)
    options.add_plugin(parser)
    parser.add_argument(
        "--hits", metavar="N", type=options.whole_number(1, MAX_ODDS_HITS), default=1, help="so many in a row"
    )
    parser.add_argument("--mode", help="for an attack: one of the weapon's modes")
    parser.add_argument("--aim", metavar="PART", help="for an attack: a called shot")
    parser.add_argument("--critical", action="store_true", help="for bare damage: it is a critical hit")
    parser.add_argument("--spell", action="store_true", help="for bare damage: it is a spell")
    parser.add_argument(
        "--budget",
        metavar="N",
        type=options.whole_number(LEAST_BUDGET, MOST_BUDGET),
        default=BUDGET,
        help=f"past the work of about so many hits, the odds are sampled (default: {BUDGET})",
    )
    parser.add_argument("--json", action="store_true", help="print the odds as JSON")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    bestiary = options.bestiary_of(arguments)
    attacker, target = _sides(arguments, bestiary)
    victim, decimals = creature_of(target, bestiary), bestiary.rules.settings.decimals
    request = OddsRequest(arguments, bestiary, attacker, victim)
    blows, routine = request.blows(), request.routine()
    places = 2 if decimals > 1 else 1
    odds, sentences = blows[0].odds, [printable(_sentence(blow, victim, places)) for blow in blows]
    whole = [printable(_routine_sentence(routine, victim, odds.hits, places))] if routine else []
    if arguments.json:
        asked = {"version": _VERSION, "attacker": attacker, "target": target, "rules": bestiary.rules.name}
        first, *others = (
            _plain(blow.odds) | {"healing": blow.healing and blow.healing._asdict(), "text": text}
            for blow, text in zip(blows, sentences, strict=True)
        )
        in_a_row = routine and routine._asdict() | {"down": float(routine.down), "text": whole[0], "others": others}
        print(json.dumps(asked | first | {"area": blows[0].area, "routine": in_a_row}, indent=2))
        return 0
    if _has_hit_points(victim) and not _only_effects(blows[0]):
        _histogram("hit points lost" + " to the first attack" * bool(routine), _rows(odds, 10**decimals))
    if odds.hits > 1 and odds.kill:
        # Once a kill is certain there is no more to tell.
        chances = [chance for chance in odds.kill_within if chance < 1] + [odds.kill] * (odds.kill == 1)
        _histogram("a kill within", [(_hits(n), chance, "") for n, chance in enumerate(chances, 1)], Fraction(1))
    print(*sentences, *whole, sep="\n")
    return 0


def _sides(arguments: Namespace, bestiary: Bestiary) -> list[str]:
    """The attacker and the target. With no "v" between them, the target is the longest ending that names a creature."""
    words = [" ".join(word.lower().split()) for word in (arguments.attacker, *arguments.target)]
    if len(" ".join(words)) > MAX_TEXT:
        raise ScatheError(f"the attacker and the target have at most {MAX_TEXT:,} characters")
    if len(sides := sides_of(" ".join(words))) == 1:
        named = (at for at in range(1, len(words)) if " ".join(words[at:]).partition("(")[0][:MAX_NAME] in bestiary)
        at = next(named, 1)
        sides = [" ".join(words[:at]), " ".join(words[at:])]
    if len(sides) != 2 or not all(sides):
        raise ScatheError(f"name an attacker and a target, as in {_EXAMPLE}")
    return sides


def _has_hit_points(victim: Creature) -> bool:
    return victim.entry.hp is not None and not (victim.is_object and victim.entry.durability is not None)


def _statuses(blow: Blow) -> dict[str, Fraction]:
    return {name: blow.odds.statuses.get(name, Fraction()) for name in blow.statuses} | blow.odds.other_statuses


def _only_effects(blow: Blow) -> bool:
    return set(blow.odds.hp_lost) == {0} and bool(_statuses(blow) or blow.healing)


def _routine_sentence(routine: Routine, victim: Creature, hits: int, places: int) -> str:
    attacks = " + ".join(routine.attacks) + f", {hits} times" * (hits > 1)
    return (
        f"The whole routine ({attacks}) takes {routine.mean:.{places}f} on average; the chance is "
        f"{percent(routine.down)} to bring the {victim.name} down{_if_sampled(routine.samples)}."
    )


def _if_sampled(samples: int) -> str:
    return f" (from {samples:,} samples)" if samples else ""


def _sentence(blow: Blow, victim: Creature, places: int) -> str:
    who, odds = blow.who + f" ({blow.area})" * bool(blow.area), blow.odds
    low, high = min(odds.hp_lost), max(odds.hp_lost)
    amount = figure(high) if low == high else f"{figure(low)} to {figure(high)}"
    tries = f" in {odds.hits} tries" * (odds.hits > 1)
    if not _has_hit_points(victim):
        text = f"{who} strikes the {victim.name}, which has no hit points{tries}"
    elif healing := blow.healing:
        gain = " to ".join(dict.fromkeys(map(figure, (healing.least, healing.most))))
        text = f"{who} heals the {victim.name} by {gain}{tries}"
        text += f", {healing.mean:.{places}f} on average" * (healing.least != healing.most)
        text += f", starting at {healing.hp} of its {figure(odds.hp)} hit points{_if_sampled(healing.samples)}"
    elif _only_effects(blow):
        text = f"{who} takes none of the {victim.name}'s hit points{tries}"
    else:
        text = f"{who} takes {amount} of the {victim.name}'s {figure(odds.hp)} hit points{tries}"
    text += f", {float(odds.mean):.{places}f} on average" * (low != high)
    chances = {
        "hit at least once" if odds.hits > 1 else "hit": odds.hit if odds.hit < 1 else None,
        "kill": None if victim.is_object or (_only_effects(blow) and not odds.kill) else odds.kill,
        "bring it down": odds.down if odds.down > max(odds.kill, odds.destroy) else None,
        "destroy": odds.destroy if victim.is_object else odds.destroy or None,
        "wound": odds.wound or None,
        "ignite": odds.ignite or None,
        "chill": odds.chill or None,
        "break its armour": odds.break_armour or None,
        **{f"give it the status {name}": chance for name, chance in _statuses(blow).items()},
    }
    if said := [f"{percent(chance)} to {what}" for what, chance in chances.items() if chance is not None]:
        text += f"; the chance is {', '.join(said[:-1])}{' and ' * (len(said) > 1)}{said[-1]}"
    text += f"; the attacker {odds.source_text} hit points" * bool(odds.source_text)
    return text + f" (from {odds.samples:,} samples, each chance within {odds.margin:.1%})" * (not odds.exact) + "."


def _rows(odds: Odds, units: int) -> list[tuple[str, Fraction, str]]:
    """The histogram's rows, as (label, chance, note).

    Neighbouring amounts share a row so that it fits, and so do the rare amounts at each end. A loss of 0 and a loss of
    all hit points keep rows of their own, and no row mixes amounts that can wound with amounts that cannot.
    `units` is how many of the rulebook's smallest amount make one hit point.
    """
    wound = odds.wound_above if odds.hits == 1 else None
    inner = [amount for amount in odds.hp_lost if 0 < amount < odds.hp]
    below = dict(zip(odds.hp_lost, accumulate(odds.hp_lost.values()), strict=True))
    usual = [one for one in inner if below[one] > _RARE and 1 - below[one] + odds.hp_lost[one] > _RARE] or inner or [0]
    low, high = (usual[0], usual[-1]) if len(inner) > _ROWS // 2 else (0, odds.hp)
    width = ceil(((high - low) * units + 1) / _ROWS) if len(usual) > _ROWS else 1
    groups: dict[tuple[str, Amount], list[Amount]] = {}
    for amount in odds.hp_lost:
        mark = "all" if amount == odds.hp else "wound" if wound is not None and amount > wound else ""
        above = round((min(high, max(low, amount)) - (wound or 0)) * units)
        place = (above - 1) // width if 0 < amount < odds.hp else -amount - 0.5
        groups.setdefault((mark, place), []).append(amount)
    rows, notes = [], {"all": "all it has", "wound": "from here it may be wounded"}
    for (mark, _), amounts in groups.items():
        label = "-".join(dict.fromkeys(map(figure, (amounts[0], amounts[-1]))))
        rows.append((label, sum((odds.hp_lost[amount] for amount in amounts), Fraction()), notes.pop(mark, "")))
    return rows


def _histogram(heading: str, rows: list[tuple[str, Fraction, str]], full: Fraction | None = None) -> None:
    full, block = full or max(chance for _, chance, _ in rows), "█" if draws_blocks() else "#"
    width = max(len(label) for label, _, _ in rows)
    print(heading)
    for label, chance, note in rows:
        bar = block * round(_BAR * chance / full)
        print(f"  {label:>{width}}  {percent(chance):>6}  {bar}{f'  <- {note}' * bool(note)}".rstrip())
    print()


def _hits(count: int) -> str:
    return f"{count} {'try' if count == 1 else 'tries'}"


def _plain(odds: Odds) -> dict[str, Any]:
    """Each chance as a number, and again in `fractions` as text with no rounding."""

    def chances(write: Any) -> dict[str, Any]:
        return {
            "mean": write(odds.mean),
            **{name: write(getattr(odds, name)) for name in _CHANCES},
            "kill_within": [write(chance) for chance in odds.kill_within],
            "hp_lost": {str(amount): write(chance) for amount, chance in odds.hp_lost.items()},
            "statuses": {name: write(chance) for name, chance in odds.statuses.items()},
            "source_hp": {str(amount): write(chance) for amount, chance in odds.source_hp.items()},
        }

    facts = {name: getattr(odds, name) for name in ("hits", "hp", "wound_above", "exact", "samples", "margin")}
    return facts | chances(float) | {"fractions": chances(_fraction)}


def _fraction(chance: Fraction) -> str:
    return f"{Decimal(chance.numerator)}/{Decimal(chance.denominator)}"  # str() refuses an int of many digits

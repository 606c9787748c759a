"""`scathe odds`: the exact odds of a hit, or of several in a row."""

import json
import re
from argparse import Namespace
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import ceil
from typing import Any

from scathe.components import Damage, Health, ScatheError
from scathe.components.decimals import Amount
from scathe.components.limits import MAX_NAME, MAX_ODDS_HITS, MAX_TEXT
from scathe.components.names import tidy, unknown
from scathe.game.cli import options
from scathe.game.cli.output import draws_blocks
from scathe.game.cli.plugin import load_plugin
from scathe.game.encounter.scenes.matchup import parse_group, sides_of
from scathe.systems.combat import Combat
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.creature import Creature
from scathe.systems.data.wording import figure, printable
from scathe.systems.odds.budget import BUDGET, LEAST_BUDGET, MOST_BUDGET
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
    victim = _creature(target, bestiary)
    who, odds = _reckon(arguments, bestiary, attacker, victim)
    sentence = printable(_sentence(who, victim, odds))
    if arguments.json:
        asked = {"version": _VERSION, "attacker": attacker, "target": target, "rules": bestiary.rules.name}
        print(json.dumps(asked | _plain(odds) | {"text": sentence}, indent=2))
        return 0
    if _has_hit_points(victim):
        _histogram("hit points lost", _rows(odds))
    if odds.hits > 1 and odds.kill:
        # Once a kill is certain there is no more to tell.
        chances = [chance for chance in odds.kill_within if chance < 1] + [odds.kill] * (odds.kill == 1)
        _histogram("a kill within", [(_hits(n), chance, "") for n, chance in enumerate(chances, 1)], Fraction(1))
    print(sentence)
    return 0


def _sides(arguments: Namespace, bestiary: Bestiary) -> list[str]:
    """A matchup of two, or else the target starts at the first word from which the rest names a creature."""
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


def _creature(text: str, bestiary: Bestiary) -> Creature:
    group = parse_group(text, bestiary)
    if group.count > 1:
        raise ScatheError("odds are for one against one; for a group use `scathe sim`")
    return bestiary.changed(group.kind, group.changes)


def _reckon(arguments: Namespace, bestiary: Bestiary, attacker: str, victim: Creature) -> tuple[str, Odds]:
    """What to call the attacker, and the odds."""
    combat = Combat(bestiary.rules, seed=0, store=MemoryStore())
    create, arms = combat.store.create, {*bestiary.data.weapons, *bestiary.data.spells}
    target, name = create(*victim.components()), attacker.partition("(")[0][:MAX_NAME]
    setup = load_plugin(arguments.plugin) or (lambda combat: None)
    asked = {"hits": arguments.hits, "budget": arguments.budget}
    if name not in bestiary and tidy(name) not in arms and re.match(r"[-+ ]*d? ?[0-9]", attacker):
        if arguments.mode or arguments.aim:
            raise ScatheError("--mode and --aim are for a weapon or a creature; bare damage has no roll to hit")
        damage = Damage.parse(attacker)
        setup(combat)
        return str(damage), combat.odds(target, damage, critical=arguments.critical, spell=arguments.spell, **asked)
    if name in bestiary:
        creature = _creature(attacker, bestiary)
        if creature.is_object:
            raise ScatheError(f"{creature.name} cannot attack: it is an object")
        arm = next(iter(creature.arms)) if creature.weapon else "fist"
        who, entity = f"The {creature.name}'s {arm}", create(*creature.components())
    elif tidy(name) not in arms:
        raise unknown("creature, weapon or spell", tidy(name), {*bestiary, *arms})
    elif "(" in attacker:
        raise ScatheError(f"only a creature takes overrides, as in 'knight(weapon={tidy(name)}, might=3)'")
    else:
        who, entity = f"The {tidy(name)}", create(Health(1), bestiary.arm(name).weapon)
    if arguments.critical or arguments.spell:
        raise ScatheError("--critical and --spell are for bare damage; an attack rolls for a critical itself")
    setup(combat)
    how = {"mode": arguments.mode, "aim": arguments.aim}
    odds = combat.attack_odds(entity, target, **how, **asked)
    if not odds.hit and not (tried := combat.attack(entity, target, **how)):
        raise ScatheError(f"there is no such attack: {tried.reason}")
    return who, odds


def _has_hit_points(victim: Creature) -> bool:
    return victim.entry.hp is not None and not (victim.is_object and victim.entry.durability is not None)


def _sentence(who: str, victim: Creature, odds: Odds) -> str:
    low, high = min(odds.hp_lost), max(odds.hp_lost)
    amount = figure(high) if low == high else f"{figure(low)} to {figure(high)}"
    if not _has_hit_points(victim):
        text = f"{who} strikes the {victim.name}, which has no hit points"
    else:
        text = f"{who} takes {amount} of the {victim.name}'s {figure(odds.hp)} hit points"
    text += f" in {odds.hits} tries" * (odds.hits > 1) + f", {float(odds.mean):.1f} on average" * (low != high)
    chances = {
        "hit at least once" if odds.hits > 1 else "hit": odds.hit if odds.hit < 1 else None,
        "kill": None if victim.is_object else odds.kill,
        "bring it down": odds.down if odds.down > max(odds.kill, odds.destroy) else None,
        "destroy": odds.destroy if victim.is_object else odds.destroy or None,
        "wound": odds.wound or None,
        "ignite": odds.ignite or None,
        "chill": odds.chill or None,
        "break its armour": odds.break_armour or None,
    }
    *listed, last = (f"{percent(chance)} to {what}" for what, chance in chances.items() if chance is not None)
    text += f"; the chance is {', '.join(listed)}{' and ' * bool(listed)}{last}"
    return text + f" (from {odds.samples:,} samples, each chance within {odds.margin:.1%})" * (not odds.exact) + "."


def _rows(odds: Odds) -> list[tuple[str, Fraction, str]]:
    """Amounts are grouped to fit, and rare tails joined; but never across nothing, a wound or all hit points."""
    wound = odds.wound_above if odds.hits == 1 else None
    inner = [amount for amount in odds.hp_lost if 0 < amount < odds.hp]
    below = dict(zip(odds.hp_lost, accumulate(odds.hp_lost.values()), strict=True))
    usual = [one for one in inner if below[one] > _RARE and 1 - below[one] + odds.hp_lost[one] > _RARE] or inner or [0]
    low, high = (usual[0], usual[-1]) if len(inner) > _ROWS // 2 else (0, odds.hp)
    width = ceil((high - low + 1) / _ROWS) if len(usual) > _ROWS else 1
    groups: dict[tuple[str, Amount], list[Amount]] = {}
    for amount in odds.hp_lost:
        mark = "all" if amount == odds.hp else "wound" if wound is not None and amount > wound else ""
        place = (min(high, max(low, amount)) - (wound or 0) - 1) // width if 0 < amount < odds.hp else -amount - 0.5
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
            "hp_lost": {figure(amount): write(chance) for amount, chance in odds.hp_lost.items()},
        }

    facts = {name: getattr(odds, name) for name in ("hits", "hp", "wound_above", "exact", "samples", "margin")}
    return facts | chances(float) | {"fractions": chances(_fraction)}


def _fraction(chance: Fraction) -> str:
    return f"{Decimal(chance.numerator)}/{Decimal(chance.denominator)}"  # str() refuses an int of many digits

"""What became of the fixtures that 0.2.0 made. That release ran these same functions to write `futures-0.2.0.json`."""

import json
from functools import cache
from pathlib import Path

from scathe import Armour, Damaged, Health, Wording

FIXTURES = Path(__file__).with_name("fixtures")
REAPER, LOBSTER, MOSS = 1, 2, 3


@cache
def recorded():
    return json.loads((FIXTURES / "futures-0.2.0.json").read_text(encoding="utf-8"))


@cache
def released_wording():
    """0.2.0's own wording file, as a game that copied it has it. So its sentences can be compared exactly."""
    return Wording.load(FIXTURES / "wording-0.2.0.toml")


def told(events, wording=None, **voice):
    """The sentences of the kinds of event that 0.2.0 had. A later release may log more kinds."""
    voice["wording"] = released_wording() if wording is None else Wording.load(released_wording(), wording)
    return [event.text(**voice) for event in events if type(event).__name__ in recorded()["kinds of event"]]


def sums(events):
    """The arithmetic in the explanation of each hit."""
    hits = (event for event in events if isinstance(event, Damaged))
    return [[[line.rule, line.before, line.after] for line in hit.lines if line.measure] for hit in hits]


def state(combat, entity):
    armour, statuses = combat.store.get(entity, Armour), combat.statuses(entity)
    return {
        "hp": combat.store.get(entity, Health).hp,
        "armour": armour and armour.points,
        "absorbs": combat.absorbs(entity),
        "statuses": statuses,
        "stacks": {name: combat.stacks(entity, name) for name in statuses},
        "modifiers": combat.modifiers(entity),
    }


def future_of_combat(combat):
    """Five rounds of attacks, each followed by three quarters of a turn. It begins with the present."""
    future = []
    for number in range(6):
        if number:
            for attacker, target in (REAPER, LOBSTER), (LOBSTER, REAPER), (REAPER, MOSS), (MOSS, REAPER):
                combat.attack(attacker, target)
            combat.advance(seconds=0.75 * combat.seconds_per_turn)
        fighters = [state(combat, entity) for entity in (REAPER, LOBSTER, MOSS)]
        future.append({"seconds": combat.seconds, "told": told(combat.drain()), "fighters": fighters})
    return future


def future_of_fight(fight, steps):
    """With the commands of these steps, since the AI may choose otherwise in a later release."""

    def moment(entries):
        fighters = [
            state(fight.combat, fight.entity(one.id))
            | {"waiting": sorted(fight.waiting(one.id)), "used": fight.used(one.id), "at": list(one.at)}
            for one in fight.fighters
        ]
        sentences = told((entry.event for entry in entries), name=fight.name)
        return {"turn": round(fight.turn, 3), "told": sentences, "fighters": fighters}

    return [moment(fight.log), *(moment(fight.play(step.command, auto=step.auto)) for step in steps)]

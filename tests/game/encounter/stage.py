"""Small fights for tests, drawn as a map."""

from pathlib import Path

from scathe import LoadedDice
from scathe.game.encounter import Encounter, Wait
from scathe.game.encounter.scenes.scenario import read_scenario

# No defence, no gear, and more hit points than any test takes.
DUMMY = {"hp": 200, "dodge": 0, "weapon": "none", "damage": "5 slashing"}


def staged(map, *, rules="standard", seed=1, tables=None, **marks):
    """Capitals are one side and small letters the other. Fighter ids follow the order of the keywords."""
    fighters = []
    for mark, role in marks.items():
        role = {"kind": role} if isinstance(role, str) else role
        fighters.append({"kind": "dummy", "side": "west" if mark.isupper() else "east", "mark": mark, **role})
    table = {"map": "\n".join(map.split()), "fighters": fighters, "creatures": {"dummy": DUMMY}, **(tables or {})}
    return Encounter(read_scenario(table, Path("test.toml"), rules), seed=seed, private=True)


def until(fight, id):
    """Everyone waits until it is this fighter's go."""
    for _ in range(100):
        if fight.current.id == id:
            return fight
        fight.play(Wait(), auto=bool(fight.current.lurks))
    raise AssertionError(f"fighter {id} never gets a go")


def act(fight, id, command, **faces):
    """The events of one fighter's command, with these faces on the dice."""
    until(fight, id)
    if faces:
        fight.combat.context.dice = dice = LoadedDice(**faces)
        dice.seed(0)
    return [entry.event for entry in fight.do(command)]


def kinds(events):
    return [type(getattr(event, "event", event)).__name__ for event in events]


def story(fight):
    return [entry.plain(explained=True) for entry in fight.log]

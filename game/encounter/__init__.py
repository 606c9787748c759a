"""A fight on a map, with no window: turn order, terrain, commands, AI, scenarios and replays.

    scene = load_scene("knight(weapon=axe) v 3 goblins", rules="standard", data=["mine.toml"])
    with Encounter(scene, seed=1) as fight:
        while fight.current:
            entries = fight.do(Wait()) if fight.current.player else fight.step()
            for entry in entries:
                print(entry.event.text(you=fight.you, name=fight.name))
        print(fight.outcome.winner)

Many fights: `Encounter(scene.vary("knight", "hp", 50), seed=n, private=True, history=False).run()`, then read `.log`.
For a tooltip: `fight.question(strike).answer()` gives the odds for each victim, by entity.
An area: `Strike(arm="fireball", at=(4, 2))`; `fight.cover(strike)` gives its cells and victims beforehand.
A routine: `Strike(target, routine=1)`. `fight.waiting(id)` gives cooldowns, and `fight.goals()` what wins and loses.
A game's own rules: `Encounter(scene, setup=add_my_steps)`; see `Encounter`.
To draw: `fight.grid`, `fight.look(id)` and `fight.order()`; or, for a stored fight, `Replay(path).frames()`.
"""

from scathe.game.encounter.commands import (
    Action,
    Clone,
    Command,
    Control,
    Edit,
    Extinguish,
    Kindle,
    Move,
    Option,
    Paint,
    Place,
    Refit,
    Refused,
    Remove,
    Repair,
    SetAbility,
    SetHitPoints,
    SetRules,
    SetSide,
    SetStatus,
    Spawn,
    Strike,
    TakeOff,
    Treat,
    Use,
    Wait,
    Wear,
)
from scathe.game.encounter.encounter import MAX_SEED, Cover, Encounter, Outcome, new_seed
from scathe.game.encounter.events import (
    AreaUsed,
    Edited,
    Ended,
    Entry,
    Fell,
    FlamesDied,
    GoalDecided,
    Happening,
    Kindled,
    Moved,
    OilLit,
    Pushed,
    Roused,
    Skipped,
    turn_number,
)
from scathe.game.encounter.grid import MAX_SIZE, Cell, Grid, distance
from scathe.game.encounter.history import CommandRecord
from scathe.game.encounter.play.cooldowns import Waiting
from scathe.game.encounter.play.victory import Progress
from scathe.game.encounter.present import present_scene
from scathe.game.encounter.replay import Frame, Replay, frames_of, record, resume_fight, save_fight
from scathe.game.encounter.scenes.export import export_scenario, scenario_text
from scathe.game.encounter.scenes.goals import Goal
from scathe.game.encounter.scenes.matchup import parse_matchup
from scathe.game.encounter.scenes.scenario import OPENING, load_scene, scenarios
from scathe.game.encounter.scenes.scene import MAX_FIGHTERS, Placement, Scene
from scathe.game.encounter.scratch import Setup
from scathe.game.encounter.state import Fighter, Look
from scathe.game.encounter.tiles import TERRAIN, TILES, Tile
from scathe.systems.log.events import Recharged, Used

__all__ = [
    "Action",
    "AreaUsed",
    "Cell",
    "Clone",
    "Command",
    "CommandRecord",
    "Control",
    "Cover",
    "Edit",
    "Edited",
    "Encounter",
    "Ended",
    "Entry",
    "Extinguish",
    "Fell",
    "Fighter",
    "FlamesDied",
    "Frame",
    "Goal",
    "GoalDecided",
    "Grid",
    "Happening",
    "Kindle",
    "Kindled",
    "Look",
    "MAX_FIGHTERS",
    "MAX_SEED",
    "MAX_SIZE",
    "Move",
    "Moved",
    "OPENING",
    "OilLit",
    "Option",
    "Outcome",
    "Paint",
    "Place",
    "Placement",
    "Progress",
    "Pushed",
    "Recharged",
    "Refit",
    "Refused",
    "Remove",
    "Repair",
    "Replay",
    "Roused",
    "Scene",
    "SetAbility",
    "SetHitPoints",
    "SetRules",
    "SetSide",
    "SetStatus",
    "Setup",
    "Skipped",
    "Spawn",
    "Strike",
    "TERRAIN",
    "TILES",
    "TakeOff",
    "Tile",
    "Treat",
    "Use",
    "Used",
    "Wait",
    "Waiting",
    "Wear",
    "distance",
    "export_scenario",
    "frames_of",
    "load_scene",
    "new_seed",
    "parse_matchup",
    "present_scene",
    "record",
    "resume_fight",
    "save_fight",
    "scenario_text",
    "scenarios",
    "turn_number",
]

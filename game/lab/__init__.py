"""The balance lab: many seeded fights, counted.

    report = simulate("knight v troll", 10_000, seed=1, jobs=cores())
    print(report.wins["knight"], report.turns.median, report.typical.seed)

`simulate_run`, `tune`, `grid`, `weigh`, `diff` and `assert_balanced` answer the questions that come next.
For a display, iterate over `reports(scene, 1000, jobs=cores(), stop=event)` on a thread of its own.
"""

from scathe.game.lab.balanced import assert_balanced
from scathe.game.lab.choices import Variant, variants
from scathe.game.lab.differences import Diff, Shift, diff
from scathe.game.lab.dungeon import Dungeon, load_dungeon
from scathe.game.lab.fights import Comparison, compare, compare_in_pairs, reports, simulate
from scathe.game.lab.league import League, Standing, round_robin
from scathe.game.lab.listing import catalogue
from scathe.game.lab.rates import Change, Mean, Rate
from scathe.game.lab.report import Example, Lengths, Member, Report, Side, Source
from scathe.game.lab.scheduler import MAX_FIGHTS
from scathe.game.lab.survival import Left, RunReport, Stage, compare_runs, simulate_run
from scathe.game.lab.tuning import Tried, Tuning, tune
from scathe.game.lab.weapon_grid import Pace, WeaponGrid, grid
from scathe.game.lab.weighing import Weighing, weigh
from scathe.game.lab.workers import cores

__all__ = [
    "Change",
    "Comparison",
    "Diff",
    "Dungeon",
    "Example",
    "League",
    "Left",
    "Lengths",
    "MAX_FIGHTS",
    "Mean",
    "Member",
    "Pace",
    "Rate",
    "Report",
    "RunReport",
    "Shift",
    "Side",
    "Source",
    "Stage",
    "Standing",
    "Tried",
    "Tuning",
    "Variant",
    "WeaponGrid",
    "Weighing",
    "assert_balanced",
    "catalogue",
    "compare",
    "compare_in_pairs",
    "compare_runs",
    "cores",
    "diff",
    "grid",
    "load_dungeon",
    "reports",
    "round_robin",
    "simulate",
    "simulate_run",
    "tune",
    "variants",
    "weigh",
]

"""The balance lab: many seeded fights, counted.

    report = simulate("knight v troll", 10_000, seed=1, jobs=cores())
    print(report.wins["knight"], report.turns.median, report.typical.seed)

For a display, iterate over `reports(scene, 1000, jobs=cores(), stop=event)` on a thread of its own.
"""

from scathe.game.lab.choices import Variant, variants
from scathe.game.lab.fights import compare, reports, simulate
from scathe.game.lab.league import League, Standing, round_robin
from scathe.game.lab.rates import Rate
from scathe.game.lab.report import Example, Lengths, Report, Side, Source
from scathe.game.lab.run import MAX_FIGHTS
from scathe.game.lab.workers import cores

__all__ = [
    "MAX_FIGHTS",
    "Example",
    "League",
    "Lengths",
    "Rate",
    "Report",
    "Side",
    "Source",
    "Standing",
    "Variant",
    "compare",
    "cores",
    "reports",
    "round_robin",
    "simulate",
    "variants",
]

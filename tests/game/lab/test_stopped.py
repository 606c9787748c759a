"""A run that is stopped has got further with some variants than with others, and must still add up."""

from threading import Event

import pytest

from scathe import Bestiary
from scathe.game.cli import sim_tables
from scathe.game.lab import Comparison, diff, simulate, variants, weigh


def stopping_after(batches):
    """Options with which a run stops once so many batches are in."""
    stop, seen = Event(), []

    def progress(done, planned):
        seen.append(done)
        if len(seen) >= batches:
            stop.set()

    return {"stop": stop, "progress": progress, "seed": 1}


@pytest.mark.parametrize("batches", [2, 3, 5])
def test_a_stopped_diff_gives_the_change_between_the_rates_that_it_shows(batches):
    old = Bestiary.load()
    new = old.extend({"creatures": {"goblin": {"like": "goblin", "hp": 30}}})
    found = diff(old, new, ["orc v goblin"], **stopping_after(batches))
    (shift,) = found.matchups
    assert not found.finished
    assert shift.old.out_of == shift.new.out_of == shift.change.pairs
    assert shift.change.by == pytest.approx(shift.new.share - shift.old.share)


@pytest.mark.parametrize(("batches", "reached"), [(1, 0), (3, 2)])
def test_a_stopped_weighing_has_only_the_numbers_that_it_reached_all_on_the_same_fights(batches, reached):
    found = weigh("orc v goblin", "orc", 50, **stopping_after(batches))
    assert [gain.pairs for gain in found.gains.values()] == [found.wins.out_of] * reached


def test_the_verdict_of_a_stopped_comparison_is_on_the_fights_that_all_variants_have(capsys):
    varied = variants("orc v orc", {"opponent.to_hit": [2, 3]})
    reports = [simulate(one.scene, fights) for one, fights in zip(varied, (2, 6), strict=True)]
    # The second is ahead in the two fights that both have, and behind over all of its own.
    winners = [bytearray([1, 2]), bytearray([1, 1, 2, 2, 2, 2])]
    sim_tables.comparison(varied, Comparison(reports, winners), lambda _: "")
    verdict = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("Too close"))
    assert '"3" and "2" differ by 50.0 points' in verdict and verdict.endswith("over the first 2 fights of each.")

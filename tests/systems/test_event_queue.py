"""Callbacks, reactions and undrained events."""

import gc

import esper
import pytest

from scathe import Burning, Chilled, Combat, Damaged, Died, EventsDropped, Health, ScatheError
from tests.systems.host import hp, kinds


def test_callbacks_are_held_strongly_and_called_in_order_until_cancelled(combat):
    class Listener:
        def hear(self, event):
            heard.append("method")

    orc, heard = esper.create_entity(Health(9)), []
    cancel = combat.subscribe(Listener().hear)
    combat.subscribe(lambda event: heard.append(hp(orc)))
    gc.collect()
    combat.hit(orc, "1 slashing")
    cancel()
    cancel()
    combat.hit(orc, "1 slashing")
    assert heard == ["method", 8, 7]


def test_reactions_run_after_their_cause_oldest_first(combat):
    keg, left, right, far = (esper.create_entity(Health(1)) for _ in range(4))
    near, seen = {keg: [left, right], left: [far]}, []

    def explode(event):
        for other in near.get(event.target, []) if isinstance(event, Died) else []:
            combat.hit(other, "1 force", source=event.source)

    combat.subscribe(explode)
    combat.subscribe(seen.append)
    combat.hit(keg, "1 fire")
    assert [(type(e), e.target) for e in seen] == [(k, t) for t in (keg, left, right, far) for k in (Damaged, Died)]
    assert seen == combat.drain()


@pytest.mark.parametrize(("thorns", "hits"), [(1, range(102, 103)), (2, range(20_000, 20_010))])
def test_endless_reactions_stop_at_the_limit(combat, thorns, hits):
    bush = esper.create_entity(Health(10**6))
    cancel = combat.subscribe(lambda event: [combat.hit(bush, "1 piercing") for _ in range(thorns)])
    with pytest.raises(ScatheError, match="reactions kept causing reactions"):
        combat.hit(bush, "1 piercing")
    assert 10**6 - hp(bush) in hits
    cancel()
    assert combat.hit(bush, "1 piercing")


def test_one_wide_reaction_is_within_the_limit(combat):
    bomb, crowd, seen = esper.create_entity(Health(1)), esper.create_entity(Health(10**6)), []
    combat.subscribe(lambda event: isinstance(event, Died) and [combat.hit(crowd, "1 force") for _ in range(11_000)])
    combat.subscribe(seen.append)
    combat.hit(bomb, "1 force")
    assert len(seen) == 11_002


@pytest.mark.parametrize("queued", [False, True])
def test_a_callbacks_exception_reaches_the_host_after_the_whole_hit(combat, queued):
    orc, seen = esper.create_entity(Health(30)), []
    cancel = combat.subscribe(lambda event: 1 / 0)
    combat.subscribe(seen.append)
    with pytest.raises(ZeroDivisionError):
        (combat.queue if queued else combat.hit)(orc, "10 cold")
        combat.advance(0)
    assert (hp(orc), esper.has_component(orc, Chilled), kinds(seen)) == (20, True, ["Damaged", "Afflicted"])
    cancel()
    combat.advance()
    assert combat.hit(orc, "1 cold").hp_lost == 1


def test_a_callback_may_quit_the_game_and_the_next_call_works(combat):
    def leave(event):
        raise SystemExit

    esper.create_entity(Health(30), Burning())
    cancel = combat.subscribe(leave)
    with pytest.raises(SystemExit):
        combat.advance(turns=3)
    cancel()
    combat.advance(turns=2)
    assert kinds(combat.drain()) == ["Damaged"] * 3 + ["Recovered"]


def test_no_callback_sees_a_half_resolved_hit_and_so_any_may_save(combat):
    combat.install(clock="dt")
    orc, seen = esper.create_entity(Health(30), Burning(tick_in=1)), []
    combat.subscribe(lambda event: seen.append((esper.has_component(orc, Chilled), bool(combat.save()))))
    combat.queue(orc, "10 cold")
    esper.process(1 / 30)
    assert seen == [(True, True)] * 3


def test_a_callback_may_drain_queue_and_advance(combat):
    orc, drained = esper.create_entity(Health(9)), []

    def again(event):
        drained.extend(combat.drain())
        if hp(orc) > 6:
            combat.queue(orc, "1 slashing")
            combat.advance()

    combat.subscribe(again)
    combat.hit(orc, "1 slashing")
    assert (kinds(drained), combat.seconds) == (["Damaged"] * 3, 20)


def test_a_game_that_drains_each_turn_loses_nothing(combat):
    dummy = esper.create_entity(Health(10**6))
    for _ in range(2):
        for _ in range(12_000):
            combat.hit(dummy, "1 slashing")
        for _ in range(30):
            combat.advance(seconds=1 / 3)
        assert len(combat.drain()) == 12_000


@pytest.mark.parametrize("only", [None, [1]])
def test_a_game_that_never_drains_keeps_the_newest_and_is_told_how_many_went(combat, only):
    dummy = esper.create_entity(Health(10**6))
    for _ in range(300):
        for _ in range(100):
            last = combat.hit(dummy, "1 slashing")
        combat.advance(only=only)
    notice, *events = combat.drain()
    assert isinstance(notice, EventsDropped)
    assert 5_000 <= len(events) == 30_000 - notice.count <= 10_100
    assert events[-1].explain() == last.explain()
    assert combat.drain() == []


def test_events_are_bounded_even_if_time_never_passes(scathe_world, monkeypatch):
    monkeypatch.setattr("scathe.systems.core.event_queue.MAX_UNREAD_EVENTS", 100)
    combat, dummy = Combat(), esper.create_entity(Health(10**6))
    for _ in range(1000):
        combat.hit(dummy, "1 slashing")
    notice, *events = combat.drain()
    assert len(events) == 1000 - notice.count <= 102
    for _ in range(1000):
        combat.hit(dummy, "1 slashing")
    assert len(combat.drain()) == 1000


def test_names_that_are_no_function_are_refused(combat):
    combat.hit(orc := esper.create_entity(Health(9)), "1 fire")
    with pytest.raises(ScatheError, match=r"such as names\.get"):
        combat.drain()[0].text(name={orc: "the orc"})

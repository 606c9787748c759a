import pytest

from scathe import Burning, Durability, Flammable, Health
from scathe.game.encounter import Kindle, Move, Paint, Strike, Wait
from tests.game.encounter.stage import act, kinds, staged, until

WET, OILED = {"on": "water"}, {"on": "oil"}


def dealing(damage, **role):
    return {"changes": {"weapon": "bow", "damage": damage}, **role}


def lost(fight, *ids):
    return [200 - fight.get(id, Health).hp for id in ids]


def test_lightning_is_shared_by_one_pool_only():
    fight = staged("A.a~b.cd", A=dealing("12 lightning"), a=WET, b=WET, c=WET, d={})
    act(fight, 1, Strike(2), attack=[10])
    assert lost(fight, 1, 2, 3, 4, 5) == [0, 6, 6, 0, 0]


def test_lightning_passes_through_an_iron_post_but_not_between_neighbours():
    fight = staged("A.apbc", A=dealing("12 lightning"), a={}, b={}, c={}, p="iron post")
    events = act(fight, 1, Strike(2), attack=[10])
    assert lost(fight, 2, 3, 4) == [6, 6, 0]
    assert [event.path for event in events if kinds([event]) == ["Conducted"]] == [(2, 5, 3)]


def test_wading_through_water_puts_a_fire_out():
    fight = staged("A~..a", A={"statuses": {"burning": 9}}, a={})
    act(fight, 1, Move((2, 0)))
    assert fight.look(1).statuses == ("drenched",)


def test_standing_in_water_keeps_one_drenched_and_says_so_once():
    fight = staged("A.a", A=WET, a={})
    for _ in range(20):
        fight.do(Wait())
    assert (kinds(fight.log), fight.look(1).statuses) == (["Afflicted"], ("drenched",))


def test_oil_makes_one_flammable_only_while_in_it():
    fight = staged("A%..a", A="troll", a={})
    act(fight, 1, Move((1, 0)))
    assert fight.get(1, Flammable).rating == 20
    act(fight, 1, Move((2, 0)))
    assert fight.get(1, Flammable).rating == 4


def test_fire_lights_the_whole_slick_which_burns_out():
    fight = staged("A.a%b.%", A=dealing("1 fire"), a=OILED, b=OILED)
    events = act(fight, 1, Strike(2), attack=[10], damage=[4] * 6 + [1] * 99)
    assert fight.grid.rows == ("..^^^.%",)
    assert [(e.target, e.source, e.dealt) for e in events if getattr(e, "cause", "") == "flames"] == [
        (2, 1, 12),
        (3, 1, 12),
    ]
    assert fight.get(3, Burning) is not None
    while fight.turn < 5:
        fight.do(Wait())
    assert fight.grid.rows == ("......%",)


def test_oil_does_not_catch_where_nothing_ignites():
    fight = staged("A.a%", rules="plain", A=dealing("20 fire"), a=OILED)
    act(fight, 1, Strike(2), attack=[10])
    assert fight.grid.rows == ("..%%",)


def test_one_who_burns_lights_the_oil_that_it_steps_in():
    fight = staged("A%%.a", A={"statuses": {"burning": 9}}, a={})
    assert "OilLit" in kinds(act(fight, 1, Move((1, 0))))


def test_flames_burn_once_a_turn_however_they_are_crossed():
    fight = staged("A^^^..a", A={}, a={})
    events = act(fight, 1, Move((4, 0)), damage=[1] * 3)
    assert (kinds(events).count("Damaged"), lost(fight, 1)) == (1, [3])


@pytest.mark.parametrize(("map", "ends"), [("Aa...", 3), ("Aa.#.", 2), ("Aa#..", 1), ("Aa_..", 2)])
def test_knockback_goes_until_something_stops_it(map, ends):
    fight = staged(map, A={"changes": {"weapon": "gust"}}, a={})
    act(fight, 1, Strike(2), attack=[10])
    assert fight.fighter(2).at == (ends, 0)


def test_a_critical_blow_of_air_moves_its_target():
    fight = staged("Aa..", A={"changes": {"damage": "1 air"}}, a={})
    assert kinds(act(fight, 1, Strike(2), attack=[20])) == ["Damaged", "KnockedBack", "Pushed"]
    assert fight.fighter(2).at == (2, 0)


def test_a_pit_is_a_fall_of_fifteen_feet_credited_to_the_pusher_and_takes_a_turn_to_leave():
    fight = staged("Aa_...", A={"changes": {"weapon": "gust", "damage": "0 air"}}, a={})
    fall = act(fight, 1, Strike(2), attack=[10], damage=[1, 2, 3])[-1]
    assert (fall.cause, fall.source, fall.dealt) == ("fall", 1, 6)
    start = until(fight, 2).turn
    act(fight, 2, Move((5, 0)))
    assert (fight.fighter(2).at, until(fight, 2).turn - start) == ((3, 0), pytest.approx(1))


def test_a_path_goes_round_a_pit():
    assert until(staged("A_.a ....", A={}, a={}), 1).path((2, 0)) == [(1, 1), (2, 0)]


def test_a_pit_painted_under_a_fighter_swallows_it():
    assert "Fell" in kinds(staged("A.a", A={}, a={}).do(Paint((0, 0), "pit")))


def test_a_crate_breaks_and_frees_its_cell():
    fight = staged("Ac.a", A={"changes": {"damage": "15 blunt"}}, c="crate", a={})
    act(fight, 1, Strike(2), attack=[10])
    assert (fight.get(2, Durability).points, until(fight, 1).path((2, 0))) == (0.5, [])
    act(fight, 1, Strike(2), attack=[10])
    assert (fight.fighter(2).state, until(fight, 1).path((2, 0))) == ("destroyed", [(1, 0), (2, 0)])


def test_a_crate_burns_away():
    fight = staged("Ac.a", A={"changes": {"damage": "10 fire"}}, c="crate", a={})
    act(fight, 1, Strike(2), attack=[10], ignite=[12])
    for _ in range(4):
        fight.do(Wait())
    assert fight.fighter(2).state == "destroyed"


def test_fire_lights_an_empty_cell_of_oil_and_is_credited_with_the_flames():
    fight = until(staged("A.%a#%", A="archer", a={"on": "oil"}), 1)
    assert fight.why_not(Kindle((2, 0), "bow")) == "bow cannot set oil alight"
    assert fight.why_not(Kindle((1, 0), "fire arrows")) == "there is no oil there"
    assert fight.why_not(Kindle((5, 0), "fire arrows")) == "the oil there is out of reach"
    lit, burnt, *_ = act(fight, 1, Kindle((2, 0), "fire arrows"), damage=[2] * 9)
    assert (lit.cells, burnt.target, burnt.source, burnt.dealt) == (((2, 0), (3, 0)), 2, 1, 6)


@pytest.mark.parametrize("map", ["Aa^..", "Aa.^."])
def test_whoever_knocks_someone_through_or_into_flames_gets_the_credit(map):
    fight = staged(map, A={"changes": {"weapon": "gust", "damage": "0 air"}}, a={"hp_left": 3})
    events = act(fight, 1, Strike(2), attack=[10], damage=[1, 2, 3])
    assert [(e.source, e.dealt) for e in events if kinds([e]) == ["Damaged"] and e.cause == "flames"] == [(1, 6)]
    assert [e.source for e in events if kinds([e]) in (["Felled"], ["Died"])] == [1]


def test_whoever_knocks_someone_burning_into_oil_has_lit_it():
    fight = staged("Aa%#", A={"changes": {"weapon": "gust", "damage": "0 air"}}, a={"statuses": {"burning": 9}})
    assert [e.source for e in act(fight, 1, Strike(2), attack=[10]) if kinds([e]) == ["OilLit"]] == [1]


@pytest.mark.parametrize(("map", "edit"), [("A.^.%.a", Paint((3, 0), "oil")), ("A..%%.a", Paint((2, 0), "flames"))])
def test_oil_catches_from_flames_beside_it_whichever_is_painted_last(map, edit):
    fight = staged(map, A={}, a={})
    lit = [entry for entry in fight.do(edit) if kinds([entry]) == ["OilLit"]]
    assert [entry.event.cells for entry in lit] == [((3, 0), (4, 0))] and lit[0].event.text()
    assert fight.grid.rows == ("..^^^..",)


def test_oil_that_starts_beside_flames_catches_within_a_turn():
    fight = staged("A.^%%.%a", A={}, a={})
    while fight.turn < 1:
        fight.do(Wait())
    assert fight.grid.rows == ("..^^^.%.",)

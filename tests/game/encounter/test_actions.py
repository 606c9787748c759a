import pytest

from scathe import Armour, Burning, Dead, Health, ScatheError, Ward, Wound
from scathe.game.encounter import (
    Extinguish,
    Move,
    Repair,
    SetHitPoints,
    Strike,
    TakeOff,
    Treat,
    Use,
    Wait,
    Wear,
)
from tests.game.encounter.stage import act, kinds, staged, story, until


def hp(fight, id):
    return fight.get(id, Health).hp


def goes(fight, count):
    """How many goes each fighter has, when both keep attacking."""
    taken = {1: 0, 2: 0}
    for _ in range(count):
        taken[fight.current.id] += 1
        fight.do(Strike(3 - fight.current.id))
    return taken


def harmless(**changes):
    return {"changes": {"damage": "0 slashing", **changes}}


def test_twice_the_speed_gives_twice_the_goes():
    assert goes(staged("Aa", rules="plain", A=harmless(speed=200), a=harmless()), 30) == {1: 20, 2: 10}


def test_a_piercing_attack_costs_three_points_of_four():
    assert goes(staged("Aa", A=harmless(damage="0 piercing"), a=harmless()), 28) == {1: 16, 2: 12}


def test_chill_puts_the_next_go_later():
    fight = until(staged("Aa", A={"chill": 2}, a={}), 1)
    ours = [turn for fighter, turn in fight.order(6) if fighter.id == 1]
    assert ours[1] - ours[0] == pytest.approx(1.25)


def test_the_coming_order_is_what_then_happens():
    fight = staged("Aa", rules="plain", A=harmless(speed=130), a=harmless())
    for fighter, turn in fight.order(12):
        assert (fight.current, fight.turn) == (fighter, turn)
        fight.do(Strike(3 - fighter.id))


@pytest.mark.parametrize("seed", range(4))
def test_a_one_turn_paralysis_costs_exactly_one_go(seed):
    fight = staged("Aa", seed=seed, A={"changes": {"damage": "0 magic for 1 turn inflicts paralysed"}}, a={})
    act(fight, 1, Strike(2), attack=[10])
    until(fight, 2)
    assert kinds(fight.log).count("Skipped") == 1


def test_a_move_goes_four_steps_at_most_and_costs_a_point_each():
    fight = until(staged("A.......a", A={}, a={}), 1)
    start = fight.turn
    assert len(fight.path((7, 0))) == 7
    assert act(fight, 1, Move((7, 0)))[0].path == ((0, 0), (1, 0), (2, 0), (3, 0), (4, 0))
    act(fight, 1, Move((5, 0)))
    assert until(fight, 1).turn - start == pytest.approx(1.25)


def test_a_mode_picks_the_damage():
    fight = staged("Aa", A={"changes": {"weapon": "sword"}}, a={})
    assert act(fight, 1, Strike(2, "Sword", "STAB"), attack=[10], damage=[4])[0].types[0] == "piercing"
    assert hp(fight, 2) == 195


def test_a_called_shot_makes_that_part_bleed_and_treatment_stops_it():
    fight = staged("Aa", A={}, a={})
    act(fight, 1, Strike(2, aim="left leg"), attack=[15])
    assert [(one.part, one.mark) for one in fight.get(2, Wound).injuries] == [("left leg", "bleeding")]
    act(fight, 2, Treat(2))
    assert fight.get(2, Wound) is None


def test_missiles_run_out_and_then_the_hands_are_bare():
    fight = staged("A..a", A={"changes": {"weapon": "throwing axe", "might": 3}}, a={})
    for _ in range(2):
        assert kinds(act(fight, 1, Strike(2)))[0] == "Used"
    assert until(fight, 1).why_not(Strike(2)) == "throwing axe is used up"
    act(fight, 1, Move((2, 0)))
    assert act(fight, 1, Strike(2, "bare hands"), attack=[10])[0].dealt == 3


def test_a_ward_takes_its_level_off_a_spell():
    fight = staged("A..a", A={"changes": {"spells": ["magic dart"]}}, a={"changes": {"aids": ["shield"]}})
    act(fight, 2, Use(2, "shield"))
    act(fight, 1, Strike(2, "magic dart"), attack=[1], damage=[4])
    assert (hp(fight, 2), fight.get(2, Ward)) == (198, None)


def test_only_magic_rescues_the_dying():
    fight = staged("AB..a", A={"changes": {"aids": ["potion", "healing touch"]}}, B={"hp_left": 0}, a={})
    assert until(fight, 1).why_not(Use(2, "potion")) == "only a spell or a magic item heals the dying"
    act(fight, 1, Use(2, "healing touch"))
    assert (fight.fighter(2).state, hp(fight, 2), fight.uses_left(1, "healing touch")) == ("standing", 14, 2)


def test_the_dying_are_dead_after_eighteen_turns():
    fight = staged("AB..a", A={}, B={"hp_left": 0}, a={})
    while fight.fighter(2).state == "dying":
        fight.do(Wait())
    assert [entry.turn for entry in fight.log if kinds([entry]) == ["Died"]] == [18]


def test_one_who_is_raised_under_someones_feet_steps_aside():
    fight = staged("AB..a", A={"changes": {"aids": ["raise dead"]}}, B={}, a={})
    fight.do(SetHitPoints(2, 0))
    act(fight, 1, Move((1, 0)))
    act(fight, 1, Use(2, "raise dead"))
    assert (fight.fighter(2).state, hp(fight, 2), fight.fighter(2).at) == ("standing", 1, (2, 0))


def test_putting_a_fire_out_can_fail():
    fight = staged("AB.a", A={}, B={"statuses": {"burning": 9}}, a={})
    assert "KeptBurning" in kinds(act(fight, 1, Extinguish(2), ignite=[1]))
    act(fight, 1, Extinguish(2), ignite=[2])
    assert fight.get(2, Burning) is None


def smithy():
    fight = staged(".AB.a", A="smith", B={"changes": {"armour": "chain"}, "armour_left": 1}, a={})
    act(fight, 1, Repair(2))
    return fight


def test_a_repair_takes_its_time():
    fight = smithy()
    for _ in range(8):
        assert fight.get(2, Armour).points == 1
        act(fight, 1, Wait())
    assert fight.get(2, Armour).points == 4


@pytest.mark.parametrize(("who", "to"), [(1, (0, 0)), (2, (3, 0))])
def test_a_repair_stops_when_either_walks_off(who, to):
    fight = smithy()
    assert "RepairStopped" in kinds(act(fight, who, Move(to)))
    for _ in range(10):
        act(fight, 1, Wait())
    assert fight.get(2, Armour).points == 1


def test_a_suit_keeps_its_damage_in_the_pack():
    fight = staged("A.a", A={"kind": "knight", "armour_left": 2}, a={})
    act(fight, 1, TakeOff(0))
    act(fight, 1, Wear(0))
    assert fight.get(1, Armour).points == 12
    assert [(piece.kind, piece.points) for piece in fight.fighter(1).pack] == [("plate", 2)]


@pytest.mark.parametrize(
    ("command", "rules", "why"),
    [
        (Strike(3), "standard", "the goblin is out of reach"),
        (Strike(3, "bow"), "standard", "the goblin is out of sight"),
        (Strike(1), "standard", "choose someone else"),
        (Strike(9), "standard", "there is no fighter 9"),
        (Strike(2, "swrd"), "standard", "did you mean 'sword'?"),
        (Strike(2, aim="hed"), "standard", "did you mean 'head'?"),
        (Strike(2, aim="head"), "plain", "the called_shot rule is off"),
        (Strike(2, mode="stab"), "plain", "the weapon_modes rule is off"),
        (Use(1, "potion"), "standard", "the knight is unhurt"),
        (Treat(1), "standard", "there is no injury to treat"),
        (Extinguish(2), "standard", "the dummy is not burning"),
        (Repair(1), "standard", "there is nothing to mend"),
        (Wear(-1), "standard", "no such piece"),
        (TakeOff(1), "standard", "no such piece"),
        (Move((1, 0)), "standard", "the dummy is in the way"),
        (Move((2, 0)), "standard", "a wall is in the way"),
        (Move((3, 0)), "standard", "there is no way there"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(command, rules, why):
    knight = {"kind": "knight", "changes": {"sidearms": ["bow"]}}
    fight = until(staged("Aa#.g", rules=rules, A=knight, a={}, g="goblin"), 1)
    before = story(fight), fight.combat.save(), len(fight.history)
    assert why in fight.why_not(command)
    with pytest.raises(ScatheError) as error:
        fight.do(command)
    assert why in str(error.value)
    assert (story(fight), fight.combat.save(), len(fight.history)) == before


@pytest.mark.parametrize("command", ["wait", None, Move("north"), Strike("troll")])
def test_what_is_no_command_is_refused(command):
    with pytest.raises(ScatheError):
        staged("Aa", A={}, a={}).do(command)


def test_the_options_list_what_is_open_and_what_is_not():
    fight = until(staged("Aa", A="knight", a={}), 1)
    open_now = [option.label for option in fight.options(2) if not option.why_not]
    assert open_now == ["sword: cut", "sword: stab", "torch", "put on chain armour", "take off plate armour", "wait"]


def test_the_odds_of_a_strike_can_be_asked_for():
    fight = until(staged("Aa", rules="plain", A={}, a={}), 1)
    assert float(fight.question(Strike(2), 1).answer()[fight.entity(2)].odds.mean) == pytest.approx(5 * 0.95)


def paced(speed, turns):
    rules = {"extends": "plain", "statuses": {"paced": {"speed": speed, "turns": turns}}}
    return {"rules": None, "tables": {"rules": rules}}


@pytest.mark.parametrize(("speed", "times"), [(-50, 2), (100, 0.5)])
def test_a_change_of_speed_moves_the_go_that_is_coming(speed, times):
    fight = staged("Aa", **paced(speed, 9), A=harmless(damage="0 magic inflicts paced"), a=harmless())
    act(fight, 2, Strike(1))
    now = until(fight, 1).state.now
    left = fight.fighter(2).ready - now
    act(fight, 1, Strike(2), attack=[10])
    assert until(fight, 2).state.now - now == pytest.approx(left * times, abs=1)


def test_a_go_comes_sooner_when_a_slowness_ends_on_the_way():
    fight = staged("Aa", **paced(-50, 1), A=harmless() | {"statuses": {"paced": 1}}, a=harmless())
    start = until(fight, 1).turn
    fight.do(Strike(2))
    assert until(fight, 1).turn - start == pytest.approx(1.5)


def test_a_wait_takes_one_turn_whatever_happens_to_the_speed():
    fight = staged("Aa", **paced(-50, 9), A=harmless(damage="0 magic inflicts paced"), a=harmless())
    start = until(fight, 2).turn
    fight.do(Wait())
    act(fight, 1, Strike(2), attack=[10])
    assert until(fight, 2).turn - start == pytest.approx(1)


def test_time_is_counted_for_a_corpse_until_it_is_too_late_to_raise_it():
    fight = staged("AB.#.a", A="cleric", B={}, a={})
    fight.do(SetHitPoints(2, 0))
    while fight.turn < 3:
        fight.do(Wait())
    assert fight.get(2, Dead).elapsed == 3 * fight.engine.context.turn
    assert until(fight, 1).why_not(Use(2, "raise dead")) == ""
    while fight.turn < 62:
        fight.do(Wait())
    assert until(fight, 1).why_not(Use(2, "raise dead"))

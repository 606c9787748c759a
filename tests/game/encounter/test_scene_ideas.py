"""In each scene with a player, play that uses the scene's idea beats always attacking the nearest enemy.

An idea is a few lines that sometimes choose another command. The rest of the time it plays like `nearest`.
"""

import pytest

from scathe import Armour
from scathe.game.encounter import Encounter, Kindle, Move, Strike, Use, Wait, Wear, distance, load_scene, scenarios
from scathe.game.encounter.kit import kit_of
from scathe.game.lab import simulate
from tests.game.encounter.stage import kinds

SEEDS = 20


def enemies(fight, me):
    return sorted((one for one in fight.standing if one.side != me.side), key=lambda one: distance(me.at, one.at))


def allowed(fight, *commands):
    return next((command for command in commands if not fight.why_not(command)), None)


def go_and(fight, command, cell, reach=1):
    way = fight.approach(cell, reach)
    return allowed(fight, command, *(Move(step) for step in way[-1:]))


def nearest(fight, me):
    """With the first weapon that is not used up."""
    foe = enemies(fight, me)[0]
    arm = next(arm for arm in kit_of(fight.creature(me.id)).arms.values() if fight.uses_left(me.id, arm.name) != 0)
    return go_and(fight, Strike(foe.id, arm.name), foe.at, arm.range)


def opening(fight, me):
    if (foe := enemies(fight, me)[0]).kind == "fire imp":
        return allowed(fight, Strike(foe.id, "frost blade"))
    return None


def duel(fight, me):
    (orc,) = enemies(fight, me)
    x, y = orc.at
    sides = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    terrain = fight.grid.terrain
    spots = [(a, b) for a, b in sides if terrain((a, b)) == "floor" and terrain((2 * x - a, 2 * y - b)) == "pit"]
    if terrain(orc.at) == "pit":
        return allowed(fight, Strike(orc.id)) or Wait()
    if me.at in spots:
        return Strike(orc.id, "shield bash")
    return allowed(fight, *(Move(spot) for spot in sorted(spots, key=lambda spot: distance(me.at, spot))))


def ambush(fight, me):
    ahead = me.at[0] + 1, me.at[1]
    if (terrain := fight.grid.terrain(ahead)) in ("oil", "flames"):
        return Kindle(ahead, "torch") if terrain == "oil" else Wait()
    return Move(ahead) if me.at[0] < 4 else None


def corrosion(fight, me):
    armour, smith = fight.get(me.id, Armour), fight.fighter(2)
    if enemies(fight, me)[0].lurks and armour.points < armour.max_points and smith.state == "standing":
        return Wait()
    return None


def flood(fight, me):
    goblins = [one for one in enemies(fight, me) if one.kind == "goblin"]
    wading = [one for one in goblins if fight.grid.terrain(one.at) == "water"]
    if fight.uses_left(me.id, "thunderbolt") and len(wading) >= len(goblins) - 1:
        return allowed(fight, *(Strike(one.id) for one in wading)) or Wait()
    return allowed(fight, Strike(enemies(fight, me)[0].id, "staff")) or Wait()


def boss(fight, me):
    return allowed(fight, Wear(0))


def rescue(fight, me):
    if (knight := fight.fighter(3)).state == "dying":
        return go_and(fight, Use(knight.id, "healing touch"), knight.at)
    return None


def lair(fight, me):
    (dragon,) = enemies(fight, me)
    behind = dragon.at[0] + 1, dragon.at[1]
    return allowed(fight, Move(behind)) if me.at[0] <= dragon.at[0] else None


IDEAS = {idea.__name__: idea for idea in (opening, duel, ambush, corrosion, flood, boss, rescue, lair)}


def played(name, idea=lambda fight, me: None, seeds=SEEDS):
    scene = load_scene(name)
    for seed in range(seeds):
        fight = Encounter(scene, seed=seed, private=True, history=False)
        while me := fight.current:
            if me.player and fight.action_points(me):
                fight.play(idea(fight, me) or nearest(fight, me) or Wait(), auto=True)
            else:
                fight.step()
        yield fight


def wins(name, *idea, **seeds):
    return sum(fight.outcome.winner == fight.scene.sides[0] for fight in played(name, *idea, **seeds))


@pytest.mark.parametrize(
    "name", [name for name in scenarios() if any(one.player for one in load_scene(name).placements)]
)
def test_the_idea_wins_clearly_more_often(name):
    assert wins(name, IDEAS[name]) - wins(name) >= SEEDS / 4


def test_one_who_marches_into_the_ambush_is_set_alight_in_the_oil():
    def burns(fight):
        events = [entry.event for entry in fight.log]
        return {"OilLit", "Kindled"} & set(kinds(events)) and any(
            getattr(one, "status", "") == "burning" for one in events
        )

    assert sum(bool(burns(fight)) for fight in played("ambush")) > 0.7 * SEEDS


def test_the_rescue_is_lost_if_the_knight_dies():
    fight = Encounter("rescue", seed=1, private=True)
    while fight.current:
        fight.play(Wait(), auto=True)
    assert (fight.outcome.winner, fight.fighter(3).state, round(fight.outcome.turns)) == ("undead", "dead", 6)


def test_under_rules_with_no_dying_the_rescue_is_a_plain_fight():
    fight = Encounter(load_scene("rescue", rules="plain"), seed=1, private=True)
    assert fight.outcome is None and fight.goals() == []


def test_the_battle_is_fifty_a_side_and_its_ranks_are_packed_enough_for_fireballs():
    scene = load_scene("battle")
    report = simulate(scene, 1)
    assert [len(scene.chosen(side)) for side in scene.sides] == [50, 50]
    assert sum(report.wins[side].count for side in scene.sides) == 1
    assert report.sides["crown"].fighters["mage"].enemies_caught["fireball"] > 1

"""Makes docs/arena.png from real play: `python -m tests.game.arena.pictures`."""

import os
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame
from PIL import Image

from scathe.game.encounter import Encounter, Strike, distance
from tests.game.arena.player import Player

DOCS = Path(__file__).parents[3] / "docs"
GOES = 3


def nearest_enemy(fight):
    hero = fight.current
    return min((one for one in fight.standing if one.side != hero.side), key=lambda one: distance(one.at, hero.at))


def best_target(fight):
    """The enemy next to the player against whom the chart of odds has the most bars."""
    hero = fight.current
    near = (one for one in fight.standing if one.side != hero.side and distance(one.at, hero.at) == 1)
    return max(
        near,
        key=lambda one: len(fight.combat.attack_odds(fight.entity(hero.id), fight.entity(one.id)).hp_lost),
        default=None,
    )


def lively_seed():
    """The first in which a few attacks on the nearest enemy show fire, frost and a wound, with an enemy in reach."""
    for seed in range(1, 5000):
        fight, goes = Encounter(seed=seed, private=True, history=False), 0
        while fight.current and (goes < GOES or not fight.current.player):
            if not fight.current.player:
                fight.step()
            elif fight.why_not(strike := Strike(nearest_enemy(fight).id)):
                break
            else:
                goes += bool(fight.do(strike))
        else:
            looks = [fight.look(one.id) for one in fight.standing]
            burning = any("burning" in look.statuses and not look.chill for look in looks)
            marked = burning and any(look.chill for look in looks) and any(look.injuries for look in looks)
            if fight.current and marked and len(looks) > 5 and best_target(fight):
                return seed
    raise SystemExit("no seed of the opening scene shows fire, frost and a wound")


def picture(player):
    surface = player.canvas.surface
    return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


def still(seed):
    player = Player(seed=seed, size=(1280, 800))
    for _ in range(GOES):
        player.await_go()
        player.click(nearest_enemy(player.fight).id)
    player.await_go()
    player.press("o")
    player.hover(best_target(player.fight).id)
    picture(player).save(DOCS / "arena.png", optimize=True)
    player.arena.close()


if __name__ == "__main__":
    still(lively_seed())

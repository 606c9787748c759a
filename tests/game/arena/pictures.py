"""Makes docs/arena.png and docs/arena.gif from real play: `python -m tests.game.arena.pictures`."""

import os
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame
from PIL import Image, ImageDraw

from scathe.game.encounter import Encounter, Strike, distance
from tests.game.arena.player import Player

DOCS = Path(__file__).parents[3] / "docs"
FRAME_SECONDS = 0.07
GOES = 3


def nearest_enemy(fight):
    hero = fight.current
    return min((one for one in fight.standing if one.side != hero.side), key=lambda one: distance(one.at, hero.at))


def sturdiest_neighbour(fight):
    hero = fight.current
    near = (one for one in fight.standing if one.side != hero.side and distance(one.at, hero.at) == 1)
    return max((fight.look(one.id) for one in near), key=lambda look: look.hp, default=None)


def lively_seed():
    """The first in which a few attacks on the nearest enemy show fire, frost and a wound, with a foe at actions."""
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
            if fight.current and marked and len(looks) > 5 and (foe := sturdiest_neighbour(fight)) and foe.hp > 15:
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
    player.hover(sturdiest_neighbour(player.fight).id)
    picture(player).save(DOCS / "arena.png", optimize=True)
    player.arena.close()


class Film:
    def __init__(self, player):
        self.player, self.frames, self.mouse = player, [], pygame.Vector2(400, 440)

    def roll(self, seconds):
        for _ in range(max(1, round(seconds / FRAME_SECONDS))):
            self.player.frame(FRAME_SECONDS)
            self.frames.append(frame := picture(self.player))
            pointer = [tuple(self.mouse + corner) for corner in ((0, 0), (0, 16), (4, 12), (11, 11))]
            ImageDraw.Draw(frame).polygon(pointer, "white", "black")

    def click(self, at, linger):
        start = self.mouse
        for step in range(1, 6):
            self.mouse = start.lerp(at, step / 5)
            self.player.send(pygame.MOUSEMOTION, pos=tuple(map(round, self.mouse)), buttons=(0, 0, 0))
            self.roll(FRAME_SECONDS)
        self.roll(linger)
        self.player.click_at(at)

    def until_the_go(self):
        while not self.player.arena.your_go:
            self.roll(FRAME_SECONDS)
        self.roll(0.6)

    def save(self, path):
        """With one palette and no dither, a frame stores only what changed."""
        samples = self.frames[::12]
        width, height = samples[0].size
        sheet = Image.new("RGB", (width, height * len(samples)))
        for row, frame in enumerate(samples):
            sheet.paste(frame, (0, row * height))
        palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=round(FRAME_SECONDS * 1000), loop=0, optimize=True)


def animation(seed):
    player = Player(seed=seed)
    film = Film(player)
    for _ in range(GOES):
        film.until_the_go()
        x, y = player.spot(nearest_enemy(player.fight).id)
        film.click((x + 6, y + 6), 1.2)
    film.until_the_go()
    hits = [one for one in player.canvas.written if " hit" in one.text and player.window.layout.log.contains(one.rect)]
    film.click(hits[-1].rect.center, 0.3)
    film.roll(3)
    film.save(DOCS / "arena.gif")
    player.arena.close()


def main():
    seed = lively_seed()
    still(seed)
    animation(seed)
    for name in ("arena.png", "arena.gif"):
        print(f"docs/{name}: {(DOCS / name).stat().st_size / 1000:.0f} kB, from seed {seed}")


if __name__ == "__main__":
    main()

"""What a frame of the arena costs at 1920 by 1080: `python -m tests.benchmarks.frames`."""

import itertools
import os
import statistics
import time

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

from scathe.game.arena.fight.live import LiveFight, Origin
from scathe.game.arena.launch import loop
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.window import Window
from scathe.game.encounter import Control, Moved, Paint

SIZE = (1920, 1080)


def timed(callback):
    start = time.process_time()
    callback()
    return time.process_time() - start


def battle(window, frames):
    """The whole of each frame as the battle plays: events, the AI's goes, animation, drawing and the flip."""
    screen = window.canvas.surface
    picture = screen.copy()
    costs, blits = [], []
    while len(costs) < frames and not window.arena.over:
        costs.append(timed(window.frame))
        blits.append(timed(lambda: screen.blit(picture, (0, 0))))
    return costs, statistics.median(blits)


def logs(window, frames):
    """The same paused frame, with every panel drawn, under two logs of real events, which end in the same 100 lines."""
    arena = window.arena
    arena.paused = True
    arena.refresh()
    told = [entry for entry in arena.fight.log if not isinstance(entry.event, Moved)]
    long = list(itertools.islice(itertools.cycle(told), 10_000))
    costs = {100: [], 10_000: []}
    for _ in range(10):
        for lines, taken in costs.items():
            arena.log.reset(long[-lines:])
            taken += [timed(window.draw) for _ in range(frames // 10)]
    return {lines: statistics.median(taken) for lines, taken in costs.items()}


def cpu_of_a_second(window):
    """The CPU time that the arena's own loop takes in each second of real time."""
    window.arena.running, end = True, time.perf_counter() + 2
    frame, start = window.frame, time.process_time()

    def timed_frame(seconds):
        window.arena.running = time.perf_counter() < end
        return frame(seconds)

    window.frame = timed_frame
    loop(window)
    window.frame = frame
    return (time.process_time() - start) / 2


def pointing(window):
    """Frames at the player's go, with intents on, while Tab visits 20 targets and rests on each for half a second.

    Returns the cost of each frame, and of the forecasts in each.
    """
    window.arena.shows_intents, frames, forecasts = True, [], []
    forecast = window._forecast
    window._forecast = lambda: forecasts.append(timed(forecast))
    for _ in range(20):
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_TAB, mod=0, unicode="", scancode=0))
        frames += [timed(window.frame) for _ in range(30)]
    return frames, forecasts


def at_the_players_go(scene):
    arena = Arena(LiveFight.open(Origin(scene), seed=1))
    arena.do(Control(1))
    while not arena.your_go:
        arena.step()
    # Flames flicker, which is the most that a waiting window does.
    arena.do(Paint(next(cell for cell in arena.fight.grid.open if not arena.fight.at(cell)), "flames"))
    arena.update(10)
    return Window(arena, SIZE)


def forecasts_and_waiting(blit):
    window = Window(Arena(LiveFight.open(Origin("battle"), seed=1), auto=True), SIZE)
    window.frame(1)
    busy = cpu_of_a_second(window)
    window.arena.close()
    for scene in "opening", "lair", "battle":
        window = at_the_players_go(scene)
        waiting, (frames, forecasts) = cpu_of_a_second(window), pointing(window)
        window.arena.close()
        print(f"{scene}: waiting takes {waiting / busy:.3f} of the battle's CPU")
        print(f"  pointing: {statistics.mean(frames) / blit:.1f} blits; the longest frame {max(frames) * 1000:.0f} ms")
        print(f"  the most that forecasts took of one frame: {max(forecasts) * 1000:.0f} ms")


def main(frames=1800):
    window = Window(Arena(LiveFight.open(Origin("battle"), seed=1), auto=True), SIZE)
    try:
        costs, blit = battle(window, frames)
        fight = window.arena.fight
        print(
            f"pygame{'-ce' * hasattr(pygame, 'IS_CE')} {pygame.__version__}, video driver {pygame.display.get_driver()}"
        )
        print(f"one full-window blit: {blit * 1000:.2f} ms")
        print(f"the battle of 100, {len(costs)} frames and {len(fight.history) - 1} goes:")
        slow = sorted(costs)[len(costs) * 99 // 100]
        for name, cost in (
            ("mean", statistics.mean(costs)),
            ("median", statistics.median(costs)),
            ("99th centile", slow),
        ):
            print(f"  {name:12} {cost * 1000:6.2f} ms  {cost / blit:5.1f} blits")
        short, long = logs(window, frames // 3).values()
        print(f"a frame with a log of 100 lines: {short * 1000:.2f} ms")
        print(f"with 10,000 lines: {long * 1000:.2f} ms, {long / short:.2f} times that")
    finally:
        window.arena.close()
    forecasts_and_waiting(blit)
    pygame.display.quit()


if __name__ == "__main__":
    main()

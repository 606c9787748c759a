"""Big fights: an open room at two sizes, and a maze of one corridor. Times are CPU time."""

import time
from pathlib import Path

from scathe.game.encounter import MAX_SIZE, Encounter, load_scene
from scathe.game.encounter.scenes.scenario import read_scenario


def maze(each, size=MAX_SIZE):
    """One corridor that winds to and fro, with so many goblins at each end."""
    corridor = []
    for y in range(0, size, 2):
        row = [(x, y) for x in range(size)][:: -1 if y % 4 else 1]
        corridor += row + [(row[-1][0], y + 1)] * (y + 2 < size)
    floor = set(corridor)
    rows = ["".join("." if (x, y) in floor else "#" for x in range(size)) for y in range(size)]
    ends = {"north": corridor[:each], "south": corridor[-each:]}
    fighters = [{"kind": "goblin", "side": side, "at": list(at)} for side, cells in ends.items() for at in cells]
    return read_scenario({"map": "\n".join(rows), "fighters": fighters}, Path("maze.toml"))


def timed(scene, seed=1):
    start, goes = time.process_time(), 0
    fight = Encounter(scene, seed=seed, private=True, history=False)
    while fight.current:
        fight.step()
        goes += 1
    return time.process_time() - start, goes, fight.outcome


def main():
    rooms = [load_scene(f"{each} goblins v {each} goblins") for each in (25, 250)]
    timed(rooms[0])  # so that neither pays for the AI's trials
    (small, few, _), (big, many, _) = (timed(room) for room in rooms)
    print(f"{'an open room, 50 fighters':50}{small:8.2f} s {few:8,} goes")
    print(f"{'an open room, 500 fighters':50}{big:8.2f} s {many:8,} goes")
    print(f"{'500 over 50':50}{big / small:8.1f}   and for each go {big / many / (small / few):.2f}")
    for each in (10, 250):
        seconds, goes, outcome = timed(maze(each))
        print(f"{f'the maze, {each} a side':50}{seconds:8.2f} s {goes:8,} goes, won by {outcome.winner}")


if __name__ == "__main__":
    main()

"""Four rules of a game's own, each one step of a hit. Run it to see them in the explanations."""

from dataclasses import dataclass

import esper

from scathe import Combat, Health, Hit


def deep_cuts(hit: Hit) -> None:
    """Five or more slashing leaves a bleeding injury."""
    if hit.amount("slashing") >= 5:
        hit.afflict("bleeding")


@dataclass
class Shield:
    points: float


def shield(hit: Hit) -> None:
    """Soaks damage up until it is spent. It comes through `hit.edit`, so that asking for odds does not drain it."""
    if (held := hit.edit(Shield)) and held.points:
        held.points -= hit.reduce(held.points, f"a shield of {held.points} absorbs it")


def invincibility(hit: Hit) -> None:
    """After a hit, nothing lands for half a second."""
    if hit.has("invincible"):
        hit.cancel("it is invincible")
    elif hit.amount():
        hit.add_modifier("invincible", seconds=0.5)


@dataclass
class Team:
    name: str


def friendly_fire(hit: Hit) -> None:
    """No harm comes from one's own side."""
    if (team := hit.read(Team)) and team == hit.read_source(Team):
        hit.cancel(f"both are on the {team.name} team")


def plug_in(combat: Combat) -> None:
    combat.steps.insert("friendly fire", friendly_fire, before="to_hit")
    combat.steps.insert("invincibility", invincibility, before="reflection")
    combat.steps.insert("shield", shield, after="resistance", ticks=True)
    combat.steps.insert("deep cuts", deep_cuts, after="hit_points")


def main() -> None:
    combat = Combat(seed=1)
    plug_in(combat)
    knight = esper.create_entity(Health(30), Shield(4), Team("red"))
    squire = esper.create_entity(Health(10), Team("red"))
    bandit = esper.create_entity(Health(10), Team("blue"))
    for source in (squire, bandit, bandit):
        print(combat.hit(knight, "9 slashing", source=source).explain(), end="\n\n")


if __name__ == "__main__":
    main()

"""A real-time pygame loop: Scathe's four systems run in `esper.process(dt)`, beside the game's own.

python examples/realtime.py
Arrow keys move, F casts fire at the nearest slime, C casts cold, Esc quits.
"""

import random
from collections import deque
from dataclasses import dataclass

import esper
import pygame

from scathe import Attack, Burning, Chilled, Combat, Damage, Died, Flammable, Health, Narrator, Weapon

SIZE = 640, 480
SPELLS = {pygame.K_f: Damage("2d6+6", "fire"), pygame.K_c: Damage("1d6+9", "cold")}


@dataclass
class Body:
    at: pygame.Vector2
    pace: float
    cooldown: float = 0


class Game(esper.Processor):
    def __init__(self, seed: int | None = None) -> None:
        self.combat = Combat(seed=seed, seconds_per_turn=1)
        self.combat.install(clock="dt")
        esper.add_processor(self, priority=1)
        self.chance, self.kills = random.Random(seed), 0
        self.log: deque[str] = deque(maxlen=5)
        self.heading = pygame.Vector2()
        self.body = Body(pygame.Vector2(SIZE) / 2, 160)
        self.player = esper.create_entity(self.body, Health(40))
        self.narrator = Narrator(you=self.player, name=lambda entity: "a slime")

    def slimes(self) -> list[tuple[int, Body]]:
        return [(entity, body) for entity, body in esper.get_component(Body) if entity != self.player]

    def cast(self, spell: Damage) -> None:
        if self.body.cooldown <= 0 and self.combat.can_act(self.player) and self.slimes():
            target, _ = min(self.slimes(), key=lambda slime: slime[1].at.distance_to(self.body.at))
            self.combat.queue(target, spell, source=self.player, spell=True)
            self.body.cooldown = 0.5

    def process(self, dt: float) -> None:
        if len(self.slimes()) < 3 + self.kills // 3:
            at = self.body.at + pygame.Vector2(260, 0).rotate(self.chance.uniform(0, 360))
            esper.create_entity(Body(at, 60), Health(30), Flammable(15), Weapon("1d4 acid"))
        for entity, body in esper.get_component(Body):
            body.cooldown -= dt
            way = self.heading if entity == self.player else self.body.at - body.at
            if way.length() > (0 if entity == self.player else 28):
                body.at += way.normalize() * body.pace * self.combat.speed(entity) * dt
            elif entity != self.player and body.cooldown <= 0 and self.combat.can_act(self.player):
                esper.add_component(entity, Attack(self.player))
                body.cooldown = 1
        self.body.at.update(min(max(self.body.at.x, 0), SIZE[0]), min(max(self.body.at.y, 0), SIZE[1]))

    def frame(self, dt: float) -> None:
        esper.process(dt)
        events = self.combat.drain()
        self.log += self.narrator.lines(events)
        for event in events:
            if isinstance(event, Died) and event.target != self.player:
                self.kills += 1
                esper.delete_entity(event.target, immediate=True)

    def draw(self, screen: pygame.Surface, font: pygame.font.Font) -> None:
        screen.fill("#15171c")
        for entity, (body, health) in esper.get_components(Body, Health):
            colour = "white" if entity == self.player else "seagreen"
            for status, tint in ((Chilled, "lightskyblue"), (Burning, "darkorange")):
                colour = tint if esper.has_component(entity, status) else colour
            pygame.draw.circle(screen, colour, body.at, 14)
            pygame.draw.rect(screen, "red3", (body.at.x - 14, body.at.y - 22, 28 * health.hp // health.max_hp, 4))
        keys = "Arrows move, F fire, C cold" if self.combat.can_act(self.player) else "Game over. Esc quits"
        screen.blit(font.render(f"{keys}.  Kills: {self.kills}", True, "white"), (8, 8))
        for row, line in enumerate(self.log):
            screen.blit(font.render(line, True, "gray70"), (8, SIZE[1] - 105 + 20 * row))


def main() -> None:
    pygame.display.init()
    pygame.font.init()
    screen, font, clock, game = pygame.display.set_mode(SIZE), pygame.font.Font(None, 22), pygame.time.Clock(), Game()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                pygame.quit()
                return
            if event.type == pygame.KEYDOWN and event.key in SPELLS:
                game.cast(SPELLS[event.key])
        held = pygame.key.get_pressed()
        game.heading.update(held[pygame.K_RIGHT] - held[pygame.K_LEFT], held[pygame.K_DOWN] - held[pygame.K_UP])
        game.frame(min(clock.tick(60) / 1000, 0.1))
        game.draw(screen, font)
        pygame.display.flip()


if __name__ == "__main__":
    main()

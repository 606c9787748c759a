"""Someone at the window, who only posts events and reads what is drawn."""

import time

import pygame
from pygame.event import Event, post

from scathe.game.arena.fight.live import LiveFight, Origin
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.window import Window

_KEYS = {"enter": pygame.K_RETURN, "esc": pygame.K_ESCAPE}
_TEXT = {"space": " ", "[5]": "5"}
_MODS = {"shift": pygame.KMOD_LSHIFT, "ctrl": pygame.KMOD_LCTRL}


class Player:
    patient = True

    def __init__(self, source="opening", *, seed=1, size=(1024, 640), auto=False, setup=None, **files):
        self.arena = Arena(LiveFight.open(Origin(source, **files), seed, setup), auto=auto, setup=setup)
        self.window = Window(self.arena, size)
        self.canvas = self.window.canvas
        pygame.event.clear()

    @property
    def fight(self):
        return self.arena.fight

    def send(self, kind, **fields):
        post(Event(kind, **fields))
        self.frame(0)

    def frame(self, seconds):
        """A patient player then waits for every forecast that the frame asked for."""
        self.window.frame(seconds)
        while self.patient and self.arena.forecaster.busy:
            self.arena.forecaster.work()
            if not self.arena.forecaster.busy:
                self.window.draw()

    def press(self, *keys):
        for key in keys:
            mod, _, name = key.partition("+") if key.partition("+")[0] in _MODS else ("", "", key)
            code = _KEYS.get(name) or pygame.key.key_code(name)
            self.strike_key(code, "" if mod == "ctrl" else _TEXT.get(name, name * (len(name) == 1)), _MODS.get(mod, 0))

    def strike_key(self, key, text, mod=0, scancode=0):
        """As a real key does, it sends its text too."""
        post(Event(pygame.KEYDOWN, key=key, mod=mod, unicode=text, scancode=scancode))
        if text:
            post(Event(pygame.TEXTINPUT, text=text))
        self.frame(0)

    def type(self, text):
        self.send(pygame.TEXTINPUT, text=text)
        self.press("enter")

    def spot(self, where):
        """Of a button's label, a fighter's id or a cell."""
        if isinstance(where, str):
            return self.canvas.buttons[where].center
        return self.window.board.rect(self.fight.fighter(where).at if isinstance(where, int) else where).center

    def hover(self, where, held=False):
        self.send(pygame.MOUSEMOTION, pos=self.spot(where), rel=(0, 0), buttons=(held, 0, 0))

    def click(self, *places, button=1):
        for where in places:
            self.click_at(self.spot(where), button)

    def click_at(self, point, button=1):
        post(Event(pygame.MOUSEBUTTONDOWN, pos=point, button=button))
        self.send(pygame.MOUSEBUTTONUP, pos=point, button=button)

    def choose(self, *labels):
        """Menu items, by the arrow keys."""
        for label in labels:
            self.press("home", *["down"] * [item.label for item in self.arena.dialog.items].index(label), "enter")

    def wait(self, seconds):
        for _ in range(round(seconds * 10) - 1):
            self.arena.update(0.1)
        self.frame(0.1)

    def await_win_rates(self):
        while self.arena.win_rates.running:
            time.sleep(0.02)
            self.arena.win_rates.poll()
        self.frame(0)

    def await_go(self):
        """Until the player's go or the end, and the last animation."""
        for _ in range(5000):
            if self.arena.over or self.arena.your_go:
                return self.wait(3)
            self.arena.update(0.1)
        raise AssertionError("the go never came")

    @property
    def screen(self):
        return " ".join(one.text for one in self.canvas.written if one.text)

    @property
    def said(self):
        return [self.arena.sentence(entry) for entry in self.arena.log.entries]

    @property
    def commands(self):
        return [step.command for step in self.fight.history if not step.auto]

    def flaws(self):
        """Text that is cut short, off the window, or on top of other text."""
        written = [one for one in self.canvas.written if one.text]
        window = self.canvas.surface.get_rect()
        found = [f"cut: {one.text}" for one in written if one.cut or not window.contains(one.rect)]
        for at, one in enumerate(written):
            found += (
                f"{one.text} | {two.text}" for two in written[:at] if one.rect.inflate(0, -2).colliderect(two.rect)
            )
        return found

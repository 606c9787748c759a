"""The two strips above the map: the scene with its menus, and the turn order with the pace."""

from functools import partial

from pygame import Rect

from scathe.game.arena.draw import sprites
from scathe.game.arena.draw.canvas import Canvas, Hotspot
from scathe.game.arena.input import files, menus
from scathe.game.arena.input.controls import Controls
from scathe.game.arena.input.keys import HELP
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.theme import FAINT, GOLD, INK, PANEL, RAISED, SMALL, SOFT, TITLE
from scathe.game.arena.widgets import Button, Sheet
from scathe.systems.log.wording import capital


def draw_header(canvas: Canvas, area: Rect, controls: Controls) -> None:
    arena = controls.arena
    canvas.surface.fill(PANEL, area)
    buttons = [Button("Scenes", "S", partial(menus.scenes, arena), "Choose another scene.")]
    if not arena.replay:
        buttons += [
            Button("Restart", "N", partial(menus.restart, arena), "Start again, with new dice or the same."),
            Button("Edit", "E", controls.edit, "Spawn, change and remove fighters, and paint terrain.", arena.editing),
            Button("Rules", "B", partial(menus.rulebooks, arena), "Switch the rulebook, or toggle a rule."),
            Button("Run 1,000", "M", controls.simulate, "Let the AI fight this set-up 1,000 times, for the win rate."),
        ]
    buttons += [
        Button("File", "F", partial(files.menu, arena, controls.write_gif), "Save, open, watch a replay or quit."),
        Button("Help", "H", partial(arena.show, Sheet("Keys", HELP)), "Every key."),
    ]
    canvas.bind(buttons[-1].callback, "f1", "?")
    x, (title, details) = canvas.px(10), arena.source.heading()
    room = canvas.row(area.inflate(-canvas.px(16), -canvas.px(12)), buttons) - x - canvas.px(12)
    canvas.text(capital(title), (x, area.y + canvas.px(13)), INK, TITLE - 1, room)
    canvas.text(details, (x, area.y + canvas.px(30)), SOFT, SMALL, room)


def draw_order(canvas: Canvas, area: Rect, arena: Arena) -> None:
    buttons = [
        Button("Back" if arena.replay else "Undo", "U", arena.undo, "Take it back, as far as you like."),
        Button("Pause", "P", arena.toggle("paused"), "Hold the fight, or let it go on.", arena.paused),
        Button("Step", ".", arena.single_step, "Pause, and let the AI play one go."),
        Button("", "-", partial(arena.change_speed, -1), "Slower."),
        Button(f"{arena.speed:g}\N{MULTIPLICATION SIGN}", "+", partial(arena.change_speed, 1), "Faster."),
    ]
    if not arena.replay:
        tip = "Show what each enemy would do if it were its go now."
        buttons.append(Button("Intents", "Q", arena.toggle("shows_intents"), tip, arena.shows_intents))
        buttons.append(Button("Auto", "A", arena.toggle("auto"), "Let the AI play your fighters too.", arena.auto))
    right = canvas.row(area.inflate(0, -canvas.px(12)), buttons) - canvas.px(12)
    canvas.bind(arena.undo, "ctrl+z", "backspace")
    canvas.bind(buttons[4].callback, "=")
    if not arena.source.current:
        return
    step, fight = canvas.px(33), arena.fight
    x = canvas.text("Order", (area.x + canvas.px(2), area.centery), SOFT, SMALL).right + canvas.px(6)
    for place, (fighter, turn) in enumerate(fight.order(min(20, max(0, right - x) // step))):
        if (look := arena.animator.looks.get(fighter.id)) is None:
            continue
        chip = Rect(x + place * step, area.y, step - canvas.px(3), area.height)
        canvas.box(chip, RAISED if look.player else PANEL, None if place else GOLD)
        picture = sprites.figure(arena.source.sprite(look), canvas.px(25))
        canvas.surface.blit(picture, picture.get_rect(midtop=(chip.centerx, chip.y + canvas.px(2))))
        canvas.surface.blit(sprites.badge(arena.animator.side(look.side), canvas.px(9)), chip.move(1, 1))
        wait = turn - fight.turn
        label = "now" if not place else f"+{wait:.1f}" if wait < 9.9 else f"+{wait:.0f}"
        canvas.text(label, (chip.centerx, chip.bottom - canvas.px(7)), FAINT if place else GOLD, 9, align="centre")
        canvas.spots.append(Hotspot(chip, partial(arena.follow, look.id)))
        if canvas.over(chip):
            when = f"goes in {wait:.2f} turns, if everyone makes a plain attack" if place else "goes now"
            canvas.tip = f"{capital(look.called)} {when}."

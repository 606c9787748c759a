"""Under the map: a line that says what a click would do, and the buttons for what is going on."""

import math
from collections.abc import Sequence
from functools import partial

from pygame import Rect

from scathe.game.arena.draw.canvas import Canvas, Hotspot
from scathe.game.arena.draw.goals import deciding_goal
from scathe.game.arena.fight.attacks import chance
from scathe.game.arena.fight.gear import Gear, label_of, note_on, what_it_does, why_not_ready
from scathe.game.arena.input import files, menus
from scathe.game.arena.input.clicks import Aimed
from scathe.game.arena.input.controls import Controls
from scathe.game.arena.input.editor import CHANGE, CLONE, MOVE, REMOVE, SPAWN
from scathe.game.arena.state.arena import Arena
from scathe.game.arena.state.preview import Preview
from scathe.game.arena.theme import BAD, BODY, GOLD, GOOD, INK, NIGHT, PANEL, SMALL, SOFT, TITLE, Colour, mix
from scathe.game.arena.widgets import Button
from scathe.game.encounter import TERRAIN, Extinguish, Fighter, Repair, Strike, Treat
from scathe.systems.log.wording import capital

_COLUMNS, _ROWS, _GEAR_SLOTS = 3, 4, 6


def draw_dock(canvas: Canvas, area: Rect, controls: Controls) -> None:
    arena = controls.arena
    canvas.bind(controls.swap_control, "g")
    if arena.replay:
        _replay(canvas, area, controls)
    elif arena.editing:
        _grid(canvas, area, _tools(controls))
    elif arena.over:
        _result(canvas, area, arena)
    elif hero := arena.hero:
        gear = _gear(controls, hero)
        _grid(canvas, area, [*gear, *[None] * (_GEAR_SLOTS - len(gear)), *_care(controls, hero)])
    else:
        _watching(canvas, area, controls)


def draw_hint(canvas: Canvas, area: Rect, spare: Rect, controls: Controls, preview: Preview | None) -> None:
    """A notice or a tip that is too long for the line covers the `spare` panel instead."""
    text, colour = controls.arena.notice or (canvas.tip, INK)
    if too_long := canvas.width(text) > area.width:
        canvas.card(spare)
        canvas.paragraph(text, spare.inflate(-canvas.px(16), -canvas.px(10)), colour, SMALL)
    if too_long or not text:
        text, colour = _hint(controls, preview)
    canvas.text(text, (area.x + canvas.px(2), area.centery), colour, width=area.width)


def _hint(controls: Controls, preview: Preview | None) -> tuple[str, Colour]:
    arena = controls.arena
    if arena.editing:
        return f"Editing. Click or Enter: {controls.editor.hint()} E plays on.", GOLD
    if arena.over:
        return "Click a line of the log, or press L, to see how it came about.", SOFT
    if arena.your_go and (hero := arena.hero):
        whose = "Your go." if hero.id == arena.you else f"{capital(hero.name)}'s go."
        if arena.cursor is None and controls.actions.aims_area:
            return f"{whose} Point at where the area should go. Esc puts it away.", GOLD
        if arena.cursor is None:
            return f"{whose} Click an enemy to attack it, or the floor to walk.", GOLD
        click = controls.actions.click(arena.cursor)
        if preview and isinstance(click.command, Strike) and (strike := controls.actions.aimed_strike(preview)):
            friends = preview.warned(strike)
            if risk := preview.chance_to_fall(strike):
                whom = "you" if hero.id == arena.you else arena.source.name(hero.id)
                return f"This can bring {whom} down ({chance(risk)})! Click or Enter: {click.words}", BAD
            if names := ["you" if id == arena.you else str(arena.source.name(id)) for id in friends]:
                whom = " and ".join(names) if len(names) < 3 else f"{len(names)} of your side"
                return f"This can hurt {whom}! Click or Enter: {click.words}", BAD
        if click.command or not click.words:
            return f"{whose} Click or Enter: {click.words or 'see what you can do here.'}", GOLD
        return f"{whose} {capital(click.words)}.", GOLD
    if arena.paused:
        return "Paused. P goes on, and the full stop takes one step.", GOLD
    return "The others act. Space hurries them." if arena.hero else "", SOFT


def _grid(canvas: Canvas, area: Rect, buttons: Sequence[Button | None], first_row: int = 0) -> None:
    """Lay the buttons out in rows, with more columns than usual if they would not otherwise fit."""
    gap, columns = canvas.px(4), max(_COLUMNS, math.ceil(len(buttons) / (_ROWS - first_row)))
    width, height = (area.width + gap) // columns, (area.height + gap) // _ROWS
    for place, button in enumerate(buttons, first_row * columns):
        row, column = divmod(place, columns)
        rect = Rect(area.x + column * width, area.y + row * height, width - gap, height - gap)
        canvas.button(rect, button) if button else canvas.box(rect, mix(NIGHT, PANEL, 0.5))


def _gear(controls: Controls, hero: Fighter) -> list[Button]:
    actions, fight, buttons = controls.actions, controls.arena.fight, []
    gear, readied = actions.gear(hero), actions.readied(hero)
    for number, option in enumerate(gear[: _GEAR_SLOTS - (len(gear) > _GEAR_SLOTS)], 1):
        command = option.command
        assert isinstance(command, Gear)
        routine = isinstance(command, Strike) and command.routine and label_of(fight, hero.id, command)
        label, tip = capital(routine or option.label), partial(what_it_does, fight, hero.id, command)
        dim, note = bool(why_not_ready(fight, hero.id, command)), note_on(fight, hero.id, command)
        buttons.append(Button(label, str(number), partial(actions.ready, command), tip, command == readied, dim, note))
    if len(gear) > _GEAR_SLOTS:
        hidden = not any(button.on for button in buttons) and isinstance(readied, Gear)
        buttons.append(Button("More...", str(_GEAR_SLOTS), actions.choose_gear, "The rest of your gear.", hidden))
    return buttons


def _care(controls: Controls, hero: Fighter) -> list[Button]:
    actions, arena = controls.actions, controls.arena
    readied = actions.readied(hero)

    def care(label: str, key: str, command: Aimed, tip: str) -> Button:
        return Button(
            label, key, partial(actions.ready, command), tip, command == readied, not actions.open_to(command)
        )

    aim = f"Aim: {actions.aim}" if actions.aim else "Called shot"
    why_aim = "Aim at a body part: harder to hit, but it injures."
    wait = ("Wait for repair", "Wait until it is done.") if arena.mending else ("Wait", "Let one turn pass.")
    return [
        Button(aim, "C", actions.choose_aim, why_aim, bool(actions.aim), not arena.fight.rules.on.called_shot),
        care("Put out fire", "X", Extinguish(0), "Spend a turn to try to put out yourself or a neighbour."),
        care("Treat wounds", "T", Treat(0), "Spend a turn to stop bleeding and mend one injury."),
        care("Repair armour", "R", Repair(0), "A repairer mends armour, if left in peace for long enough."),
        Button("Change armour", "W", actions.change_armour, "Put on what you carry, or take a piece off."),
        Button(wait[0], "Space", actions.wait, wait[1]),
    ]


def _tools(controls: Controls) -> list[Button]:
    editor = controls.editor

    def tool(name: str, key: str, tip: str) -> Button:
        return Button(capital(name), key, partial(editor.take, name), tip, editor.tool == name)

    return [
        tool(CHANGE, "C", "Change a fighter's side, gear, statuses or any of its numbers."),
        Button("Spawn...", "W", editor.choose_kind, "Add a creature or a crate.", editor.tool == SPAWN),
        Button(f"As {editor.side}", "D", editor.choose_side, "The side that new fighters join."),
        tool(CLONE, "T", "Copy a fighter, with its harm and its statuses."),
        tool(MOVE, "R", "Pick a fighter up, and put it down somewhere else."),
        tool(REMOVE, "X", "Take a fighter off the map."),
        *(tool(name, str(number) if number <= 9 else "", f"Paint {name}.") for number, name in enumerate(TERRAIN, 1)),
    ]


def _heading(canvas: Canvas, area: Rect, title: str, colour: Colour, words: str) -> None:
    canvas.box(Rect(area.x, area.y, area.width, area.height * 3 // _ROWS - canvas.px(4)), PANEL)
    inner = area.inflate(-canvas.px(24), 0)
    canvas.text(title, (inner.x, area.y + canvas.px(24)), colour, TITLE + 4, inner.width)
    size = BODY if len(canvas.wrap(words, inner.width)) <= 2 else SMALL
    canvas.paragraph(words, Rect(inner.x, area.y + canvas.px(44), inner.width, canvas.px(46)), size=size)


def _result(canvas: Canvas, area: Rect, arena: Arena) -> None:
    fight = arena.fight
    winner = fight.outcome.winner if fight.outcome else None
    yours = {one.side for one in fight.fighters if one.player}
    if winner is None:
        title, colour = "A draw", INK
    elif len(yours) == 1:
        title, colour = ("You win", GOOD) if winner in yours else ("You lose", BAD)
    else:
        title, colour = f"Winner: {winner}", GOLD
    deciding = arena.summary and winner and arena.summary.deciding
    words = deciding_goal(arena), f"The deciding blow: {arena.sentence(deciding)}" if deciding else ""
    _heading(canvas, area, title, colour, " ".join(words))
    left = area.x + canvas.px(24) + canvas.width(title, TITLE + 4)
    length = f"after {fight.turn:.1f} turns, with {len(fight.standing)} left standing"
    if left + canvas.width(length, SMALL) < area.right:
        canvas.text(length, (left, area.y + canvas.px(27)), SOFT, SMALL)
    # Not Enter or Space, which the player may still be pressing.
    buttons = [
        Button("Fight again", "R", partial(menus.fight_again, arena), "The same scene, with new dice."),
        Button("Next scene", "C", partial(menus.next_scene, arena), "On to another fight."),
        Button("Watch replay", "W", partial(files.watch, arena), "See this fight again."),
    ]
    _grid(canvas, area, buttons, _ROWS - 1)


def _watching(canvas: Canvas, area: Rect, controls: Controls) -> None:
    arena = controls.arena
    down = not arena.auto and any(one.player for one in arena.fight.fighters)
    title = "You are down" if down else "The AI plays everyone"
    _heading(canvas, area, title, BAD if down else INK, "Click a fighter or press Tab, and then G to take control.")
    take = Button("Take control", "G", controls.swap_control, "Play the fighter that is inspected.")
    _grid(canvas, area, [Button("Skip ahead", "Space", arena.hurry, "Play one turn at once."), take], _ROWS - 1)


def _replay(canvas: Canvas, area: Rect, controls: Controls) -> None:
    arena, replay = controls.arena, controls.arena.replay
    assert replay is not None
    last = len(replay.frames) - 1
    _heading(canvas, area, "End of the replay" if replay.over else "Replay", INK, f"Step {replay.at} of {last}")
    track = Rect(area.x + canvas.px(12), area.y + canvas.px(72), area.width - canvas.px(24), canvas.px(8))
    canvas.bar(track, replay.at / max(1, last), GOLD)
    seek = partial(arena.seek, 0)
    scrub = Hotspot(
        track.inflate(canvas.px(12), canvas.px(16)),
        lambda: arena.seek(round(last * (canvas.mouse[0] - track.x) / track.width)),
        held=True,
    )
    canvas.spots.append(scrub)
    buttons = [Button("To the start", "1", seek), Button("To the end", "2", partial(arena.seek, last))]
    _grid(canvas, area, buttons + [Button("To the fight", "Esc", controls.cancel)] * bool(arena.last_live), _ROWS - 1)

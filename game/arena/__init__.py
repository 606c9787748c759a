"""The pygame window on a fight. Each part imports only those below it:

launch.py, window.py   the loop: events in, a frame out
gif.py                 the same drawing, into a file
draw/                  the panels; drawing a control also binds its key and its click
input/                 what keys and clicks do
state/                 the cursor, the pace, the animation and the log's scroll position
fight/                 a live fight or a replay behind one interface, and questions about it
widgets.py, theme.py   buttons and dialogs as plain data; colours
"""

from scathe.game.arena.launch import replay_to_gif, run

__all__ = ["replay_to_gif", "run"]

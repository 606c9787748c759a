"""Where each panel stands in a window of some size."""

from pygame import Rect

DESIGN = (1024, 640)


class Layout:
    def __init__(self, size: tuple[int, int], *, goals: bool = False, components: bool = False) -> None:
        width, height = max(size[0], DESIGN[0] // 2), max(size[1], DESIGN[1] // 2)
        fit = min(width / DESIGN[0], height / DESIGN[1])
        # A large window gives some of its extra room to the map and the log, not all of it to larger text.
        self.scale = fit if fit < 1 else 1 + (fit - 1) * 0.7

        def px(size: int) -> int:
            return round(size * self.scale)

        gap, side = px(8), px(300)
        left = width - side - 3 * gap
        self.window = Rect(0, 0, width, height)
        self.header = Rect(0, 0, width, px(40))
        self.order = Rect(gap, self.header.bottom + px(4), left, px(40))
        self.dock = Rect(gap, height - gap - px(128), left, px(128))
        self.actions = Rect(gap, self.dock.y, min(px(520), left - px(272)), self.dock.height)
        self.odds = Rect(self.actions.right + gap, self.dock.y, left - self.actions.width - gap, self.dock.height)
        self.hint = Rect(gap, self.dock.y - px(26), left, px(24))
        self.yours = Rect(gap, self.hint.y - px(24), left, px(22))
        self.goals = Rect(gap, self.order.bottom + px(2), left, px(20) * goals)
        self.board = Rect(gap, self.goals.bottom, left, self.yours.y - px(2) - self.goals.bottom)
        self.around_board = [
            Rect(0, self.header.bottom, width, self.board.y - self.header.bottom),
            Rect(0, self.board.y, gap, self.board.height),
            Rect(self.board.right, self.board.y, width - self.board.right, self.board.height),
            Rect(0, self.board.bottom, width, height - self.board.bottom),
        ]
        self.inspector = Rect(left + 2 * gap, self.header.bottom + gap, side, px(450 if components else 290))
        top = self.inspector.bottom + gap
        self.log = Rect(self.inspector.x, top, side, height - gap - top)

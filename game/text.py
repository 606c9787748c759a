"""How things are written wherever they are shown: in a terminal, a window, a plot or a spreadsheet."""


def printable(text: str) -> str:
    """Users' text stays text: control characters become spaces."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def turn_number(turns: float) -> int:
    """The turn that is under way after so many have passed. A fight starts in turn 1."""
    return int(turns) + 1

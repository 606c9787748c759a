"""Users' text stays text, in a terminal, a window, a plot or a spreadsheet."""


def printable(text: str) -> str:
    """Control characters become spaces."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]

"""The pages of the manual, and the Python in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def python_of(page):
    """Its examples as one program. Each line keeps its number, so that an error points into the page."""
    pieces = re.split(r"(?<=^```python\n)(.*?)(?=^```)", page.read_text(encoding="utf-8"), flags=re.S | re.M)
    return "".join(piece if place % 2 else "\n" * piece.count("\n") for place, piece in enumerate(pieces))

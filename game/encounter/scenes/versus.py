"""The word between the sides of a matchup."""

import re

from scathe.components.limits import MAX_TEXT

VERSUS = re.compile(r"(?<![^ )])(?:v|vs|versus)\.?(?![^ ])")


def is_matchup(text: str) -> bool:
    return bool(VERSUS.search(" ".join(text[: MAX_TEXT + 1].lower().split())))

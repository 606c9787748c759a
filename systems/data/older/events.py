"""Events that earlier releases stored in replays and pickles, which lack fields that today's have."""

from collections.abc import Iterable
from typing import Any

# The statuses that ticked in 0.1.0, whose events have no `origin`.
_FIRST_TICKS = "burning", "bleeding", "poisoned"


def upgrade_damaged(event: Any, moves: Iterable[tuple[str, float]] | None) -> None:
    """Fill in a Damaged event. `moves` has each rule that changed its damage and what that left, if they were kept."""
    if not event.origin and event.cause in _FIRST_TICKS:
        event.origin = "tick"
    listed = list(moves or ())
    event.saved = event.saved or any(rule in ("check", "psionic") for rule, _ in listed)
    never_any = moves is not None and not any(amount for _, amount in listed)
    event.harmless = event.harmless or not event.types or never_any

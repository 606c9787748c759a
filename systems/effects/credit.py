"""Who is credited for a status. An id alone could be a stranger's by the time that it is read."""

from scathe.components import Identity
from scathe.components.statuses import Timer
from scathe.systems.table import Table


def credit(table: Table, timer: Timer, source: int | None) -> None:
    identity = None
    if source is not None and (identity := table.get(source, Identity)) is None:
        table.add(source, identity := Identity())
    table.set(timer, "source", source)
    table.set(timer, "identity", identity)


def credited(table: Table, timer: Timer) -> int | None:
    source = table.holds(timer.source)
    if source is None or timer.identity is None:
        return source
    identity = table.get(source, Identity)
    return source if identity is not None and identity.token == timer.identity.token else None

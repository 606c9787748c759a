"""Naming the host's function that would keep a Combat from being pickled."""

import io
import pickle
from typing import Any

from scathe.components import ScatheError
from scathe.systems.snapshot import is_engine


def check_picklable(function: object, what: str) -> None:
    try:
        _Trial(io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(function)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise ScatheError(f"{what} cannot be pickled; define it at the top level of a module ({error})") from error


class _Trial(pickle.Pickler):
    """Leaves the engine out, since a method's owner may hold the Combat that is being pickled."""

    def reducer_override(self, thing: object) -> Any:
        return (int, ()) if is_engine(thing) else NotImplemented

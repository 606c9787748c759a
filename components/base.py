"""Base classes for components."""

from typing import Any, NoReturn, Self, TypeVar

from msgspec import Struct

from scathe.components.errors import ScatheError

S = TypeVar("S", bound=Struct)


class Final:
    """Refuses a game's subclass, which the rules would never see: esper looks components up by their exact class."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        if cls.__module__.partition(".")[0] != "scathe":
            ours = next(base.__name__ for base in cls.__bases__ if issubclass(base, Final))
            raise ScatheError(
                f"{cls.__name__} cannot be a subclass of {ours}, because esper finds a component by its exact class. "
                f"Write a function that returns a {ours}, and keep your own fields in a component of your own"
            )


class Component(Struct, Final, forbid_unknown_fields=True, weakref=True):
    """A record whose `__post_init__` checks its fields."""


class Value(Final):
    """A component that never changes once made, so any number of entities can share it."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed; make a new one")

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def recheck(*components: Any) -> None:
    """Check fields that the game may have assigned since, and tidy them as a new component's are: 12.0 becomes 12."""
    for component in components:
        if isinstance(component, Final) and hasattr(component, "__post_init__"):
            try:
                component.__post_init__()
            except ScatheError as error:
                raise ScatheError(f"{type(component).__name__}: {error}") from None

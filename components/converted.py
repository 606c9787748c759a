"""Tells type checkers about fields that take more than they keep, as `Weapon("1d8")` takes text and keeps a Damage."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

Kept = TypeVar("Kept")
Given = TypeVar("Given")

if TYPE_CHECKING:

    class Converted(Generic[Kept, Given]):
        """A field that is read as a Kept, and may be given as a Given. Its `__post_init__` does the converting."""

        def __get__(self, holder: object, owner: object) -> Kept: ...

        def __set__(self, holder: object, value: Kept | Given) -> None: ...

else:

    class Converted:
        """At run time, and so to msgspec, `Converted[Kept, Given]` is just Kept."""

        def __class_getitem__(cls, kinds):
            return kinds[0]


def default(value: object) -> Any:
    """The default of a Converted field."""
    return value

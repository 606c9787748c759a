"""A name together with its grammar."""

from typing import Self

from scathe.components.errors import ScatheError, shown


class Noun(str):
    """A name that says how to use it in a sentence, such as `Noun("the rats", plural=True)`. It is also a `str`.

    `possessive` replaces the usual "the rats'". `capital` is the name at the start of a sentence, for one that
    begins with a colour code or must stay in lower case. A `thing` is destroyed, where a creature is killed.
    """

    plural: bool
    possessive: str
    capital: str
    thing: bool

    def __new__(
        cls, text: str, *, plural: bool = False, possessive: str = "", capital: str = "", thing: bool = False
    ) -> Self:
        for what, value in (("name", text), ("possessive", possessive), ("capital", capital)):
            if not isinstance(value, str):
                raise ScatheError(f"a Noun's {what} must be text, not {shown(value)}")
        for what, flag in (("plural", plural), ("thing", thing)):
            if flag not in (True, False):
                raise ScatheError(f"a Noun's {what} must be True or False, not {shown(flag)}")
        noun = super().__new__(cls, text)
        noun.plural, noun.possessive, noun.capital, noun.thing = bool(plural), possessive, capital, bool(thing)
        return noun

    def __repr__(self) -> str:
        grammar = "".join(f", {key}={value!r}" for key, value in vars(self).items() if value)
        return f"Noun({str(self)!r}{grammar})"

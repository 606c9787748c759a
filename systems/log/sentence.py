"""Filling in the sentence of an event: names, pronouns, and verbs that agree with them."""

from collections.abc import Callable, Mapping
from typing import Any

from scathe.components import Noun, ScatheError
from scathe.components.errors import shown
from scathe.components.templates import Slot, chosen, parse
from scathe.systems.log.wording import Reason, Wording, as_wording, capital, choice, figure, printable, signed

Namer = Callable[[int], str | None]
_PEOPLE = {"target": "source", "source": "target"}
# Fields that hold the name of something, which a verb can agree with.
_THINGS = "item", "gear", "part", "status", "key"
# Fields that a game's own code fills, whose colour codes are kept. Any other can come from a data file.
GAMES_OWN = "message", "cause", "reason"
_SINGULAR, _YOU, _PLURAL = range(3)


class Voice:
    """Who is spoken to, what entities are called, and the wording."""

    def __init__(self, you: int | None = None, name: Namer | None = None, wording: Wording | None = None) -> None:
        if name is not None and not callable(name):
            raise ScatheError(f"name is a function from an entity to its name, such as names.get, not {shown(name)}")
        self.you, self.name, self.wording = you, name, as_wording(wording)

    def noun(self, entity: int | None) -> Noun | None:
        """None for an entity that the game gives no name."""
        name = None if entity is None or self.name is None else self.name(entity)
        return None if not name else name if isinstance(name, Noun) else Noun(str(name))

    def is_you(self, entity: int | None) -> bool:
        return entity is not None and entity == self.you

    def knows(self, entity: int | None) -> bool:
        return self.is_you(entity) or self.noun(entity) is not None

    def sentence(self, template: str, words: Mapping[str, Any]) -> str:
        text, mentioned = "", set()
        for part in chosen(parse(template), lambda slot: self._choose(slot, words)):
            if isinstance(part, str):
                text += part if text else capital(part)
            elif part.field in _PEOPLE:
                again = _PEOPLE[part.field] in mentioned and words["target"] == words["source"]
                text += self._person(words[part.field], part.form == "'s", again, part.capital or not text)
                mentioned.add(part.field)
            else:
                word = self._value(part, words)
                if part.field not in GAMES_OWN or isinstance(words[part.field], Reason):
                    word = printable(word)
                text += capital(word) if part.capital or not text else word
        return text

    def _choose(self, slot: Slot, words: Mapping[str, Any]) -> int:
        value = words[slot.field]
        if slot.equals is None and slot.field in _PEOPLE:
            return _YOU if self.is_you(value) else _PLURAL if (noun := self.noun(value)) and noun.plural else _SINGULAR
        if slot.equals is None and slot.field in _THINGS:
            return _PLURAL if self._grammar(value, words)[0] else _SINGULAR
        return choice(slot, value)

    def _person(self, entity: int | None, owner: bool, again: bool, first: bool) -> str:
        word = self.wording.word
        if self.is_you(entity):
            text = word(("your_own" if owner else "yourself") if again else "your" if owner else "you")
            return capital(text) if first else text
        noun = self.noun(entity) or Noun(word("something") if entity is None else word("unnamed", entity))
        if again:
            pronouns = ("themselves", "their_own") if noun.plural else ("itself", "its_own")
            text = word(pronouns[owner])
        elif owner and noun.possessive:
            text = noun.possessive
        else:
            text = (noun.capital or capital(noun)) if first else noun
            return self._owning(text, noun.plural) if owner else str(text)
        return capital(text) if first else text

    def _owning(self, name: str, plural: bool) -> str:
        return self.wording.word("possessive_plural_s" if plural and name.endswith("s") else "possessive", name)

    def _value(self, slot: Slot, words: Mapping[str, Any]) -> str:
        value = words[slot.field]
        if not isinstance(value, str):
            return signed(figure(value)) if slot.form == "+" else figure(value)
        text = self.wording.say(value)
        if not slot.form:
            return text
        plural, article = self._grammar(value, words)
        return self._owning(text, plural) if slot.form == "'s" else f"{article} {text}".lstrip()

    def _grammar(self, name: str, words: Mapping[str, Any]) -> tuple[bool, str]:
        """Whether a thing is plural, and its article: by the wording or else, under its own name, by its data."""
        entry = self.wording.name(name)
        data = words if entry.text == name else {}
        article = next(one for one in (entry.article, data.get("article"), self.wording.word("the")) if one is not None)
        return bool(data.get("plural") if entry.plural is None else entry.plural), article

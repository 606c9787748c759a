"""The words of a game: the English in `assets/wording.toml`, and what a game lays over it."""

import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, Self

from msgspec.structs import replace

from scathe.components import Damage, ScatheError
from scathe.components.errors import shown
from scathe.components.names import printable as printable
from scathe.components.templates import Slot, chosen, parse
from scathe.systems.data.files import PathLike, read_toml
from scathe.systems.log.wording_file import (
    MAX_KEY,
    TABLES,
    TEMPLATE_TABLES,
    NameEntry,
    key_of,
    read_tables,
    shipped,
    shorter,
)

_MOST_FACES = 30
_tidied = lru_cache(maxsize=4096)(key_of)

Templates = Mapping[str, str]
Names = Mapping[str, str | Mapping[str, str | bool]]


class Wording:
    """A game's own sentences, laid over Scathe's English. It never changes once made.

    `Wording(events={"Missed": "{source} {source:whiffs|whiff}."})`, or `Wording.load("mine.toml")` for a file with
    the same tables. An empty template silences its event. A bad key or template is refused here, not when it is used.
    """

    def __init__(
        self,
        *,
        events: Templates | None = None,
        explanations: Templates | None = None,
        reasons: Templates | None = None,
        words: Templates | None = None,
        names: Names | None = None,
        descriptions: Templates | None = None,
    ) -> None:
        self._own: dict[str, dict[str, Any]] = {table: {} for table in TABLES}
        given = zip(TABLES, (events, explanations, reasons, words, descriptions, names), strict=True)
        self._lay(read_tables({table: entries for table, entries in given if entries is not None}, "wording"))

    @classmethod
    def load(cls, *sources: "PathLike | Wording") -> Self:
        """TOML files or other wordings, each laid over those before it."""
        wording = cls()
        for source in sources:
            if not isinstance(source, str | os.PathLike | Wording):
                raise ScatheError(f"a wording is loaded from a path or a Wording, not {shown(source)}")
            wording._lay(source._own if isinstance(source, Wording) else read_tables(read_toml(source), str(source)))
        return wording

    def _lay(self, tables: Mapping[str, Mapping[str, Any]]) -> None:
        # A short key such as "Damaged" takes the place of the longer ones beneath it.
        events = self._own["events"]
        self._own["events"] = {key: events[key] for key in events if tables["events"].keys().isdisjoint(shorter(key))}
        for table, entries in tables.items():
            self._own[table].update(entries)

    @property
    def missing(self) -> list[str]:
        """The keys that are still in Scathe's English, such as "reasons.healing.dead". A translation has none."""
        own = self._own
        left = [f"events.{key}" for key in shipped()["events"] if own["events"].keys().isdisjoint(shorter(key_of(key)))]
        for table in TABLES[1:]:
            left += (f"{table}.{key}" for key in shipped()[table] if key_of(key) not in own[table])
        return left

    def say(self, text: str) -> str:
        """A refusal such as `act.reason`, or a name such as "fire", in this wording. Other text comes back as it is."""
        if not isinstance(text, str):
            raise ScatheError(f"say takes a reason or a name, not {shown(text)}")
        return self.phrase("reasons", text.key, text.words) if isinstance(text, Reason) else self.name(text).text

    def name(self, name: str) -> NameEntry:
        """What something is called, with whatever grammar is declared for it."""
        key, (front, _, last) = _tidied(name), name.rpartition(" ")
        layers: tuple[dict[str, NameEntry], ...] = self._own["names"], _english()["names"]
        for names in layers if len(name) <= MAX_KEY else ():
            if (entry := names.get(key)) is not None:
                return replace(entry, text=name if entry.text in ("", key) else entry.text)
            if front and (entry := names.get(pattern := f"* {_tidied(last)}")) is not None:
                text = f"* {last}" if entry.text in ("", pattern) else entry.text
                return replace(entry, text=text.replace("*", self.name(front).text))
        if name.startswith("the ") and len(name) <= MAX_KEY:
            entry = self.name(name.removeprefix("the "))
            article = self.word("the") if entry.article is None else entry.article
            return replace(entry, text=f"{article} {entry.text}".lstrip(), article="")
        return NameEntry(text=name)

    def event_template(self, key: str, own: str = "") -> str:
        """`own` is a status's own sentence. Only a game's template for that very status, or its silence, beats it."""
        keys = list(shorter(_tidied(key)))
        for key in keys:
            if (template := self._own["events"].get(key)) is not None:
                return own if own and template and key != keys[0] else str(template)
        english = _english()["events"]
        return own or next((english[key] for key in keys if key in english), "")

    def has_own(self, event_key: str) -> bool:
        """Whether the game has a template under exactly this key."""
        return _tidied(event_key) in self._own["events"]

    def word(self, key: str, *words: object) -> str:
        """One of the small words, such as "and". What fills it in is already worded."""
        template = self._own["words"].get(key := _tidied(key), _english()["words"][key])
        return _filled(template, _numbered(words), figure)

    def description(self, key: str, words: Mapping[str, object] | None = None) -> str:
        """A phrase of a description, or "" if there is no such key. What fills it in is already worded."""
        key = _tidied(key)
        return _filled(self._own["descriptions"].get(key, _english()["descriptions"].get(key, "")), words or {}, figure)

    def listed(self, items: Sequence[str], last: str = "and", others: str = "comma") -> str:
        """As in "a, b and c". `last` and `others` are the keys of the words that join them."""
        text = items[0] if items else ""
        for number, item in enumerate(items[1:], 2):
            text = self.word(last if number == len(items) else others, text, item)
        return text

    def phrase(self, table: str, key: str, words: Sequence[object]) -> str:
        """A line of an explanation, or a reason."""
        key, own, english = _tidied(key), self._own[table], _english()[table]
        if key not in own and key not in english:
            key = f"any.{key.rpartition('.')[2]}"
        return _filled(own[key] if key in own else english[key], _numbered(words), self._term)

    def _term(self, word: object) -> str:
        return self.terms(word) if isinstance(word, str | Damage) else figure(word)

    def terms(self, written: str | Damage) -> str:
        """Text that is made of names and numbers, such as "1d8 blunt/slashing", with each name replaced."""
        if isinstance(written, Reason):
            return self.say(written)
        if not self._own["names"]:
            return str(written)
        whole = self.say(text := str(written))
        return whole if whole != text else self._any_name.sub(lambda found: self.say(found[0]), text)

    @cached_property
    def _any_name(self) -> re.Pattern[str]:
        names = (re.escape(name).replace(r"\ ", "[ _-]") for name in sorted(self._own["names"], key=len, reverse=True))
        return re.compile(rf"(?<!\w)(?:{'|'.join(names)})(?!\w)")

    def __reduce__(self) -> tuple[Any, ...]:
        plain = {table: dict(self._own[table]) for table in TEMPLATE_TABLES}
        plain["names"] = {
            key: {field: getattr(entry, field) for field in entry.__struct_fields__}
            for key, entry in self._own["names"].items()
        }
        return Wording, (), plain

    def __setstate__(self, plain: Mapping[str, Any]) -> None:
        self._lay(read_tables(plain, "wording"))

    def __repr__(self) -> str:
        return f"<Wording with {sum(map(len, self._own.values())):,} of its own>"


ENGLISH = Wording()


def as_wording(wording: object) -> Wording:
    if not isinstance(wording, Wording | None):
        raise ScatheError(f"wording is a Wording, such as Wording.load('mine.toml'), not {shown(wording)}")
    return wording or ENGLISH


@cache
def _english() -> dict[str, dict[str, Any]]:
    tables = {table: {key_of(key): value for key, value in shipped()[table].items()} for table in TABLES}
    names = tables["names"].items()
    tables["names"] = {key: NameEntry(text=one) if isinstance(one, str) else NameEntry(**one) for key, one in names}
    return tables


def _numbered(words: Sequence[object]) -> dict[str, object]:
    return {str(number): word for number, word in enumerate(words)}


def _filled(template: str, words: Mapping[str, object], worded: Callable[[object], str]) -> str:
    text = ""
    for part in chosen(parse(template), lambda slot: choice(slot, words[slot.field])):
        if isinstance(part, Slot):
            word = worded(words[part.field])
            word = signed(word) if part.form == "+" else word
            part = capital(word) if part.capital else word
        text += part
    return text


def choice(slot: Slot, value: object) -> int:
    """The first choice is for a value that is set or, in {x=1:...|...}, that equals the one given."""
    return int(not value if slot.equals is None else key_of(figure(value)) != key_of(slot.equals))


class Reason(str):
    """Why something was refused, in English. It keeps its key and its words, so that `Wording.say` can reword it."""

    key: str
    words: tuple[object, ...]

    def __new__(cls, key: str, *words: object) -> Self:
        reason = super().__new__(cls, _in_english(key, *words))
        reason.key, reason.words = key, words
        return reason

    def about(self, name: str | None) -> "Reason":
        """The same reason, whose English starts with this name in place of "it"."""
        named = str.__new__(Reason, f"{name}{self[2:]}" if self.startswith("it ") else self)
        named.key, named.words = self.key, self.words
        return named

    def __reduce__(self) -> tuple[Any, ...]:
        return Reason, (self.key, *self.words)


@lru_cache(maxsize=4096, typed=True)
def _in_english(key: str, *words: object) -> str:
    """Hits and the AI make the same reasons over and over, so each is worded only once."""
    return ENGLISH.phrase("reasons", key, words)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def signed(number: str) -> str:
    return number if number[:1] in "+-" else f"+{number}"


def figure(value: Any) -> str:
    """A number or a list of faces, as a person would write it. A number has at most two decimals."""
    if isinstance(value, float):
        # A sliver of damage must not read as none, so it keeps its first digit.
        places = 2 if round(value, 2) or not value else -math.floor(math.log10(abs(value)))
        return f"{value:.{places}f}".rstrip("0").rstrip(".")
    if isinstance(value, tuple):
        return " ".join(map(str, value[:_MOST_FACES])) + " ..." * (len(value) > _MOST_FACES)
    return str(value)

"""Turns a table as a person wrote it into typed data, finding every fault in one pass."""

import json
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import FieldInfo

from scathe.components import Damage, FileError, Resistance, ScatheError
from scathe.components.errors import shown
from scathe.components.expression import expression
from scathe.components.filling import as_condition
from scathe.components.formula import formula
from scathe.components.limits import MAX_NAME
from scathe.components.names import attribute_name, choose, find, printable, tidy, unknown
from scathe.components.numbers import formulas_of
from scathe.systems.data.codec import from_plain, to_plain
from scathe.systems.data.complaints import complaint
from scathe.systems.data.own import Own, stored, with_dates_stored
from scathe.systems.data.references import references

T = TypeVar("T")
Path = tuple[str, ...]
NONE = ("", "none")
# Stands for a faulty value, since None can be a good one.
_BAD = object()
_MOST_PROBLEMS = 200


class Reader:
    """Reads one file. Faults gather in `problems`, and names that must exist in `references`."""

    def __init__(self, file: str) -> None:
        self.file = file
        # The damage type that each other spelling stands for, where the rules are known.
        self.type_names: Mapping[str, str] = {}
        # By table, the entries that `like` may name besides those already there.
        self.shipped: Mapping[str, dict[str, Any]] = {}
        # The game's own fields, each as it was declared, by its tidied name.
        self.own: dict[str, str] = {}
        self.problems: list[str] = []
        self.references: list[tuple[str, str, Path]] = []

    def fault(self, path: Path, message: object) -> None:
        where = ".".join(key if key.isprintable() else repr(key) for key in path)
        problem = f"{self.file}: {where}: {message}" if path else f"{self.file}: {message}"
        if problem not in self.problems:
            self.problems.append(problem)
        if len(self.problems) >= _MOST_PROBLEMS:
            raise FileError([*self.problems, f"{self.file}: stopped looking after {_MOST_PROBLEMS} faults"])

    def mentions(self, *path: str) -> bool:
        """Whether a fault has been found at this place."""
        return any(problem.startswith(f"{self.file}: {'.'.join(path)}: ") for problem in self.problems)

    @contextmanager
    def at(self, *path: str) -> Iterator[None]:
        """Record what the block raises as a fault at this place."""
        try:
            yield
        except FileError:
            raise
        except ScatheError as error:
            self.fault(path, error)
        except msgspec.ValidationError as error:
            self.fault(path, complaint(error))

    def finish(self) -> None:
        if self.problems:
            raise FileError(self.problems)

    def read(self, raw: object, kind: type[T], base: Mapping[str, Any] | None = None) -> T:
        """Lay `raw` over `base`. Faulty values are left out, so check references and then call `finish`."""
        plain = self.clean(raw, kind, (), base)
        with self.at():
            if plain is not None:
                typed: T = from_plain(plain, kind)
                return typed
        raise FileError(self.problems)

    def check_references(self, check: Callable[[str, str], object]) -> None:
        """`check(what, name)` raises for a name that does not exist."""
        for what, name, path in self.references:
            with self.at(*path):
                check(what, name)

    def clean(self, raw: Any, kind: Any, path: Path, base: Any = None) -> Any:
        """`raw` with names tidied and laid over `base`, as plain data; `base` alone where `raw` is faulty."""
        plain = self._attempt(raw, kind, path, base)
        return base if plain is _BAD else plain

    def _attempt(self, raw: Any, kind: Any, path: Path, base: Any = _BAD) -> Any:
        try:
            return self._clean(raw, kind, path, base)
        except (ScatheError, msgspec.ValidationError):
            with self.at(*path):  # entered only now, since this runs for every value
                raise
        return base

    def _clean(self, raw: Any, kind: Any, path: Path, base: Any) -> Any:
        bare, extra = unwrapped(kind)
        origin, inner = get_origin(bare), get_args(bare)
        if origin in (Union, UnionType):
            return None if raw is None and NoneType in inner else self._clean(raw, _member(raw, inner), path, base)
        if isinstance(raw, Struct):
            raw = to_plain(raw)
        if _is_struct(bare):
            return self._entry(_table(raw), bare, path, base)
        if origin is dict:
            entries = self._entries(_table(raw), inner, path, base)
            if bare is not kind and len(entries) > (most := get_args(kind)[1].max_length or len(entries)):
                raise ScatheError(f"has at most {most:,} entries")
            return entries
        if origin in (tuple, list):
            if not isinstance(raw, list | tuple):
                raise ScatheError(f"must be a list in [brackets], not {shown(raw)}")
            fixed = origin is tuple and inner[-1] is not Ellipsis
            kinds = inner if fixed and len(inner) == len(raw) else [inner[0]] * len(raw)
            items = [self._attempt(item, kinds[i], (*path, str(i + 1))) for i, item in enumerate(raw)]
            raw = [item for item in items if item is not _BAD]
        elif origin is Literal and isinstance(raw, str):
            raw = choose("value", raw, inner)
        elif "names" in extra:
            raw = _spelt(raw, extra)
            if "check" in extra:
                extra["check"](raw)
            if extra["names"] and raw:
                self.references.append((extra["names"], raw, path))
        elif "dice" in extra:
            raw = str(formula(raw))
        elif "damage" in extra:
            raw = (damage := Damage.parse(raw)).text
            self._note(damage, path)
        elif "formula" in extra:
            raw = extra["formula"](raw)
            self._note(formulas_of(raw), path)
        elif "condition" in extra:
            raw = as_condition(raw)
            self._note(raw and expression(raw), path)
        elif bare is str and isinstance(raw, str):
            raw = raw.strip()
            if "check" in extra:
                extra["check"](raw)
        elif bare is Any:  # a table that is read later, such as a fighter's changes
            raw = with_dates_stored(raw)
        elif bare is Own:
            raw = (base if isinstance(base, dict) else {}) | stored(_table(raw))
        elif bare is Resistance and isinstance(raw, Mapping):
            raw = self._by_type(base if isinstance(base, dict) else {}) | self._by_type(raw)
        try:
            value = from_plain(raw, kind)
        except msgspec.ValidationError as error:
            raise ScatheError(complaint(error, raw)) from None
        if origin not in (tuple, list):  # whose items have been noted, each at its own place
            self._note(value, path)
        return to_plain(value)

    def _note(self, value: object, path: Path) -> None:
        self.references += [(what, name, path) for what, name in references(value)]

    def _by_type(self, percents: Mapping[str, int]) -> dict[str, int]:
        """A resistance under the main name of each type, so that `heat` replaces an entry for `fire`."""
        found: dict[str, int] = {}
        for written, percent in Resistance(percents).entries:
            name = written.removeprefix("intense ")
            main = written.removesuffix(name) + self.type_names.get(name, name)
            found[written if main in found else main] = percent
        return found

    def _entry(self, raw: Mapping[str, Any], kind: Any, path: Path, base: Any) -> Any:
        fields = _fields(kind)
        entry = dict(base) if isinstance(base, dict) else {}
        given, own = set[str](), dict[str, Any]()
        for name, value in self.tidied(raw, path):
            key = name.replace(" ", "_")
            given.add(key)
            # A field that is the game's and ours too serves both.
            if is_own := name in self.own and _takes_own(fields):
                with self.at(*path, key):
                    own |= self._clean({self.own[name]: value}, Own, path, None)
            if key not in fields:
                if not is_own:
                    self.fault((*path, key), self._unknown_field(key, raw, fields))
            elif type(value) is type(fields[key].default) and value == fields[key].default:
                entry[key] = value  # a stored rulebook lists every default, and none needs checking
            elif (value := self._attempt(value, fields[key].type, (*path, key), entry.get(key, _BAD))) is not _BAD:
                entry[key] = value
        if own:
            entry["own"] = entry.get("own", {}) | own
        missing = [key for key in _required(kind) if key not in entry]
        for key in missing:
            if key not in given:
                self.fault((*path, key), "is missing")
        if missing:
            return _BAD
        if hasattr(kind, "__post_init__"):  # the entry's own checks. Each of its fields has had its check already
            from_plain(entry, kind)
        return entry

    def _unknown_field(self, key: str, raw: Mapping[str, Any], fields: Mapping[str, FieldInfo]) -> str:
        if not _takes_own(fields):
            return str(unknown("field", key, fields))
        strangers = [one.strip() for one in raw if spelling(one).replace(" ", "_") not in ("", *fields)]
        line = json.dumps(list(({tidy(one): one for one in strangers} | self.own).values()), ensure_ascii=False)
        error = unknown("field", key, {*fields, *self.own.values()})
        return f"{error} If it is your game's own, start the file with: own = {line}"

    def _entries(self, raw: Mapping[str, Any], kinds: tuple[Any, ...], path: Path, base: Any) -> Any:
        entries = dict(base) if isinstance(base, dict) else {}
        spellings = {
            also: name for name, old in entries.items() if isinstance(old, dict) for also in old.get("also", ())
        }
        written = dict(self.tidied(raw, path) if kinds[0] is not str else raw.items())
        if "names" in (extra := unwrapped(kinds[0])[1]):
            written = {_spelt(key, extra): value for key, value in written.items()}
        takes_like = _is_struct(kinds[1]) and "like" not in _fields(kinds[1])
        order = [*entries, *written]
        for key in self.in_order(written, path, spellings) if takes_like else written:
            name, value = spellings.get(key, key), written[key]
            if self._attempt(name, kinds[0], (*path, name)) is _BAD:
                continue
            if value is False and kinds[1] is not bool:
                if entries.pop(name, None) is None:
                    self.fault((*path, name), unknown("entry to remove", name, entries))
                continue
            under = entries.get(name, _BAD)
            if takes_like and like_of(value) is not None:
                under = self._like(by_field(value)["like"], (*path, name), entries, spellings)
                value = without_like(value)
            if (value := self._attempt(value, kinds[1], (*path, name), under)) is not _BAD:
                entries[name] = value
        return {name: entries[name] for name in order if name in entries}

    def _like(self, like: Any, path: Path, entries: dict[str, Any], spellings: Mapping[str, str]) -> Any:
        """The entry that the one at this place starts from."""
        with self.at(*path, "like"):
            if (like := tidy(like)) != "none":
                like = like if like in entries else spellings.get(like, like)
                under = find("entry", like, ChainMap(entries, self.shipped.get(path[-2], {})))
                return {key: value for key, value in under.items() if like == path[-1] or key not in ("also", "name")}
        return _BAD

    def in_order(self, entries: Mapping[str, Any], path: Path, spellings: Mapping[str, str] | None = None) -> list[str]:
        """The names of a table, each after the one that it is `like`, so that the file's own order does not matter."""
        main = spellings or {}
        written = {main.get(name, name): name for name, raw in entries.items() if raw is not False}
        done: dict[str, None] = {}
        for first in (name for name, raw in entries.items() if raw is not False):
            chain: dict[str, None] = {}
            name: str | None = first
            while name is not None and name not in done and name not in chain:
                chain[name] = None
                like = like_of(entries[name]) or "none"
                # An entry that is like its own name starts from what was there before this file.
                parent = None if like == "none" else written.get(main.get(like, like))
                name = None if parent == name else parent
            if name is not None and name in chain:
                circle = list(chain)[list(chain).index(name) :]
                shown_part = " is like ".join([*circle[:10], *["..."] * (len(circle) > 10), name])
                self.fault((*path, name, "like"), f"goes round in a circle: {shown_part}")
                self.finish()
            done |= dict.fromkeys(reversed(chain))
        # Removals come last, so that an entry can be like one that the same file removes.
        return [*done, *(name for name, raw in entries.items() if raw is False)]

    def tidied(self, raw: Mapping[str, Any], path: Path) -> list[tuple[str, Any]]:
        tidied: dict[str, Any] = {}
        for written, value in raw.items():
            try:
                if not (name := tidy(written)) or name != printable(name):
                    raise ScatheError(f"{shown(written)} cannot be a name")
                if name in tidied:
                    raise ScatheError(f"{name!r} is given twice, in different spellings")
                tidied[name] = value
            except ScatheError as error:
                self.fault(path, error)
        return list(tidied.items())


def spelling(name: object) -> str:
    """A name tidied, or empty for what cannot be a name."""
    return tidy(name) if isinstance(name, str) and len(name) <= MAX_NAME else ""


def by_field(raw: object) -> dict[str, Any]:
    """An entry's values under the proper spelling of each field, for a look at them before they are checked."""
    return {spelling(key).replace(" ", "_"): value for key, value in raw.items()} if isinstance(raw, Mapping) else {}


def like_of(raw: object) -> str | None:
    """The name in an entry's `like`, or None if it has none."""
    fields = by_field(raw)
    return spelling(fields["like"]) if "like" in fields else None


def without_like(raw: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in raw.items() if spelling(key) != "like"}


def unwrapped(kind: Any) -> tuple[Any, Mapping[str, Any]]:
    """A type without its annotation, and what the annotation tells a Reader."""
    if get_origin(kind) is not Annotated:
        return kind, {}
    bare, meta = get_args(kind)[:2]
    return bare, meta.extra or {}


def _spelt(name: object, extra: Mapping[str, Any]) -> str:
    return attribute_name(name) if extra["names"] == "attribute" or "underscores" in extra else tidy(name)


@cache
def _fields(kind: type[Struct]) -> dict[str, FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(kind)}


@cache
def _required(kind: type[Struct]) -> list[str]:
    return [key for key, field in _fields(kind).items() if field.required]


def _takes_own(fields: Mapping[str, FieldInfo]) -> bool:
    return "own" in fields and fields["own"].type is Own


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


def _table(raw: object) -> Mapping[str, Any]:
    if not isinstance(raw, Mapping):
        raise ScatheError(f"must be a table of fields, not {shown(raw)}")
    return raw


def _member(raw: object, members: tuple[Any, ...]) -> Any:
    """The member of a union that `raw` was meant as."""
    members = tuple(member for member in members if member is not NoneType)
    for member in members:
        bare = unwrapped(member)[0]
        origin = get_origin(bare) or bare
        shape = dict if _is_struct(bare) else str if origin is Literal else list | tuple if origin is tuple else origin
        if isinstance(raw, shape):
            return member
    # A field that takes decimals should not ask for a whole number.
    return next((member for member in members if unwrapped(member)[0] is float), members[0])

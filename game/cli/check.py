"""`scathe check`: list every fault in rulebooks, gear and bestiary files, scenarios, wordings, replays and saves."""

import difflib
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from scathe.components import FileError, ScatheError
from scathe.components.limits import MAX_SAVE_BYTES
from scathe.components.names import unknown
from scathe.game.cli import options
from scathe.game.cli.backdrop import Backdrop
from scathe.game.cli.findings import Finding, findings_in
from scathe.game.cli.output import complain, say
from scathe.game.encounter import Replay
from scathe.game.encounter.scenes.scenario import Sources, read_header, read_scenario
from scathe.game.pictures import picture_faults
from scathe.systems.combat import Combat
from scathe.systems.core.binding import bind
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.bestiary import FILE_KEYS, Bestiary
from scathe.systems.data.files import is_sheet, read_bytes, read_toml
from scathe.systems.data.reader import Reader
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.rulebook_file import OVERLAY_TABLES
from scathe.systems.data.sealed import kind_of, unseal
from scathe.systems.data.settings import Settings
from scathe.systems.log.wording import Wording, printable
from scathe.systems.log.wording_file import TABLES as WORDING_TABLES
from scathe.systems.log.wording_file import read_tables, statuses_named
from scathe.systems.saves import VERSION as SAVE_VERSION

# In the order that they are checked, since each kind can rest on those before it.
RULEBOOK, STATUSES, DATA = "rulebook", "statuses and types", "gear and bestiary"
SCENARIO, WORDING, STORED = "scenario", "wording", "stored"
_KINDS = RULEBOOK, STATUSES, DATA, SCENARIO, WORDING, STORED
_FIELDS = {
    **dict.fromkeys(Settings.__struct_fields__, RULEBOOK),
    **dict.fromkeys(FILE_KEYS, DATA),
    **dict.fromkeys(OVERLAY_TABLES, STATUSES),
    **dict.fromkeys(("map", "fighters"), SCENARIO),
    **dict.fromkeys(WORDING_TABLES, WORDING),
}


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("check", help="list every fault in data files", description=__doc__)
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="gear and creatures may use the files named before them"
    )
    options.add_data(parser)
    parser.add_argument("--missing", action="store_true", help="list the keys that a wording leaves in English")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    kinds = {path: kind_of_file(path) for path in arguments.files}
    checker, status = _Checker(arguments, kinds), 0
    for path in sorted(kinds, key=lambda path: _KINDS.index(kinds[path])):
        try:
            print(printable(f"{path}: ok ({checker.check(path, kinds[path])})"), flush=True)
        except ScatheError as error:
            status = 2
            for problem in error.problems if isinstance(error, FileError) else [f"{path}: {error}"]:
                complain(problem)
    return status


class _Checker:
    def __init__(self, arguments: Namespace, kinds: dict[str, str]) -> None:
        self.rules, self.lists_missing = arguments.rules, arguments.missing
        self.backdrops = _backdrops(arguments.rules, kinds)
        # What has been said about a rulebook or a data file is not said again about a scenario that uses it.
        self.told: set[Finding] = set()
        # Each data file is laid over the one before it, whose findings are then known.
        self.last: Bestiary | None = None
        self.last_found: list[Finding] = []
        for path in arguments.data:
            self.told.update(findings_in(self._take(path)[1]))

    def check(self, path: str, kind: str) -> str:
        """Returns what the file is."""
        if kind == STORED:
            return _check_stored(path)
        if kind == WORDING:
            statuses = {name for backdrop in self.backdrops for name in backdrop.latest.rules.statuses}
            return _check_wording(path, statuses, self.lists_missing)
        if kind == SCENARIO:
            taken = next((backdrop.taken for backdrop in self.backdrops if backdrop.name == path), [])
            scene = read_scenario(read_toml(path), Path(path), self.rules, taken)
            bestiary, found = scene.bestiary, findings_in(scene.bestiary, scene)
            found = [finding for finding in found if finding not in self.told]
        else:
            if kind == RULEBOOK:
                before, bestiary = Bestiary.load(), Bestiary.load(rules=Path(path))
            else:
                before, bestiary = self._take(path)
                if is_sheet(path):
                    _tell_own_columns(path, before)
            earlier = set(self.last_found if before is self.last else findings_in(before))
            self.last, self.last_found = bestiary, findings_in(bestiary)
            found = [finding for finding in self.last_found if finding not in earlier]
            self.told.update(found)
        _tell(path, kind, bestiary, found)
        return kind

    def _take(self, path: str) -> tuple[Bestiary, Bestiary]:
        """A data file is sound if it fits any backdrop. A scenario that names the file has the first say."""
        fitted, errors = [], []
        for backdrop in sorted(self.backdrops, key=lambda backdrop: backdrop.place_of(path) is None):
            try:
                fitted.append(backdrop.take(path))
            except ScatheError as error:
                errors.append(error)
        if not fitted:
            raise errors[0]
        return fitted[0]


def _backdrops(rules: str | None, kinds: dict[str, str]) -> list[Backdrop]:
    """Data is meant for the scenarios among the files, or the one rulebook among them, or else the usual rules."""
    usual = Backdrop(Sources(Rulebook.load("standard" if rules is None else rules), (), {}))
    found = []
    # A faulty file is no backdrop. Its faults are listed when its own turn comes.
    for path in (path for path, kind in kinds.items() if kind == SCENARIO):
        with suppress(ScatheError):
            found.append(Backdrop(read_header(read_toml(path), Path(path), rules, Reader(path))[1], path))
    books = [path for path, kind in kinds.items() if kind == RULEBOOK]
    if rules is None and len(books) == 1:
        with suppress(ScatheError):
            found.append(Backdrop(Sources(Rulebook.load(Path(books[0])), (), {})))
    return found or [usual]


def _tell(path: str, kind: str, bestiary: Bestiary, found: list[Finding]) -> None:
    """Say how this file's shipped names were read, give its warnings, and raise its faults."""
    # A file of statuses and types could serve as a rulebook too, and would be read differently.
    used_as = "as a data file, " if kind == STATUSES else ""
    for (file, table, name), way in (bestiary.rules.readings | bestiary.readings).items():
        if Path(file) == Path(path):
            say(printable(f"{path}: {used_as}{table}.{name} {way}"))
    for finding in found:
        if not finding.is_fault:
            complain(f"{path}: warning: {finding.text}")
    bad_pictures = [] if kind == RULEBOOK else picture_faults(Path(path))
    if faults := [f"{path}: {finding.text}" for finding in found if finding.is_fault] + bad_pictures:
        raise FileError(faults)


def _tell_own_columns(path: str, before: Bestiary) -> None:
    """So that a heading which was meant as one of our fields does not go unnoticed."""
    rows = before.read(path)["creatures"].values()
    if columns := dict.fromkeys(name for row in rows for name in row.get("own", ())):
        say(printable(f"{path}: kept as your game's own: {', '.join(columns)}"))


def _check_wording(path: str, statuses: set[str], lists_missing: bool) -> str:
    missing = Wording.load(Path(path)).missing
    for key, status in statuses_named(read_tables(read_toml(path), path)["events"]):
        if status not in statuses:
            complain(f"{path}: warning: events.{key}: {unknown('status', status, statuses)}")
    say(*(f"{path}: missing: {key}" for key in missing if lists_missing))
    return f"{WORDING}, which leaves {len(missing):,} keys in English" if missing else WORDING


def kind_of_file(path: str) -> str:
    """By what the file holds. A misspelt table counts as the one that it is nearest to."""
    if path.lower().endswith(".json") or _head(path).startswith(b"{"):
        return STORED
    if is_sheet(path):
        return DATA
    try:
        keys = [key.strip().lower()[:100] for key in read_toml(path)][:100]
    except FileError:
        return RULEBOOK
    exact = {_FIELDS[key] for key in keys if key in _FIELDS}
    near = {_FIELDS[match] for key in keys for match in difflib.get_close_matches(key, _FIELDS, n=1)}
    if SCENARIO in exact or DATA in exact:
        return SCENARIO if SCENARIO in exact else DATA
    if exact == {WORDING}:
        return WORDING
    if RULEBOOK in exact or not near:
        return RULEBOOK
    return max(near - {STATUSES} or near, key=_KINDS.index)


def _head(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(200).lstrip(b"\xef\xbb\xbf \t\r\n")
    except (OSError, ValueError):
        return b""


def _check_stored(path: str) -> str:
    if kind_of(data := read_bytes(path, MAX_SAVE_BYTES)) == "save":
        _check_save(data)
        return "save"
    replay = Replay(path)
    if replay.resumable and not replay.setup_name:  # checking a file runs no code
        replay.resume(private=True)
    return "saved fight" if replay.resumable else "replay"


class _HostStats:
    """Stands for the component that a game bound its hit points to."""

    hp = 1


def _check_save(data: bytes) -> None:
    body, store = unseal(data, "save", SAVE_VERSION), MemoryStore()
    try:
        into = {entity["id"]: store.create(_HostStats()) for entity in body["entities"]} if body["bound"] else None
    except (KeyError, TypeError):
        into = None  # loading it says what is wrong
    Combat(store=store, health=None if into is None else bind(_HostStats, hp="hp")).load(data, into=into)

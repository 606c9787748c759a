"""`scathe check`: list every fault in rulebooks, gear and bestiary files, scenarios, wordings, replays and saves."""

import difflib
from argparse import Namespace
from pathlib import Path
from typing import Any

from scathe.components import FileError, ScatheError
from scathe.components.limits import MAX_SAVE_BYTES
from scathe.components.names import unknown
from scathe.game.cli import options
from scathe.game.cli.near_misses import NearMisses
from scathe.game.cli.output import complain, say
from scathe.game.encounter import Replay
from scathe.game.encounter.scenes.scenario import read_scenario
from scathe.game.pictures import picture_faults
from scathe.systems.combat import Combat
from scathe.systems.core.binding import bind
from scathe.systems.core.store import MemoryStore
from scathe.systems.data.bestiary import RULE_TABLES, TABLES, Bestiary
from scathe.systems.data.files import read_bytes, read_toml
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.sealed import kind_of, unseal
from scathe.systems.data.settings import Settings
from scathe.systems.data.wording import Wording, printable
from scathe.systems.data.wording_file import TABLES as WORDING_TABLES
from scathe.systems.data.wording_file import read_tables, statuses_named
from scathe.systems.saves import VERSION as SAVE_VERSION

# In the order that they are checked, since each kind can rest on those before it.
RULEBOOK, STATUSES, DATA = "rulebook", "statuses and types", "gear and bestiary"
SCENARIO, WORDING, STORED = "scenario", "wording", "stored"
_KINDS = RULEBOOK, STATUSES, DATA, SCENARIO, WORDING, STORED
_FIELDS = {
    **dict.fromkeys(Settings.__struct_fields__, RULEBOOK),
    **dict.fromkeys(RULE_TABLES, STATUSES),
    **dict.fromkeys(TABLES, DATA),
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
    checker, kinds = _Checker(arguments), {path: kind_of_file(path) for path in arguments.files}
    # One rulebook among the files is the one that the rest are meant for.
    checker.adopts_rules = arguments.rules is None and list(kinds.values()).count(RULEBOOK) == 1
    status = 0
    for path in sorted(kinds, key=lambda path: _KINDS.index(kinds[path])):
        try:
            print(printable(f"{path}: ok ({checker.check(path, kinds[path])})"), flush=True)
        except ScatheError as error:
            status = 2
            for problem in error.problems if isinstance(error, FileError) else [f"{path}: {error}"]:
                complain(problem)
    return status


class _Checker:
    def __init__(self, arguments: Namespace) -> None:
        self.bestiary: Bestiary = options.bestiary_of(arguments)
        self.rules, self.adopts_rules = arguments.rules, False
        self.lists_missing = arguments.missing

    def check(self, path: str, kind: str) -> str:
        """Returns what the file is."""
        if kind == STORED:
            return _check_stored(path)
        if kind == WORDING:
            return _check_wording(path, self.bestiary.rules, self.lists_missing)
        if kind == SCENARIO:
            scene = read_scenario(read_toml(path), Path(path), self.rules, self.bestiary.files)
            changes = {
                f"fighters.{place.kind} at {list(place.at)}.changes": place.changes for place in scene.placements
            }
            _check_names(path, self.bestiary, scene.bestiary, changes)
        elif kind in (STATUSES, DATA):
            before, self.bestiary = self.bestiary, self.bestiary.overlaid(path)
            _check_names(path, before, self.bestiary, {})
        else:
            rules = Rulebook.load(Path(path))
            if self.adopts_rules:
                self.bestiary = self.bestiary.rebased(rules)
        return kind


def _check_names(path: str, before: Bestiary, after: Bestiary, changes: dict[str, dict[str, Any]]) -> None:
    """Look for near misses and bad pictures in what this file says."""
    near, old, entries = NearMisses(after), before.plain["creatures"], dict(changes)
    for name, entry in after.plain["creatures"].items():
        entries[f"creatures.{name}"] = {key: new for key, new in entry.items() if new != old.get(name, {}).get(key)}
    for place, entry in entries.items():
        for warning in near.warnings(entry):
            complain(f"{path}: warning: {place}.{warning}")
    earlier = set(NearMisses(before).conditions())
    for warning in near.conditions():
        if warning not in earlier:
            complain(f"{path}: warning: {warning}")
    faults = [f"{path}: {place}.{fault}" for place, entry in entries.items() for fault in near.faults(entry)]
    if faults := faults + picture_faults(Path(path)):
        raise FileError(faults)


def _check_wording(path: str, rules: Rulebook, lists_missing: bool) -> str:
    missing = Wording.load(Path(path)).missing
    for key, status in statuses_named(read_tables(read_toml(path), path)["events"]):
        if status not in rules.statuses:
            complain(f"{path}: warning: events.{key}: {unknown('status', status, rules.statuses)}")
    say(*(f"{path}: missing: {key}" for key in missing if lists_missing))
    return f"{WORDING}, which leaves {len(missing):,} keys in English" if missing else WORDING


def kind_of_file(path: str) -> str:
    """By what the file holds. A misspelt table counts as the one that it is nearest to."""
    if path.lower().endswith(".json") or _head(path).startswith(b"{"):
        return STORED
    if path.lower().endswith(".csv"):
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

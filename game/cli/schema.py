"""`scathe schema`: print the JSON Schema of a kind of TOML file, for an editor."""

import json
from argparse import Namespace

from scathe.components.names import choose
from scathe.game.cli import options
from scathe.game.encounter.scenes.scenario import ScenarioFile
from scathe.systems.data.gear import DataFile
from scathe.systems.data.schemas import schema_of
from scathe.systems.data.settings import Settings
from scathe.systems.log import wording_file

_SHAPES = {"rulebook": Settings, "bestiary": DataFile, "scenario": ScenarioFile}
KINDS = (*_SHAPES, "wording")


def add_parser(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("schema", help="print a JSON Schema for editors", description=__doc__)
    parser.add_argument("kind", help=f"{', '.join(KINDS)}; gear shares the bestiary's")
    parser.set_defaults(run=run)


def schema_text(kind: str) -> str:
    if kind == "wording":
        return json.dumps(wording_file.schema(), indent=2)
    schema = schema_of(_SHAPES[kind], f"Scathe {kind}", keep_required=("ScenarioFile", "FighterEntry", "Goal", "Bone"))
    return json.dumps(schema, indent=2)


def run(arguments: Namespace) -> int:
    kind = choose("kind of file", arguments.kind, [*KINDS, "gear"])
    print(schema_text("bestiary" if kind == "gear" else kind))
    return 0

from importlib.resources import files

import pytest

from scathe.game.cli import main
from scathe.game.cli.schema import KINDS


@pytest.mark.parametrize("kind", KINDS)
def test_the_shipped_schema_is_current(kind, capsys):
    assert main(["schema", kind]) == 0
    shipped = files("scathe.assets").joinpath(f"schemas/{kind}.json").read_text()
    assert capsys.readouterr().out == shipped, f"run: scathe schema {kind} > assets/schemas/{kind}.json"

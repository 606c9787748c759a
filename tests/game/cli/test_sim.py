import csv
import io
import json
import os
import re
import select
import shlex
import signal
import subprocess
import sys

import pytest
from PIL import Image

from scathe.game.cli import main

ODD = "=[bold]$\\x{$;@a"


@pytest.fixture
def sim(capsys):
    def run(*words, status=0):
        assert main(["sim", "--seed", "1", "-n", "20", "--jobs", "1", *map(str, words)]) == status
        out, err = capsys.readouterr()
        assert (out == "" and err.count("\n") == 1) if status else err == ""
        return err or out

    return run


@pytest.fixture
def odd(tmp_path):
    (path := tmp_path / "odd.toml").write_text(f"[creatures.'{ODD}']\nlike = 'orc'\n")
    return path


def test_the_table_has_every_measure(sim):
    out = sim("knight(weapon=flame sword) v troll(resistance.slashing=50) + skeleton")
    for row in (
        r"knight +\S+% \(\d+\.\d-\d+\.\d\)", r"draw +0% \(0\.0-16\.1\)", r"middle 80% +\d", r"knight: fire +\d",
        r"knight: flame sword +\d", r"troll \+ skeleton: troll's club +\d", r"troll \+ skeleton: resistance +\d+\.\d",
        r"knight: armour +\d+\.\d", r"troll \+ skeleton: burning +\d",
    ):  # fmt: skip
        assert re.search(f"^  {row}", out, re.MULTILINE), row


def test_one_fight_is_the_one_that_scathe_fight_prints(sim, capsys):
    typical = json.loads(sim("orc v 2 goblin", "-n", 1, "--json"))["typical"]
    main(["fight", "orc v 2 goblin", "--seed", "1", "--json"])
    end = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert typical == {"seed": 1, "winner": end["winner"], "turns": round(end["turn"], 1)}


@pytest.mark.parametrize(
    "asked",
    [
        ["orc v 2 goblins", "--vary", "orc.weapon=flame sword,mace", "--vary", "rules=standard,classic"],
        ["duel", "--vary", "knight.hp=10,20", "--vary", "rules.crush=off"],
        ["orc v 2 goblins", "--rules", "chained", "--sweep", "orc.hp=10..50:10"],
    ],
)
def test_the_printed_commands_give_the_fights_described(sim, capsys, asked):
    examples = re.findall(r": (\w+) wins in (\S+) turns\n +scathe arena (.+) --auto (--seed \d+)", sim(*asked))
    assert len(examples) >= 2
    for winner, turns, words, seed in examples:
        main(["fight", *shlex.split(f"{words} {seed}"), "--json"])
        end = json.loads(capsys.readouterr().out.splitlines()[-1])
        assert (end["winner"], end["turn"]) == (winner, pytest.approx(float(turns), abs=0.051))


def test_the_verdict_goes_by_the_interval(sim):
    assert 'Best for orc: "500", ahead of "1"' in sim("orc v 2 goblin", "--vary", "orc.hp=1,500")
    assert "Too close to call for orc" in sim("orc v goblin", "--vary", "orc.hp=400,500")
    assert "Closest to even: orc.hp=20." in sim("orc v soldier(hp=20)", "--sweep", "orc.hp=1,20,200..400:100")


@pytest.mark.parametrize(
    "words", [["orc v goblin", "--vary", "orc.hp=5,9"], ["--round-robin", "orc", "goblin", "monk"]]
)
def test_the_output_is_the_same_for_any_number_of_jobs(sim, words):
    assert sim(*words, "--json", "--jobs", 3) == sim(*words, "--json")


def test_json_and_csv_hold_the_same_numbers(sim, tmp_path):
    words = "orc v 2 goblin", "--sweep", "orc.might=-1..1"
    variants = json.loads(sim(*words, "--json", "--csv", tmp_path / "out.CSV"))["variants"]
    text = (tmp_path / "out.CSV").read_text("utf-8-sig")
    assert text == sim(*words, "--csv")
    assert [(row["orc.might"], float(row["wins: orc"])) for row in csv.DictReader(io.StringIO(text))] == [
        (str(one["settings"]["orc.might"]), one["sides"]["orc"]["wins"]["share"]) for one in variants
    ]


def test_names_stay_text(sim, odd, tmp_path):
    for words in [f"{ODD} v goblin"], ["--round-robin", f"{ODD}, goblin"]:
        picture, sheet = tmp_path / "out.svg", tmp_path / "out.csv"
        assert ODD in sim(*words, "--data", odd, "--plot", picture, "--csv", sheet, "--force")
        assert ODD in picture.read_text()
        for delimiter in ",;":
            cells = [cell for row in csv.reader(io.StringIO(sheet.read_text()), delimiter=delimiter) for cell in row]
            assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
        assert "'=[bold]" in sheet.read_text()


@pytest.mark.parametrize(
    "words",
    [
        ["--vary", "orc.weapon=axe,mace"],
        ["--sweep", "orc.hp=5..25:10"],
        ["--vary", "orc.weapon=axe,mace,bow", "--vary", "goblin.hp=5,30"],
    ],
)
def test_each_kind_of_plot_is_drawn(sim, tmp_path, words):
    sim("orc v goblin", *words, "-n", 4, "--plot", tmp_path / "out.png")
    with Image.open(tmp_path / "out.png") as picture:
        assert (0, 0x72, 0xB2) in {colour for _, colour in picture.convert("RGB").getcolors(10**6)}


def test_an_output_never_replaces_an_input(sim, odd, tmp_path):
    before = odd.read_text()
    (link := tmp_path / "link.csv").hardlink_to(odd)  # on Windows, a symlink takes a privilege
    assert "would replace" in sim("orc v goblin", "--data", odd, "--csv", link, status=2)
    assert "would replace" in sim("--round-robin", "--data", odd, "--csv", link, status=2)
    assert "ends in .csv" in sim("orc v goblin", "--data", odd, "--csv", odd, status=2)
    assert odd.read_text() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--csv", "orc v goblin"], "ends in .csv"),
        (["--plot", "no/such/folder.png"], "cannot be written"),
        (["--json", "--csv"], "only one of"),
        (["-n", "0"], "from 1 to"),
        (["--round-robin", "--vary", "orc.hp=1"], "no variants"),
        (["--round-robin", "orc,gobln"], "did you mean 'goblin'"),
    ],
)
def test_bad_input_is_one_line_before_any_fight(sim, words, message):
    assert message in sim("-n", 10**9, *words, status=2)


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal and a process group")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_terminal_shows_progress_and_ctrl_c_gives_the_results_so_far(jobs):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "scathe", "sim", "orc v goblin", "-n", "100000000", "--json", "--jobs", jobs]
    options = {"env": os.environ | {"TERM": "xterm", "COLUMNS": "100"}, "start_new_session": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, **options) as process:
        try:
            shown = b""
            while not re.search(rb"[1-9]\d*/100000000", shown):
                assert select.select([screen], [], [], 60)[0]
                shown += os.read(screen, 4096)
            os.killpg(process.pid, signal.SIGINT)
            report = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
    while select.select([screen], [], [], 0)[0]:
        shown += os.read(screen, 4096)
    os.close(screen), os.close(terminal)
    assert process.returncode == 130 and 0 < report["fights"] < report["planned"]
    assert f"stopped after {report['fights']:,} of".encode() in shown and b"Traceback" not in shown

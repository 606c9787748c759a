import os
import subprocess
import sys

import pytest

from scathe.game.cli import entry, fight, main


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["fight", "knight v trol"], "did you mean 'troll'?"),
        (["fight", "--rules", "lrap"], "did you mean 'larp'?"),
        (["fight", "--seed", "x"], "--seed"),
        (["fight", "--data", "missing.toml"], "missing.toml: cannot be read"),
        (["fight", "missing.toml"], "missing.toml: cannot be read"),
        (["fight", "--record", "no/such/folder/r.json"], "cannot be written"),
        (["fight", "--sed", "1"], "--sed"),
        (["fight", "knight"], "needs someone to fight"),
        (["fight", "duel", "--set", "knight.hp=1,2"], "takes one value"),
        (["arena", "duel", "--set", "knigt.hp=1"], "did you mean 'knight'?"),
        (["fihgt"], "did you mean 'fight'?"),
        (["replay"], "file"),
        (["schema", "rulbook"], "did you mean 'rulebook'?"),
        (["--size", "9x9"], "640x400"),
        (["arena", "duel", "--resume", "x.json"], "brings its own"),
    ],
)
def test_bad_input_is_one_line_and_status_2(capsys, words, says):
    assert main(words) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1) and says in error


def test_ctrl_c_ends_quietly(capsys, monkeypatch):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(fight, "Encounter", interrupted)
    assert (main(["fight"]), *capsys.readouterr()) == (130, "", "")


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "scathe", "fight", "--seed", "1", "--json", "--explain"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_while_the_commands_are_imported_ends_quietly(capsys, monkeypatch):
    def interrupted(name):
        raise KeyboardInterrupt

    monkeypatch.setattr(entry, "import_module", interrupted)
    assert (main(["fight"]), *capsys.readouterr()) == (130, "", "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-m", "scathe", "fight"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


def test_it_runs_with_no_console(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert (main(["fight", "duel"]), main(["fihgt"])) == (0, 2)


def test_a_fight_is_the_same_in_any_process_and_never_imports_pygame():
    code = "import sys, scathe.game.cli as cli; cli.main(['fight', '--seed', '1']); sys.exit('pygame' in sys.modules)"
    first, second = (
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, check=True, env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first.stdout == second.stdout != b""


@pytest.mark.parametrize(("words", "says"), [([], "send a party"), (["help"], "send a party"), (["Sim"], "--together")])
def test_help_lists_the_commands_or_the_options_of_one(capsys, words, says):
    with pytest.raises(SystemExit) as done:
        main(["help", *words])
    assert done.value.code == 0 and says in capsys.readouterr().out


def test_a_command_imports_no_other_command(capsys, monkeypatch):
    imported, real = [], entry.import_module
    monkeypatch.setattr(entry, "import_module", lambda name: imported.append(name) or real(name))
    assert main(["list", "orc"]) == 0 and imported == ["scathe.game.cli.listing"]

"""Output as Windows gives it: a file or a pipe is in a code page, and a closed pipe is an invalid argument."""

import codecs
import errno
import io
import os
import sys

import pytest

from scathe.game.cli import fight, main


@pytest.fixture
def printed(tmp_path, monkeypatch):
    (data := tmp_path / "mine.toml").write_text("[creatures.'крыса']\nlike = 'orc'", encoding="utf-8")

    def run(*words, stream="stdout"):
        monkeypatch.setattr(sys, stream, io.TextIOWrapper(file := io.BytesIO(), encoding="cp1252", write_through=True))
        main([*words, "--data", str(data)])
        return file.getvalue()

    return run


def test_a_redirected_fight_keeps_every_name(printed):
    assert "крыса" in printed("fight", "крыса v orc").decode()


def test_so_does_an_error(printed):
    assert "did you mean 'крыса'" in printed("fight", "крыс v orc", stream="stderr").decode()


def test_redirected_bars_stay_plain_and_a_sheet_keeps_its_mark(printed):
    assert b"##" in printed("odds", "2d6 fire", "крыса")
    assert printed("sim", "крыса v orc", "-n", "2", "-j", "1", "--csv").startswith(codecs.BOM_UTF8)


class ClosedPipe(io.FileIO):
    def write(self, data):
        if not os.path.samestat(os.fstat(self.fileno()), os.stat(os.devnull)):
            raise OSError(errno.EINVAL, "Invalid argument")
        return len(data)


def test_a_closed_pipe_ends_quietly_on_windows(tmp_path, capsys, monkeypatch):
    assert main(["fight", "duel"]) == 0  # so that every import is made for the real platform
    with (
        io.TextIOWrapper(io.BufferedWriter(ClosedPipe(tmp_path / "pipe", "w"))) as pipe,
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdout", pipe)
        assert main(["fight", "duel"]) == 141
    assert capsys.readouterr().err == ""


def test_an_invalid_file_name_is_no_closed_pipe(capsys, monkeypatch):
    def fail(*arguments, **options):
        monkeypatch.setattr(sys, "platform", "win32")
        raise OSError(errno.EINVAL, "Invalid argument", "what?.json")

    monkeypatch.setattr(fight, "Encounter", fail)
    assert main(["fight"]) == 2 and "what?.json" in capsys.readouterr().err

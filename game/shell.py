"""Commands that are printed for a person to paste into a shell."""

import re
import shlex
import shutil
import sys
from pathlib import Path


def quoted(word: str) -> str:
    """One word of a command, for the shells of this machine."""
    if sys.platform == "win32":
        return _quoted_for_windows(word)
    # Double quotes, where there is nothing in them to expand, also work for a reader on Windows.
    safe = shlex.quote(word)
    return safe if safe == word or set(word) & set('"$`\\!') else f'"{word}"'


def _quoted_for_windows(word: str) -> str:
    """Only double quotes, since cmd passes single ones on to the program."""
    if re.fullmatch(r"[\w+=:./-]+", word):
        return word
    # A program reads backslashes before a quote as escapes, so those are doubled.
    escaped = re.sub(r'\\+(?="|\Z)', lambda backslashes: backslashes[0] * 2, word)
    return '"' + escaped.replace('"', '""') + '"'


def install_advice(package: str) -> str:
    """How to put a package where this program will find it. A bare `pip` may belong to another environment."""
    environment, python = Path(sys.prefix), quoted(sys.executable)
    if getattr(sys, "frozen", False):
        return f"install {package}, and freeze this program again"
    if (environment / "pipx_metadata.json").is_file():
        return f"run `pipx inject {quoted(environment.name)} {package}`"
    if (environment / "uv-receipt.toml").is_file():
        return f"run `uv pip install --python {python} {package}`"
    if shutil.which("python") == sys.executable:
        python = "python"
    return f"run `{python} -m pip install {package}`"

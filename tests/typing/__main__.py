"""Check the manual's Python, the examples and game.py with `mypy --strict`, as a user's own code.

Run `python -m tests.typing` where Scathe is installed.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.manual import PAGES, ROOT, python_of

with TemporaryDirectory() as folder:
    for page in PAGES:
        Path(folder, f"{page.stem}_md.py").write_text(python_of(page), encoding="utf-8")
    for script in (*ROOT.glob("examples/*.py"), Path(__file__).with_name("game.py")):
        shutil.copy(script, folder)
    shutil.copytree(ROOT / "examples/dungeon", Path(folder, "dungeon"))
    sys.exit(subprocess.call([sys.executable, "-m", "mypy", "--strict", *sys.argv[1:], "."], cwd=folder))

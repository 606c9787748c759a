"""Scathe as a user gets it: built, installed, and run far from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = ("assets", "components", "game", "systems")
WITHOUT_PYGAME = "import sys; sys.modules['pygame'] = None; from scathe.game.cli import main; sys.exit(main())"


def clone(folder, symlinks=True):
    """A copy, so that nothing left by an earlier build can hide a missing file."""
    for name in (*FOLDERS, "scathe", "editable"):
        ignored = shutil.ignore_patterns("__pycache__", "*.egg-info")
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=ignored)
    for name in ("pyproject.toml", "setup.py", "pytest_scathe.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for link in [] if symlinks else [*folder.glob("scathe/*"), *folder.glob("editable/*")]:
        if link.is_symlink():  # git writes a file that holds the target's name
            target = os.readlink(link)
            link.unlink()
            link.write_text(target)
    return folder


def editable_install(source, site):
    """Unpacks into `site` what `pip install -e` would."""
    build = f"from setuptools import build_meta; build_meta.build_editable({str(site)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    zipfile.ZipFile(next(site.glob("*.whl"))).extractall(site)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = clone(tmp_path_factory.mktemp("source"))
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", str(source)], check=True, capture_output=True)
    return next((source / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def run(wheel, tmp_path_factory):
    """Runs Python on the installed wheel, in a game that has folders named like ours."""
    site, game = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("game")
    zipfile.ZipFile(wheel).extractall(site)
    for name in FOLDERS:
        (game / name).mkdir()
        (game / name / "__init__.py").write_text("OWNER = 'the game'\n")
    env = os.environ | {"PYTHONPATH": str(site)}
    return lambda *args: subprocess.run([sys.executable, *args], cwd=game, env=env, capture_output=True, text=True)


def test_the_wheel_holds_the_whole_tree_under_one_name(wheel):
    tree = {
        f"scathe/{path.relative_to(ROOT).as_posix()}"
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    own = ("__init__.py", "__main__.py", "py.typed", "_pyinstaller/__init__.py", "_pyinstaller/hook-scathe.py")
    assert packed == tree | {"pytest_scathe.py", *(f"scathe/{name}" for name in own)}


def test_it_runs_beside_a_game_with_folders_of_the_same_names(run):
    program = (
        "import components, systems, game, esper, scathe\n"
        "hit = scathe.Combat().hit(esper.create_entity(scathe.Health(9)), '4 fire')\n"
        "print(components.OWNER, hit.dealt, scathe.components.__file__)"
    )
    done = run("-c", program)
    assert done.stdout.startswith("the game 4 "), done.stderr
    assert str(ROOT) not in done.stdout


def test_a_fight_needs_no_pygame(run):
    done = run("-c", WITHOUT_PYGAME, "fight", "knight v 3 goblin", "--seed", "1")
    assert done.returncode == 0, done.stderr
    assert "goblin" in done.stdout


def test_without_pygame_the_arena_says_what_to_install(run):
    done = run("-c", WITHOUT_PYGAME)
    assert done.returncode == 2
    assert "pip install" in done.stderr
    assert "Traceback" not in done.stderr


def test_pytest_imports_scathe_only_when_a_fixture_is_used(run, tmp_path):
    (tmp_path / "test_game.py").write_text(
        "import sys\n"
        "def test_unrelated(): assert not {'scathe', 'esper', 'msgspec'} & set(sys.modules)\n"
        "def test_with_a_fixture(combat): assert combat.rules.name == 'standard'\n"
    )
    done = run("-m", "pytest", "-p", "no:hypothesispytest", str(tmp_path))
    assert "2 passed" in done.stdout, done.stdout


def test_it_runs_with_no_threads_and_no_processes_as_in_a_browser(run):
    program = (
        "import sys, threading\n"
        "sys.modules['_multiprocessing'] = threading.Thread.start = None\n"
        "from scathe.game.cli import main\n"
        "from scathe.game.lab import simulate\n"
        "print(main(['odds', 'knight', 'troll']), main(['fight', 'duel']), simulate('duel', 2).fights)"
    )
    done = run("-c", program)
    assert done.stdout.endswith("0 0 2\n"), done.stderr


def test_an_old_python_is_told_before_anything_is_fetched(run):
    script = str(ROOT / "setup.py")
    done = run("-c", f"import runpy, setuptools, sys; sys.version_info = 3, 10; runpy.run_path({script!r})")
    assert done.returncode == 1 and "needs Python 3.11 or later" in done.stderr


@pytest.mark.skipif(not (ROOT / "editable/scathe").is_symlink(), reason="this clone has no symlinks")
def test_an_editable_install_is_a_plain_path_that_type_checkers_can_follow(tmp_path):
    editable_install(clone(tmp_path / "clone"), site := tmp_path / "site")
    path = Path(next(site.glob("*.pth")).read_text().strip())
    assert {entry.name for entry in path.iterdir()} == {"scathe", "pytest_scathe.py"}
    assert (path / "scathe/py.typed").is_file()
    assert (path / "scathe/systems/pipeline.py").samefile(tmp_path / "clone/systems/pipeline.py")


@pytest.mark.parametrize("symlinks", [True, False])
def test_an_editable_install_runs_from_a_clone_with_or_without_symlinks(tmp_path, symlinks):
    editable_install(clone(tmp_path / "clone", symlinks), site := tmp_path / "site")
    # With -S, the environment's own install of Scathe is not set up, and only its dependencies are in reach.
    program = (
        f"import site, sys; site.addsitedir({str(site)!r}); sys.path.append({sysconfig.get_path('purelib')!r})\n"
        "import scathe; print(scathe.Bestiary.load()['troll'].name, scathe.components.__file__)"
    )
    done = subprocess.run([sys.executable, "-S", "-c", program], cwd=site, capture_output=True, text=True)
    assert done.stdout.startswith(f"troll {tmp_path / 'clone'}"), done.stderr

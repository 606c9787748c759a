"""`--plugin my_rules.py`: a game's own steps and components. This is the only place where a user's code is loaded."""

import sys
import traceback
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.game.encounter import Replay
from scathe.systems.combat import Combat
from scathe.systems.data.files import read_bytes


class Plugin:
    """The `setup` of a Python file. It pickles with the file's text, so that every worker runs the same code."""

    def __init__(self, path: Path, source: bytes) -> None:
        self.path, self._source = path, source
        self._setup: Any = getattr(_imported(path, source), "setup", None)
        if not callable(self._setup):
            raise ScatheError(f"{path}: a plugin needs a function setup(combat)")
        # A replay stores this name, which is also what a program that imports the file would give it.
        self.__module__, self.__qualname__ = path.stem, "setup"

    def __call__(self, combat: Combat) -> None:
        self._setup(combat)

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded, (self.path, self._source)


def load_plugin(path: str | None) -> Plugin | None:
    return None if path is None else _loaded(Path(path).resolve(), read_bytes(path))


def plugin_for(replay: Replay, path: str | None) -> Plugin | None:
    """For running a stored fight again. The file only says which plugin it needs; the person must name it."""
    if replay.setup_name and path is None:
        module = shown(replay.setup_name.rpartition(".")[0] + ".py")
        raise ScatheError(f"this fight was made with the plugin {module}; if you trust it, add --plugin and its path")
    return load_plugin(path)


@cache
def _loaded(path: Path, source: bytes) -> Plugin:
    return Plugin(path, source)


def _imported(path: Path, source: bytes) -> ModuleType:
    """As if by `import`, with the modules beside it in reach. A file called `random.py` does not replace Python's."""
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    free = path.stem.isidentifier() and path.stem not in sys.modules
    own = free and (spec := find_spec(path.stem)) and spec.origin == str(path)
    name = path.stem if own else f"plugin {path}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        del sys.modules[name]
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        raise ScatheError(f"{path}{f', line {lines[-1]}' if lines else ''}: {type(error).__name__}: {error}") from None
    return module

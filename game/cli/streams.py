"""Standard output and error, which differ from machine to machine."""

import errno
import io
import os
import sys
from weakref import WeakSet

# Files and pipes that were opened in a code page, as on Windows, and that `prepare` switched to UTF-8.
_switched = WeakSet[object]()


def prepare() -> None:
    """After this, printing any name succeeds, and a file or a pipe gets all its letters."""
    for name, errors in (("stdout", "replace"), ("stderr", "backslashreplace")):
        stream = getattr(sys, name)
        if stream is None:  # with no console, as under pythonw
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
            if not stream.isatty() and not _is_unicode(stream.encoding):
                stream.reconfigure(encoding="utf-8", errors=errors)
                _switched.add(stream)


def reader_expects_unicode() -> bool:
    """If not, whatever reads standard output may take it for the machine's code page."""
    return _is_unicode(sys.stdout.encoding) and sys.stdout not in _switched


def _is_unicode(encoding: str | None) -> bool:
    return (encoding or "utf").lower().startswith("utf")


def is_closed_pipe(error: Exception) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument, with no file's name."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (invalid and sys.platform == "win32" and not sys.stdout.isatty())


def drop_output() -> None:
    """Python flushes once more on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

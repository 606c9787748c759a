"""The packaging is in pyproject.toml. Here is only what it cannot say."""

import os
import sys

# At once, where pip would search for minutes.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Scathe needs Python 3.11 or later, and this is Python " + sys.version.split()[0] + ".")

from setuptools import setup
from setuptools.command.editable_wheel import editable_wheel


class EditableOnThePath(editable_wheel):
    """Makes `pip install -e` put a folder on the path, since type checkers cannot follow setuptools' import hook.

    The folder is `editable/`, which links only to what we install: the root would bring `game` and `tests` with it.
    A clone with no symlinks, as is usual on Windows, keeps the hook.
    """

    def finalize_options(self):
        if os.path.isdir("editable/scathe/components"):
            self.distribution.package_dir = {"": "editable"}
        super().finalize_options()


setup(cmdclass={"editable_wheel": EditableOnThePath})

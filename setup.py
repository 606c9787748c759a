"""The packaging is in pyproject.toml. This only stops an old Python at once, where pip would search for minutes."""

import sys

from setuptools import setup

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Scathe needs Python 3.11 or later, and this is Python " + sys.version.split()[0] + ".")

setup()

"""The manual's Python runs, and the reference leaves nothing out."""

import inspect
import re

import pytest

import scathe
from scathe.systems.log.events import KINDS
from tests.manual import PAGES, ROOT

REFERENCE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_python_runs_in_order_and_prints_what_it_shows(
    page, scathe_world, request, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    # A TOML example that starts with its file's name is there for the Python to load.
    for content, file in re.findall(r"^```toml\n(# ([\w-]+\.toml)\n.*?)^```", text, re.DOTALL | re.MULTILINE):
        (tmp_path / file).write_text(content, encoding="utf-8")
    for block in re.finditer(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", text, re.DOTALL | re.MULTILINE):
        # The padding makes a traceback give the line in the page.
        exec(compile("\n" * text.count("\n", 0, block.start(1)) + block[1], str(page), "exec"), names)
        printed = capsys.readouterr().out
        assert block[2] is None or block[2] == printed
    for name, test in names.items():
        if name.startswith("test_"):
            test(*map(request.getfixturevalue, inspect.signature(test).parameters))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / file if file else page
        assert linked.exists()
        assert not anchor or anchor in anchors(linked)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_has_every_public_name():
    assert [name for name in scathe.__all__ if not re.search(rf"`{name}\b", REFERENCE)] == []


def test_the_reference_has_every_method_and_attribute_of_combat():
    public = [name for name in dir(scathe.Combat) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"`{name}[(`]", REFERENCE)] == []


def test_every_event_is_public_and_its_fields_are_in_its_row():
    for name, kind in KINDS.items():
        assert name in scathe.__all__
        row = re.search(rf"^\|[^|]*`{name}`.*", REFERENCE, re.MULTILINE)[0]
        assert {field for field in kind.__struct_fields__ if f"`{field}`" not in row} <= {"target", "source", "notes"}


def test_the_reference_lists_the_steps_in_order():
    table = REFERENCE.partition("| Stage | Steps |")[2].partition("\n\n")[0]
    assert re.findall(r"`(\w+)`", table) == list(scathe.Combat().steps)

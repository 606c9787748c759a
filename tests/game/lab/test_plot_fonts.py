import pytest

pytest.importorskip("matplotlib")

from scathe.game.lab import plots
from scathe.game.lab.rates import Change


def test_a_name_in_a_script_that_the_font_lacks_is_drawn_in_another(monkeypatch):
    """DejaVu Sans lacks this hiragana, and matplotlib ships another font that has it."""

    def picture():
        return plots.changes_plot("title", {"\u306e": Change.between(b"\1\2", b"\1\1", 1)})

    with_fallback = picture()
    monkeypatch.setattr(plots, "_family_with", lambda letter: None)
    assert with_fallback != picture()

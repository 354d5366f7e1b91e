import pytest

from voicerag import bundled


@pytest.mark.parametrize(
    ("is_wheel", "command"), [(False, "`scripts/install ocr`"), (True, '`pip install ".[ocr]"`')]
)
def test_an_extra_is_added_the_way_that_voicerag_was_installed(monkeypatch, is_wheel, command):
    monkeypatch.setattr(bundled, "_IS_WHEEL", is_wheel)
    assert command in bundled.install_hint("ocr")

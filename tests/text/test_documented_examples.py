import re
from pathlib import Path

import pytest

from voicerag.query.clean import clean
from voicerag.settings import Settings
from voicerag.speech.spoken_form import spoken_form

PAGE = (Path(__file__).parents[2] / "docs" / "hearing.md").read_text("utf-8")


def examples(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"\| ([^|\n]+) \| ([^|\n]+) \|$", section, re.MULTILINE)[2:]


@pytest.mark.parametrize(("heard", "query"), examples("Rewriting"))
def test_rewriting(heard, query):
    assert clean(heard, Settings().rewrite) == query


@pytest.mark.parametrize(("reply", "spoken"), examples("Spoken form"))
def test_spoken_form(reply, spoken):
    assert spoken_form(reply, Settings().speech) == spoken

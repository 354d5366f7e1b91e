"""Small knowledge bases, written as Markdown and embedded by the fake."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.fakes import PLAIN_HEADS, FakeEmbedder, FakeJudge
from voicerag.answer.select.question import Question
from voicerag.answer.select.selection import Selector
from voicerag.budget import Budget
from voicerag.documents.folder import read_folder
from voicerag.index.index import build_index
from voicerag.settings import Settings


def documents_of(**markdown):
    with TemporaryDirectory() as folder:
        for name, text in markdown.items():
            Path(folder, f"{name}.md").write_text(text, encoding="utf-8")
        return read_folder(Path(folder)).documents


def index_of(**markdown):
    return build_index(documents_of(**markdown), FakeEmbedder(), None)


def fact_with(words, index):
    return next(fact for fact in index.facts if words in fact.sentence)


def question_of(text, index):
    return Question.of(text, index.places)


def select(query, index, *, day=None, judge=None, budget=None, **retrieval):
    """By default any confidence will do."""
    settings = Settings(retrieval={"min_confidence": 0, "min_similarity": 0.05, **retrieval})
    selector = Selector(index, settings, FakeEmbedder(), judge or FakeJudge(), PLAIN_HEADS)
    return selector.select(Question.of(query, index.places, day), budget or Budget())

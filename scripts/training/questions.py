"""Labelled questions on real sites, each rewritten as it would be in its call."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from scripts.training.features import CachedEmbedder
from voicerag.answer.records import Evidence
from voicerag.answer.select.contenders import Contender
from voicerag.answer.select.question import Question
from voicerag.answer.select.retrieval import Retrieval
from voicerag.bundled import SAMPLE_KB
from voicerag.dialog.rewriter import Rewriter
from voicerag.documents.document import Document
from voicerag.documents.folder import Reading, assemble
from voicerag.engine import read_documents
from voicerag.evaluation.cases import LabelledTurn
from voicerag.index.facts import Fact
from voicerag.index.index import Index, build_index
from voicerag.inference.embedder import load_embedder
from voicerag.models.store import cache_folder
from voicerag.query.clean import clean
from voicerag.query.followups import Context
from voicerag.settings import Settings
from voicerag.settings.load import load_settings
from voicerag.settings.models import ModelSettings

ORDINARY_DAY = date(2026, 3, 4)
_FIXTURES = Path(__file__).parents[2] / "fixtures"
# In a real call the last question was often refused, so it is given no answer here either.
_ONE_UNANSWERED_IN = 5
_SPAN_WORDS = 6


@dataclass(frozen=True, eq=False)
class Example:
    """`answers` are the facts to say. `group` is left out of a fit together."""

    set_name: str
    group: str
    kind: str
    retrieval: Retrieval
    answers: tuple[Fact, ...]
    label: LabelledTurn | None

    @property
    def question(self) -> Question:
        return self.retrieval.question

    @property
    def index(self) -> Index:
        return self.retrieval.own.index

    @property
    def part(self) -> str:
        """The row of a table in which it is counted."""
        is_later = self.set_name == "sites" and self.question.earlier
        return f"{self.set_name}, later turns" if is_later else self.set_name

    def marks(self, contender: Contender) -> set[int]:
        """The positions to say."""
        passage = contender.hit.passage
        labelled = {fact.position for fact in self.answers if fact.passage is passage}
        return labelled.intersection(contender.admitted)

    def is_in_doubt(self, contender: Contender) -> bool:
        """Where only a page is labelled, its other passages are neither right nor wrong."""
        if not self.label or self.label.contains or self.marks(contender):
            return False
        return self.is_right(contender.hit.passage.source, "")

    def is_right(self, source: str, reply: str) -> bool:
        if self.label:
            return self.label.fault(source, reply) is None
        said = _plain(reply)
        return any(_plain(fact.sentence)[:-1] in said for fact in self.answers)


def read_examples(data: Path, models: ModelSettings) -> list[Example]:
    return _read_once(data, ModelSettings(threads=models.threads))


@cache
def _read_once(data: Path, models: ModelSettings) -> list[Example]:
    """Every judge has the same examples."""
    return list(_examples(data, models))


def _examples(data: Path, models: ModelSettings) -> Iterator[Example]:
    """Skips a turn whose labelled answer the readers do not find on its site."""
    embedder = load_embedder(models)
    remembering = CachedEmbedder(embedder, models)
    for set_name, group, kb, files in _sources(data):
        settings = load_settings(kb)
        documents = _documents(kb, data / "archives" / group / "kb", settings)
        index = build_index(documents, embedder, cache_folder(models), settings.country)
        rewriter = Rewriter(settings, index, embedder)
        for call in _calls(files):
            context, last = Context(), None
            for turn in call.get("turns", [call]):
                query = clean(turn["text"], settings.rewrite, settings.country)
                if (expected := turn.get("expect")) in ("chat", "help"):
                    context = context.then(query) if expected == "help" else context
                    continue
                rewritten = rewriter.rewrite(query, context, ORDINARY_DAY, last_answer=last)
                label = LabelledTurn.model_validate(turn) if "expect" in turn else None
                answers = _answers(turn, label, index)
                is_answerable = label.expect == "answer" if label else bool(turn["sentences"])
                kind = turn.get("kind") or call.get("kind") or "unsorted"
                if len(rewritten.questions) == 1 and is_answerable == bool(answers):
                    (question,) = rewritten.questions
                    retrieval = Retrieval.of(question, index, remembering, hybrid=True)
                    yield Example(set_name, group, kind, retrieval, answers, label)
                context, last = rewritten.context, _as_answered(turn["text"], answers) or last


def _documents(kb: Path, archive: Path, settings: Settings) -> tuple[Document, ...]:
    """A site's old posts and forms are what its current pages must be told from."""
    readings: dict[Path, Reading] = {}
    for folder in filter(Path.exists, (archive, kb)):
        own = read_documents(folder, settings).readings
        readings |= {kb / path.relative_to(folder): each for path, each in own.items()}
    return assemble(kb, readings, None, settings.country).documents


def _sources(data: Path) -> Iterator[tuple[str, str, Path, list[Path]]]:
    """A set's name, a group, its documents and the files of questions on them."""
    for name in ("real", "training", "further"):
        for site in sorted(path.parent for path in (data / name).glob("*/kb")):
            own = (
                _FIXTURES / "training" / part / f"{site.name}.jsonl" for part in ("calls", "cases")
            )
            files = [*sorted(site.glob("*.jsonl")), *filter(Path.exists, own)]
            yield "sites", site.name, site / "kb", files
    for name in ("doc2dial", "dstc10", "cdc-faq", "library"):
        for file in sorted((data / name).rglob("cases.jsonl")):
            yield name, file.parent.name.removesuffix("--gap"), file.parent / "kb", [file]
    yield "clinc-oos", "clinic", SAMPLE_KB, [data / "clinc-oos" / "cases.jsonl"]
    yield "clinic", "clinic", SAMPLE_KB, [_FIXTURES / "evaluation" / "clinic.jsonl"]


def _calls(files: Sequence[Path]) -> Iterator[dict[str, Any]]:
    for file in files:
        yield from map(json.loads, filter(str.strip, file.read_text("utf-8").splitlines()))


def _answers(turn: dict[str, Any], label: LabelledTurn | None, index: Index) -> tuple[Fact, ...]:
    if label is None:
        named = [fact for wanted in turn["sentences"] for fact in _named(wanted, index)]
        # A site repeats itself, and a label names one copy.
        texts = {fact.text for fact in named}
        return (*named, *(fact for fact in index.facts if fact.text in texts and fact not in named))
    if label.expect != "answer":
        return ()
    facts = [f for f in index.facts if not label.source or f.passage.source in label.source]
    if label.contains:
        return tuple(fact for fact in facts if _meets(fact, label))
    if span := turn.get("evidence_span"):
        starts = ((fact, " ".join(_plain(fact.sentence).split()[:_SPAN_WORDS])) for fact in facts)
        return tuple(fact for fact, start in starts if " " in start and start in _plain(span))
    return tuple(facts[:1])


def _named(wanted: dict[str, str], index: Index) -> list[Fact]:
    starts, heading = _plain(wanted["starts"]), _plain(wanted["heading"])
    on_page = (fact for fact in index.facts if fact.passage.source == wanted["source"])
    found = [fact for fact in on_page if _plain(fact.sentence).startswith(starts)]
    return [fact for fact in found if heading in _plain(fact.passage.headings[-1])] or found[:1]


def _meets(fact: Fact, label: LabelledTurn) -> bool:
    """The sentence has a required phrase, and its passage has them all."""
    passage, wanted = fact.passage, label.model_copy(update={"excludes": []})
    if wanted.fault(passage.source, f"{passage.headings[-1]} {passage.text}"):
        return False
    one_of = [phrase for group in label.contains for phrase in group]
    return not wanted.model_copy(update={"contains": [one_of]}).fault(passage.source, fact.sentence)


def _as_answered(text: str, answers: Sequence[Fact]) -> Evidence | None:
    if not answers or zlib.crc32(text.encode()) % _ONE_UNANSWERED_IN == 0:
        return None
    return Evidence(answers[0].text, answers[0].passage.source, answers[0].passage.headings)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower().replace("'", "").replace("’", "")))

"""What was read from a folder, and what will go wrong aloud."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from voicerag.knowledge.document import Document, Heading, ItemList, Paragraph, Table
from voicerag.knowledge.folder import Folder, read_folder, scan_folder
from voicerag.knowledge.passages import Passage, passages_of
from voicerag.knowledge.standalone import LONGEST_ANSWER_WORDS
from voicerag.models.store import cache_folder
from voicerag.operations.check_contradictions import find_contradictions
from voicerag.settings import Settings
from voicerag.settings.load import FILE_NAME
from voicerag.tasks.catalogue import describe_tasks


@dataclass(frozen=True)
class Summary:
    file: str
    source: str
    title: str | None
    headings: int
    paragraphs: int
    list_items: int
    table_rows: int
    passages: tuple[str, ...]


@dataclass(frozen=True)
class Problem:
    kind: Literal["skipped", "omitted", "too_long", "contradiction", "calibration"]
    files: tuple[str, ...]
    message: str
    quotes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Report:
    documents: tuple[Summary, ...]
    tasks: tuple[str, ...]
    problems: tuple[Problem, ...]


def check_folder(kb: Path, settings: Settings) -> Report:
    """Needs no model, so it is quick enough to run after every edit."""
    folder = scan_folder(kb, cache_folder(settings.models))
    if not folder.readings:
        folder = read_folder(kb)  # Raises the error that every command gives for an empty folder.
    files = {source: _shown(path, kb) for source, path in folder.paths.items()}
    passages = {document.id: passages_of(document) for document in folder.documents}
    everything = [passage for group in passages.values() for passage in group]
    problems = [*_unread(folder, kb), *_stale_calibration(settings)]
    for source, group in passages.items():
        problems += _unspeakable(files[source], group)
    for found in find_contradictions(everything, settings.name):
        message = (
            f"these may be two {found.about} for one thing; remove one, or say how they differ"
        )
        where = tuple(files[source] for source in found.sources)
        problems.append(Problem("contradiction", where, message, found.sentences))
    summaries = (_summary(files[d.id], d, passages[d.id]) for d in folder.documents)
    return Report(tuple(summaries), tuple(describe_tasks(settings)), tuple(problems))


def _shown(path: Path, kb: Path) -> str:
    return path.relative_to(kb).as_posix().encode(errors="replace").decode()


def _summary(file: str, document: Document, passages: Sequence[Passage]) -> Summary:
    blocks = document.blocks
    kinds = Counter(map(type, blocks))
    return Summary(
        file,
        document.id,
        title=next((block.text for block in blocks if isinstance(block, Heading)), None),
        headings=kinds[Heading],
        paragraphs=kinds[Paragraph],
        list_items=sum(len(block.items) for block in blocks if isinstance(block, ItemList)),
        table_rows=sum(len(block.rows) for block in blocks if isinstance(block, Table)),
        passages=tuple(f"{' > '.join(p.headings)}: {p.text}" for p in passages),
    )


def _unread(folder: Folder, kb: Path) -> Iterator[Problem]:
    for skipped in folder.skipped:
        yield Problem("skipped", (_shown(skipped.path, kb),), skipped.reason)
    for path, reading in folder.readings.items():
        for omission in reading.contents.omissions if reading.contents else ():
            yield Problem("omitted", (_shown(path, kb),), omission)


def _stale_calibration(settings: Settings) -> Iterator[Problem]:
    retrieval = settings.retrieval
    is_set = "min_confidence" in retrieval.model_fields_set
    if is_set and retrieval.calibrated_for != settings.models.judge:
        message = (
            f"min_confidence = {retrieval.min_confidence} was not calibrated for the scores of "
            f"{settings.models.judge}; run `voicerag calibrate` again, or remove it"
        )
        yield Problem("calibration", (FILE_NAME,), message)


def _unspeakable(file: str, passages: Sequence[Passage]) -> Iterator[Problem]:
    if not passages:
        yield Problem("omitted", (file,), "it holds only headings; write something under them")
    for sentence in (sentence for passage in passages for sentence in passage.sentences):
        if (length := sentence.length) > LONGEST_ANSWER_WORDS:
            message = (
                f"a {'row' if sentence.label else 'sentence'} of {length} words is hard to follow "
                f"aloud; split it into sentences of at most {LONGEST_ANSWER_WORDS}"
            )
            yield Problem("too_long", (file,), message, (sentence.text,))

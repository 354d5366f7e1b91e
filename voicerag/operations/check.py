"""What was read from a folder, and what will go wrong aloud."""

import shlex
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from voicerag.documents.document import Document, Heading, ItemList, Paragraph, Table
from voicerag.documents.folder import read_folder, scan_folder
from voicerag.index.dating import datings_of
from voicerag.index.editions import with_editions
from voicerag.index.passages import Passage, passages_of
from voicerag.index.standalone import LONGEST_ANSWER_WORDS
from voicerag.inference.interfaces import Judge
from voicerag.models.catalogue import find_entry
from voicerag.models.store import cache_folder, entry_folder, is_whole
from voicerag.operations.answers.disagreements import Site
from voicerag.operations.check_contradictions import Contradiction, find_contradictions
from voicerag.operations.check_files import Excluded, Files, Ignored
from voicerag.operations.check_locations import Locator
from voicerag.operations.check_orders import find_orders
from voicerag.operations.check_problem import KINDS, Problem
from voicerag.operations.check_text import flaws_in
from voicerag.settings import Settings
from voicerag.settings.load import FILE_NAME
from voicerag.settings.models import ModelSettings
from voicerag.tasks.catalogue import describe_tasks

# The smaller judge tells orders from other sentences no better than chance.
_JUDGE_OF_ORDERS = "flan-t5-large"
_ORDERS = (
    "this seems to give orders to an assistant; it is not obeyed, but may be read to a caller, "
    "so remove it, or leave the file out with [documents] exclude"
)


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
class Report:
    documents: tuple[Summary, ...]
    tasks: tuple[str, ...]
    excluded: tuple[Excluded, ...]
    ignored: tuple[Ignored, ...]
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]


def check_folder(kb: Path, settings: Settings, config: Path | None = None) -> Report:
    """Downloads nothing and seldom loads a model, so it is quick enough for every edit."""
    patterns = settings.documents.exclude
    folder = scan_folder(kb, cache_folder(settings.models), patterns, settings.country)
    files = Files(kb, folder, patterns, config or kb / FILE_NAME)
    problems = list(files.problems())
    if not (folder.documents or folder.excluded or problems):
        read_folder(kb)  # Raises the error that every command gives for an empty folder.
    problems += _stale_calibration(settings)
    names = {source: files.name(path) for source, path in folder.paths.items()}
    locators = {source: Locator(path) for source, path in folder.paths.items()}
    passages = {document.id: passages_of(document) for document in folder.documents}
    everything = [passage for group in passages.values() for passage in group]
    texts = (text for group in passages.values() for text in _headings_by_text(group))
    orders = find_orders(texts, lambda: _judge_at_hand(settings.models))
    for source, group in passages.items():
        if not (group or any(names[source] in problem.files for problem in problems)):
            message = "it holds only headings; write something under them"
            problems.append(Problem("omitted", (names[source],), message))
        problems += _too_long(names[source], group, locators[source])
        problems += _flawed(names[source], group, locators[source], orders.sentences)
    contradictions = find_contradictions(
        _in_force(folder.documents, passages, settings), settings.name
    )
    for found in sorted(contradictions, key=_likely_harm(contradictions)):
        sides = zip(found.sources, found.sentences, found.headings, strict=True)
        locations = tuple(locators[source].locate(text, under) for source, text, under in sides)
        where = tuple(names[source] for source in found.sources)
        message = _remedies(found, kb)
        problems.append(Problem("contradiction", where, message, found.sentences, locations))
    problems += _against_taught(settings, everything, names)
    return Report(
        tuple(_summary(names[d.id], d, passages[d.id]) for d in folder.documents),
        tuple(describe_tasks(settings)),
        tuple(files.exclusions()),
        tuple(files.assets()),
        tuple(sorted(problems, key=lambda problem: list(KINDS).index(problem.kind))),
        tuple(_notes(bool(folder.documents), orders.unjudged)),
    )


def _in_force(
    documents: Sequence[Document], passages: Mapping[str, Sequence[Passage]], settings: Settings
) -> list[Passage]:
    """An old page, or next year's, rightly differs from today's."""
    today = datetime.now(settings.timezone).date()
    everything = [passage for each in documents for passage in passages[each.id]]
    datings = [
        d for each in documents for d in datings_of(each, passages[each.id], settings.country)
    ]
    return [
        passage
        for passage, d in zip(everything, with_editions(everything, datings), strict=True)
        if (d.starts or today) <= today < (d.replaced or date.max) and not d.is_old(today)
    ]


def _likely_harm(everything: Sequence[Contradiction]) -> Callable[[Contradiction], tuple[int, ...]]:
    """A sentence at odds with many, or with its own page, is more often one entry of a list."""
    times = Counter(sentence for found in everything for sentence in found.sentences)
    return lambda found: (
        len(set(found.sources)) == 1,
        max(times[sentence] for sentence in found.sentences),
        found.about != "prices",
    )


def _judge_at_hand(models: ModelSettings) -> Judge | None:
    entry = find_entry("judge", models.judge) if models.judge == _JUDGE_OF_ORDERS else None
    if entry is None or not is_whole(entry_folder(entry, models)):
        return None
    from voicerag.inference.judge import load_judge

    return load_judge(models)


def _notes(has_documents: bool, unjudged: int) -> Iterator[str]:
    if not has_documents:
        yield "No document is left to answer from."
    if unjudged:
        yield (
            f"Sentences searched only for stock orders to an assistant: {unjudged}. The judge "
            f"{_JUDGE_OF_ORDERS} reads up to 100 such sentences, once it is chosen and downloaded."
        )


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


def _stale_calibration(settings: Settings) -> Iterator[Problem]:
    retrieval = settings.retrieval
    is_set = "min_confidence" in retrieval.model_fields_set
    if is_set and retrieval.calibrated_for != settings.models.confidence_scale:
        message = (
            f"min_confidence = {retrieval.min_confidence} was not calibrated for today's scores of "
            f"{settings.models.judge}; run `voicerag calibrate` again, or remove it"
        )
        yield Problem("calibration", (FILE_NAME,), message)


def _against_taught(
    settings: Settings, passages: Sequence[Passage], names: dict[str, str]
) -> Iterator[Problem]:
    site, today = Site(passages if settings.answers else ()), datetime.now(settings.timezone).date()
    for answer in settings.answers:
        if answer.holds_on(today) and (found := site.against(answer)):
            message = (
                f"it {'disagrees with' if found.sentence else 'no longer says'} the taught answer "
                f'to "{answer.questions[0]}", which callers hear; teach it again, or remove it '
                "with `voicerag teach --remove`"
            )
            quotes = tuple(filter(None, (found.sentence, answer.reply)))
            yield Problem("taught", (names.get(found.source, found.source),), message, quotes)


def _headings_by_text(passages: Sequence[Passage]) -> dict[str, str]:
    """Each heading and sentence once, with the heading that it stands under."""
    return {
        text: passage.headings[-1]
        for passage in passages
        for text in (*passage.headings, *(sentence.text for sentence in passage.sentences))
    }


def _too_long(file: str, passages: Sequence[Passage], locator: Locator) -> Iterator[Problem]:
    for passage in passages:
        for sentence in (s for s in passage.sentences if s.length > LONGEST_ANSWER_WORDS):
            message = (
                f"a {'row' if sentence.label else 'sentence'} of {sentence.length} words is hard "
                f"to follow aloud; split it into sentences of at most {LONGEST_ANSWER_WORDS}"
            )
            location = locator.locate(sentence.text, passage.headings[-1])
            yield Problem("too_long", (file,), message, (sentence.text,), (location,))


def _flawed(
    file: str, passages: Sequence[Passage], locator: Locator, orders: Collection[str]
) -> Iterator[Problem]:
    for text, heading in _headings_by_text(passages).items():
        for flaw in flaws_in(text):
            location = locator.locate(flaw.context, heading, literal=flaw.found)
            yield Problem(flaw.kind, (file,), flaw.message, (flaw.context,), (location,))
        if text in orders:
            yield Problem("orders", (file,), _ORDERS, (text,), (locator.locate(text, heading),))


def _remedies(found: Contradiction, kb: Path) -> str:
    first, second = found.sources
    exclude = ", leave the outdated page out with [documents] exclude," * (first != second)
    return (
        f"these may be two {found.about} for one thing; correct one{exclude} or give the right "
        f'answer with `voicerag teach "QUESTION" "REPLY" --kb {shlex.quote(str(kb))}`'
    )

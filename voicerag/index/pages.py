"""All that is worked out from one document, kept so that an edit redoes only that document."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from voicerag.documents.document import Document
from voicerag.index.dating import Dating, datings_of
from voicerag.index.facts import Fact, facts_of
from voicerag.index.notices import Notice, notices_of
from voicerag.index.passages import Passage, passages_of
from voicerag.index.places import PlaceClues, Places, find_places, place_clues
from voicerag.models.cache_entry import prune
from voicerag.models.remembered import entry_for, recall, remember
from voicerag.text.words import content_stems, content_words

_FOLDER = "pages"
_MADE_BY = ("index/**/*.py", "text/**/*.py", "documents/*.py")
_DETAILS = {
    "email address": re.compile(r"\w@\w"),
    "website": re.compile(r"https?://|\bwww\."),
    "phone number": re.compile(r"\b\d{3,5}[-. ]\d{4,6}\b"),
    "address": re.compile(
        r"\b\d+ (?:[A-Z]\w*\.? ){1,3}"
        r"(?:St|Street|Ave|Avenue|Rd|Road|Lane|Drive|Way|Blvd|Boulevard)\b"
        r"|\b[A-Z]{2} \d{5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
    ),
}


@dataclass(frozen=True, eq=False)
class Page:
    """Its facts were read knowing of `places`, which only the whole site can tell.

    The texts are those to embed, and `stems` a passage's keywords.
    """

    places: Places
    clues: PlaceClues
    passages: tuple[Passage, ...]
    datings: tuple[Dating, ...]
    facts: tuple[Fact, ...]
    notices: tuple[Notice, ...]
    passage_texts: tuple[str, ...]
    stems: tuple[list[str], ...]
    words: frozenset[str]
    capitalised: frozenset[str]


def pages_of(
    documents: Iterable[Document], country: str, cache: Path | None, known: dict[Document, Page]
) -> tuple[dict[Document, Page], Places]:
    """A page comes from `known` or the cache, unless it or the site's places have changed."""

    def entry(document: Document, cache: Path) -> Path:
        return entry_for(cache / _FOLDER, _MADE_BY, ascii((document, country)).encode())

    pages: dict[Document, Page] = {}
    found = {each: known.get(each) or (cache and recall(entry(each, cache))) for each in documents}
    cut = {each: page.passages if page else passages_of(each) for each, page in found.items()}
    clues = {each: page.clues if page else place_clues(cut[each]) for each, page in found.items()}
    places = find_places(clues.values(), country)
    for document, page in found.items():
        if not page or page.places != places:
            page = _page(document, cut[document], clues[document], places)
            if cache:
                remember(entry(document, cache), page)
        pages[document] = page
    if cache and pages != found:
        prune(cache / _FOLDER)
    return pages, places


def described(passage: Passage, text: str) -> str:
    """A text under its headings, with the names of the contact details that it only shows."""
    shown = "".join(f" ({name})" for name, pattern in _DETAILS.items() if pattern.search(text))
    return f"{'. '.join(heading.rstrip('.') for heading in passage.headings)}: {text}{shown}"


def _notices(
    facts: Sequence[Fact], datings: Mapping[int, Dating], country: str
) -> Iterator[Notice]:
    """A closure in a post, or on a page for one year, does not come round again."""
    for fact in facts:
        dating = datings[id(fact.passage)]
        # Of a post without a date, only what names its year can be trusted.
        posted = (dating.written or dating.starts or date(2000, 1, 1)) if dating.is_post else None
        for notice in notices_of([fact], country, posted):
            last = date(dating.ends.year + 1, 1, 7) if dating.ends else date.max
            yield replace(notice, term=(notice.term[0], min(notice.term[1], last)))


def _page(
    document: Document, passages: Sequence[Passage], clues: PlaceClues, places: Places
) -> Page:
    facts = facts_of(passages, places)
    datings = tuple(datings_of(document, passages, places.country))
    whole = tuple(described(passage, passage.text) for passage in passages)
    text = " ".join(passage.text for passage in passages)
    for passage in passages:
        _ = passage.stems  # Worked out now, so that it is kept with the page.
    return Page(
        places,
        clues,
        tuple(passages),
        datings,
        facts,
        tuple(_notices(facts, dict(zip(map(id, passages), datings, strict=True)), places.country)),
        passage_texts=whole,
        stems=tuple(content_stems(each) or [""] for each in whole),
        words=frozenset(word for each in whole for word in content_words(each) if word.isalpha()),
        capitalised=frozenset(re.findall(r"(?<=[a-z,] )[A-Z][A-Za-z]+", text)),
    )

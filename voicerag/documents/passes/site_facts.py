"""What is worth keeping of a site's header and footer."""

import re
from collections.abc import Iterator, Sequence

from voicerag.documents.document import Block, Heading, ItemList, Paragraph
from voicerag.documents.lines import ends_sentence, holds_fact, is_address, is_value
from voicerag.text.sentences import split_sentences

_SEPARATOR = re.compile(r" [|·•] ")
_COPYRIGHT = re.compile(r"(?:copyright|©|\(c\) ?(?=\d))[\s©]*(?:\d{4}(?: ?[-–] ?\d{4})?)?", re.I)
_SITE_BY = r"(?:web ?(?:site)?|(?<![a-z][- ])site|(?:wordpress )?theme) ?(?:design(?:ed)? )?by\b"
_MADE_BY = r"(?:powered|design(?:ed)?|developed|marketing)(?: (?:and|&) \w+)? by\b"
_CREDIT = re.compile(rf"\b(?:{_SITE_BY}|{_MADE_BY}).*", re.IGNORECASE)
SMALL_PRINT = re.compile(rf"©|copyright (?:©|\d{{4}})|{_SITE_BY}", re.IGNORECASE)
_BOILERPLATE = re.compile(
    r"rights reserved|\b(?:built|made|created|hosted|designed) (?:by|with)\b|\bcookies\b"
    r"|\bjavascript\b|\brecaptcha\b|\blicen[cs]ed under\b",
    re.IGNORECASE,
)
_DAY_OR_NUMBER = re.compile(r"\bclosed\b|\bappointment only\b|\b24/7\b|\d{6}", re.IGNORECASE)
_DETAILS_HEADING = re.compile(r"address|location|hours|opening|(?:find|visit) us", re.IGNORECASE)
_SHORTEST_SENTENCE_WORDS = 6


def site_facts(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Contact details, hours and whole sentences, each under a heading of the top level."""
    kept: list[Block] = []
    own = last = ""
    for block in blocks:
        if isinstance(block, Heading):
            own = block.text if block.level > 1 else ""
            continue
        facts = list(_facts(block, is_detail=bool(_DETAILS_HEADING.search(own))))
        if not facts and isinstance(block, ItemList):
            own = ""  # It was the heading of a menu.
        for fact, usual in facts:
            if (own or usual) != last:
                kept.append(Heading(1, last := own or usual))
            kept.append(fact)
    return tuple(kept)


def _facts(block: Block, *, is_detail: bool) -> Iterator[tuple[Block, str]]:
    """Each with the heading to use if the site gives none."""
    if isinstance(block, Paragraph):
        text = _without_credits(block.text)
        if _is_detail(text) or (text and is_detail):
            yield Paragraph(_labelled(text)), _heading_for(text)
        elif ends_sentence(text) and len(text.split()) >= _SHORTEST_SENTENCE_WORDS:
            yield Paragraph(text), "About us"
    elif isinstance(block, ItemList):
        details = filter(_is_detail, map(_without_credits, block.items))
        if items := tuple(dict.fromkeys(map(_labelled, details))):
            yield ItemList(items), _heading_for(" ".join(items))
    else:
        yield block, _heading_for(str(block))


def _labelled(text: str) -> str:
    """A footer leaves it to an icon to say what a bare value is."""
    if re.fullmatch(r"[\d ()+.-]+", text):
        return f"Phone: {text}"
    if re.fullmatch(r"[^\s@:]+@\S+", text):
        return f"Email: {text}"
    is_bare_address = is_address(text) and ":" not in text and not ends_sentence(text)
    is_bare_address = is_bare_address and not is_value(text.partition(", ")[0])
    return f"Address: {text}" if is_bare_address else text


def _is_detail(text: str) -> bool:
    return holds_fact(text) or bool(_DAY_OR_NUMBER.search(text))


def _heading_for(text: str) -> str:
    has_times = re.search(r"\d\s?[ap]\.?m\b|\d:\d\d|\bclosed\b", text, re.IGNORECASE)
    has_more = re.search(r"@|\d{3}[-. ]?\d{3}", text)
    if has_times:
        return "Contact details and opening hours" if has_more else "Opening hours"
    return "Contact details"


def _without_credits(text: str) -> str:
    """An address often shares its line with the copyright. What follows a credit is the maker's."""
    parts = _SEPARATOR.split(text)
    own = (
        _CREDIT.sub("", part)
        for before, part in zip(["", *parts], parts, strict=False)
        if not (_CREDIT.search(before) and is_value(part))
    )
    kept = (
        " ".join(
            _COPYRIGHT.sub("", sentence).strip(" ,")
            for sentence in split_sentences(part)
            if _is_detail(sentence)
            or not (_COPYRIGHT.search(sentence) or _BOILERPLATE.search(sentence))
        )
        for part in own
    )
    return ", ".join(filter(None, kept))

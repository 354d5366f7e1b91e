"""What is worth keeping of a site's header and footer."""

import re
from collections.abc import Iterator, Sequence

from voicerag.documents.document import Block, Heading, ItemList, Paragraph
from voicerag.documents.lines import ends_sentence, holds_fact, is_address
from voicerag.text.sentences import split_sentences

_SEPARATOR = re.compile(r" [|·•] ")
_COPYRIGHT = re.compile(r"(?:copyright|©|\(c\) ?(?=\d))[\s©]*(?:\d{4}(?: ?[-–] ?\d{4})?)?", re.I)
_CREDIT = re.compile(
    r"rights reserved|\b(?:powered|designed|design|built|developed|made|website|site|theme|hosted"
    r"|created) (?:by|with)\b|\bcookies\b|\bjavascript\b|\brecaptcha\b|\blicen[cs]ed under\b",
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
        if items := tuple(filter(_is_detail, map(_without_credits, block.items))):
            yield ItemList(tuple(map(_labelled, items))), _heading_for(" ".join(items))
    else:
        yield block, _heading_for(str(block))


def _labelled(text: str) -> str:
    """A footer leaves it to an icon to say what a bare value is."""
    if re.fullmatch(r"[\d ()+.-]+", text):
        return f"Phone: {text}"
    if re.fullmatch(r"[^\s@:]+@\S+", text):
        return f"Email: {text}"
    is_bare_address = is_address(text) and ":" not in text and not ends_sentence(text)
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
    """An address often shares its line with the copyright."""
    parts = (
        " ".join(
            _COPYRIGHT.sub("", sentence).strip(" ,")
            for sentence in split_sentences(part)
            if _is_detail(sentence) or not (_COPYRIGHT.search(sentence) or _CREDIT.search(sentence))
        )
        for part in _SEPARATOR.split(text)
    )
    return ", ".join(filter(None, parts))

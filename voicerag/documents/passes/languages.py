"""Leaves out what is written in another language, which an English caller could not follow."""

import re
from collections.abc import Sequence

import pycld2

from voicerag.documents.document import Block, Heading, ItemList, Paragraph, text_of
from voicerag.text.sentences import split_sentences

IN_ENGLISH = "callers are answered in English"
# A dish or a motto is no copy of the page, so only whole sentences of some length are weighed.
_FEWEST_CHARACTERS, _MOSTLY = 30, 0.8
_ENGLISH_WORD = re.compile(r"\b(?:the|is|are|and|our|you|with|free)\b", re.IGNORECASE)


def without_other_languages(
    blocks: Sequence[Block], declared: str = ""
) -> tuple[tuple[Block, ...], set[str]]:
    """Also the languages left out. Headings and tables go with the sentences beside them."""
    found = {block: _sentences(block) for block in blocks}
    # Lorem ipsum holds a place on an English page, and tells nothing of what is beside it.
    blocks = [block for block in blocks if set(found[block].values()) != {"Latin"}]
    others = {each for block in blocks for each in found[block].values()} - {"English", "Latin"}
    if is_declared_foreign(declared, " ".join(map(text_of, blocks))):
        return (), others or {f'the language "{declared}"'}
    # A bill of fare describes its dishes in their own language.
    if not others or (declared.startswith("en") and "menu" in text_of(blocks[0]).lower()):
        return tuple(blocks), set()

    def is_foreign(part: Sequence[Block]) -> bool:
        sizes = [(each in others, len(text)) for b in part for text, each in found[b].items()]
        return sum(size for is_other, size in sizes if is_other) > _MOSTLY * sum(
            s for _, s in sizes
        )

    sections: list[list[Block]] = [[]]
    for block in blocks:
        if isinstance(block, Heading):
            sections.append([])
        sections[-1].append(block)
    kept, is_copy = list[Block](), is_foreign(blocks)
    for section in sections:
        has_english = any("English" in found[block].values() for block in section)
        # On a page that is mostly foreign, a section must show itself to be English.
        is_sound = not is_foreign(section) and (has_english or not is_copy)
        for block in section:
            english = [text for text, each in found[block].items() if each == "English"]
            if len(english) < len(found[block]):
                parts = split_sentences(text_of(block)) if english else []
                rest = " ".join(each for each in parts if found[block].get(each) not in others)
                kept += [Paragraph(rest)] if rest else []
            elif is_sound or english or (has_english and isinstance(block, Heading)):
                kept.append(block)
    return tuple(kept), others


def is_declared_foreign(declared: str, text: str) -> bool:
    """Themes and editors often declare their own language, so the text must not gainsay it."""
    is_other = re.match(r"(?!en)[a-z]{2}(?![a-z])", declared, re.IGNORECASE)
    return bool(is_other) and _language(text) != "English"


def _sentences(block: Block) -> dict[str, str]:
    """The language of each sentence that shows one. A list is weighed whole."""
    text = text_of(block) if isinstance(block, Paragraph | ItemList) else ""
    parts = split_sentences(text) if isinstance(block, Paragraph) else [text]
    found = {each: _language(each) for each in parts if each.endswith((".", "!", "?", "。"))}
    return {each: language for each, language in found.items() if language}


def _language(text: str) -> str | None:
    plain = "".join(filter(str.isprintable, text.replace("\n", " ")))
    is_reliable, _, found = pycld2.detect(plain, isPlainText=True)
    if is_reliable and len(text.encode()) >= _FEWEST_CHARACTERS:
        names = [name.partition("_")[0].title() for name, *_ in found]
        # A short English sentence is sometimes taken for Scots.
        return "English" if {"English", "Scots"} & {*names} else str(names[0])
    return "English" if _ENGLISH_WORD.search(text) else None

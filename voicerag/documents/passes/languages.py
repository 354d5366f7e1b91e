"""Leaves out what is written in another language, which an English caller could not follow."""

from collections.abc import Sequence

import pycld2

from voicerag.documents.document import Block, Heading, ItemList, Paragraph, text_of

# A dish or a motto is no copy of the page, so only whole sentences of some length are weighed.
_FEWEST_CHARACTERS = 30
_MOSTLY = 0.8


def without_other_languages(blocks: Sequence[Block]) -> tuple[tuple[Block, ...], set[str]]:
    """Also the languages left out. Headings and tables go with the sentences beside them."""
    found = {block: _language(block) for block in blocks}
    # Lorem ipsum holds a place on an English page, and tells nothing of what is beside it.
    blocks = [block for block in blocks if found[block] != "Latin"]
    if not (others := set(found.values()) - {None, "English", "Latin"}):
        return tuple(blocks), set()

    def is_foreign(part: Sequence[Block]) -> bool:
        sizes = [(found[block], len(text_of(block))) for block in part if found[block]]
        foreign = sum(size for language, size in sizes if language in others)
        return foreign > _MOSTLY * sum(size for _, size in sizes)

    sections: list[list[Block]] = [[]]
    for block in blocks:
        if isinstance(block, Heading):
            sections.append([])
        sections[-1].append(block)
    # On a page that is mostly foreign, a section must show itself to be English.
    doubtful = {None, "English"} if not is_foreign(blocks) else {"English"}
    english = (s for s in sections if not is_foreign(s) and doubtful & {found[b] for b in s})
    kept = (block for section in english for block in section if found[block] not in others)
    return tuple(kept), {language for language in others if language}


def _language(block: Block) -> str | None:
    text = text_of(block) if isinstance(block, Paragraph | ItemList) else ""
    if len(text.encode()) < _FEWEST_CHARACTERS or not text.endswith((".", "!", "?", "。")):
        return None
    is_reliable, _, (first, *rest) = pycld2.detect(
        "".join(filter(str.isprintable, text.replace("\n", " "))), isPlainText=True
    )
    if any(code == "en" for _, code, _, _ in (first, *rest)):
        return "English"
    return str(first[0]).partition("_")[0].title() if is_reliable else None

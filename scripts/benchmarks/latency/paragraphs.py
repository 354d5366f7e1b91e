"""The documents as the baselines see them: a paragraph, list or table at a time."""

from pathlib import Path

from voicerag.documents.folder import read_folder
from voicerag.index.passages import Passage, passages_of


def paragraphs_in(kb: Path) -> list[Passage]:
    """Not voicerag's passages, which are longer and would slow the baselines' LLM down."""
    return [
        Passage(passage.source, passage.headings, passage.section, passage.block_at(place))
        for document in read_folder(kb).documents
        for passage in passages_of(document)
        for place in passage.span
        if passage.block_at(place).start == place and not passage.is_outline
    ]

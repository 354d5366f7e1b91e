"""Picks the reader for a file's format, and turns what it sees into blocks."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module

from voicerag.decoding import decode
from voicerag.documents.document import Block
from voicerag.documents.marks import minding_notes
from voicerag.documents.passes.boxes import with_boxes_read
from voicerag.documents.passes.lone_boxes import with_labels_joined
from voicerag.documents.passes.outline import outline
from voicerag.documents.passes.oversize import without_oversize
from voicerag.documents.passes.site_facts import site_facts
from voicerag.documents.pieces import Omission, Piece, SitePart, Unreadable

# Modules are imported on first use, so that a folder of Markdown never loads a PDF library.
READERS = {
    ".md": "text.markdown",
    ".markdown": "text.markdown",
    ".txt": "text.plain_text",
    ".html": "html.web_page",
    ".htm": "html.web_page",
    ".yml": "text.yaml_data",
    ".yaml": "text.yaml_data",
    ".json": "text.json_data",
    ".docx": "office.word",
    ".pdf": "pdf.reader",
    ".csv": "text.delimited",
    ".tsv": "text.delimited",
    ".xlsx": "office.workbook",
    ".pptx": "office.slides",
    ".odt": "office.open_document",
    ".ods": "office.open_document",
    ".rtf": "office.rich_text",
    ".png": "pdf.picture",
    ".jpg": "pdf.picture",
    ".jpeg": "pdf.picture",
    ".tif": "pdf.picture",
    ".tiff": "pdf.picture",
    ".webp": "pdf.picture",
}
DATA_READERS = ("text.yaml_data", "text.json_data")
_TEXT_READERS = (
    "text.markdown",
    "text.plain_text",
    "html.web_page",
    "text.delimited",
    *DATA_READERS,
)


@dataclass(frozen=True)
class Contents:
    blocks: tuple[Block, ...]
    omissions: tuple[str, ...] = ()
    site: tuple[Block, ...] | None = None
    """For a web page, the facts in the site's header and footer."""
    titles: tuple[str, ...] = ()
    """The parts of its `<title>`, of which one may be the site's name."""


def read_contents(data: bytes, suffix: str) -> Contents:
    """Raises `Unreadable` unless the file gives some text."""
    if not data:
        raise Unreadable("it is empty; write something in it, or remove it")
    return minding_notes(lambda: _contents(data, suffix))


def _contents(data: bytes, suffix: str) -> Contents:
    reader = import_module(f"{__package__}.{READERS[suffix]}")
    try:
        pieces = _settled(reader.read(data))
    except Unreadable:
        raise
    except RecursionError:
        raise Unreadable(
            "it is nested too deeply; close the tags or brackets that are left open, or flatten it"
        ) from None
    except Exception as error:  # Parsers meet damage with errors of every type.
        raise Unreadable(
            f"it is damaged, or is not a {suffix} file; open it and save it again"
        ) from error
    if READERS[suffix] in _TEXT_READERS and (warning := decode(data).warning):
        pieces.append(Omission(warning))
    omissions = tuple(dict.fromkeys(p.what for p in pieces if isinstance(p, Omission)))
    around = next((piece for piece in pieces if isinstance(piece, SitePart)), None)
    site = site_facts(outline(_settled(around.pieces))) if around else None
    if not (blocks := outline(pieces) or site):
        raise Unreadable("; ".join(omissions) or "it holds no text; write in it, or remove it")
    return Contents(blocks, omissions, site, around.titles if around else ())


def _settled(pieces: Iterable[Piece]) -> list[Piece]:
    return with_boxes_read(with_labels_joined(without_oversize(pieces)))

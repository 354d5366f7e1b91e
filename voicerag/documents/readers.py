"""Picks the reader for a file's format, and turns what it sees into blocks."""

from dataclasses import dataclass, field
from importlib import import_module

from voicerag.documents.document import Block, Detail
from voicerag.documents.passes.languages import IN_ENGLISH, without_other_languages
from voicerag.documents.passes.order import interpret
from voicerag.documents.passes.site_facts import site_facts
from voicerag.documents.provenance import Provenance
from voicerag.documents.tree import SitePart, Unreadable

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


@dataclass(frozen=True)
class Contents:
    blocks: tuple[Block, ...]
    omissions: tuple[str, ...] = ()
    site: tuple[Block, ...] | None = None
    """For a web page, the facts in the site's header and footer."""
    titles: tuple[str, ...] = ()
    """The parts of its `<title>`, of which one may be the site's name."""
    details: tuple[Detail, ...] = ()
    provenance: Provenance = field(default_factory=Provenance)


def read_contents(data: bytes, suffix: str) -> Contents:
    """Raises `Unreadable` unless the file gives some text."""
    if not data:
        raise Unreadable("it is empty; write something in it, or remove it")
    reader = import_module(f"{__package__}.{READERS[suffix]}")
    try:
        nodes = list(reader.read(data))
        blocks, omissions = interpret(n for n in nodes if not isinstance(n, SitePart | Provenance))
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
    around = next((node for node in nodes if isinstance(node, SitePart)), None)
    site = site_facts(interpret(around.nodes)[0]) if around else None
    provenance = next((node for node in nodes if isinstance(node, Provenance)), Provenance())
    blocks, languages = without_other_languages(blocks, provenance.language)
    if languages:
        names = " and ".join(sorted(languages))
        if not blocks:
            raise Unreadable(f"it is in {names}, and {IN_ENGLISH}")
        omissions.append(f"what is in {names} was left out, as {IN_ENGLISH}")
    site = site and without_other_languages(site)[0]
    omitted = tuple(dict.fromkeys(omissions))
    if not (blocks := blocks or site or ()):
        raise Unreadable("; ".join(omitted) or "it holds no text; write in it, or remove it")
    titles, details = (around.titles, around.details) if around else ((), ())
    return Contents(blocks, omitted, site, titles, details, provenance)

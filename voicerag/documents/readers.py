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
_SUFFIXES = {
    "html.web_page": ".html .htm",
    "office.open_document": ".odt .ods",
    "office.rich_text": ".rtf",
    "office.slides": ".pptx",
    "office.word": ".docx",
    "office.workbook": ".xlsx",
    "pdf.picture": ".png .jpg .jpeg .tif .tiff .webp",
    "pdf.reader": ".pdf",
    "text.delimited": ".csv .tsv",
    "text.json_data": ".json",
    "text.markdown": ".md .markdown",
    "text.plain_text": ".txt",
    "text.yaml_data": ".yml .yaml",
}
READERS = {suffix: module for module, each in _SUFFIXES.items() for suffix in each.split()}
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

"""PDFs, typed or scanned."""

import logging
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice

from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfexceptions import PDFObjectNotFound
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.utils import decode_text

from voicerag.documents.pdf import ocr
from voicerag.documents.pdf.annotations import draw_annotations
from voicerag.documents.pdf.covers import hide_covered
from voicerag.documents.pdf.ink import Recorder
from voicerag.documents.pdf.nodes import nodes_of, page_list
from voicerag.documents.pdf.page import Page, page_of
from voicerag.documents.pdf.scans import (
    add_recognised_text,
    is_garbled,
    unread_part,
    without_stamps,
)
from voicerag.documents.provenance import Provenance, iso_date
from voicerag.documents.tree import Node, Omission, Unreadable
from voicerag.documents.unpacking import MAX_BYTES, refuse_if_large

MAX_PAGES = 2000
_SCANNED = f"scanned; use the original document, or {ocr.INSTALL_OCR}"
_GARBLED = f"in fonts that do not say which letters they draw; {ocr.INSTALL_OCR}"
_BLANK = "scanned or pictured, and no text could be made out; scan any text more sharply"
# pdfminer logs each oddity of a font, none of which an operator can act on.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


def read(data: bytes) -> Iterator[Node | Provenance]:
    sources = _sources(data)
    info = {key: value for each in sources[0].doc.info for key, value in each.items()}
    saved = resolve1(info.get("ModDate") or info.get("CreationDate"))
    yield Provenance(modified=iso_date(decode_text(saved)) if isinstance(saved, bytes) else None)
    recorder = Recorder()
    pages: list[Page] = []
    covered: list[int] = []
    unread: dict[str, list[int]] = defaultdict(list)
    has_ocr, ocr_pages_left = ocr.engine_version() is not None, ocr.MAX_OCR_PAGES
    for number, source in enumerate(sources, start=1):
        ink = recorder.record(source)
        part = unread_part(ink)
        draw_annotations(source, recorder)
        hide_covered(ink, data, number - 1)
        covered += [number] * ink.has_covered_text
        if part and has_ocr and ocr_pages_left:
            add_recognised_text(ink, part, data, number - 1)
            ocr_pages_left -= 1
            if part.is_page and not without_stamps(ink):
                ink.glyphs = []
                unread[_BLANK].append(number)
        elif part and part.is_page:
            past_limit = f"past the {ocr.MAX_OCR_PAGES} scanned pages read in a file; split it"
            unread[past_limit if has_ocr else _GARBLED if is_garbled(ink) else _SCANNED] += [number]
            ink.glyphs = [] if is_garbled(ink) else without_stamps(ink)
        pages.append(page_of(ink))
    for problem, numbers in unread.items():
        if len(numbers) == len(pages) and not any(page.parts for page in pages):
            raise Unreadable(f"it is {problem}")
        yield Omission(f"{page_list(numbers)} {'are' if numbers[1:] else 'is'} {problem}")
    if covered:
        yield Omission(
            f"{page_list(covered)}: text that is covered, or in the colour behind it, was left "
            "out with its sentence or row"
        )
    yield from nodes_of(pages)


def _sources(data: bytes) -> list[PDFPage]:
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        raise Unreadable("it is damaged or only partly saved; save or download it again")
    try:
        document = PDFDocument(PDFParser(BytesIO(data)))
    except PDFEncryptionError as error:
        raise Unreadable("it is encrypted; save a copy without the password") from error
    _refuse_if_large_unpacked(document)
    pages = list(islice(PDFPage.create_pages(document), MAX_PAGES + 1))
    if len(pages) > MAX_PAGES:
        raise Unreadable(f"it has over {MAX_PAGES:,} pages; split it")
    if not pages:
        raise Unreadable("it is damaged, and has no pages; save or download it again")
    return pages


def _refuse_if_large_unpacked(document: PDFDocument) -> None:
    """Pictures do not count, for they are never unpacked."""
    size_bytes = 0
    for number in {number for table in document.xrefs for number in table.get_objids()}:
        with suppress(PDFObjectNotFound, zlib.error):
            stream = document.getobj(number)
            if isinstance(stream, PDFStream) and stream.rawdata and "Width" not in stream:
                size_bytes += len(zlib.decompressobj().decompress(stream.rawdata, MAX_BYTES + 1))
        refuse_if_large(size_bytes)

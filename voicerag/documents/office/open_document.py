"""OpenDocument text and spreadsheets, as LibreOffice saves them."""

from collections.abc import Iterator

from voicerag.documents.office.cells import workbook_pieces
from voicerag.documents.office.flow import EMBEDDED, document_pieces
from voicerag.documents.office.footnotes import with_footnotes
from voicerag.documents.office.odf_sheets import visible_sheets
from voicerag.documents.office.odf_styles import Styles
from voicerag.documents.office.odf_text import TextReader
from voicerag.documents.office.office_xml import Package
from voicerag.documents.pieces import Piece, Unreadable

_MANIFEST = "META-INF/manifest.xml"


def read(data: bytes) -> Iterator[Piece]:
    package = Package(data)
    if _MANIFEST in package and package.xml(_MANIFEST).find(".//encryption-data") is not None:
        raise Unreadable("it is encrypted; save a new copy without a password")
    content = package.xml("content.xml")
    styles = Styles(content, package.xml("styles.xml") if "styles.xml" in package else content)
    (body,) = content.xpath("body/text | body/spreadsheet")
    reader = TextReader(body, styles)
    if body.tag == "spreadsheet":
        yield from workbook_pieces(list(visible_sheets(body, reader, styles)))
        return
    yield from document_pieces(with_footnotes(reader.parts(body)))
    if body.xpath(".//frame/object | .//frame/object-ole"):
        yield EMBEDDED

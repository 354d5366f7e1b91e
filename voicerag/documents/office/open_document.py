"""OpenDocument text and spreadsheets, as LibreOffice saves them."""

from collections.abc import Iterator

from voicerag.documents.office.cells import workbook_nodes
from voicerag.documents.office.flow import EMBEDDED, document
from voicerag.documents.office.odf_sheets import visible_sheets
from voicerag.documents.office.odf_styles import Styles
from voicerag.documents.office.odf_text import TextReader
from voicerag.documents.office.office_xml import Package
from voicerag.documents.tree import Node, SitePart, Unreadable

_MANIFEST = "META-INF/manifest.xml"
_MARGINS = "master-styles/master-page/*[not(@display='false')]"


def read(data: bytes) -> Iterator[Node | SitePart]:
    package = Package(data)
    if _MANIFEST in package and package.xml(_MANIFEST).find(".//encryption-data") is not None:
        raise Unreadable("it is encrypted; save a new copy without a password")
    content = package.xml("content.xml")
    shared = package.xml("styles.xml") if "styles.xml" in package else content
    styles = Styles(content, shared)
    (body,) = content.xpath("body/text | body/spreadsheet")
    reader = TextReader(body, styles)
    if body.tag == "spreadsheet":
        yield from workbook_nodes(list(visible_sheets(body, reader, styles)))
        return
    in_margins = TextReader(shared, Styles(shared, shared))
    margins = (node for each in shared.xpath(_MARGINS) for node in in_margins.parts(each))
    yield from document(reader.parts(body), margins, has_picture=bool(body.xpath(".//frame/image")))
    if body.xpath(".//frame/object | .//frame/object-ole"):
        yield EMBEDDED

"""Word documents, as they read with tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from voicerag.documents.office.drawn_text import diagram_lines
from voicerag.documents.office.flow import EMBEDDED, PICTURED, document
from voicerag.documents.office.office_xml import Element, Package, is_set, setting
from voicerag.documents.office.runs import RISES, Run, line_of, tick_box
from voicerag.documents.office.word_fields import settle_fields
from voicerag.documents.office.word_styles import Styles
from voicerag.documents.provenance import Provenance, iso_date
from voicerag.documents.tree import Cell, Grid, Node, SitePart

_NOT_CONTENT = re.compile(r"toc ?(?:\d|heading)")
_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo", "AlternateContent", "Choice")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_RUNS = ("pPr", "del", "moveFrom")
# In Office's units, of which an inch has 914,400.
_HALF_A_PAGE = 35 * 914_400**2


def read(data: bytes) -> Iterator[Node | SitePart | Provenance]:
    package = Package(data)
    saved = package.related_xml("", "core-properties").findtext("modified")
    yield Provenance(modified=iso_date(saved))
    part = package.main_part("document")
    body = package.xml(part).find("body")
    reader = _Reader(package, part)
    margins = [node for each in _margins(package, part) for node in reader.parts(_settled(each))]
    has_picture = bool(body.xpath(".//blip | .//imagedata"))
    yield from document(reader.parts(_settled(body)), margins, has_picture=has_picture)
    if body.xpath(".//inline[.//blip]/extent[@cx * @cy > $area]", area=float(_HALF_A_PAGE)):
        yield PICTURED
    if body.xpath("(.//chart | .//object | .//altChunk)[not(ancestor::del)]"):
        yield EMBEDDED


def _margins(package: Package, part: str) -> Iterator[Element]:
    """Word keeps the header of first or even pages when it no longer shows it."""
    paths = package.related(part, "header") | package.related(part, "footer")
    has_even = is_set(package.related_xml(part, "settings").find("evenAndOddHeaders"))
    for link in package.xml(part).xpath(".//sectPr/headerReference | .//sectPr/footerReference"):
        shown = {"first": is_set(link.getparent().find("titlePg")), "even": has_even}
        if shown.get(link.get("type"), True) and (path := paths.pop(link.get("r-id"), None)):
            yield package.xml(path)


def _settled(body: Element) -> Element:
    _settle_controls(body)
    etree.strip_tags(body, *_WRAPPERS)
    settle_fields(body)
    return body


def _settle_controls(body: Element) -> None:
    """Leaves in each content control only what was entered: no prompt, and a box in one form."""
    for control in body.findall(".//sdt"):
        box = control.find("sdtPr/checkbox")
        runs = control.findall("sdtContent//r")
        if box is not None and runs:
            first = runs.pop(0)
            first[:] = [*first.findall("rPr"), box]
        is_contents = setting([control], "sdtPr//docPartGallery") == "Table of Contents"
        if box is not None or is_contents or is_set(control.find("sdtPr/showingPlcHdr")):
            for run in runs:
                run.clear()


class _Reader:
    def __init__(self, package: Package, part: str) -> None:
        self._package = package
        self._diagrams = package.related(part, "diagramData")
        self._notes = {
            (f"{kind}Reference", note.get("id")): note
            for kind in ("footnote", "endnote")
            for note in package.related_xml(part, f"{kind}s")
        }
        # A picture or a shape behind the text may hang from the header or the footer.
        margins = (package.related(part, "header") | package.related(part, "footer")).values()
        backdrops = "background | .//anchor | .//pict"
        self._styles = Styles(
            package.related_xml(part, "styles"),
            package.related_xml(part, "numbering"),
            is_paper_bare=not any(package.xml(path).xpath(backdrops) for path in (part, *margins)),
        )

    def parts(self, parent: Element) -> Iterator[Node]:
        runs: list[Run] = []
        floating: list[Node] = []
        elements = list(parent.iterchildren("p", "tbl"))
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if element.tag == "tbl":
                yield self._grid(element)
                continue
            if not _NOT_CONTENT.fullmatch(self._styles.name(element)):
                runs += self._runs(element, element, floating)
            if not _runs_on(element) or following is None or following.tag != "p":
                yield line_of(
                    runs, self._styles.heading_level(element), self._styles.bullet(element)
                )
                yield from floating
                runs, floating = [], []

    def _runs(self, parent: Element, paragraph: Element, floating: list[Node]) -> Iterator[Run]:
        """Adds to `floating` the text boxes and diagrams that hang from the runs."""
        for child in parent:
            if child.tag == "r":
                look = self._styles.look(child, paragraph)
                yield from (self._note(part, look) or _content(part, look) for part in child)
                floating += [] if look.hidden else self._floating(child)
            elif child.tag not in _NOT_RUNS:  # A link, a field or a part of an equation.
                yield from [Run(" ")] * (child.tag == "num") + [Run("/")] * (child.tag == "den")
                for run in self._runs(child, paragraph, floating):
                    yield run.lifted(RISES[child.tag]) if child.tag in RISES else run

    def _note(self, element: Element, look: Run) -> Run | None:
        note = self._notes.pop((element.tag, element.get("id")), None)
        return None if note is None else look.with_note(self.parts(_settled(note)))

    def _floating(self, parent: Element) -> Iterator[Node]:
        for child in parent:
            if child.tag == "txbxContent":
                yield from self.parts(child)
            elif child.tag == "relIds" and (path := self._diagrams.pop(child.get("r-dm"), None)):
                yield from diagram_lines(self._package.xml(path))
            elif len(child) and child.tag != "rPr" and not _is_hidden_shape(child):
                yield from self._floating(child)

    def _grid(self, table: Element) -> Grid:
        rows = [
            row
            for row in table.iterchildren("tr")
            if row.find("trPr/del") is None and not is_set(row.find("trPr/hidden"))
        ]
        repeats = [is_set(row.find("trPr/tblHeader")) for row in rows]
        # Google Docs may mark every row, which tells nothing.
        has_header = any(repeats[:1]) and not all(repeats)
        return Grid([list(self._cells(row)) for row in rows], has_header)

    def _cells(self, row: Element) -> Iterator[Cell]:
        if skipped := int(setting([row], "trPr/gridBefore") or 0):
            yield Cell(width=skipped)
        for cell in row.iterchildren("tc"):
            yield Cell(
                list(self.parts(cell)) if cell.find("tcPr/cellDel") is None else (),
                width=max(1, int(float(setting([cell], "tcPr/gridSpan") or 1))),
                continues_above=_continues(cell.find("tcPr/vMerge")),
                continues_left=_continues(cell.find("tcPr/hMerge")),
            )


def _continues(merge: Element | None) -> bool:
    return merge is not None and merge.get("val") != "restart"


def _runs_on(paragraph: Element) -> bool:
    """Whether its paragraph mark is deleted, moved away or hidden."""
    if (mark := paragraph.find("pPr/rPr")) is None:
        return False
    # `specVanish` parts a heading from the text that follows it on the same line.
    is_hidden = is_set(mark.find("vanish")) and not is_set(mark.find("specVanish"))
    return is_hidden or bool(mark.xpath("del | moveFrom"))


def _is_hidden_shape(element: Element) -> bool:
    is_hidden = element.xpath("docPr[@hidden='1' or @hidden='true']")
    return bool(is_hidden) or "visibility:hidden" in element.get("style", "")


def _content(element: Element, look: Run) -> Run:
    """What one child of a run shows."""
    if element.tag in ("sym", "symEx"):
        return replace(look, text=chr(int(element.get("char"), 16)), font=element.get("font", ""))
    if element.tag in ("checkbox", "fldChar"):
        return replace(look, text=_chosen(element), font="")
    text = element.text if element.tag == "t" else _CHARACTERS.get(element.tag)
    return replace(look, text=text or "")


def _chosen(control: Element) -> str:
    """The state of a tick box or a drop-down list."""
    for box in control.iter("checkbox", "checkBox"):
        state = box.find("checked")
        return tick_box(is_set(box.find("default") if state is None else state))
    for menu in control.iter("ddList"):
        index = int(setting([menu], "result") or setting([menu], "default") or 0)
        return "".join(entry.get("val") for entry in menu.findall("listEntry")[index : index + 1])
    return ""

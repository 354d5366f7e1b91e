"""Word documents, as they read with tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from voicerag.documents.office.diagrams import diagram_lines
from voicerag.documents.office.flow import (
    EMBEDDED,
    Cell,
    Grid,
    Line,
    Part,
    document_pieces,
)
from voicerag.documents.office.footnotes import reference, with_footnotes
from voicerag.documents.office.office_xml import Element, Package, is_set
from voicerag.documents.office.runs import SCRIPT_RISE, Run, tick_box
from voicerag.documents.office.word_fields import settle_fields
from voicerag.documents.office.word_styles import Styles, setting
from voicerag.documents.pieces import Piece

_NOT_CONTENT = re.compile(r"toc ?(?:\d|heading)|header|footer")
_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo", "AlternateContent", "Choice")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_RISE_IN_EQUATION = {"sup": SCRIPT_RISE, "sub": -SCRIPT_RISE}
_NOT_RUNS = ("pPr", "del", "moveFrom")


def read(data: bytes) -> Iterator[Piece]:
    package = Package(data)
    part = package.main_part("document")
    body = package.xml(part).find("body")
    yield from document_pieces(with_footnotes(_Reader(package, part).parts(_settled(body))))
    if body.xpath("(.//chart | .//object | .//altChunk)[not(ancestor::del)]"):
        yield EMBEDDED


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
        margins = [
            *package.related(part, "header").values(),
            *package.related(part, "footer").values(),
        ]
        backdrops = "background | .//anchor | .//pict"
        self._styles = Styles(
            package.related_xml(part, "styles"),
            package.related_xml(part, "numbering"),
            is_paper_bare=not any(package.xml(path).xpath(backdrops) for path in (part, *margins)),
        )

    def parts(self, parent: Element) -> Iterator[Part]:
        runs: list[Run] = []
        floating: list[Part] = []
        elements = list(parent.iterchildren("p", "tbl"))
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if element.tag == "tbl":
                yield self._grid(element)
                continue
            if not _NOT_CONTENT.fullmatch(self._styles.name(element)):
                runs += self._runs(element, element, floating)
            if not _runs_on(element) or following is None or following.tag != "p":
                yield Line(runs, self._styles.heading_level(element), self._styles.bullet(element))
                yield from floating
                runs, floating = [], []

    def _runs(self, parent: Element, paragraph: Element, floating: list[Part]) -> Iterator[Run]:
        """Adds to `floating` the text boxes and diagrams that hang from the runs."""
        for child in parent:
            if child.tag == "r":
                if look := self._styles.look(child, paragraph):
                    yield from (
                        self._note(element, look) or _content(element, look) for element in child
                    )
                    floating += self._floating(child)
            elif child.tag not in _NOT_RUNS:  # A link, a field or a part of an equation.
                yield from [Run(" ")] * (child.tag == "num") + [Run("/")] * (child.tag == "den")
                rise = _RISE_IN_EQUATION.get(child.tag, 0)
                for run in self._runs(child, paragraph, floating):
                    yield replace(run, rise=run.rise + rise)

    def _note(self, element: Element, look: Run) -> Run | None:
        note = self._notes.pop((element.tag, element.get("id")), None)
        return None if note is None else reference(self.parts(_settled(note)), look)

    def _floating(self, parent: Element) -> Iterator[Part]:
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
            yield Cell(span=skipped)
        for cell in row.iterchildren("tc"):
            yield Cell(
                list(self.parts(cell)) if cell.find("tcPr/cellDel") is None else (),
                span=max(1, int(float(setting([cell], "tcPr/gridSpan") or 1))),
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
        return tick_box(is_set(box.find("default") if state is None else state)).text
    for menu in control.iter("ddList"):
        index = int(setting([menu], "result") or setting([menu], "default") or 0)
        return "".join(entry.get("val") for entry in menu.findall("listEntry")[index : index + 1])
    return ""

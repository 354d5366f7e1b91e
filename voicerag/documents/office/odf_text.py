"""The paragraphs, lists and tables of an OpenDocument file, with tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace

from voicerag.documents.office.odf_styles import Styles
from voicerag.documents.office.office_xml import Element, is_true
from voicerag.documents.office.runs import Run, line_of, tick_box
from voicerag.documents.passes.tables import refuse_if_vast
from voicerag.documents.tree import WIDEST_CELL, Bullet, Cell, Grid, Node

# Deleted text is kept apart, under `tracked-changes`.
_NOT_CONTENT = re.compile(
    "tracked-changes|annotation|note|placeholder|script|number|ruby-text|title|desc|binary-data"
    "|forms|table-of-content|(?:alphabetical|illustration|table)-index"
)
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SHAPES = frozenset(("frame", "custom-shape", "g", "rect", "ellipse"))


def repeats(element: Element, what: str) -> int:
    return max(1, int(element.get(f"number-{what}", 1)))


class TextReader:
    def __init__(self, body: Element, styles: Styles) -> None:
        self._styles = styles
        self._plain = styles.look("paragraph", None, Run("", size=12))
        self._controls = {entry.get("id"): entry for entry in body.iterfind(".//forms//*[@id]")}
        self._cells = 0

    def parts(
        self, parent: Element, list_style: str | None = None, depth: int = -1
    ) -> Iterator[Node]:
        for element in parent:
            if element.tag in ("p", "h"):
                yield from self._paragraph(element, list_style, depth)
            elif element.tag == "table":
                yield self._grid(element)
            elif element.tag == "list":
                yield from self.parts(element, element.get("style-name", list_style), depth + 1)
            elif not _is_left_out(element):
                yield from self.parts(element, list_style, depth)

    def _paragraph(self, element: Element, list_style: str | None, depth: int) -> Iterator[Node]:
        style = element.get("style-name")
        if element.xpath(".//hidden-paragraph[@is-hidden='true']"):
            return
        floating: list[Node] = []
        runs = list(self.runs(element, self._plain, floating))
        level = element.get("outline-level", "1") if element.tag == "h" else None
        if any(each.get("name") == "Title" for each in self._styles.lineage("paragraph", style)):
            level = "0"
        bullet: Bullet | None = None
        if depth >= 0:
            name = list_style or self._styles.setting("paragraph", style, "@list-style-name")
            bullet = self._styles.bullet(name, depth)
        yield line_of(runs, None if level is None else int(level), bullet)
        yield from floating

    def runs(self, element: Element, around: Run, floating: list[Node]) -> Iterator[Run]:
        """Adds to `floating` the text of the frames and shapes that hang from it."""
        look = around
        if style := element.get("style-name"):
            family = "paragraph" if element.tag in ("p", "h") else "text"
            look = self._styles.look(family, style, around)
        yield from _spaced(element.text, look)
        for child in element:
            if child.tag in _SHAPES:
                floating += [] if look.hidden else self.parts(child)
            elif child.tag == "note":
                yield from (look.with_note(self.parts(body)) for body in child.iter("note-body"))
            elif (shown := self.field(child)) is not None:
                yield replace(look, text=shown, font="")
            elif not _is_left_out(child):
                yield from self.runs(child, look, floating)
            yield from _spaced(child.tail, look)

    def field(self, element: Element) -> str | None:
        """What a special character, a tick box or another form control shows."""
        if element.tag == "content-control" and is_true(element.get("checkbox")):
            return tick_box(is_true(element.get("checked")))
        if element.tag == "fieldmark":
            values = {entry.get("name"): entry.get("value") for entry in element}
            if "FORMCHECKBOX" in element.get("type", ""):
                return tick_box(is_true(values.get("Checkbox_Checked")))
            choices = element.xpath("*[@name='Dropdown_ListEntry']/@value")
            return "".join(choices[int(values.get("Dropdown_Selected", 0)) :][:1])
        if (control := self._controls.get(element.get("control", ""))) is not None:
            if control.tag in ("checkbox", "radio"):
                is_on = control.xpath("@current-state='checked' or @current-selected='true'")
                return tick_box(is_on, control.get("label", ""))
            chosen = control.xpath("@current-value | option[@current-selected='true']/@label")
            return " ".join(chosen)
        return _CHARACTERS.get(element.tag)

    def _grid(self, table: Element) -> Grid:
        rows: list[list[Cell]] = []
        covered_until: dict[int, int] = {}
        for row in table.xpath("table-row | *[not(self::table-row)]/table-row"):
            cells: list[Cell] = []
            for cell in row.iterchildren("table-cell", "covered-table-cell"):
                is_covered = cell.tag != "table-cell"
                parts = [] if is_covered else list(self.parts(cell))
                for _ in range(min(repeats(cell, "columns-repeated"), WIDEST_CELL)):
                    is_under = is_covered and covered_until.get(len(cells), 0) > len(rows)
                    if not is_covered:
                        covered_until[len(cells)] = len(rows) + repeats(cell, "rows-spanned")
                    cells.append(Cell(parts, 1, is_under, is_covered and not is_under))
            self._cells += len(cells)
            refuse_if_vast(self._cells)
            rows.append(cells)  # A row that is repeated says nothing new.
        return Grid(rows, has_header=table.find("table-header-rows") is not None)


def _is_left_out(element: Element) -> bool:
    is_hidden = element.get("display") == "none" or is_true(element.get("is-hidden"))
    is_prompt = is_true(element.get("showing-place-holder"))
    return is_hidden or is_prompt or bool(_NOT_CONTENT.fullmatch(element.tag))


def _spaced(text: str | None, look: Run) -> list[Run]:
    """A line break in the XML is only a space."""
    return [replace(look, text=re.sub(r"[\t\n]", " ", text))] if text else []

"""PowerPoint presentations, a section for each slide."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from voicerag.documents.office.drawn_text import body_lines, diagram_lines
from voicerag.documents.office.flow import EMBEDDED, arranged
from voicerag.documents.office.office_xml import Element, Package, is_true
from voicerag.documents.office.slide_order import Shape, in_reading_order
from voicerag.documents.tree import Cell, Grid, Group, Line, Node, Omission, Span

_TITLES = ("title", "ctrTitle")
_NOT_CONTENT = ("dt", "ftr", "hdr", "sldNum")


def read(data: bytes) -> Iterator[Node]:
    package = Package(data)
    part = package.main_part("presentation")
    presentation = package.xml(part)
    paths = package.related(part, "slide")
    is_first, has_objects = True, False
    for number, entry in enumerate(presentation.iterfind("sldIdLst/sldId"), start=1):
        if not (path := paths.pop(entry.get("r-id"), "")):
            raise ValueError(f"slide {number} is missing")
        if not is_true(package.xml(path).get("show", "1")):
            continue
        slide = _Slide(package, path, presentation)
        title, nodes = Line(slide.title(), 1), slide.nodes()
        if title.text.strip() and is_first and slide.is_cover():
            yield from [replace(title, heading_level=0), *nodes]
        else:
            yield Group([title, *nodes], "section")
        if not nodes and not slide.is_cover() and slide.holds("pic"):
            yield Omission(f"slide {number} has a picture and no text; type out what it says")
        is_first, has_objects = False, has_objects or slide.holds("chart", "oleObj", "control")
    if has_objects:
        yield EMBEDDED


class _Slide:
    def __init__(self, package: Package, path: str, presentation: Element) -> None:
        self._package = package
        self._root = package.xml(path)
        self._diagrams = package.related(path, "diagramData")
        self._layout = package.related_xml(path, "slideLayout")
        layout_path = next(iter(package.related(path, "slideLayout").values()), "")
        self._master = package.related_xml(layout_path, "slideMaster")
        self._page = presentation.find("sldSz")

    def holds(self, *tags: str) -> bool:
        return next(self._root.iter(*tags), None) is not None

    def is_cover(self) -> bool:
        return self._root.find(".//ph[@type='ctrTitle']") is not None

    def title(self) -> list[Span]:
        """Read even when it is parked beside the slide, as is done for screen readers."""
        bodies = (s.find("txBody") for s in self._root.iter("sp") if _role(s) in _TITLES)
        lines = (line for body in bodies if body is not None for line in body_lines(body))
        return [span for line in lines for span in (*line.spans, Span(" ")) if not span.struck]

    def nodes(self) -> list[Node]:
        shapes = [s for s in self._shapes(self._root.find("cSld/spTree")) if self._is_on_page(s)]
        nodes = list(arranged(in_reading_order(shapes)))
        # Each slide has its own sizes, so text is large only against the rest of its slide.
        sizes: Counter[float] = Counter()
        for span in (span for node in nodes if isinstance(node, Line) for span in node.spans):
            sizes[span.size] += len(span.text)
        usual = max(sizes, key=sizes.__getitem__, default=0) or 1
        return [
            replace(node, spans=[replace(s, size=max(1, s.size / usual)) for s in node.spans])
            if isinstance(node, Line)
            else node
            for node in nodes
        ]

    def _is_on_page(self, shape: Shape) -> bool:
        if self._page is None:
            return True
        width, height = (float(self._page.get(side)) for side in ("cx", "cy"))
        return shape.right >= 0 <= shape.bottom and shape.left < width and shape.top < height

    def _shapes(self, parent: Element) -> Iterator[Shape]:
        for element in parent:
            if element.tag in ("AlternateContent", "Choice"):
                yield from self._shapes(element)
            elif element.tag in ("sp", "grpSp", "graphicFrame") and _is_shown(element):
                holders = [element, *self._placeholders(element)]
                parts = self._parts(element, holders[1:])
                if parts := [
                    part for part in parts if not isinstance(part, Line) or part.text.strip()
                ]:
                    yield Shape(parts, *_bounds(holders))

    def _parts(self, shape: Element, placeholders: list[Element]) -> list[Node]:
        if shape.tag == "grpSp":
            return in_reading_order(list(self._shapes(shape)))
        if (body := shape.find("txBody")) is not None:
            styles = [style for held in placeholders for style in held.iterfind("txBody/lstStyle")]
            styles += self._master.findall("txStyles/bodyStyle") if _role(shape) else []
            return list(body_lines(body, styles))
        paths = (self._diagrams.pop(ids.get("r-dm"), "") for ids in shape.iter("relIds"))
        diagrams = [diagram_lines(self._package.xml(path)) for path in paths if path]
        return [*map(_grid, shape.iter("tbl")), *(line for lines in diagrams for line in lines)]

    def _placeholders(self, shape: Element) -> list[Element]:
        """The shapes on the layout and the master from which it takes its place and look."""
        if (own := shape.find("*/nvPr/ph")) is None:
            return []
        on_layout = self._layout.xpath(".//sp[*/nvPr/ph/@idx=$idx]", idx=own.get("idx", "0"))
        return [*on_layout[:1], *self._master.xpath(".//sp[*/nvPr/ph/@type='body']")[:1]]


def _role(shape: Element) -> str:
    placeholder = shape.find("*/nvPr/ph")
    return "" if placeholder is None else str(placeholder.get("type", "body"))


def _is_shown(shape: Element) -> bool:
    is_hidden = any(map(is_true, shape.xpath("*/cNvPr/@hidden")))
    return not is_hidden and _role(shape) not in (*_TITLES, *_NOT_CONTENT)


def _bounds(holders: list[Element]) -> tuple[float, float, float, float]:
    for holder in holders:
        for frame in holder.xpath("(xfrm | */xfrm)[off and ext]"):
            left, top = (float(frame.find("off").get(axis)) for axis in ("x", "y"))
            width, height = (float(frame.find("ext").get(axis)) for axis in ("cx", "cy"))
            return left, top, left + width, top + height
    return 0, 0, 0, 0


def _grid(table: Element) -> Grid:
    rows = [
        [
            Cell(
                [line for body in cell.iterfind("txBody") for line in body_lines(body)],
                continues_above=is_true(cell.get("vMerge")),
                continues_left=is_true(cell.get("hMerge")),
            )
            for cell in row.iterfind("tc")
        ]
        for row in table.iterfind("tr")
    ]
    # Every new table has `firstRow` set, so the cells are left to say whether there is a header.
    return Grid(rows)

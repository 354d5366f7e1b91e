"""SmartArt in Word and PowerPoint, as the nested list from which it is drawn."""

from collections import defaultdict
from collections.abc import Iterator

from voicerag.documents.office.drawn_text import paragraph_runs
from voicerag.documents.office.flow import Bullet, Line
from voicerag.documents.office.office_xml import Element


def diagram_lines(model: Element) -> Iterator[Line]:
    points = {point.get("modelId"): point for point in model.iterfind("ptLst/pt")}
    links = [link for link in model.iterfind("cxnLst/cxn") if link.get("type", "parOf") == "parOf"]
    children: dict[str, list[str]] = defaultdict(list)
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        children[link.get("srcId")].append(link.get("destId"))
    pending = [(key, 0) for key, point in points.items() if point.get("type") == "doc"]
    while pending:
        key, depth = pending.pop()
        if (point := points.pop(key, None)) is not None:
            for paragraph in point.iterfind("t/p"):
                yield Line(list(paragraph_runs(paragraph)), bullet=Bullet(depth=depth))
            pending += [(child, depth + 1) for child in reversed(children[key])]

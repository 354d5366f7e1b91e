"""Text in Office's shapes, on a slide or in a diagram."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from voicerag.documents.office.office_xml import Element, is_true, setting
from voicerag.documents.office.runs import Run, line_of
from voicerag.documents.symbol_fonts import as_drawn
from voicerag.documents.tree import Bullet, Line

_DEFAULT_SIZE = "1800"
_TRANSPARENT = "rPr[not(ln/*[not(self::noFill)])][noFill or solidFill/*/alpha[@val='0']]"


def body_lines(body: Element, inherited: Sequence[Element] = ()) -> Iterator[Line]:
    """`inherited` are the list styles that stand behind the body's own, nearest first."""
    styles = [*body.iterfind("lstStyle"), *inherited]
    for paragraph in body.iterfind("p"):
        own = paragraph.findall("pPr")
        depth = int(setting(own, ".", "lvl") or 0)
        levels = [level for style in styles for level in style.iterfind(f"lvl{depth + 1}pPr")]
        runs = _runs(paragraph, [look for level in levels for look in level.iterfind("defRPr")])
        yield line_of(runs, bullet=_bullet([*own, *levels], depth))


def diagram_lines(model: Element) -> Iterator[Line]:
    """SmartArt, as the nested list from which it is drawn."""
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
                yield line_of(_runs(paragraph), bullet=Bullet(depth=depth))
            pending += [(child, depth + 1) for child in reversed(children[key])]


def _runs(paragraph: Element, defaults: Sequence[Element] = ()) -> Iterator[Run]:
    for element in paragraph.iter("r", "fld", "br"):
        looks = [*element.iterfind("rPr"), *defaults]
        text = "\n" if element.tag == "br" else element.findtext("t", "")
        # The symbol font draws only the private-use characters of a run.
        symbols = setting(looks, "sym", "typeface") or ""
        rise = setting(looks, ".", "baseline") or "0"
        yield Run(
            "".join(as_drawn(c, symbols) if "\uf000" <= c <= "\uf0ff" else c for c in text),
            size=float(setting(looks, ".", "sz") or _DEFAULT_SIZE) / 100,
            bold=is_true(setting(looks, ".", "b")),
            struck=setting(looks, ".", "strike") not in (None, "", "noStrike"),
            hidden=bool(element.xpath(_TRANSPARENT)),
            font=setting(looks, "latin", "typeface") or "",
        ).lifted(float(rise.rstrip("%")) / (100 if rise.endswith("%") else 100_000))


def _bullet(holders: Sequence[Element], depth: int) -> Bullet | None:
    kinds = [k for h in holders for k in h.iterchildren("buNone", "buChar", "buAutoNum", "buBlip")]
    if not kinds or kinds[0].tag == "buNone":
        return None
    font = setting(holders, "buFont", "typeface") or ""
    return Bullet(kinds[0].tag == "buAutoNum", depth, as_drawn(kinds[0].get("char", ""), font))

"""Text in Office's shapes, on a slide or in a diagram."""

from collections.abc import Iterator, Sequence

from voicerag.documents.office.flow import Bullet, Line
from voicerag.documents.office.office_xml import Element, is_true
from voicerag.documents.office.runs import Run
from voicerag.documents.symbol_fonts import as_drawn

_DEFAULT_SIZE = "1800"


def body_lines(body: Element, inherited: Sequence[Element] = ()) -> Iterator[Line]:
    """`inherited` are the list styles that stand behind the body's own, nearest first."""
    styles = [*body.iterfind("lstStyle"), *inherited]
    for paragraph in body.iterfind("p"):
        own = paragraph.findall("pPr")
        depth = int(_attribute(own, "lvl") or 0)
        levels = [level for style in styles for level in style.iterfind(f"lvl{depth + 1}pPr")]
        runs = list(paragraph_runs(paragraph, _children(levels, "defRPr")))
        yield Line(runs, bullet=_bullet([*own, *levels], depth))


def paragraph_runs(paragraph: Element, defaults: Sequence[Element] = ()) -> Iterator[Run]:
    for element in paragraph.iter("r", "fld", "br"):
        looks = [*element.iterfind("rPr"), *defaults]
        text = "\n" if element.tag == "br" else element.findtext("t", "")
        if element.xpath(
            "rPr[not(ln/*[not(self::noFill)])][noFill or solidFill/*/alpha[@val='0']]"
        ):
            continue  # Its letters are transparent.
        # The symbol font draws only the private-use characters of a run.
        symbols = _attribute(_children(looks, "sym"), "typeface")
        rise = _attribute(looks, "baseline") or "0"
        yield Run(
            "".join(as_drawn(c, symbols) if "\uf000" <= c <= "\uf0ff" else c for c in text),
            size=float(_attribute(looks, "sz") or _DEFAULT_SIZE) / 100,
            bold=is_true(_attribute(looks, "b")),
            struck=_attribute(looks, "strike") not in ("", "noStrike"),
            rise=float(rise.rstrip("%")) / (100 if rise.endswith("%") else 100_000),
            font=_attribute(_children(looks, "latin"), "typeface"),
        )


def _bullet(holders: Sequence[Element], depth: int) -> Bullet | None:
    kinds = _children(holders, "buNone", "buChar", "buAutoNum", "buBlip")
    if not kinds or kinds[0].tag == "buNone":
        return None
    font = _attribute(_children(holders, "buFont"), "typeface")
    return Bullet(kinds[0].tag == "buAutoNum", depth, as_drawn(kinds[0].get("char", ""), font))


def _children(holders: Sequence[Element], *tags: str) -> list[Element]:
    return [child for holder in holders for child in holder.iterchildren(*tags)]


def _attribute(holders: Sequence[Element], name: str) -> str:
    return next((holder.get(name) for holder in holders if name in holder.attrib), "")

"""The look that a Word paragraph or run has, from its own settings and the styles behind them."""

import re
from collections.abc import Sequence
from functools import cache

from voicerag.documents.office.office_xml import Element, is_set, is_true, lineage, setting
from voicerag.documents.office.runs import RISES, Run
from voicerag.documents.symbol_fonts import as_drawn
from voicerag.documents.tree import Bullet

_DEFAULT_POINTS = 11
_BODY_LEVEL = 9
_POINTS_PER_UNIT = {"": 0.5, "pt": 1, "pc": 12, "pi": 12, "in": 72, "cm": 28.35, "mm": 2.835}


def _flag(holders: Sequence[Element], name: str) -> bool | None:
    flags = (is_set(found) for holder in holders for found in holder.iterfind(f"rPr/{name}"))
    return next(flags, None)


def _font(holders: Sequence[Element]) -> str:
    for fonts in (found for holder in holders for found in holder.iterfind("rPr/rFonts")):
        if name := fonts.get("asciiTheme") or fonts.get("ascii") or fonts.get("hAnsi"):
            return str(name)
    return ""


def _points(measure: str | None) -> float:
    found = re.fullmatch(r"(-?[\d.]+)([a-z]*)", measure or "")
    return float(found[1]) * _POINTS_PER_UNIT[found[2]] if found else 0


class Styles:
    def __init__(self, styles: Element, numbering: Element, *, is_paper_bare: bool) -> None:
        self._is_paper_bare = is_paper_bare
        self._paragraph_defaults = styles.findall("docDefaults/pPrDefault")
        self._styles = {style.get("styleId"): style for style in styles.iterfind("style")}
        self._defaults = styles.findall("docDefaults/rPrDefault")
        paragraphs = styles.iterfind("style[@type='paragraph']")
        usual = (style.get("styleId") for style in paragraphs if is_true(style.get("default")))
        self._usual = next(usual, "Normal")
        self._lists = {entry.get("numId"): entry for entry in numbering.iterfind("num")}
        self._shapes = {e.get("abstractNumId"): e for e in numbering.iterfind("abstractNum")}
        self._lineage = cache(lambda style_id: lineage(self._styles.get(style_id), self._parent))

    def _parent(self, style: Element) -> Element | None:
        return self._styles.get(setting([style], "basedOn"))

    def _of(self, paragraph: Element) -> list[Element]:
        return self._lineage(setting([paragraph], "pPr/pStyle")) or self._lineage(self._usual)

    def name(self, paragraph: Element) -> str:
        return (setting(self._of(paragraph), "name") or "").lower()

    def heading_level(self, paragraph: Element) -> int | None:
        if (name := self.name(paragraph)) == "title":
            return 0
        level = setting([paragraph, *self._of(paragraph)], "pPr/outlineLvl")
        if level is None:  # Word knows its own heading styles by name.
            return int(name[-1]) if re.fullmatch(r"heading \d", name) else None
        return int(level) + 1 if int(level) < _BODY_LEVEL else None

    def bullet(self, paragraph: Element) -> Bullet | None:
        holders = [paragraph, *self._of(paragraph)]
        if (list_id := setting(holders, "pPr/numPr/numId") or "0") == "0":
            return None
        depth = int(setting(holders, "pPr/numPr/ilvl") or 0)
        levels = self._levels(list_id, depth)
        name = self.name(paragraph)
        depth += int(name[-1]) - 1 if re.fullmatch(r"list \w+ \d", name) else 0
        if (setting(levels, ".//numFmt") or "none") not in ("bullet", "none"):
            return Bullet(ordered=True, depth=depth)
        return Bullet(depth=depth, symbol=as_drawn(setting(levels, "lvlText") or "", _font(levels)))

    def _levels(self, list_id: str, depth: int) -> list[Element]:
        """A list's own definition of the level, its shape's, and that of the style behind it."""
        holders: list[Element] = []
        while (entry := self._lists.get(list_id)) is not None and entry not in holders:
            shape = self._shapes.get(setting([entry], "abstractNumId"), entry)
            holders += [entry, shape]
            linked = self._lineage(setting([shape], "numStyleLink"))
            list_id = setting(linked, "pPr/numPr/numId") or ""
        path = f".//lvl[@ilvl='{depth}']"
        return [level for holder in holders for level in holder.iterfind(path)]

    def _is_white_on_white(self, holders: list[Element], paragraph: Element) -> bool:
        if (setting(holders, "rPr/color") or "").upper() != "FFFFFF" or not self._is_paper_bare:
            return False
        # A table's style may shade any of its cells.
        is_boxed = next(paragraph.iterancestors("tbl", "txbxContent"), None) is not None
        paints = "rPr/shd | pPr/shd | rPr/highlight | rPr/textOutline | rPr/textFill | rPr/outline"
        holders = [*holders, paragraph, *self._paragraph_defaults]
        return not is_boxed and not any(holder.xpath(paints) for holder in holders)

    def look(self, run: Element, paragraph: Element) -> Run:
        """A run without its text."""
        table_style = setting(list(paragraph.iterancestors("tbl"))[:1], "tblPr/tblStyle")
        own_style = setting([run], "rPr/rStyle")
        layers = [self._lineage(own_style), self._of(paragraph), self._lineage(table_style)]
        holders = [run, *(style for layer in layers for style in layer), *self._defaults]

        def toggled(name: str) -> bool:
            # In a style these switch: bold characters in a bold paragraph are plain.
            if (direct := _flag([run], name)) is not None:
                return direct
            flags = [flag for layer in layers if (flag := _flag(layer, name)) is not None]
            return sum(flags) % 2 == 1 if flags else bool(_flag(self._defaults, name))

        size = _points(setting(holders, "rPr/sz")) or _DEFAULT_POINTS
        rise = RISES.get(setting(holders, "rPr/vertAlign") or "", 0)
        return Run(
            "",
            size,
            bold=toggled("b"),
            struck=toggled("strike") or bool(_flag(holders, "dstrike")),
            hidden=toggled("vanish") or self._is_white_on_white(holders, paragraph),
            font=_font(holders),
        ).lifted(rise + _points(setting(holders, "rPr/position")) / size)

"""What OpenDocument's styles say of text, lists and the dates in cells."""

import re
from dataclasses import replace
from functools import cache

from voicerag.documents.office.office_xml import Element, lineage
from voicerag.documents.office.runs import RISES, Run
from voicerag.documents.symbol_fonts import as_drawn
from voicerag.documents.tree import Bullet

_BACKDROPS = (
    ".//*[@background-color[. != 'transparent' and . != '#ffffff'] or @anchor-type]"
    " | .//background-image[@href] | .//*[not(self::graphic-properties)][@fill != 'none']"
)
_DATE_CODES = {
    "day": "d ",
    "day-of-week": "dddd ",
    "month": "mmmm ",
    "year": "yyyy ",
    "hours": "h:",
    "minutes": "mm:",
    "seconds": "ss ",
    "am-pm": "AM/PM ",
}


class Styles:
    def __init__(self, content: Element, shared: Element) -> None:
        # The automatic styles of the shared part are for headers, and reuse the body's names.
        entries = [*shared.iterfind("styles/*"), *content.iterfind("automatic-styles/*")]
        self._styles = {
            (entry.get("family", entry.tag), entry.get("name")): entry for entry in entries
        }
        self._fonts = {
            face.get("name"): face.get("font-family", face.get("name"))
            for root in (shared, content)
            for face in root.iterfind("font-face-decls/font-face")
        }
        self._is_paper_bare = not any(root.xpath(_BACKDROPS) for root in (shared, content))
        self.lineage = cache(self._look_up_lineage)
        self.look = cache(self._look_up)

    def _look_up_lineage(self, family: str, name: str | None) -> list[Element]:
        """Without a name, it is the family's default."""
        named = self._styles.get
        return lineage(
            named((family, name)), lambda s: named((family, s.get("parent-style-name", "")))
        )

    def _look_up(self, family: str, name: str | None, around: Run) -> Run:
        """The look of text in this style, inside text that looks as `around` does."""
        look = around
        for style in reversed(self.lineage(family, name)):
            for settings in style.iterfind("text-properties"):
                look = self._changed(look, settings)
        return look

    def _changed(self, look: Run, settings: Element) -> Run:
        if size := re.fullmatch(r"([\d.]+)(pt|%)", settings.get("font-size", "")):
            look = replace(look, size=float(size[1]) * (look.size / 100 if size[2] == "%" else 1))
        if weight := settings.get("font-weight"):
            look = replace(look, bold=weight in ("bold", "600", "700", "800", "900"))
        if lines := settings.xpath("@text-line-through-style | @text-line-through-type"):
            look = replace(look, struck="none" not in lines)
        if position := settings.get("text-position", "").split():
            look = look.lifted(RISES.get(position[0]) or float(position[0].rstrip("%")) / 100)
        display, colour = settings.get("display"), settings.get("color", "").lower()
        if self._is_paper_bare and colour:
            look = replace(look, is_white=colour == "#ffffff")
        if display:
            look = replace(look, hidden=display == "none")
        return replace(look, font=self._font(settings) or look.font)

    def _font(self, settings: Element) -> str:
        name = settings.get("font-name")
        return str(self._fonts.get(name, name) or settings.get("font-family", ""))

    def setting(self, family: str, name: str | None, path: str) -> str | None:
        found = (value for style in self.lineage(family, name) for value in style.xpath(path))
        return next(found, None)

    def strikes(self, shown_name: str) -> bool:
        """For a cell style, by the name that people know it by."""
        return any(
            self.look(family, name, Run("")).struck
            for (family, name), style in self._styles.items()
            if family == "table-cell" and shown_name in (name, style.get("display-name"))
        )

    def bullet(self, list_style: str | None, depth: int) -> Bullet:
        for style in self.lineage("list-style", list_style):
            for level in style.iterfind(f"*[@level='{depth + 1}']"):
                font = "".join(map(self._font, level.iterfind("text-properties")))
                symbol = as_drawn(level.get("bullet-char", ""), font)
                return Bullet(bool(level.get("num-format")), depth, symbol)
        return Bullet(depth=depth)

    def date_format(self, cell_style: str | None) -> str:
        """As an Excel format that shows the same parts of a date or time, or empty."""
        name = self.setting("table-cell", cell_style, "@data-style-name")
        # A format of several sections is a style that points to one for each.
        name = self.setting("text-style", name, "map/@apply-style-name") or name
        for style in self.lineage("date-style", name) + self.lineage("time-style", name):
            if style.get("truncate-on-overflow") == "false":
                return "[h]:mm"
            codes = "".join(_DATE_CODES.get(part.tag, "") for part in style)
            return codes.replace("h:", "hh:") if style.xpath("hours[@style='long']") else codes
        return ""

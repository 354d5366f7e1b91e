"""Moves the label of each tab into the panel that it opens, as that panel's title."""

from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag

from voicerag.knowledge.readers.html_text import HEADINGS, hide, text_of

_TABS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab], a[class*=__tab]"
_TAB_LISTS = "[role=tablist], [class*=tabs_controls], .tabbed-labels"
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")


def title_tab_panels(page: BeautifulSoup) -> None:
    titled: set[int] = set()
    for tab, panel in [*_linked(page), *_in_like_order(page)]:
        # Narrow screens often have a second set of tabs.
        heading = None if id(panel) in titled else panel.find(HEADINGS)
        if id(panel) not in titled and (
            not heading or text_of(heading).split() != text_of(tab).split()
        ):
            panel.insert(0, page.new_tag("summary", string=text_of(tab)))
        panel.attrs = {"role": "tabpanel"}
        titled.add(id(panel))
        hide(tab)


def _linked(page: BeautifulSoup) -> Iterator[tuple[Tag, Tag]]:
    by_id = {str(tag["id"]): tag for tag in page.select("[id]") if tag["id"]}
    for tab in page.select(_TABS):
        targets = (by_id.get(str(tab.get(name, "")).lstrip("#")) for name in _TARGETS)
        if panel := next((target for target in targets if target is not None), None):
            yield tab, panel


def _in_like_order(page: BeautifulSoup) -> Iterator[tuple[Tag, Tag]]:
    """With no links between them, a row of tabs is followed by as many panels."""
    for row in page.select(_TAB_LISTS):
        holder = row.find_next_sibling()
        tabs = row.find_all(recursive=False)
        panels = holder.find_all(recursive=False) if holder else []
        if len(tabs) == len(panels) and not row.select_one("[aria-controls]"):
            yield from zip(tabs, panels, strict=True)

"""Moves the label of each tab into the panel that it opens, as that panel's title."""

from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag

from voicerag.documents.html.folds import pointed_at
from voicerag.documents.html.text import BLOCKS, HEADINGS, hide, text_of

_TABS = """[role=tab], [data-toggle=tab], [data-bs-toggle=tab], [data-toggle=pill], a[class*=__tab],
    [data-bs-toggle=pill], [data-tab], [onclick][class*=tab], .tabs > li > a, .tabs > ul > li > a,
    #tabs > ul > li > a, .ui-tabs-nav a, .nav-tabs a"""
_TAB_LISTS = "[role=tablist], [class*=tabs_controls], .tabbed-labels"


def title_tab_panels(page: BeautifulSoup) -> None:
    titled: set[int] = set()
    for tab, panel in [*_linked(page), *_in_like_order(page), *_by_radio_buttons(page)]:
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
        links = (str(tab.get(name, "")).lstrip("#") for name in ("data-tab", "href"))
        panel = next((by_id[name] for name in (*pointed_at(tab), *links) if name in by_id), None)
        if panel is not None and panel is not tab:
            yield tab, panel


def _in_like_order(page: BeautifulSoup) -> Iterator[tuple[Tag, Tag]]:
    """With no links between them, a row of tabs is followed by as many panels."""
    for row in page.select(_TAB_LISTS):
        holder = row.find_next_sibling()
        tabs = row.find_all(recursive=False)
        panels = holder.find_all(recursive=False) if holder else []
        if len(tabs) == len(panels) and not row.select_one("[aria-controls]"):
            yield from zip(tabs, panels, strict=True)


def _by_radio_buttons(page: BeautifulSoup) -> Iterator[tuple[Tag, Tag]]:
    """Without scripts, tabs are the labels of radio buttons, beside as many panels."""
    buttons = page.find_all("input", type="radio")
    for holder in {id(each.parent): each.parent for each in buttons if each.parent}.values():
        tabs = holder.find_all("label", recursive=False)
        panels = [t for t in tabs[0].find_next_siblings() if t.name in BLOCKS] if tabs else []
        panels = panels[0].find_all(recursive=False) if len(panels) == 1 else panels
        if len(tabs) == len(panels) > 1 and not any(panel.input for panel in panels):
            yield from zip(tabs, panels, strict=True)

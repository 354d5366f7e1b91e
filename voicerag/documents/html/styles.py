"""Applies a page's styles: what they strike out, hide, raise or lower."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import cssselect2
import tinycss2
from bs4 import BeautifulSoup, Tag

from voicerag.documents.html.folds import OPENS
from voicerag.documents.html.marks import follows_digit
from voicerag.documents.html.text import STRUCK, UNSEEN
from voicerag.documents.html.unseen import blank_unseen
from voicerag.documents.marks import CROSSES, TICKS
from voicerag.documents.symbol_fonts import as_drawn, is_symbol_font

# A property, its value, and whether it is important.
_Declaration = tuple[str, str, bool]

_PROPERTIES = re.compile(
    r"display|visibility|text-decoration(?:-line)?|vertical-align|font(?:-family)?|top|bottom"
    r"|content|opacity|color|background(?:-color|-image)?|font-size|--.+",
    re.I,
)
_MATTERS = re.compile(
    r"display\s*:\s*(?:none|var)|visibility\s*:\s*hidden|line-through|vertical-align|(?:wing|web)dings"
    r"""|position\s*:\s*relative|family\s*:\s*["']?symbol|content\s*:\s*["']"""
    rf"(?:[×{CROSSES}]|\\(?:271[5-8]|274c|0*d7|f00d))",
    re.I,
)
_FOR_EVERY_SCREEN = re.compile(r"(?:only )?(?:screen|all)?(?:, ?[a-z]+)*|.*, ?screen")
# As in ".item.open .body" and ".body.open".
_OPENED_CLASS = re.compile(
    r"(?:[.\[-](?:open|opened|expanded|active)\b|:checked)[^,{}]{0,80}[ >+~]\w*\.([\w-]+)\s*[,{]"
    r"|\.([\w-]++)\.(?:is-)?(?:open|opened|expanded)\s*[,{]"
)
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,\s*([^()]*?)\s*)?\)")
_DEEPEST_VARIABLE = 4
_ON_SOME_SCREENS = "shown-on-some-screens"
# A linked style sheet is seldom at hand, but these classes mean the same on every site.
_STRUCK_CLASS = re.compile(
    r"(?:.*[-_])?(?:line-?through|strike-?(?:through|thru|out)|crossed-out|struck(?:-out)?)|strike"
    r"|(?:.*[-_])?(?:(?:old|was|compare(?:-at)?)[-_]*price|price[-_]*(?:old|was|compare))",
    re.IGNORECASE,
)
_CROSSED_CLASS = re.compile(r"(?:.*[-_])?(?:not[-_]?(?:included|available)|un(?:check|tick)ed)")
# The last of each is Font Awesome's.
_MARKS = dict.fromkeys(f"{TICKS}\uf00c", "✓") | dict.fromkeys(f"×{CROSSES}\uf00d", "✗")
_HIDDEN_CLASSES = frozenset({"d-none", "hidden", "is-hidden", "w-condition-invisible"})
_RESPONSIVE_CLASS = re.compile(r"d-(?!none|print)[\w-]+|\w+:(?:block|flex|grid|inline|table).*")
_RAISED_CLASSES = frozenset({"sup", "superscript", "align-super"})
_SHIFTS = {"super": "sup", "sub": "sub"}
_MARKING = frozenset({"line-through", "none", *_SHIFTS})
_POSITIVE = r"[0.]*[1-9].*"
_LIFTS = {
    "vertical-align": re.compile(f"(?:text-)?top|{_POSITIVE}"),
    "top": re.compile(f"-{_POSITIVE}"),
    "bottom": re.compile(_POSITIVE),
}
_LONGEST_MARK = 3
# Each level of nesting may multiply the length of a selector.
_LONGEST_PARENT = 1000


def apply_styles(page: BeautifulSoup, *, with_colours: bool = False) -> None:
    """Styles that strike out, hide, raise or lower become the tags and attributes that do so."""
    tags = page.find_all()
    sheets = "\n".join(
        f"@media {tag.get('media', '')} {{{tag.string}}}"
        for tag in tags
        if tag.name == "style" and tag.string and not tag.find_parent(["noscript", "template"])
    )
    matched = _matched(sheets, page, tags) if with_colours or _MATTERS.search(sheets) else {}
    opening = {a or b for a, b in _OPENED_CLASS.findall(sheets)} if matched else set()
    marked = []
    fonts: dict[int, str] = {}
    styles: dict[int, dict[str, str]] = {}
    variables = {id(page): _variables(matched.get(id(page), ()), {})}
    for tag in tags:
        inline = str(tag.get("style", ""))
        own = (
            _declarations(tinycss2.parse_blocks_contents(inline))
            if _PROPERTIES.search(inline)
            else ()
        )
        # The sort is stable, so what is important comes last and wins.
        ordered = sorted([*_by_class(tag), *matched.get(id(tag), ()), *own], key=lambda d: d[2])
        variables[id(tag)] = known = _variables(ordered, variables.get(id(tag.parent), {}))
        styles[id(tag)] = style = {
            name: _resolved(value, known) for name, value, _ in ordered if name[:2] != "--"
        }
        is_hidden = style.get("display") == "none" and _ON_SOME_SCREENS not in style
        is_blank = style.get("visibility") in ("hidden", "collapse") and not is_hidden
        if is_blank and tag.name in ("td", "th"):  # It keeps the other cells in their columns.
            tag[UNSEEN] = ""
        elif is_hidden or is_blank:
            tag.attrs.setdefault("hidden", "")
            if opening.intersection(tag.get_attribute_list("class")):
                tag[OPENS] = ""
        if tag.name in ("li", "td") and (mark := _MARKS.get(style.get("content", "").strip('" '))):
            marked.append((tag, mark))
        font = str(style.get("font-family") or tag.get("face") or "")
        # A list pasted from Word may carry the font of its bullets.
        if not font and id(tag.parent) in fonts and len(tag.get_text().strip()) <= _LONGEST_MARK:
            font = fonts[id(tag.parent)]
        if font and is_symbol_font(font := font.partition(",")[0]):
            fonts[id(tag)] = font
            for text in tag.find_all(string=True, recursive=False):
                text.replace_with(type(text)(as_drawn(text, font)))
        if "line-through" in style.get("text-decoration", "") or tag.name in ("s", "del", "strike"):
            tag[STRUCK] = ""
        elif style and tag.name in ("span", "font", "small", "a", "b", "i", "em", "strong"):
            tag.name = _shift(tag, style) or tag.name
    if with_colours:
        blank_unseen(tags, styles)
    if any(mark == "✗" for _, mark in marked):  # Ticks alone are bullets.
        for tag, mark in marked:
            tag.insert(0, f"{mark} ")


def marking_rules(sheet: str) -> str:
    """The rules of a style sheet that strike text out, raise or lower it, or undo that."""
    kept = []
    for selectors, declarations in _rules(tinycss2.parse_stylesheet(sheet), is_certain=True):
        if written := ";".join(
            f"{name}:{value}{'!important' * is_important}"
            for name, value, is_important in declarations
            if name == "text-decoration"
            or name in _LIFTS
            or (name[:2] == "--" and value in _MARKING)
        ):
            kept.append(f"{selectors} {{ {written} }}")
    return " ".join(kept)


def _variables(declarations: Iterable[_Declaration], inherited: dict[str, str]) -> dict[str, str]:
    own = {name: value for name, value, _ in declarations if name.startswith("--")}
    return inherited | own if own else inherited


def _resolved(value: str, variables: dict[str, str]) -> str:
    """A variable that is not known is left as written, and so matches nothing."""
    for _ in range(_DEEPEST_VARIABLE if "var(" in value else 0):
        value = _VARIABLE.sub(lambda use: variables.get(use[1]) or use[2] or use[0], value, count=1)
    return value


def _shift(tag: Tag, style: dict[str, str]) -> str | None:
    if style.get("vertical-align") in _SHIFTS:
        return _SHIFTS[style["vertical-align"]]
    # Layouts nudge all sorts of things, so only a few characters just after a digit count.
    is_lifted = any(lift.fullmatch(style.get(name, "")) for name, lift in _LIFTS.items())
    is_short = is_lifted and 0 < len(tag.get_text().rstrip()) <= _LONGEST_MARK
    return "sup" if is_short and follows_digit(tag, touching=True) else None


def _by_class(tag: Tag) -> Iterator[_Declaration]:
    classes = tag.get_attribute_list("class")
    if any(map(_STRUCK_CLASS.fullmatch, classes)):
        yield "text-decoration", "line-through", False
    if _RAISED_CLASSES.intersection(classes):
        yield "vertical-align", "top", False
    if any(map(_CROSSED_CLASS.fullmatch, classes)) and not tag.find(["i", "svg", "img", "input"]):
        yield "content", "✗", False
    if "invisible" in classes and not any(name.endswith(":visible") for name in classes):
        yield "visibility", "hidden", False
    if _HIDDEN_CLASSES.intersection(classes):
        yield "display", "none", False
    if any(map(_RESPONSIVE_CLASS.fullmatch, classes)):
        yield _ON_SOME_SCREENS, "", False


def _matched(sheets: str, page: BeautifulSoup, tags: list[Tag]) -> dict[int, list[_Declaration]]:
    """The declarations for each element by its `id()`, the strongest last."""
    # The selector library walks an ElementTree.
    elements = {id(page): Element("page")}
    for tag in tags:
        attributes = {name: " ".join(tag.get_attribute_list(name)) for name in tag.attrs}
        elements[id(tag)] = SubElement(elements[id(tag.parent)], tag.name, attributes)
    matcher = _matcher(sheets)
    wrappers = cssselect2.ElementWrapper.from_html_root(elements[id(page)]).iter_subtree()
    return {
        id(tag): [
            each
            for *_, declarations in matcher.match(wrapper)
            for each in declarations
            # Pages hide their body until a script has run.
            if tag.name not in ("html", "body") or each[0].startswith(("color", "background", "--"))
        ]
        for tag, wrapper in zip([page, *tags], wrappers, strict=True)
    }


@lru_cache(maxsize=4)  # The pages of a site share their styles.
def _matcher(sheets: str) -> Any:
    matcher = cssselect2.Matcher()
    rules = tinycss2.parse_stylesheet(re.sub("<!--|-->", "", sheets))
    for selectors, declarations in _rules(rules, is_certain=True):
        with suppress(cssselect2.SelectorError):  # A browser skips such a rule too.
            for selector in cssselect2.compile_selector_list(selectors):
                if selector.pseudo_element in (None, "before"):
                    is_before = bool(selector.pseudo_element)
                    kept = [each for each in declarations if (each[0] == "content") == is_before]
                    matcher.add_selector(selector, kept)
    return matcher


def _rules(
    rules: Iterable[Any], *, is_certain: bool, parent: str = ""
) -> Iterator[tuple[str, list[_Declaration]]]:
    """`is_certain` unless the rules are only for some sizes of screen."""
    for rule in rules:
        selectors, always = parent, True
        if rule.type == "qualified-rule":
            selectors = _within(parent, rule.prelude)
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports"):
            query = tinycss2.serialize(rule.prelude).strip().lower()
            always = rule.lower_at_keyword != "media" or bool(_FOR_EVERY_SCREEN.fullmatch(query))
            if not rule.content or query in ("print", "only print"):
                continue
        else:
            continue
        inner = tinycss2.parse_blocks_contents(rule.content)
        found = list(_declarations(inner))
        if not (is_certain and always):
            shown = any(name == "display" and value != "none" for name, value, _ in found)
            found = [
                (name, value, is_important)
                for name, value, is_important in found
                if "line-through" in value or (name[:2] == "--" and value not in ("none", "hidden"))
            ]
            found += [(_ON_SOME_SCREENS, "", False)] * shown
        if found and selectors:
            yield selectors, found
        if len(selectors) < _LONGEST_PARENT:
            yield from _rules(inner, is_certain=is_certain and always, parent=selectors)


def _within(parent: str, prelude: list[Any]) -> str:
    """The selectors of a nested rule, as they would be written outside it."""
    if not parent:
        return str(tinycss2.serialize(prelude))
    parts = (list(part) for is_comma, part in groupby(prelude, lambda t: t == ",") if not is_comma)
    written = (tinycss2.serialize(part) for part in parts)
    nested = ",".join(each if "&" in each else f"& {each}" for each in written)
    return nested.replace("&", f":is({parent})")


def _declarations(contents: Iterable[Any]) -> Iterator[_Declaration]:
    for found in contents:
        if found.type == "declaration" and _PROPERTIES.fullmatch(found.name):
            value = tinycss2.serialize(found.value).strip().lower()
            name = found.lower_name.removesuffix("-line")
            if name == "font":  # The families come after the size.
                yield "font-size", "medium", found.important
                name, value = "font-family", re.sub(r"^.*?\d(?:p[tx]|r?em|%)\S* ", "", value)
            yield name, value, found.important

"""Text that stands in a page only until a script replaces it, and so is never said."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from soupsieve import SelectorSyntaxError

from voicerag.bundled import install_hint
from voicerag.documents.html.text import BLOCKS, HEADINGS, NEVER_READ, text_of

NEEDS_SCRIPTS = (
    "text that only scripts fill in was left out (scripts are not run); write that text in a "
    f"document, or install Chromium, {install_hint('browser')} and import the site"
)
SAVED_BY_BROWSER = "saved from url="
"""Chromium's comment on a page that it saved after the scripts had run."""

_FINDS = (
    r"(?:getElementBy(Id)|getElementsBy(Class)Name|querySelector(?:All)?|\$|jQuery)"
    r"""\(\s*["'`]([^"'`]+)["'`]\s*\)(?:\[0\])?"""
)
_WRITES = r"\s*\??\.(?:(?:textContent|innerText|innerHTML)\s*=(?!=)|(?:text|html)\((?!\s*\)))"
_LOOKUP = re.compile(
    rf"(?:(?<![\w$])([\w$]+)\s*=\s*(?:document\.)?)?{_FINDS}"
    rf"(?:({_WRITES})|\.forEach\(\W*(?:function\W*)?(\w+))?"
)
_HANDLER = re.compile(r"""["'.](?:on)?(?:click|submit|change|input|key\w+)\b[^{};\n]{0,60}\{""")
_VARIABLE = re.compile(r"(?P<markup><title>[^<]*|<[^<>]*>)|\{\{[^{}<>%]*\}\}", re.IGNORECASE)
_BOUND = "[x-text], [x-html], [v-text], [v-html], [ng-bind], [data-bind*=text]"
_TARGETS = re.compile(
    r"data-(?:[\w-]*count(?:er)?(?:-?to|-?end)?|to(?:-value)?|target|end|stop|number)"
)
_NUMBER = re.compile(r"\d[\d,.]*")
_NOUGHT = re.compile(r"[$£€]?\s?(?:0|0?0[.:]00|[-–—]{2,}(?::--)?|…|\.\.\.)[+%]?|[$£€]\s?[-–—]")
_WAITING = re.compile(
    r"(?:loading|fetching|checking|please wait)(?:[\w ',]{0,40}(?:…|\.\.\.))?", re.I
)
_ASKS_FOR_SCRIPTS = re.compile(r"\b(?:enable|turn on|requires?|needs?) javascript", re.IGNORECASE)
# True for an hour or a day, whoever filled it in.
_OF_THE_MOMENT = re.compile(
    r"\b(?:open|closed) (?:right )?(?:now|today)\b|\bnow closed\W*$"
    r"|\bcurrently (?:open|closed)\b(?! (?:for|to|until))"
    r"|\btoday(?:'s|’s)? hours\b|^today\W+(?:\d|open|closed)",
    re.IGNORECASE,
)
_STATUS_NAME = re.compile(r"status|today|hours|open|clos", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z]|$)")
# More than this was sent by the server, and a script only sorts or refreshes it.
_LONGEST_PLACEHOLDER_WORDS = 30
_FEWEST_WORDS = 8


def with_variables_marked(markup: str) -> str:
    """A page that has scripts fills in its own `{{ price }}`."""
    if "<script" not in markup or "{{" not in markup:
        return markup
    return _VARIABLE.sub(lambda found: found["markup"] or "<span data-unfilled></span>", markup)


def remove_placeholders(page: BeautifulSoup, markup: str) -> bool:
    """Each takes its sentence along. Whether the page lacks text that scripts would give it."""
    scripts = [tag for tag in page.find_all("script") if "json" not in str(tag.get("type"))]
    if not scripts or page.body is None:
        return False
    has_run = SAVED_BY_BROWSER in markup[:1000]
    written = {id(tag) for script in scripts for tag in _written_by(script.get_text(), page)}
    written |= {id(tag) for tag in page.select(_BOUND)}
    is_lacking = not has_run and _is_shell(page.body)
    for tag in page.body.find_all(lambda tag: id(tag) in written or not tag.find()):
        text = " ".join(tag.get_text(" ").split())
        if tag.name in NEVER_READ or len(text.split()) > _LONGEST_PLACEHOLDER_WORDS:
            continue
        is_written, is_named = id(tag) in written, tag.has_attr("id") or tag.has_attr("class")
        block = next((up for up in (tag, *tag.parents) if up.name in BLOCKS), tag)
        if target := _counter_target(tag, text):
            tag.string = target
        elif _is_status(tag, text, block, is_written):
            _remove_sentence(tag, block)
            is_lacking |= not has_run
        elif (
            (is_written and not has_run)
            or tag.has_attr("data-unfilled")
            or _is_nought(tag, text)
            or (_WAITING.fullmatch(text) and (is_named or text[-1] in ".…"))
        ) and not _is_aside(tag, block):
            is_lacking |= not tag.find_parent(["header", "footer", "nav", "form", *NEVER_READ])
            _remove_sentence(tag, block)
    return is_lacking


def _written_by(script: str, page: BeautifulSoup) -> Iterator[Tag]:
    """The elements whose text a script sets, unless it waits for the visitor to act."""
    while handler := _HANDLER.search(script):
        depth, end = 1, len(script)
        for brace in re.compile("[{}]").finditer(script, handler.end()):
            if not (depth := depth + (1 if brace[0] == "{" else -1)):
                end = brace.end()
                break
        script = script[: handler.start()] + script[end:]
    for name, by_id, by_class, selector, writes, each in _LOOKUP.findall(script):
        if writes or (
            (each or name) and re.search(rf"\b{re.escape(each or name)}{_WRITES}", script)
        ):
            with suppress(SelectorSyntaxError, NotImplementedError):  # jQuery has its own.
                yield from page.select(
                    f'[id="{selector}"]' if by_id else "." * bool(by_class) + selector
                )


def _is_shell(body: Tag) -> bool:
    words = " ".join(text_of(body.main or body).split())
    if len(words.split()) > _LONGEST_PLACEHOLDER_WORDS:
        return False
    has_hole = body.select_one(":is(#root, #app, #__next, #__nuxt, app-root):empty")
    is_bare = len(words.split()) < _FEWEST_WORDS and not body.find(
        ["p", "li", "td", "img", "iframe"]
    )
    return bool(has_hole or is_bare or _ASKS_FOR_SCRIPTS.search(body.get_text(" ")))


def _counter_target(tag: Tag, text: str) -> str:
    """A number that counts up from nought names where it will stop."""
    is_counter = re.search("count", str(tag.get("class")), re.IGNORECASE)
    if not (re.fullmatch(r"0[+%]?", text) or (is_counter and (not text or text.isdigit()))):
        return ""
    values = (str(value) for name, value in tag.attrs.items() if _TARGETS.fullmatch(name))
    return next(
        (value + text.lstrip("0123456789") for value in values if _NUMBER.fullmatch(value)), ""
    )


def _is_status(tag: Tag, text: str, block: Tag, is_written: bool) -> bool:
    """As a widget says "closed today". A notice that someone typed has no element for the word."""
    names = f"{tag.get('id', '')} {tag.get('class', '')}".strip()
    is_word = bool(names) and text.lower() in ("open", "closed")
    is_widget = (
        is_written or is_word or (len(text.split()) < _FEWEST_WORDS and _STATUS_NAME.search(names))
    )
    return bool(text and is_widget and _OF_THE_MOMENT.search(" ".join(text_of(block).split())))


def _is_nought(tag: Tag, text: str) -> bool:
    """A table or a price list may mean its nought, but gives it no `id`."""
    is_live = tag.has_attr("id") or re.search("count|odometer|js-", str(tag.get("class")))
    return bool(is_live and _NOUGHT.fullmatch(text))


def _is_aside(tag: Tag, block: Tag) -> bool:
    """A form, its messages and the year of a copyright tell a caller nothing."""
    if tag.name in HEADINGS or tag.find("form"):
        return True
    if tag is not block and re.search(r"©|copyright", block.get_text(), re.IGNORECASE):
        return True
    is_message = tag.name == "button" or tag.has_attr("hidden") or tag.has_attr("aria-live")
    return is_message and not tag.get_text(strip=True)


def _remove_sentence(tag: Tag, block: Tag) -> None:
    tag.clear()
    for nodes, is_after in ((tag.previous_elements, False), (tag.next_elements, True)):
        inside = takewhile(lambda node: any(up is block for up in node.parents), nodes)
        for node in list(inside):
            if isinstance(node, Tag) and node.name in (*BLOCKS, "br"):
                break
            if type(node) is NavigableString:
                *parts, last = _SENTENCE_END.split(node)
                kept = " ".join([*parts[1:], last] if is_after else parts) if parts else ""
                node.replace_with(f"{kept} ")
                if parts:
                    break

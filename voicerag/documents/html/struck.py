"""Takes out struck-out text, which is an old price or rule, with what only made sense beside it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from bs4 import Tag
from bs4.element import NavigableString

from voicerag.documents.html.text import HEADINGS, hide
from voicerag.documents.passes.tables import is_withdrawn_entry

_WAS = re.compile(r"(^|[.,;:!] |\()\s*(?:was|formerly|previously):?\s*$", re.IGNORECASE)


def strike(tag: Tag) -> None:
    """A name that is wholly struck out takes its row or its section along."""
    holder = tag if tag.name in ("td", "th", "dt", *HEADINGS) else tag.parent
    text = tag.get_text(strip=True)
    is_name = any(map(str.isalpha, text)) and not re.search(r"[$£€]|\d[:.]\d", text)
    if holder and holder.name in ("td", "th", *HEADINGS) and is_name and _is_all_of(holder, text):
        if holder.name in HEADINGS:
            _hide_section(holder)
        elif holder.parent and holder.parent.find() is holder:
            for cell in holder.find_next_siblings():
                cell.clear()
    if holder and holder.name == "dt" and is_name and _is_all_of(holder, text):
        for entry in takewhile(lambda entry: entry.name == "dd", _tags_after(holder)):
            hide(entry)
    rest = tag.next_sibling
    is_line = not tag.previous_sibling and type(rest) is NavigableString and not rest.next_sibling
    if rest and is_line and is_withdrawn_entry(text, str(rest)):
        rest.replace_with("")
    _drop_was(tag)
    if tag.name in ("td", "th", "dt", "dd"):  # An empty cell keeps the others in their columns.
        tag.clear()
    else:
        hide(tag)


def _is_all_of(holder: Tag, text: str) -> bool:
    return len(holder.contents) <= 3 and holder.get_text(strip=True) == text


def _tags_after(tag: Tag) -> Iterator[Tag]:
    return (node for node in tag.next_siblings if isinstance(node, Tag))


def _hide_section(heading: Tag) -> None:
    for tag in _tags_after(heading):
        if (tag.name in HEADINGS and tag.name <= heading.name) or tag.find(heading.name):
            return
        hide(tag)


def _drop_was(tag: Tag) -> None:
    """Else "Was $6, now $8" would be said as "Was, now $8"."""
    before, after = tag.previous_sibling, tag.next_sibling
    if type(before) is not NavigableString or not (was := _WAS.search(before)):
        return
    rest = after.lstrip(" ,;") if type(after) is NavigableString else ""
    is_bracketed = was[1] == "(" and rest.startswith(")")
    opening = before[: was.start()]
    before.replace_with(opening.rstrip() if is_bracketed else opening + was[1])
    if type(after) is NavigableString:
        after.replace_with(rest[is_bracketed:])

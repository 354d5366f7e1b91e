"""Form controls and icons that state something, as the text that they stand for."""

import re
from itertools import islice
from typing import cast

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from voicerag.documents.html.text import BLOCKS, HEADINGS, hide, names_of
from voicerag.documents.marks import TICKED, UNTICKED

_BOX_ROLES = ("checkbox", "radio", "switch")
_SWITCH_NAME = re.compile(
    r"accordion|collaps|toggle|(?<![a-z])tabs?(?![a-z])|nav|menu|filter", re.I
)
_ICON_SET = r"(?:fa|bi|icon|glyphicon|mdi|lucide|feather|ti|ri|la|dashicons|e-fa[sr]|material)-"
_FRAME = r"(?:-(?:circle|square|lg|o|fill|alt|line|outline|bold))*"
_ICONS = [
    (re.compile(_ICON_SET + name), mark)
    for name, mark in (
        (r"(?:square(?:-o)?|unchecked|check-?box-(?:outline-)?blank.*)", UNTICKED),
        (rf"(?:circle-|square-)?(?:check(?:2|mark|-box)?|tick|ok|done|yes){_FRAME}", "✓"),
        (rf"(?:circle-|square-)?(?:times|x|xmark|close|cross|remove|cancel|ban|no){_FRAME}", "✗"),
    )
]
_ICON_LABELS = {"yes": "✓", "included": "✓", "available": "✓"} | dict.fromkeys(
    ("no", "not included", "not available"), "✗"
)
_OWN_PLACES = ("td", "th", "dd", "li", "body")
_LEVELS_TO_LABEL = 4
_MOST_TEXTS_IN_LABEL = 3


def write_out_controls(page: BeautifulSoup) -> None:
    """A form that a visitor sends holds that visitor's choices, and states nothing."""
    labels = {str(label["for"]): label for label in page.select("[for]") if label["for"]}
    forms = {id(form): _is_sent(form) for form in page.find_all("form")}
    icons: list[tuple[Tag, str]] = []
    for tag in page.find_all():
        if tag.name in ("input", "select", "textarea") or tag.get("role") in _BOX_ROLES:
            label = labels.get(str(tag.get("id"))) or tag.find_parent("label") or _label_after(tag)
            form = tag.find_parent("form")
            is_fixed = tag.has_attr("disabled") or tag.has_attr("readonly")
            is_asked = form is not None and forms[id(form)] and not is_fixed
            if tag.get("type") in ("checkbox", "radio") or tag.get("role") in _BOX_ROLES:
                is_written = _box(tag, label, is_asked=is_asked)
            else:
                is_labelled = label is not None or _words(tag.previous_sibling).endswith(":")
                is_written = (is_fixed or (is_labelled and not is_asked)) and _field(tag)
            if is_written and label is not None and label.name == "label":
                label.name = "span"
            if is_written and form is not None:
                form["role"] = "none"  # So that it is kept.
        elif tag.name in ("i", "span", "svg", "img") and (mark := _icon(tag)):
            icons.append((tag, mark))
    # Outside lists and tables, a cross with no tick to answer it closes a notice.
    are_compared = len({mark for _, mark in icons}) > 1
    for tag, mark in icons:
        is_listed = any(
            up.name in ("li", "td", "dd") for up in islice(tag.parents, _LEVELS_TO_LABEL)
        )
        before = _words(tag.previous_sibling)
        is_value = before.endswith(":") and not _words(tag.next_sibling)
        if is_listed or is_value or (are_compared and not before):
            tag.clear()
            _put(mark, tag)
        elif any(name.endswith("-ban") for name in names_of(tag)):  # This one closes nothing.
            _put("🚫", tag)


def _words(node: PageElement | None) -> str:
    return node.get_text().strip() if node is not None else ""


def _is_sent(form: Tag) -> bool:
    return any(
        control.get("type", "submit" if control.name == "button" else "") in ("submit", "image")
        for control in form.find_all(["button", "input"])
    )


def _label_after(control: Tag) -> Tag | None:
    following = control.next_sibling
    if type(following) is NavigableString and following.isspace():
        following = following.next_sibling
    return following if isinstance(following, Tag) and following.name == "label" else None


def _box(box: Tag, label: Tag | None, *, is_asked: bool) -> bool:
    """Whether it was written out as a mark."""
    is_named = _SWITCH_NAME.search(" ".join(names_of(box) + (names_of(label) if label else [])))
    is_unseen = box.has_attr("hidden")
    if label and (is_named or is_unseen or label.get_text().rstrip().endswith("?")):
        # Without scripts, a box that nobody sees opens the answer after its label.
        body = label.find_next_sibling()
        if body and body.name in BLOCKS and body.name not in HEADINGS and not body.input:
            if label.name == "label" and not is_asked:
                label.name, label.attrs = "summary", {}
            return False
    if label and (is_named or label.name == "template"):
        return False
    is_beside_words = type(box.next_sibling) is NavigableString and _words(box.next_sibling)
    if not label and (is_named or is_unseen) and not is_beside_words:
        return False
    if is_asked:
        if not label and type(words := box.next_sibling) is NavigableString:
            words.replace_with("")
        elif box.name != "input" or not label:
            hide(box if box.name != "input" else box.find_next_sibling("span") or box)
        return False
    is_ticked = box.has_attr("checked") or box.get("aria-checked") == "true"
    _put(TICKED if is_ticked else UNTICKED, box, label)
    return True


def _field(field: Tag) -> bool:
    """Whether it was written out as its value."""
    if field.name == "input":
        is_text = field.get("type") not in ("hidden", "password", "submit", "button", "reset")
        value = str(field.get("value", "")) * is_text
    else:
        shown = field.find("option", selected=True) if field.name == "select" else field
        value = shown.get_text() if shown else ""
    if value.strip():
        field.name, field.string = "span", f" {value} "
    return bool(value.strip())


def _icon(tag: Tag) -> str | None:
    """A tick or a cross, which may be all that says whether a thing is offered."""
    names = list(tag.get_attribute_list("class"))
    if any(name.startswith("material-") for name in names):
        names = [f"material-{tag.get_text(strip=True).replace('_', '-')}"]
    elif tag.name != "svg" and tag.string and tag.string.strip():
        return None
    marks = (mark for name in names for icon, mark in _ICONS if icon.fullmatch(name))
    said = str(tag.get("alt") or tag.get("aria-label") or "").lower()
    mark = next(marks, None) or _ICON_LABELS.get(said)
    if not mark or (tag.name != "svg" and tag.find()):
        return None
    around = {parent.name for parent in islice(tag.parents, _LEVELS_TO_LABEL)}
    return mark if not around & {"a", "button", "summary"} else None


def _put(mark: str, tag: Tag, label: Tag | None = None) -> None:
    """A mark that a layout sets in a block of its own goes to the words beside it."""
    tag.name, tag.attrs = "span", {}
    is_apart = False
    for parent in islice(tag.parents, _LEVELS_TO_LABEL):
        texts = (text for text in parent.strings if text.strip())
        if words := list(islice(texts, _MOST_TEXTS_IN_LABEL + 1)):
            is_own = len(words) <= _MOST_TEXTS_IN_LABEL and parent.name != "body"
            if is_apart and (label or is_own):
                first = next(iter(label.strings), words[0]) if label else words[0]
                cast(NavigableString, first).replace_with(f"{mark} {first}")
                return
            break
        if parent.name in _OWN_PLACES:
            break
        is_apart = is_apart or parent.name in BLOCKS
    tag.insert(0, f" {mark} ")

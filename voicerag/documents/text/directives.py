"""What site generators add to Markdown, rewritten as plain Markdown and HTML."""

import re
from collections.abc import Iterator

from voicerag.documents.text.templates import (
    CARD_END,
    card_start,
    is_button,
    readable_attributes,
    titled,
)

_DIRECTIVE = re.compile(
    r"\s*+(?P<fence>:{2,}+) ?(?P<name>[\w-]*+)(?:\[(?P<label>.*)\])?\s*+(?P<rest>.*)"
)
_ADMONITION = re.compile(
    r'(?P<indent> *+)(?:(?:!!!|\?\?\?\+?) [\w -]*+|===\+? (?="))(?:"(.*)")?\s*'
)
_MARKERS = re.compile(
    r"""^import\ .*['"];?$ | ^export\ (?:const|default)\ .*       # MDX
    | \{:[^{}\n]*+\} | (?<=[\s)])\{\ ?[.\#][A-Za-z][^{}\n]*+\}      # attribute lists
    | (?<=\))\{\ ?\w+=[^{}\n]*+\}
    | (?<=>\ )\[![A-Za-z]+\][+-]?                                  # alerts in quotations
    | ^\[\[?_?(?:TOC|toc)_?\]\]?$ | ^--8<--.*
    | (?<![\w:]):[a-z][a-z_-]++:(?![\w:])                          # icons
    """,
    re.MULTILINE | re.VERBOSE,
)
_KRAMDOWN_CONTENTS = re.compile(r"^(?:[-*]|1\.) .*\n\{:\s?toc\}", re.MULTILINE)
_TEXT_DIRECTIVE = re.compile(r"(?<![\w:]):[a-z][\w-]*+\[([^\[\]\n]*+)\](?:\{[^{}\n]*+\})?")
_ADMONITION_INDENT = 4
_LISTS = {"steps": "ol", "step": "li"}


def without_directives(text: str) -> str:
    lines = _containers(list(_admonitions(text.split("\n"))))
    text = _KRAMDOWN_CONTENTS.sub("", "\n".join(lines))
    return _TEXT_DIRECTIVE.sub(r"\1", _MARKERS.sub("", text))


def _admonitions(lines: list[str]) -> Iterator[str]:
    """MkDocs: a line such as `!!! note "Title"`, and what is indented under it."""
    margins: list[int] = []
    for line in lines:
        line = line.expandtabs(_ADMONITION_INDENT) if margins else line
        while margins and line[: margins[-1]].strip():
            margins.pop()
            yield CARD_END
        if opening := _ADMONITION.fullmatch(line):
            margins.append(len(opening["indent"]) + _ADMONITION_INDENT)
            yield card_start(opening[2] or "")
        else:
            yield line[margins[-1] :] if margins else line


def _containers(lines: list[str]) -> Iterator[str]:
    """`:::name[Title]{attributes}` or `::: name Title`, up to a line of colons."""
    endings: list[str] = []
    for line in lines:
        if not (found := _DIRECTIVE.fullmatch(line)):
            yield line
        elif not found["name"] and not found["rest"]:
            yield endings.pop() if endings else ""
        else:
            start, end = _container(found["name"], found["label"], found["rest"])
            is_leaf = len(found["fence"]) == 2
            yield start + end if is_leaf else start
            endings += [] if is_leaf else [end]


def _container(name: str, label: str | None, rest: str) -> tuple[str, str]:
    title, texts = readable_attributes(rest)
    title = label or title or ("" if "{" in rest else rest)
    if is_button(name):
        return "", ""
    if tag := _LISTS.get(name):
        return f"\n<{tag}>{titled(title)}{texts}\n", f"\n</{tag}>\n"
    return f"{card_start(title)}{texts}\n", CARD_END

"""Footnotes, ticks, and raised, lowered or struck-out text, as dialects of Markdown type them."""

import re

from voicerag.documents.passes.tables import is_withdrawn_entry

_RULES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r":(?:(?:white|heavy)_check_mark|ballot_box_with_check|material-check):", "✓"),
        (r"(?<!\w):(?:x|heavy_multiplication_x|no_entry(?:_sign)?|material-close):", "✗"),
        (r"\^\[([^\[\]\n]+)\](?!\()", r" (\1)"),
        (r"(?<=[^\s^])\^([\w.,+-]{1,12})\^", r"<sup>\1</sup>"),
        (r"(?<=[A-Za-z])~(\d{1,2})~(?!~)", r"<sub>\1</sub>"),
        # One tilde also means "about", but then none closes it.
        (r"(?<![^\s(>*|])~(?=[^\s~])([^~\n|]{1,200})(?<=[^\s(/–-])~(?![\w~$£€])", r"<s>\1</s>"),
    )
]
_NOTE = re.compile(r"^ *\[\^([\w-]+)\]: *", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^([\w-]+)\]")
_FIRST_NOTE = 500
_STRUCK_LABEL = re.compile(r"^(?:[-*•] )?~~([^~\n]{1,200})~~(.+)\n?", re.MULTILINE)
_STRUCK = re.compile(r"(?<!~)~~(?!~)(?:[^~\n<]|</?(?:b|i|em|strong)>){1,500}~~(?!~)")


def with_typed_marks(markdown: str) -> str:
    """As the HTML that they stand for."""
    names = _NOTE.findall(markdown)
    marks = {name: f"&#91;{_FIRST_NOTE + at}]" for at, name in enumerate(names)}
    markdown = _NOTE.sub(lambda note: f"\n{marks[note[1]]} ", markdown)
    markdown = _NOTE_MARK.sub(lambda mark: marks.get(mark[1], "<sup>¶</sup>"), markdown)
    for pattern, replacement in _RULES:
        markdown = pattern.sub(replacement, markdown)
    return markdown


def without_struck(text: str) -> str:
    """Between double tildes, even where a space or a sign keeps Markdown from seeing them."""
    text = _STRUCK_LABEL.sub(lambda line: line[0] * (not is_withdrawn_entry(*line.groups())), text)
    # With a space inside both ends, a whole line is an ornamented title.
    return _STRUCK.sub(lambda found: found[0].strip("~ ") * _is_title(found), text)


def _is_title(found: re.Match[str]) -> bool:
    around = (
        found.string[found.start() - 1 : found.start()]
        + found.string[found.end() : found.end() + 1]
    )
    return not around.strip("\n") and found[0].startswith("~~ ") and found[0].endswith(" ~~")

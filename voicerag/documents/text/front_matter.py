"""The settings that a site generator keeps at the top of a page."""

import re

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=(?:# .*\n)*[\w-]+\s?[:=]|\1)(?s:(.*?))^(?:\1|\.\.\.)[ \t]*$\n?",
    re.MULTILINE,
)
_TITLE = re.compile(r"""^title\s?[:=]\s*(?:[>|]-?\s+)?(["']?)(.+?)\1[ \t]*$""", re.I | re.MULTILINE)


def split_front_matter(text: str) -> tuple[str, str]:
    """The title that the front matter gives, if any, and the text after it."""
    if not (matter := _FRONT_MATTER.match(text)):
        return "", text
    title = _TITLE.search(matter[2])
    return title[2] if title else "", text[matter.end() :]

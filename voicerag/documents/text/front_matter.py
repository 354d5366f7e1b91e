"""The settings that a site generator keeps at the top of a page."""

import re

from voicerag.documents.provenance import Provenance, iso_date

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=(?:# .*\n)*[\w-]+\s?[:=]|\1)(?s:(.*?))^(?:\1|\.\.\.)[ \t]*$\n?",
    re.MULTILINE,
)
_TITLE = re.compile(r"""^title\s?[:=]\s*(?:[>|]-?\s+)?(["']?)(.+?)\1[ \t]*$""", re.I | re.MULTILINE)
_DATE = re.compile(r"""^(?:date|publishdate|pubdate)\s?[:=]\s*["']?(.+)""", re.I | re.MULTILINE)
_POST = re.compile(r"""^(?:layout|type)\s?[:=]\s*["']?post\b""", re.MULTILINE)


def front_provenance(text: str) -> Provenance:
    matter = found[2] if (found := _FRONT_MATTER.match(text)) else ""
    day = _DATE.search(matter)
    return Provenance(iso_date(day[1]) if day else None, is_post=bool(_POST.search(matter)))


def split_front_matter(text: str) -> tuple[str, str]:
    """The title that the front matter gives, if any, and the text after it."""
    if not (matter := _FRONT_MATTER.match(text)):
        return "", text
    title = _TITLE.search(matter[2])
    return title[2] if title else "", text[matter.end() :]

"""Pages that answer 200 and are no page of the site: errors, maintenance notices and challenges."""

import re
from collections.abc import Sequence

from voicerag.documents.document import Block, Heading, text_of
from voicerag.operations.site_import.fetching import Failed, Missed

_LONGEST_ERROR_WORDS = 100
# The stock phrases of servers and site builders. A pool that is "closed for maintenance" is news.
_FAULT = re.compile(
    r"\b(?:(?:web ?)?site|page|server) (?:is )?(?:currently |temporarily )?"
    r"(?:down|offline|unavailable|under(?:going)? (?:\w+ )?maintenance)"
    r"|service (?:temporarily )?unavailable|unavailable for scheduled maintenance|maintenance mode"
    r"|(?:server|database|application|critical|fatal|unexpected) error|database connection"
    r"|error (?:has )?occurred|something went wrong|try again (?:later|shortly|in a)"
    r"|(?:could not|couldn.t|failed to|unable to) (?:be )?load|bad gateway|too many requests"
    r"|checking your browser|verify(?:ing)? (?:that )?you are (?:a )?human|access denied",
    re.IGNORECASE,
)
_NOT_FOUND = re.compile(r"page (?:was )?not found|404\W+not found|error 404|404 error", re.I)
_TROUBLE = re.compile(r"\b(?:maintenance|error|unavailable|sorry|be back|back soon)\b", re.I)


def as_error(new: Sequence[Block], old: Sequence[Block] = ()) -> Missed | None:
    """Why `new` should not be saved, in the place of `old` if there is one."""
    text, old_text = _text(new), _text(old)
    words, old_words = _words(text), _words(old_text)
    if len(words) > _LONGEST_ERROR_WORDS:
        return None
    for phrases, kind in ((_NOT_FOUND, Missed), (_FAULT, Failed)):
        if (found := phrases.search(text)) and not phrases.search(old_text):
            return kind(f'it seems to be an error page, which says "{found[0]}"')
    if not is_rewritten(new, old):
        return None
    is_another_page = _title(new) != _title(old)
    has_figures = any(map(str.isdigit, text))
    has_shrunk = 5 * len(words) < len(old_words)
    signs = is_another_page + (has_shrunk or not has_figures) + bool(_TROUBLE.search(text))
    if signs >= 2 or (has_shrunk and not has_figures):
        return Failed("a short notice has replaced its text (if that is right, delete its file)")
    return None


def is_rewritten(new: Sequence[Block], old: Sequence[Block]) -> bool:
    """Whether most of the old words beneath the title are gone."""
    before = set(_words(_text(old[bool(_title(old)) :])))
    return 2 * len(before & set(_words(_text(new)))) < len(before)


def _title(blocks: Sequence[Block]) -> str:
    return blocks[0].text if blocks and isinstance(blocks[0], Heading) else ""


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _text(blocks: Sequence[Block]) -> str:
    return "\n".join(map(text_of, blocks))

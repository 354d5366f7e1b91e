"""Whether a saved settings file has lost its end, as after a full disk or a broken copy.

TOML has no closing mark, so such a file may still parse. It can even equal one whose last lines
were deleted on purpose, and then what is lost decides.
"""

import re
from difflib import SequenceMatcher

from voicerag.settings import Settings

_TABLE = re.compile(r"\[\[?\s*\w+\s*\]")


def seems_cut_off(good_text: str, text: str, good: Settings, saved: Settings) -> bool:
    """A file that ends in a line of its own, even a comment, was saved to its end."""
    before, after = _lines(good_text), _lines(text)
    if not after:
        return True
    _, start, _, new_start, _ = SequenceMatcher(None, before, after).get_opcodes()[-1]
    lost, ending = before[start:], after[new_start:]
    if ending:
        is_unended = good_text.endswith("\n") and not text.endswith("\n")
        is_part = len(ending) == 1 and lost != ending and "".join(lost[:1]).startswith(ending[0])
        return is_part and (is_unended or (len(lost) > 1 and _matters(lost, good, saved)))
    return _matters(lost, good, saved)


def is_taught_into(cut: Settings, saved: Settings, good: Settings) -> bool:
    """Teaching an answer saves a cut-off file again, and brings back none of what it lost."""
    added = set(saved.answers) - {*cut.answers, *good.answers}
    return bool(added) and saved.model_copy(update={"answers": cut.answers}) == cut


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _matters(lost: list[str], good: Settings, saved: Settings) -> bool:
    """One table or entry may go, unless it protects callers or keeps something from them."""
    lost = [line for line in lost if not line.startswith("#")]
    parts = sum(at == 0 or bool(_TABLE.match(line)) for at, line in enumerate(lost))
    refusals = {answer for answer in good.answers if answer.refuse}
    return parts > 1 or (
        parts == 1
        and (
            not saved.model_fields_set
            or (saved.safety, saved.documents) != (good.safety, good.documents)
            or not refusals <= set(saved.answers)
        )
    )

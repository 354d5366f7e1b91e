"""Taking up a settings file that is saved while the assistant runs, unless it has lost its end.

TOML has no closing mark, so after a full disk or a broken copy a file may still parse. It can even
equal one whose last lines were deleted on purpose, and then what is lost decides.
"""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from voicerag.errors import VoiceragError
from voicerag.settings import NEED_A_RESTART, Settings
from voicerag.settings.load import parse_settings, read_settings_text

_TABLE = re.compile(r"\[\[?\s*\w+\s*\]")

log = logging.getLogger(__name__)


class SavedSettings:
    def __init__(self, path: Path, in_force: Settings) -> None:
        self._path, self._in_force = path, in_force
        self._at_start, self._good_text = in_force, ""
        self._cut: Settings | None = None
        with suppress(VoiceragError):
            self._good_text = read_settings_text(path)
            self._at_start = parse_settings(self._good_text, path)

    def apply(self, put_in_service: Callable[[Settings], None]) -> str:
        """Raises if the file is not taken. Returns a notice of any part that must wait."""
        text, good = read_settings_text(self._path), self._in_force
        saved = parse_settings(text, self._path)
        if (changed := good.replaced_by(saved)) != good:
            is_still_cut = self._cut is not None and _is_taught_into(self._cut, saved, good)
            if is_still_cut or _seems_cut_off(self._good_text, text, good, saved):
                self._cut = saved
                raise VoiceragError(
                    f"{self._path} is empty or has lost its end. Restore it; or if you meant that, "
                    'add a last line such as "# end" and save it again.'
                )
            put_in_service(changed)
            log.info("Reloaded %s.", self._path)
        self._in_force, self._good_text, self._cut = changed, text, None
        start = self._at_start
        waiting = [f"[{n}]" for n in NEED_A_RESTART if getattr(start, n) != getattr(saved, n)]
        return f"Restart voicerag for the change to {', '.join(waiting)}." if waiting else ""


def _seems_cut_off(good_text: str, text: str, good: Settings, saved: Settings) -> bool:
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


def _is_taught_into(cut: Settings, saved: Settings, good: Settings) -> bool:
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

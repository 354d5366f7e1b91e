"""A folder that is in service, brought up to date with what has been saved since."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from voicerag.documents.document import ItemList, Table, text_of
from voicerag.documents.exclusion import excluded
from voicerag.documents.folder import Folder, Reading, assemble, read_file
from voicerag.documents.lines import ends_sentence
from voicerag.documents.listing import Stamp
from voicerag.documents.readers import Contents
from voicerag.settings import Settings

# Less than this lost from the end is an edit, as of "$50" to "$5".
_FEWEST_LOST_CHARACTERS = 20


def reread(
    kb: Path,
    folder: Folder,
    before: Mapping[Path, Stamp],
    now: Mapping[Path, Stamp],
    settings: Settings,
) -> Folder:
    """Takes only the changes that both listings show. With none, this is `folder` itself."""
    listed = {*before, *now}
    left_out = frozenset(excluded(kb, listed, settings.documents.exclude))
    wanted = listed - left_out
    readings = {path: reading for path, reading in folder.readings.items() if path in wanted}
    for path, stamp in now.items():
        old = readings.get(path)
        if path in wanted and stamp == before.get(path) and (old is None or old.stamp != stamp):
            readings[path] = _read_again(path, stamp, old.contents if old else None, folder.cache)
    if (readings, left_out, settings.country) == (folder.readings, folder.excluded, folder.country):
        return folder
    return replace(assemble(kb, readings, folder.cache, settings.country), excluded=left_out)


def _read_again(path: Path, stamp: Stamp, old: Contents | None, cache: Path | None) -> Reading:
    new = read_file(path, stamp, cache)
    if old and new.contents and _is_cut_short(old, new.contents):
        new = Reading(stamp, problem="it breaks off in mid-sentence; save it again")
    if new.problem and old:
        problem = f"{new.problem}. The last good version stays in service"
        return replace(new, contents=old, problem=problem)
    return new


def _is_cut_short(old: Contents, new: Contents) -> bool:
    """Text formats have no closing mark, so a broken save shows only as a broken sentence."""
    whole, start = ("\n".join(map(text_of, contents.blocks)) for contents in (old, new))
    lost = whole.removeprefix(start)
    if not whole.startswith(start) or len(lost) < _FEWEST_LOST_CHARACTERS:
        return False
    rest_of_line = lost.partition("\n")[0]
    if isinstance(new.blocks[-1], ItemList | Table) and rest_of_line[:1] in (" ", ","):
        return False  # Items end without a full stop, so this one may only have been shortened.
    return bool(rest_of_line) and not (ends_sentence(start) and rest_of_line[0] == " ")

"""Models in one file, for a machine with no network: a ZIP archive without compression."""

import hashlib
import os
import shutil
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal
from zipfile import BadZipFile, ZipFile, ZipInfo

from voicerag.errors import VoiceragError
from voicerag.models.bundle_index import (
    INDEX,
    VERSION,
    BadBundle,
    BundledFile,
    BundledModel,
    Index,
    read_index,
)
from voicerag.models.catalogue import ROLES, Entry, find_entry, is_earlier_folder
from voicerag.models.integrity import damaged_files, is_sound
from voicerag.models.manifest import Manifest, whole_manifest
from voicerag.models.progress import showing
from voicerag.models.staging import empty_draft, locked, publish, require_room
from voicerag.models.store import cache_folder, damage_error, entry_folder
from voicerag.settings.models import ModelSettings

Outcome = Literal["imported", "present", "earlier", "unknown"]

_CHUNK_BYTES = 1 << 20
# zipfile raises RuntimeError for encryption and for features that it lacks.
_ZIP_ERRORS = (BadZipFile, EOFError, RuntimeError, ValueError, OverflowError, struct.error)


@dataclass
class _Copier:
    total_bytes: int
    done_bytes: int = 0

    def copy(self, chunks: Iterator[bytes], target: IO[bytes]) -> BundledFile:
        digest, before = hashlib.sha256(), self.done_bytes
        for chunk in chunks:
            digest.update(chunk)
            target.write(chunk)
            self.done_bytes += len(chunk)
        return BundledFile(bytes=self.done_bytes - before, sha256=digest.hexdigest())

    def status(self) -> str:
        return f"{self.done_bytes / 1e6:,.0f} of {self.total_bytes / 1e6:,.0f} MB copied"


def export_bundle(folders: Mapping[Entry, Path], path: Path) -> None:
    manifests = {entry: _sound_manifest(entry, folder) for entry, folder in folders.items()}
    copier = _Copier(sum(sum(manifest.sizes.values()) for manifest in manifests.values()))
    with _writing(path) as draft, ZipFile(draft, "w") as archive, showing(copier.status):
        models = []
        for entry, folder in folders.items():
            files = {}
            for name in manifests[entry].sizes:
                member = ZipInfo(f"{folder.name}/{name}")
                with (
                    (folder / name).open("rb") as source,
                    archive.open(member, "w", force_zip64=True) as target,
                ):
                    files[name] = copier.copy(_chunks(source), target)
            models.append(
                BundledModel(name=entry.name, role=entry.role, folder=folder.name, files=files)
            )
        index = Index(version=VERSION, models=models)
        archive.writestr(ZipInfo(INDEX), index.model_dump_json(indent=2))


def import_bundle(path: Path, settings: ModelSettings) -> Iterator[tuple[str, Outcome]]:
    """Each model's name and what became of it. A sound model in the cache is never replaced."""
    with _reading(path):
        archive = ZipFile(path)
    with archive:
        with _reading(path):
            index = read_index(archive, path.stat().st_size)
        for model in index.models:
            yield model.name, _import_model(archive, path, model, settings)


def _import_model(
    archive: ZipFile, path: Path, model: BundledModel, settings: ModelSettings
) -> Outcome:
    # The folder comes from our own catalogue; the bundle's word for it is only compared.
    entry = find_entry(model.role, model.name) if model.role in ROLES else None
    if entry and (folder := entry_folder(entry, settings)).name == model.folder:
        return _unpack(archive, path, model, folder)
    if not is_earlier_folder(model.folder):
        return "unknown"
    _unpack(archive, path, model, cache_folder(settings) / "models" / model.folder)
    return "earlier"


def _unpack(archive: ZipFile, path: Path, model: BundledModel, folder: Path) -> Outcome:
    sizes = {name: file.bytes for name, file in model.files.items()}
    copier = _Copier(sum(sizes.values()))
    with locked(model.name, folder):
        if is_sound(folder, thorough=True):
            return "present"
        draft = empty_draft(folder)
        try:
            require_room(f"Importing {model.name}", copier.total_bytes / 1e6, folder.parent)
            with showing(copier.status):
                for name, listed in model.files.items():
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    with (draft / name).open("xb") as target:
                        found = copier.copy(_member(archive, path, model.member(name)), target)
                    if found != listed:
                        raise _refusal(path, f"the checksum is wrong for {model.member(name)}")
            checksums = {name: file.sha256 for name, file in model.files.items()}
            publish(draft, Manifest(sizes, checksums), folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return "imported"


def _sound_manifest(entry: Entry, folder: Path) -> Manifest:
    manifest = whole_manifest(folder)
    if manifest is None:
        raise VoiceragError(f"{entry.name} is not on this machine yet. Add --fetch to get it.")
    if damaged := damaged_files(folder, manifest, thorough=True):
        raise damage_error(entry, folder, damaged)
    return manifest


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(_CHUNK_BYTES), b"")


def _member(archive: ZipFile, path: Path, name: str) -> Iterator[bytes]:
    """Errors in reading are the bundle's; those in writing a chunk are not raised in here."""
    with _reading(path), archive.open(name) as file:
        yield from _chunks(file)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except BadBundle as error:
        raise _refusal(path, str(error)) from error
    except _ZIP_ERRORS as error:
        raise _refusal(path, f"it is damaged, cut short or not a bundle ({error})") from error
    except OSError as error:
        raise VoiceragError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _refusal(path: Path, cause: str) -> VoiceragError:
    return VoiceragError(f"Cannot import {path}: {cause}. Copy or export the bundle again.")


@contextmanager
def _writing(path: Path) -> Iterator[IO[bytes]]:
    """The file gets its name only once it is whole and on the disk, which may be a USB stick."""
    draft = Path(f"{path}.partial")
    try:
        if path.exists():
            raise VoiceragError(f"{path} exists already. Delete it, or name a new file.")
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise VoiceragError(
            f"Cannot write {path}: {error.strerror}. Name a file in a folder that has room."
        ) from error

"""The only code that fetches anything from the network."""

import errno
import subprocess
import sys
from functools import partial
from pathlib import Path

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from voicerag.errors import VoiceragError
from voicerag.models.catalogue import Entry
from voicerag.models.tensors import transfer_tensors
from voicerag.models.transfer import patiently, transfer

VOSK_MODELS_URL = "https://alphacephei.com/vosk/models"
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES, errno.EFBIG)

constants.HF_HUB_DISABLE_TELEMETRY = True


def download(entry: Entry, folder: Path) -> None:
    """Put `entry.files` in `folder`. An OSError that escapes is the disk's, not the network's."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        {"vosk": _from_vosk, "silero": _with_pip}.get(entry.kind, _from_hub)(entry, folder)
    except Exception as error:  # The clients' errors share no narrower base.
        if getattr(error, "errno", None) in _DISK_ERRORS:
            raise
        raise VoiceragError(_explain(entry, error)) from error


def _from_hub(entry: Entry, folder: Path) -> None:
    for name in entry.files:
        if not (folder / name).exists():
            url = hf_hub_url(entry.repository, name, revision=entry.revision)
            # Offline, this fails at once. A mirror may take its time here to fetch the file.
            patiently(partial(get_hf_file_metadata, url, timeout=constants.HF_HUB_ETAG_TIMEOUT))
            path, headers = folder / name, build_hf_headers()
            if entry.tensors and path.suffix == ".safetensors":
                transfer_tensors(url, path, headers, entry.tensors, entry.tensors_sha256)
            else:
                transfer(url, path, headers)


def _from_vosk(entry: Entry, folder: Path) -> None:
    [name] = entry.files
    if not (folder / name).exists():
        transfer(f"{VOSK_MODELS_URL}/{name}", folder / name, {})


def _with_pip(entry: Entry, folder: Path) -> None:
    """From the index that pip is set to use. pip checks the hash, and runs nothing of a wheel."""
    requirements = folder / "requirements.txt"
    requirements.write_text(f"{entry.repository} --hash=sha256:{entry.revision}", "utf-8")
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-input", "--retries=1"]
    wheel_alone = ["--no-deps", "--only-binary=:all:", "--requirement", str(requirements)]
    result = subprocess.run(
        [*pip, "download", *wheel_alone, "--dest", str(folder)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode:
        cause = result.stderr.rpartition("ERROR: ")[2].partition(". ")[0]
        raise ConnectionError(f"pip says: {cause}")


def _explain(entry: Entry, error: Exception) -> str:
    response = getattr(error, "response", None)
    status = getattr(response, "status_code", None)
    if status in (401, 403, 404):
        return (
            f"Cannot download {entry.name}: the server has no such model, or withholds it "
            f"(HTTP {status}). Check the name, or give the path of a copy under [models]."
        )
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return (
        f"Cannot download {entry.name}: {cause}. Connect to the internet and run "
        "`voicerag models --fetch`, or import a bundle that another machine has exported."
    )

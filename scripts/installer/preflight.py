"""What would stop the set-up minutes in, found before it starts."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path

from scripts.installer.steps import SetupError

DEFAULT_MODELS = (
    "all-MiniLM-L6-v2", "flan-t5-large", "parakeet-tdt-0.6b-v3",
    "SmolLM2-360M-Instruct", "SmolLM2-135M-Instruct", "en_US-john-medium", "silero-vad",
)  # fmt: skip
# The installed packages, and llama.cpp's sources and objects while it is compiled.
VENV_MB = 1500
EXTRAS_MB = 1000

_COMPILERS = (
    ("CC", "cc", "probe.c", "#include <stdio.h>\nint main(void) { return 0; }\n"),
    ("CXX", "c++", "probe.cpp", "#include <filesystem>\nint main() { std::filesystem::path(); }\n"),
)


def compiler_fault() -> str | None:
    """Why C and C++17 cannot be compiled here; None if they can."""
    with tempfile.TemporaryDirectory() as folder:
        for variable, usual, name, program in _COMPILERS:
            compiler = os.environ.get(variable) or usual
            (Path(folder) / name).write_text(program, "utf-8")
            command = [*shlex.split(compiler), *(["-std=c++17"] if variable == "CXX" else []), name]
            try:
                result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            except OSError:
                return f"{compiler} was not found"
            if result.returncode:
                first_line = result.stderr.strip().partition("\n")[0]
                return f"{compiler} cannot build a small program ({first_line})"
    return None


def cache_folder() -> Path:
    """Where voicerag will keep the sample clinic's models."""
    if chosen := os.environ.get("VOICERAG_CACHE"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111  Path's may raise.
    usual = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    return Path(os.environ.get("XDG_CACHE_HOME") or usual) / "voicerag"


def models_mb(catalogue: Path, cache: Path) -> float:
    """The most that fetching the missing models adds to the disk: one at a time, largest first."""
    listed = tomllib.loads(catalogue.read_text("utf-8"))["models"]
    peak_mb = kept_mb = 0.0
    for name in sorted(DEFAULT_MODELS, key=lambda name: -listed[name]["download_mb"]):
        if not any(cache.glob(f"models/{name}@*/manifest.json")):
            held_mb = sum(map(size_mb, cache.glob(f"models/{name}@*.partial")))
            kept_mb += listed[name]["stored_mb"] - held_mb
            peak_mb = max(peak_mb, kept_mb + listed[name]["download_mb"])
    return peak_mb


def size_mb(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6


def require_room(needs_mb: Mapping[Path, float]) -> None:
    """Folders on one disk share its room."""
    nearest = {f: next(each for each in (f, *f.parents) if each.exists()) for f in needs_mb}
    disks = {folder: nearest[folder].stat().st_dev for folder in needs_mb if needs_mb[folder] > 0}
    for disk in set(disks.values()):
        folders = [folder for folder in disks if disks[folder] == disk]
        needed_mb = sum(needs_mb[folder] for folder in folders)
        free_mb = shutil.disk_usage(nearest[folders[0]]).free / 1e6
        if free_mb < needed_mb:
            raise SetupError(
                f"Setting up needs {needed_mb:,.0f} MB for {' and '.join(map(str, folders))}, but "
                f"that disk has {free_mb:,.0f} MB free. Make room, or name a folder for the "
                "models on another disk in VOICERAG_CACHE."
            )

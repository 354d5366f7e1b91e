"""Where the sample clinic, the sample call and the model catalogue are, and how to add an extra."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries copies inside the package; a checkout has the originals beside it.
_IS_WHEEL = (_PACKAGE / "_bundled").is_dir()
_ROOT = _PACKAGE / "_bundled" if _IS_WHEEL else _PACKAGE.parent

SAMPLE_KB = _ROOT / "kb"
SAMPLE_CALL = _ROOT / "fixtures" / "calls" / "sample.flac"
CATALOGUE = _ROOT / "models" / "catalogue.toml"


def install_hint(extra: str) -> str:
    """voicerag is not on PyPI, so asking pip for it by name could fetch a stranger's package."""
    command = f'pip install ".[{extra}]"' if _IS_WHEEL else f"scripts/install {extra}"
    return f"run `{command}` in your clone of voicerag"

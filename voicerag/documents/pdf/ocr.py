"""Whether text recognition is installed. This module is quick to import."""

from importlib.metadata import PackageNotFoundError, version

from voicerag.bundled import install_hint

INSTALL_OCR = f"{install_hint('ocr')} to add text recognition"
MAX_OCR_PAGES = 100


def engine_version() -> str | None:
    try:
        return version("rapidocr")
    except PackageNotFoundError:
        return None

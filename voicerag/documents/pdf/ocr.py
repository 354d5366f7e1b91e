"""Whether text recognition is installed. This module is quick to import."""

from importlib.metadata import PackageNotFoundError, version

INSTALL_OCR = "install text recognition with: pip install 'voicerag[ocr]'"
MAX_OCR_PAGES = 100


def engine_version() -> str | None:
    try:
        return version("rapidocr")
    except PackageNotFoundError:
        return None

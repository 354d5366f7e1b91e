"""Photographs and scans of notices."""

import warnings
from collections.abc import Iterator
from io import BytesIO

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from voicerag.documents.pdf import ocr
from voicerag.documents.tree import Node, NotADocument, Omission, Unreadable

MAX_PIXELS = 80_000_000
# Sites serve any of these under any name.
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "AVIF", "BMP")
_LEAST_BYTES = 1000
_TOO_SMALL = "it is too small to be a notice"
_LEAST_LONG_SIDE, _LEAST_SHORT_SIDE = 300, 60
_PAGE_POINTS = 792

# Such a picture is refused here, with a message of our own.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


def read(data: bytes) -> Iterator[Node]:
    picture = _opened(data)
    if max(picture.size) < _LEAST_LONG_SIDE or min(picture.size) < _LEAST_SHORT_SIDE:
        raise NotADocument(_TOO_SMALL)
    if ocr.engine_version() is None:
        raise Unreadable(f"pictures are not read; {ocr.INSTALL_OCR}")
    yield from _recognised(picture)


def _opened(data: bytes) -> Image.Image:
    try:
        picture = Image.open(BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except UnidentifiedImageError:
        if len(data) < _LEAST_BYTES:
            raise NotADocument(_TOO_SMALL) from None
        raise
    picture.draft("RGB", (2000, 2000))  # A large JPEG is unpacked at a part of its size.
    if picture.width * picture.height > MAX_PIXELS:
        raise _too_large()
    return picture


def _too_large() -> Unreadable:
    return Unreadable(f"it has over {MAX_PIXELS // 1_000_000} million pixels; save it smaller")


def _recognised(picture: Image.Image) -> Iterator[Node]:
    # A folder of icons never loads these.
    from voicerag.documents.pdf.ink import Ink
    from voicerag.documents.pdf.nodes import nodes_of
    from voicerag.documents.pdf.ocr_ink import is_notice, recognise
    from voicerag.documents.pdf.page import page_of

    inks: list[Ink] = []
    # Only a TIFF has pages; the frames of the others are an animation or a preview.
    for frame in ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]:
        if len(inks) == ocr.MAX_OCR_PAGES:
            yield Omission(f"only its first {len(inks)} pages were read; split it")
            break
        if frame.width * frame.height > MAX_PIXELS:
            raise _too_large()
        upright = _on_paper(ImageOps.exif_transpose(frame))
        inks.append(recognise(upright, _PAGE_POINTS / max(upright.size), may_be_photo=True))
    if not any(map(is_notice, inks)):
        raise NotADocument("it holds too little text to be a notice")
    yield from nodes_of([page_of(ink) for ink in inks], has_margins=len(inks) > 1)


def _on_paper(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda level: level / 256)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    layer = picture.convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", layer.size, "white"), layer).convert("RGB")

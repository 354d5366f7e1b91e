"""Recognises the text in a picture, and gives it as the glyphs that a PDF would have drawn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby
from statistics import mean, median

import numpy as np
from PIL import Image

from voicerag.documents.lines import ends_sentence, holds_fact, is_address, states_something
from voicerag.documents.marks import TICKED, UNTICKED, raised
from voicerag.documents.pdf.figures import levelled
from voicerag.documents.pdf.ink import Box, Glyph, Ink
from voicerag.documents.pdf.ocr_engine import (
    Corners,
    Letter,
    Pixels,
    cut_strip,
    find_lines,
    read_strip,
)
from voicerag.documents.pdf.ocr_pixels import StripShape, tick_boxes, unread_ink
from voicerag.documents.pdf.runs import runs_of, text_of

LONG_SIDE_PIXELS = 1800
_GLANCE_PIXELS = 640
_LEAST_LINE_CONFIDENCE = 0.9
_LEAST_DIGIT_CONFIDENCE = 0.9
_LEAST_LETTER_CONFIDENCE = 0.4
_LEAST_LIST_WORDS = 40
_MOST_CARD_LINES = 6
_DECIMAL = re.compile(r"\d\.\d\d\b")
_LETTER_FOR_DIGIT = re.compile(r"S\d+\.\d\d|\d[Oo]\d|[$£€][\d.]*[OlI](?![a-z])")
_SMUDGE = "(a smudge)"


def recognise(picture: Image.Image, points_per_pixel: float, *, may_be_photo: bool) -> Ink:
    """Most photos show no writing, which a glance at a small copy tells for a tenth of the cost."""
    ink = Ink(picture.width * points_per_pixel, picture.height * points_per_pixel)
    ink.pictures.append(Box(0, 0, ink.width, ink.height))
    small = _pixels(picture, _GLANCE_PIXELS)
    lines = find_lines(small)
    if may_be_photo and sum(max(s) / min(s) for s in map(_sides, lines)) < 7:
        return ink
    pixels = _pixels(picture, LONG_SIDE_PIXELS)
    zoom = pixels.shape[1] / small.shape[1]
    turns = _quarter_turns(pixels, [corners * zoom for corners in lines])
    upright = np.ascontiguousarray(np.rot90(pixels, turns))
    # The glyphs go back to where they stand in the picture as it came.
    back = 1j**turns
    scale = ink.width / pixels.shape[1]
    middle = complex(upright.shape[1], upright.shape[0]) / 2
    for glyph in _glyphs(upright):
        glyph.origin = (glyph.origin - middle) * back * scale + complex(ink.width, ink.height) / 2
        glyph.direction *= back
        glyph.width *= scale
        glyph.size *= scale
        ink.glyphs.append(glyph)
    return ink


def is_notice(ink: Ink) -> bool:
    """A logo, a map or a shop front names things. A notice states something, or has many words."""
    lines = [text_of(run).replace(_SMUDGE, "") for run in runs_of(ink.glyphs)]
    text = " ".join(map(levelled, lines))
    word_count = sum(any(map(str.isalnum, word)) for word in text.split())
    # A map has addresses too, among its many names.
    facts = [line for line in lines if len(lines) <= _MOST_CARD_LINES or not is_address(line)]
    states = holds_fact(" ".join(facts)) or states_something(text.capitalize())
    ends = lines if len(lines) <= _MOST_CARD_LINES else [x for x in lines if len(x.split()) > 3]
    is_sentence = any(map(ends_sentence, ends)) and word_count >= 7
    is_list = word_count >= _LEAST_LIST_WORDS or len(_DECIMAL.findall(text)) > 1
    is_prose = any(len(line.split()) >= 8 for line in lines)
    return is_list or is_prose or is_sentence or (word_count >= 3 and states)


def _pixels(picture: Image.Image, long_side: int) -> Pixels:
    zoom = min(long_side / max(picture.size), 2 if long_side == LONG_SIDE_PIXELS else 1)
    size = (max(round(picture.width * zoom), 32), max(round(picture.height * zoom), 32))
    resized = picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
    return np.ascontiguousarray(np.asarray(resized)[:, :, ::-1])


def _sides(corners: Corners) -> tuple[float, float]:
    width, height = (float(np.linalg.norm(corners[at] - corners[0])) for at in (1, 3))
    return max(width, 1), max(height, 1)


def _quarter_turns(pixels: Pixels, lines: Sequence[Corners]) -> int:
    """Anticlockwise, by which way up the longest lines read best."""
    is_sideways = sum(width - height for width, height in map(_sides, lines)) < 0
    longest = sorted(lines, key=lambda corners: max(_sides(corners)))[-3:]
    strips = [cut_strip(pixels, corners) for corners in longest]  # A tall one comes turned once.

    def legibility(turns: int) -> float:
        turned = (np.ascontiguousarray(np.rot90(strip, turns)) for strip in strips)
        return sum(letter.confidence**8 for strip in turned for letter in read_strip(strip))

    return is_sideways + 2 * (legibility(2) > 1.1 * legibility(0))


def _glyphs(pixels: Pixels) -> Iterator[Glyph]:
    order = count()
    boxes = list(tick_boxes(pixels))
    for box, _ in boxes:  # The recogniser would skip them, or take them for letters.
        top, left = max(int(box.top) - 2, 0), max(int(box.left) - 2, 0)
        pixels[top : int(box.bottom) + 2, left : int(box.right) + 2] = pixels[top, left]
    read: list[Box] = []
    written = [glyph for corners in find_lines(pixels) for glyph in _line(pixels, corners, read)]
    marks = [mark for box, is_ticked in boxes for mark in _box(box, is_ticked, written)]
    for glyph in (*written, *marks, *_smudges(pixels, written, read)):
        glyph.order = next(order)
        yield glyph


def _smudges(pixels: Pixels, written: Sequence[Glyph], read: Sequence[Box]) -> Iterator[Glyph]:
    """The recogniser passes over a blurred word in silence, and reads the rest with confidence."""
    if not written:
        return
    for box in unread_ink(pixels, read, median(glyph.size for glyph in written)):
        start = complex(box.left, box.centre.imag)
        near = min(written, key=lambda glyph: abs(glyph.centre - start))
        if abs(near.centre - start) < 3 * near.size or box.width > 8 * box.height:
            origin = start + 0.3j * near.size
            smudge = replace(near, text=_SMUDGE, origin=origin, width=box.width, doubtful=True)
            yield from (smudge, replace(smudge, text=" ", origin=origin + box.width, width=0))


def _box(box: Box, is_ticked: bool, written: Sequence[Glyph]) -> Iterator[Glyph]:
    label = min(written, key=lambda glyph: abs(glyph.centre - box.centre), default=None)
    if label and 0.45 * label.size < box.width < 2 * label.size:
        origin = complex(box.left, box.centre.imag + 0.3 * label.size)
        text = TICKED if is_ticked else UNTICKED
        mark = replace(label, text=text, origin=origin, width=box.width, doubtful=False)
        yield from (mark, replace(mark, text=" ", origin=origin + box.width, width=0))


def _line(pixels: Pixels, corners: Corners, read: list[Box]) -> Iterator[Glyph]:
    """Adds to `read` the place of each letter."""
    width, height = _sides(corners)
    strip = cut_strip(pixels, corners)
    start, end, _, below = (complex(*corner) for corner in corners)
    if height >= 1.5 * width:
        if height < 3 * width:  # One narrow letter, and not a line that runs down the page.
            strip = np.ascontiguousarray(np.rot90(strip, -1))
        else:
            start, end = end, end + below - start
    direction = (end - start) / abs(end - start)
    found = read_strip(strip)
    shape = StripShape(strip, is_number=all(x.text in "0123456789." for x in found))
    stretches = shape.stretches()

    def stretch_of(letter: Letter) -> tuple[float, float]:
        return min(stretches, key=lambda s: max(s[0] - letter.x, letter.x - s[1]))

    is_struck = shape.is_struck()
    for (left, right), group in groupby(found, key=stretch_of):
        letters = list(group)
        reach = complex(0.7 * shape.size, strip.shape[0] / 2)
        middles = (start + direction * complex(letter.x, reach.imag) for letter in letters)
        read += [Box.around((at - reach * direction, at + reach * direction)) for at in middles]
        texts = [*_texts(letters, shape), " "]
        step = (right - left) / (len(texts) - 1)
        is_doubtful = is_struck or _is_doubtful(letters)
        for at, text in enumerate(texts):
            origin = start + direction * complex(left + at * step, shape.baseline)
            yield Glyph(
                text, origin, direction, step, shape.size, 0, invisible=True, doubtful=is_doubtful
            )


def _texts(letters: Sequence[Letter], shape: StripShape) -> Iterator[str]:
    is_raised = False
    for at, letter in enumerate(letters):
        if at and letter.follows_space:
            yield " "
        # The second digit of raised cents stands level with the first.
        goes_on = is_raised and not letter.follows_space
        may_rise = at > 0 and len(letters) > 2 and letter.text in "0123456789"
        is_raised = may_rise and (goes_on or shape.is_raised(letter.x))
        yield raised(letter.text) if is_raised else letter.text


def _is_doubtful(letters: Sequence[Letter]) -> bool:
    """A slip in a word is still understood, but one in a number is believed."""
    if _LETTER_FOR_DIGIT.search("".join(" " * x.follows_space + x.text for x in letters)):
        return True
    for before, letter in zip([letters[0], *letters], letters, strict=False):
        is_in_number = (
            letter.text.isdigit()
            or letter.text in "$£€"
            or (before.text.isdigit() and letter.text.isalpha() and not letter.follows_space)
        )
        least = _LEAST_DIGIT_CONFIDENCE if is_in_number else _LEAST_LETTER_CONFIDENCE
        if letter.confidence < least:
            return True
    return mean(letter.confidence for letter in letters) < _LEAST_LINE_CONFIDENCE

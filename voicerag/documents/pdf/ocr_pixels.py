"""What the recogniser is blind to: wide gaps, raised digits, strikes, boxes, smudges."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from voicerag.documents.grouping import parted
from voicerag.documents.pdf.ink import Box
from voicerag.documents.pdf.ocr_engine import Pixels

_CAPITAL_SHARE = 0.72
_LEAST_INK_CONTRAST = 30
_LEAST_BOX_PIXELS, _MOST_BOX_PIXELS = 12, 80


def _blots(mask: Pixels) -> list[Box]:
    """The bounds of each connected patch of ink."""
    stats = cv2.connectedComponentsWithStats(mask)[2][1:].tolist()
    return [Box(x, y, x + width, y + height) for x, y, width, height, area in stats if area > 2]


class StripShape:
    """The ink of one line, in the pixels of its strip."""

    def __init__(self, strip: Pixels, *, is_number: bool) -> None:
        grey = cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY)
        mask = np.asarray(cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1], np.uint8)
        is_light_paper = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]]).mean() > 0.5
        self._mask = (1 - mask if is_light_paper else mask).astype(np.uint8)
        height, width = mask.shape
        # The lines above and below reach into the strip, and so may the rules of a table.
        own = [
            blot
            for blot in _blots(self._mask)
            if blot.bottom > 0.25 * height and blot.top < 0.8 * height and blot.height < height
        ]
        self.blots = sorted(own) or [Box(0, 0.2 * height, width, 0.8 * height)]
        tallest = max(blot.height for blot in self.blots)
        letters = [blot for blot in self.blots if blot.height > 0.45 * tallest]
        # Some letters hang below the line, while a price's cents may stand above it.
        bottoms = [blot.bottom for blot in letters]
        self.baseline = float(np.percentile(bottoms, 100 if is_number else 40))
        rises = [self.baseline - blot.top for blot in letters]
        self.size = max(float(np.percentile(rises, 95)), 0.3 * height) / _CAPITAL_SHARE

    def stretches(self) -> list[tuple[float, float]]:
        """Where the ink begins and ends between the gaps that part cells or columns."""
        groups = parted(self.blots, lambda blot: (blot.left, blot.right), 0.8 * self.size)
        return [(group[0].left, max(blot.right for blot in group)) for group in groups]

    def is_raised(self, x: float) -> bool:
        letters = [blot for blot in self.blots if blot.height > 0.25 * self.size]
        if not letters:
            return False
        blot = min(letters, key=lambda blot: abs(blot.centre.real - x))
        near = [b.bottom for b in letters if blot.left - 2.5 * self.size < b.left < blot.left]
        floor = min(max(near, default=0), max(self.baseline, float(np.median(near or [0]))))
        return floor - blot.bottom > 0.2 * self.size

    def is_struck(self) -> bool:
        """Whether a thin stroke joins several letters, below where their serifs may touch."""
        top = max(round(self.baseline - 0.42 * self.size), 0)
        band = np.ascontiguousarray(self._mask[top : round(self.baseline - 0.15 * self.size)])
        if not band.size:
            return False
        stroke = np.ones((1, int(1.05 * self.size) | 1), np.uint8)
        level = cv2.morphologyEx(band, cv2.MORPH_OPEN, stroke, borderValue=0)
        letters = [blot for blot in self.blots if blot.height > self.size / 3]
        return any(
            line.height < 0.16 * self.size and letter.holds(line.centre + top * 1j)
            for line in _blots(np.asarray(level, np.uint8))
            for letter in letters
        )


def tick_boxes(pixels: Pixels) -> Iterator[tuple[Box, bool]]:
    """Small outlined squares, and whether each has a mark in it."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    mask = np.asarray(
        cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 51, 25),
        np.uint8,
    )
    for box in _blots(mask):
        is_square = abs(box.width - box.height) <= 0.12 * box.width
        if is_square and _LEAST_BOX_PIXELS <= box.width <= _MOST_BOX_PIXELS:
            square = mask[int(box.top) : int(box.bottom), int(box.left) : int(box.right)]
            rim = max(2, round(box.width / 12))
            outlines = cv2.findContours(square.copy(), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            # A circle takes up 79% of its bounds, and a box with round corners over 90%.
            enclosed = max(map(cv2.contourArea, outlines[0])) / (box.width - 1) / (box.height - 1)
            filled = square[2 * rim : -2 * rim, 2 * rim : -2 * rim].mean()
            # A squarish letter has neighbours close by.
            left, right = max(int(box.left) - 2 * rim, 0), int(box.right) + 2 * rim
            is_alone = mask[int(box.top) : int(box.bottom), left:right].sum() == square.sum()
            if is_alone and enclosed > 0.88 and filled < 0.85:
                yield box, bool(filled > 0.08)


def unread_ink(pixels: Pixels, read: Iterable[Box], size: float) -> Iterator[Box]:
    """Patches shaped like words of this size, in which no letter was found."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    paper = cv2.medianBlur(grey, min(int(3 * size) | 1, 151))
    mask = (cv2.absdiff(grey, paper) > _LEAST_INK_CONTRAST).astype(np.uint8)
    for box in read:
        left, top, right, bottom = (max(round(side), 0) for side in box)
        mask[top:bottom, left:right] = 0
    joined = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((1, int(size / 2) + 1), np.uint8))
    for box in _blots(np.asarray(joined, np.uint8)):
        inked = joined[int(box.top) : int(box.bottom), int(box.left) : int(box.right)].mean()
        is_word = 0.5 * size < box.height < 1.6 * size and box.width > 1.4 * box.height
        if is_word and inked > 0.35:
            yield box

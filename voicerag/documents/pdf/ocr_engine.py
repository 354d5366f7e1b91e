"""RapidOCR, whose two models come in its package and run on onnxruntime."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import rapidocr
from numpy.typing import NDArray
from rapidocr.ch_ppocr_rec import TextRecInput
from rapidocr.utils.process_img import get_rotate_crop_image

Pixels = NDArray[np.uint8]
Corners = NDArray[np.float32]
"""Of one line of text, clockwise from its top left."""


@dataclass(frozen=True)
class Letter:
    text: str
    x: float
    """Roughly, in pixels along its strip."""
    confidence: float
    follows_space: bool


def find_lines(pixels: Pixels) -> list[Corners]:
    found = _engine().text_det(pixels).boxes
    return [] if found is None else [np.asarray(corners, np.float32) for corners in found]


def cut_strip(pixels: Pixels, corners: Corners) -> Pixels:
    return np.ascontiguousarray(get_rotate_crop_image(pixels, corners.copy()))


def read_strip(strip: Pixels) -> list[Letter]:
    result = _engine().text_rec(TextRecInput(img=[strip], return_word_box=True))
    text, details = result.txts[0], result.word_results[0]
    columns = [column for word in details.word_cols for column in word]
    places = [at for at, letter in enumerate(text) if not letter.isspace()]
    return [
        Letter(
            text[at],
            (column + 0.5) * strip.shape[1] / details.line_txt_len,
            details.confs[at],
            follows_space=text[at - 1 : at].isspace(),
        )
        for at, column in zip(places, columns, strict=True)
    ]


@cache
def _engine() -> Any:
    # Given the paths, it never looks for its models on the network.
    models = Path(rapidocr.__file__).parent / "models"
    engine = rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Det.model_path": str(next(models.glob("*_det_*.onnx"))),
            "Rec.model_path": str(next(models.glob("*_rec_*.onnx"))),
            "Det.limit_type": "max",
            "Det.limit_side_len": 4000,
            # A reload may read a scan while callers are being answered.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
    blank = np.full((32, 32, 3), 255, np.uint8)
    engine(blank, use_det=False, use_rec=True)  # Each model loads at its first use.
    engine(blank, use_det=True, use_rec=False)
    return engine

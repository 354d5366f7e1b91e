"""JSON, with each number as a person would type it."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from voicerag.documents.text.data_fields import Value
from voicerag.documents.text.data_tree import data_nodes, data_text, record_of
from voicerag.documents.tree import Node, Omission, Unreadable


def read(data: bytes) -> Iterator[Node]:
    omissions: list[Omission] = []
    try:
        top = json.loads(
            data_text(data),
            parse_int=str,
            parse_float=_decimal,
            parse_constant=lambda _: None,
            object_pairs_hook=lambda pairs: record_of(
                [(key, _typed(value)) for key, value in pairs], omissions
            ),
            strict=False,
        )
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"line {error.lineno} is not valid JSON ({error.msg}); JSON takes one value, with "
            "double quotation marks, no comments and no comma before a closing bracket"
        ) from None
    yield from data_nodes([_typed(top)])
    yield from omissions


def _decimal(written: str) -> str:
    """Programs write 30.5 as 3.05E+01, and 15 as 15.0."""
    if re.search(r"[Ee][+-]?\d\d?$", written):
        return f"{Decimal(written).normalize():f}"
    return written.removesuffix(".0")


def _typed(value: Any) -> Value:
    if isinstance(value, list):
        return list(map(_typed, value))
    if isinstance(value, dict | str):
        return value
    return "" if value is None else json.dumps(value)

"""Word's fields, which run from a `begin` mark over their code and their result to an `end`."""

import re
from dataclasses import dataclass, field

from voicerag.documents.office.office_xml import Element
from voicerag.documents.symbol_fonts import SYMBOL_FIELD

_FRACTION = re.compile(r"\s*EQ\s+\\f\s*\((\d+)\s*[,;]\s*(\d+)\)", re.IGNORECASE)


@dataclass
class _Field:
    code: list[Element] = field(default_factory=list)
    has_result: bool = False


def settle_fields(body: Element) -> None:
    """Leaves what each field shows. The result of a field within another's code does not show."""
    open_fields: list[_Field] = []
    for element in list(body.iter("fldChar", "instrText", "t")):
        kind = element.get("fldCharType")
        if kind == "begin":
            open_fields.append(_Field())
        elif not kind:
            if reading := [each for each in open_fields if not each.has_result]:
                reading[-1].code.append(element)
        elif open_fields:
            innermost = open_fields.pop() if kind == "end" else open_fields[-1]
            if kind == "end" and not innermost.has_result:
                _draw(innermost.code, element)
            innermost.has_result = True
            for part in innermost.code:
                part.text = ""


def _draw(code: list[Element], end: Element) -> None:
    """Symbols and fractions have no stored result."""
    written = "".join(part.text or "" for part in code)
    if symbol := SYMBOL_FIELD.match(written):
        end.tag = "sym"
        end.attrib.update({"char": f"{int(symbol[1]):x}", "font": symbol[2] or ""})
    elif fraction := _FRACTION.match(written):
        end.tag, end.text = "t", f" {fraction[1]}/{fraction[2]}"

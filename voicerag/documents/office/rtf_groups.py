"""The syntax of RTF: groups in braces, of control words and bytes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from voicerag.decoding import decode

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n\0]+)",
    re.DOTALL,
)
_DEEPEST = 150


class Control(NamedTuple):
    word: str
    value: int | None = None


@dataclass
class Group:
    items: list["Group | Control | bytes | str"] = field(default_factory=list)

    @property
    def name(self) -> str:
        """Its first control word, past the `\\*` that lets a reader skip what it does not know."""
        words = (item.word for item in self.items[:2] if isinstance(item, Control))
        return next((word for word in words if word != "*"), "")

    @property
    def is_optional(self) -> bool:
        return self.items[:1] == [Control("*")]

    @property
    def controls(self) -> dict[str, int | None]:
        return dict(item for item in self.items if isinstance(item, Control))

    @property
    def text(self) -> str:
        """Enough for the name of a font or a style."""
        written = b"".join(item for item in self.items if isinstance(item, bytes))
        return written.decode("cp1252", "replace").strip("; ")

    def find(self, name: str | None = None) -> Iterator["Group"]:
        """The groups of this name at any depth within it; without a name, all of them."""
        for item in self.items:
            if isinstance(item, Group):
                if name in (None, item.name):
                    yield item
                yield from item.find(name)


def parse(data: bytes) -> Group:
    """Raises `ValueError` unless the data is a whole RTF document."""
    if not (opening := re.match(rb"(?:\xef\xbb\xbf)?\s*\{(?=\s*\\rtf)", data)):
        raise ValueError("it does not open with {\\rtf")
    open_groups, position = [Group()], opening.end()
    while (token := _TOKEN.search(data, position)) and len(open_groups) < _DEEPEST:
        word, value, code, symbol, brace, text = token.groups()
        position, items = token.end(), open_groups[-1].items
        if word == b"bin":
            position += max(0, int(value or 0))
        elif word:
            items.append(Control(word.decode(), int(value) if value else None))
        elif code:
            items.append(bytes.fromhex(code.decode()))
        elif symbol:
            items.append(symbol if symbol in b"\\{}" else Control(symbol.decode("latin-1")))
        elif text:
            # RTF should be ASCII. Scripts that write it put UTF-8 in as it is.
            items.append(text if text.isascii() else decode(text))
        elif brace == b"{":
            items.append(group := Group())
            open_groups.append(group)
        elif len(open_groups) > 1:
            open_groups.pop()
        else:
            return open_groups[0]
    raise ValueError("its braces are not closed")

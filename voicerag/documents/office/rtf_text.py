"""The characters of an RTF document, each with its look, between the controls that lay them out."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from voicerag.documents.office.rtf_groups import Control, Group
from voicerag.documents.office.runs import RISES, Run, line_of, tick_box
from voicerag.documents.symbol_fonts import SYMBOL_FIELD, is_symbol_font

_CHARACTERS = {
    **{"line": "\n", "tab": "\t", "~": " ", "_": "-", "emdash": "—", "endash": "–", "bullet": "•"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **dict.fromkeys(("emspace", "enspace", "qmspace"), " "),
    **dict.fromkeys(("page", "column"), "\n"),
}
_NOT_CONTENT = re.compile(
    "fonttbl|colortbl|stylesheet|info|pict|object|annotation|(?:header|footer)[lrf]?"
    "|nonesttables|nonshppict|listtable|listoverridetable|revtbl|fldinst|xe|tc|pn|sp|shprslt"
)
_BACKDROP = re.compile(r"cb|highlight|\w*cbpat\w*|\w*(?:shading|shdng)\w*|shp|do|background")
_CODE_PAGE_BY_CHARSET = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254}
_CODE_PAGE_BY_CHARSET |= {163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 238: 1250}
_CODE_PAGE_BY_WORD = {"mac": 10000, "pc": 437, "pca": 850}
_CHECKBOX, _DROP_DOWN, _UNSET = 1, 2, 25


@dataclass(frozen=True)
class Marker:
    """The bullet or number of a list item."""

    runs: list[Run]


@dataclass(frozen=True)
class TextBox:
    events: list["Event"]


Event = Run | Control | Marker | TextBox


@dataclass(frozen=True)
class _State:
    """What a group inherits, and what is restored when it ends."""

    look: Run
    font: int | None
    flags: frozenset[str] = frozenset()
    """Those of `v` (hidden), `deleted` and `mvf` (moved away) that are on; `cf` if unseen."""
    stand_ins: int = 1
    """How many bytes follow a Unicode character, for readers that lack it."""


class Characters:
    def __init__(self, document: Group) -> None:
        settings = document.controls
        pages = [page for word, page in _CODE_PAGE_BY_WORD.items() if word in settings]
        self._code_page = settings.get("ansicpg") or next(iter(pages), 1252)
        self._fonts: dict[int | None, tuple[str, int]] = {}
        for table in document.find("fonttbl"):
            for font in [*table.find(), table]:
                self._add_fonts(font)
        self._unseen_colours = _unseen_colours(document)
        self._start = self._in_font(_State(Run("", size=12), None), settings.get("deff"))

    def _add_fonts(self, entry: Group) -> None:
        """A font has a group of its own, or shares one with the rest."""
        number, page = None, self._code_page
        for item in entry.items:
            if isinstance(item, Control) and item.word == "f":
                number, page = item.value, self._code_page
            elif isinstance(item, Control) and item.word == "fcharset":
                page = _CODE_PAGE_BY_CHARSET.get(item.value or 0, page)
            elif isinstance(item, bytes) and item.strip() and number is not None:
                self._fonts.setdefault(number, (Group([item]).text, page))

    def _in_font(self, state: _State, number: int | None) -> _State:
        name, _ = self._fonts.get(number, ("", 0))
        return replace(state, font=number, look=replace(state.look, font=name))

    def events(self, group: Group, state: _State | None = None) -> Iterator[Event]:
        state, skipped = state or self._start, 0
        for is_text, items in groupby(group.items, key=lambda item: isinstance(item, bytes)):
            if is_text:
                written = b"".join(item for item in items if isinstance(item, bytes))
                yield from _shown(self._decoded(written[skipped:], state), state)
                skipped = 0
                continue
            for item in items:
                if isinstance(item, str):
                    yield from _shown(item[skipped:], state)
                skipped = 0
                if isinstance(item, Group):
                    yield from self._group(item, state)
                elif isinstance(item, Control):
                    if item.word == "u":
                        yield from _shown(chr((item.value or 0) % 0x10000), state)
                        skipped = state.stand_ins
                    elif item.word in _CHARACTERS:
                        yield from _shown(_CHARACTERS[item.word], state)
                    elif not (item.word == "par" and state.flags - {"cf"}):
                        state = self._changed(state, item)
                        yield item

    def _decoded(self, written: bytes, state: _State) -> str:
        name, page = self._fonts.get(state.font, ("", self._code_page))
        page = 1252 if is_symbol_font(name) else page
        return codecs.decode(written, "mac-roman" if page == 10000 else f"cp{page}", "replace")

    def _changed(self, state: _State, control: Control) -> _State:
        word, value = control
        look, is_on = state.look, value != 0
        if word == "plain":
            return replace(self._start, stand_ins=state.stand_ins)
        if word == "f":
            return self._in_font(state, value)
        if word == "uc":
            return replace(state, stand_ins=max(0, value or 0))
        if word in ("v", "deleted", "mvf", "cf"):
            is_on = value in self._unseen_colours if word == "cf" else is_on
            return replace(state, flags=state.flags | {word} if is_on else state.flags - {word})
        if word == "b":
            look = replace(look, bold=is_on)
        elif word in ("strike", "striked"):
            look = replace(look, struck=is_on)
        elif word == "fs" and value:
            look = replace(look, size=value / 2)
        elif word in ("super", "sub", "nosupersub"):
            look = look.lifted(RISES.get(word, 0) * is_on)
        elif word in ("up", "dn"):
            points = (6 if value is None else value) / 2
            look = look.lifted(points / look.size * (1 if word == "up" else -1))
        return state if look is state.look else replace(state, look=look)

    def _group(self, group: Group, state: _State) -> Iterator[Event]:
        name = group.name
        if name in ("listtext", "pntext"):
            yield Marker([run for run in self.events(group, state) if isinstance(run, Run)])
        elif name in ("shp", "shpgrp", "do"):
            boxes = [*group.find("shptxt")] or [*group.find("dptxbxtext")]
            yield from (TextBox(list(self.events(box))) for box in boxes if not state.flags)
        elif name == "footnote":
            events = self.events(group)
            ends = (Run(" ") if event == Control("par") else event for event in events)
            note = line_of(event for event in ends if isinstance(event, Run))
            yield from [] if state.flags else [state.look.with_note([note])]
        elif name == "field" and (run := _field(group, state.look)):
            yield from _shown(run.text, replace(state, look=run))
        elif name == "nesttableprops" or not (group.is_optional or _NOT_CONTENT.fullmatch(name)):
            yield from self.events(group, state)


def _unseen_colours(document: Group) -> set[int]:
    """The numbers of white in the colour table, if nothing may be painted behind the text."""
    for group in (document, *document.find()):
        controls = (item for item in group.items if isinstance(item, Control))
        if any(_BACKDROP.fullmatch(word) and value != 0 for word, value in controls):
            return set()
    number, full, whites = 0, 0, set()
    for item in (item for table in document.find("colortbl") for item in table.items):
        if isinstance(item, Control):
            full += item.word in ("red", "green", "blue") and item.value == 255
        elif isinstance(item, bytes) and b";" in item:
            whites |= {number} if full == 3 else set()
            number, full = number + item.count(b";"), 0
    return whites


def _shown(text: str, state: _State) -> list[Run]:
    return [replace(state.look, text=text)] if text and not state.flags else []


def _field(field: Group, look: Run) -> Run | None:
    """For a field whose result is not stored as text: a symbol, a tick box or a drop-down list."""
    for instruction in (item for item in field.items if isinstance(item, Group)):
        if instruction.name != "fldinst":
            continue
        written = " ".join(group.text for group in [instruction, *instruction.find()])
        if symbol := SYMBOL_FIELD.match(written):
            return replace(look, text=chr(int(symbol[1])), font=symbol[2] or look.font)
        for form in instruction.find("formfield"):
            settings = {k: v for group in [form, *form.find()] for k, v in group.controls.items()}
            result = settings.get("ffres", _UNSET)
            chosen = (settings.get("ffdefres") if result == _UNSET else result) or 0
            if settings.get("fftype") == _CHECKBOX:
                return replace(look, text=tick_box(bool(chosen)), font="")
            if settings.get("fftype") == _DROP_DOWN:
                choices = [entry.text for entry in form.find("ffl")]
                return replace(look, text="".join(choices[chosen : chosen + 1]))
        if "FORMCHECKBOX" in written:  # LibreOffice saves the box without its state.
            return replace(look, text=tick_box(False), font="")
    return None

"""A number together with what it measures."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Kind = Literal["time", "money", "duration", "percent", "phone", "date", "count"]

_LOCAL_PHONE_DIGITS = 7


@dataclass(frozen=True)
class Quantity:
    """`key` is `(kind, ...)` and is equal however the quantity is spelled.

    `number` is the numeral as written, where there is just one; `per` is the period of a rate.
    """

    kind: Kind
    key: tuple[Hashable, ...]
    unit: str
    text: str
    start: int
    end: int
    number: Fraction | None = None
    per: str = ""

    def stated_by(self, other: "Quantity") -> bool:
        """Whether `other` says at least as much: "8:30 a.m." states "8:30", but not the reverse."""
        if self.per and other.per and self.per != other.per:
            return False
        if self.key == other.key:
            return True
        if self.kind == "count" and not self.unit:
            return self.number == (other.key[1] if other.kind == "date" else other.number)
        if self.kind == "time" and not self.unit and other.kind == "count":
            return not other.unit and self.number == other.number
        if self.unit == other.unit == "year":  # an age: "18 years" and "18 years old"
            return self.number == other.number
        if self.kind != other.kind:
            return False
        if self.kind == "time":
            return not self.unit and self.key[1] == other.key[1]
        if self.kind == "phone":
            mine, theirs = str(self.key[1]), str(other.key[1])
            return len(mine) >= _LOCAL_PHONE_DIGITS and theirs.endswith(mine)
        if self.kind == "date":
            pairs = zip(self.key, other.key, strict=True)
            return all(part is None or part == stated for part, stated in pairs)
        return False

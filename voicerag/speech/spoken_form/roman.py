"""Roman numerals, which the voice would announce as "Roman two"."""

import re

from voicerag.speech.spoken_form.words import before, cardinal, ordinal, spell
from voicerag.text.patterns import FLAGS

_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50}
_NUMERAL = r"(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXL])(?![^\W_])(?!'[a-rt-z]|-[\da-z])"
_RUN = re.compile(rf"(?<![\w.'&-]){_NUMERAL}(?:(?:, |,? (?:and|or|&|to) | ?[-–/] ?){_NUMERAL})*")
_LABEL = re.compile(
    r"(?P<article>\b(?:the|a|this|that|which|what|each|any|to) )?\b(?P<label>(?:war|part|type|phase"
    r"|stage|class|grade|level|chapter|title|article|section|schedule|volume|vol\.|act|scene|tier"
    r"|rule|division|category|appendix|annex|book|band|unit|factor|bowl|region|district)s?) $",
    FLAGS,
)
_LETTERED = re.compile(r"\b(I{1,3}|IV)([A-Ca-c])\b")
_RULER = re.compile(r"\b(?:King|Queen|Pope|Emperor|Empress|Tsar|Czar|Prince) (?:[A-Z]\w+ ){1,2}$")
_REGNAL_NAMES = (
    "Henry|Edward|George|William|Charles|James|Richard|Elizabeth|Mary|Louis|Philip|John|Paul"
    "|Benedict|Pius|Leo|Alexander|Nicholas|Napoleon|Frederick|Catherine|Peter|Robert|Rame?s+es"
)
_REGNAL = re.compile(rf"\b(?:{_REGNAL_NAMES}) $")
_ENDS_NAME = re.compile(r"$|[^ ]| (?:and|of|in|was)\b| [A-Z]")


def say_roman_numerals(text: str) -> str:
    text = re.sub(r"\bWW ?(?:(II|2)|I|1)\b", lambda w: f"World War {'II' if w[1] else 'I'}", text)
    text = re.sub(r"(?<![\w./-])(?:i{2,3}|iv|vi{2,3}|ix|xi{2,3})\b", lambda n: n[0].upper(), text)
    return _RUN.sub(_say_run, _LETTERED.sub(_part_letter, text))


def _part_letter(numeral: re.Match[str]) -> str:
    """As in "stage IIIA" and "phase IIb"."""
    return f"{numeral[1]} {numeral[2].upper()}" if _LABEL.search(before(numeral)) else numeral[0]


def _say_run(run: re.Match[str]) -> str:
    earlier, numerals = before(run, 60), re.findall("[IVXL]+", run[0])
    first, label = numerals[0], _LABEL.search(earlier)
    is_letter = len(first) == 1
    # "Tell James I called" names no king.
    ends_name = first != "I" or _ENDS_NAME.match(run.string, run.end())
    if _RULER.search(earlier) or (_REGNAL.search(earlier) and ends_name):
        return _in_words(run[0], ranks=True).title().replace("The ", "the ").replace("And", "and")
    if label and is_letter:
        # "The class I take", "Type X to quit", "Section L".
        is_named = label["label"][0].isupper() or not (
            label["article"] or label["label"][-1] == "s"
        )
        is_number = (is_named or len(numerals) > 1) and (first in "IV" or "itle" in label[0])
    else:
        is_number = bool(label) or any(
            re.fullmatch("[IVX]{2,}", n) and not re.fullmatch("IV|X+", n) for n in numerals
        )
    if not is_number:
        return re.sub(r"\b(?:IV|XX+)\b", lambda letters: spell(letters[0]), run[0])
    said = _in_words(run[0], ranks=False)
    return said.capitalize() if re.search(r"\b[A-Z]\w* $", earlier) else said


def _in_words(run: str, *, ranks: bool) -> str:
    def say(numeral: re.Match[str]) -> str:
        values = [_VALUES[letter] for letter in numeral[0]]
        pairs = zip(values, [*values[1:], 0], strict=True)
        number = sum(-value if value < following else value for value, following in pairs)
        return f"the {ordinal(number)}" if ranks else cardinal(number)

    return re.sub("[IVXL]+", say, re.sub(" ?[-–] ?", " to ", run))

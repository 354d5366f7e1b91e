"""Numbers, times and prices in words, written as documents write them."""

import re
from fractions import Fraction
from itertools import pairwise

from voicerag.text.numerals import NUMBER_WORDS, ORDINAL_WORDS, digits_of, number_value
from voicerag.text.patterns import FLAGS, splice
from voicerag.text.quantities import Quantity, find_quantities
from voicerag.text.times import Clock, without_pauses
from voicerag.text.words import FUNCTION_WORDS
from voicerag.text.written_dates import MONTH_NAMES

_IN_WORDS = re.compile(rf"\b{NUMBER_WORDS}(?: and a half\b)?", FLAGS)
# A scale, an ordinal or a second part: "two million", "twenty first", "one hour ten minutes".
_LEFT_IN_WORDS = re.compile(rf"illion|half|hours? .*minute|[- ](?!seconds){ORDINAL_WORDS}$", FLAGS)
_SPELLED_HALF = re.compile(r"\b([ap]) m\b", FLAGS)
_DIGIT_RUN = re.compile(
    r"\b(?:(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b ?){3,}", FLAGS
)
_GUESSES = re.compile(
    rf"(?P<label>\b(?:room|suite|number|extension|code|route|bus|line) )?"
    rf"\b(?P<run>(?>{NUMBER_WORDS})(?:,? (?>{NUMBER_WORDS})){{1,9}})"
    rf"(?= (?:or {NUMBER_WORDS} )?(?:more )?"
    r"(?P<counted>people|children|of (?:us|them)|[a-z]+[^s\W]s)\b)",
    FLAGS,
)
_MOST_GUESSES = 4


def write_numbers(text: str) -> str:
    """Documents also say "a week", "noon", "twice" and a lone "one", so those stay."""
    text = _DIGIT_RUN.sub(_joined_digits, _GUESSES.sub(_listed, without_pauses(text)))
    text = splice(text, ((one.start, one.end, _written(one)) for one in find_quantities(text)))
    return re.sub(r"(?<=\.m\.)\.(?!\.)", "", text)


def _listed(guesses: re.Match[str]) -> str:
    """Numbers that rise evenly before what they count: "three four five people"."""
    numbers = [number_value(one) for one in re.findall(NUMBER_WORDS, guesses["run"], FLAGS)]
    steps = {second - first for first, second in pairwise(numbers)}
    is_even = steps == {1} or (steps == {2} and len(numbers) > 2)
    is_round = min(steps) > 0 and all(number % 5 == 0 for number in numbers)
    is_near = numbers[-1] <= numbers[0] * len(numbers) and len(numbers) <= _MOST_GUESSES
    is_counted = not guesses["label"] and guesses["counted"].lower() not in FUNCTION_WORDS
    is_list = (is_even or is_round) and is_near and is_counted
    return ", ".join(map(_decimal, numbers)) if is_list else guesses[0]


def _joined_digits(run: re.Match[str]) -> str:
    """Digits read one by one, unless they are a time such as "eight oh five a m"."""
    after = run.string[run.end() : run.end() + 4]
    before = run.string[max(0, run.start() - 3) : run.start()]
    is_time = run[0].split()[1:-1] == ["oh"] and (
        re.match(r"[ap]\W{0,2}m", after) or before == "at "
    )
    if is_time or run[0].lower().startswith("oh") or before.endswith(("ty ", "ty-", "nt ")):
        return run[0]
    return digits_of(run[0]) + " " * run[0].endswith(" ")


def _written(quantity: Quantity) -> str:
    said = quantity.text
    if quantity.kind == "time":
        return _time(quantity)
    if quantity.kind == "date":
        return _date(quantity)
    if quantity.number is None or quantity.kind == "phone" or said.lower() == "one":
        return said
    if quantity.unit == "dollar" and re.search(r"dollar|buck", said, FLAGS):
        dollars = quantity.number
        return f"${int(dollars):,}" if dollars.denominator == 1 else f"${float(dollars):,.2f}"
    words = _IN_WORDS.match(said)
    if not words or _LEFT_IN_WORDS.search(said, words.end()):
        return said
    if quantity.kind == "percent":
        return f"{_decimal(quantity.number)}%"
    rest = said[words.end() :] if quantity.key[2] or quantity.unit == "year" else ""
    return _decimal(quantity.number) + rest


def _decimal(number: Fraction) -> str:
    return f"{float(number):.6f}".rstrip("0").rstrip(".")


def _time(quantity: Quantity) -> str:
    said = quantity.text
    if re.search(r"noon$|mid", said, FLAGS) and "afternoon" not in said.lower():
        return said
    if said[0].isdigit() and not _SPELLED_HALF.search(said) and not re.search(r"\d[ .]\d", said):
        return said
    written = Clock(int(str(quantity.key[1])), "", 0, 0, certain=True).digits
    if daypart := re.search(r" (?:in the \w+|at night|tonight)$", said, FLAGS):
        return written + daypart[0]
    if re.search(r"[ap]\W{0,2}m\.?$", said, FLAGS):
        return f"{written} {quantity.unit}"
    return f"{written} o'clock" if said.lower().endswith("clock") else written


def _date(quantity: Quantity) -> str:
    _, year, month, day = quantity.key
    if re.search(r"\d", quantity.text):
        return quantity.text
    written = MONTH_NAMES[int(str(month)) - 1] + (f" {day}" if day else "")
    return f"{written}{',' if day else ''} {year}" if year else written

"""Telephone numbers."""

import re
from collections.abc import Iterator
from fractions import Fraction

import phonenumbers
from phonenumbers import NumberParseException, PhoneNumber, PhoneNumberMatcher, PhoneNumberType

from voicerag.settings.country import DEFAULT_COUNTRY, without_region
from voicerag.text.numerals import DIGIT_WORD, digits_of
from voicerag.text.patterns import FLAGS
from voicerag.text.quantity import Quantity

_GAP = r"(?: - |[-.‑– ])"
_START, _END = r"(?<![\w$£€])(?<!\d[-.,/])", r"(?!\w|-\d)"
_MANY_DIGITS = re.compile(r"(?:\d\D{0,2}){6}")
_DIALLED = re.compile(rf"{_START}[+(]{{0,2}}\d[-.‑– ()\d]*\d{_END}")
# What no numbering plan lists: local, unassigned and foreign numbers, letters and number words.
_SHAPE = re.compile(
    rf"{_START}(?:\+ ?\d{{1,3}}(?:{_GAP}?\(?\d{{1,4}}\)?){{2,5}}(?<=\d\d)"
    rf"|(?:1{_GAP}?)?(?:\(\d{{3}}\){_GAP}?|\d{{3}}{_GAP}?)\d{{3}}{_GAP}?\d{{4}}"
    rf"|\(?0\d{{1,4}}\)?(?:{_GAP}\d{{3,4}}){{2}}|\(?0\d{{4}}\)? ?\d{{5,6}}"
    r"|(?!\d\d0\D+\d\d00)\d{3}(?: - |[-.‑])\d{4}"
    r"|(?:1-)?8\d\d-(?-i:[A-Z\d]{2,7}(?:-[A-Z\d]{2,5}){0,2})(?<=[A-Z])"
    r"|(?:(?<=call )|(?<=dial )|(?<=text )|(?<=ring )|(?<=TTY )|(?<=TTY: )|(?<=NHS ))"
    r"(?P<short>\d-?\d-?\d)(?![-.,]?\d| \d{3})"
    rf"|{DIGIT_WORD}(?:(?:,? |-){DIGIT_WORD}){{6,14}}){_END}",
    FLAGS,
)
# Some plans allow nearly any digits, such as those of a range, a round number or a date.
_OTHER_FIGURE = re.compile(
    r"\d{1,4} ?[-–] ?\d{1,4}|\d{1,3}(?:[ .]000)+|\d{4}-\d\d-\d\d|(?:\d\d[-.]){2}(?:\d\d){1,2}"
)
_SHORTEST_DIGITS = 7


def find_phones(text: str, country: str = DEFAULT_COUNTRY) -> Iterator[Quantity]:
    """Numbers in order. One number has one key, with or without its country's prefix."""
    region = without_region(country)
    listed = list(_listed(text, region))
    shaped = (
        match.span()
        for match in _SHAPE.finditer(text)
        if not any(start < match.end() and match.start() < end for start, end in listed)
        and _is_whole(match, region)
    )
    for start, end in sorted([*listed, *shaped]):
        digits = _national_digits(text[start:end])
        number = Fraction(digits) if len(digits) == 3 else None
        yield Quantity("phone", ("phone", digits), "", text[start:end], start, end, number)


def is_phone_number(digits: str, country: str) -> bool:
    """Whether these digits, with any leading +, are a whole number to ring from this country.

    One of the usual length passes even if unassigned, since numbering plans change.
    """
    if not (number := _parsed(digits, without_region(country))):
        return False
    region = phonenumbers.region_code_for_country_code(number.country_code or 0)
    kinds = (PhoneNumberType.FIXED_LINE, PhoneNumberType.MOBILE)
    usual = filter(None, (phonenumbers.example_number_for_type(region, kind) for kind in kinds))
    lengths = {len(str(example.national_number)) for example in usual}
    if region == "US" and not digits.startswith("+"):
        lengths.add(_SHORTEST_DIGITS)
    return phonenumbers.is_valid_number(number) or len(str(number.national_number)) in lengths


def written_phone(digits: str, country: str) -> str:
    """Grouped as the country writes it, with no prefix added or dropped."""
    region = without_region(country)
    if not (number := _parsed(digits, region)):
        return digits
    national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
    is_same = re.sub(r"\D", "", national) == digits
    return national if is_same else phonenumbers.format_in_original_format(number, region)


def is_emergency_number(digits: str, country: str) -> bool:
    return phonenumbers.is_emergency_number(digits, without_region(country))


def _listed(text: str, region: str) -> Iterator[tuple[int, int]]:
    """The numbers that are valid in the country's plan, without their extensions."""
    for match in PhoneNumberMatcher(text, region) if _MANY_DIGITS.search(text) else ():
        dialled = _DIALLED.match(text, match.start, match.end)
        if dialled and not _OTHER_FIGURE.fullmatch(dialled[0]):
            yield dialled.span()


def _is_whole(match: re.Match[str], region: str) -> bool:
    if match["short"]:
        short = _parsed(match["short"], region)
        return bool(short and phonenumbers.is_valid_short_number_for_region(short, region))
    return len(_national_digits(match[0])) >= _SHORTEST_DIGITS


def _parsed(written: str, region: str | None) -> PhoneNumber | None:
    try:
        return phonenumbers.parse(written, region, keep_raw_input=True)
    except NumberParseException:
        return None


def _national_digits(written: str) -> str:
    if "+" in written and (number := _parsed(written, None)):
        return str(number.national_number)
    digits = digits_of(written) if written[0].isalpha() else re.sub(r"\W", "", written, flags=FLAGS)
    return re.sub(r"^(?:1(?=\w{10}$)|0(?=\d{8}))", "", digits)

"""A spreadsheet cell's value, as its number format shows it and a person would write it."""

import re
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from xlfmt import format_value

EPOCH = datetime(1899, 12, 30)
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|General|E[+-]|([A-Za-z]+)', re.IGNORECASE)
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?!h+\]|m+\]|s+\])[^\]]*\]|general', re.IGNORECASE)
_CURRENCIES = {"$": "$", "£": "£", "€": "€", "USD": "$", "GBP": "£", "EUR": "€"}
_CURRENCY = "|".join(map(re.escape, _CURRENCIES))
_AMOUNT = r"\d(?:[\d,. ]*\d)?"
_NAMES_MINUTES = re.compile(r'm(?:\\? )?(?:" ?(?:m|mins?|minutes?)\.? ?"|\\m)')
_NAMES_UNIT = re.compile(r'[dhm](?:\\? )?" ?(?:day|hour|hr|min)', re.IGNORECASE)
_FRACTION = re.compile(r'("[^"]*")|(?:[#0?,]+(?:\\?[ -]|" "))?([#0?]+/[#?\d]+)')
_OPTIONAL_DECIMAL = re.compile(r'("[^"]*"|\\.)|\.#')
_LONGEST_FORMAT = 255
# A time without a date falls at the start of the calendar: in 1899, or in 1904 on old Macs.
_YEAR_OF_BARE_TIMES = 1904


def cell_text(value: float | str, number_format: str, epoch: datetime = EPOCH) -> str:
    """Dates, times and durations are numbers of days, as spreadsheets store them."""
    if not number_format or len(number_format) > _LONGEST_FORMAT:
        number_format = "General"
    if isinstance(value, str):
        is_formatted = "@" in number_format or number_format.count(";") == 3
        return str(format_value(value, number_format)) if is_formatted else value
    codes = _codes(number_format)
    if not _is_temporal(codes):
        return _number(value, number_format, codes)
    if _NAMES_UNIT.search(number_format) and not re.search("[:.y]|[hm]mm", codes):
        return _days_text(value) if "d" in codes else duration_text(value)
    if "[" in codes or (re.search("[hs]", codes) and _NAMES_MINUTES.search(number_format)):
        return duration_text(value)
    try:
        moment = epoch + timedelta(seconds=round(value * 86_400))
    except OverflowError:  # Excel fills such a cell with #.
        return ""
    return _moment(moment, codes)


def clock_as_duration(value: float, number_format: str) -> str | None:
    """For a cell such as 1:30, which may be a time of day or a length of time: the latter."""
    codes = _codes(number_format)
    is_clock = _is_temporal(codes) and ":" in codes and not re.search(r"[dy\[]|a/p|am/pm", codes)
    return duration_text(value) if is_clock else None


def duration_text(days: float) -> str:
    minutes, seconds = divmod(round(abs(days) * 86_400), 60)
    counts = zip((*divmod(minutes, 60), seconds), ("hour", "minute", "second"), strict=True)
    text = " ".join(f"{count} {unit}{'s' * (count != 1)}" for count, unit in counts if count)
    return "-" * (days < 0) + text if text else "0 minutes"


def _days_text(days: float) -> str:
    whole, rest = divmod(days, 1)
    parts = [f"{whole:.0f} day{'s' * (whole != 1)}"] * bool(whole)
    return " ".join(parts + [duration_text(rest)] * bool(rest or not whole))


def written_number(shown: str, value: float) -> str:
    """Without the layout of an account: padding, brackets for a minus, a dash for nothing."""
    text = " ".join(shown.split())
    if value == 0 and re.fullmatch(rf"(?:{_CURRENCY})? ?- ?(?:{_CURRENCY})?", text):
        text = text.replace("-", "0")
    if is_negative := value < 0 and bool(re.search("[1-9]", text)):
        text = re.sub(r"\((.*\d.*)\)", r"\1", text)
        text = re.sub(r"^(\D*?)[-−] ?|-$", r"\1", text, count=1)
    text = re.sub(r"(?<![\w.])\.(?=\d)", "0.", text)
    before = re.fullmatch(rf"(?P<unit>{_CURRENCY}) ?(?P<amount>{_AMOUNT})(?P<rest>.*)", text)
    after = re.fullmatch(rf"(?P<amount>{_AMOUNT}) ?(?P<unit>{_CURRENCY})(?P<rest>\W.*|)", text)
    if money := before or after:
        text = _CURRENCIES[money["unit"]] + money["amount"].removesuffix(".00") + money["rest"]
    return "-" * is_negative + text


@lru_cache(maxsize=256)
def _codes(number_format: str) -> str:
    return _LITERAL.sub("", number_format).lower().partition(";")[0]


def _is_temporal(codes: str) -> bool:
    return bool(re.search("[dmyhs]", codes)) and not re.search(
        "[#?0]", re.sub(r"s\]?\.0+", "", codes)
    )


def _number(value: float, number_format: str, codes: str) -> str:
    is_general = number_format.lower() in ("general", "@")
    if (is_general and abs(value) >= 1e9) or re.search("e[+-]", codes):
        return f"{Decimal(f'{value:.15g}'):f}"  # Nobody says a number with an exponent.
    # Programs other than Excel leave units unquoted, as in `0 kg`.
    quoted = _TOKEN.sub(lambda token: f'"{token[1]}"' if token[1] else token[0], number_format)
    shown = _formatted(value, "General" if is_general else quoted)
    if value < 0 and ";" in quoted and _words(shown) - _words(_formatted(-value, quoted)):
        return written_number(shown, -value)  # Words stand for the sign, as in "$5 credit".
    return written_number(shown, value)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", text))


def _formatted(value: float, number_format: str) -> str:
    """xlfmt takes a bare locale for dollars, and drops a unit after decimals that are not shown.

    It also loses the whole part of a fraction, unless the format opens with "# ".
    """
    number_format = _FRACTION.sub(lambda found: found[1] or f"# {found[2]}", number_format)
    number_format = re.sub(r"\[\$-[^\]]*\]", "", number_format)
    forced = _OPTIONAL_DECIMAL.sub(lambda found: found[1] or ".0", number_format)
    shown = str(format_value(value, forced))
    return shown if forced == number_format else re.sub(r"(?<=\d)\.0(?!\d)", "", shown, count=1)


def _moment(moment: datetime, codes: str) -> str:
    has_meridiem = bool(re.search("am/pm|a/p", codes))
    codes = re.sub("am/pm|a/p", "", codes)
    date_codes = re.sub(r"h+\W*m{1,2}(?!m)|m{1,2}\W*s+|[hs]", "", codes)
    if day := _date(moment, date_codes):
        has_clock = "h" in codes and (moment.hour or moment.minute)
        return f"{day} at {_time_of_day(moment)}" if has_clock else day
    if has_meridiem or ("h" in codes and moment.year > _YEAR_OF_BARE_TIMES):
        return _time_of_day(moment)
    if "h" not in codes:
        return f"{moment.minute}:{moment:%S}" if "m" in codes else str(moment.second)
    seconds = f":{moment:%S}" if "s" in codes and moment.second else ""
    return f"{moment.hour:0{2 if 'hh' in codes else 1}}:{moment:%M}{seconds}"


def _time_of_day(moment: datetime) -> str:
    moment += timedelta(seconds=30)
    minutes = f":{moment:%M}" if moment.minute else ""
    return f"{moment.hour % 12 or 12}{minutes} {'a.m.' if moment.hour < 12 else 'p.m.'}"


def _date(moment: datetime, codes: str) -> str:
    """The parts that the cell shows, with the month by name so that their order is plain."""
    day = str(moment.day) if re.search("(?<!d)dd?(?!d)", codes) else ""
    month = f"{moment:%B}" if "m" in codes else ""
    year = str(moment.year) if "y" in codes else ""
    parts = [f"{month} {day}".strip(), year] if day else [f"{month} {year}".strip()]
    return ", ".join(filter(None, [f"{moment:%A}" if "ddd" in codes else "", *parts]))

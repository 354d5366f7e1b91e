"""The name, phone, address and hours that a page declares for search engines."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bs4 import BeautifulSoup

from voicerag.documents.document import Detail
from voicerag.documents.lines import plain
from voicerag.text.days import DAY_NAMES

_DAY = r"\b(?:mo|tu|we|th|fr|sa|su)[a-z]*"
_RULE = re.compile(rf"((?:{_DAY}[-, ]*)+)(\d\d?:\d\d) ?- ?(\d\d?:\d\d)[,; ]*")
_ADDRESS = ("streetAddress", "addressLocality", "addressRegion", "postalCode")
# Businesses have hundreds of types, so it is the others that are listed.
_NO_BUSINESS = re.compile(r"Person|(?:Event|Page|Article|Posting|Product|Offer)\b")


def declared_details(page: BeautifulSoup) -> Iterator[Detail]:
    for meta in page.select('meta[property="og:site_name"][content]'):
        yield Detail("", "name", _text(meta["content"]))
    for script in page.select('script[type="application/ld+json" i]'):
        things = []
        with suppress(ValueError):  # Search engines pass over a broken one too.
            things = list(_things(json.loads(script.get_text(), strict=False)))
        for thing in things:
            kind, name = str(thing.get("@type")), _text(thing.get("name"))
            points = (p for p in _each(thing.get("contactPoint")) if isinstance(p, dict))
            phones = _each(thing.get("telephone")) or [p.get("telephone") for p in points]
            values = {
                "phone": _text(phones[0]).removeprefix("tel:") if len(phones) == 1 else "",
                "address": _address(thing.get("address")),
                "hours": _hours(thing),
            }
            is_named = any(values.values()) or re.search("Organization|WebSite|Business", kind)
            if is_named and not _NO_BUSINESS.search(kind):
                found = {"name": name, **values}
                yield from (Detail(name, key, value) for key, value in found.items() if value)


def _things(data: Any) -> Iterator[dict[str, Any]]:
    """Not what is nested in them, such as an event's venue or a review's author."""
    for thing in _each(data):
        if isinstance(thing, dict):
            yield thing
            for key in ("@graph", "mainEntity", "publisher"):
                yield from _things(thing.get(key))


def _address(address: Any) -> str:
    address = address[0] if isinstance(address, list) and len(address) == 1 else address
    if isinstance(address, dict) and _text(address.get("streetAddress")):
        address = "\n".join(_text(address.get(part)) for part in _ADDRESS)
    lines = address.splitlines() if isinstance(address, str) else ()
    return ", ".join(filter(None, (_text(line).strip(", ") for line in lines)))


def _hours(thing: dict[str, Any]) -> str:
    """As "Monday 9 am to 5 pm; Sunday closed", or nothing unless all of it is understood."""
    rules = [
        (" ".join(str(day).rpartition("/")[2] for day in _each(rule.get("dayOfWeek"))).lower(),
         _text(rule.get("opens")), _text(rule.get("closes")))
        for rule in _each(thing.get("openingHoursSpecification"))
        # A season's or a holiday's hours are not the week's.
        if isinstance(rule, dict) and not (rule.get("validFrom") or rule.get("validThrough"))
    ]  # fmt: skip
    if not rules:
        written = " ".join(map(_text, _each(thing.get("openingHours")))).lower()
        written = re.sub(rf"(?:{_DAY}[-, ]*)+(?:closed|off)", r"\g<0>00:00-00:00", written)
        written = re.sub("closed|off", "", written)
        rules = [] if _RULE.sub("", written).strip(" ,") else _RULE.findall(written)
    week: dict[int, list[str]] = {}
    try:
        for days, opens, closes in rules:
            for day in _days(days):
                week.setdefault(day, []).append(_span(opens, closes))
    except ValueError:
        return ""
    return "; ".join(
        f"{DAY_NAMES[day]} {' and '.join(dict.fromkeys(week[day]))}" for day in sorted(week)
    )


def _days(written: str) -> Iterator[int]:
    codes = [day[:2].lower() for day in DAY_NAMES]
    for first, last in re.findall(rf"({_DAY})(?: ?- ?({_DAY}))?", written):
        start, end = codes.index(first[:2]), codes.index((last or first)[:2])
        yield from ((start + step) % 7 for step in range((end - start) % 7 + 1))


def _span(opens: str, closes: str) -> str:
    start, end = _clock(opens), _clock(closes)
    if start == "12 am" and end in ("12 am", "11:59 pm"):
        return "closed" if closes.startswith("0") else "open 24 hours"
    return f"{start} to {end}"


def _clock(written: str) -> str:
    if not (found := re.fullmatch(r"([01]?\d|2[0-4]):([0-5]\d)(?::[\d:+Z-]+)?", written)):
        raise ValueError(written)
    hour, minutes = int(found[1]) % 24, f":{found[2]}".removesuffix(":00")
    return f"{hour % 12 or 12}{minutes} {'am' if hour < 12 else 'pm'}"


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _text(value: Any) -> str:
    return plain(html.unescape(str(value))) if isinstance(value, str | int) else ""

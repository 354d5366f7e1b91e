"""Which fields of a data file are for callers, and how those that belong together are said."""

import re
from typing import TypeAlias

from voicerag.documents.lines import is_value, plain
from voicerag.documents.tree import Omission

Value: TypeAlias = "str | list[Value] | Record"
"""Every number, time and truth value is the text that the file gives; null is empty."""
Record: TypeAlias = "dict[str, Value]"

_WORD_EDGE = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")
_FOR_THE_SITE = re.compile(
    r"@\w+|\$[a-z]+|id|uuid|slug|icon|css|alt|layout|template|identifier|featured|highlighted"
    r"|target|(?:sort )?order|class name|lat(?:itude)?|lng|lon(?:gitude)?|(?:created|updated) at"
    r"|(?:button|btn|cta)(?: text| label)?|(?:image|img) alt",
    re.IGNORECASE,
)
_NOT_SPOKEN = re.compile(
    r"(?:\.{0,2}/|#)[^\s\d]\S*|[/#]|#[\da-f]{6}|\S+\.(?:html?|md|jpe?g|png|gif|svg|webp)", re.I
)
_LINK_KEY = re.compile(r"(?:.* )?(?:link|url|href|path|page ?ref)", re.IGNORECASE)
_MENU_KEYS = {"name", "title", "text", "label", "weight", "parent", "external"}
_SECRET = re.compile(
    r"(?!.*wi-? ?fi).*\b(?:password|secret|token|(?:api|private|access|secret)[ -]?key)", re.I
)
_WITHDRAWN = dict.fromkeys(("draft", "hidden", "archived", "deleted"), "yes") | dict.fromkeys(
    ("published", "active", "enabled", "visible"), "no"
)
_TRUTHS = {"true": "yes", "false": "no"}
_SIGNS = {"USD": "$", "GBP": "£", "EUR": "€"}
_AMOUNT = re.compile(r"\d[\d,]*(?:\.\d+)?")
_PRICE_KEY = re.compile(r"value|amount|(?:.* )?(?:price|cost|fee)s?(?: per \w+)?", re.IGNORECASE)
_KEY_WITH_UNIT = re.compile(r"(.+?) (?:in )?(usd|gbp|eur|cents|minutes|hours|days|months)", re.I)
_RANGES = (("open", "close"), ("opens", "closes"), ("opening", "closing"), ("from", "to"))
_TIME = re.compile(r"\d\d?(?:[:.]\d\d)?(?: ?[ap]\.?m\.?)?|noon|midnight", re.IGNORECASE)


def for_callers(
    value: Value, omissions: list[Omission], currency: str = "", is_price: bool = False
) -> Value:
    """Without what only a site needs. `is_price` if it stands under a key such as "fees"."""
    if isinstance(value, str):
        return _scalar(value, currency if is_price else "")
    if isinstance(value, list):
        kept = (for_callers(each, omissions, currency, is_price) for each in value)
        return [each for each in kept if each]
    return _record(_in_words(value), omissions, currency, is_price)


def _record(fields: Record, omissions: list[Omission], currency: str, is_price: bool) -> Record:
    texts = {key.lower(): _scalar(each) for key, each in fields.items() if isinstance(each, str)}
    name = plain(texts.get("name") or texts.get("title") or next(iter(texts.values()), ""))[:40]
    flags = {k for k in _WITHDRAWN if texts.get(k, "").lower() in ("yes", "no")}
    if flag := min((key for key in flags if texts[key].lower() == _WITHDRAWN[key]), default=""):
        omissions.append(Omission(f'"{name}" was left out, because of its "{flag}" field'))
        return {}
    stated = texts.pop("currency", "") or texts.pop("price currency", "")
    currency = plain(stated).rstrip(".") or currency
    # Among plain amounts, as in "adult: 5", each is a price. In a record, only some are.
    are_prices = is_price and all(map(_AMOUNT.fullmatch, texts.values()))
    kept: Record = {}
    for key, each in fields.items():
        text, is_amount = texts.get(key.lower(), ""), bool(_PRICE_KEY.fullmatch(key))
        if _SECRET.fullmatch(key) and each and not is_value(text):
            omissions.append(Omission(f'"{key}" was left out, as a secret; take it off this file'))
        elif is_amount and currency and re.fullmatch(r"0(?:\.0+)?", text):
            # Sites show 0 as "free" or as "ask us".
            omissions.append(Omission(f'the price 0 of "{name}" was left out; write "free" if so'))
        elif not (_FOR_THE_SITE.fullmatch(key) or key.lower() in flags or _is_link(key, each)):
            said = for_callers(each, omissions, currency, is_amount or are_prices)
            is_vague = currency and key.lower() in ("value", "amount") and "Price" not in fields
            kept |= {"Price" if is_vague else key: said} if said else {}
    is_linked = any(_is_link(key, each) and ":" not in each for key, each in fields.items())
    if is_linked and {key.lower() for key in kept} <= _MENU_KEYS:
        return {}  # An entry of the site's menu.
    return _with_hours(_without_said_currency(kept, currency))


def _in_words(record: Record) -> Record:
    """`duration_minutes: 15` becomes `Duration: 15 minutes`, and an address one line."""
    worded: Record = {}
    for written, value in record.items():
        key = " ".join(_WORD_EDGE.sub(" ", written).split())
        key = key.capitalize() if key[:1].islower() else key
        unit = _KEY_WITH_UNIT.fullmatch(key)
        if unit and isinstance(value, str) and _AMOUNT.fullmatch(value):
            key, value = unit[1], _scalar(value, unit[2])
        elif key.endswith(("Address", " address")) and isinstance(value, dict):
            lines = [each for name, each in value.items() if not _FOR_THE_SITE.fullmatch(name)]
            if all(isinstance(line, str) for line in lines):
                value = ", ".join(str(line) for line in lines if line)
        worded[written if key in worded else key] = value
    return worded


def _scalar(text: str, unit: str = "") -> str:
    if _NOT_SPOKEN.fullmatch(text := text.strip()):
        return ""
    if unit and _AMOUNT.fullmatch(text):
        sign = _SIGNS.get(unit.upper(), unit)
        is_money = sign in _SIGNS.values()
        return sign + re.sub(r"\.\d$", r"\g<0>0", text) if is_money else f"{text} {unit}"
    text = re.sub(r"^https?://schema\.org/", "", text)  # Its days are written as addresses.
    return _TRUTHS.get(text.lower()) or re.sub(r"^(?:mailto|tel):([^?]*).*", r"\1", text)


def _is_link(key: str, value: Value) -> bool:
    is_address = isinstance(value, str) and re.fullmatch(r"\S*(?:[/#]|\.[a-z])\S*", value[:200])
    return bool(is_address and _LINK_KEY.fullmatch(key))


def _without_said_currency(record: Record, currency: str) -> Record:
    """It stays where it is all that tells what a number is."""
    others = {k: each for k, each in record.items() if k not in ("Currency", "Price currency")}
    if len(others) == len(record) or _SIGNS.get(currency.upper(), currency) in str(others):
        return others
    return record if re.search(r"\d", str(others.values())) else others


def _with_hours(record: Record) -> Record:
    """Opening and closing times are one range, and a day that is marked closed has none."""
    keys = {key.lower().removesuffix(" time"): key for key in record}
    texts = {name: text for name, key in keys.items() if isinstance(text := record[key], str)}
    closed, opened = (texts.get(name, "").lower() for name in ("closed", "open"))
    hours, used = "", {"closed"} if closed in ("yes", "no") else set()
    for start, end in _RANGES:
        times = [texts.get(start, ""), texts.get(end, "")]
        if all(map(_TIME.fullmatch, times)) and (start != "from" or ":" in times[0]):
            hours, used = " to ".join(times), used | {start, end}
    if closed == "yes" or opened == "no":
        hours, used = "closed", used | {"open", "hours"}
    if not hours or ("hours" in keys and hours != "closed"):
        return record
    merged = {keys[name] for name in used if name in keys}
    return {key: each for key, each in record.items() if key not in merged} | {"Hours": hours}

"""How long a busy server asks a client to wait."""

import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz


def retry_after_s(headers: Mapping[str, str]) -> float:
    """0 if it does not say. A date counts from the server's own, since clocks differ."""
    asked = headers.get("retry-after", "").strip()
    if asked.isdecimal():
        return float(asked)
    then, now = parsedate_tz(asked), parsedate_tz(headers.get("date", ""))
    if then is None:
        return 0
    try:
        return max(0, mktime_tz(then) - (mktime_tz(now) if now else time.time()))
    except (OverflowError, ValueError):
        return 0

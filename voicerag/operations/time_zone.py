"""The time zone that `init` proposes."""

from contextlib import suppress
from importlib.resources import files
from zoneinfo import available_timezones

import phonenumbers
from phonenumbers.timezone import time_zones_for_number
from tzlocal import get_localzone_name

from voicerag.settings.country import DEFAULT_COUNTRY, without_region


def propose_time_zone(phone: str, country: str) -> str:
    """This computer's, else the only one of the phone number or the country, else empty.

    Servers and containers are set to UTC wherever they stand, so that says nothing.
    """
    region = without_region(country.upper())
    places = {zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone}
    with suppress(LookupError, ValueError):  # The system's files may name none, or disagree.
        if (here := get_localzone_name()) in places:
            return here
    of_phone: tuple[str, ...] = ()
    with suppress(phonenumbers.NumberParseException):
        of_phone = time_zones_for_number(phonenumbers.parse(phone, region or DEFAULT_COUNTRY))
    of_country = [zone for code, zone in _zones_by_country() if code == region]
    only = (zones[0] for zones in (of_phone, of_country) if len(zones) == 1)
    return next((zone for zone in only if zone in places), "")


def _zones_by_country() -> list[tuple[str, str]]:
    lines = (files("tzdata") / "zoneinfo" / "zone.tab").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [(row[0], row[2]) for row in rows]

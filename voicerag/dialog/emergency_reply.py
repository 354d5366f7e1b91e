"""What is said to a caller who reports an emergency."""

from voicerag.settings import Settings
from voicerag.settings.country import without_region
from voicerag.understanding.safety import Alarm

# The number that brings an ambulance. `phonenumbers` lists the police's too, and marks neither.
_COUNTRIES_BY_NUMBER = {
    "911": "US CA MX PR GU VI BM KY CR PH",
    "999": "GB IM JE GG IE HK MY KE BD",
    "000": "AU",
    "111": "NZ",
    "995": "SG",
    "998": "AE",
    "119": "JP KR TW",
    "112": "AT BE BG CH CY CZ DE DK EE ES FI FR GR HR HU IS IT LI LT LU LV MT NL NO PL PT RO SE SI "
    "SK TR IN",
}
EMERGENCY_NUMBERS = {
    country: number for number, listed in _COUNTRIES_BY_NUMBER.items() for country in listed.split()
}


def emergency_reply(settings: Settings, alarm: Alarm) -> str:
    """A number is named only for a country that the operator set: the default may be wrong."""
    country = without_region(settings.country) if "country" in settings.model_fields_set else ""
    number = EMERGENCY_NUMBERS.get(country, "your local emergency number")
    usual = f"If this is an emergency, please call {number} now. I can't send help myself."
    own = settings.safety.reply or usual
    return " ".join(
        reply for kind, reply in ((Alarm.OWN, own), (Alarm.USUAL, usual)) if kind in alarm
    )


def emergency_opening(settings: Settings, reply: str) -> str:
    """The emergency reply that `reply` opens with, without what follows it about a request."""
    known = (emergency_reply(settings, alarm) for alarm in (Alarm.OWN | Alarm.USUAL, Alarm.USUAL))
    return next(filter(reply.startswith, known), emergency_reply(settings, Alarm.OWN))

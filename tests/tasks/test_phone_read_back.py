import random
import re

import phonenumbers
import pytest

from voicerag.settings.language import SpeechSettings
from voicerag.speech.spoken_form import spoken_form
from voicerag.speech.spoken_form.words import digit_by_digit
from voicerag.tasks.formats import Context, Phone


@pytest.mark.parametrize(
    ("country", "value", "written"),
    [
        ("US", "3125550187", "(312) 555-0187"),
        ("US", "5550187", "555-0187"),
        ("US", "+442079460123", "+44 20 7946 0123"),
        ("GB", "07700900123", "07700 900123"),
        ("US", "31255", "the number 31255"),
    ],
)
def test_a_number_is_read_back_as_it_is_written(country, value, written):
    assert Phone(context=Context(country=country)).read_back(value) == written


@pytest.mark.parametrize("country", ["US", "GB", "AU", "IE", "IN", "NZ", "SG", "ZA"])
def test_a_number_or_its_start_is_spoken_digit_by_digit(country):
    chance, phone = random.Random(country), Phone(context=Context(country=country))
    for style in ("NATIONAL", "E164") * 15:
        kind, form = chance.randrange(2), getattr(phonenumbers.PhoneNumberFormat, style)
        usual = phonenumbers.format_number(
            phonenumbers.example_number_for_type(country, kind), form
        )
        value = re.sub(r"[^+\d]", "", usual)[:-6] + "".join(chance.choices("000123456789", k=6))
        for part in (value, value[: chance.randrange(2, len(value))]):
            spoken = spoken_form(f"I have {phone.read_back(part)}.", SpeechSettings(), country)
            said = re.sub(r"I have |the number |plus,? |[,.]", "", spoken)
            assert said.replace("eight hundred", "eight zero zero") == digit_by_digit(
                part.strip("+")
            )

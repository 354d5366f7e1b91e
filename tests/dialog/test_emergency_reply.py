import pytest
from phonenumbers import is_emergency_number

from tests.dialog.scripted import talk
from tests.fakes import FakeJudge
from voicerag.dialog.emergency_reply import EMERGENCY_NUMBERS, emergency_opening
from voicerag.settings import Settings

GAS = {"phrases": ["gas leak"], "reply": "Leave the building."}
USUAL = "If this is an emergency, please call 911 now. I can't send help myself."


def reply_to(text, **settings):
    (turn,) = talk(text, settings=settings, judge=FakeJudge())
    return turn.reply if turn.outcome == "safety" else None


@pytest.mark.parametrize("text", ["he is not breathing", "I want to kill myself"])
def test_a_folder_with_no_settings_raises_the_alarm_and_guesses_no_number(text):
    assert "call your local emergency number now" in reply_to(text)


@pytest.mark.parametrize(
    ("country", "number"),
    [("US", "911"), ("GB-SCT", "999"), ("AU", "000"), ("BR", "your local emergency number")],
)
def test_the_number_is_that_of_the_country(country, number):
    assert f"call {number} now" in reply_to("he is not breathing", country=country)


def test_each_number_is_an_emergency_number_in_its_country():
    assert [at for at, n in EMERGENCY_NUMBERS.items() if not is_emergency_number(n, at)] == []


def test_the_reply_can_be_reworded():
    assert reply_to("he is not breathing", safety={"reply": "Dial 2222."}) == "Dial 2222."


@pytest.mark.parametrize("text", ["he is not breathing", "there is a gas leak"])
def test_phrases_add_to_the_built_in_kinds(text):
    assert reply_to(text, safety={"phrases": ["gas leak"]})


def test_the_built_in_kinds_can_be_switched_off():
    assert not reply_to("he is not breathing", safety={"built_in": False})
    assert reply_to("gas leak", safety={"built_in": False, "phrases": ["gas leak"]})


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("he is not breathing", USUAL),
        ("I want to kill myself", USUAL),
        ("there is a gas leak", "Leave the building."),
        ("there is a gas leak and he is not breathing", f"Leave the building. {USUAL}"),
    ],
)
def test_a_reply_for_other_dangers_is_kept_for_them(text, reply):
    assert reply_to(text, country="US", safety=GAS) == reply
    settings = Settings.model_validate({"country": "US", "safety": GAS})
    assert emergency_opening(settings, f"{reply} Your request is taken.") == reply


def test_a_medical_phrase_makes_the_reply_that_of_every_kind():
    safety = {"phrases": ["gas leak", "he is not breathing"], "reply": "Dial 2222."}
    assert reply_to("I want to kill myself", safety=safety) == "Dial 2222."

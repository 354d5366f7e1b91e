import pytest

from voicerag.dialog.caller import without_number_rung
from voicerag.settings import Settings


@pytest.mark.parametrize(
    ("contact", "phone", "kept"),
    [
        ("We can help. Call 555-0160.", "", "We can help."),
        ("Call (212) 555-0160.", "555-0160", ""),
        ("Call 555-0160. At night, call 555-0177.", "", "At night, call 555-0177."),
        ("Call the nurse on 555-0177.", "555-0160", "Call the nurse on 555-0177."),
        ("If it is urgent, call 911.", "", "If it is urgent, call 911."),
        ("Write to desk@example.org.", "555-0160", "Write to desk@example.org."),
    ],
)
def test_only_the_main_number_is_left_out(contact, phone, kept):
    settings = Settings.model_validate({"contact": contact, "about": {"phone": phone}})
    assert without_number_rung(f"Sorry. {contact}", settings) == f"Sorry. {kept}".strip()

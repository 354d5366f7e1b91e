import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tasks.values import found

PAIRS = {
    "name": ("Ann Lee", "Anna Lee", "Mary Parker"),
    "phone": ("555 0142", "212 555 0188"),
    "email": ("ann@example.com", "bo at example dot org"),
    "date": ("Friday", "March 5", "tomorrow"),
    "time": ("3 pm", "10:30 a.m.", "noon"),
    "number": ("six", "25", "twelve"),
}
MARKERS = ["sorry", "no", "no wait", "I mean", "actually", "oh no sorry", "or rather", "make that"]


@given(st.data(), st.sampled_from(sorted(PAIRS)), st.sampled_from(MARKERS), st.booleans())
def test_a_correction_beats_the_first_value(data, kind, marker, is_punctuated):
    first, meant = data.draw(st.permutations(PAIRS[kind]))[:2]
    text = f"{first}, {marker}, {meant}." if is_punctuated else f"{first} {marker} {meant}".lower()
    assert found(kind, text) == found(kind, meant) != ""


@pytest.mark.parametrize(
    ("kind", "previous", "text", "value"),
    [
        ("name", "Ann Lee", "No, Anna Lee", "Anna Lee"),
        ("name", "Ann Lee", "no the last name is park", "Ann Park"),
        ("name", "Vanessa Bloom", "no it's spelled b l u m e", "Vanessa Blume"),
        ("name", "Catherine Lee", "No, with a K.", "Katherine Lee"),
        ("name", "Ann Lee", "no totally incorrect", ""),
        ("name", "Ann Lee", "Yes, Friday", ""),
        ("phone", "5550142", "no, it ends in 43", "5550143"),
        ("time", "09:00", "no, p.m.", "21:00"),
        ("date", "2030-06-21", "No, the 22nd.", "2030-06-22"),
    ],
)
def test_a_value_read_back_may_be_corrected_in_part(kind, previous, text, value):
    assert found(kind, text, asked=False, previous=previous) == value

import string
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from voicerag.tasks.formats import BUILT_IN, Choice, Code

TODAY = date(2030, 6, 12)  # a Wednesday
BOOKING = Code("[A-Z]{3}[0-9]{3}", "")


def found(kind, text):
    if isinstance(kind, str):
        built, pattern, description = BUILT_IN[kind]
        kind = built(pattern, description)
    return " | ".join(kind.find(text, TODAY, asked=True).values)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("It's abc-123, thanks.", "ABC123"),
        ("A B C ONE TWO THREE", "ABC123"),
        ("A.B.C. one twenty-three", "ABC123"),
        ("a b c, um, and then one hundred and five", "ABC105"),
        ("B as in boy, D for dog, oh, double five oh", "BDO550"),
        ("kilo lima mike triple seven", "KLM777"),
        ("see bee are one to three", "CBR123"),
        ("double you double A nine nine for", "WAA994"),
        ("Oh, my ID is XYZ 789 I think", "XYZ789"),
        ("ABC124, no sorry, ABC123", "ABC123"),
        ("ABC123, no sorry, ABC12", ""),
        ("ABC123 4", ""),
        ("Q ABC123", ""),
        ("ABC1O3", ""),
    ],
)
def test_codes_as_people_say_them(text, value):
    assert found(BOOKING, text) == value


@given(
    st.text(string.ascii_uppercase.replace("O", ""), max_size=5),
    st.text(string.digits, max_size=5),
    st.sampled_from(["", " ", "-", ", "]),
    st.booleans(),
)
def test_a_code_is_never_padded_or_trimmed(letters, digits, separator, in_words):
    numbers = " ".join(map(num2words, digits)) if in_words else separator.join(digits)
    expected = letters + digits if len(letters) == len(digits) == 3 else ""
    assert found(BOOKING, f"it is {separator.join(letters)} {numbers}") == expected


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("phone", "(212) 555-0134", "2125550134"),
        ("phone", "one eight hundred five five five oh one double nine", "18005550199"),
        ("phone", "plus 44 20 7946 0018", "+442079460018"),
        ("phone", "555 01345", ""),
        ("number", "about twenty five", "25"),
        ("number", "1,200.", "1200"),
        ("number", "minus three", ""),
        ("date", "March fifth", "2031-03-05"),
        ("date", "the third of July nineteen eighty four", "1984-07-03"),
        ("date", "2031-01-02", "2031-01-02"),
        ("date", "tomorrow", "2030-06-13"),
        ("date", "on Wednesday", "2030-06-19"),
        ("date", "May I come on the 20th", "2030-06-20"),
        ("date", "the 20th of next month", ""),
        ("date", "Friday, June 21", "2030-06-21"),
        ("date", "tomorrow at three", "2030-06-13"),
        ("date", "March 5 at 10", "2031-03-05"),
        ("date", "yes may fifth", "2031-05-05"),
        ("date", "March fifth eighty four", "1984-03-05"),
        ("date", "Mar 5 '84", "1984-03-05"),
        ("date", "5-Mar-1984", "1984-03-05"),
        ("date", "12 25 1984", "1984-12-25"),
        ("date", "it's 3/25", "2031-03-25"),
        ("date", "last Friday", "2030-06-07"),
        ("date", "Monday or Tuesday", "2030-06-17 | 2030-06-18"),
        ("date", "01/02/2031", ""),
        ("date", "February 30", ""),
        ("date", "in 3 days", ""),
        ("name", "Yes, it's José O'Neil-Smith.", "José O'Neil-Smith"),
        ("name", "will smith", "Will Smith"),
        ("name", "My name is Dr. A. Rao, thanks", "Dr. A. Rao"),
        ("name", "J-O-N Park", "Jon Park"),
        ("name", "I don't know", ""),
        ("name", "=cmd()", ""),
    ],
)
def test_built_in_kinds(kind, text, value):
    assert found(kind, text) == value


@given(st.sampled_from(sorted(BUILT_IN)), st.text(max_size=30))
def test_whatever_is_found_fits_the_format(kind, text):
    built, pattern, description = BUILT_IN[kind]
    form = built(pattern, description)
    assert all(map(form.accepts, form.find(text, TODAY, asked=True).values))


def test_choices():
    times = Choice(("morning", "late morning", "evening"))
    assert found(times, "Late morning, please") == "late morning"
    assert found(times, "not the morning, evenings") == "evening"
    assert found(times, "noon") == ""

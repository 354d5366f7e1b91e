import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from tests.labelled import check_cases
from tests.tasks.values import TODAY, found
from voicerag.tasks.formats import BUILT_IN, Choice, Code, Context

BOOKING = Code("[A-Z]{3}[0-9]{3}")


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
        ("ABC 123 sorry 124", "ABC124"),
        ("ABC123, sorry I'm late", "ABC123"),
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
        ("date", "01/02/2031", "2031-01-02"),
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
    form = BUILT_IN[kind]()
    assert all(map(form.accepts, form.find(text, TODAY, asked=True).values))


def test_labelled_cases():
    check_cases("values", lambda said: found(*said.split(": ", 1)))


def test_choices():
    times = Choice(("morning", "late morning", "evening"))
    assert found(times, "Late morning, please") == "late morning"
    assert found(times, "not the morning, evenings") == "evening"
    assert found(times, "noon") == ""


def test_a_choice_may_sound_like_a_correction():
    seats = Choice(("window", "aisle", "no preference", "not sure"))
    assert found(seats, "window, no wait, aisle") == "aisle"
    assert found(seats, "window sorry no preference") == "no preference"
    assert found(seats, "I'm not sure") == "not sure"
    assert found(seats, "aisle rather than window") == "aisle"


def test_a_question_may_ask_for_a_bound():
    assert found("time", "after 3 pm", question="After what time can we call?") == "15:00"


def test_a_pattern_settles_the_half_of_the_day():
    assert found(BUILT_IN["time"]("(1[7-9]|2[0-2]):.."), "nine") == "21:00"


def test_text_is_kept_whole_or_not_at_all():
    assert found("text", "late\x1b[2J\nagain") == "late [2J again"
    assert found("text", "word " * 201) == ""


@pytest.mark.parametrize(
    ("country", "kind", "text", "value"),
    [
        ("GB", "date", "01/02/2031", "2031-02-01"),
        ("GB-SCT", "date", "05032031", "2031-03-05"),
        ("GB", "phone", "oh double seven double oh nine hundred one two three", "07700900123"),
        ("GB", "phone", "020 7946 0018", "02079460018"),
        ("GB", "phone", "555 0142", ""),
        ("AU", "phone", "0491 570 156", "0491570156"),
        ("SG", "phone", "6123 4567", "61234567"),
        ("AU", "phone", "plus 44 20 7946 0018", "+442079460018"),
        ("CA", "phone", "555 0142", "5550142"),
    ],
)
def test_the_country_decides(country, kind, text, value):
    assert found(kind, text, country=country) == value


@pytest.mark.parametrize("start", ["020", "020 7946", "07700 900"])
def test_a_number_abroad_may_come_in_pieces(start):
    phone = BUILT_IN["phone"](context=Context(country="GB"))
    assert phone.find(start, TODAY, asked=True).is_partial


def test_a_date_of_birth_is_past_and_never_the_day_of_a_visit():
    birth = {"label": "date of birth"}
    assert found("date", "March fifth", **birth) == ""
    assert found("date", "cancel yesterday's visit", asked=False, **birth) == ""
    assert found("date", "Friday, I was born 5 March 1984", asked=False, **birth) == "1984-03-05"
    assert found("date", "Friday, I was born 5 March 1984", asked=False) == "2030-06-14"
    assert found("date", "March 5 1984, sorry, March 6", **birth) == "1984-03-06"


@pytest.mark.parametrize("question", ["Who is the booking for?", "Who am I speaking to?"])
def test_a_tasks_only_name_may_be_the_callers(question):
    assert found("name", "my name is Ann Lee", asked=False, question=question) == "Ann Lee"


@pytest.mark.parametrize("text", ["me and two friends", "two adults and a child", "two plus me"])
def test_a_part_of_a_party_is_not_its_size(text):
    assert found("number", text, question="How many people?") == ""


def test_a_party_may_be_explained_after_its_size():
    assert found("number", "Two, me and my wife", question="How many people?") == "2"


def test_a_polite_did_does_not_ask_about_the_past():
    assert found("date", "Friday", question="What date did you need?") == "2030-06-14"


def test_a_question_about_money_is_answered_with_a_price():
    assert found("number", "twelve fifty", question="How much did you pay?") == "12.50"


@pytest.mark.parametrize(
    ("text", "day"), [("Monday", "06-10"), ("the 20th", "05-20"), ("March 5", "03-05")]
)
def test_a_question_about_the_past_gets_the_last_such_day(text, day):
    assert found("date", text, question="When did you lose it?") == f"2030-{day}"

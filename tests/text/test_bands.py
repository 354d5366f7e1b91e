import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests.text.strategies import tricky_text
from voicerag.text.bands import find_bands, find_values
from voicerag.text.written_dates import MONTH_NAMES

MONTHS = st.integers(0, 11)


def holds(stated, said):
    (band,), (value,) = find_bands(stated), find_values(said)
    return band.meets(value)


@pytest.mark.parametrize(
    ("stated", "inside", "outside"),
    [
        ("Children under 12", "She's 11.", "She's 12."),
        ("Ages 5 to 17", "for a 17-year-old", "my son is 4"),
        ("Seniors (65+)", "I'm 65", "I'm 64 and retired"),
        ("five years of age or younger", "he's turning 6", "he's 6"),
        ("Ages 6 months to 2 years", "an 18 month old", "a 3 month old"),
        ("26–50 lbs", "a 20 kg dog", "a 100-pound dog"),
        ("Over 90 lb", "he's 91 pounds", "he's 90 pounds"),
        ("up to 40 guests", "a party of 40", "There'd be 45 of us"),
        ("Groups of 10 or more", "12 people", "9 people"),
        ("less than 48 hours' notice", "1 day before", "It's 2 weeks away"),
        ("RVs up to 42 ft", "Ours is 30 feet", "Ours is 45 feet"),
        ("4 nights and above", "for 5 nights", "for 3 nights"),
        ("between 15 Nov and 10 March", "on March 10", "on March 11"),
    ],
)
def test_a_band_holds_only_its_values(stated, inside, outside):
    assert holds(stated, inside)
    assert not holds(stated, outside)


@pytest.mark.parametrize(
    "text",
    ["Open 9 to 5", "Children $5-10", "Kids 3-5 p.m.", "Over 140 years here", "Grades 1-5"],
)
def test_other_figures_are_no_bands(text):
    assert find_bands(text, "age") == ()


@pytest.mark.parametrize("text", ["A stay of 2 months or more", "Cancel up to 7 days before"])
def test_an_unclear_span_of_time_is_no_band(text):
    assert find_bands(text) == ()


@pytest.mark.parametrize(
    "text",
    [
        *("May I come at 9?", "It's $12.", "I'm 20 minutes late.", "We're 2 adults."),
        *("I paid in March.", "She's not 12 yet.", "My name is April.", "I've had it 3 years."),
        *("There's 2 of us and 2 kids.", "We're away till the middle of July."),
    ],
)
def test_other_figures_are_no_values(text):
    assert find_values(text) == ()


@seed(1)
@settings(max_examples=50)
@given(st.integers(1, 60), st.integers(1, 30), st.integers(1, 99), st.sampled_from(["-", " to "]))
def test_a_range_holds_what_is_between_its_ends_in_its_own_dimension(low, width, value, link):
    ends = f"{low}{link}{low + width}"
    stated = (f"Ages {ends}", f"{ends} lbs", f"{ends} guests")
    said = (f"She's {value}.", f"a {value}-pound dog", f"{value} of us")
    for row, band in enumerate(stated):
        for column, turn in enumerate(said):
            assert holds(band, turn) == (row == column and low <= value <= low + width)


@seed(2)
@settings(max_examples=50)
@given(MONTHS, MONTHS, MONTHS)
def test_a_season_may_wrap_the_year(first, last, month):
    season = f"{MONTH_NAMES[first]} through {MONTH_NAMES[last]}"
    assert holds(season, f"in {MONTH_NAMES[month]}") == (
        (month - first) % 12 <= (last - first) % 12
    )


@seed(3)
@settings(max_examples=100)
@given(tricky_text)
def test_any_text_gives_bands_that_are_not_empty(text):
    for band in (*find_bands(text, "age", is_label=True), *find_values(text)):
        assert band.dimension == "date" or band.low <= band.high

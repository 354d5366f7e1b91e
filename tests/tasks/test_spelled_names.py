import string

from hypothesis import given
from hypothesis import strategies as st

from tests.tasks.values import found


@given(
    st.text(string.ascii_uppercase, min_size=4, max_size=9),
    st.sampled_from([" ", "-", ", ", ". "]),
)
def test_any_letters_are_taken_as_spelled(letters, gap):
    assert found("name", f"Bloom, spelled {gap.join(letters)}") == letters.title()

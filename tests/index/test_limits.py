import pytest

from tests.indexes import documents_of
from voicerag.index.passages import passages_of
from voicerag.index.standalone import standing_alone

FILLER = "Our staff are glad to help.\n\nThe shop is on the ground floor.\n\n"


def said(words, markdown):
    (document,) = documents_of(a=f"# Boathouse\n\n{markdown}")
    return next(
        standing_alone(passage, at)
        for passage in passages_of(document)
        for at in passage.span
        if words in passage.section[at].text
    )


@pytest.mark.parametrize(
    "heading",
    [
        "12 Years and Under",
        "2 Adults Sharing",
        "1.5 Mile Loop",
        "65 Plus",
        "Members only",
        "Students",
        "Under 5s",
    ],
)
def test_a_heading_that_limits_is_said_whole(heading):
    assert said("Hire", f"## {heading}\n\nHire is free.") == f"{heading}: Hire is free."


def test_a_heading_limits_its_subsections():
    page = "## 12 Years and Under\n\n### Canoes\n\nHire is free."
    assert said("Hire", page) == "12 Years and Under: Hire is free."


@pytest.mark.parametrize("heading", ["3. Canoes", "3) Canoes", "3.1 Canoes", "Step 3: Canoes"])
def test_a_sections_number_is_no_condition(heading):
    assert said("Hire", f"## {heading}\n\nHire is free.") == "Hire is free."


@pytest.mark.parametrize(
    ("first", "second", "opening"),
    [
        ("1 Book", "2 Collect", ""),
        ("1 Seat", "2 Seats", "2 Seats: "),
        ("1 Day", "2 Weeks", "2 Weeks: "),
    ],
)
def test_bare_numbers_are_steps_unless_they_count_something(first, second, opening):
    page = f"## {first}\n\nCall us first.\n\n## {second}\n\nHire is free."
    assert said("Hire", page) == f"{opening}Hire is free."


@pytest.mark.parametrize(
    ("marked", "note"),
    [
        ("Hire is free.*", r"\* For one hour. Then $5."),
        ("Hire is free*.", r"\*For one hour. Then $5."),
        ("Hire is free.*", "* For one hour. Then $5."),
        ("Hire is free.† Oars are extra.", "## Notes\n\n† For one hour. Then $5."),
        ("Hire is free‡.", "† In summer. ‡ For one hour. Then $5."),
        ("Hire is free.[^a]", "[^b]: In summer.\n\n[^a]: For one hour. Then $5."),
        ("Hire is free.<sup>*</sup>", r"\* For one hour. Then $5."),
        ("Hire is free.<sup>2</sup>", "<sup>1</sup> In May.\n\n<sup>2</sup>For one hour. Then $5."),
        ("Hire is free².", "¹ In summer.\n\n² For one hour. Then $5."),
        (
            'Hire is free.<sup><a href="#n2">2</a></sup>',
            '<ol><li id="n1">In May.</li><li id="n2">For one hour. Then $5.</li></ol>',
        ),
        ("Hire is free.[2]", "[1] In summer.\n\n[2] For one hour. Then $5."),
    ],
)
def test_a_footnote_is_said_with_the_sentence_that_bears_its_mark(marked, note):
    page = f"## Boats\n\n{marked}\n\n{FILLER}{note}"
    assert said("Hire", page) == "Hire is free. For one hour. Then $5."
    assert said("For one hour", page).endswith("Hire is free. For one hour.")
    assert said("staff", page) == "Our staff are glad to help."


def test_a_mark_on_a_cell_limits_that_row_alone():
    page = "|Boat|Price|\n|-|-|\n|Canoe|$5*|\n|Punt|$9|\n\n\\* Weekdays only."
    assert said("Canoe", page) == "Canoe: price $5. Weekdays only."
    assert said("Punt", page) == "Punt: price $9."


def test_each_section_has_its_own_starred_note():
    page = "## A\n\nOars are free.*\n\n\\* In May.\n\n## B\n\nHats are free.*\n\n\\* In June."
    assert said("Oars", page) == "Oars are free. In May."
    assert said("Hats", page) == "Hats are free. In June."


@pytest.mark.parametrize("text", ["Dial *67 first.", "The mat is 2 * 3 feet.", "Press * to go on."])
def test_a_star_that_is_no_mark_stays(text):
    assert said(text[:4], f"{text}\n\n{FILLER}\\* In May.") == text


@pytest.mark.parametrize(
    "scope",
    [
        "The following applies to club members only.",
        "This section is for club members.",
        "Everything below is only for club members.",
        "Club members only.",
    ],
)
def test_a_scope_is_said_before_all_that_it_covers(scope):
    page = f"## Boats\n\n{scope}\n\n{FILLER}Hire is free.\n\n## Cafe\n\nTea is $2."
    assert said("Hire", page) == f"{scope} Hire is free."
    assert said("Tea", page) == "Tea is $2."


def test_a_remark_on_all_prices_is_said_with_each_price():
    page = f"## Boats\n\nHire is $5.\n\n{FILLER}All prices exclude tax."
    assert said("Hire", page) == "Hire is $5. All prices exclude tax."
    assert said("staff", page) == "Our staff are glad to help."


@pytest.mark.parametrize("opening", ["### Exceptions\n\n", "## Exclusions\n\n", "Exceptions: "])
def test_exceptions_set_apart_are_said_with_the_rule(opening):
    page = f"## Boats\n\nYou may take any boat.\n\n{FILLER}{opening}The launch stays here."
    assert said("any boat", page).endswith("The launch stays here.")
    assert said("staff", page) == "Our staff are glad to help."


def test_a_pointer_is_kept_and_brings_what_it_points_to():
    rule, exception = "Mooring is free (see below for exceptions).", "In August a night is $8."
    assert said("Mooring", f"## Boats\n\n{rule}\n\n{exception}") == f"{rule} {exception}"


@pytest.mark.parametrize(
    "text", ["Children below 5 ride free.", "See a guide on the deck below 9."]
)
def test_other_uses_of_below_bring_nothing(text):
    assert said("below", f"{text}\n\n{FILLER}") == text

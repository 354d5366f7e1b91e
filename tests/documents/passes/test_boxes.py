import pytest

from voicerag.documents.document import ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents


def blocks(text, suffix=".md"):
    return list(read_contents(text.encode(), suffix).blocks)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", "We accept:\n\n- [x] Cash\n- [ ] Checks\n- [X] Cards"),
        (".md", "We accept:\n☒ Cash\n☐ Checks\n☒ Cards"),
        (".md", "We accept:\n\n- ✅ Cash\n- ❌ Checks\n- ✅ Cards"),
        (".md", "We accept:\n\n☑ Cash\n\n☒ Checks\n\n☑ Cards"),
        (".txt", "We accept:\n[x] Cash\n[ ] Checks\n[x] Cards"),
        (".md", "We accept:\n\n☑\n\nCash\n\n☐\n\nChecks\n\n☑\n\nCards"),
        (".html", "<p>We accept:<p>Cash<p>✓<p>Checks<p>✗<p>Cards<p>✓"),
        (".txt", "We accept:\n✓ Cash\n□ Checks\n✓ Cards"),
        (".txt", "We accept: ☑ Cash ☐ Checks ☑ Cards"),
        (".txt", "We accept: Cash ☑ Checks ☐ Cards ☑"),
        (".txt", "We accept:\n(x) Cash\n( ) Checks\n(x) Cards"),
        (".txt", "We accept: ◉ Cash ○ Checks ◉ Cards"),
        (".txt", "We accept:\n[ X ] Cash\n[   ] Checks\n[ X ] Cards"),
        (".txt", "We accept: ● Cash ○ Checks ● Cards"),
        (".txt", "We accept: (x) Cash ( ) Checks (x) Cards"),
        (".txt", "We accept: _X_ Cash ___ Checks _X_ Cards"),
        (".txt", "We accept: ☑ Cash ▢ Checks ☑ Cards"),
        (
            ".html",
            r"<style>li::before{content:'\2713'}.n::before{content:'\2717'}</style>"
            "<p>We accept:<ul><li>Cash<li class=n>Checks<li>Cards</ul>",
        ),
        (".md", "We accept:\n- :heavy_check_mark: Cash\n- :x: Checks\n- :white_check_mark: Cards"),
        (".txt", "We accept:\n■ Cash\n□ Checks\n■ Cards"),
        (".html", "<p>We accept:<ul><li>☑ Cash<li>☐ Checks<li>☑ Cards</ul>"),
    ],
)
def test_a_list_of_boxes_gives_the_ticked_ones_and_denies_the_rest(suffix, text):
    assert blocks(text, suffix) == [
        Paragraph("We accept:"),
        ItemList(("Cash", "Cards")),
        Paragraph("Checks: no."),
    ]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Step-free access: ☐ Yes ☒ No", "Step-free access: No."),
        ("Parking: ☐", "Parking: no."),
        ("☐ Dogs are allowed. They get a treat.", "Dogs are allowed: no."),
        ("❌ No smoking", "No smoking"),
        ("We are open. Come in! ✅", "We are open. Come in! ✅"),
        ("Look for the ✓ sign.", "Look for the ✓ sign."),
        ("The box is 3 ✕ 4 ✕ 5 feet.", "The box is 3 ✕ 4 ✕ 5 feet."),
    ],
)
def test_a_box_in_a_line(text, read):
    assert blocks(text) == [Paragraph(read)]


def test_boxes_in_cells():
    table = "|Site|Parking|Payment|\n|-|-|-|\n|North|☐|☑ Cash ☐ Checks|\n|South|☒|☐ Cash ☑ Cards|"
    assert blocks(table) == [
        Table(
            ("Site", "Parking", "Payment"),
            (("North", "no", "Cash; Checks: no"), ("South", "yes", "Cards; Cash: no")),
        )
    ]


def test_what_is_under_an_empty_box_is_not_offered():
    read = blocks("- [x] Cash\n- [ ] Cards\n  - Visa")
    assert read == [ItemList(("Cash",)), Paragraph("Cards: no."), Paragraph("Visa: no.")]


def test_squares_of_two_levels_are_bullets():
    assert blocks("■ Cards\n  □ Visa\n  □ Amex", ".txt") == [
        ItemList(("Cards: Visa", "Cards: Amex"))
    ]


def test_a_no_keeps_a_lead_in_that_turns_its_meaning():
    assert blocks("Closed on:\n☑ Sunday\n☐ Monday")[-1] == Paragraph("Closed on Monday: no.")
    assert blocks("Not included:\n✗ Lunch\n✗ Towels")[-1] == ItemList(("Lunch", "Towels"))


def test_a_checklist_for_the_reader_is_a_list():
    assert blocks("Please bring:\n\n- [ ] ID\n- [ ] A towel")[-1] == ItemList(("ID", "A towel"))


def test_a_blank_form_says_neither_yes_nor_no():
    contents = read_contents("Your conditions:\n☐ Asthma\n☐ Diabetes".encode(), ".txt")
    assert contents.blocks == (Paragraph("Your conditions:"),)
    assert '"Asthma"' in contents.omissions[0]


def test_a_lone_box_answers_the_question_before_it():
    read = blocks("Pets allowed:\n\n☐\n\nThe gate is on the left.")
    assert "Pets allowed: no." in str(read[0])
    assert read[1] == Paragraph("The gate is on the left.")


def test_lone_boxes_that_may_belong_to_either_neighbour_are_left_out_with_a_warning():
    text = "It is warm.\n\nCash\n\n☑\n\nChecks\n\n☐\n\nCards"
    contents = read_contents(text.encode(), ".md")
    assert contents.blocks == (Paragraph("It is warm."),)
    assert "between two labels" in contents.omissions[0]


def test_two_levels_of_bullets_in_a_cell_are_no_choice():
    (table,) = blocks("Visit,Bring\nFirst,● ID ○ a passport\nLater,Nothing", ".csv")
    assert table.rows[0] == ("First", "● ID ○ a passport")

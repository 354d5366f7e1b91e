import pytest

from voicerag.documents.document import Heading, ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents

FAQ = (
    Heading(1, "Is there a sauna?"),
    Paragraph("Yes, upstairs."),
    Heading(1, "Can I hire a towel?"),
    Paragraph("No."),
)
HOURS = ItemList(("Monday to Thursday: 9 a.m. to 5 p.m.", "Friday: closed"))
PRICES = Table(("Item", "Price"), (("Swim cap", "$3"), ("Goggles", "$8")))


def read(text, suffix):
    return read_contents(text.encode(), suffix).blocks


@pytest.mark.parametrize("suffix", [".md", ".txt"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "---\ntitle: 'Pool'\ndraft: no\n---\nIt is\nwarm.",
            (Heading(1, "Pool"), Paragraph("It is warm.")),
        ),
        ("Q: Is there a sauna?\nA: Yes, upstairs.\n\nQ: Can I hire a towel?\nA: No.", FAQ),
        ("Is there a sauna?\nYes, upstairs.\n\nCan I hire a towel?\nNo.", FAQ),
        ("Is there a sauna?\n\nYes, upstairs.\n\nCan I hire a towel?\n\nNo.", FAQ),
        ("Monday to Thursday: 9 a.m. to 5 p.m.\nFriday: closed", (HOURS,)),
        ("| Item | Price |\n|---|---|\n| Swim cap | $3 |\n| Goggles | $8 |", (PRICES,)),
        (
            "- North\n  - Monday: 9 to 5\n- South\n  - Monday: closed",
            (ItemList(("North: Monday: 9 to 5", "South: Monday: closed")),),
        ),
        ("• Caps\n• Fins", (ItemList(("Caps", "Fins")),)),
        ("Diving is banned\n\nAsk why.", (Paragraph("Diving is banned"), Paragraph("Ask why."))),
    ],
)
def test_typed_structure(text, expected, suffix):
    assert read(text, suffix) == expected


def test_markdown_leaves_no_markup():
    text = "**Caps**\nA [cap](x.html) costs ~~$2~~ `$3`.![logo](a.png)<!-- ask Jo -->"
    assert read(text, ".md") == (Heading(1, "Caps"), Paragraph("A cap costs $3."))


def test_a_bold_fact_is_no_heading():
    assert read("**Entry $5**\n\nPay inside.\n\n**Closed in May**", ".md") == (
        Paragraph("Entry $5"),
        Paragraph("Pay inside."),
        Paragraph("Closed in May"),
    )


def test_bare_headings_in_text():
    assert read("POOL\n\nLanes\nThere are six.\n\nDiving\n\nIt is banned.", ".txt") == (
        Heading(1, "POOL"),
        Heading(2, "Lanes"),
        Paragraph("There are six."),
        Heading(2, "Diving"),
        Paragraph("It is banned."),
    )


def test_one_branch_never_stands_over_another():
    blocks = read("North\n\nLanes\n\nThere are six.\n\nSouth\n\nLanes\n\nThere are two.", ".txt")
    assert [b.level for b in blocks if isinstance(b, Heading)] == [1, 2, 1, 2]


def test_short_lines_after_a_colon_stay_text():
    blocks = read("We sell:\nCaps\nFins\n\nPay inside.", ".txt")
    assert not any(isinstance(block, Heading) for block in blocks)


@pytest.mark.parametrize(
    "text",
    [
        "Item\tPrice\nSwim cap\t$3\nGoggles\t$8",
        "Item       Price\n---------------\nSwim cap   $3\nGoggles    $8",
    ],
)
def test_typed_tables(text):
    assert read(text, ".txt") == (PRICES,)


def test_text_with_no_empty_lines():
    text = "Shop\nItem\tPrice\nSwim cap\t$3\nGoggles\t$8\nPay inside.\nCards are welcome."
    expected = (
        Heading(1, "Shop"),
        PRICES,
        Paragraph("Pay inside."),
        Paragraph("Cards are welcome."),
    )
    assert read(text, ".txt") == expected


def test_a_page_is_read_without_its_site():
    page = """<title>Shop | Pool</title><header><h1>Pool</h1><a href=/>Home</a></header>
    <nav>Menu</nav><ul class=menu><li><a href=/a>About</a></ul><h1>Shop</h1>
    <p hidden>Old news.<ul class=menu><li>Soup<li>Tea</ul><button>Print</button>
    <div id=footer>Copyright</div><script>track()</script>"""
    assert read(page, ".html") == (Heading(1, "Shop"), ItemList(("Soup", "Tea")))


@pytest.mark.parametrize(
    "form",
    [
        "<details><summary>{}</summary>{}</details>",
        "<dl><dt>{}<dd>{}</dl>",
        "<p><b>{}</b><br>{}</p>",
        "<button>{}</button><div class=accordion-body style='display:none'>{}</div>",
        "<table><tr><td><h3>{}</h3><p>{}</table>",
    ],
)
def test_questions_on_a_page(form):
    page = form.format(FAQ[0].text, FAQ[1].text) + form.format(FAQ[2].text, FAQ[3].text)
    assert read(page, ".html") == FAQ


def test_a_header_of_two_rows():
    page = """<table><tr><th rowspan=2>Day<th colspan=2>North<tr><th>opens<th>closes
    <tr><td>Friday<td>9 a.m.<td>5 p.m.</table>"""
    assert read(page, ".html")[0].header == ("Day", "North opens", "North closes")


def test_merged_cells_hold_for_every_place_they_cover():
    page = """<table><tr><th>Day<th>North<th>South<tr><td>Friday<td rowspan=2>9 a.m.<td>8 a.m.
    <tr><td>Saturday<td>7 a.m.<tr><td>Sunday<td colspan=2>Closed</table>"""
    assert read(page, ".html")[0].rows[1:] == (
        ("Saturday", "9 a.m.", "7 a.m."),
        ("Sunday", "Closed", "Closed"),
    )


def test_a_struck_label_in_plain_text_takes_its_value_along():
    (block,) = read_contents(b"~~Yoga~~: $5\nSwim: $6\nGym: ~~$9~~ $7", ".txt").blocks
    assert block.items == ("Swim: $6", "Gym: $7")

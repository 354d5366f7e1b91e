import pytest

from voicerag.documents.document import Heading, ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import Unreadable

PRICES = Table(("Item", "Price"), (("Cap", "$3.50"), ("Goggles", "$8")))


def read_csv(text):
    return read_contents(text.encode(), ".csv").blocks


@pytest.mark.parametrize(
    "text",
    [
        "Item,Price\nCap,$3.50\nGoggles,$8",
        "Item;Price\r\nCap;$3,50\r\nGoggles;$8\r\n",
        "Item,Price (USD)\nCap,3.5\nGoggles,8.00",
        "Item,Price\n,$\nCap,3.5\nGoggles,8",
        "Item,Price ($)\nCap,3.5E+00\nGoggles,8.0e+0",
        "Item,Price\n,-\nCap,$3.50\nGoggles,$8",
        "Item,Price\n**Cap**,$3<sup>50</sup>\n<a href='g'>Goggles</a>,<del>$9</del> $8",
        "Item,Price\nCap,~~$4~~ $3.50\n~~Hat~~,$5\nGoggles,$8",
        pytest.param(f"Item,Price\nCap,$3.50\nGoggles,$8 {'x' * 140_000}", id="a vast cell"),
        "Price,Item\n$3.50,Cap\n$8,Goggles",
        "sep=;\nItem;Price\nCap;$3.50\nGoggles;$8",
        "Item\tPrice\nCap\t$3.50\nGoggles\t$8",
        '\n,,\n,Item, "Price"\n\n,Cap,$3.50\n,,\n,Goggles,$8,\n',
        "Item,Price\nCap,$3.50\nItem,Price\nGoggles,$8",
    ],
)
def test_csv_as_it_comes(text):
    assert read_csv(text) == (PRICES,)


@pytest.mark.parametrize("note", ["Updated May 2030", "Updated:,May 2030\n"])
def test_a_title_and_a_note_above_the_header(note):
    title, remark, table = read_csv(f"Shop,\n{note}\nItem,Price\nCap,$3.50\nGoggles,$8")
    assert (title, type(remark), table) == (Heading(1, "Shop"), Paragraph, PRICES)


def test_a_first_row_of_values_is_no_header():
    assert read_csv("Cap,$3.50\nGoggles,$8") == (Table(("", ""), PRICES.rows),)


def test_a_row_without_its_price_is_no_heading():
    (table,) = read_csv("Item,Price\nCap,$3\nFins,\nGoggles,$8")
    assert table.rows[1] == ("Fins", "")


def test_two_tables_keep_their_own_titles_and_headers():
    assert read_csv("North\nDay,Opens\nFriday,9:00\n\nSouth\nDay,Opens\nFriday,8:00") == (
        Heading(1, "North"),
        Table(("Day", "Opens"), (("Friday", "9:00"),)),
        Heading(1, "South"),
        Table(("Day", "Opens"), (("Friday", "8:00"),)),
    )


@pytest.mark.parametrize("header", ["Question,Answer\n", "Q,A\n", "They ask,We say\n", ""])
def test_questions_and_answers(header):
    assert read_csv(f'{header}Is it warm?,"Yes, very."\nIs it deep?,No.') == (
        Heading(1, "Is it warm?"),
        Paragraph("Yes, very."),
        Heading(1, "Is it deep?"),
        Paragraph("No."),
    )


def test_prose_beside_its_topic():
    text = "The sauna is kept for adults."
    assert read_csv(f"Topic,Details\nSauna,{text}") == (Heading(1, "Sauna"), Paragraph(text))


def test_questions_under_topics():
    assert read_csv("ID,Topic,Question,Answer\n1,Pool,Is it warm?,Yes.\n2,,Is it deep?,No.") == (
        Heading(1, "Pool"),
        Heading(2, "Is it warm?"),
        Paragraph("Yes."),
        Heading(2, "Is it deep?"),
        Paragraph("No."),
    )


@pytest.mark.parametrize("row", ["Season pass,$1,200", 'Cap,"$3'])
def test_an_ambiguous_row_is_named(row):
    with pytest.raises(Unreadable, match=r"line 2 .*quotation marks"):
        read_csv(f"Item,Price\n{row}")


def test_a_first_column_of_boxes_goes_last():
    assert read_csv("Accepted,Method\n☑,Cash\n☐,Checks") == (
        Table(("Method", "Accepted"), (("Cash", "yes"), ("Checks", "no"))),
    )


def test_a_box_is_no_column_name():
    assert read_csv("Cash,☑\nChecks,☐") == (Table(("", ""), (("Cash", "yes"), ("Checks", "no"))),)


def test_a_table_with_only_a_header_is_kept():
    markdown = b"| Cash | Cards |\n| --- | --- |"
    assert read_contents(markdown, ".md").blocks == (ItemList(("Cash", "Cards")),)


def test_short_rows_under_a_vast_header_are_refused():
    with pytest.raises(Unreadable, match="over 1,000,000 cells"):
        read_csv(",".join(["a"] * 2000) + "\nb" * 2000)


@pytest.mark.parametrize("upper", [",Member,,Guest,", "Item,Member,Member,Guest,Guest"])
def test_a_header_in_two_tiers(upper):
    (table,) = read_csv(f"{upper}\nItem,Adult,Child,Adult,Child\nSwim,$4,$2,$8,$4")
    assert table.header == ("Item", "Member Adult", "Member Child", "Guest Adult", "Guest Child")


@pytest.mark.parametrize("header", ["Day,Hours\n", ""])
def test_a_first_row_in_words_is_no_header(header):
    (table,) = read_csv(f"{header}Monday,By appointment\nTuesday,9 am to 5 pm")
    assert table.rows == (("Monday", "By appointment"), ("Tuesday", "9 am to 5 pm"))


@pytest.mark.parametrize("cell", ["#DIV/0!", "NaN", "#####", "2.12555E+09"])
def test_a_lost_value_is_reported_and_not_read(cell):
    contents = read_contents(f"Item,Value\nCap,$3\nFins,{cell}".encode(), ".csv")
    assert contents.blocks[0].rows[1] == ("Fins", "")
    assert contents.omissions[0].startswith(f"line 3 has {cell}")


def test_a_date_that_lost_its_format():
    (table,) = read_csv("Class,Start date,Visits to date\nYoga,47546,47546")
    assert table.rows == (("Yoga", "March 4, 2030", "47546"),)


def test_a_row_that_is_only_repeated_is_no_header():
    (table,) = read_contents(b"Parking,Behind the hall\n" * 3, ".csv").blocks
    assert set(table.rows) == {("Parking", "Behind the hall")}


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.200", "12,50"], ["1,200", "12.50"]),
        (["1.200", "12.5"], ["1.200", "12.5"]),
        (['"=""007"""', "'-5"], ["007", "-5"]),
        (["—", "$5"], ["", "$5"]),
        (["✓", "—", "×", "√"], ["yes", "no", "no", "yes"]),
    ],
)
def test_a_cell_is_read_by_the_others_in_its_column(cells, values):
    rows = (
        f"{name};{cell}" for name, cell in zip(("Cap", "Hat", "Bag", "Mat"), cells, strict=False)
    )
    (table,) = read_csv("\n".join(["Item;Stock", *rows]))
    assert [value for _, value in table.rows] == values

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.indexes import documents_of
from voicerag.documents.document import Document, ItemList, Paragraph, Table
from voicerag.index.passages import PASSAGE_WORDS, passages_of


def passages(markdown):
    return passages_of(*documents_of(guide=markdown))


def test_short_paragraphs_share_a_passage_under_their_own_headings():
    found = passages("# Gym\nHello.\n## Pool\nOne. Two.\n\nThree.\n## Sauna\nFour.")
    assert [(p.headings, p.text, p.is_outline) for p in found] == [
        (("Gym",), "Hello.", False),
        (("Gym",), "Pool, Sauna.", True),
        (("Gym", "Pool"), "One. Two. Three.", False),
        (("Gym", "Sauna"), "Four.", False),
    ]


@given(st.lists(st.lists(st.integers(1, 40), min_size=1, max_size=8), min_size=1, max_size=5))
def test_passages_hold_every_sentence_once_and_stay_short(paragraphs):
    texts = (" ".join("Word " * (words - 1) + "Ends." for words in each) for each in paragraphs)
    found = passages_of(Document("a", tuple(map(Paragraph, texts))))
    assert [place for p in found for place in p.span] == list(range(sum(map(len, paragraphs))))
    assert all(len(p.text.split()) <= PASSAGE_WORDS + 20 for p in found)


def test_a_bare_link_is_no_sentence_item_or_cell():
    link = "https://example.org/a/b"
    found = passages(
        f"Read on.\n\n{link}\n\n- {link}\n- Soap\n\n|Item|Fee|Link|\n|-|-|-|\n|Cap|$2|{link}|"
    )
    assert [passage.text for passage in found] == ["Read on. Soap. Cap: fee $2."]


def test_a_document_without_headings_is_titled_by_its_name():
    (passage,) = passages_of(Document("desk/lost_and-found", (Paragraph("Ask us."),)))
    assert (passage.source, passage.headings) == ("desk/lost_and-found", ("lost and found",))


def test_only_a_heading_that_asks_is_a_question():
    found = passages("# Help\nRead on.\n## Can I swim?\nYes.")
    assert [passage.question for passage in found] == [None, "Can I swim?"]


@pytest.mark.parametrize(
    ("markdown", "spoken"),
    [
        ("Please bring:\n\n- A towel\n- A lock", ["Please bring: a towel, a lock."]),
        ("1. Sign in.\n2. Pay.", ["Sign in, then pay."]),
        ("- Monday: 9 to 5\n- Sunday: closed", ["Monday: 9 to 5.", "Sunday: closed."]),
        ("|Item|Price|\n|-|-|\n|Towel|$2|\n|Lock|$3|", ["Towel: price $2.", "Lock: price $3."]),
        ("|Day|Opens|Closes|\n|-|-|-|\n|Monday||5 p.m.|", ["Monday: closes 5 p.m."]),
        ("|Room|Seats|\n|-|-|\n|101|8|", ["Room 101: seats 8."]),
        ("# Fees\n## Pool\n|Who|Price|\n|-|-|\n|Adult|$5|", ["Adult: price $5."]),
    ],
)
def test_lists_and_tables_become_sentences(markdown, spoken):
    assert [passage.text for passage in passages(markdown)] == [" ".join(spoken)]


def test_each_part_of_a_long_list_keeps_the_negation_that_leads_in():
    items = "\n".join(f"- bags of kind {n} that are too large for a locker" for n in range(15))
    found = [passage.text for passage in passages(f"Do not bring:\n\n{items}")]
    assert len(found) == 3
    assert all(text.startswith("Do not bring") for text in found)


def test_a_table_without_a_header_is_read_without_column_names():
    (passage,) = passages_of(Document("a", (Table(("", ""), (("Towel", "$2"), ("", ""))),)))
    assert passage.text == "Towel: $2."


cells = st.from_regex(r"[a-z0-9$]{1,8}( [a-z0-9]{1,8}){0,9}", fullmatch=True)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=4), st.booleans())
def test_no_cell_or_item_is_lost(rows, ordered):
    items = tuple(cell for row in rows for cell in row)
    for block in (Table(("Name", "Fee"), tuple(rows)), ItemList(items, ordered)):
        texts = [passage.text.lower() for passage in passages_of(Document("a", (block,)))]
        assert all(any(item in text for text in texts) for item in items)

import pytest

from tests.documents.office import test_open_document as odf
from tests.documents.office import test_rich_text as rtf
from tests.documents.office.packages import namespaces, packed, relationships
from tests.documents.office.test_word import paragraph, run
from voicerag.documents.document import Document, ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents
from voicerag.index.passages import passages_of

NOTE = "Only within five miles."
REFERENCE = '<w:r><w:footnoteReference w:id="2"/></w:r>'


def word(body):
    note = (
        f'<w:footnote w:id="2">{paragraph("<w:r><w:footnoteRef/></w:r>", run(NOTE))}</w:footnote>'
    )
    parts = {
        "_rels/.rels": relationships(officeDocument="main.xml"),
        "_rels/main.xml.rels": relationships(footnotes="notes.xml"),
        "main.xml": f"<w:document {namespaces('w')}><w:body>{body}</w:body></w:document>",
        "notes.xml": f"<w:footnotes {namespaces('w')}>{note}</w:footnotes>",
    }
    return read_contents(packed(parts), ".docx").blocks


def open_document():
    body = f"<text:note-body>{odf.paragraph(NOTE)}</text:note-body>"
    note = f"<text:note><text:note-citation>1</text:note-citation>{body}</text:note>"
    return odf.read(odf.paragraph(f"Delivery is $15{note}. We open at 9.")).blocks


@pytest.mark.parametrize(
    "read",
    [
        lambda: word(paragraph(run("Delivery is $15"), REFERENCE, run(". We open at 9."))),
        lambda: word(paragraph(run("Delivery is $15."), REFERENCE, run(" We open at 9."))),
        open_document,
        lambda: rtf.read(
            rf"Delivery is $15{{\super\chftn{{\*\footnote\chftn {NOTE}}}}}. We open at 9.\par"
        ),
    ],
)
def test_a_sentence_is_tied_to_its_footnote(read):
    [passage] = passages_of(Document("shop", read()))
    marked, other, *_ = passage.sentences
    assert (marked.text, marked.after, other.after) == ("Delivery is $15.", (NOTE,), ())


def test_a_note_follows_its_whole_list_or_table():
    def item(text):
        return rf"{{\listtext\bullet\tab}}\ls1 {text}\par"

    items, note = rtf.read(item(rf"Delivery{{\footnote {NOTE}}}") + item("Fitting"))
    assert (items, note) == (ItemList(("Delivery[1]", "Fitting")), Paragraph(f"[1] {NOTE}"))
    rows = [("Item", "Price"), ("Delivery", rf"$15{{\footnote {NOTE}}}"), ("Fitting", "$9")]
    table, note = rtf.read("".join(rtf.row(r"\cellx1\cellx2", *row) for row in rows))
    assert table == Table(("Item", "Price"), (("Delivery", "$15[1]"), ("Fitting", "$9")))
    assert note == Paragraph(f"[1] {NOTE}")


def test_the_note_of_struck_text_goes_with_it():
    struck = paragraph(run("Delivery is free.", "<w:strike/>"), REFERENCE, run(" We open at 9."))
    assert word(struck) == (Paragraph("We open at 9."),)

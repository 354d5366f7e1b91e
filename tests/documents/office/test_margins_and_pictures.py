from io import BytesIO

import docx
import pytest
from docx.shared import Inches
from PIL import Image

from tests.documents.office.packages import packed, saved
from voicerag.documents.document import Heading, Paragraph
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import Unreadable

BODY = "Bring a towel."
PHONE = (Heading(1, "Contact details"), Paragraph("Phone: 555-0142"))


def letter(header, footer=""):
    document = docx.Document()
    document.add_paragraph(BODY)
    document.sections[0].header.paragraphs[0].text = header
    document.sections[0].footer.paragraphs[0].text = footer
    return document


def test_a_header_and_footer_give_their_facts_once():
    document = letter("555-0142\tPage 1 of 2", "555-0142\nPrinted 3/4/2030 10:32 AM")
    document.sections[0].first_page_header.paragraphs[0].text = "Old number 555-0199"
    contents = read_contents(saved(document), ".docx")
    assert (contents.blocks, contents.site) == ((Paragraph(BODY),), PHONE)


def test_a_number_keeps_its_label():
    site = read_contents(saved(letter("Fax:\t555-0143")), ".docx").site
    assert site[-1] == Paragraph("Fax: 555-0143")


def test_the_footers_of_other_word_processors():
    parts = {
        "content.xml": f"<content><body><text><p>{BODY}</p></text></body></content>",
        "styles.xml": "<all><master-styles><master-page><footer><p>555-0142</p></footer>"
        '<header display="false"><p>555-0199</p></header></master-page></master-styles></all>',
    }
    assert read_contents(packed(parts), ".odt").site == PHONE
    rich = rb"{\rtf1{\footer 555-0142\par}{\headerf 555-0199\par}Bring a towel.}"
    assert read_contents(rich, ".rtf").site == PHONE


@pytest.mark.parametrize(
    ("words", "inches", "is_named"), [(3, 2, True), (40, 2, False), (40, 7, True)]
)
def test_a_picture_that_may_hold_the_text_is_named(words, inches, is_named):
    Image.new("L", (8, 8)).save(picture := BytesIO(), "PNG")
    document = docx.Document()
    document.add_picture(picture, Inches(inches))
    with pytest.raises(Unreadable, match=r"mostly a picture.*type that text in"):
        read_contents(saved(document), ".docx")
    document.add_paragraph("Swim. " * words)
    assert bool(read_contents(saved(document), ".docx").omissions) == is_named

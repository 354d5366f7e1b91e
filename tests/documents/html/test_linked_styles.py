import pytest

from voicerag.documents.document import Paragraph
from voicerag.documents.folder import read_folder

BODY = "<p>A swim is <span class=é>$6</span> $8<span class=n>1</span>.<p class=more>Caps are $2."


@pytest.mark.parametrize(
    ("link", "swim"),
    [
        ('href="my%20pool_files/site.css?v=3"', "A swim is $8."),
        ('href="my%20pool_files/site.css" media="print"', "A swim is $6 $81."),
        ('href="missing.css"', "A swim is $6 $81."),
    ],
)
def test_a_sheet_saved_beside_a_page_strikes_and_raises_but_does_not_hide(tmp_path, link, swim):
    (tmp_path / "my pool_files").mkdir()
    (tmp_path / "my pool_files/site.css").write_bytes(
        "p > .é{text-decoration:line-through}\n.n{vertical-align:super}.more{display:none}".encode()
    )
    (tmp_path / "my pool.html").write_bytes(f"<link rel=stylesheet {link}>{BODY}".encode())
    (document,) = read_folder(tmp_path).documents
    assert document.blocks == (Paragraph(swim), Paragraph("Caps are $2."))

"""Builds small PDFs, and reads them."""

from io import BytesIO

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from voicerag.documents.document import ItemList, Table
from voicerag.documents.readers import read_contents

LETTER = (612, 792)


def pdf_of(*pages, size=LETTER):
    """Each page is a function of the canvas, or its texts as (x, y, text)."""
    canvas = Canvas(saved := BytesIO(), pagesize=size)
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            write(canvas, page)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def drawn(*pages, size=LETTER):
    return read_contents(pdf_of(*pages, size=size), ".pdf")


def write(canvas, texts, size=11):
    """A text that opens with "#" is bold."""
    for x, y, text in texts:
        canvas.setFont("Helvetica-Bold" if text.startswith("#") else "Helvetica", size)
        canvas.drawString(x, y, text.lstrip("#"))


def column(x, lines, top=700, leading=14):
    return [(x, top - leading * at, line) for at, line in enumerate(lines) if line]


def by_rows(texts):
    """In the order of a table or of a scanner, which says nothing of columns."""
    return sorted(texts, key=lambda text: (-text[1], text[0]))


def cover(canvas, picture=None, box=(0, 0, *LETTER)):
    canvas.drawImage(ImageReader(picture or Image.new("L", (8, 8), 255)), *box)


def texts_of(contents):
    """One for each heading, paragraph, item and row."""
    texts = []
    for block in contents.blocks:
        if isinstance(block, Table):
            texts += [" | ".join(row) for row in (block.header, *block.rows) if any(row)]
        else:
            texts += block.items if isinstance(block, ItemList) else [block.text]
    return texts

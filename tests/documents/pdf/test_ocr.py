from io import BytesIO
from itertools import count

import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFilter

from tests.documents.pdf.drawing import column, cover, drawn, pdf_of, texts_of, write
from voicerag.documents.passes.order import interpret
from voicerag.documents.pdf import ocr
from voicerag.documents.pdf.ink import Box, Glyph, Ink
from voicerag.documents.pdf.nodes import nodes_of
from voicerag.documents.pdf.page import page_of
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import NotADocument, Unreadable

CARD = (400, 260)
NOTICE = ["The pool is closed on 3 May.", "A swim costs $4.50 until then."]


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "engine_version", lambda: None)


def saved(picture, kind="PNG", **options):
    picture.save(file := BytesIO(), kind, **options)
    return read_contents(file.getvalue(), f".{kind.lower()}")


def photographed(page, size=CARD):
    with pypdfium2.PdfDocument(pdf_of(page, size=size)) as document:
        return document[0].render(scale=2).to_pil().convert("RGB")


def notice():
    return photographed(column(40, NOTICE, top=180, leading=30))


def scan(canvas):
    cover(canvas)
    canvas.drawString(400, 20, "Scanned with a phone")


def test_without_ocr_a_scan_is_refused_with_the_fix(without_ocr):
    with pytest.raises(Unreadable, match=r"it is scanned.*scripts/install ocr"):
        drawn(scan)


def test_without_ocr_scanned_pages_are_named(without_ocr):
    contents = drawn([(72, 600, "No diving.")], scan, scan, [(72, 600, "No running.")], scan)
    assert texts_of(contents) == ["No diving.", "No running."]
    assert contents.omissions[0].startswith("pages 2-3, 5 are scanned")


def test_without_ocr_text_over_a_picture_is_kept(without_ocr):
    contents = drawn(lambda canvas: (cover(canvas), write(canvas, [(72, 600, NOTICE[0])])))
    assert texts_of(contents) == NOTICE[:1]
    assert "page 1 is scanned" in contents.omissions[0]


def test_without_ocr_a_picture_is_refused_with_the_fix(without_ocr):
    with pytest.raises(Unreadable, match=r"scripts/install ocr") as refusal:
        saved(Image.new("L", (800, 600)))
    assert not isinstance(refusal.value, NotADocument)


@pytest.mark.parametrize("size", [(64, 64), (256, 256), (1200, 8)])
def test_an_icon_is_no_document(without_ocr, size):
    with pytest.raises(NotADocument):
        saved(Image.new("L", size))


def test_a_picture_past_the_limit():
    with pytest.raises(Unreadable, match="million pixels"):
        saved(Image.new("1", (9_000, 9_000)), "TIFF", compression="group4")


def recognised(*texts):
    """As the recogniser would give them, with a "~" before each doubtful one."""
    ink, order = Ink(612, 792, pictures=[Box(0, 0, 612, 792)]), count()
    for x, y, text in texts:
        size = 16 if text.isupper() else 10
        ink.glyphs += [
            Glyph(
                c,
                complex(x + 5 * at, 792 - y),
                1,
                5,
                size,
                next(order),
                invisible=True,
                doubtful="~" in text,
            )
            for at, c in enumerate(text.lstrip("~"))
        ]
    blocks, omissions = interpret(nodes_of([page_of(ink)]))
    return repr(blocks), " ".join(omissions)


def test_a_doubtful_line_takes_its_whole_sentence_with_it():
    lines = [
        "We open at nine. Children may swim",
        "~only if they bring a parent, and not",
        "alone. Towels are free.",
    ]
    kept, warned = recognised(*column(72, lines))
    assert "'We open at nine. Towels are free.'" in kept
    assert '"only if they bring a parent, and not" was hard to make out' in warned


def test_a_doubtful_price_takes_its_row_with_it():
    kept, warned = recognised(
        *column(72, ["Adult", "Child", "Senior"]), *column(200, ["$9", "~$6", "$7"])
    )
    assert "(('Adult', '$9'), ('Senior', '$7'))" in kept
    assert '"$6"' in warned


def test_a_doubtful_heading_takes_its_section_with_it():
    lines = [
        "ADULTS",
        "A swim costs $9.",
        "~CHILDREN",
        "A swim costs $6.",
        "DOGS",
        "Dogs stay out.",
    ]
    kept, warned = recognised(*column(72, lines, leading=30))
    assert ("$9" in kept, "$6" in kept, "Dogs stay out." in kept) == (True, False, True)
    assert "section" in warned


@pytest.mark.real
@pytest.mark.parametrize(("kind", "turn"), [("PNG", 0), ("JPEG", 92), ("WEBP", 178), ("TIFF", 270)])
def test_a_notice_any_way_up(kind, turn):
    contents = saved(notice().rotate(turn, Image.Resampling.BICUBIC, True, fillcolor="white"), kind)
    assert (texts_of(contents), contents.omissions) == (NOTICE, ())


@pytest.mark.real
def test_a_scanned_page_among_typed_ones():
    contents = drawn(
        [(72, 120, "No diving.")], lambda c: cover(c, notice(), (0, 0, *CARD)), size=CARD
    )
    assert (texts_of(contents), contents.omissions) == (["No diving.", *NOTICE], ())


@pytest.mark.real
def test_marks_on_a_scan():
    def page(canvas):
        write(canvas, [(40, 220, "A locker costs $15"), (137, 220, "a month.")])
        write(canvas, [(130, 225, "1")], size=7)
        write(canvas, [(40, 190, "A swim was $9.50 before May.")])
        canvas.line(100, 193.5, 131, 193.5)
        write(canvas, [(40, 150, "We accept:"), (60, 130, "Cash"), (60, 110, "Checks")])
        for y in (129, 109):
            canvas.rect(40, y, 10, 10)
        canvas.lines([(42, 134, 44, 131), (44, 131, 48, 137)])

    contents = saved(photographed(page))
    assert texts_of(contents) == [
        "A locker costs $15 a month.",
        "We accept:",
        "Cash",
        "Checks: no.",
    ]
    assert "A swim was" in contents.omissions[0]


@pytest.mark.real
def test_a_smudged_price_is_not_read():
    picture = notice()
    price = (212, 200, 274, 226)
    picture.paste(picture.crop(price).filter(ImageFilter.GaussianBlur(3.2)), price)
    contents = saved(picture)
    assert texts_of(contents) == NOTICE[:1]
    assert "hard to make out" in contents.omissions[0]


@pytest.mark.real
def test_a_logo_and_a_photo_are_no_documents():
    logo = Image.new("RGBA", (900, 300))
    ImageDraw.Draw(logo).text((40, 90), "Riverside Leisure Club", "navy", font_size=70)
    for picture in (logo, Image.effect_mandelbrot((900, 600), (-2, -1, 1, 1), 40)):
        with pytest.raises(NotADocument):
            saved(picture)


@pytest.mark.real
def test_a_map_is_no_document():
    names = ["Elm Street", "Oak Lane", "Bank", "Vets, Inc.", "12 High Street", "Park", "Town Hall"]
    with pytest.raises(NotADocument):
        saved(photographed(column(40, names, top=230, leading=30)))

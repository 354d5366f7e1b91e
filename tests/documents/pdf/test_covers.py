import pytest
from PIL import Image
from reportlab.pdfbase.pdfdoc import PDFArray

from tests.documents.pdf.drawing import column, cover, drawn, texts_of, write
from tests.documents.pdf.test_marks import annotate

LINES = ["We open at 9. The door code is 4821 all year.", "Dogs are welcome."]
CODE = (227, 697, 27, 12)
CORNERS = [227, 697, 254, 709]


def fill(canvas, colour="black", alpha=1, box=CODE):
    canvas.saveState()
    canvas.setFillColor(colour, alpha)
    canvas.rect(*box, stroke=0, fill=1)
    canvas.restoreState()


def read(over=lambda canvas: None, under=lambda canvas: None):
    def page(canvas):
        under(canvas)
        write(canvas, column(72, LINES))
        over(canvas)

    return drawn(page)


@pytest.mark.parametrize(
    "layers",
    [
        {"over": fill},
        {"under": fill},
        {"over": lambda canvas: fill(canvas, "white")},
        {"over": lambda canvas: fill(canvas, "pink")},
        {"over": lambda canvas: canvas.roundRect(*CODE, 2, fill=1)},
        {"over": lambda canvas: cover(canvas, Image.effect_noise((30, 12), 99), CODE)},
        {"over": lambda canvas: annotate(canvas, "Square", CORNERS, IC=PDFArray([0, 0, 0]))},
        {"over": lambda canvas: annotate(canvas, "Redact", CORNERS)},
    ],
)
def test_hidden_text_goes_with_its_sentence(layers):
    contents = read(**layers)
    assert " ".join(texts_of(contents)) == "We open at 9. Dogs are welcome."
    assert "covered" in contents.omissions[0]


def clipped_away(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 50, 50)
    canvas.clipPath(path, stroke=0)
    fill(canvas, box=(0, 0, 612, 792))


@pytest.mark.parametrize(
    "layers",
    [
        {"under": lambda canvas: fill(canvas, "grey", box=(0, 0, 612, 792))},
        {"over": lambda canvas: fill(canvas, "yellow", 0.4)},
        {"over": lambda canvas: (canvas.setBlendMode("Multiply"), fill(canvas, "yellow"))},
        {"over": lambda canvas: annotate(canvas, "Square", CORNERS)},
        {"over": clipped_away},
    ],
)
def test_text_that_shows_through_is_read(layers):
    contents = read(**layers)
    assert (" ".join(texts_of(contents)), contents.omissions) == (" ".join(LINES), ())


def test_a_label_on_a_redaction_does_not_pass_for_the_text_beneath():
    def label(canvas):
        fill(canvas)
        canvas.setFillGray(1)
        write(canvas, [(228, 700, "none")])

    assert " ".join(texts_of(read(label))) == " ".join(LINES).replace("4821", "none")


def test_a_turned_page():
    def page(canvas):
        canvas.setPageRotation(90)
        write(canvas, column(72, LINES, top=400))
        fill(canvas, box=(227, 397, 27, 12))

    assert " ".join(texts_of(drawn(page))) == "We open at 9. Dogs are welcome."


def test_a_box_over_a_scan_hides_its_recognised_text():
    def page(canvas):
        cover(canvas)
        text = canvas.beginText(72, 700)
        text.setFont("Helvetica", 11)
        text.setTextRenderMode(3)
        text.textLines(LINES)
        canvas.drawText(text)
        fill(canvas)

    assert " ".join(texts_of(drawn(page))) == "We open at 9. Dogs are welcome."


def test_a_row_with_a_hidden_cell_is_left_out():
    def page(canvas):
        write(canvas, column(72, ["#Room", "Hall", "Studio", "Kitchen"]))
        write(canvas, column(222, ["#Price", "$40", "$25", "$10"]))
        fill(canvas, box=(220, 669, 30, 12))

    assert texts_of(drawn(page)) == ["Room | Price", "Hall | $40", "Kitchen | $10"]

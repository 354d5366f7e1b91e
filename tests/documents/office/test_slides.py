from io import BytesIO

import pytest
from PIL import Image
from pptx import Presentation
from pptx.util import Inches, Pt

from tests.documents.office.packages import saved
from voicerag.documents.document import Heading, ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents

COVER, BULLETS, COMPARISON, TITLE_ONLY, BLANK = 0, 1, 4, 5, 6


@pytest.fixture
def deck():
    return Presentation()


def read(deck):
    return read_contents(saved(deck), ".pptx").blocks


def add_slide(deck, layout, *texts):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    for placeholder, text in zip(slide.placeholders, texts, strict=False):
        placeholder.text = text
    return slide


def add_box(slide, left, top, text, width=3):
    box = slide.shapes.add_textbox(Inches(left), Inches(top), Inches(width), Inches(0.6))
    box.text_frame.text = text
    return box


def add_run(paragraph, text, **look):
    run = paragraph.add_run()
    run.text = text
    run._r.get_or_add_rPr().attrib.update(look)
    return run


def test_a_cover_titles_and_inherited_bullets(deck):
    add_slide(deck, COVER, "Riverside Pool", "We never close.")
    body = add_slide(deck, BULLETS, "Lanes", "North\nsix lanes").placeholders[1]
    body.text_frame.paragraphs[1].level = 1
    assert read(deck) == (
        Heading(1, "Riverside Pool"),
        Paragraph("We never close."),
        Heading(2, "Lanes"),
        ItemList(("North: six lanes",)),
    )


def test_what_the_audience_does_not_see(deck):
    add_slide(deck, BULLETS, "Old prices", "Caps cost $1.")._element.set("show", "0")
    slide = add_slide(deck, BULLETS, "Prices")
    slide.notes_slide.notes_text_frame.text = "Caps cost us $2."
    add_box(slide, 1, 2, "Caps cost $4.")._element.nvSpPr.cNvPr.set("hidden", "1")
    add_box(slide, -4, 2, "Caps cost $5.")
    add_box(slide, 1, 3, "Caps cost $3.")
    assert read(deck) == (Heading(1, "Prices"), Paragraph("Caps cost $3."))


@pytest.mark.parametrize("strike", ["sngStrike", "dblStrike"])
def test_struck_and_raised_text(deck, strike):
    paragraph = add_box(add_slide(deck, BLANK), 1, 1, "It is ").text_frame.paragraphs[0]
    add_run(paragraph, "$12", strike=strike)
    add_run(paragraph, "$15", strike="noStrike")
    add_run(paragraph, "1", baseline="30000")
    add_run(paragraph, " a month.")
    assert read(deck) == (Paragraph("It is $15 a month."),)


def test_boxes_as_bullets(deck):
    frame = add_box(add_slide(deck, BLANK), 1, 1, "Cash\nChecks").text_frame
    for paragraph, bullet in zip(frame.paragraphs, "þq", strict=True):
        settings = paragraph._p.get_or_add_pPr()
        for tag, values in (("buFont", {"typeface": "Wingdings"}), ("buChar", {"char": bullet})):
            settings.append(settings.makeelement(settings.tag.replace("pPr", tag), values))
    assert read(deck) == (ItemList(("Cash",)), Paragraph("Checks: no."))


def test_columns_are_read_one_after_the_other(deck):
    slide = add_slide(deck, COMPARISON, "Pools", "North", "Sauna\nGym", "South", "Slide\nCafé")
    add_box(slide, 0.5, 6.9, "Both are heated.", width=9)
    assert read(deck) == (
        Heading(1, "Pools"),
        Heading(2, "North"),
        ItemList(("Sauna", "Gym")),
        Heading(2, "South"),
        ItemList(("Slide", "Café")),
        Paragraph("Both are heated."),
    )


def test_text_boxes_in_a_grid_are_a_table_whatever_order_they_were_drawn_in(deck):
    slide = add_slide(deck, TITLE_ONLY, "Hours")
    boxes = [(5, 3, "Closed"), (1, 2, "Friday"), (1, 3, "Sunday"), (5, 2.1, "9 am to 5 pm")]
    slide.shapes.add_group_shape([add_box(slide, *box) for box in boxes])
    assert read(deck)[1:] == (Table(("", ""), (("Friday", "9 am to 5 pm"), ("Sunday", "Closed"))),)


def test_a_table_with_a_merged_cell(deck):
    shapes = add_slide(deck, BLANK).shapes
    table = shapes.add_table(3, 2, 0, 0, Inches(5), Inches(2)).table
    texts = ("Day", "Opens", "Friday", "9 am", "Sunday", "")
    for cell, text in zip(table.iter_cells(), texts, strict=True):
        cell.text = text
    table.cell(1, 1).merge(table.cell(2, 1))
    assert read(deck) == (Table(("Day", "Opens"), (("Friday", "9 am"), ("Sunday", "9 am"))),)


def test_a_slide_without_a_title_is_not_under_the_one_before(deck):
    add_slide(deck, COVER, "Riverside Pool")
    add_slide(deck, BULLETS, "Sauna", "Adults only")
    slide = add_slide(deck, BLANK)
    add_box(slide, 1, 3, "It costs $2 for the whole day.")
    add_box(slide, 1, 1, "Parking").text_frame.paragraphs[0].runs[0].font.size = Pt(40)
    assert read(deck)[3:] == (Heading(2, "Parking"), Paragraph("It costs $2 for the whole day."))


def test_a_slide_that_is_only_a_picture_is_reported(deck):
    add_slide(deck, BULLETS, "Sauna", "Adults only")
    Image.new("1", (1, 1)).save(picture := BytesIO(), "PNG")
    add_slide(deck, TITLE_ONLY, "Prices").shapes.add_picture(picture, 0, 0)
    assert "slide 2" in read_contents(saved(deck), ".pptx").omissions[0]


def test_transparent_letters_are_left_out(deck):
    line = add_box(add_slide(deck, BLANK), 1, 2, "Caps cost $3.").text_frame.paragraphs[0]
    add_run(line, " They cost us $1.").font.fill.background()
    assert read(deck) == (Paragraph("Caps cost $3."),)

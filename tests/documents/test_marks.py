import random
import re
import unicodedata

import pytest

from voicerag.documents.passes.order import interpret
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import Line, Span


def said(text):
    """^{…} is raised and _{…} is lowered."""
    spans = [
        Span(part[2:-1] if at % 2 else part, raised=part[:2] == "^{", lowered=part[:2] == "_{")
        for at, part in enumerate(re.split(r"([_^]\{.*?\})", text))
    ]
    (block,), _ = interpret([Line(spans)])
    return block.text


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("A locker is $15^{1} a month.", "A locker is $15 a month."),
        ("A locker is $15¹ a month.", "A locker is $15 a month."),
        ("It is $15.50^{12}.", "It is $15.50."),
        ("It is $10^{3}.", "It is $10."),
        (
            "It is $15^{1}^{,}^{2} or $20^{[3]} or $25^{a} or $30^{†}.",
            "It is $15 or $20 or $25 or $30†.",
        ),
        ("It is $15.^{2} Ask us.", "It is $15. Ask us."),
        ("Open since 1998^{25}.", "Open since 1998."),
        ("Open at 9 a.m^{2} for 12^{3} people", "Open at 9 a.m for 12 people"),
        ("^{1} Tax is included.", "[1] Tax is included."),
        ("^{2}15 seats are kept.", "[2] 15 seats are kept."),
        ("A towel is $4^{50}.", "A towel is $4.50."),
        ("^{$}29^{99} a month", "$29.99 a month"),
        ("$29.^{99} or $1,299^{.95} or $3⁷⁵ or $2_{25}", "$29.99 or $1,299.95 or $3.75 or $2.25"),
        ("$4^{5}^{0}", "$4.50"),
        ("4^{15} €", "4.15 €"),
        ("Soup 6^{95}", "Soup 6.95"),
        ("From 9^{30} am, or 9^{00}–17^{30}", "From 9:30 am, or 9:00–17:30"),
        ("80 m^{2}, 80m², 3 ft^{3}", "80 m², 80m², 3 ft³"),
        ("The gym^{2} is what we are in^{3}", "The gym is what we are in"),
        ("10^{6} cells", "10 to the power of 6 cells"),
        ("3 × 10⁻²", "3 × 10 to the power of -2"),
        ("5^{2} = 25", "5 to the power of 2 = 25"),
        ("the 1^{st} and 22ⁿᵈ", "the 1st and 22nd"),
        ("H_{2}O, CO₂ and B_{12}", "H2O, CO2 and B12"),
        ("20^{o}C", "20°C"),
        ("M^{c}Kay, ages 18^{+}, Aqua^{TM}", "McKay, ages 18+, Aqua"),
        ("1¼ miles, ½ price", "1 ¼ miles, ½ price"),
        ("1^{1}/_{2} hours, 2³⁄₁₆ inches", "1 ½ hours, 2 3/16 inches"),
        ("^{Prices include tax.}", "Prices include tax."),
        ("$5^{2 for members}", "$5 2 for members"),
    ],
)
def test_raised_and_lowered_text_is_read_as_a_person_reads_it(written, read):
    assert said(written) == read
    assert said(read) == read


def test_no_mark_makes_a_new_whole_number_or_is_left_in_the_text():
    chance = random.Random(1)
    for _ in range(800):
        numbers = [str(chance.randrange(1, 10 ** chance.randint(1, 3))) for _ in range(3)]
        mark = chance.choice([f"^{{{numbers[1]}}}", f"_{{{numbers[1]}}}", "²", "¼", "₄"])
        text = (
            chance.choice(["", "$", "m ", "x"])
            + numbers[0]
            + mark
            + chance.choice(["", numbers[2]])
        )
        read = unicodedata.normalize("NFKC", said(text))
        assert set(re.findall(r"\d+", read)) <= {*numbers, "1", "2", "4"}, text
        assert read.isprintable()


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".txt", "A locker is $15¹² and a towel $4⁵⁰.\n\n¹² Members only."),
        (".csv", "Item,Price\nLocker,$15¹²\nTowel,$4⁵⁰\n\n¹² Members only."),
        (".rtf", r"{\rtf1 It is $15{\super 12} or $4{\super 50}.\par{\super 12} Members only.}"),
    ],
)
def test_two_raised_digits_are_not_cents_in_a_file_where_they_open_a_note(suffix, text):
    read = str(read_contents(text.encode(), suffix).blocks)
    assert re.findall(r"\$\d+(?:\.\d+)?", read) == ["$15", "$4.50"]
    assert said("$15¹²") == "$15.12"


def test_a_second_footnote_does_not_turn_square_metres_into_metres():
    page = b"<p>The hall is 80 m<sup>2</sup>.<p><sup>2</sup> Members only."
    assert "80 m²" in str(read_contents(page, ".html").blocks)


@pytest.mark.parametrize(
    ("attribute", "price"),
    [
        ('style="position:relative;top:-.5em"', "$20"),
        ('style="position:relative;bottom:1ex"', "$20"),
        ('style="vertical-align:top;font-size:60%"', "$20"),
        ('style="vertical-align:4px"', "$20"),
        ('class="superscript"', "$20"),
        ('style="vertical-align:0;top:-0px"', "$201"),
    ],
)
def test_a_mark_is_raised_by_any_style_that_lifts_it(attribute, price):
    page = f"<p>It is $20<span {attribute}>1</span> or $<span {attribute}>9</span> a month."
    (block,) = read_contents(page.encode(), ".html").blocks
    assert block.text == f"It is {price} or $9 a month."

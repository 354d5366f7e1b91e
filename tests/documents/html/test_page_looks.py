"""What a browser shows, where the markup alone says something else."""

import pytest

from tests.documents.pdf.drawing import texts_of
from voicerag.documents.readers import read_contents


def read(markup):
    return texts_of(read_contents(markup.encode(), ".html"))


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("$15<a href='#n1'>1</a>", "$15"),
        ("$15<span class=footnote>2</span>", "$15"),
        ("$15<small>3</small>", "$15"),
        ("1<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1 1/2"),
        ("1<span>1</span>&frasl;<span>2</span>", "1 1⁄2"),
        ("5 <span class=greek><b>m</b></span>g", "5 µg"),
        ("5 <span style='font: bold 12pt/1.2 Symbol'>m</span>g", "5 µg"),
    ],
)
def test_figures_are_read_as_they_are_drawn(written, shown):
    page = f"<style>.greek{{font-family:Symbol}}</style><p>It is {written} a day."
    assert read(page) == [f"It is {shown} a day."]


@pytest.mark.parametrize(
    "page", ["<dl><dt><s>Yoga</s><dd>$5<dt>Swim<dd>$6", "<ul><li><s>Yoga</s>: $5<li>Swim: $6"]
)
def test_a_struck_label_takes_its_value_along(page):
    assert read(page) == ["Swim: $6"]


@pytest.mark.parametrize("look", ["style=font-family:Symbol", "class='invisible md:visible'"])
def test_a_lists_looks_leave_its_words_alone(look):
    assert read(f"<ul {look}><li>Bring your card</ul>") == ["Bring your card"]


def test_a_dash_among_prices_is_no_cross():
    page = "<table><tr><th>Test<th>Offered<th>Fee<tr><td>Flu<td>✓<td>-<tr><td>Lab<td>-<td>$20"
    assert read(page)[1:] == ["Flu | yes | ", "Lab | no | $20"]


@pytest.mark.parametrize("cell", ["<td style=visibility:hidden>$1", "<td aria-hidden=true>—"])
def test_a_blank_cell_keeps_the_others_in_their_columns(cell):
    page = f"<table><tr><th>Class<th>Child<th>Adult<tr><td>Yoga{cell}<td>$5<tr><td>Gym<td>$2<td>$6"
    assert read(page)[1] == "Yoga |  | $5"


@pytest.mark.parametrize(
    "page",
    [
        "<h3>North</h3><div hidden>It is free.</div><h3>South</h3><div hidden>It is $2.</div>",
        "<div id=tabs><ul><li><a href=#a>North</a><li><a href=#b>South</a></ul>"
        "<div id=a>It is free.</div><div id=b hidden>It is $2.</div></div>",
    ],
)
def test_folds_without_telling_names(page):
    assert read(page) == ["North", "It is free.", "South", "It is $2."]


@pytest.mark.parametrize(
    ("head", "style", "is_read"),
    [
        ("<body>", "opacity:0", False),
        ("<body>", "color:#FFF", False),
        ("<body>", "color:transparent", False),
        ("<body>", "font-size:0", False),
        ("<style>body{background:navy}</style><body>", "color:#000080", False),
        ("<style>body{background:navy}</style><body>", "color:white", True),
        ("<body bgcolor=navy>", "color:white", True),
        ("<body>", "color:white;background:url(sky.png)", True),
        ("<style>b{color:red}</style><body>", "color:white", True),
        ("<body>", "opacity:0.5", True),
        ("<style>b{font:9pt Arial}</style><body>", "font-size:0", True),
        ("<body><script src=fade.js></script>", "opacity:0", True),
        ("<link rel=stylesheet href=dark.css><body>", "color:white", True),
        ("", "color:white", True),
    ],
)
def test_text_is_hidden_by_colour_only_where_that_is_sure(head, style, is_read):
    texts = read(f"{head}<p>We open at nine.<p style='{style}'><b>It is free.</b>")
    assert texts == ["We open at nine.", *["It is free."] * is_read]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<span class=dollars>12</span><span class=cents>15</span>", "12.15"),
        ("<b class=dollars>$12</b> <b class=priceCents>50</b>", "$12.50"),
        ("<span class=price-whole>$12</span><span>50</span>", "$12.50"),
        ("$12.<span class=cents>50</span>", "$12.50"),
        ("12 <span class=accent>50</span>", "12 50"),
    ],
)
def test_digits_that_are_named_as_cents(written, shown):
    assert read(f"<p>It is {written} monthly.") == [f"It is {shown} monthly."]


@pytest.mark.parametrize(
    ("sheet", "is_gone"),
    [
        (":root{--a:line-through;--b:var(--a)} .x{text-decoration:var(--b)}", True),
        (".x{text-decoration:var(--unset, line-through)}", True),
        ("body{--a:none} .x{display:var(--a)}", True),
        (".sale{color:red; .y, .x{text-decoration:line-through}}", True),
        ("body .sale{& > span{&.x{@media screen{text-decoration:line-through}}}}", True),
        (".other{.y, .x{text-decoration:line-through}}", False),
        (":root{--a:line-through} p{--a:none} .x{text-decoration:var(--a)}", False),
        ("p{--a:none} @media (min-width:9em){p{--a:inline}} .x{display:var(--a)}", False),
        (".x{--a:var(--a);display:var(--a)}", False),
    ],
)
def test_variables_and_nested_rules(sheet, is_gone):
    page = f"<style>{sheet}</style><p class=sale>It is <span class=x>$6</span> $8."
    assert read(page) == ["It is $8." if is_gone else "It is $6 $8."]


@pytest.mark.parametrize(
    ("control", "is_filter"),
    [
        ("<input onkeyup=narrow()>", True),
        ("<div class=filters><select><option>Pool</select></div>", True),
        ("<form action=/find><input type=search></form>", False),
        ("<input type=search><h2>Fees</h2>", False),
    ],
)
def test_what_a_filter_hid_is_read_and_other_hidden_rows_are_named(control, is_filter):
    rows = "<tr><td>Swim<td>$6<tr style=display:none><td>Gym<td>$7<tr hidden><td>No results found"
    contents = read_contents(f"{control}<table>{rows}</table>".encode(), ".html")
    assert ("Gym | $7" in texts_of(contents), not contents.omissions) == (is_filter, is_filter)
    assert "No results" not in str(contents)
    assert ("Gym" in read(f"{control}<ul><li>Swim<li style=display:none>Gym</ul>")) == is_filter


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Dogs: ×", ["Dogs: no."]),
        ("Dogs: <i class='fa fa-ban'></i>", ["Dogs: no."]),
        ("<i class='fa fa-ban'></i> Dogs", ["Dogs: no."]),
        ("🚫 Dogs", ["Dogs: no."]),
        ("Dogs ⛔️.", ["Dogs: no."]),
        ("Cats ✓, dogs ×, birds 🚫.", ["Cats", "dogs: no.", "birds: no."]),
        ("<ul><li>✓ Cats<li>× Dogs</ul>", ["Cats", "Dogs: no."]),
        ("✓ 2 × towels", ["2 × towels"]),
        ("🚫 No dogs", ["No dogs"]),
        ("<table><tr><td>Cats<td>Yes<tr><td>Dogs<td>🚫</table>", ["Cats | Yes", "Dogs | no"]),
    ],
)
def test_a_cross_or_a_no_entry_sign_beside_a_name_is_a_no(written, said):
    assert read(f"<p>{written}")[-len(said) :] == said


@pytest.mark.parametrize("text", ["Keep dogs outside", "Avoid alcohol", "Cancellation policy"])
def test_a_no_entry_sign_that_may_be_an_ornament_gets_a_warning(text):
    contents = read_contents(f"<p>🚫 {text}".encode(), ".html")
    assert texts_of(contents) == [text] and "no-entry sign" in contents.omissions[0]

import random

import pytest

from voicerag.documents.document import Heading, ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import Unreadable


def read(text, suffix=".html"):
    return list(read_contents(text.encode(), suffix).blocks)


@pytest.mark.parametrize(
    ("sheet", "old"),
    [
        ("", "<del>$6</del>"),
        ("", "<span style='color:red; TEXT-DECORATION: underline line-through'>$6</span>"),
        ("", "<b style='text-decoration-line:line-through'>$6</b>"),
        ("", "<span class='text-decoration-line-through'>$6</span>"),
        ("", "<span class=old-price>$6</span>"),
        ("", "$\u03366\u0336"),
        (".c3{text-decoration:line-through}", "<span class='c1 c3'>$6</span>"),
        ("<!-- p > em, x::y {color:red} p > em {text-decoration:line-through} -->", "<em>$6</em>"),
        ("@media screen{#a{text-decoration:line-through}}", "<span id=a>$6</span>"),
        ("u{text-decoration:line-through!important}", "<u style=text-decoration:none>$6</u>"),
        (".gone{display:none}", "<span class=gone>$6</span>"),
    ],
)
def test_an_old_price_is_left_out(sheet, old):
    page = f"<style>{sheet}</style><p>A swim is {old} $8.</p>"
    assert read(page) == [Paragraph("A swim is $8.")]


@pytest.mark.parametrize(
    "sheet",
    [
        ".a{text-decoration:line-through} p .a{text-decoration:none}",
        ".sale .a{text-decoration:line-through}",
        ".a:hover, .a::after{text-decoration:line-through}",
        "/* .a{text-decoration:line-through} */",
        "@media print{.a{display:none}}",
        "@media (max-width:600px){.a{display:none}}",
        ".a{display:none} @media (min-width:600px){.a{display:inline}}",
        "body{display:none} .a{{{",
    ],
)
def test_a_rule_that_does_not_apply_takes_nothing_away(sheet):
    page = f"<style>{sheet}</style><p>A swim is <span class=a>$8</span>.</p>"
    assert read(page) == [Paragraph("A swim is $8.")]


def test_what_is_struck_or_hidden_in_a_table_moves_no_other_cell():
    page = """<table><tr><th>Item<th>Adult<th>Child<tr><td>Swim<td class=strike>$6<td>$3
    <tr><td><s>Sauna</s><td>$9<td>$5<tbody hidden><tr><td>Gym<td>$7<td>$4</table>"""
    assert read(page) == [Table(("Item", "Adult", "Child"), (("Swim", "", "$3"),))]


@pytest.mark.parametrize(
    "price",
    [
        "$4<sup>50</sup>",
        "<sup>$</sup>\n<b>4</b>\n<sup>50</sup>",
        "$4<span style='vertical-align:super'>50</span>",
        "$4<span class=price-cents>50</span>",
        "$4<small>50</small>",
        "$4.50<sup>1</sup>",
        "$4.50<a href=#fn1>[1]</a>",
        "<span aria-hidden=true>$4.50</span><span class=sr-only>four fifty</span>",
    ],
)
def test_a_price_is_read_as_it_is_seen(price):
    assert read(f"<p>A towel is {price} a day.") == [Paragraph("A towel is $4.50 a day.")]


@pytest.mark.parametrize(
    "page",
    [
        "<p>It is $15<sup><a href=#n>12</a></sup>.<p id=n>Tax is included.",
        "<p>It is $15<sup>12</sup>.<p><sup>12</sup> Tax is included.",
    ],
)
def test_a_note_of_two_digits_is_not_cents(page):
    marked, note = read(page)
    mark = note.text.removesuffix(" Tax is included.")
    assert mark.startswith("[")
    assert marked.text == f"It is $15{mark}."


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("It is $15[^1].\n\n[^1]: Monthly.", "It is $15[500]. [500] Monthly."),
        ("It is $15^2^ for 80 m^2^ of H~2~O.", "It is $15 for 80 m² of H2O."),
        ("It is ~$6~ $8, or~~$7~~ $9, or ~~ $3 ~~ $4.", "It is $8, or $9, or $4."),
        ("Was ~~$6~~, now $8 (was ~~$7~~).", "now $8."),
        ("## ~~Sauna~~\n\nIt is $9.\n\n## Pool\n\nIt is $4.", "Pool It is $4."),
        ("It takes ~5 to ~10 minutes (~$3).", "It takes ~5 to ~10 minutes (~$3)."),
    ],
)
def test_marks_typed_in_markdown(text, said):
    assert " ".join(block.text for block in read(text, ".md")) == said


def test_plain_text_is_struck_out_as_markdown_is():
    assert read("A swim is ~~$6~~ $8.", ".txt") == [Paragraph("A swim is $8.")]


@pytest.mark.parametrize(
    ("option", "yes", "no"),
    [
        ("<label><input type=checkbox {0}> {1}</label><br>", "checked", ""),
        ("<input type=checkbox id={1} {0}><label for={1}>{1}</label>", "checked", ""),
        ("<div><div>{1}</div><div><input type=checkbox {0}></div></div>", "checked", ""),
        ("<p><input type=checkbox disabled {0}>{1}</p>", "checked", ""),
        ("<div role=checkbox aria-checked={0}>{1}</div>", "true", "false"),
        ("<li><i class='fa fa-{0}' aria-hidden=true></i>{1}</li>", "check", "times-circle"),
        ("<li><i class=material-icons>{0}</i>{1}</li>", "check_box", "check_box_outline_blank"),
        ("<div><i class='bi bi-{0}'></i> {1}</div>", "check", "x"),
        ("<p><input type=checkbox class=toggle {0}>{1}</p>", "checked", ""),
        ("<li><img alt='{0}'>{1}</li>", "Included", "Not included"),
    ],
)
def test_controls_and_icons_are_boxes(option, yes, no):
    options = option.format(yes, "Cash") + option.format(no, "Checks") + option.format(yes, "Cards")
    holder = "form" if "input" in option else "div"
    assert read(f"<{holder}><p>We accept:</p>{options}</{holder}>") == [
        Paragraph("We accept:"),
        ItemList(("Cash", "Cards")),
        Paragraph("Checks: no."),
    ]


def test_boxes_in_cells_are_yes_and_no():
    page = """<table><tr><th>Site<th>Parking<tr><td>North<td><input type=checkbox>
    <tr><td>South<td><input type=checkbox checked></table>"""
    assert read(page) == [Table(("Site", "Parking"), (("North", "no"), ("South", "yes")))]


def test_a_form_to_send_states_only_what_cannot_be_changed():
    page = """<form><p><label for=a>Fee:</label><input id=a readonly value=$5></p>
    <p><input type=radio checked> Mornings<p><label><input type=checkbox> Sauna</label></p>
    <input value=Jo><select><option selected>North</select><button>Send</button></form>"""
    assert read(page) == [Paragraph("Fee: $5")]


@pytest.mark.parametrize(
    "fold",
    [
        "<style>.x{{display:none}}</style><h3>{0}</h3><div class=x>{1}</div>",
        "<h3>{0}</h3><div hidden=until-found>{1}</div>",
        "<button aria-expanded=false>{0}</button><div aria-hidden=true>{1}</div>",
        "<a href=# onclick=\"show('a')\">{0}</a><p id=a style=display:none>{1}</p>",
        "<button @click='a=!a'>{0}</button><div style=display:none>{1}</div>",
        "<dl><dt>{0}<dd hidden>{1}</dl>",
        "<input type=checkbox id=a hidden><label for=a>{0}</label><div hidden>{1}</div>",
        "<button class=tab onclick=\"go(event,'a')\">{0}</button><hr><div id=a hidden>{1}</div>",
        "<h3>{0}</h3><p><span hidden>{1}</span></p><button>Read more</button>",
        "<h3>{0}</h3><div class=slick-slide aria-hidden=true>{1}</div>"
        "<div class='slick-slide slick-cloned' aria-hidden=true>{1}</div>",
    ],
)
def test_what_is_folded_away_is_read(fold):
    page = fold.format("Is there a sauna?", "It seats six.")
    assert read(page) == [Heading(1, "Is there a sauna?"), Paragraph("It seats six.")]


@pytest.mark.parametrize(
    "page",
    [
        "<div class=faq><h3>Is there a sauna?</h3><p hidden>It is shut.<p>It seats six.</div>",
        "<div class=faq-answer><p>It seats six.<p style=display:none>It is shut.</div>",
        "<div class=faq><p>It seats six.<div class=faq-item hidden><b>Why?</b> It is shut.</div>",
        "<h2>Sauna</h2><div class='alert hidden'>It is shut.</div><p class='hidden md:block'>It "
        "seats six.",
        "<p>It seats six.</p><button type=submit onclick=go()>Book</button><p hidden>It is shut.",
    ],
)
def test_what_is_truly_hidden_is_not(page):
    assert [b for b in read(page) if not isinstance(b, Heading)] == [Paragraph("It seats six.")]


@pytest.mark.parametrize(
    "page",
    [
        "<div><input type=radio id=a checked><input type=radio id=b><label for=a>North</label>"
        "<label for=b>South</label><div>It is warm.</div><div hidden>It is cold.</div></div>",
        "<style>.b{display:none} .open > .b{display:block}</style>"
        "<div class=open><h3>North</h3><p class=b>It is warm.</div>"
        "<div><h3>South</h3><p class=b>It is cold.</div>",
    ],
)
def test_what_only_a_style_sheet_opens_is_read_under_its_own_title(page):
    assert [block.text for block in read(page)] == ["North", "It is warm.", "South", "It is cold."]


def test_a_folded_question_is_not_under_the_question_before_it():
    page = "<h3>Is it warm?</h3><p>Yes.</p><details><summary>Is it deep?</summary>No.</details>"
    assert read(page)[::2] == [Heading(1, "Is it warm?"), Heading(1, "Is it deep?")]


def test_a_page_without_a_body_tag_is_whole():
    page = "<!doctype html><title>Tea</title><main><h1>Tea</h1><p>It is $2.</p></main>"
    assert read(page) == [Heading(1, "Tea"), Paragraph("It is $2.")]


def test_symbol_fonts_draw_boxes():
    page = "<p>Parking: <font face=Wingdings>o</font> Yes <b style=font-family:Wingdings>þ</b> No"
    assert read(page) == [Paragraph("Parking: No.")]


def test_a_table_that_is_only_a_header_is_a_list():
    assert read("|Cash|Cards|\n|-|-|", ".md") == [ItemList(("Cash", "Cards"))]


def test_spans_of_any_size_cover_only_what_is_there():
    rows = "".join(f"<tr><td>Lane {number}" for number in range(1, 80))
    page = f"""<table><thead><tr><th rowspan=9>Lane<th colspan=99999999999>Fee</thead>
    <tr><td>Lane 0<td colspan=1000 rowspan=65534>$5{rows}</table>"""
    assert read(page) == [Table(("Lane", "Fee"), tuple((f"Lane {n}", "$5") for n in range(80)))]


def test_a_table_that_merging_would_blow_up_is_named():
    table = "<table><tr><td rowspan=0>" + "Long text. " * 500 + "<td>a" + "<tr><td>b" * 500
    contents = read_contents(f"<p>It is warm.</p>{table}".encode(), ".html")
    assert contents.blocks == (Paragraph("It is warm."),)
    assert "Long text" in contents.omissions[0]


def test_a_table_that_a_script_was_to_fill_is_named():
    page = b"<p>It is warm.<table><thead><tr><th>Date<th>Holiday</thead><tbody></tbody></table>"
    assert 'headed "Date Holiday" has no rows' in read_contents(page, ".html").omissions[0]


@pytest.mark.parametrize(("suffix", "opening"), [(".html", "<div>"), (".md", "<b>"), (".md", ">")])
def test_a_page_nested_too_deeply_says_so(suffix, opening):
    with pytest.raises(Unreadable, match="nested too deeply"):
        read(opening * 1500 + " It is warm.", suffix)


def test_any_tag_soup_is_read_and_what_is_struck_stays_out():
    chance = random.Random(2)
    parts = """<table> <tr> <td_rowspan=3> <td_colspan=2> </table> <ul> <li> <dl> <dt> <dd> <p> <h2>
    <form> <label> </label> <input_type=checkbox> <input_type=radio_checked> <sup> </sup> <sub> ☐ ✓
    <div_hidden> </div> <a_role=tab_href=#a> <div_id=a> <i_class=fa-check></i> <button> $4 50 Why?
    <td_class=strike> <style>p{display:none}</style> <s>GONE</s> <br> Swim: [x]""".split()  # noqa: SIM905
    for _ in range(150):
        page = "<p style=display:block>It is warm.</p>" + " ".join(chance.choices(parts, k=25))
        said = str(read(page.replace("_", " ")))
        assert "It is warm." in said
        assert "GONE" not in said
        assert "\\ufdd" not in said

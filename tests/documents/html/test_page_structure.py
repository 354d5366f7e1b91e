"""Pages as site builders and generators write them."""

import pytest

from voicerag.documents.document import Heading, ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents


def read(text, suffix=".html"):
    return read_contents(text.encode(), suffix).blocks


def trails(text, suffix=".html"):
    """Each paragraph or item after the headings that stand over it."""
    lines, trail = [], []
    for block in read(text, suffix):
        if isinstance(block, Heading):
            trail = [*trail[: block.level - 1], block.text]
        else:
            texts = block.items if isinstance(block, ItemList) else [block.text]
            lines += [" > ".join([*trail, text]) for text in texts]
    return lines


@pytest.mark.parametrize(
    "form",
    [
        "<div class=card><div class=card-body><h5>{0}</h5><p>{1}</p></div></div>",
        "<div class=card><div class=card-header>{0}</div><div>{1}</div></div>",
        "<details><summary>{0}</summary><p>{1}</p></details>",
        "<div class=accordion-item><h2><button aria-expanded=false>{0}</button></h2>"
        "<div class='accordion-collapse collapse'>{1}</div></div>",
        "<div class=et_pb_toggle><h5 class=et_pb_toggle_title>{0}</h5>"
        "<div class=et_pb_toggle_content style='display:none'>{1}</div></div>",
        "<div class=elementor-accordion-item><div class=elementor-tab-title role=button "
        "aria-expanded=false><a href=''>{0}</a></div><div role=region hidden>{1}</div></div>",
        "<ul><li class=accordion-item><h4><button aria-controls=a><span>{0}</span></button></h4>"
        "<div id=a aria-hidden=true><p>{1}</p></div></li></ul>",
        "<ul class=nav><li><a role=tab href=#a>{0}</a></ul><div id=a hidden><p>{1}</p></div>",
        "<aside><h3>{0}</h3>{1}</aside>",
    ],
)
def test_a_card_heads_only_its_own_text(form):
    page = f"<h1>Pool</h1><p>It is warm.</p>{form.format('Sauna', 'It seats six.')}<p>Bring a cap."
    assert trails(page) == [
        "Pool > It is warm.",
        "Pool > Sauna > It seats six.",
        "Pool > Bring a cap.",
    ]


@pytest.mark.parametrize(
    "form",
    [
        ':::card[Sauna]{icon="fire"}\nIt seats six.\n:::',
        "::: tip Sauna\nIt seats six.\n:::",
        '::::cards\n:::card{title="Sauna"}\nIt seats six.\n:::\n::::',
        '!!! note "Sauna"\n\n    It seats six.',
        '=== "Sauna"\n    It seats six.',
        '{{< notice title="Sauna" >}}\nIt seats six.\n{{< /notice >}}',
        '{{% details "Sauna" %}}It seats six.{{% /details %}}',
        '{% include box.html title="Sauna" text="It seats six." color="red" %}',
        '[et_pb_toggle title="Sauna" open="off"]It seats six.[/et_pb_toggle]',
        'import Tabs from "@theme/Tabs";\n\n<TabItem label="Sauna">\nIt seats six.\n</TabItem>',
    ],
)
def test_directives_and_shortcodes_are_cards(form):
    page = f"---\ntitle: Pool\n---\nIt is warm.\n\n{form}\n\nBring a cap."
    assert trails(page, ".md") == [
        "Pool > It is warm.",
        "Pool > Sauna > It seats six.",
        "Pool > Bring a cap.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "> [!NOTE]\n> Bring a cap.",
        ":::warning\nBring a cap.\n:::",
        "!!! tip\n    Bring a cap.",
        "Bring a [cap]({{ '/shop' | relative_url }}){:.big}.\n{: .lead}",
        'Bring a [cap]({{< ref "shop" >}}). {{< map >}}',
        "{% comment %}Ask Jo.{% endcomment %}{% if open %}Bring a cap.{% endif %}",
        '[gallery ids="1,2"]\n\n[vc_row]Bring a cap.[/vc_row][button url="/a"]Buy[/button]',
        "[TOC]\n\n:material-pool: 🏊 Bring a cap.",
        "* Contents\n{:toc}\n\nBring a cap.\n\n[Read more](/caps)",
        "- [Caps](#caps)\n- [Fins](#fins)\n\nBring a cap.",
    ],
)
def test_markers_are_no_content(text):
    assert read(text, ".md") == (Paragraph("Bring a cap."),)


def test_brackets_in_prose_stay():
    text = "Swim at 9:30:15 [sic] or later [see the desk]."
    assert read(text, ".md") == (Paragraph(text),)


@pytest.mark.parametrize(
    "clutter",
    [
        "<ol class=govuk-breadcrumbs><li><a href=/>Home</a><li>Pool</ol>",
        "<div id=cookie-law-info-bar>We count our visitors with cookies.</div>",
        "<form><label>Name</label><input><p>* required</p><button>Send</button></form>",
        "<a class='btn btn-primary' href=/join>Join today</a>",
        "<p><a href=/more>Learn more →</a></p>",
        "<i class=material-icons>pool</i><span class=sr-only>Opens a window</span>",
    ],
)
def test_clutter_is_no_content(clutter):
    assert trails(f"<h1>Pool</h1>{clutter}<p>Bring a cap.") == ["Pool > Bring a cap."]


def test_a_price_stays_with_its_card():
    plan = "<div><h2>{}</h2><h2>{}</h2><div>per month</div><p>{}</p></div>"
    plans = plan.format("Dip", "$9", "Swim weekly.") + plan.format("Dive", "$20", "Swim daily.")
    assert trails(f"<h1>Plans</h1><div>{plans}</div><p>Cancel at will.") == [
        "Plans > Dip > Dip: $9 per month",
        "Plans > Dip > Swim weekly.",
        "Plans > Dive > Dive: $20 per month",
        "Plans > Dive > Swim daily.",
        "Plans > Cancel at will.",
    ]


@pytest.mark.parametrize(
    "fact", ["Call 555-0142", "We are closed in May", "Open daily 9am to 5pm", "4 Weir Road, Ely"]
)
def test_a_fact_set_as_a_heading_is_text(fact):
    assert Paragraph(fact) in read(f"<h1>Pool</h1><h2>{fact}</h2><p>Bring a cap.")


@pytest.mark.parametrize(
    "form",
    [
        "<div><div>{}</div><div>{}</div></div>",
        "<p>{}</p><p>{}</p>",
        "<p><b>{}</b></p><p>{}</p>",
        "<p>{}: {}</p>",
        "{}<br>{}<br>",
        "<li><span>{}:</span><span>{}</span></li>",
    ],
)
def test_hours_become_a_list(form):
    page = form.format("Friday", "9am - 5pm") + form.format("Sunday", "Closed")
    assert read(page) == (ItemList(("Friday: 9am - 5pm", "Sunday: Closed")),)


@pytest.mark.parametrize(
    "form", ["<p>{}<br>{}<br>{}", "<address><p>{}<p>{}<p>{}</address>", "<p>{}<p>{}<p>{}"]
)
def test_an_address_is_one_paragraph(form):
    page = form.format("4 Weir Road", "Ely", "CB7 4ZZ")
    assert read(page) == (Paragraph("4 Weir Road, Ely, CB7 4ZZ"),)


def test_markup_neither_joins_nor_splits_words():
    page = "<p><span>W</span><span>arm</span> <b>towel</b>s<span>$3</span>"
    assert read(page) == (Paragraph("Warm towels $3"),)


def test_contact_links_show_where_they_lead():
    page = (
        '<p><a href="mailto:jo@pool.example?subject=Hi">Write</a> or <a href=tel:555-0142>ring</a>.'
    )
    assert read(page) == (Paragraph("Write (jo@pool.example) or ring (555-0142)."),)


def test_a_template_page_keeps_its_title():
    assert trails("---\ntitle: Pool\n---\n{% assign a = 1 %}<p>It is warm.") == [
        "Pool > It is warm."
    ]


def test_the_title_stands_over_several_top_headings():
    page = "<title>Visit - Weir Pool</title><h1>Bus</h1><p>Take the 9.<h1>Car</h1><p>Park behind."
    assert trails(page) == ["Visit > Bus > Take the 9.", "Visit > Car > Park behind."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "|Mon|Tue|Wed|\n|-|-|-|\n|9am|8am|Closed|",
            Table(("Day", ""), (("Mon", "9am"), ("Tue", "8am"), ("Wed", "Closed"))),
        ),
        (
            "||Dip|Dive|\n|-|-|-|\n|Price|$9|$20|\n|Sauna|No|Yes|",
            Table(("", "Price", "Sauna"), (("Dip", "$9", "No"), ("Dive", "$20", "Yes"))),
        ),
        (
            "||Adult|Child|\n|-|-|-|\n|Swim|$9|$4|\n|Sauna|$6|$3|",
            Table(("", "Adult", "Child"), (("Swim", "$9", "$4"), ("Sauna", "$6", "$3"))),
        ),
        ("|Cap|$3|\n|-|-|\n|Fins|$8|", Table(("", ""), (("Cap", "$3"), ("Fins", "$8")))),
    ],
)
def test_each_row_is_one_thing(text, expected):
    assert read(text, ".md") == (expected,)


@pytest.mark.parametrize("gap", ["<p>", "<br>"])
def test_days_and_hours_in_two_columns(gap):
    days, hours = gap.join(["Friday", "Saturday", "Sunday"]), gap.join(["9am", "8am", "Closed"])
    assert read(f"<div><p>{days}</div><div><p>{hours}</div>") == (
        ItemList(("Friday: 9am", "Saturday: 8am", "Sunday: Closed")),
    )


def test_a_price_above_its_name_stays_with_it():
    dish = "<div><span>{}</span><div class=item-title>{}</div><div>{}</div></div>"
    page = dish.format("$4", "Soup", "With bread") + dish.format("$2", "Tea", "By the pot")
    assert trails(f"<h1>Café</h1>{page}") == [
        "Café > Soup > Soup: $4",
        "Café > Soup > With bread",
        "Café > Tea > Tea: $2",
        "Café > Tea > By the pot",
    ]


def test_tabs_without_links_follow_their_order():
    page = """<h1>Pool</h1><ul role=tablist><li role=tab>Lanes<li role=tab>Sauna</ul>
    <div><div>There are six.</div><div hidden>It is hot.</div></div>"""
    assert trails(page) == ["Pool > Lanes > There are six.", "Pool > Sauna > It is hot."]


def test_a_sentence_broken_over_paragraphs():
    assert read("<p>We heat the pool<p>all year round.") == (
        Paragraph("We heat the pool all year round."),
    )


def test_links_are_a_menu_only_above_the_text():
    links = "<ul><li><a href=/a>{}</a><li><a href=/b>{}</a></ul>"
    prose = "<p>" + "We share our lanes with these clubs. " * 4
    page = links.format("Home", "Shop") + prose + links.format("Otters", "Eels") + "<h1>Fees</h1>"
    assert [b for b in read(page) if isinstance(b, ItemList)] == [ItemList(("Otters", "Eels"))]


def test_no_break_spaces_in_markdown():
    assert trails("##\xa0Pool\nIt is\xa0warm.", ".md") == ["Pool > It is warm."]

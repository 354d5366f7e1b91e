import pytest

from tests.documents.office.packages import namespaces, packed
from voicerag.documents.document import Heading, ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import Unreadable

SPACES = namespaces("office style text table draw form field number loext")
PRICES = Table(("Item", "Price"), (("Cap", "$3.50"), ("Goggles", "$8")))
PAYMENT = (ItemList(("Cash",)), Paragraph("Checks: no."))


def style(name, settings="", family="text", attributes=""):
    return f"""<style:style style:name="{name}" style:family="{family}" {attributes}>
      <style:text-properties {settings}/></style:style>"""


def list_style(name, level):
    first = f'<text:list-level-style-bullet text:level="1" {level}/>'
    return f'<text:list-style style:name="{name}">{first}</text:list-style>'


STRIKE = 'style:text-line-through-style="solid"'
SHARED = style("Gone", STRIKE) + style("Withdrawn", STRIKE, "table-cell")
AUTOMATIC = (
    style("Old", attributes='style:parent-style-name="Gone"')
    + style("Kept", 'style:text-line-through-style="none"')
    + style("Secret", 'text:display="none"')
    + style("White", 'style:color="#FFFFFF"')
    + style("Super", 'style:text-position="super 58%"')
    + style("Up", 'style:text-position="33% 100%"')
    + style("Signs", 'style:font-name="Wingdings"')
    + style("Date", family="table-cell", attributes='style:data-style-name="DayFirst"')
    + style("Span", family="table-cell", attributes='style:data-style-name="Elapsed"')
    + style("Clock", family="table-cell", attributes='style:data-style-name="Sections"')
    + list_style("Steps", 'style:num-format="1"')
    + list_style("Yes", 'text:bullet-char="☑"')
    + list_style("No", 'text:bullet-char="☐"')
    + """<number:date-style style:name="DayFirst">
      <number:day/><number:month/><number:year/></number:date-style>
    <number:time-style style:name="Elapsed" number:truncate-on-overflow="false"/>
    <number:text-style style:name="Sections"><style:map style:apply-style-name="Twelve"/>
    </number:text-style>
    <number:time-style style:name="Twelve"><number:hours/><number:am-pm/></number:time-style>
    <style:style style:name="Away" style:family="table">
      <style:table-properties table:display="false"/></style:style>"""
)


def read(body, suffix=".odt"):
    kind = "text" if suffix == ".odt" else "spreadsheet"
    content = f"""<office:document-content {SPACES}>
      <office:automatic-styles>{AUTOMATIC}</office:automatic-styles>
      <office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"""
    shared = f"<office:all {SPACES}><office:styles>{SHARED}</office:styles></office:all>"
    return read_contents(packed({"content.xml": content, "styles.xml": shared}), suffix)


def paragraph(text):
    return f"<text:p>{text}</text:p>"


def span(name, text):
    return f'<text:span text:style-name="{name}">{text}</text:span>'


def items(name, *texts):
    listed = "".join(f"<text:list-item>{paragraph(text)}</text:list-item>" for text in texts)
    return f'<text:list text:style-name="{name}">{listed}</text:list>'


def cell(text, attributes=""):
    return f"<table:table-cell {attributes}>{paragraph(text) if text else ''}</table:table-cell>"


def row(*cells, attributes=""):
    written = "".join(text if text.startswith("<table:") else cell(text) for text in cells)
    return f"<table:table-row {attributes}>{written}</table:table-row>"


def table(*rows, attributes='table:name="Sheet1"'):
    return f"<table:table {attributes}>{''.join(rows)}</table:table>"


HEADER, CAP, GOGGLES = (row(*cells) for cells in (PRICES.header, *PRICES.rows))


def test_headings_lists_frames_and_tables():
    frame = f"<draw:frame><draw:text-box>{paragraph('No diving.')}</draw:text-box></draw:frame>"
    body = '<text:h text:outline-level="1">Pool</text:h>'
    body += paragraph(f"It is<text:s/>warm\nall year.{frame}") + items("Steps", "Pay", "Swim")
    assert read(body + table(HEADER, CAP, GOGGLES)).blocks == (
        Heading(1, "Pool"),
        Paragraph("It is warm all year."),
        Paragraph("No diving."),
        ItemList(("Pay", "Swim"), ordered=True),
        PRICES,
    )


@pytest.mark.parametrize(
    "text",
    [
        f"$15{span('Super', 1)}",
        f"$15{span('Up', 1)}",
        f"{span('Old', '$6')}$15",
        span("Old", f"$6{span('Kept', '$15')}"),
        f"{span('Secret', '$6')}$15",
        "$15<text:placeholder>Enter a price</text:placeholder>",
        f"$15<office:annotation>{paragraph('Too low.')}</office:annotation>",
        '$15<text:hidden-text text:is-hidden="true">0</text:hidden-text>',
    ],
)
def test_raised_struck_and_hidden_text(text):
    assert read(paragraph(f"It is {text}.")).blocks == (Paragraph("It is $15."),)
    assert read(table(HEADER, row("Cap", text)), ".ods").blocks[0].rows == (("Cap", "$15"),)


def test_deletions_hidden_sections_and_white_text():
    old = paragraph("It is $6.")
    body = f"""<text:tracked-changes><text:deletion>{old}</text:deletion></text:tracked-changes>
      <text:section text:display="none">{old}</text:section>
      <text:section>{paragraph(f"It is {span('White', '$6')}$8.")}</text:section>"""
    contents = read(body)
    assert contents.blocks == (Paragraph("It is $8."),)
    shaded = f'<text:section style:background-color="#000080">{body}</text:section>'
    assert "$6" in read(shaded).blocks[0].text


@pytest.mark.parametrize(
    ("box", "on", "off"),
    [
        (span("Signs", "{}"), "\uf0fe", "\uf0a8"),
        ('<draw:control draw:control="{}"/>', "on", "off"),
        ('<loext:content-control loext:checkbox="true" loext:checked="{}"/>', "true", "false"),
        (
            '<field:fieldmark field:type="vnd.oasis.opendocument.field.FORMCHECKBOX">'
            '<field:param field:name="Checkbox_Checked" field:value="{}"/></field:fieldmark>',
            "true",
            "false",
        ),
    ],
)
def test_tick_boxes(box, on, off):
    forms = """<office:forms><form:form><form:checkbox form:id="off"/>
      <form:checkbox form:id="on" form:current-state="checked"/></form:form></office:forms>"""
    body = forms + paragraph(f"{box.format(on)}Cash") + paragraph(f"{box.format(off)}Checks")
    assert read(body).blocks == PAYMENT


def test_boxes_as_bullets():
    assert read(items("Yes", "Cash") + items("No", "Checks")).blocks == PAYMENT


@pytest.mark.parametrize("suffix", [".odt", ".ods"])
def test_merged_cells(suffix):
    merged, covered = cell("$8", 'table:number-rows-spanned="2"'), "<table:covered-table-cell/>"
    (found,) = read(table(HEADER, row("Cap", merged), row("Fins", covered)), suffix).blocks
    assert found.rows == (("Cap", "$8"), ("Fins", "$8"))


@pytest.mark.parametrize(
    ("kind", "value", "cell_style", "shown", "text"),
    [
        ("date", 'date-value="2030-03-04"', "Date", "04/03/30", "March 4, 2030"),
        ("time", 'time-value="PT25H30M00S"', "Span", "25:30", "25 hours 30 minutes"),
        ("time", 'time-value="PT00H45M00S"', "", "00:45", "0:45"),
        ("time", 'time-value="PT09H00M00S"', "Clock", "9 AM", "9 a.m."),
        ("float", 'value="1"', "", "TRUE", "Yes"),
        ("currency", 'value="25000"', "", "$25K", "$25K"),
        ("currency", 'value="-3"', "", "($3.00)", "-$3"),
        ("float", 'value="3"', "", "", "3"),
        ("boolean", 'boolean-value="false"', "", "FALSE", "No"),
        ("float", 'value="3"', "Withdrawn", "3", ""),
    ],
)
def test_cells_read_as_they_are_shown(kind, value, cell_style, shown, text):
    typed = cell(
        shown, f'office:value-type="{kind}" office:{value} table:style-name="{cell_style}"'
    )
    assert read(table(HEADER, CAP, row("This", typed)), ".ods").blocks[0].rows[-1] == ("This", text)


def test_filtered_and_folded_rows_are_read_and_hidden_ones_are_not():
    collapsed = 'table:visibility="collapse"'
    columns = (
        f'<table:table-column table:number-columns-repeated="2"/><table:table-column {collapsed}/>'
    )
    folded = row(*PRICES.rows[1], attributes=collapsed)
    rows = [
        row("Cap", "$3.50", "$1", attributes='table:visibility="filter"'),
        row("Old", "$1", attributes=collapsed),
        f'<table:table-row-group table:display="false">{folded}</table:table-row-group>',
    ]
    hidden = table(row("Private."), attributes='table:name="Wages" table:style-name="Away"')
    assert read(table(columns, HEADER, *rows) + hidden, ".ods").blocks == (PRICES,)


def test_repeats_cost_only_what_they_say():
    gap, often = (
        cell("", 'table:number-columns-repeated="16382"'),
        'table:number-rows-repeated="999999"',
    )
    assert read(table(HEADER, CAP, GOGGLES, row(gap, attributes=often)), ".ods").blocks == (PRICES,)
    (found,) = read(table(HEADER, CAP, row(*PRICES.rows[1], gap, attributes=often)), ".ods").blocks
    assert set(found.rows) == set(PRICES.rows)
    assert len(found.rows) < 10
    with pytest.raises(Unreadable, match="over 1,000,000 cells"):
        read(table(row(cell("x", 'table:number-columns-repeated="999999999"'))), ".ods")


def test_a_formula_that_failed_is_reported():
    failed = cell("#DIV/0!", 'table:formula="of:=1/0" loext:value-type="error"')
    assert "cell B3" in read(table(HEADER, CAP, row("Fins", failed)), ".ods").omissions[0]


def test_an_encrypted_file():
    manifest = "<manifest><file-entry><encryption-data/></file-entry></manifest>"
    with pytest.raises(Unreadable, match="password"):
        read_contents(packed({"META-INF/manifest.xml": manifest, "content.xml": "?"}), ".odt")


@pytest.mark.parametrize(
    ("shown", "value", "text"),
    [
        ("1.200 €", 1200, "€1,200"),
        ("1,250", 1.25, "1.250"),
        ("1,200", 1200, "1,200"),
        ("###", 7, "7"),
    ],
)
def test_a_number_is_read_by_its_value_in_any_locale(shown, value, text):
    cells = f'<table-cell><p>Cap</p></table-cell><table-cell value-type="float" value="{value}">'
    table = f"<table><table-row>{cells}<p>{shown}</p></table-cell></table-row></table>"
    content = f"<content><body><spreadsheet>{table}</spreadsheet></body></content>"
    assert read_contents(packed({"content.xml": content}), ".ods").blocks[-1].rows == (
        ("Cap", text),
    )

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.documents.office.packages import namespaces, packed, relationships, saved
from voicerag.documents.document import Document, Heading, ItemList, Paragraph, Table
from voicerag.documents.readers import read_contents
from voicerag.index.passages import passages_of

STYLES = """
<w:style w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:styleId="Old"><w:basedOn w:val="Gone"/></w:style>
<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Note"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
<w:style w:styleId="H"><w:name w:val="heading 2"/></w:style>"""
DIAGRAM = """<dataModel><ptLst><pt modelId="0" type="doc"/>
<pt modelId="2"><t><p><r><t>six lanes</t></r></p></t></pt>
<pt modelId="1"><t><p><r><t>North</t></r></p></t></pt></ptLst>
<cxnLst><cxn srcId="0" destId="1"/><cxn srcId="1" destId="2"/></cxnLst></dataModel>"""
HEADING = '<w:pStyle w:val="H"/>'
PAYMENT = (ItemList(("Cash",)), Paragraph("Checks: no."))
HOURS = (("Monday", "9 am to 5 pm"), ("Tuesday", "10 am to 6 pm"), ("Sunday", "By appointment"))


def read(document):
    return read_contents(saved(document), ".docx").blocks


def read_xml(body, numbering=""):
    spaces = namespaces("w w14 m") + ' xmlns:r="urn:/relationships"'
    parts = {
        "_rels/.rels": relationships(officeDocument="word/main.xml"),
        "word/_rels/main.xml.rels": relationships(
            styles="styles.xml", numbering="/lists.xml", diagramData="diagram.xml"
        ),
        "word/main.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {spaces}>{STYLES}</w:styles>",
        "word/diagram.xml": DIAGRAM,
        "lists.xml": f"<w:numbering {spaces}>{numbering}</w:numbering>",
    }
    return read_contents(packed(parts), ".docx")


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(runs)}</w:p>"


def row(*cells, settings=""):
    parts = (cell if cell.startswith("<") else paragraph(run(cell)) for cell in cells)
    return f"<w:tr><w:trPr>{settings}</w:trPr><w:tc>{'</w:tc><w:tc>'.join(parts)}</w:tc></w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def control(settings, content):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def form_field(settings):
    return f"<w:r><w:fldChar><w:ffData>{settings}</w:ffData></w:fldChar></w:r>"


def test_tracked_changes_links_and_content_controls():
    document = docx.Document()
    xml = f"""<w:sdt {nsdecls("w")}><w:sdtContent><w:p>
      <w:hyperlink><w:r><w:t xml:space="preserve">Caps cost </w:t></w:r></w:hyperlink>
      <w:del><w:r><w:delText>$2</w:delText></w:r></w:del>
      <w:r><w:rPr><w:strike/></w:rPr><w:t>$1</w:t></w:r>
      <w:ins><w:r><w:t>$3.</w:t></w:r></w:ins>
      <w:r><w:rPr><w:vanish/></w:rPr><w:t>Check this.</w:t></w:r>
    </w:p></w:sdtContent></w:sdt>"""
    document.element.body.insert(0, parse_xml(xml))
    assert read(document) == (Paragraph("Caps cost $3."),)


def test_a_text_box_is_read_once():
    document = docx.Document()
    box = "<w:txbxContent><w:p><w:r><w:t>No diving.</w:t></w:r></w:p></w:txbxContent>"
    xml = f"""<w:r {nsdecls("w")} xmlns:mc="urn:mc"><mc:AlternateContent>
      <mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>"""
    document.add_paragraph()._p.append(parse_xml(xml))
    assert read(document) == (Paragraph("No diving."),)


def test_no_formatting_at_all():
    document = docx.Document()
    for text in ("Lanes", "There are six.", "", "Friday: 9 to 5\nSunday: closed"):
        document.add_paragraph(text)
    assert read(document) == (
        Heading(1, "Lanes"),
        Paragraph("There are six."),
        ItemList(("Friday: 9 to 5", "Sunday: closed")),
    )


def test_nested_lists_and_merged_cells():
    document = docx.Document()
    document.add_paragraph("North", "List Bullet")
    document.add_paragraph("six lanes", "List Bullet 2")
    table = document.add_table(2, 2)
    table.cell(0, 0).text, table.cell(1, 0).text = "Friday", "Saturday"
    table.cell(0, 1).merge(table.cell(1, 1)).text = "9 a.m."
    assert read(document) == (
        ItemList(("North: six lanes",)),
        Table(("", ""), (("Friday", "9 a.m."), ("Saturday", "9 a.m."))),
    )


@pytest.mark.parametrize(
    "look",
    ['<w:vertAlign w:val="superscript"/>', '<w:rStyle w:val="Note"/>', '<w:position w:val="8"/>'],
)
def test_raised_text(look):
    runs = [run("It is $15"), run("1", look), run(" or $4"), run("9", look), run("9", look)]
    contents = read_xml(paragraph(*runs, run(" for 2 m"), run("2", look), run(".")))
    assert contents.blocks == (Paragraph("It is $15 or $4.99 for 2 m²."),)


@pytest.mark.parametrize(("before", "last"), [(0, 1), (8, 8)])
def test_a_nudge_or_a_whole_raised_line_is_no_mark(before, last):
    runs = [run(t, f'<w:position w:val="{at}"/>') for t, at in (("It is $1", before), ("5", last))]
    assert read_xml(paragraph(*runs)).blocks == (Paragraph("It is $15"),)


@pytest.mark.parametrize(
    "old",
    [
        run("$6", "<w:dstrike/>"),
        run("$6", '<w:rStyle w:val="Old"/>'),
        run("$6", '<w:rStyle w:val="Secret"/>'),
        f"<w:moveFrom>{run('$6')}</w:moveFrom>",
        f"<w:ins><w:del>{run('$6')}</w:del></w:ins>",
        f"<w:del><w:r><w:txbxContent>{paragraph(run('$6'))}</w:txbxContent></w:r></w:del>",
        control("<w:showingPlcHdr/>", run("Click here to enter text.")),
    ],
)
def test_what_no_longer_holds(old):
    new = run("$8.", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>")
    assert read_xml(paragraph(run("It is "), old, new)).blocks == (Paragraph("It is $8."),)


def test_a_run_overrides_its_struck_paragraph():
    runs = [run("It is $6."), run("It is $8.", '<w:strike w:val="0"/>')]
    contents = read_xml(paragraph(*runs, settings='<w:pStyle w:val="Old"/>'))
    assert contents.blocks == (Paragraph("It is $8."),)


@pytest.mark.parametrize("mark", ["del", "moveFrom", "vanish"])
def test_a_paragraph_without_its_mark_runs_on(mark):
    first = paragraph(run("Children may swim"), settings=f"<w:rPr><w:{mark}/></w:rPr>")
    contents = read_xml(first + paragraph(run(" only with an adult.")))
    assert contents.blocks == (Paragraph("Children may swim only with an adult."),)


@pytest.mark.parametrize(
    ("box", "on", "off"),
    [
        ('<w:r><w:sym w:font="Wingdings" w:char="{}"/></w:r>', "F0FE", "F0A8"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="{}"/></w:r>', "0052", "00A3"),
        (run("{}"), "\uf0fe", "\uf0a8"),
        ('<w:r><w14:symEx w14:font="Segoe UI Emoji" w14:char="{}"/></w:r>', "2705", "274C"),
        (run("{}", '<w:rFonts w:ascii="Wingdings"/>'), "x", "o"),
        (form_field("<w:checkBox>{}</w:checkBox>"), '<w:default w:val="0"/><w:checked/>', ""),
        (form_field("<w:checkBox><w:default/>{}</w:checkBox>"), "", '<w:checked w:val="0"/>'),
        (control('<w14:checkbox><w14:checked w14:val="{}"/></w14:checkbox>', run("?")), 1, 0),
    ],
)
def test_tick_boxes(box, on, off):
    body = paragraph(box.format(on), run("Cash")) + paragraph(box.format(off), run("Checks"))
    assert read_xml(body).blocks == PAYMENT


@pytest.mark.parametrize(
    ("bullets", "blocks"),
    [
        ("\uf0fe\uf0a8", PAYMENT),
        ("\uf0fc\uf0fb", PAYMENT),
        ("\uf071\uf071", (ItemList(("Cash", "Checks")),)),
    ],
)
def test_boxes_as_bullets_count_where_they_differ(bullets, blocks):
    numbering = body = ""
    for number, (bullet, text) in enumerate(zip(bullets, ("Cash", "Checks"), strict=True), 1):
        numbering += f"""<w:abstractNum w:abstractNumId="{number}"><w:lvl w:ilvl="0">
          <w:numFmt w:val="bullet"/><w:lvlText w:val="{bullet}"/>
          <w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr></w:lvl></w:abstractNum>
          <w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>"""
        body += paragraph(run(text), settings=f'<w:numPr><w:numId w:val="{number}"/></w:numPr>')
    assert read_xml(body, numbering).blocks == blocks


@pytest.mark.parametrize(
    ("middle", "text"),
    [
        (run("4") + '<w:r><w:sym w:font="Symbol" w:char="F0B0"/></w:r>', "4°"),
        (run("J", '<w:rFonts w:ascii="Wingdings"/>') + run("warm"), "warm"),
        (
            form_field(
                '<w:ddList><w:result w:val="1"/>'
                '<w:listEntry w:val="open"/><w:listEntry w:val="shut"/></w:ddList>'
            ),
            "shut",
        ),
        (f"<m:oMath><m:f><m:num>{run(1)}</m:num><m:den>{run(2)}</m:den></m:f></m:oMath>", "1/2"),
    ],
)
def test_symbols_menus_and_equations(middle, text):
    contents = read_xml(paragraph(run("It is "), middle, run(" today.")))
    assert contents.blocks == (Paragraph(f"It is {text} today."),)


@pytest.mark.parametrize("mark", ['<w:tblHeader w:val="0"/>', '<w:tblHeader w:val="1"/>'])
def test_a_table_from_google_docs(mark):
    hours = (("Monday", "Closed for cleaning"), ("Tuesday", "9 am to 5 pm"), *HOURS[2:])
    rows = [control("", row(*cells, settings=mark)) for cells in hours]
    assert read_xml(table(*rows)).blocks == (Table(("", ""), hours),)


def test_rows_that_start_late_end_early_or_are_gone():
    rows = [
        row("Adult", "Child", settings='<w:gridBefore w:val="1"/>'),
        row("Swim", "$8", "$4"),
        row("Sauna", "$12", settings='<w:gridAfter w:val="1"/>'),
        row("Gym", "$9", "$5", settings="<w:del/>"),
        row("Spa", "$9", "$5", settings="<w:hidden/>"),
        row(paragraph(run("Yoga", "<w:strike/>")), "$9", "$5"),
    ]
    assert read_xml(table(*rows)).blocks == (
        Table(("", "Adult", "Child"), (("Swim", "$8", "$4"), ("Sauna", "$12", ""))),
    )


def test_headings_name_the_columns_unless_they_have_text_under_them():
    day, hours = (paragraph(run(name), settings=HEADING) for name in ("Day", "Hours"))
    assert read_xml(table(row(day, hours), *(row(*cells) for cells in HOURS))).blocks == (
        Table(("Day", "Hours"), HOURS),
    )
    text = paragraph(run("It varies."))
    assert read_xml(table(row(day + text, hours + text))).blocks[2:] == (
        Heading(1, "Hours"),
        Paragraph("It varies."),
    )


def test_smartart_is_read_and_a_chart_is_reported():
    contents = read_xml(
        paragraph('<w:r><w:drawing><relIds r:dm="diagramData"/><chart/></w:drawing></w:r>')
    )
    assert contents.blocks == (ItemList(("North: six lanes",)),)
    assert "charts" in contents.omissions[0]


def test_a_row_of_equal_cells_keeps_its_header():
    contents = read_xml(table(row("Adult", "Child"), row("$5", "$5")))
    assert contents.blocks == (Table(("Adult", "Child"), (("$5", "$5"),)),)


def field(code, result=""):
    def mark(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    code = code if code.startswith("<") else f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return mark("begin") + code + (result and mark("separate") + run(result)) + mark("end")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (field(r'SYMBOL 109 \f "Symbol" \s 12') + run("g"), "µg"),
        (field(r"EQ \f(1,2)"), "1/2"),
        (field(field("REF dose", "1"), "ml"), "ml"),
    ],
)
def test_a_field_is_read_as_it_shows(written, shown):
    contents = read_xml(paragraph(run("Take 5 "), written, run(" a day.")))
    assert contents.blocks == (Paragraph(f"Take 5 {shown} a day."),)


def test_a_struck_heading_or_label_takes_its_text_along():
    yoga = run("Yoga", "<w:strike/>")
    body = [
        paragraph(run("Swim"), settings=HEADING),
        paragraph(yoga, run(": $4")),
        paragraph(run("It costs $6.")),
        paragraph(yoga, settings=HEADING),
        paragraph(run("It costs $5.")),
        paragraph(run("Gym"), settings=HEADING),
        paragraph(run("It is free.")),
    ]
    texts = [block.text for block in read_xml("".join(body)).blocks]
    assert texts == ["Swim", "It costs $6.", "Gym", "It is free."]


@pytest.mark.parametrize(
    ("around", "is_read"),
    [
        ("<w:p>{}</w:p>", False),
        ('<w:p><w:pPr><w:shd w:fill="000080"/></w:pPr>{}</w:p>', True),
        ("<w:p><w:r><w:anchor/></w:r>{}</w:p>", True),
        ("<w:tbl><w:tr><w:tc><w:p>{}</w:p></w:tc></w:tr></w:tbl>", True),
    ],
)
def test_white_text_is_read_unless_the_paper_is_surely_bare(around, is_read):
    white = around.format(run("It is free.", '<w:color w:val="FFFFFF"/>'))
    blocks = read_xml(paragraph(run("We open at nine.")) + white).blocks
    assert (Paragraph("It is free.") in blocks) == is_read


def test_a_table_in_a_cell_stands_under_the_names_of_its_row_and_column():
    header = row(*(paragraph(run(name, "<w:b/>")) for name in ("Class", "Fee")))
    inner = table(row("Adult", "$6"), row("Child", "$3")) + paragraph()
    outer = table(header, row("Swim", inner), row("Gym", "$7"))
    title, note = paragraph(run("Pool"), settings=HEADING), paragraph(run("Pay at the desk."))
    document = Document("a", read_xml(title + outer + note).blocks)
    found = [(passage.headings, passage.text) for passage in passages_of(document)]
    assert found == [
        (("Pool",), "Gym: fee $7."),
        (("Pool", "Swim, Fee"), "Adult: $6. Child: $3."),
        (("Pool",), "Pay at the desk."),
    ]

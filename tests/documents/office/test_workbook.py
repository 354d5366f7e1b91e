import re
from datetime import datetime, time, timedelta
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table as ExcelTable

from tests.documents.office.packages import relationships, repacked, saved
from voicerag.documents.document import Heading, Table
from voicerag.documents.office.cell_formats import cell_text
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import Unreadable

PRICES = Table(("Item", "Price"), (("Cap", "$3.50"), ("Goggles", "$8")))
SHEET = "xl/worksheets/sheet1.xml"


def read_book(book, changes=None):
    return read_contents(repacked(saved(book), changes or {}), ".xlsx")


def rows_of(book, changes=None):
    return read_book(book, changes).blocks[-1].rows


def shop():
    return book_of(PRICES.header, *PRICES.rows)


def book_of(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (45, '"$"#,##0.00', "$45"),
        (0.125, "$0.00", "$0.13"),
        (1200.5, '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)', "$1,200.50"),
        (3.5, "#,##0.00\\ [$€-407]", "€3.50"),
        (3, "[$£-809]#,##0.00;[Red]-[$£-809]#,##0.00", "£3"),
        (0, '$0;-$0;"Free"', "Free"),
        (0.07, "0%", "7%"),
        (0.1 + 0.2, "General", "0.3"),
        (1500, "General", "1500"),
        (100, "0.##", "100"),
        (21, '0" days"', "21 days"),
        (2134, "00000", "02134"),
        (5550100, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "555-0100"),
        (2125550100, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(212) 555-0100"),
        (time(17, 30), "hh:mm", "17:30"),
        (time(8, 59, 59), "h:mm AM/PM", "9 a.m."),
        (timedelta(minutes=90), "[h]:mm", "1 hour 30 minutes"),
        (datetime(2030, 6, 10), "mm-dd-yy", "June 10, 2030"),
        (datetime(2030, 6, 10), "d-mmm", "June 10"),
        (datetime(2030, 6, 10, 12), "h:mm", "12 p.m."),
        (True, "General", "Yes"),
        (2.75, "?/4", "2 3/4"),
        (1.5, "#-?/?", "1 1/2"),
        (timedelta(hours=36), 'd "days" h "hours"', "1 day 12 hours"),
        (time(2), 'h "hours"', "2 hours"),
        (time(18), 'hhmm" hrs"', "18:00"),
        (-5, '$0;$0" credit"', "$5 credit"),
        (-5, '0" kg";[Red]0" kg"', "-5 kg"),
        (25000, '"$"#,##0,"K"', "$25K"),
        (1250000, '0.00,," million"', "1.25 million"),
        (1.5, "# ?/?", "1 1/2"),
        (0.25, '# ?/?" mile"', "1/4 mile"),
        (0.5, "#.00", "0.50"),
        (20, "0 kg", "20 kg"),
        (8, "0.00 USD", "$8"),
        (8, '$0.00"/month"', "$8/month"),
        (-3, "$#,##0.00_);($#,##0.00)", "-$3"),
        (-3, "0;[Red]0", "-3"),
        (-18, '0" °C"', "-18 °C"),
        (-0.001, "0.0", "0.0"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$0"),
        (1, '[=1]0" day";0" days"', "1 day"),
        (1, '"Yes";;"No"', "Yes"),
        (447700900123, "General", "447700900123"),
        (12500, "0.00E+00", "12500"),
        (12.5, "@", "12.5"),
        ("Ames", '"Dr. "@', "Dr. Ames"),
        (time(0, 45), "h:mm", "0:45"),
        (time(0, 45), "mm:ss", "45:00"),
        (time(1, 2, 30), "h:mm:ss", "1:02:30"),
        (timedelta(seconds=90), "[mm]:ss", "1 minute 30 seconds"),
        (timedelta(hours=48), "[h]", "48 hours"),
        (datetime(2030, 3, 4), "dd/mm/yyyy", "March 4, 2030"),
        (datetime(2030, 3, 4), "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Monday, March 4, 2030"),
        (datetime(2030, 3, 4), "mmmm", "March"),
        (datetime(2030, 3, 4), "mmm-yy", "March 2030"),
        (datetime(2030, 3, 4, 14, 30), "ddd hh:mm", "Monday at 2:30 p.m."),
        (datetime(2030, 3, 4, 9), "m/d/yy h:mm", "March 4, 2030 at 9 a.m."),
        (5, ";;;", ""),
        ("secret", ";;;", ""),
    ],
)
def test_cells_read_as_they_are_shown(value, number_format, text):
    book = book_of(("Item", "Value"), ("Cap", "$3"), ("This", value))
    book.active["B3"].number_format = number_format
    assert rows_of(book)[-1] == ("This", text)


@settings(max_examples=200, derandomize=True)
@given(
    st.integers(-(10**9), 10**9),
    st.sampled_from(
        ["0.00", "$#,##0.00_);($#,##0.00)", "#,##0.00 [$€-407];[Red]#,##0.00 [$€-407]"]
    ),
)
def test_an_amount_keeps_its_sign_and_digits(cents, number_format):
    assert float(re.sub("[$€,]", "", cell_text(cents / 100, number_format))) == cents / 100


def test_a_label_tells_a_duration_from_a_time_of_day():
    book = book_of(
        ("Tour", "Starts", "Duration"),
        ("Full length", time(9), time(1, 30)),
        ("Short", time(14), time(0, 45)),
    )
    assert rows_of(book) == (
        ("Full length", "9:00", "1 hour 30 minutes"),
        ("Short", "14:00", "45 minutes"),
    )
    book = book_of(("Item", "Value"), ("Tour length", time(0, 45)), ("Last bus", time(0, 45)))
    assert rows_of(book) == (("Tour length", "45 minutes"), ("Last bus", "0:45"))


def test_dates_that_count_from_1904():
    book = book_of(("Item", "Day"), ("Gala", datetime(2030, 3, 4)))
    book.epoch = CALENDAR_MAC_1904
    assert rows_of(book) == (("Gala", "March 4, 2030"),)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (CellRichText(TextBlock(InlineFont(strike=True), "$6"), " $8"), "$8"),
        (CellRichText("$15", TextBlock(InlineFont(vertAlign="superscript"), "1")), "$15"),
        (CellRichText("$4", TextBlock(InlineFont(vertAlign="superscript"), "99")), "$4.99"),
        (CellRichText(TextBlock(InlineFont(rFont="Wingdings"), "¨")), "no"),
        ("$12_x000D_\nper visit", "$12 per visit"),
    ],
)
def test_rich_text_and_escapes(value, text):
    book = shop()
    book.active["B3"] = value
    assert rows_of(book)[-1] == ("Goggles", text)


def test_a_shared_string_is_struck_where_it_has_no_font_of_its_own():
    book = shop()
    book.active["B3"].font = Font(strike=True)
    string = "<si><r><t>$6</t></r><r><rPr><b/></rPr><t>$9</t></r><rPh><t>x</t></rPh></si>"
    link = '<Relationship Id="s" Type="a/sharedStrings" Target="strings.xml"/></Rel'
    changes = {
        "xl/strings.xml": f"<sst>{string}</sst>",
        "xl/_rels/workbook.xml.rels": ("</Rel", link),
        SHEET: (r'(<c r="B3" s="1") t=.*?</c>', r'\1 t="s"><v>0</v></c>'),
    }
    assert rows_of(book, changes)[-1] == ("Goggles", "$9")


def test_a_price_goes_with_its_struck_name():
    book = book_of(PRICES.header, ("Fins", "$20"), *PRICES.rows)
    book.active["A2"].font = Font(strike=True)
    assert read_book(book).blocks == (PRICES,)


def test_what_cannot_be_worked_out_is_reported():
    book = shop()
    book.active.conditional_formatting.add("A2:B3", FormulaRule(["$C2=1"], font=Font(strike=True)))
    assert "conditional formatting" in read_book(book).omissions[0]


def test_floating_tick_boxes():
    box = (
        '<shape><ClientData ObjectType="Checkbox">'
        "<Anchor>1, 5, {row}, 2, 2, 9, {row}, 18</Anchor>{}</ClientData></shape>"
    )
    boxes = box.format("<Checked>1</Checked>", row=1) + box.format("", row=2)
    changes = {
        "xl/boxes.vml": f"<xml>{boxes}<br></xml>",
        "xl/worksheets/_rels/sheet1.xml.rels": relationships(vmlDrawing="../boxes.vml"),
    }
    book = book_of(("Method", "Accepted"), ("Cash",), ("Checks",))
    assert rows_of(book, changes) == (("Cash", "yes"), ("Checks", "no"))


@pytest.mark.parametrize("in_table", [False, True])
def test_filtered_rows_are_read_but_not_hidden_ones_below_them(in_table):
    book = book_of(PRICES.header, *PRICES.rows, ("Old", "$1"))
    sheet = book.active
    sheet.row_dimensions[3].hidden = sheet.row_dimensions[4].hidden = True
    if in_table:
        sheet.add_table(table := ExcelTable(displayName="Shop", ref="A1:B3"))
        table._initialise_columns()
        table.tableColumns[0].name, table.tableColumns[1].name = PRICES.header
    in_use = table.autoFilter if in_table else sheet.auto_filter
    in_use.ref = "A1:B3"
    assert rows_of(book) == PRICES.rows[:1]  # With no criteria, the filter hid nothing.
    in_use.add_filter_column(0, ["Cap"])
    assert rows_of(book) == PRICES.rows


def test_folded_groups_are_read():
    book = shop()
    book.active.row_dimensions.group(2, 3, hidden=True)
    book.active.column_dimensions.group("B", "B", hidden=True)
    assert read_book(book).blocks == (PRICES,)
    book.active.row_dimensions[2].hidden = False  # Row 3 was then hidden by hand.
    assert rows_of(book) == PRICES.rows[:1]


@pytest.mark.parametrize("area", ["D1:D1048576", "C1:XFD1048576", "B3:B1048576", "B3:XFD3"])
def test_a_merge_costs_only_the_cells_that_hold_something(area):
    merge = f'</sheetData><mergeCells><mergeCell ref="{area}"/></mergeCells>'
    assert read_book(shop(), {SHEET: ("</sheetData>", merge)}).blocks == (PRICES,)


def test_cells_on_a_long_diagonal_are_refused():
    book = Workbook()
    for number in range(1, 1100):
        book.active.cell(number, number, "x")
    with pytest.raises(Unreadable, match="over 1,000,000 cells"):
        read_book(book)


def test_sheets_are_named_and_what_is_hidden_stays_so():
    book = book_of(
        ("Item", "Price", "Margin"), ("Cap", "$3.50", 1), ("Old", "$1"), ("Goggles", "$8")
    )
    book.active.title = "Shop"
    book.active.row_dimensions[3].hidden = True
    book.active.column_dimensions["C"].hidden = True
    book.active["XFD1000000"].font = Font(bold=True)
    wages = book.create_sheet("Wages")
    wages["A1"], wages.sheet_state = "Private.", "hidden"
    assert read_book(book).blocks == (Heading(1, "Shop"), PRICES)


def test_merged_cells():
    book = book_of(("Hours",), ("Day", "Opens"), ("Friday", time(9)), ("Saturday",))
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("B3:B4")
    assert read_book(book).blocks == (
        Heading(1, "Hours"),
        Table(("Day", "Opens"), (("Friday", "9:00"), ("Saturday", "9:00"))),
    )


def test_a_formula_without_a_result_is_reported():
    contents = read_book(book_of(("Item", "Price"), ("Cap", 3), ("Two caps", "=B2*2")))
    assert "cell B3" in contents.omissions[0]


def test_a_small_file_that_unpacks_past_the_limit():
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("xl/workbook.xml", bytes(50_000_001))
    with pytest.raises(Unreadable, match="over 50 MB"):
        read_contents(packed.getvalue(), ".xlsx")


def test_an_encrypted_workbook():
    with pytest.raises(Unreadable, match="password"):
        read_contents(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), ".xlsx")


@pytest.mark.parametrize("number_format", ['h"h" mm"m"', r"h\h\ mm\m", 'h "hr" m "min"'])
def test_a_format_that_names_its_minutes_is_a_duration(number_format):
    assert cell_text(1.5 / 24, number_format) == "1 hour 30 minutes"


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (5, '0.## "mg"', "5 mg"),
        (5.05, '0.## "mg"', "5.05 mg"),
        (0.05, "0.##%", "5%"),
        (1200, "#,##0.## [$€-407]", "€1,200"),
        (-5, "0.##;(0.##)", "-5"),
        (5, "[$-409]0.00", "5.00"),
    ],
)
def test_a_number_neither_loses_its_unit_nor_gains_one(value, number_format, text):
    assert cell_text(value, number_format) == text


def test_a_cell_in_the_colour_of_its_fill_is_left_out():
    book = book_of(("Item", "Price", "Cost"), ("Cap", "$3", "$1"), ("Cap", "$8", "$2"))
    sheet = book.active
    for place in ("B2", "A3", "C1", "C2"):
        sheet[place].font = Font(color="FFFFFF")
    sheet["C3"].font = Font(color="000080")
    sheet["B2"].fill = sheet["C3"].fill = PatternFill("solid", fgColor="000080")
    assert rows_of(book) == (("Cap", "$3"), ("Cap", "$8"))
    sheet.conditional_formatting.add(
        "C1:C3", FormulaRule(["1"], fill=PatternFill(bgColor="FF0000"))
    )
    assert rows_of(book) == (("Cap", "$3", "$1"), ("Cap", "$8", "$2"))

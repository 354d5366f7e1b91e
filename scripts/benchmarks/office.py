"""Saves a document in each format, with the habits of the programs that an office uses."""

import csv
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from html import escape
from io import BytesIO, StringIO
from typing import Any

import docx
from docx.shared import Pt
from openpyxl import Workbook
from openpyxl.styles import Font
from reportlab import platypus
from reportlab.lib.pagesizes import letter
from reportlab.lib.styles import getSampleStyleSheet

from voicerag.documents.document import Block, Heading, ItemList, Paragraph, Table

Blocks = Sequence[Block]


def _marked(items: ItemList, bullet: str) -> Iterator[tuple[str, str]]:
    for number, item in enumerate(items.items, start=1):
        yield f"{number}." if items.ordered else bullet, item


def _rows(table: Table) -> list[tuple[str, ...]]:
    return [table.header, *table.rows] if any(table.header) else list(table.rows)


def as_text(blocks: Blocks) -> bytes:
    """Wrapped at 72 columns, with underlined headings, aligned tables, a BOM and CRLF."""
    chunks = []
    for block in blocks:
        if isinstance(block, Heading):
            chunks.append(f"{block.text}\n{'=-~^*_'[block.level - 1] * max(3, len(block.text))}")
        elif isinstance(block, Paragraph):
            chunks.append(textwrap.fill(block.text, 72, break_long_words=False))
        elif isinstance(block, ItemList):
            items = (f"  {mark} {item}" for mark, item in _marked(block, "*"))
            chunks.append("\n".join(textwrap.fill(i, 72, subsequent_indent="    ") for i in items))
        else:
            widths = [max(map(len, column)) + 3 for column in zip(*_rows(block), strict=True)]
            chunks.append("\n".join("".join(map(str.ljust, row, widths)) for row in _rows(block)))
    return "\n\n".join(chunks).replace("\n", "\r\n").encode("utf-8-sig")


def html_body(blocks: Blocks) -> str:
    def tagged(name: str, *texts: str) -> str:
        return "".join(f"<{name}>{escape(text)}</{name}>\n" for text in texts)

    body = ""
    for block in blocks:
        if isinstance(block, Heading):
            body += tagged(f"h{block.level}", block.text)
        elif isinstance(block, Paragraph):
            body += tagged("p", block.text)
        elif isinstance(block, ItemList):
            name = "ol" if block.ordered else "ul"
            body += f"<{name}>{tagged('li', *block.items)}</{name}>"
        else:
            rows = "".join(f"<tr>{tagged('td', *row)}</tr>" for row in block.rows)
            body += f"<table><tr>{tagged('th', *block.header)}</tr>{rows}</table>"
    return body


def as_web_page(blocks: Blocks) -> bytes:
    """Inside a site's menu, cookie notice, scripts and footer, with no `main` element."""
    return f"""<!DOCTYPE html><html><head><meta charset="utf-8"><script>var a = 1;</script></head>
    <body><div id="cookie-notice">We use cookies.</div>
    <div class="top"><a href="/">Home</a> | <a href="/hours">Hours and prices</a></div>
    <div class="content">{html_body(blocks)}</div>
    <footer>All rights reserved.</footer></body></html>""".encode()


def as_word(blocks: Blocks, *, styled: bool = True) -> bytes:
    """Without `styled`, headings are only bold and large, and bullets are typed."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "For the front desk"
    for block in blocks:
        if isinstance(block, Heading) and styled:
            document.add_heading(block.text, block.level - 1)
        elif isinstance(block, Heading):
            run = document.add_paragraph().add_run(block.text)
            run.bold, run.font.size = True, Pt(max(11, 19 - 3 * block.level))
        elif isinstance(block, Paragraph):
            document.add_paragraph(block.text)
        elif isinstance(block, ItemList):
            style = "List Number" if block.ordered else "List Bullet"
            for mark, item in _marked(block, "•"):
                document.add_paragraph(*((item, style) if styled else (f"{mark}\t{item}", None)))
        else:
            table = document.add_table(0, len(block.header))
            for row in _rows(block):
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
    document.save(saved := BytesIO())
    return saved.getvalue()


def as_pdf(blocks: Blocks, page_size: tuple[float, float] = letter, **options: Any) -> bytes:
    """With ruled tables, a running header and page numbers."""
    styles = getSampleStyleSheet()
    story: list[Any] = []
    for block in blocks:
        if isinstance(block, Heading):
            story.append(platypus.Paragraph(escape(block.text), styles[f"Heading{block.level}"]))
        elif isinstance(block, Paragraph):
            story.append(platypus.Paragraph(escape(block.text), styles["BodyText"]))
        elif isinstance(block, ItemList):
            style = styles["Bullet"].clone("Item", leftIndent=18)
            story += [platypus.Paragraph(escape(i), style, mark) for mark, i in _marked(block, "•")]
        else:
            cells = [[platypus.Paragraph(escape(cell)) for cell in row] for row in _rows(block)]
            rules = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
            story.append(platypus.Table(cells, style=rules, repeatRows=1, spaceBefore=8))

    def draw_margins(canvas: Any, template: Any) -> None:
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, page_size[1] - 30, "For the front desk")
        canvas.drawString(72, 22, f"Page {template.page}")

    template = platypus.SimpleDocTemplate(saved := BytesIO(), pagesize=page_size, **options)
    template.build(story, onFirstPage=draw_margins, onLaterPages=draw_margins)
    return saved.getvalue()


def _grid(blocks: Blocks) -> Iterator[tuple[Sequence[str], bool]]:
    """Each row and whether it is bold: prose in the first column, a gap after each block."""
    for block in blocks:
        if isinstance(block, ItemList):
            yield from (([f"{mark} {item}"], False) for mark, item in _marked(block, "•"))
        elif isinstance(block, Table):
            yield from ((row, row is block.header) for row in _rows(block))
        else:
            yield [block.text], isinstance(block, Heading)
        yield [], False


def as_csv(blocks: Blocks) -> bytes:
    """As Excel saves it in much of Europe: semicolons, and a Windows code page if that will do."""
    rows = [row for row, _ in _grid(blocks)]
    width = max(map(len, rows))
    writer = csv.writer(text := StringIO(), delimiter=";" if width > 1 else ",")
    writer.writerows([*row, *[""] * (width - len(row))] for row in rows)
    try:
        return text.getvalue().encode("cp1252")
    except UnicodeEncodeError:
        return text.getvalue().encode("utf-8-sig")


def as_workbook(blocks: Blocks) -> bytes:
    """Times and prices are numbers in formatted cells."""
    book = Workbook()
    for number, (row, is_bold) in enumerate(_grid(blocks), start=1):
        for column, text in enumerate(row, start=1):
            value, number_format = _typed(text)
            cell = book.active.cell(number, column, value)
            cell.number_format, cell.font = number_format, Font(bold=is_bold)
    book.save(saved := BytesIO())
    return saved.getvalue()


def _typed(text: str) -> tuple[object, str]:
    if re.fullmatch(r"\$\d+(?:\.\d\d)?", text):
        return float(text[1:]), '"$"#,##0.00'
    if clock := re.fullmatch(r"(\d\d?)(:\d\d)? ([ap])\.m\.", text):
        written = f"{clock[1]}{clock[2] or ':00'} {clock[3]}m"
        return datetime.strptime(written, "%I:%M %p").time(), "h:mm AM/PM"
    return text, "General"


WRITERS: dict[str, tuple[str, Callable[[Blocks], bytes]]] = {
    "text": (".txt", as_text),
    "web page": (".html", as_web_page),
    "Word, styled": (".docx", as_word),
    "Word, bold headings": (".DOCX", lambda blocks: as_word(blocks, styled=False)),
    "PDF": (".pdf", as_pdf),
    "CSV": (".csv", as_csv),
    "Excel": (".xlsx", as_workbook),
}

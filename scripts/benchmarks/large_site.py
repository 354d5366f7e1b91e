"""A made-up website of any size, with a real one's menus, tables, lists and dated posts."""

import random
from html import escape
from pathlib import Path

from voicerag.bundled import SAMPLE_KB
from voicerag.text.sentences import split_sentences

PASSAGES_A_PAGE = 12
_FOOTER = """<footer><h2>Visit us</h2><p>12 Mill Road, Oakham, TX 75001. Call 555-555-0142.</p>
<p>We are open Monday to Friday from 9 a.m. to 5 p.m.</p></footer>"""


def write_site(kb: Path, passages: int) -> None:
    """Its sentences are the sample clinic's with a word in four replaced, so that few repeat."""
    chance = random.Random(0)
    pages = (path.read_text("utf-8") for path in sorted(SAMPLE_KB.glob("*.md")))
    prose = [line for page in pages for line in page.splitlines() if line[:1].isalpha()]
    sentences = [sentence for line in prose for sentence in split_sentences(line)]
    vocabulary = sorted({w for line in prose for w in line.split() if w.isalpha() and w.islower()})

    def sentence() -> str:
        first, *middle, last = chance.choice([s for s in sentences if " " in s]).split()
        middle = [chance.choice(vocabulary) if chance.random() < 0.25 else w for w in middle]
        return escape(" ".join((first, *middle, last)))

    def name() -> str:
        return " ".join(chance.choices(vocabulary, k=chance.randint(2, 3))).capitalize()

    def paragraph() -> str:
        return f"<p>{' '.join(sentence() for _ in range(chance.randint(1, 4)))}</p>"

    def table() -> str:
        rows = (f"<tr><td>{name()}</td><td>${chance.randint(5, 400)}</td></tr>" for _ in range(4))
        return f"<table><tr><th>Service</th><th>Fee</th></tr>{''.join(rows)}</table>"

    def items() -> str:
        return f"<p>Please bring:</p><ul>{''.join(f'<li>{name()}</li>' for _ in range(3))}</ul>"

    def section() -> str:
        body = chance.choices((paragraph, table, items), (8, 1, 1))[0]()
        return f'<section><div class="row"><h2>{name()}</h2>{body}</div></section>'

    menu = "".join(f'<li><a href="page-{n}.html">{name()}</a></li>' for n in range(40))
    kb.mkdir()
    for number in range(-(-passages // PASSAGES_A_PAGE)):
        title = name()
        posted = f"<p>Posted on March {number % 28 + 1}, {2015 + number % 10}</p>" * (number >= 40)
        body = "".join(section() for _ in range(PASSAGES_A_PAGE - 2))
        (kb / f"page-{number}.html").write_text(
            f"<!doctype html><html lang=en><title>{title} | Oakham Clinic</title>"
            f"<header><nav><ul>{menu}</ul></nav></header>"
            f"<main><h1>{title}</h1>{posted}{paragraph()}{body}</main>{_FOOTER}</html>",
            "utf-8",
        )

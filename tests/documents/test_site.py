import pytest

from voicerag.documents.document import Heading, Paragraph
from voicerag.documents.folder import read_folder

FOOTER = """<footer><h4>Links</h4><ul><li><a href=/a>Lanes</a><li><a href=/b>Shop</a></ul>
<p>555-0142</p><p>© 2031 Weir Pool | 4 Weir Road, Ely</p><p>Proudly powered by Pagemill.</footer>"""
FACTS = (
    Heading(1, "Contact details"),
    Paragraph("Phone: 555-0142"),
    Paragraph("Address: 4 Weir Road, Ely"),
)


def site(folder, pages, cache=None):
    for name, rest in pages.items():
        page = f"<title>Weir Pool | {name}</title><p>This is about {name}.</p>{rest}"
        (folder / f"{name}.html").write_text(page)
    return {document.id: document.blocks for document in read_folder(folder, cache).documents}


@pytest.mark.parametrize(
    ("names", "keeper"),
    [("about contact index", "contact"), ("about index shop", "index"), ("about shop", "about")],
)
def test_the_footer_counts_once(tmp_path, names, keeper):
    pages = site(tmp_path, dict.fromkeys(names.split(), FOOTER))
    assert {name: blocks[2:] for name, blocks in pages.items() if blocks[2:]} == {keeper: FACTS}


def test_the_cache_keeps_the_footer(tmp_path):
    pages, cache = dict.fromkeys(["about", "contact", "shop"], FOOTER), tmp_path / ".cache"
    assert site(tmp_path, pages, cache) == site(tmp_path, pages, cache) == site(tmp_path, pages)


def test_the_site_name_is_no_title(tmp_path):
    pages = site(tmp_path, dict.fromkeys(["lanes", "sauna", "shop"], ""))
    assert all(blocks[0] == Heading(1, name) for name, blocks in pages.items())


@pytest.mark.parametrize(("count", "expected"), [(3, 3), (5, 1)])
def test_only_what_most_pages_repeat_is_the_site(tmp_path, count, expected):
    call = "<div><h2>Join</h2><p>The first swim is free.</p></div>"
    pages = site(tmp_path, {f"page{n}": call * (n < count) for n in range(6)})
    holders = [b for b in pages.values() if Paragraph("The first swim is free.") in b]
    assert len(holders) == expected

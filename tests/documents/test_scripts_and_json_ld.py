import json

import pytest

from voicerag.documents.document import text_of
from voicerag.documents.folder import read_folder
from voicerag.documents.html.placeholders import NEEDS_SCRIPTS
from voicerag.documents.readers import read_contents
from voicerag.operations.proposals import propose

SHOP = {
    "@type": "BikeStore",
    "name": "Spoke &amp; Wheel",
    "telephone": "(312) 555-0177",
    "address": {"streetAddress": "8 Elm Street", "addressLocality": "Dover"},
    "openingHours": ["Mo-Fr 09:00-17:30", "Sa 10:00-12:00"],
}


def read(body, script="", before=""):
    page = f"{before}<h1>Shop</h1><p>We mend bikes.</p>{body}<script>{script}</script>"
    contents = read_contents(page.encode(), ".html")
    return " ".join(map(text_of, contents.blocks[2:])), NEEDS_SCRIPTS in contents.omissions


@pytest.mark.parametrize(
    ("body", "script", "left"),
    [
        (
            "<p>Come in. A tube is <b id=a>$5</b> each. Ask us.</p>",
            "$('#a').text(x)",
            "Come in. Ask us.",
        ),
        ("<p class=a>Sold out</p>", "const p = document.querySelector('.a'); p.innerHTML = x", ""),
        ("<p>The shop is <span class=s>closed</span> today.</p>", "", ""),
        ("<div class=shop-status>Open now</div>", "", ""),
        ("<p>A tube is <span id=a>$0.00</span>.</p>", "", ""),
        ("<p>A tube is {{ price }} each.</p>", "", ""),
        ("<p>We have <span x-text=n>2</span> left.</p>", "", ""),
        ("<div>Loading our hours…</div>", "", ""),
    ],
)
def test_a_placeholder_takes_its_sentence_and_names_its_page(body, script, left):
    assert read(body, script) == (left, True)


@pytest.mark.parametrize(
    ("body", "script", "left"),
    [
        ("<p>We sold <span data-count=310>0</span> bikes.</p>", "", "We sold 310 bikes."),
        ("<p>We are closed today for the storm.</p>", "", "We are closed today for the storm."),
        ("<p>A fitting is <b class=price>$0</b>.</p>", "", "A fitting is $0."),
        (
            "<p id=a>It is $5.</p>",
            "b.on('click', () => { if (x) {} $('#a').text(x) })",
            "It is $5.",
        ),
        ("<p>Loading is at the back door.</p>", "", "Loading is at the back door."),
    ],
)
def test_what_is_meant_stays(body, script, left):
    assert read(body, script) == (left, False)


def test_a_page_that_a_browser_saved_keeps_what_its_scripts_wrote():
    saved = "<!-- saved from url=(0014)about:internet -->"
    assert read("<p id=a>It is $5.</p>", "$('#a').text(x)", saved) == ("It is $5.", False)


def site(folder, declared, **texts):
    script = f'<script type="application/ld+json">{json.dumps(declared)}</script>'
    for name, text in ({"index": "We mend bikes.", "news": "It rained."} | texts).items():
        (folder / f"{name}.html").write_text(f"{script}<h1>{name}</h1><p>{text}</p>")
    found = read_folder(folder)
    return " ".join(text_of(b) for d in found.documents for b in d.blocks), propose(folder, found)


def test_declared_details_are_said_once_and_proposed(tmp_path):
    text, proposed = site(tmp_path, {"@graph": [SHOP]}, news="The plumber is on 312-555-0111.")
    for fact in ("(312) 555-0177", "8 Elm Street, Dover", "Friday: 9 am to 5:30 pm"):
        assert text.count(fact) == 1
    assert (proposed["name"], proposed["phone"]) == ("Spoke & Wheel", "(312) 555-0177")
    assert proposed["hours"].endswith("Saturday 10 am to 12 pm")


def test_the_visible_page_wins(tmp_path):
    shown = "Ring 312-555-0100. Find us at 4 Oak Road. We are closed on Saturdays."
    text, proposed = site(tmp_path, SHOP, contact=shown)
    assert ("0177" in text, "Elm" in text, "10 am" in text, "Friday" in text) == (0, 0, 0, 1)
    assert (proposed["phone"], proposed.get("hours")) == ("312-555-0100", None)


@pytest.mark.parametrize(
    "declared",
    [
        {"@type": "Event", "location": SHOP},
        SHOP | {"@type": "Person"},
        {"@type": "Store", "openingHours": "Mo-Fr 09:00-17:00 in summer"},
        {"openingHoursSpecification": {"dayOfWeek": "Monday", "opens": "9", "closes": None}},
        [None, 3, {"address": [], "telephone": {}, "contactPoint": "x"}],
    ],
)
def test_what_is_anothers_or_unclear_is_not_said(tmp_path, declared):
    assert site(tmp_path, declared)[0] == "index We mend bikes. news It rained."


@pytest.mark.parametrize(
    ("pages", "name"),
    [
        (
            ["<title>A | ERC</title>Row with the Elm Rowing Club.", "<title>B | ERC</title>Hi."],
            "Elm Rowing Club",
        ),
        (
            ["Ask Ann Lee at OAK TOWN MUSEUM.", "Ask Ann Lee.", "Ann Lee runs Oak Town Museum."],
            "Oak Town Museum",
        ),
    ],
)
def test_a_name_is_an_organisations(tmp_path, pages, name):
    for number, page in enumerate(pages):
        (tmp_path / f"{number}.html").write_text(page)
    assert propose(tmp_path, read_folder(tmp_path))["name"] == name

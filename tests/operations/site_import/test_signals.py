"""What a site says of its own pages, and where it keeps its styles and documents."""

import shutil
from ipaddress import ip_address

import httpx
import pytest

from tests.site import Reply, page, redirect, serving
from voicerag.documents.folder import read_folder
from voicerag.errors import VoiceragError
from voicerag.operations.site_import import reach
from voicerag.operations.site_import.fetching import Missed

USUAL = {"index.html", "fees.html", "hours.html", "pool/rules.html"}
FEES = "Item,Price\nCap,$4"


def headed(head, *parts):
    return page(*parts).replace("</head>", f"{head}</head>")


def link(site, *targets, head=""):
    site.pages["/fees"] = headed(head, "Fees", "A swim costs $4.", *targets)


def test_noindex_is_left_out_and_its_links_are_followed(site, run, saved):
    site.pages |= {
        "/a": headed('<meta name="Robots" content="NOINDEX, follow">', "A", "One.", "/b", "/c"),
        "/b": Reply(page("B", "Two."), headers={"X-Robots-Tag": "otherbot: noindex"}),
        "/c": headed('<meta name="robots" content="max-image-preview:none">', "C", "Three."),
        "/d.csv": Reply(FEES, headers={"X-Robots-Tag": "noindex"}),
    }
    link(site, "/a", "/d.csv")
    assert run().is_complete
    assert saved().keys() == USUAL | {"b.html", "c.html"}


@pytest.mark.parametrize(("text", "stays"), [("At 9.", False), ("The site is down.", True)])
def test_noindex_removes_a_page_unless_it_is_an_error(site, run, saved, text, stays):
    run()
    site.pages["/hours/"] = headed('<meta name="robots" content="noindex">', "Hours", text)
    run()
    assert ("hours.html" in saved()) == stays


def test_a_copy_gives_way_to_its_canonical_page_if_that_is_one(site, run, saved):
    def naming(target, text):
        return headed(f'<link rel="canonical" href="{target}">', "Page", text)

    site.pages |= {
        "/print": naming("/fees", "A swim costs $3."),
        "/careless": naming("/", "Lockers take a coin."),
        "/broken": naming("/nowhere", "Towels are free."),
    }
    link(site, "/print", "/careless", "/broken")
    run()
    assert saved().keys() == USUAL | {"careless.html", "broken.html"}


@pytest.mark.parametrize("first", ["en", "de"])
def test_only_the_english_copy_is_saved(site, run, saved, first):
    paths = {"en": "/en", "de": "/de", "it": "/it"} | {first: "/"}
    head = "".join(f'<link rel=alternate hreflang={k}-CH href="{v}">' for k, v in paths.items())
    for language, path in paths.items():
        site.pages[path] = headed(head, "Pool", f"Text in {language}.", *paths.values())
    assert run().is_complete
    assert [b"Text in en." in data for data in saved().values()] == [True]
    assert "/it" not in site.requested


def test_a_linked_style_sheet_strikes_an_old_price_out(site, run, kb):
    site.pages |= {"/a.css": '@import "b.css";', "/b.css": ".x { text-decoration: line-through }"}
    for path in ("/fees", "/hours/"):
        text = "A swim costs <span class=x>$9</span> $4."
        site.pages[path] = headed("<link rel=stylesheet href=/a.css>", path, text)
    run()
    assert "$9" not in str(read_folder(kb).documents)
    assert site.requested.count("/b.css") == 1


def test_the_sites_documents_are_followed_to_its_cdn(site, run, saved):
    with serving({"/x/1?sign=2": Reply(FEES, headers={"Content-Type": "text/csv"})}) as cdn:
        cdn.pages |= {"/9f/Menu.csv": f"{FEES}0", "/robots.txt": "User-agent: *\nDisallow: /no"}
        site.pages["/s/fees.csv"] = redirect(f"{cdn.url}/x/1?sign=2", 302)
        links = ("/s/fees.csv", f"{cdn.url}/9f/Menu.csv", f"{cdn.url}/no.csv")
        link(site, *links, head=f'<img src="{cdn.url}/logo.png">')
        run()
        assert saved().keys() == USUAL | {"s/fees.csv", "Menu.csv"}
        assert {outcome.status for outcome in run().outcomes} == {"unchanged", "left_out"}
    assert "/no.csv" not in cdn.requested


def test_a_public_site_reaches_no_private_address(site, run, saved, monkeypatch):
    monkeypatch.setattr(reach, "is_public", lambda address: str(address) == "127.0.0.1")
    with serving({"/a.csv": FEES}, "127.0.0.2") as private:
        site.pages["/a.csv"] = redirect(f"{private.url}/a.csv")
        link(site, "/a.csv", head=f'<link rel=stylesheet href="{private.url}/a.css">')
        report = run()
    assert (private.requested, saved().keys()) == ([], USUAL)
    assert "private address" in str(report.outcomes)


def test_a_name_that_turns_private_is_sent_nothing(site, monkeypatch):
    monkeypatch.setattr(reach, "addresses_of", lambda host: [ip_address("127.0.0.2")])
    monkeypatch.setattr(reach, "is_public", lambda address: str(address) == "127.0.0.2")
    hooks = {"request": [reach.Reach(httpx.URL(site.url))]}
    with httpx.Client(event_hooks=hooks) as client, pytest.raises(Missed, match="private"):
        client.get(site.url)
    assert site.requested == []


@pytest.mark.parametrize(
    "form", ["/on/2031-03-{:02}/", "/on?year=2031&month=3&day={}", "/203103{:02}"]
)
def test_a_calendar_is_cut_short_and_comes_last(site, run, saved, form):
    site.otherwise = lambda path: page(path, "Nothing is on.")
    posts = [f"/2031/03/04/post-{letter}" for letter in "abcdefghijklmnop"]
    site.pages["/"] = page("Home", "Hello.", *map(form.format, range(1, 32)), "/fees", *posts)
    run(pages=2)
    assert saved().keys() == {"index.html", "fees.html"}
    run()
    assert len(saved()) == 2 + len(posts) + 14


def test_the_sitemaps_date_is_saved_in_the_page(site, run, saved):
    entry = f"<url><loc>{site.url}/</loc><lastmod>2024-05-06T10:00:00Z</lastmod></url>"
    site.pages["/sitemap.xml"] = f"<urlset>{entry}</urlset>"
    run()
    assert b'<meta name="last-modified" content="2024-05-06"></head>' in saved()["index.html"]


def test_without_a_browser_pages_that_need_scripts_are_named(site, run, kb):
    site.pages["/fees"] = page(
        "Fees", "Swim here.</p><p id=list>Loading...</p><script src=a.js></script>"
    )
    assert "In fees.html, text that only scripts fill in" in run().notes[0]
    shutil.rmtree(kb)
    site.pages["/"] = '<title>Pool</title><div id="root"></div><script src="a.js"></script>'
    with pytest.raises(VoiceragError, match="scripts are not run"):
        run()

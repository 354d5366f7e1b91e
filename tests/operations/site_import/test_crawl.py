import gzip

import pytest

from tests.site import Reply, page, redirect, serving
from voicerag.documents.folder import read_folder
from voicerag.errors import VoiceragError

USUAL = {"index.html", "fees.html", "hours.html", "pool/rules.html"}


def link(site, *targets):
    site.pages["/fees"] = page("Fees", "A swim costs $4.", *targets)


def sitemap(*urls, entry="url"):
    entries = "".join(f"<{entry}><loc> {url} </loc></{entry}>" for url in urls)
    return f'\n<?xml version="1.0"?><set xmlns="http://example.org/sitemap">{entries}</set>'


def reasons(report, status):
    return {o.url.split("/", 3)[3]: o.reason for o in report.outcomes if o.status == status}


def test_pages_get_readable_ids(run, kb):
    assert run().is_complete
    assert {d.id for d in read_folder(kb).documents} == {"index", "fees", "hours", "pool/rules"}


def test_sitemaps_are_found_through_robots_indexes_and_gzip(site, run, saved):
    site.pages |= {
        "/robots.txt": f"Sitemap: {site.url}/all.xml\nSitemap: {site.url}/list.txt",
        "/all.xml": sitemap(f"{site.url}/a.xml.gz", f"{site.url}/all.xml", entry="sitemap"),
        "/a.xml.gz": gzip.compress(sitemap(f"{site.url}/a?x=1&amp;y=2").encode()),
        "/list.txt": f"{site.url}/b\r\n",
        "/sitemap.xml": sitemap(f"{site.url}/c"),
        "/a?x=1&y=2": page("A", "One."),
        "/b": page("B", "Two."),
        "/c": page("C", "Three."),
    }
    run()
    assert saved().keys() == USUAL | {"a-x-1-y-2.html", "b.html", "c.html"}


@pytest.mark.parametrize("body", ["", "Not found", page("Not found"), b"\xff\x00<", b"\0"])
def test_a_sitemap_that_is_none_does_no_harm(site, run, saved, body):
    site.pages["/sitemap.xml"] = body
    assert run().is_complete
    assert saved().keys() == USUAL


def test_robots_is_obeyed_through_redirects(site, run):
    site.pages["/robots.txt"] = "\ufeffUser-agent: *\nDisallow: /*/rules\nDisallow: /*.csv$"
    site.pages["/go"] = redirect("/staff.csv")
    link(site, "/go")
    report = run()
    assert not {"/pool/rules.html", "/staff.csv"} & set(site.requested)
    assert reasons(report, "left_out").keys() == {"pool/rules.html", "go"}
    assert report.is_complete


def test_no_request_goes_to_another_site(site, run, saved):
    with serving({}) as other:
        site.pages["/robots.txt"] = f"Sitemap: {other.url}/sitemap.xml"
        site.pages["/sitemap.xml"] = sitemap(f"{other.url}/listed")
        site.pages["/out"] = redirect(f"{other.url}/in")
        link(site, other.url, f"{other.url}/menu.pdf", "/out", "mailto:a@example.org", "http://[")
        report = run()
        site.pages["/"] = redirect(other.url)
        with pytest.raises(VoiceragError, match=f"another site, {other.url}"):
            run()
    assert (other.requested, saved().keys()) == ([], USUAL)
    assert reasons(report, "left_out").keys() == {"out", "menu.pdf"}


@pytest.mark.parametrize("start", ["/pool", "/pool/", "/pool/rules.html", "/baths"])
def test_a_path_keeps_to_its_pages_and_their_documents(site, run, saved, start):
    site.pages["/pool"] = site.pages["/baths"] = redirect("/pool/")
    site.pages["/pool/"] = page("Pool", "It is warm.", "rules.html")
    site.pages["/pool/rules.html"] = page("Rules", "No diving.", "./", "/poolside", "/up/a.csv")
    site.pages["/up/a.csv"] = "Item,Price\nCap,$4"
    report = run(start)
    assert saved().keys() == {"index.html", "rules.html", "up/a.csv"}
    assert "/poolside" not in site.requested
    assert "Only pages under /pool/" in report.notes[0]


def test_documents_are_saved_by_kind_and_assets_are_not_fetched(site, run, saved):
    offer = {"Content-Type": "x/y", "Content-Disposition": 'attachment; filename="../My Fees.csv"'}
    site.pages |= {
        "/get?id=3": Reply("Item,Price\nCap,$4", headers=offer),
        "/map": Reply(b"%PDF-1.4", headers={"Content-Type": "application/pdf"}),
        "/voicerag.toml": Reply('name = "x"', headers={"Content-Type": "text/plain"}),
        "/feed": Reply("<rss/>", headers={"Content-Type": "application/rss+xml"}),
    }
    link(site, "/get?id=3", "/map", "/voicerag.toml", "/feed", "/photo.JPG", "/old.doc", "/broken")
    report = run()
    assert saved().keys() == USUAL | {"My-Fees.csv", "map.pdf"}
    assert not {"/photo.JPG", "/old.doc"} & set(site.requested)
    assert (reasons(report, "left_out").keys(), report.is_complete) == ({"old.doc", "broken"}, True)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("ISO-8859-1", "cp1252", "The café’s tea is €2."),
        ("iso-8859-15", "iso-8859-15", "Tea is €2."),
        ("windows-1250", "cp1250", "Ask for Łukasz."),
        ("utf-16le", "utf-16le", "Tea is £2."),
        ("no-such-thing", "utf-8", "Tea is £2."),
    ],
)
def test_the_headers_encoding_survives(site, run, kb, label, codec, text):
    headers = {"Content-Type": f"text/html; charset={label}"}
    site.pages["/"] = Reply(page("Tea", text).encode(codec), headers=headers)
    run()
    assert read_folder(kb).documents[0].blocks[-1].text == text


def test_one_page_by_many_addresses_is_saved_once(site, run, saved):
    site.pages["/index.php"] = site.pages["/?lang=en"] = site.pages["/"]
    site.pages["/hours"] = redirect("/hours/")
    site.pages["/old"] = '<meta http-equiv="Refresh" content="0; URL=/fees"><p>We moved.</p>'
    link(site, "/index.php", "/?lang=en", "/hours", "/old", "/fees#top", "/fees?utm_source=x")
    assert {outcome.status for outcome in run().outcomes} == {"added"}
    assert (saved().keys(), site.requested.count("/fees")) == (USUAL, 1)


def test_links_follow_base_and_frames(site, run, saved):
    site.pages["/"] = '<base href="/pool/"><p>Welcome.</p><iframe src="rules.html"></iframe>'
    run()
    assert saved().keys() == {"index.html", "pool/rules.html"}


@pytest.mark.parametrize(
    "following",
    [
        lambda path, n: [f"/month/{n}"],
        lambda path, n: [f"{path}/more"],
        lambda path, n: [f"/find?a={n}", f"/find?b={n}"],
    ],
)
def test_endless_series_are_cut_off(site, run, following):
    site.otherwise = lambda path: page("Next", "None.", *following(path, len(site.requested)))
    link(site, "/trap")
    report = run()
    assert report.is_complete
    assert "without end" in str(reasons(report, "left_out"))


def test_limits_stop_the_run_and_say_how_to_go_on(site, run, saved):
    report = run(pages=2)
    assert ("--max-pages" in report.stopped, len(saved())) == (True, 2)
    site.pages["/big.txt"] = "x" * 1_100_000
    site.pages["/huge.pdf"] = Reply(headers={"Content-Length": "60000000"})
    link(site, "/huge.pdf", "/big.txt")
    report = run(megabytes=1)
    assert ("--max-mb" in report.stopped, saved().keys()) == (True, USUAL)
    assert reasons(report, "failed") == {"huge.pdf": "it is over 50 MB"}


@pytest.mark.parametrize(
    ("path", "reply", "message"),
    [
        ("/", Reply(status=404), "404 Not Found"),
        ("/", redirect("/"), "redirects without end"),
        ("/", '<div id="app"></div><script>start()</script>', "scripts are not run"),
        ("/robots.txt", Reply(status=503), "robots.txt.*503"),
        ("/robots.txt", "User-agent: voicerag\nDisallow: /", "robots.txt forbids"),
    ],
)
def test_a_site_that_gives_nothing_leaves_no_folder(site, run, kb, path, reply, message):
    site.pages[path] = reply
    with pytest.raises(VoiceragError, match=message):
        run()
    assert not kb.exists()

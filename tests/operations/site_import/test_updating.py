import json

import pytest

from tests.site import Reply, page, redirect, serving
from voicerag.errors import VoiceragError
from voicerag.operations.site_import import updating
from voicerag.operations.site_import.importing import import_site
from voicerag.operations.site_import.limits import Limits
from voicerag.operations.site_import.manifest import FILE_NAME

DEARER = page("Fees", "A swim costs $5.")
REPAIRS = page("Back soon", "The site is being repaired.")


@pytest.fixture
def before(run, saved):
    run()
    return saved()


def news(report):
    return {o.file: o.status for o in report.outcomes if o.file and o.status != "unchanged"}


def test_what_changed_is_named(site, run, before, saved, kb):
    site.pages["/fees"] = page("Fees", "A swim costs $5.", "/sauna")
    site.pages["/sauna"] = page("Sauna", "It is hot.")
    site.pages["/hours/"] += "<script>token = 'new at every visit'</script>"
    del site.pages["/pool/rules.html"]
    expected = {"fees.html": "changed", "sauna.html": "added", "pool/rules.html": "removed"}
    assert news(run()) == expected
    assert b"$5" in saved()["fees.html"]
    assert not (kb / "pool").exists()
    assert news(run()) == {}


def test_a_page_that_lost_its_link_goes_only_when_the_whole_site_answers(site, run, before):
    site.pages["/"] = site.pages["/"].replace("/fees", "/")
    hours, site.pages["/hours/"] = site.pages["/hours/"], Reply(status=500)
    assert news(run()) == {"hours.html": "failed"}
    site.pages["/hours/"] = hours
    assert news(run()) == {"fees.html": "removed"}


@pytest.mark.parametrize("reply", [Reply(status=403), Reply(""), redirect("/", 302), REPAIRS])
def test_a_page_that_fails_does_not_cost_those_that_only_it_links_to(site, run, saved, reply):
    site.pages["/fees"] = page("Fees", "A swim costs $4.", "/sauna")
    site.pages["/sauna"] = page("Sauna", "It is hot.")
    site.pages["/pool/rules.html"] = page("Rules", "Do not dive.", "/gym")
    site.pages["/gym"] = page("Gym", "It is upstairs.")
    run()
    before = saved()
    site.pages["/fees"] = site.pages["/hours/"] = reply
    assert news(run()) == {"fees.html": "failed", "hours.html": "failed"}
    assert saved() == before


CLASSES = "We run classes for adults and children, in the mornings and on some evenings."
IN_TEMPLATE = page("Classes", "Our list is taking a break. Come by at 5 p.m.", "/", "/fees")


@pytest.fixture
def section(site, run, saved):
    """An index page, and two that nothing else links to."""
    site.pages["/"] = site.pages["/"].replace("<nav>", '<nav><a href="/classes">More</a>')
    site.pages["/classes"] = page("Classes", CLASSES, "/", "/fees", "/yoga", "/judo")
    site.pages |= {"/yoga": page("Yoga", "It costs $8."), "/judo": page("Judo", "It costs $9.")}
    run()
    return saved()


@pytest.mark.parametrize(
    "reply",
    [
        REPAIRS,
        IN_TEMPLATE,
        page("Classes", CLASSES, "/", "/fees"),
        page("Oops", "We hit a snag. " * 40),
        redirect("/down"),
    ],
)
def test_an_index_that_answers_with_an_error_costs_no_page(site, run, section, saved, reply):
    site.pages |= {"/classes": reply, "/down": page("Down", "The website is under maintenance.")}
    for _ in range(2):
        assert news(run()) == {"classes.html": "failed"}
    assert saved() == section


def test_deleting_the_files_accepts_an_index_without_them(site, run, section, kb):
    site.pages["/classes"] = IN_TEMPLATE
    for name in ("yoga.html", "judo.html"):
        (kb / name).unlink()
    assert news(run()) == {"classes.html": "changed"}


def test_an_index_may_drop_one_of_its_pages(site, run, section):
    site.pages["/classes"] = page("Classes", CLASSES, "/yoga")
    assert news(run()) == {"judo.html": "removed"}


@pytest.mark.parametrize(
    ("title", "text", "status"),
    [
        ("Back soon", "We are making some improvements.", "failed"),
        ("Maintenance", "We will return by 10:30.", "failed"),
        ("Fees", "Error establishing a database connection", "failed"),
        ("Fees", "Sorry, please come back in a while.", "failed"),
        ("Page not found", "Error 404.", "failed"),
        ("Fees", "Entry is now free for everyone.", "changed"),
        ("Prices", "Adults pay $6 and children $3.", "changed"),
        ("Fees", "A swim costs $4. Sorry, the sauna is closed for maintenance.", "changed"),
    ],
)
def test_an_error_page_replaces_nothing_and_news_does(site, run, before, title, text, status):
    site.pages["/fees"] = page(title, text)
    assert news(run()) == {"fees.html": status}


@pytest.mark.parametrize(
    ("title", "is_complete"), [("Too many requests", 0), ("Page not found", 1)]
)
def test_an_error_page_is_not_saved_by_a_first_import(site, run, saved, title, is_complete):
    site.pages["/fees"] = site.pages["/hours/"] = page(title, "That is all we know.")
    assert run().is_complete == is_complete
    assert saved().keys() == {"index.html", "pool/rules.html"}


@pytest.mark.parametrize("broken", [REPAIRS, Reply(status=403), Reply(status=404)])
def test_a_sitemap_that_fails_does_not_cost_the_pages_that_it_named(site, run, broken):
    site.pages |= {"/sitemap.xml": f"{site.url}/\n{site.url}/gym", "/gym": page("Gym", "Upstairs.")}
    run()
    site.pages["/sitemap.xml"] = broken
    assert news(run()) == news(run()) == {}
    site.pages["/sitemap.xml"] = f"{site.url}/"
    assert news(run()) == {"gym.html": "removed"}


def test_a_site_that_forbids_most_pages_is_not_called_complete(site, run):
    site.pages, site.otherwise = {"/": site.pages["/"]}, lambda path: Reply(status=403)
    assert "refused most" in run().stopped


def test_a_limit_in_the_middle_of_a_move_keeps_the_page(site, run, before, saved):
    site.pages |= {"/fees": redirect("/prices"), "/prices": DEARER + " " * 1_000_000}
    assert "--max-mb" in run(megabytes=1).stopped
    assert saved() == before


def test_a_page_that_moves_keeps_its_file(site, run, before):
    site.pages |= {"/fees": redirect("/fees/"), "/fees/": DEARER}
    assert news(run()) == {"fees.html": "changed"}


@pytest.mark.parametrize(
    "reply",
    [
        Reply(REPAIRS, 503),
        Reply(status=403),
        Reply(status=430),
        Reply(""),
        Reply(DEARER, headers={"Content-Length": "9999"}),
        Reply(DEARER, headers={"Content-Encoding": "gzip"}),
        Reply(b"%PDF", headers={"Content-Type": "application/pdf"}),
        redirect("/", 302),
        REPAIRS,
    ],
)
def test_a_site_that_is_half_down_loses_nothing(site, run, before, saved, reply):
    site.pages["/fees"] = site.pages["/hours/"] = reply
    report = run()
    assert news(report) == {"fees.html": "failed", "hours.html": "failed"}
    assert (saved(), report.is_complete) == (before, False)


@pytest.mark.parametrize("others", [Reply(status=404), REPAIRS, redirect("/")])
def test_a_site_that_lost_most_pages_changes_nothing(site, run, before, saved, others):
    site.pages, site.otherwise = {"/": REPAIRS}, lambda path: others
    assert "nothing was changed" in run().stopped
    assert saved() == before


def test_deleting_the_files_accepts_a_smaller_site(site, run, before, kb):
    site.pages = {"/": page("Home", "We have closed.")}
    for name in before.keys() - {"index.html"}:
        (kb / name).unlink()
    assert news(run()) == {"index.html": "changed"}


def test_a_limit_removes_nothing(run, before, saved):
    run(pages=1)
    assert (saved(), news(run())) == (before, {})


def test_an_interrupted_crawl_changes_nothing(site, before, saved, kb):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    site.pages["/fees"] = DEARER
    with pytest.raises(KeyboardInterrupt):
        import_site(site.url, kb, Limits(), interrupt)
    assert saved() == before


def test_a_run_that_died_before_its_manifest_is_taken_up(site, run, before, saved, monkeypatch):
    site.pages["/fees"] = page("Fees", "A swim costs $5.", "/sauna")
    site.pages["/sauna"] = page("Sauna", "It is hot.")
    with monkeypatch.context() as patch:
        patch.setattr(updating, "save_manifest", lambda *_: None)
        run()
    assert run().is_complete
    assert saved().keys() == {*before, "sauna.html"}


def test_edited_files_are_neither_replaced_nor_removed(site, run, before, saved, kb):
    for name in ("fees.html", "hours.html"):
        (kb / name).write_text("<p>Mine.</p>")
    edited = saved()
    assert run().is_complete
    site.pages["/fees"] = DEARER
    del site.pages["/hours/"]
    assert news(run()) == {"fees.html": "edited", "hours.html": "edited"}
    assert saved() == edited
    (kb / "fees.html").unlink()
    assert news(run()) == {"fees.html": "added"}


def test_the_operators_files_and_links_are_never_written_through(run, kb, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    kb.mkdir()
    (kb / "fees.html").write_text("Mine.")
    (kb / "hours.html").symlink_to(outside / "hours.html")
    (kb / "pool").symlink_to(outside)
    assert news(run()).keys() == {"index.html", "fees-2.html", "hours-2.html", "pool-rules-2.html"}
    assert ((kb / "fees.html").read_text(), list(outside.iterdir())) == ("Mine.", [])
    assert news(run()) == {}


def test_another_site_needs_another_folder(site, run, before, kb):
    with serving({"/": DEARER}) as other, pytest.raises(VoiceragError, match="holds an import of"):
        import_site(other.url, kb, Limits())
    with pytest.raises(VoiceragError, match="holds an import of"):
        run("/hours/")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "pages": []}, "too new"),
        ({"pages": {"/a": {"file": "../a.html", "sha256": ""}}}, "is damaged"),
    ],
)
def test_a_manifest_that_cannot_be_trusted(run, before, kb, change, message):
    (kb / FILE_NAME).write_text(json.dumps(json.loads((kb / FILE_NAME).read_text()) | change))
    with pytest.raises(VoiceragError, match=message):
        run()

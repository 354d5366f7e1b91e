"""Answers and Rehearsal, on a folder whose settings are in its own file."""

from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from tests import site
from tests.browser import HOSTILE
from tests.fakes import fake_models
from tests.page.visitor import Visitor
from tests.server.harness import COSTS, OPERATOR, WASH, Server, Voice, eventually
from voicerag.cli import build_app
from voicerag.engine import Engine
from voicerag.operations.answers.details import edit_details
from voicerag.operations.operator_routes import operator_routes
from voicerag.operations.teach import lesson, teach
from voicerag.settings.load import load_settings
from voicerag.storage.journal import Journal

SETTINGS = """# Ours.
[models]
cache = ".cache"
[reply]
mode = "read"
[retrieval]
min_similarity = 0.2
"""


@pytest.fixture
def kb(tmp_path):
    (kb := tmp_path / "kb").mkdir()
    (kb / "wash.md").write_text(f"# Prices\n\n{COSTS}\n")
    (kb / "tyres.md").write_text("# Tyres\n\nWe fit tyres while you wait.\n")
    (kb / "voicerag.toml").write_text(SETTINGS)
    return kb


@pytest.fixture
def serve(kb, tmp_path, models):
    settings = load_settings(kb)
    models = fake_models(settings, voice=Voice(), **models)
    with ExitStack() as stack:
        journal = stack.enter_context(closing(Journal(tmp_path / "journal", settings.journal)))
        engine = Engine(kb, settings, models=models, journal=journal, deliver=True)
        routes = operator_routes(stack.enter_context(engine))
        yield lambda: stack.enter_context(Server(engine, routes))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_answer_is_taught_edited_beside_a_colleague_and_removed(desk, server, kb):
    asked, other = "Do you sell red paint?", "Do you sell red paint tins?"
    for question in (asked, asked, other):
        assert server.ask(question).json()["outcome"] == "refused"
    page = desk("Answers")
    press(page, f"Answer it: {asked}")
    expect(page.get_by_role("dialog")).to_contain_text("would take over 2 recent questions")
    page.get_by_label("What callers hear").fill(HOSTILE)
    press(page, "Save")
    expect(page.get_by_label("Taught answers")).to_contain_text(HOSTILE)
    expect(page.get_by_label("Unanswered questions").locator("strong")).to_have_text([other])
    assert server.ask(asked).json()["reply"] == HOSTILE

    press(page, f"Edit: {asked}")
    expect(page.get_by_role("dialog")).to_contain_text("would take over")
    page.get_by_label("What callers hear").fill("Mine.")
    teach(kb, None, lesson([asked], "Theirs."))
    press(page, "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Someone else")
    expect(page.get_by_role("dialog")).to_contain_text("Theirs.")
    expect(page.get_by_label("What callers hear")).to_have_value("Mine.")
    assert load_settings(kb).answers[0].reply == "Theirs."
    page.get_by_text("Refuse it").click()
    press(page, "Save")
    expect(page.get_by_label("Taught answers")).to_contain_text("Always refused.")

    press(page, f"Remove: {asked}")
    expect(page.get_by_text("Nothing is taught yet")).to_be_visible()
    assert not server.engine.settings.answers
    press(page, "Undo")
    expect(page.get_by_label("Taught answers")).to_contain_text("Always refused.")


def test_details_are_merged_with_a_colleagues(desk, server, kb):
    page = desk("Answers")
    page.get_by_label("Greeting").fill("Hello from us.")
    page.get_by_label("Phone").fill("555-0100")
    edit_details(kb, None, {"phone": ("", "555-0199"), "hours": ("", "Mon 9am-5pm")})
    press(page, "Save details")
    expect(page.get_by_text("Phone is now “555-0199”")).to_be_visible()
    press(page, "Save details")
    expect(page.get_by_text("Your details are saved.")).to_be_visible()
    settings = server.engine.settings
    assert (settings.greeting, settings.about.phone) == ("Hello from us.", "555-0100")
    assert settings.about.hours and "# Ours." in (kb / "voicerag.toml").read_text()


def test_a_changed_page_is_told_and_can_be_left_out(desk, server, kb):
    page = desk("Rehearsal")
    page.get_by_label("A question of your own").fill(WASH)
    page.keyboard.press("Enter")
    press(page, f"Right: {WASH}")
    expect(page.get_by_role("button", name="Right 1")).to_be_visible()
    (kb / "wash.md").write_text("# Prices\n\nA wash costs $12.\n")
    teach(kb, None, lesson(["Wash cost?"], "$9."))
    teach(kb, None, lesson([WASH], "It is $10."))
    server.engine.reloader.reload(settle_s=0)
    page.get_by_role("link", name="Answers").click()
    expect(page.get_by_text("says otherwise: “A wash costs $12.”")).to_have_count(2)
    press(page, f"Keep my answer: {WASH}")
    expect(page.get_by_text("says otherwise")).to_have_count(1)
    page.get_by_role("link", name="See which").click()
    expect(page.get_by_text(f"You approved: “{COSTS}”")).to_be_visible()
    press(page, f"Wrong: {WASH}")
    press(page, "Cancel")
    assert COSTS in (kb / "voicerag-cases.jsonl").read_text()

    page.get_by_label("A question of your own").fill("Do you fit tyres?")
    page.keyboard.press("Enter")
    press(page, "Wrong: Do you fit tyres?")
    page.get_by_text("Leave the page out").click()
    press(page, "Leave it out")
    expect(page.get_by_text("Refused", exact=True)).to_be_visible()
    last = server.request(
        "POST", "/api/operator/pages/leave-out", json={"text": "wash"}, headers=OPERATOR
    )
    assert "the only page" in last.json()["detail"]
    page.get_by_role("link", name="Answers").click()
    press(page, "Put back: /tyres.md")
    expect(page.get_by_text("The page is back in use.")).to_be_visible()
    assert "tyres" in server.engine.snapshot.folder.paths


class TestAFirstDay:
    NEW_PRICE = "Since the spring, every car that we wash is charged at $11."

    @pytest.fixture
    def import_site(self, tmp_path):
        pages = {
            "/": site.page("Prices", COSTS, "/news"),
            "/news": site.page("News", self.NEW_PRICE),
        }
        with site.serving(pages) as served:
            arguments = ["import", served.url, str(tmp_path / "kb")]
            yield lambda: CliRunner().invoke(build_app(), arguments, catch_exceptions=False)

    @pytest.fixture
    def kb(self, import_site, mailbox, tmp_path):
        assert import_site().exit_code == 0
        told = f'[messages]\n[requests]\nnotify = ["{mailbox.url}"]\n'
        (tmp_path / "kb" / "voicerag.toml").write_text(SETTINGS + told)
        return tmp_path / "kb"

    def test_from_importing_a_site_to_a_message_that_is_done(
        self, desk, server, kb, import_site, mailbox
    ):
        page = desk("Rehearsal")
        press(page, "Start the rehearsal")
        row = page.get_by_role("listitem").filter(has_text=WASH)
        expect(row).to_contain_text(COSTS)
        press(page, f"Wrong: {WASH}")
        page.get_by_role("radio", name=self.NEW_PRICE).check()
        expect(page.get_by_role("dialog")).to_contain_text("would take over")
        press(page, "Save")
        expect(row).to_contain_text("Your own answer")
        press(page, f"Right: {WASH}")
        expect(row.get_by_role("button", pressed=True)).to_have_text("Right")
        assert import_site().exit_code == 0
        assert self.NEW_PRICE in (kb / "voicerag-cases.jsonl").read_text()

        front = page.context.new_page()
        front.goto(server.url)
        visitor = Visitor(front)
        for said, heard in [
            (WASH, self.NEW_PRICE),
            ("Who painted Guernica?", "leave a message?"),
            ("Yes please.", "name"),
            ("Ann Lee", "number"),
            ("212 555 0142", "Is that right"),
        ]:
            visitor.type(said)
            expect(visitor.replies.last).to_contain_text(heard)
        visitor.type("Yes.")
        eventually(lambda: mailbox.messages)
        assert "Who painted Guernica?" in mailbox.messages[0].get_content()

        page.get_by_role("link", name="Inbox").click()
        press(page, "Done: Message from Ann Lee")
        expect(page.get_by_text("Nothing to do")).to_be_visible()
        assert [bool(each["done"]) for each in server.engine.requests.records()] == [True]

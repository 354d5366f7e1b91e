from datetime import datetime

import pytest

from tests.fakes import FakeJudge, fake_models
from voicerag.engine import Engine
from voicerag.settings import Settings

OLD_FEES = "# Fees 2028\n\nA locker costs $5 a month."
NEW_FEES = "# Fees 2030\n\nThe monthly charge for a locker is $8."
POST = "---\ntitle: Reopening\ndate: 2021-06-15\n---\n\nEveryone must wear a helmet."


@pytest.fixture
def ask(tmp_path):
    def ask(question, pages, judge=None, today="2030-05-01"):
        for name, text in pages.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        settings = Settings.model_validate({"reply": {"mode": "read"}})
        models = fake_models(settings, judge=judge or FakeJudge())
        now = datetime.fromisoformat(today)
        with Engine(tmp_path, settings, models=models, clock=lambda: now) as engine:
            return engine.dialog().ask(question)

    return ask


@pytest.mark.parametrize(
    ("question", "today", "price"),
    [
        ("What does a locker cost?", "2030-05-01", "$8"),
        ("What does a locker cost?", "2033-05-01", "$8"),
        ("What does a locker cost?", "2028-05-01", "$5"),
        ("What did a locker cost in 2028?", "2030-05-01", "$5"),
    ],
)
def test_the_edition_in_force_is_read(ask, question, today, price):
    judge = FakeJudge(lambda prompt: 5 if "$5" in prompt else 2)
    assert price in ask(question, {"a.md": OLD_FEES, "b.md": NEW_FEES}, judge, today).reply


def test_a_standing_page_beats_an_old_post_that_fits_better(ask):
    pages = {"news/back.md": POST, "rules.md": "# Rules\n\nA helmet is optional."}
    judge = FakeJudge(lambda prompt: 6 if "must wear a helmet." in prompt else 1)
    assert ask("Must I wear a helmet?", pages, judge).reply == "A helmet is optional."


@pytest.mark.parametrize(
    ("today", "opening"),
    [("2030-05-01", "This is from June 2021, so it may have changed: "), ("2021-06-20", "")],
)
def test_an_old_post_is_read_with_its_date(ask, today, opening):
    turn = ask("Must I wear a helmet?", {"news/back.md": POST}, today=today)
    assert turn.evidence == "Everyone must wear a helmet."
    assert turn.reply == opening + turn.evidence


@pytest.mark.parametrize(
    ("validity", "opening"),
    [
        ("These prices are valid until 31 March 2030.", "This is from March 2030, so"),
        ("These prices are valid until 31 May 2030.", "A locker"),
        ("Prices apply from 1 June 2030.", "This is for June 2030 onwards:"),
        ("Effective January 1, 2020.", "A locker"),
    ],
)
def test_a_page_holds_for_the_days_that_it_states(ask, validity, opening):
    page = f"# Prices\n\n{validity}\n\n## Storage\n\nA locker costs $5."
    assert ask("What does a locker cost?", {"p.md": page}).reply.startswith(opening)


@pytest.mark.parametrize("title", ["Lockers since 2005", "Equality Act 2010", "2015 Mill Road"])
def test_not_every_year_in_a_title_is_its_date(ask, title):
    turn = ask("What does a locker cost?", {"p.md": f"# {title}\n\nA locker costs $5."})
    assert turn.reply == turn.evidence


def test_past_dates_in_a_list_give_way_to_those_to_come(ask):
    page = "# Quiz nights\n\n- March 3, 2030\n- April 7, 2030\n- June 2, 2030"
    reply = ask("When is the next quiz night?", {"p.md": page}).reply
    assert "June 2" in reply
    assert "April" not in reply


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("When is the next fair?", "The fair is on April 7, 2030."),
        ("When is the fair?", "Our next fair is on April 7, 2030."),
        ("Are fair stalls available?", "Fair stalls are available now. Apply by April 7, 2030."),
    ],
)
def test_a_past_event_is_never_the_next(ask, question, text):
    turn = ask(question, {"p.md": f"# Events\n\n{text}"})
    assert turn.outcome == "refused"
    assert turn.reply == "The last date that I have is April 7, 2030, which has passed."


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("The fair is on April 7, 2030.", "This date has passed: "),
        ("The fair is on May 1, 2030.", ""),
        ("The fair was founded on April 7, 1990.", ""),
        ("The fair is free from April 7, 2030.", ""),
        ("The fair is on April 7.", ""),
    ],
)
def test_only_a_date_that_was_announced_is_said_to_have_passed(ask, text, opening):
    assert ask("When is the fair?", {"p.md": f"# Events\n\n{text}"}).reply == opening + text


def test_copies_of_a_passage_count_once_and_the_standing_page_is_cited(ask):
    text = "Everyone must wear a helmet."
    pages = {"news/a.md": POST, "news/b.md": POST, "rules.md": f"# Rules\n\n{text}"}
    turn = ask("Must I wear a helmet?", pages)
    assert [each.source for each in turn.candidates] == ["rules"]

import random
from datetime import date, datetime, timedelta

import pytest

from tests.fakes import FakeActs, FakeJudge, fake_models
from voicerag.documents.document import Document, Heading, Paragraph
from voicerag.engine import Engine
from voicerag.index.dating import datings_of
from voicerag.index.passages import passages_of
from voicerag.operations.check import check_folder
from voicerag.settings import Settings

OLD_FEES = "# Fees 2028\n\nA locker costs $5 a month."
NEW_FEES = "# Fees 2030\n\nThe monthly charge for a locker is $8."
POST = "---\ntitle: Reopening\ndate: 2021-06-15\n---\n\nEveryone must wear a helmet."


@pytest.fixture
def ask(tmp_path):
    def ask(question, pages, judge=None, today="2030-05-01"):
        for name, text in pages.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        settings = Settings.model_validate({"reply": {"mode": "read"}})
        acts = FakeActs({"So is that a yes?": {"verdict": 1}})
        models = fake_models(settings, judge=judge or FakeJudge(), acts=acts)
        now = datetime.fromisoformat(today)
        with Engine(tmp_path, settings, models=models, clock=lambda: now) as engine:
            dialog = engine.dialog()
            return [dialog.ask(each) for each in question.split("|")][-1]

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


OLD = "This is from June 2021, so it may have changed: "


@pytest.mark.parametrize(
    ("turns", "score"),
    [
        ("Must I wear a helmet?|Say that again", 5),
        ("Must I wear a helmet?|Go on", 5),
        ("Must I wear a helmet?|Yes", -0.5),
        ("Must I wear a helmet?|So is that a yes?", 5),
        ("Must I wear a helmet and what does a locker cost?", 5),
    ],
)
def test_the_age_of_a_post_is_said_however_it_is_reached(ask, turns, score):
    pages = {"news/back.md": f"{POST}\n\nA locker costs $2. Paddles stay in the shed."}
    turn = ask(turns, pages, FakeJudge(lambda _: score))
    assert turn.reply.startswith(OLD)
    assert "may have changed" in turn.spoken


@pytest.mark.parametrize(
    ("old", "new", "today", "price"),
    [
        (("a", "Price list 2028"), ("b", "Our 2029 fees"), "2030-01-02", "$8"),
        (("hire2028", "Storage"), ("2029_hire", "Kit"), "2030-01-02", "$8"),
        (("a", "Fees 2029-30"), ("b", "Fees 2030-31"), "2030-01-02", "$5"),
        (("a", "Fees 2029-30"), ("b", "Fees 2030-31"), "2030-09-02", "$8"),
        (("a", "Fees from 1 April 2029"), ("b", "Fees from 1 April 2030"), "2030-03-31", "$5"),
        (("a", "Fees from 1 April 2029"), ("b", "Fees from 1 April 2030"), "2030-04-01", "$8"),
    ],
)
def test_editions_are_known_under_other_names_and_wait_their_turn(ask, old, new, today, price):
    editions = ((*old, "$5"), (*new, "$8"))
    pages = {f"{file}.md": f"# {title}\n\nA locker costs {fee}." for file, title, fee in editions}
    judge = FakeJudge(lambda prompt: 2 if price in prompt else 5)
    assert price in ask("What does a locker cost?", pages, judge, today).reply


@pytest.mark.parametrize(
    ("page", "is_flagged"),
    [
        ("# Deals\n\nA locker costs $5. Offer ends 31 March 2030.", True),
        ("# News\n\n## Storage\n\nPosted on May 2, 2024\n\nA locker costs $5.", True),
        ("# Club\n\nOffer ends 31 March 2030.\n\n## Storage\n\nA locker costs $5.", False),
        ("# Club\n\nApply by March 1, 2029.\n\n## Storage\n\nA locker costs $5.", False),
        ("# Club\n\nBy joining you accept our terms of May 2, 2020.\n\nA locker costs $5.", False),
        ("# Our history\n\n## 2012\n\nA locker costs $5.", False),
    ],
)
def test_a_date_reaches_only_what_it_is_about(ask, page, is_flagged):
    judge = FakeJudge(lambda prompt: 5 if "$5" in prompt else -9, word="$5")
    reply = ask("What does a locker cost?", {"p.md": page}, judge).reply
    assert "$5" in reply
    assert reply.startswith("This is from") == is_flagged


def test_a_past_event_gives_way_to_one_under_a_later_date(ask):
    page = (
        "# Diary\n\n## March 3, 2030\n\nA quiz is in the bar.\n\n## June 2, 2030\n\nA quiz is out."
    )
    judge = FakeJudge(lambda prompt: 5 if "the bar" in prompt else 2 if "is out" in prompt else -9)
    assert "June 2" in ask("When is the next quiz?", {"p.md": page}, judge).reply


@pytest.mark.parametrize("name", ["2020/03/shut.md", "category/shut.md", "notice-2020.md"])
def test_an_old_closure_does_not_come_round_again(ask, name):
    pages = {
        "hours.md": "# Hours\n\nWe are open Monday to Friday, 9 am to 5 pm.",
        name: "# Works\n\nWe are closed on May 2.",
    }
    assert "9 am" in ask("Are you open tomorrow?", pages).reply


def test_check_passes_over_old_editions_and_translations(tmp_path):
    for year, fee in ((2020, "$5"), (2021, "$8")):
        (tmp_path / f"{year}.md").write_text(f"# Fees {year}\n\nA locker costs {fee}.")
    (tmp_path / "es.html").write_text('<html lang="es"><h1>Precios</h1><p>Taquilla: $8</p></html>')
    (problem,) = check_folder(tmp_path, Settings()).problems
    assert (problem.kind, problem.files) == ("omitted", ("es.html",))


def test_any_announced_day_is_read_back_in_any_form():
    chance = random.Random(7)
    for _ in range(150):
        today = date(2025, 1, 1) + timedelta(chance.randrange(5000))
        day = today + timedelta(chance.randrange(-1000, 400))
        form = chance.choice(["%B {}, %Y", "{} %b %Y", "%Y-%m-%d", "%A {} %B", "%a, %B {}"])
        written = day.strftime(form).format(day.day)
        blocks = chance.choice(
            [
                (Paragraph(f"Join our guided walk on {written}."),),
                (Heading(2, written), Paragraph("The walk starts at the gate.")),
            ]
        )
        document = Document("walks", (Heading(1, "Walks"), *blocks))
        dating = datings_of(document, passages_of(document), "US")[-1]
        assert set(dating.announced(today).values()) == {day}, written

import pytest

from tests.fakes import FakeEmbedder
from voicerag.documents.folder import read_folder
from voicerag.index.index import build_index
from voicerag.operations.rehearsal.plan import plan


@pytest.fixture
def planned(tmp_path):
    def planned(page):
        (tmp_path / "page.md").write_text(page)
        embedder = FakeEmbedder()
        return plan(build_index(read_folder(tmp_path).documents, embedder, None), embedder)

    return planned


@pytest.mark.parametrize(
    ("page", "question", "figure"),
    [
        ("# Prices\n\nA locker costs $2.", "How much is a locker?", "$2"),
        (
            "# Rules\n\nWe ask for a key deposit of $20 first.",
            "How much is the key deposit?",
            "$20",
        ),
        ("# Prices\n\n- Towels: $3\n- Caps: $4", "How much are the towels?", "$3"),
        (
            "# Cabins\n\n| Stay | 2 people | 4 people |\n|-|-|-|\n| Weekly | $300 | $450 |",
            "For cabins, how much is it for 4 people weekly?",
            "$450",
        ),
        (
            "# Hours\n\n- Saturday 9am - 1pm\n- Sunday closed",
            "When are you open on Saturday?",
            "9am",
        ),
        ("# Visit\n\nThe sauna is open from 2pm to 6pm.", "When is the sauna open?", "2pm"),
    ],
)
def test_a_price_or_opening_time_gets_a_question(planned, page, question, figure):
    probe = planned(page)[0][question]
    assert figure in probe.missing_from("Sorry.") and not probe.missing_from(probe.sentence)


def test_a_price_with_no_subject_is_listed_and_an_appeal_is_not(planned):
    probes, unnamed = planned("# Prices\n\nIt may come to $40 in all. We raised $90,000.")
    assert [each.sentence for each in unnamed] == ["It may come to $40 in all."]
    assert {each.kind for each in probes.values()} == {"common"}


def test_the_bank_is_narrowed_to_the_kind_of_place(planned):
    probes, _ = planned("# Library\n\nBorrow books with your library card, and renew loans.")
    assert {"Where are you?", "How do I renew my books?"} <= probes.keys()
    assert "Do you fit braces?" not in probes and len(probes) < 50

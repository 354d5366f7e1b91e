import pytest

from voicerag.documents.document import Document, Heading, Paragraph
from voicerag.index.passages import passages_of
from voicerag.operations.answers.disagreements import Disagreement, Site
from voicerag.operations.teach import lesson

LOCKER, DOGS = "A locker costs $2.", "Dogs are not allowed."
SATURDAY = "We open at 10 a.m. on Saturday."
PAGE = (Heading(1, "Pool"), Paragraph(f"{LOCKER} A towel costs $3. {DOGS} {SATURDAY}"))
SITE = Site(passages_of(Document("pool", PAGE)))


@pytest.mark.parametrize(
    ("question", "reply", "against"),
    [
        ("How much is a locker?", "It is $3.", LOCKER),
        ("How much is a locker?", "It is two dollars.", None),
        ("How much is a locker?", "It is $2, and a lost key is $15.", None),
        ("How much is a sauna?", "It is $9.", None),
        ("When do you open on Saturday?", "At 9 a.m.", SATURDAY),
        ("When do you open on Sunday?", "At 9 a.m.", None),
        ("Are dogs allowed?", "Yes, on a lead.", DOGS),
        ("Are dogs allowed?", "No.", None),
        ("How much is a locker?", None, None),
    ],
)
def test_only_a_sentence_on_the_same_subject_disagrees(question, reply, against):
    assert SITE.against(lesson([question], reply)) == (against and Disagreement("pool", against))


def test_a_disagreement_that_the_operator_knows_of_is_not_repeated():
    assert not SITE.against(lesson(["How much is a locker?"], "$3.", despite=[LOCKER]))


def test_a_copied_passage_is_watched():
    assert not SITE.against(lesson(["Pets?"], DOGS, source="pool"))
    assert SITE.against(lesson(["Pets?"], "Cats are welcome.", source="pool")) == Disagreement(
        "pool"
    )

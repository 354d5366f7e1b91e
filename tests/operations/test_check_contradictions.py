import pytest

from voicerag.documents.document import Document
from voicerag.documents.readers import read_contents
from voicerag.index.passages import passages_of
from voicerag.operations.check_contradictions import find_contradictions


def contradictions(*texts):
    documents = [
        Document(str(number), read_contents(text.encode(), ".md").blocks)
        for number, text in enumerate(texts)
    ]
    passages = [passage for document in documents for passage in passages_of(document)]
    return [found.about for found in find_contradictions(passages, "Riverside Pool")]


@pytest.mark.parametrize(
    ("first", "second", "about"),
    [
        ("A swim cap costs $3.", "|Item|Price|\n|-|-|\n|Swim caps|$4|", "prices"),
        ("The fee for a lost key is $10.", "We charge fifteen dollars for a lost key.", "prices"),
        ("Parking is free.", "Parking costs $2.", "prices"),
        ("Caps are $3 and fins are $9.", "Fins cost $8.", "prices"),
        ("# Sauna\n\nIt costs $5.", "The sauna is $6.", "prices"),
        (
            "We are open weekdays from 9 a.m. to 5 p.m.",
            "The pool closes at 4 p.m. on Friday.",
            "times",
        ),
        ("We are closed on Sunday.", "Sunday hours: 10 a.m. to 2 p.m.", "times"),
        ("A refund takes 3 days.", "Refunds usually take 5 days.", "periods"),
        ("Call the desk at 555-0101.", "The desk's number is 555-0102.", "phone numbers"),
    ],
)
def test_two_figures_for_one_thing(first, second, about):
    assert contradictions(first, second) == [about]


@pytest.mark.parametrize(
    "texts",
    [
        ("A cap costs $3.", "Caps are three dollars."),
        ("A cap costs $3 for adults.", "A cap costs $2 for children."),
        ("A pass costs $30 a month.", "A pass costs $300 a year."),
        ("A 30 minute lesson costs $20.", "A 60 minute lesson costs $35."),
        ("On Friday we open at 9 a.m.", "On Saturday we open at 10 a.m."),
        ("On Friday we open at 9 a.m.", "On Friday we close at 5 p.m."),
        ("# Sauna\n\nIt costs $5.", "# Gym\n\nIt costs $6."),
        ("# Summer\n\nWe open at 7 a.m.\n\n# Winter\n\nWe open at 9 a.m.",),
        ("# Elm\n\nParking is $2. Come to Elm.", "# Oak\n\nParking is $3. Come to Oak."),
        ("|Time|Event|\n|-|-|\n|13:00|Lunch|\n|13:30|Lunch|",),
        ("- For 1 day, give 3 days of notice.\n- For 2 days, give 1 week of notice.",),
    ],
)
def test_different_things_may_differ(texts):
    assert contradictions(*texts) == []


def test_the_hours_of_a_department_are_not_those_of_the_building():
    hours = "Hours\n\nFriday: 9 a.m. to {} p.m.\n\n"
    assert not contradictions(f"# Pool\n## {hours.format(8)}## Help desk\n### {hours.format(4)}")

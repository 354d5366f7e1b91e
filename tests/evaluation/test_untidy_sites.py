"""The labels of the accuracy floor, checked with the readers alone."""

import pytest

from tests.evaluation.untidy import SITES
from voicerag.documents.folder import read_folder
from voicerag.evaluation.cases import read_case_files
from voicerag.index.passages import passages_of
from voicerag.settings.load import load_settings


def labels_of(*sites):
    files = read_case_files(sites, with_calls=True)
    return [(file, turn) for file in files for case in file.cases for turn in case.turns]


def test_the_floor_rests_on_200_single_turns():
    assert sum(not file.holds_calls for file, _ in labels_of(*SITES)) >= 200


@pytest.mark.parametrize("site", SITES, ids=lambda site: site.name)
def test_each_answer_can_be_read_from_an_accepted_source(site):
    folder = read_folder(site / "kb", country=load_settings(site / "kb").country)
    passages = [passage for document in folder.documents for passage in passages_of(document)]
    answers = [label for _, label in labels_of(site) if label.expect == "answer"]
    unmet = [a.text for a in answers if all(a.fault(each.source, each.text) for each in passages)]
    assert answers and not unmet

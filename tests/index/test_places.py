import pytest

from tests.indexes import index_of
from voicerag.index.places import Places


@pytest.mark.parametrize(
    "documents",
    [
        {"a": "The Northgate branch opens at 9 a.m.\n\nThe Mill Road branch opens at 10 a.m."},
        {"a": "# Hours\n## Northgate Office\nOpen at 9 a.m.\n## Mill Road Office\nOpen at 10 a.m."},
        {
            "a": "# Hours\n## Northgate\nOpen at 9 a.m.\n## Mill Road\nOpen at 10 a.m.",
            "b": "You can print at Northgate and scan at Mill Road.",
        },
        {"a": "# Northgate Branch\nOpen at 9 a.m.", "b": "# Mill Road Branch\nOpen at 10 a.m."},
    ],
)
def test_sites_are_found_however_the_documents_are_laid_out(documents):
    assert set(index_of(**documents).places.names) == {"Northgate", "Mill Road"}


@pytest.mark.parametrize(
    "text",
    [
        "The Northgate branch opens at 9 a.m.",
        "Forms come in Spanish and in French from 9 a.m.",
        "# Hours\n## July\nWe open at 8 a.m. in July.\n## August\nWe open at 9 a.m. in August.",
        "# Hours\n## Saturday Clinic\nFrom 9 a.m.\n## Sunday Clinic\nFrom 10 a.m.",
        "Each branch opens at 9 a.m. Every branch closes at 5 p.m. This branch opens at 8 a.m.",
    ],
)
def test_one_site_times_and_languages_are_not_places_to_tell_apart(text):
    assert index_of(a=text).places.names == ()


def test_a_place_is_named_by_whole_words_in_any_case():
    places = Places(("Mill", "Mill Road", "Ash"))
    assert places.named_in("is the mill road branch open") == {"Mill Road"}
    assert places.named_in("Can I pay cash?") == set()
    assert Places().named_in("Mill Road") == set()

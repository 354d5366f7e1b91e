import pytest

from voicerag.query.idioms import spell_out_idioms

NAME = "Oakhill Museum"


@pytest.mark.parametrize(
    "heard", ["Where are you?", "where is the museum", "Where is Oakhill Museum?"]
)
def test_where_are_you_asks_for_the_address(heard):
    assert spell_out_idioms(heard, NAME) == "What is the address of Oakhill Museum?"


def test_the_organisation_as_a_place_is_dropped():
    assert spell_out_idioms("Is parking free at the museum?", NAME) == "Is parking free?"


@pytest.mark.parametrize(
    "heard",
    ["Is parking free at the station?", "Where is the museum shop?", "How do I get to the museum?"],
)
def test_other_places_and_questions_that_need_the_name_stay(heard):
    assert spell_out_idioms(heard, NAME) == heard


def test_without_a_name_no_place_is_dropped():
    assert (
        spell_out_idioms("Is parking free at the museum?", "") == "Is parking free at the museum?"
    )


@pytest.mark.parametrize("opening", ["Give me", "Could you tell me", "Can I get"])
def test_a_request_for_a_detail_becomes_a_question(opening):
    assert spell_out_idioms(f"{opening} your phone number", NAME) == "What is your phone number"

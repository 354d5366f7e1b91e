from datetime import datetime

import pytest

from tests.dialog.scripted import GARAGE, dialog
from voicerag.budget import Budget
from voicerag.dialog.caller import Caller
from voicerag.documents.document import Document, Paragraph
from voicerag.speech.transcript import Transcript

SURE, UNSURE, LOST = 1, 0.5, 0.1


DOCUMENTS = [Document("facts", (Paragraph("The yard is open daily. The tow fee is $9."),))]


def heard(text, confidence, *again, behind=0.5):
    """Each of `again` is heard surely, and trails the one before it."""
    others = [Transcript(each, SURE, -behind * at) for at, each in enumerate(again)]
    return Transcript(text, confidence, hear_again=lambda prompt, budget: others)


def say(conversation, transcript, **options):
    return conversation.commit(conversation.prepare_spoken(transcript, Budget(), **options))


def test_a_doubtful_refusal_is_heard_again():
    turn = say(dialog(), heard("When do you hope in?", UNSURE, "When do you open?"))
    assert (turn.outcome, turn.heard) == ("answered", "When do you open?")
    assert "second_hearing" in turn.timings_ms


def test_a_sure_refusal_stands():
    turn = say(dialog(), heard("Do you sell hats?", SURE, "When do you open?"))
    assert (turn.outcome, turn.heard) == ("refused", "Do you sell hats?")


def test_both_hearings_are_rephrased_but_recorded_whole():
    asked = heard("Kiosk, when do you hope in?", UNSURE, "Kiosk, when do you open?")
    turn = say(dialog(), asked, rephrase=lambda text: text.removeprefix("Kiosk, "))
    assert (turn.heard, turn.query) == ("Kiosk, when do you open?", "when do you open?")


def test_the_caller_is_never_asked_to_repeat_twice_running():
    conversation, garbled = dialog(), heard("What is a blue sum?", UNSURE)
    turns = [say(conversation, garbled) for _ in range(3)]
    assert [turn.outcome for turn in turns] == ["clarify", "refused", "clarify"]
    assert turns[0].reply == "Sorry, I didn't catch that. Could you say it again?"
    assert all(turn.is_miss for turn in turns)


def test_nonsense_twice_running_is_told_that_we_speak_english_and_handed_over():
    conversation, nonsense = dialog(), heard("And we see the old port wall.", LOST)
    first, second = (say(conversation, nonsense) for _ in range(2))
    assert (first.outcome, second.outcome) == ("clarify", "handoff")
    assert second.reply.endswith("I only speak English. Ring the bell for a person.")


def test_with_nobody_to_hand_over_to_the_call_ends_and_the_desk_gets_the_number():
    taken, caller = [], Caller(is_on_phone=True, number="5550142")
    conversation = dialog({**GARAGE, "messages": {}}, take=taken.append, caller=caller)
    nonsense = heard("And we see the old port wall.", LOST)
    turns = [say(conversation, nonsense) for _ in range(3)]
    assert turns[1].offer == "message" and turns[2].reply.endswith("Goodbye.")
    assert [(one.confirmed, one.values["phone"]) for one in taken] == [(False, "5550142")]


def test_a_request_to_repeat_keeps_a_read_back_open():
    taken = []
    conversation = dialog(take=taken.append)
    conversation.ask("cancel my service ABC123")
    turn = say(conversation, heard("What is a blue sum?", LOST))
    assert (turn.outcome, turn.task.state) == ("clarify", "confirming")
    assert conversation.ask("yes").task.state == "done"
    assert [request.values for request in taken] == [{"job": "ABC123"}]


def test_a_weak_answer_to_a_doubtful_transcript_gives_way_to_the_second_hearing():
    turn = say(dialog(), heard("Do you maybe open cats?", UNSURE, "Do you maybe own cats?"))
    assert (turn.outcome, turn.heard) == ("refused", "Do you maybe own cats?")


def test_a_faint_second_hearing_that_is_refused_too_is_asked_for_again():
    faint = [Transcript("What is a blue song?", UNSURE)]
    turn = say(
        dialog(), Transcript("What is a blue sum?", UNSURE, hear_again=lambda _, budget: faint)
    )
    assert (turn.outcome, turn.heard) == ("clarify", "What is a blue song?")


def test_a_firm_answer_is_never_heard_again():
    turn = say(dialog(), Transcript("When do you open?", LOST, hear_again=pytest.fail))
    assert turn.outcome == "answered"


def test_what_is_heard_clearly_the_second_time_is_refused():
    turn = say(dialog(), heard("Do you sell cats?", UNSURE, "Do you sell hats?"))
    assert (turn.outcome, turn.heard) == ("refused", "Do you sell hats?")


@pytest.mark.parametrize(("behind", "outcome"), [(0.5, "answered"), (6, "refused")])
def test_the_documents_decide_only_between_close_guesses(behind, outcome):
    guesses = "What is the toe flea?", "What is the tow fee?"
    turn = say(dialog(documents=DOCUMENTS), heard(guesses[0], UNSURE, *guesses, behind=behind))
    assert turn.outcome == outcome


def test_a_second_hearing_that_sounds_nothing_like_the_first_is_not_answered():
    turn = say(dialog(), heard("Mama.", UNSURE, "What is the fee?"))
    assert (turn.outcome, turn.heard) == ("clarify", "Mama.")


def test_an_emergency_that_was_misheard_is_caught():
    assert say(dialog(), heard("Gas leap.", UNSURE, "Gas leak.")).outcome == "safety"


def test_a_third_miss_that_was_not_made_out_drops_no_task():
    conversation = dialog()
    for text in ("call me back", "Anna Lee", "Do you sell hats?", "Do you sell cats?"):
        conversation.ask(text)
    turn = say(conversation, heard("What is a blue sum?", LOST))
    assert (turn.outcome, turn.reply) == ("clarify", "Sorry, I didn't catch that. Your number?")
    assert conversation.ask("555 0142").task.values == {"name": "Anna Lee", "number": "5550142"}


@pytest.mark.parametrize("failed_tries", [0, 2])
def test_a_value_is_taken_from_the_likeliest_guess_that_fits(failed_tries):
    conversation = dialog()
    for text in ("cancel my service", *["A B C D 1"] * failed_tries):
        conversation.ask(text)
    guesses = "J, X and 5, 2, 0.", "J, X, N, 5, 2, 0.", "J, X, M, 5, 2, 0."
    assert say(conversation, heard(guesses[0], SURE, *guesses)).task.values == {"job": "JXN520"}


@pytest.mark.parametrize(("confidence", "job"), [(UNSURE, "JXN520"), (SURE, "JXM520")])
def test_a_doubtful_code_is_heard_again_though_it_fits(confidence, job):
    conversation = dialog()
    conversation.ask("cancel my service")
    turn = say(conversation, heard("J, X, M, 5, 2, 0.", confidence, "J, X, N, 5, 2, 0."))
    assert turn.task.values == {"job": job}


@pytest.mark.parametrize(
    ("first", "again", "phone"),
    [
        ("0222263819", ["02222263819"], "0222263819"),
        ("02222263819", ["02222263819", "0222263819"], "0222263819"),
        ("14155550142", ["14155550142", "1415550142"], "14155550142"),
    ],
)
def test_of_two_counts_of_a_long_run_the_lower_is_taken(first, again, phone):
    conversation = dialog()
    for text in ("call me back", "Anna Lee"):
        conversation.ask(text)
    assert say(conversation, heard(first, UNSURE, *again)).task.values["number"] == phone


def test_half_a_value_is_not_completed_from_an_unlikely_guess():
    conversation = dialog()
    conversation.ask("cancel my service")
    turn = say(conversation, heard("J, X, N.", SURE, "J, X, N.", "J, X, N, 4, 0, 7.", behind=6))
    assert turn.reply.startswith("So far I have J, X, N.")


def test_the_prompt_follows_the_conversation():
    conversation, prompts = dialog(documents=DOCUMENTS), []
    for text in ("call me back", "Anna Lee", "555 0142", "yes"):
        prompts.append(conversation.recognition_prompt)
        conversation.ask(text)
    assert prompts == [
        "the garage. How can I help?",
        "Your name?",
        "Your number? Four, zero, seven, seven, two, nine.",
        "Is that right?",
    ]


def test_the_second_hearing_is_given_the_words_of_the_documents():
    prompts = []
    misheard = Transcript(
        "What is a toe?", UNSURE, hear_again=lambda p, budget: prompts.append(p) or []
    )
    say(dialog(documents=DOCUMENTS), misheard)
    assert prompts[0].startswith("the garage: yard, open, daily, tow, fee")


def test_a_date_heard_again_is_judged_by_the_day_of_the_call():
    day = {"name": "day", "question": "Which day?", "format": "date"}
    settings = {**GARAGE, "tasks": [{**GARAGE["tasks"][0], "parameters": [day]}]}
    conversation = dialog(settings, clock=lambda: datetime(2020, 3, 1))
    conversation.ask("cancel my service")
    turn = say(conversation, heard("Much fit.", SURE, "Thursday, March 5."))
    assert turn.task.values == {"day": "2020-03-05"}


@pytest.mark.parametrize(("confidence", "outcome"), [(UNSURE, "clarify"), (SURE, "answered")])
def test_a_fair_answer_to_a_doubtful_hearing_is_only_offered(confidence, outcome):
    turn = say(dialog(), heard("Do you maybe open late?", confidence))
    assert (turn.outcome, "A fact" in turn.reply) == (outcome, outcome == "answered")


def test_an_answer_that_was_held_back_is_given_for_a_doubtful_yes():
    conversation = dialog()
    offer = say(conversation, heard("Do you maybe open late?", UNSURE))
    assert (offer.offer, offer.source) == ("passage", None) and '"Fees"' in offer.reply
    assert say(conversation, heard("Yes.", UNSURE)).reply == "A fact."


def test_guesswork_confirms_no_request_until_it_is_said_again():
    taken = []
    conversation = dialog(take=taken.append)
    conversation.ask("cancel my service ABC123")
    turn = say(conversation, heard("Yes.", LOST))
    assert (turn.outcome, turn.task.state, taken) == ("clarify", "confirming", [])
    assert say(conversation, heard("Yes.", LOST)).task.state == "done"


def test_guesswork_does_not_end_the_call():
    prepared = dialog().prepare_spoken(heard("Goodbye.", LOST), Budget())
    assert (prepared.turn.outcome, prepared.ends_conversation) == ("clarify", False)

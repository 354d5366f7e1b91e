"""A made-up venue whose tasks use every format, and a caller's turns in one of them."""

from tests.fakes import FakeActs, FakeLanguageModel, fake_models
from tests.tasks.values import TODAY
from voicerag.budget import Budget
from voicerag.settings import Settings
from voicerag.tasks.catalogue import load_tasks
from voicerag.tasks.flow import Flow
from voicerag.understanding.analysis import Analyst
from voicerag.understanding.utterance import Utterance


def _task(name, example, /, **parameters):
    declared = [
        {"name": key, "format": form, "question": question, "optional": bool(optional)}
        for key, (form, question, *optional) in parameters.items()
    ]
    return {"name": name, "examples": [example], "parameters": declared}


DESK = {
    "safety": {"phrases": ["he is not breathing"], "reply": "Dial 112 now."},
    "handoff": {"reply": "Ring the bell for a person."},
    "tasks": [
        _task(
            "book_a_room",
            "book a room",
            day=("date", "Which day?"),
            time=("time", "What time?"),
            guests=("number", "How many people?"),
            name=("name", "Your name?"),
        ),
        _task(
            "book_a_stay",
            "book a stay",
            check_in=("date", "From when?"),
            check_out=("date", "Until when?"),
            adults=("number", "How many adults?"),
            children=("number", "How many children?"),
            parking=("yes/no", "Do you need parking?"),
            email=("email", "Your email?", "optional"),
        ),
        _task(
            "leave_a_message",
            "leave a message",
            message=("text", "What is the message?"),
            phone=("phone", "Your number?", "optional"),
        ),
        _task(
            "reach_someone",
            "reach someone",
            recipient=("name", "Who is it for?"),
            caller=("name", "Your name?"),
        ),
        _task("cancel_a_booking", "cancel my booking", code=("4 digits", "Which code?")),
    ],
}


def last_step(name, opening, *texts, acts=None, last_reply=None):
    """None if the flow leaves the last turn to other routes."""
    settings = Settings.model_validate(DESK)
    task = next(t for t in load_tasks(settings.tasks, fake_models(settings)) if t.name == name)
    flow = Flow(Analyst(FakeLanguageModel()), acts or FakeActs())
    step = flow.start(task, Utterance(opening), TODAY)
    for text in texts:
        step = flow.advance(step.progress, Utterance(text), TODAY, Budget(), last_reply)
    return step

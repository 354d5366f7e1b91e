"""Makes the synthetic calls and the misheard queries in fixtures/.

python -m scripts.make_fixtures [calls] [cases]
"""

import json
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import soundfile
import soxr

from scripts.callers import CORI, JOHN, LJSPEECH, VOICES, say
from voicerag.audio import HEARING_RATE
from voicerag.audio.phone_line import PHONE_RATE, phone_line
from voicerag.settings.models import ModelSettings
from voicerag.speech.recognition import load_recogniser
from voicerag.text.words import words

FIXTURES = Path(__file__).parent.parent / "fixtures"
_LEAD_IN_S = 0.6
_ROOM_FOR_REPLY_S = 7
# Before a yes, which must come after the whole of a long reply such as a read-back.
_ROOM_FOR_QUESTION_S = 14
_LAST_PAUSE_S = 1.5
# Named, so that the cases stay the same whatever the default is.
_MISHEARING = ModelSettings(recogniser="whisper-base.en", second_recogniser="whisper-base.en")
_NOISE_LEVELS_DB = (15, 20, 10, 25, 5)

CALLS = {
    "sample.flac": (
        JOHN,
        "Hi, I work all week, so I can only come on the weekend. When do you open on Saturday?",
        "And what about Sunday?",
        "Is there a play area where my son can wait?",
        "Yes, please.",
        "My name is David Miller.",
        "Five five five, zero one four two.",
        "Yes, that's right.",
        "Thank you, goodbye.",
    ),
    "questions.flac": (
        JOHN,
        "What time does the clinic open on Saturday?",
        "And what about Sunday?",
        "How long does a refill take?",
        "Do you offer video visits?",
        "Can I order a pizza?",
    ),
    "prices.flac": (
        CORI,
        "Hello.",
        "How much is a flu shot?",
        "And for children?",
        "Thank you, goodbye.",
    ),
    "phone.flac": (
        LJSPEECH,
        "How long do blood test results take?",
        "How much notice do I need to cancel an appointment?",
        "What is the Wi-Fi password?",
    ),
}


@dataclass(frozen=True)
class Query:
    said: str
    source: str | None = None
    facts: tuple[str, ...] = ()
    topic: str = ""
    """Words without which nobody could tell what was asked."""
    heard: str | None = None
    """Given only where another recogniser made the mistake."""


CONVERSATIONS = {
    "weekend": (
        Query(
            "Oh hi, what time do you guys open on Saturday?",
            "kb-hours",
            ("9 a.m.", "9 am"),
            heard="OHI WHAT TIME DO YOU GUISE OPEN ON SATURDAY",
        ),
        Query(
            "OK, and what about Sunday?", "kb-hours", ("closed",), heard="O K AND WHAT ABOUT SUNDAY"
        ),
    ),
    "refill": (
        Query(
            "How long does a refill take?",
            "kb-refills",
            ("2 business days",),
            heard="HOW LONG DOES ORIFYL TAKE",
        ),
    ),
    "results": (
        Query(
            "Um, when will my blood test results be ready?",
            "kb-lab",
            ("3 business days",),
            "results",
        ),
    ),
    "cancel": (
        Query(
            "How much notice do I have to give to cancel an appointment?",
            "kb-cancellations",
            ("24 hours",),
            "cancel",
        ),
    ),
    "video": (
        Query(
            "What do I need to have for a video visit?",
            "kb-video-visits",
            ("camera",),
            "need video",
        ),
    ),
    "weekdays": (
        Query(
            "Uh, could you tell me how late you stay open on weekdays?",
            "kb-hours",
            ("6 p.m.", "6 pm"),
            "open weekdays",
        ),
    ),
    "parking": (
        Query("Hi there, is the parking free at the clinic?", "kb-parking", ("free",), "parking"),
    ),
    "insurance": (
        Query(
            "Hi, I was just wondering whether or not you guys accept Medicare.",
            "kb-insurance",
            ("Medicare",),
            "Medicare",
        ),
    ),
    "flu": (
        Query(
            "So, uh, how much would a flu shot cost for an adult?",
            "kb-vaccines",
            ("$30",),
            "flu",
        ),
    ),
    "wifi": (Query("Could you tell me the Wi-Fi password?", topic="password"),),
    "pizza": (Query("I'd like to order a large pepperoni pizza.", topic="pizza"),),
}


def make_calls() -> None:
    for name in CALLS:
        make_call(name)


def make_call(name: str) -> None:
    voice, *lines = CALLS[name]
    parts = [np.zeros(round(_LEAD_IN_S * HEARING_RATE), np.float32)]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        room_s = _ROOM_FOR_QUESTION_S if following.startswith("Yes") else _ROOM_FOR_REPLY_S
        pause_s = room_s if following else _LAST_PAUSE_S
        parts.append(np.pad(say(line, voice), (0, round(pause_s * HEARING_RATE))))
    audio, rate = np.concatenate(parts), HEARING_RATE
    if name == "phone.flac":
        audio, rate = phone_line(audio, rate, seed=0), PHONE_RATE
    soundfile.write(FIXTURES / "calls" / name, audio, rate, "PCM_16")


def make_cases() -> None:
    cases = [
        {
            "id": name,
            "kind": "misheard",
            "turns": [_turn(query) for query in queries],
        }
        for name, queries in CONVERSATIONS.items()
    ]
    lines = "".join(f"{json.dumps(case)}\n" for case in cases)
    (FIXTURES / "cases.jsonl").write_text(lines, "utf-8")


def _turn(query: Query) -> dict[str, object]:
    turn = {"text": query.heard or _misheard(query), "said": query.said}
    if query.source is None:
        return {**turn, "expect": "refuse"}
    return {**turn, "expect": "answer", "source": [query.source], "contains": [query.facts]}


def _misheard(query: Query) -> str:
    """The first transcript from a noisy line that has a wrong word and keeps the topic."""
    for snr_db, voice in product(_NOISE_LEVELS_DB, VOICES):
        speech = np.pad(say(query.said, voice), HEARING_RATE // 4)
        noisy = phone_line(speech, HEARING_RATE, seed=0, snr_db=snr_db)
        stream = load_recogniser(_MISHEARING).stream(partials=False)
        stream.feed(soxr.resample(noisy, PHONE_RATE, HEARING_RATE))
        heard = set(words(stream.transcript().text))
        if heard - set(words(query.said)) and heard >= set(words(query.topic)):
            return stream.transcript().text
    raise SystemExit(f"No line made the recogniser mishear {query.said!r}; reword it.")


if __name__ == "__main__":
    makers = {"calls": make_calls, "cases": make_cases}
    for kind in sys.argv[1:] or makers:
        makers[kind]()

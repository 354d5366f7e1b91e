"""Asking the LLM to word one piece of evidence."""

import json
import re
from collections.abc import Callable

from voicerag.answer.checks.claim import Claim
from voicerag.answer.records import Evidence
from voicerag.answer.word.grammar import json_opening, json_text, ordered_grammar
from voicerag.answer.word.prose import Choice, prose_choices, trimmed
from voicerag.answer.word.row_wordings import row_choices
from voicerag.budget import Budget
from voicerag.inference.interfaces import LanguageModel, Message

INSTRUCTION = "Answer in a full sentence. Keep every fact and condition."
EXAMPLES = (
    (
        "When does the gallery close on Tuesday?",
        "East Gallery, weekdays: opens 7 a.m., closes 4 p.m.",
        "East Gallery closes at 4 p.m. on Tuesday.",
    ),
    (
        "Do you repair bicycles?",
        "We repair bicycles. Riders must book.",
        "We repair bicycles. Riders have to book.",
    ),
    (
        "How much is a large parcel?",
        "Large parcel: price $7 per kilo.",
        "A large parcel costs $7 per kilo.",
    ),
    (
        "How long can I keep a canoe?",
        "Hire varies. Rafts and canoes: 2 hours.",
        "You can keep a canoe for 2 hours.",
    ),
)
# The same for every turn, so the model reads it once.
_PREFIX = (
    Message("system", INSTRUCTION),
    *(
        message
        for question, evidence, answer in EXAMPLES
        for message in (
            Message("user", question),
            Message("assistant", f'{json_opening("guide", evidence)}{answer}"}}'),
        )
    ),
)
_LEAD_IN = re.compile(r"\b(?:we|you|following|is|are)\b[^.:]*:", re.I)


def reads_poorly(claim: Claim, evidence: Evidence) -> bool:
    """A table row that can be made a sentence, or more facts than were asked for."""
    return bool(_row_choices(claim, evidence)) or trimmed(claim) != claim.evidence


def _row_choices(claim: Claim, evidence: Evidence) -> list[Choice] | None:
    lacks_a_verb = evidence.is_row and not _LEAD_IN.search(evidence.text)
    return row_choices(claim) if lacks_a_verb else None


def _split_off_ending(last: Choice) -> tuple[Choice, str]:
    """The words that every wording ends in: with no choice left, the model need not write them."""
    split = [re.fullmatch(r"(\s*\S+)(.*)", form) for form in last]
    endings = {parts[2] if parts else "" for parts in split}
    ending = endings.pop() if len(endings) == 1 else ""
    return tuple(form.removesuffix(ending) for form in last), ending


def phrase(
    llm: LanguageModel,
    claim: Claim,
    evidence: Evidence,
    should_stop: Callable[[], bool],
    fault: str | None = None,
    budget: Budget | None = None,
) -> str | None:
    """A draft, or None if the model was stopped or ran on. A retry names the last `fault`."""
    request = json_text(claim.question)
    if fault:
        request += f"\nYour last answer was wrong: {fault}. Fix that."
    # The evidence stands only in the forced opening: once is enough, and it costs half the time.
    opening = json_opening(evidence.source, evidence.text)
    choices = _row_choices(claim, evidence) or prose_choices(claim)
    if choices in ([], [(evidence.text,)]):
        return evidence.text  # The grammar would allow nothing else.
    stubs, ending = _split_off_ending(choices[-1])
    grammar = ordered_grammar(opening, [*choices[:-1], stubs])
    output = llm.complete(
        [*_PREFIX, Message("user", request)],
        grammar,
        max_tokens=max_tokens_for(evidence.text),
        should_stop=should_stop,
        opening=opening,
        budget=budget,
    )
    if output and output.removesuffix('"}').endswith(tuple(map(json_text, stubs))):
        output = f'{output[:-2]}{json_text(ending)}"}}'
    return None if output is None else answer_in(output)


def max_tokens_for(evidence: str) -> int:
    """Room to say the whole evidence; a digit is a token of its own."""
    return 16 + len(evidence) // 3


def answer_in(output: str) -> str:
    answer = str(json.loads(output)["answer"])
    return answer if answer.endswith(("?", "!")) else f"{answer.rstrip('.')}."


def read_examples(llm: LanguageModel) -> None:
    """Fill the model's cache with the prefix, so that the first caller does not wait for it."""
    messages = [*_PREFIX, Message("user", "Hello")]
    llm.complete(messages, 'root ::= "{"', max_tokens=0, should_stop=lambda: False)

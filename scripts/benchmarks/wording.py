"""What generation, the retry and the order of the JSON's fields earn on labelled conversations.

python -m scripts.benchmarks.wording DATA_FOLDER [--set library] [--limit N]
"""

import argparse
import json
import random
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.suite import judge_checks, passed, rule_checks
from voicerag.answer.records import Evidence
from voicerag.answer.word.grammar import json_text
from voicerag.answer.word.phrase import (
    EXAMPLES,
    INSTRUCTION,
    answer_in,
    grammar_for,
    max_tokens_for,
    phrase,
    reads_poorly,
    verdict_to_add,
)
from voicerag.answer.word.wording import Wording
from voicerag.budget import Budget
from voicerag.dialog.questions import Memory, Questions, Surroundings
from voicerag.evaluation.cases import LabelledTurn, read_case_files
from voicerag.inference.interfaces import LanguageModel, Message
from voicerag.knowledge.folder import read_folder
from voicerag.knowledge.index import build_index
from voicerag.settings import Settings
from voicerag.settings.reply import ReplySettings
from voicerag.text.words import words


@dataclass(frozen=True)
class Answered:
    label: LabelledTurn
    evidence: Evidence
    claim: Claim

    def is_right(self, reply: str) -> bool:
        return self.label.fault(self.evidence.source, reply) is None


def collect(folder: Path, world: Surroundings) -> tuple[list[Answered], list[LabelledTurn]]:
    """The turns that selection answers, and all the turns."""
    answered, labels = [], []
    for file in read_case_files([folder]):
        index = build_index(read_folder(file.kb or folder).documents, world.embedder, None)
        questions = Questions(Settings(reply=ReplySettings(mode="read")), index, world)
        facts = {fact.text: fact for fact in index.facts}
        for case in file.cases:
            memory = Memory()
            for label in case.turns:
                turn, memory = questions.answer(label.text, memory, Budget())
                labels.append(label)
                if turn.evidence and turn.source:
                    evidence = Evidence(turn.evidence, turn.source)
                    if fact := facts.get(turn.evidence):
                        headings = fact.passage.headings
                        evidence = replace(evidence, headings=headings, is_row=fact.is_row)
                    claim = Claim(turn.query, evidence.text, "", evidence.headings)
                    answered.append(Answered(label, evidence, claim))
    return answered, labels


def report_modes(answered: list[Answered], labels: list[LabelledTurn], world: Surroundings) -> None:
    wording = Wording(ReplySettings(mode="generate"), world.judge, world.llm)
    worded = [wording.word(turn.claim.question, turn.evidence, Budget()) for turn in answered]
    chosen = {
        "read": [False] * len(answered),
        "auto": [reads_poorly(turn.claim, turn.evidence) for turn in answered],
        "generate": [True] * len(answered),
    }
    answerable = sum(label.expect == "answer" for label in labels)
    for mode, uses_llm in chosen.items():
        rows = list(zip(answered, worded, uses_llm, strict=True))
        replies = [result.reply if used else turn.evidence.text for turn, result, used in rows]
        right = sum(map(Answered.is_right, answered, replies))
        wrong = len(answered) - right
        methods = Counter(result.method if used else "extracted" for _, result, used in rows)
        print(
            f"{mode:<9} right {right / answerable:.1%}, wrong {wrong / len(labels):.1%}, "
            f"median {statistics.median(len(reply.split()) for reply in replies):.0f} words, "
            f"LLM asked for {sum(uses_llm)} of {len(answered)}, {dict(methods)}"
        )
    drafts = [draft for result in worded for draft in result.drafts]
    failures = Counter(check.name for draft in drafts for check in draft.checks if not check.passed)
    retries = [result.method == "retried" for result in worded if len(result.drafts) > 1]
    print(
        f"Drafts stopped by: {dict(failures)}. Retries adopted: {sum(retries)} of {len(retries)}."
    )


def answer_first(llm: LanguageModel, turn: Answered) -> str | None:
    """The same examples and grammar, with the evidence in the request and cited afterwards."""
    messages = [Message("system", INSTRUCTION)]
    for question, evidence, answer in EXAMPLES:
        output = json.dumps({"answer": answer, "source": "guide"})
        messages += [Message("user", f"{evidence}\n{question}"), Message("assistant", output)]
    messages.append(Message("user", f"{turn.evidence.text}\n{turn.claim.question}"))
    opening = '{"answer": "' + {True: "Yes,", False: "No,", None: ""}[verdict_to_add(turn.claim)]
    closing = f'", "source": "{json_text(turn.evidence.source)}"}}'
    written = llm.complete(
        messages,
        grammar_for(turn.claim, turn.evidence, opening, closing),
        max_tokens=max_tokens_for(turn.evidence.text) + len(closing),
        should_stop=lambda: False,
        opening=opening,
    )
    return written and answer_in(written)


def report_orders(turns: list[Answered], world: Surroundings) -> None:
    llm = world.llm()

    def evidence_first() -> list[str | None]:
        return [phrase(llm, turn.claim, turn.evidence, lambda: False) for turn in turns]

    first = evidence_first()
    orders = {"evidence first": first, "answer first": [answer_first(llm, turn) for turn in turns]}
    for order, texts in orders.items():
        drafts = [(turn, text) for turn, text in zip(turns, texts, strict=True) if text]
        kept = 0
        for turn, text in drafts:
            claim = replace(turn.claim, answer=text)
            is_new = words(text) != words(claim.evidence)
            kept += (
                is_new and passed(rule_checks(claim)) and passed(judge_checks(claim, world.judge))
            )
        right = sum(turn.is_right(text) for turn, text in drafts)
        print(f"{order}: of {len(turns)} first drafts {right} right unchecked, {kept} kept")
    differing = sum(one != other for one, other in zip(first, evidence_first(), strict=True))
    print(f"Repeated generations that differ: {differing} of {len(turns)}.")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="library")
    parser.add_argument("--limit", type=int, default=20, help="turns in the comparison of orders")
    options = parser.parse_args(argv)
    world = Surroundings.real(Settings())
    answered, labels = collect(options.data / options.set, world)
    report_modes(answered, labels, world)
    poorly_read = [turn for turn in answered if reads_poorly(turn.claim, turn.evidence)]
    report_orders(random.Random(0).sample(poorly_read, min(options.limit, len(poorly_read))), world)


if __name__ == "__main__":
    main()

"""An answer, with the question and evidence that it is checked against."""

import re
from dataclasses import dataclass
from functools import cached_property

from voicerag.answer.checks.clauses import Clause, clauses_of
from voicerag.answer.checks.terms import Edge, edge_of, topic_stems
from voicerag.text.days import days_in
from voicerag.text.sentences import split_sentences

# "Yes" or "no" as an answer, unlike the "no" of "No referral is needed".
_VERDICT = re.compile(r"\s*(?:(yes)\b[,.!]?|no\s*(?:[,.!]|$))\s*", re.I)
_ASKS_A_TIME = re.compile(r"\b(?:when|what time|how (?:late|early))\b", re.I)


def split_verdict(text: str) -> tuple[bool | None, str]:
    """A leading yes (True) or no (False), and the rest."""
    match = _VERDICT.match(text)
    return (bool(match[1]), text[match.end() :]) if match else (None, text)


@dataclass(frozen=True)
class Claim:
    question: str
    evidence: str
    answer: str

    @cached_property
    def verdict(self) -> bool | None:
        return split_verdict(self.answer)[0]

    @cached_property
    def statement(self) -> str:
        """What the answer asserts: not its yes or no, nor a closing question."""
        text = re.sub(r"(?<=\d:) (?=\d\d\b)", "", split_verdict(self.answer)[1])
        sentences = split_sentences(text)
        if len(sentences) > 1 and sentences[-1].endswith("?"):
            sentences.pop()
        return " ".join(sentences)

    @cached_property
    def said(self) -> tuple[Clause, ...]:
        return clauses_of(self.statement)

    @cached_property
    def facts(self) -> tuple[Clause, ...]:
        return clauses_of(split_verdict(self.evidence)[1])

    @cached_property
    def asked_days(self) -> frozenset[int]:
        return days_in(self.question)

    @cached_property
    def asked_stems(self) -> frozenset[str]:
        return topic_stems(self.question)

    @cached_property
    def asked_edge(self) -> Edge | None:
        if not _ASKS_A_TIME.search(self.question):
            return None
        if re.search(r"\b(?:how late|until|till)\b", self.question, re.I):
            return "closing"
        if re.search(r"\bhow early\b", self.question, re.I):
            return "opening"
        # "When are you open?" wants both ends, and so does "When do you open and close?".
        if re.search(r"\b(?:is|are)\b.*\bopen\b|\band\b", self.question, re.I):
            return None
        return edge_of(self.question)

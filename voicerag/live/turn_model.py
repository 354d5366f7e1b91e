"""Whether a question is whole, by how likely a small LLM finds it to end there.

The recogniser cannot say: it puts a question mark after "Do you accept" too.
"""

from voicerag.budget import Budget
from voicerag.inference.interfaces import LanguageModel

_CONTEXT = "Questions that callers ask:\n\nQ: Where can I leave my coat?\nQ: Do you deliver?\nQ:"
# Each word costs time, and only the last few decide.
_MOST_WORDS = 12


def chance_of_end(heard: str, llm: LanguageModel, budget: Budget | None = None) -> float:
    question = " ".join(heard.split()[-_MOST_WORDS:]).rstrip("?.!")
    following = llm.next_tokens(_CONTEXT, f" {question[:1].upper()}{question[1:]}", budget)
    return sum(chance for token, chance in following.items() if token.startswith(("?", ".")))


def warm_up(llm: LanguageModel) -> None:
    chance_of_end("Ready", llm)

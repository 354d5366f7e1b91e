"""From the cleaned turn to the questions that are searched for."""

from dataclasses import dataclass, replace
from datetime import date

from voicerag.answer.records import Evidence
from voicerag.answer.select.question import Question
from voicerag.index.index import Index
from voicerag.inference.interfaces import Embedder
from voicerag.query.choices import chosen
from voicerag.query.followups import Context, resolve
from voicerag.query.idioms import spell_out_idioms
from voicerag.query.relative_days import name_the_day, possible_days
from voicerag.query.two_questions import split_questions
from voicerag.query.vocabulary import Vocabulary
from voicerag.settings import Settings

# What the search weighs beside the rewritten question, which has weight 1.
_OWN_WORDS_WEIGHT = 0.5


@dataclass(frozen=True)
class Rewritten:
    """`asked` has each question as the caller meant it, before it was fitted to the documents."""

    questions: tuple[Question, ...]
    asked: tuple[str, ...]
    context: Context
    is_choice: bool = False


class Rewriter:
    def __init__(self, settings: Settings, index: Index, embedder: Embedder) -> None:
        self._settings, self._places = settings, index.places
        self._vocabulary = Vocabulary(index.words, index.names, embedder.knows)

    def rewrite(
        self,
        query: str,
        context: Context,
        today: date,
        options: tuple[str, ...] = (),
        last_answer: Evidence | None = None,
    ) -> Rewritten:
        """`options` are those of a question back. A second question may lean on the first."""
        if options and (choice := chosen(self._vocabulary.recover(query), options)):
            whole, before = f"{context.query.rstrip('.?! ')} at {choice}?", context.turns[:-1]
            question = replace(self._question(whole, whole, today), earlier=before)
            return Rewritten((question,), (whole,), Context(before).then(whole), is_choice=True)
        questions, asked = [], []
        for said in split_questions(query):
            recovered = self._vocabulary.recover(spell_out_idioms(said, self._settings.name))
            whole = resolve(recovered, context.query, self._places)
            question = self._question(whole, said, today)
            questions.append(replace(question, earlier=context.turns, last_answer=last_answer))
            asked.append(said if whole == recovered else whole)
            context = context.then(whole)
        return Rewritten(tuple(questions), tuple(asked), context)

    def _question(self, query: str, said: str, today: date) -> Question:
        text, day = name_the_day(query, today, self._places.country)
        question = Question.of(text, self._places, day, {said: _OWN_WORDS_WEIGHT})
        possible = possible_days(query, today, self._places.country)
        return replace(question, possible_days=possible, today=today)

"""What the judge is shown of a passage and of the call."""

from voicerag.answer.select.contenders import Contender
from voicerag.answer.select.question import Question
from voicerag.answer.select.scope import with_day_named
from voicerag.index.speakable import closed
from voicerag.inference.interfaces import ReadingPrompt

# From this chance on, a turn is taken to lean on the call.
LEANS = 0.4
_HEADINGS_SHOWN = 2
_LONGEST_HEADING_WORDS = 16
# Each word costs the caller time.
_MOST_EARLIER_WORDS = 32


def prompt_for(question: Question, contender: Contender) -> ReadingPrompt:
    """If the question leans on the call, the earlier turns are shown as its topic."""
    passage, shown = contender.hit.passage, contender.shown
    leans = contender.signals["leaning"] >= LEANS
    sentences = [passage.section[position] for position in shown]
    texts = [each.text if each.role == "lead_in" else closed(each.text) for each in sentences]
    headings = (
        " ".join(heading.split()[:_LONGEST_HEADING_WORDS]).rstrip(".:")
        for heading in passage.headings[-_HEADINGS_SHOWN:]
    )
    trail = ". ".join(heading for heading in headings if not texts[0].startswith(heading))
    # Shown as questions, they would be what the judge tries to answer.
    earlier = " ".join(question.earlier).replace("?", ".").split()[-_MOST_EARLIER_WORDS:]
    topic = f"Topic: {' '.join(earlier)} Text: " if leans and earlier else ""
    asked = question.text.rstrip(".?! ")
    return ReadingPrompt(
        f"{topic}{trail}:",
        tuple(with_day_named(text, question.scope) for text in texts),
        f"{asked}?",
    )

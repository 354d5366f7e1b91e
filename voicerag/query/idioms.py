"""Set phrases that give retrieval nothing to go by, or lead it astray."""

import re

from voicerag.text.words import content_words

_I = re.IGNORECASE
_TELL_ME = re.compile(
    r"^(?:please )?(?:(?:can|could|would) you )?(?:give|tell) me (?=your [\w -]+\W*$)"
    r"|^(?:can|could|may) I (?:get|have) (?=your [\w -]+\W*$)",
    _I,
)


def spell_out_idioms(text: str, organisation: str) -> str:
    """ "Where are you?" asks for the address, and "at the clinic" adds nothing to a question.

    The organisation's name goes in only for its address, since the judge cannot tell who "you"
    are. In other questions it would pull anything toward the documents.
    """
    own = "(?!)"
    if words := organisation.split():
        own = rf"(?:(?:the |your )?{re.escape(organisation)}|(?:the|your) {re.escape(words[-1])})"
    where = (
        rf"where (?:exactly )?(?:(?:are you(?: guys)?|is {own})(?: located| based)?|can I find you)"
    )
    text = _TELL_ME.sub("What is ", text)
    if re.fullmatch(rf"(?:{where}|what(?:'s| is) your (?:street )?address)\W*", text, _I):
        return (
            f"What is the address of {organisation}?" if organisation else "What is your address?"
        )
    without = re.sub(rf" (?:at|in|near|to) {own}(?=\W*$)", "", text, flags=_I)
    return without if len(content_words(without)) > 1 else text

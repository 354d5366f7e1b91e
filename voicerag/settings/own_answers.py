"""What the operator says in their own words, ahead of the documents."""

from datetime import date
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from voicerag.settings.section import ONE_OR_SEVERAL, Section

Detail = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]
Wording = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"\w", max_length=500)]
Reply = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]


class AboutSettings(Section):
    address: Detail = ""
    phone: Detail = ""
    email: Detail = ""
    website: Detail = ""
    hours: Detail = ""


class PinnedAnswer(Section):
    """`source` is the page that the reply was copied from.

    `despite` holds sentences of the site that the operator knows to say otherwise.
    """

    questions: Annotated[tuple[Wording, ...], ONE_OR_SEVERAL] = Field(min_length=1)
    reply: Reply = ""
    refuse: bool = False
    until: date | None = None
    source: str = ""
    despite: Annotated[tuple[str, ...], ONE_OR_SEVERAL] = ()

    def holds_on(self, day: date) -> bool:
        return self.until is None or day <= self.until

    @model_validator(mode="after")
    def _replies_or_refuses(self) -> Self:
        if self.refuse == any(map(str.isalnum, self.reply)):
            raise ValueError("give a reply in words or refuse = true, and not both")
        return self

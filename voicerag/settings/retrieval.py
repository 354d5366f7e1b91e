"""Finding and selecting the evidence."""

from pydantic import Field

from voicerag.settings.section import Section


class RetrievalSettings(Section):
    min_similarity: float = Field(default=0.2, ge=-1, le=1)
    min_confidence: float = Field(default=0.55, ge=0, le=1)
    min_offer_confidence: float = Field(default=0.25, ge=0, le=1)
    # The scores that `calibrate` chose `min_confidence` for; nothing but `check` reads it.
    calibrated_for: str = ""
    hybrid: bool = True

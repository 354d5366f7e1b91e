"""What a pipeline tells whoever is watching."""

from voicerag.turn import Turn


class Observer:
    """Override what you need. Calls come from the thread that listens, so return quickly."""

    def level(self, rms: float) -> None:
        """The loudness of the latest input, many times a second."""

    def partial(self, text: str) -> None:
        """What the caller has said so far; empty when that is over. Computed only if overridden."""

    def turn(self, turn: Turn) -> None:
        """A finished turn: once, after its reply was played or interrupted."""

    def conversation_ended(self) -> None:
        """The caller said goodbye, and the reply to that is over."""

    def failed(self, error: Exception) -> None:
        """A stage raised. It has been logged, and the pipeline goes on."""

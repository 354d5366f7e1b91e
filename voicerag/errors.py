"""The one error that users are meant to see."""


class VoiceragError(Exception):
    """A mistake the user can fix; the message names the cause and the fix."""

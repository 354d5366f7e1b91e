"""Synthetic calls from fixtures/ that several tests play."""

from voicerag.bundled import SAMPLE_CALL

# Five questions to the sample clinic, of which the first asks when it opens on Saturday.
QUESTIONS = SAMPLE_CALL.with_name("questions.flac")

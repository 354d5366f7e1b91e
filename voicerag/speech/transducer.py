"""Beam search over Parakeet's token-and-duration transducer."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from voicerag.inference.runtimes import onnx_session
from voicerag.speech.log_mel import Features
from voicerag.speech.transcript import Bias

_BEAM = 6
# A token, or a whole hypothesis, that trails the best by this log-probability is dropped.
_FURTHEST_BEHIND = 8
_MOST_TOKENS_A_FRAME = 4
_NOT_SPOKEN = re.compile(r"[^\w' ]")


@dataclass(frozen=True)
class Hypothesis:
    """`state` is the decoder's before it read `token`, and `frame` is the next to be scored."""

    token: int
    state: Features
    frame: int = 0
    tokens_at_frame: int = 0
    worded_until: int = 0
    """The frame after its last word."""
    text: str = ""
    spoken: str = ""
    """The text in lower case and without punctuation."""
    acoustic: float = 0
    bias: float = 0

    @property
    def score(self) -> float:
        return self.acoustic + self.bias


class Transducer:
    def __init__(self, folder: Path) -> None:
        self._session = onnx_session(folder / "decoder.onnx", threads=1)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        config = json.loads((folder / "config.json").read_bytes())
        self._blank: int = config["blank_token_id"]
        self._durations: list[int] = config["durations"]
        pieces = (tokenizer.id_to_token(token) or "<unk>" for token in range(self._blank))
        self._pieces = [*("" if each[0] == "<" else each.replace("▁", " ") for each in pieces), ""]
        # Tokens that sound alike, such as "Can" and "can", or a comma and none, are one choice.
        sounds = [_NOT_SPOKEN.sub("", piece.lower().replace("-", " ")) for piece in self._pieces]
        self._sounds, self._sound_of = np.unique(sounds, return_inverse=True)
        states = self._session.get_inputs()[1].shape[1]
        self.start = Hypothesis(self._blank, np.zeros(states, np.float32))

    def search(self, beam: Sequence[Hypothesis], frames: Features, bias: Bias) -> list[Hypothesis]:
        """Carries each hypothesis on to the end of the frames; the likeliest comes first."""
        while (earliest := min(each.frame for each in beam)) < len(frames):
            going = [each for each in beam if each.frame == earliest]
            feeds = {
                "tokens": np.array([each.token for each in going], np.int64),
                "states": np.stack([each.state for each in going]),
                "frames": frames[[earliest] * len(going)],
            }
            grown = [each for each in beam if each.frame > earliest]
            for last, logits, state in zip(going, *self._session.run(None, feeds), strict=True):
                grown += self._continuations(last, logits, state, bias)
            beam = _likeliest(grown)
        return list(beam)

    def _continuations(
        self, last: Hypothesis, logits: Features, state: Features, bias: Bias
    ) -> Iterator[Hypothesis]:
        by_token, by_duration = np.split(logits, [len(self._pieces)])
        duration = self._durations[int(by_duration.argmax())]
        chances = np.exp(by_token - by_token.max())
        by_sound = np.bincount(self._sound_of, chances / chances.sum())
        likely = np.flatnonzero(by_sound > by_sound.max() * np.exp(-_FURTHEST_BEHIND))
        for sound in likely[np.argsort(-by_sound[likely])][:_BEAM]:
            token = int(np.where(self._sound_of == sound, chances, 0).argmax())
            acoustic = last.acoustic + float(np.log(by_sound[sound]))
            if token == self._blank:
                frame = last.frame + max(duration, 1)
                yield replace(last, frame=frame, tokens_at_frame=0, acoustic=acoustic)
                continue
            step = max(duration, last.tokens_at_frame + 1 >= _MOST_TOKENS_A_FRAME)
            spoken = last.spoken + str(self._sounds[sound])
            yield Hypothesis(
                token,
                state,
                frame=last.frame + step,
                tokens_at_frame=0 if step else last.tokens_at_frame + 1,
                worded_until=last.frame + step if spoken != last.spoken else last.worded_until,
                text=last.text + self._pieces[token],
                spoken=spoken,
                acoustic=acoustic,
                bias=bias(spoken),
            )


def _likeliest(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    """Those with the same words at the same frame become one."""
    merged: dict[tuple[str, int], Hypothesis] = {}
    for each in sorted(hypotheses, key=lambda each: -each.score):
        first = merged.setdefault(key := (each.spoken, each.frame), each)
        if first is not each:
            merged[key] = replace(
                first, acoustic=float(np.logaddexp(first.acoustic, each.acoustic))
            )
    beam = sorted(merged.values(), key=lambda each: -each.score)[:_BEAM]
    return [each for each in beam if each.score >= beam[0].score - _FURTHEST_BEHIND]

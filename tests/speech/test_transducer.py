import json
import math
from types import SimpleNamespace

import numpy as np
import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from voicerag.speech import transducer
from voicerag.speech.transcript import no_bias

PIECES = ["<unk>", "▁the", "▁The", "▁a", "▁kill", "▁kiln", "▁ki", "ln", "?"]
BLANK = ""
DURATIONS = [0, 1, 2]


class Session:
    """A frame holds its own logits. The state counts the tokens that were read."""

    def get_inputs(self):
        return [None, SimpleNamespace(shape=[None, 1])]

    def run(self, names, feeds):
        return feeds["frames"], feeds["states"] + 1


def frame(chances, duration=1):
    by_token = [chances.get(piece, 1e-9) for piece in (*PIECES, BLANK)]
    return [*np.log(by_token), *(each == duration for each in DURATIONS)]


@pytest.fixture
def search(tmp_path, monkeypatch):
    vocabulary = {piece: token for token, piece in enumerate(PIECES)}
    Tokenizer(WordLevel(vocabulary, "<unk>")).save(str(tmp_path / "tokenizer.json"))
    config = {"blank_token_id": len(PIECES), "durations": DURATIONS}
    (tmp_path / "config.json").write_text(json.dumps(config))
    monkeypatch.setattr(transducer, "onnx_session", lambda path, threads: Session())
    decoder = transducer.Transducer(tmp_path)
    return lambda *frames, bias=no_bias, beam=(decoder.start,): decoder.search(
        beam, np.array(frames), bias
    )


def chances(beam):
    return [(each.text, round(math.exp(each.acoustic), 3)) for each in beam]


def test_guesses_come_likeliest_first_without_the_hopeless(search):
    beam = search(frame({"▁the": 1}), frame({"▁kiln": 0.3, "▁kill": 0.7, "▁a": 1e-5}))
    assert chances(beam) == [(" the kill", 0.7), (" the kiln", 0.3)]


def test_case_and_punctuation_do_not_split_a_words_chance(search):
    beam = search(frame({"▁The": 0.35, "▁the": 0.25, "▁a": 0.4}), frame({"?": 0.6, BLANK: 0.4}))
    assert chances(beam) == [(" The?", 0.6), (" a?", 0.4)]
    assert beam[0].spoken == " the"


def test_two_ways_to_the_same_words_add_up(search):
    beam = search(frame({"▁a": 0.5, BLANK: 0.5}), frame({"▁a": 0.4, BLANK: 0.6}))
    assert chances(beam) == [(" a", 0.5), ("", 0.3), (" a a", 0.2)]


@pytest.mark.parametrize(("chance", "best"), [(0.3, " kiln"), (0.01, " kill")])
def test_the_bias_settles_a_doubt_but_not_a_clear_word(search, chance, best):
    unclear = frame({"▁kill": 1 - chance, "▁kiln": chance})
    assert search(unclear, bias=lambda spoken: 2 * spoken.count("kiln"))[0].text == best


def test_a_duration_skips_frames(search):
    beam = search(frame({"▁ki": 1}, duration=2), frame({"▁a": 1}), frame({"ln": 1}))
    assert chances(beam) == [(" kiln", 1)]


def test_a_blank_leaves_the_decoder_where_it_was_and_a_special_token_is_not_written(search):
    [best] = search(frame({"▁a": 1}), frame({BLANK: 1}), frame({"<unk>": 1}), frame({BLANK: 1}))
    assert (best.text, best.state.tolist()) == (" a", [2])


@pytest.mark.parametrize(("piece", "text"), [(BLANK, ""), ("▁a", " a" * 4)])
def test_a_model_that_never_moves_on_is_moved_on(search, piece, text):
    assert [each.text for each in search(frame({piece: 1}, duration=0))] == [text]


def test_going_on_from_a_beam_equals_one_search(search):
    random = np.random.default_rng(0)
    frames = random.normal(0, 2, (12, len(frame({}))))
    whole = search(*frames)
    assert len(whole) > 1
    for cut in range(1, len(frames)):
        resumed = search(*frames, beam=search(*frames[:cut]))
        assert [(h.text, h.score) for h in resumed] == [(h.text, h.score) for h in whole]

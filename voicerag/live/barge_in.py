"""Whether a sound is the caller taking the turn, or an echo, a murmur or noise."""

from voicerag.live.endpointing import is_hesitation
from voicerag.live.replies import Replies
from voicerag.live.self_echo import is_self_echo
from voicerag.live.turn_detector import TurnDetector
from voicerag.live.utterance import Utterance
from voicerag.turn import Turn
from voicerag.understanding.smalltalk import is_backchannel

_BARGE_IN_SPEECH_S = 0.12
# Past these a reply would stutter more than it would listen.
_MAX_ECHO_PAUSES = 2
_MAX_FALSE_BARGE_INS = 3
# People answer a question a moment before its last word is out.
_EARLY_ANSWER_S = 0.8
# About the longest "mm-hm".
_MURMUR_S = 0.8
# Noise can make the detector sure for a frame or two, but not for the length of a word.
_WORD_S = 0.2


class BargeIn:
    """It counts each reply's echoes and false barge-ins, and after a few stops pausing for them."""

    def __init__(self, turns: TurnDetector, replies: Replies) -> None:
        self._turns, self._replies = turns, replies
        self._player, self._mode = replies.player, replies.mode

    def should_pause(self) -> bool:
        reply = self._player.current
        if reply is None or reply.echoes >= _MAX_ECHO_PAUSES or self._turns.runs_on:
            return False
        if self._turns.speech_s >= _BARGE_IN_SPEECH_S:
            return True
        if not self._turns.suspects_speech or not (reply.position or self._player.paused):
            return False
        if not self._player.paused:
            reply.false_barge_ins += 1
        return reply.false_barge_ins <= _MAX_FALSE_BARGE_INS

    def is_turn(self, heard: str, utterance: Utterance) -> bool:
        if is_hesitation(heard):
            return False
        latest, reply = self._player.latest, self._player.current
        if (
            self._mode.room
            and latest
            and utterance.began_over_reply
            and is_self_echo(heard, latest.texts, outlasted_reply=utterance.outlasted_reply)
        ):
            latest.echoes += 1
            return False
        if reply is None:
            return True
        if self._turns.speech_s < _BARGE_IN_SPEECH_S:
            return False
        dialog = self._replies.dialog
        answers_early = dialog.expects_answer and reply.ends_within(_EARLY_ANSWER_S)
        return answers_early or dialog.asks_again or not is_backchannel(heard)

    def may_be_echo(self, utterance: Utterance) -> bool:
        """Whether it lasted only as long as an echo of the reply would have."""
        return self._mode.room and utterance.began_over_reply and not utterance.outlasted_reply

    def stopped_with_reply(self, utterance: Utterance) -> bool:
        return self._player.current is not None and self.may_be_echo(utterance)

    def was_speech(self, utterance: Utterance) -> bool:
        """Whether it was surely the caller's, and would leave them waiting if it were ignored."""
        if self._replies.engine.settings.models.detector == "webrtc":
            return False  # That one is sure of any loud sound.
        reply = self._player.current
        is_left_waiting = reply is None or reply.ends_within(_EARLY_ANSWER_S)
        is_callers = self._turns.sure_s >= _WORD_S and not self.may_be_echo(utterance)
        return is_callers and is_left_waiting

    def was_murmured(self, turn: Turn) -> bool:
        """Whether a brief sound in the middle of a reply was heard as words that get a refusal."""
        reply = self._player.current
        is_amid_reply = self._mode.realtime and reply is not None and reply.played_samples > 0
        return is_amid_reply and turn.is_miss and self._turns.speech_s <= _MURMUR_S

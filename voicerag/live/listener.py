"""Endpointing, from frames to turns. It runs on one thread and never waits."""

from collections import deque
from concurrent.futures import wait
from dataclasses import replace
from functools import partial

from voicerag.audio.resampling import loudness
from voicerag.dialog.conversation import Prepared
from voicerag.dialog.lines import NOT_CAUGHT, SAY_IT_AGAIN
from voicerag.inference.interfaces import LanguageModel
from voicerag.live.anticipation import Anticipation
from voicerag.live.background_talk import BackgroundTalk
from voicerag.live.barge_in import BargeIn
from voicerag.live.continuation import Resumable, can_resume, continued, longest_pause_s
from voicerag.live.endpointing import is_question, revised_wait_s, wait_s
from voicerag.live.events import PartialTranscript
from voicerag.live.options import Hooks
from voicerag.live.replies import Replies
from voicerag.live.self_echo import is_fragment
from voicerag.live.speculative_reply import SpeculativeReply
from voicerag.live.turn_detector import Transition, TurnDetector
from voicerag.live.utterance import Frame, Utterance
from voicerag.live.workers import Worker
from voicerag.settings.turns import TurnSettings
from voicerag.speech.recognition import Recogniser
from voicerag.speech.transcript import Transcript
from voicerag.turn import NOT_UNDERSTOOD, Turn

_PRE_ROLL_FRAMES = 12
_SPECULATE_AFTER_S = 0.06
_LONGEST_HUSH_S = 0.25
_UNHEARD = Turn(
    heard="",
    query="",
    outcome="clarify",
    reply=f"{NOT_CAUGHT} {SAY_IT_AGAIN}",
    reason=NOT_UNDERSTOOD,
)


class Listener:
    def __init__(
        self,
        settings: TurnSettings,
        recogniser: Recogniser,
        turn_model: LanguageModel | None,
        replies: Replies,
        worker: Worker,
        anticipation: Anticipation,
        hooks: Hooks,
    ) -> None:
        self._settings = settings
        self._recogniser = recogniser
        self._turn_model = turn_model
        self._replies = replies
        self._player = replies.player
        self._worker = worker
        self._anticipation = anticipation
        self._background = BackgroundTalk()
        self._hooks = hooks
        self._mode = mode = replies.mode
        # When nobody is waiting, work that may be thrown away only slows the run.
        pause_s = _SPECULATE_AFTER_S if mode.realtime else settings.short_wait_ms / 1000
        self._turns = TurnDetector(threshold=settings.speech_threshold, pause_s=pause_s)
        self._barge_in = BargeIn(self._turns, replies)
        self._pre_roll: deque[Frame] = deque(maxlen=_PRE_ROLL_FRAMES)
        self._utterance: Utterance | None = None
        self._speculative: SpeculativeReply | None = None
        self._resumable: Resumable | None = None
        self._shown = ""
        self._is_held = self._is_released = False

    @property
    def listening(self) -> bool:
        """Whether an utterance is open."""
        return self._utterance is not None

    @property
    def thinking(self) -> bool:
        """Whether the caller has finished, and waits for the reply."""
        work = self._speculative
        return work is not None and work.is_due and work.is_turn

    def hold(self) -> None:
        """Push to talk: no pause ends the turn until `release`."""
        self._is_held, self._is_released = True, False

    def release(self) -> None:
        self._is_held, self._is_released = False, self.listening

    def feed(self, frame: Frame, probability: float) -> None:
        background, is_speech = self._background, probability >= self._settings.speech_threshold
        was_known = background.is_known
        # In a room, a reply's echo drowns the background, which has not gone for all that.
        if is_speech or not (was_known and self._mode.room and frame.over_reply):
            background.learn(loudness(frame.samples), frame.duration_s, is_speech=is_speech)
        if background.is_known and not (was_known or self._is_held) and self._utterance:
            # Some of the open utterance was not the caller's, so it is followed afresh.
            heard = self._utterance.frames
            self.end_utterance()
            for earlier, voiced in heard:
                self._follow(earlier, float(voiced))
        self._follow(frame, probability)

    def _follow(self, frame: Frame, probability: float) -> None:
        if self._background.hides(loudness(frame.samples), frame.duration_s) and not self._is_held:
            frame, probability = replace(frame, stands_out=False, is_background=True), 0.0
        event = self._turns.feed(frame.duration_s, probability, stands_out=frame.stands_out)
        if event is Transition.STARTED:
            dialog = self._replies.dialog
            prompt, bias = dialog.recognition_prompt, dialog.recognition_bias
            stream = self._recogniser.stream(partials=self._mode.realtime, prompt=prompt, bias=bias)
            self._utterance = Utterance(stream, self._pre_roll, frame, self._replies.played_text)
            self._pre_roll.clear()
            if self._resumable and frame.ended_at_s > self._resumable.until_s:
                self._resumable = None
        self._player.paused = self._barge_in.should_pause()
        if self._utterance is None or not self._turns.voiced:
            self._pre_roll.append(frame)
        else:
            self._pre_roll.clear()
        if self._utterance is None:
            return
        if not self._turns.capped or event:
            self._utterance.add(frame, voiced=self._turns.voiced)
        self._follow_pauses(self._utterance, event)
        if self._mode.realtime and (text := self._utterance.stream.partial()):
            if self._mode.captions:
                self._show(text)
            if not (self._speculative or self._replies.writing):
                self._anticipation.follow(text, self._replies.dialog, self._replies.voice)

    def poll(self, *, has_hung_up: bool = False) -> None:
        """Take the speculative reply as far as finished work and the silence so far allow."""
        work, utterance = self._speculative, self._utterance
        if not (work and utterance and work.transcript):
            return
        # Until the words are known, the turn is taken to be a whole question.
        work.is_due = self._is_over(work.wait_s or self._settings.short_wait_ms / 1000)
        if not work.transcript.done():
            return
        if self._replies.writing:
            return  # This turn must start from the state that the last one leaves.
        heard = work.read(work.transcript)
        if work.wait_s is None:
            work.is_turn = self._barge_in.is_turn(heard.text, utterance)
            if (
                self._resumable
                and work.is_turn
                and not self._barge_in.stopped_with_reply(utterance)
            ):
                work.follows = self._resumable.heard
            work.wait_s = self._wait_s(continued(work.follows, heard.text), work.is_turn)
        over = work.is_due = has_hung_up or self._is_over(work.wait_s)
        if not work.is_turn:
            if over:
                if (
                    not heard.text
                    and self._barge_in.was_speech(utterance)
                    and self._hooks.admit(_UNHEARD)
                ):
                    self._replies.say(_UNHEARD.reply)
                self.end_utterance()
            return
        if work.prepared is None and (over or self._mode.realtime):
            self._prepare(work, heard, utterance)
        if not (work.prepared and work.prepared.done()):
            return
        chance = work.chance_of_end
        # If the model fails, that is logged when the work ends, and the rules' wait stands.
        if chance and not (has_hung_up or chance.exception() or work.prepared.exception()):
            is_open = can_resume(work.prepared.result().turn)
            over = work.is_due = self._is_over(
                revised_wait_s(work.wait_s, chance.result(), self._settings, can_resume=is_open)
            )
        if over:
            self._commit(work, work.read(work.prepared), utterance)

    def hang_up(self) -> None:
        """Take the open utterance as a whole turn. The caller has gone, so this may wait."""
        if self._utterance and not self._speculative:
            self._speculate(self._utterance)
        if work := self._speculative:
            self._replies.wait_for_writes()
            wait([work.transcript] if work.transcript else [])
            self.poll(has_hung_up=True)
            wait([work.prepared] if work.prepared else [])
            self.poll(has_hung_up=True)

    def reset_conversation(self) -> None:
        self._replies.new_conversation()
        self._resumable = None
        if self._speculative and self._utterance:
            # Its reply depends on the conversation that has just ended.
            self._speculate(self._utterance)

    def end_utterance(self) -> None:
        """A reply that the utterance paused, and did not replace, goes on."""
        utterance, self._utterance = self._utterance, None
        self._cancel_speculation()
        self._anticipation.cancel()
        self._turns.end()
        self._is_released = False
        self._player.paused = False
        if utterance:
            # On the worker, so that it waits for a transcript that is still being made.
            self._worker.run(utterance.stream.close)
        self._show("")

    def _prepare(self, work: SpeculativeReply, heard: Transcript, utterance: Utterance) -> None:
        whole = continued(work.follows, heard.text)
        if self._turn_model and is_question(whole) and not self._is_released:
            judge_end = partial(work.judge_end, whole, self._turn_model)
            work.chance_of_end = self._worker.submit(judge_end)
        dialog, voice, played = self._replies.dialog, self._replies.voice, utterance.played
        job = partial(work.prepare, heard, dialog, self._hooks.rephrase, voice, played)
        work.prepared = self._worker.submit(job)

    def _commit(self, work: SpeculativeReply, prepared: Prepared, utterance: Utterance) -> None:
        waited_s = self._replies.clock() - utterance.speech_ended_at_s - work.worked_s
        stages_ms = {"end_of_turn": round(max(0, waited_s) * 1000, 1), **work.stages.timings_ms}
        turn = prepared.turn
        is_stray = self._barge_in.stopped_with_reply(utterance) or self._barge_in.was_murmured(turn)
        if not (is_stray and is_fragment(turn)) and self._hooks.admit(turn):
            self._replies.commit(prepared, utterance, stages_ms)
            # A replay waits for each reply, and a released key has said that the turn is over.
            is_open = self._mode.realtime and not self._is_released and can_resume(turn)
            until_s = utterance.speech_ended_at_s + longest_pause_s(turn.heard, self._settings)
            self._resumable = Resumable(turn.heard, until_s) if is_open else None
        self.end_utterance()

    def _is_over(self, wait_s: float) -> bool:
        if self._is_held:
            return self._turns.capped
        return self._turns.is_over(0 if self._is_released else wait_s)

    def _follow_pauses(self, utterance: Utterance, event: Transition | None) -> None:
        """On a quiet line the level shows a pause a frame or two before the detector does."""
        is_hushed = self._mode.realtime and utterance.hushed_s >= _SPECULATE_AFTER_S
        if event is Transition.RESUMED or (self._turns.is_speaking and not is_hushed):
            self._cancel_speculation()
        elif event is Transition.PAUSED or self._turns.is_speaking:
            # Work that began in this hush has heard all there is, unless the hush was long
            # enough to be someone speaking very softly.
            is_current = self._speculative and is_hushed and utterance.hushed_s <= _LONGEST_HUSH_S
            if not self._speculative or (event and not is_current):
                self._speculate(utterance)

    def _speculate(self, utterance: Utterance) -> None:
        self._cancel_speculation()
        # Or an apology's own echo could fail in its turn, and so on for ever.
        self._replies.is_awaited |= not self._barge_in.may_be_echo(utterance)
        work = self._speculative = SpeculativeReply(self._replies.clock, timed=self._mode.realtime)
        work.transcript = self._worker.submit(partial(work.recognise, utterance.stream))

    def _cancel_speculation(self) -> None:
        if self._speculative:
            self._speculative.cancel()
        self._speculative = None

    def _wait_s(self, heard: str, is_turn: bool) -> float:
        if not is_turn and self._player.current:
            return self._settings.short_wait_ms / 1000
        incomplete = is_turn and self._replies.dialog.is_incomplete(heard)
        return wait_s(heard, self._settings, incomplete=incomplete)

    def _show(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self._replies.emit(PartialTranscript(text))

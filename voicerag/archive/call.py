"""The user's side of a replay: feeding one recording to a replayer, and taking what it makes."""

import uuid
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from voicerag.archive.job import Job, digest
from voicerag.archive.listing import Source
from voicerag.archive.replayer import Step
from voicerag.audio.files import BadRecording, DamagedRecording
from voicerag.audio.formats import suffix_of
from voicerag.storage.journal import Journal
from voicerag.storage.requests import Request
from voicerag.transports.call_time import CallTime, moment_of, time_of_call
from voicerag.transports.file import as_replayed
from voicerag.transports.recording import wav_writer

Record = dict[str, Any]


class AnyReplayer(Protocol):
    """A `Replayer`, here or on a worker."""

    def receive(self, chunk: bytes) -> None: ...
    def open(self, name: str, suffix: str) -> dict[str, str]: ...
    def advance(self, now: datetime, for_s: float) -> Step: ...


@dataclass(kw_only=True)
class Call:
    """What came of one recording."""

    source: Source
    records: list[Record] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    duration_s: float = 0
    is_dated: bool = False
    has_ambiguous_date: bool = False
    audio: Path | None = None
    problem: str | None = None
    is_final: bool = True
    """False where another try might go better."""


@dataclass(frozen=True, kw_only=True)
class Player:
    """Threads may share it, each with a replayer of its own."""

    job: Job
    job_digest: str
    kb: Path
    undated_now: datetime
    outputs: dict[str, Path]
    journal: Journal | None
    on_step: Callable[[Source, float], None]
    """Gets the share of the recording that has been read. It may raise, to stop."""

    def play(
        self,
        source: Source,
        replayer: AnyReplayer,
        step_s: float,
        on_record: Callable[[Record], None] = lambda record: None,
    ) -> Call:
        call = Call(source=source)
        try:
            for chunk in source.chunks():
                replayer.receive(chunk)
                self.on_step(source, 0)
            tags = replayer.open(source.name, suffix_of(source.file_path))
            self._play(call, tags, replayer, step_s, on_record)
        except BadRecording as error:
            call.problem, call.is_final = str(error), False
        return call

    def _play(
        self,
        call: Call,
        tags: dict[str, str],
        replayer: AnyReplayer,
        step_s: float,
        on_record: Callable[[Record], None],
    ) -> None:
        job, source, zone = self.job, call.source, self.job.settings.timezone
        when, call.has_ambiguous_date = (
            CallTime(job.day)
            if job.day
            else time_of_call(source.file_path, tags, zone, job.date_order)
        )
        call.is_dated = when is not None
        now = moment_of(when, zone) if when else self.undated_now
        conversation = self._conversation_of(source)
        output, write, step = self.outputs.get(source.location), None, Step()
        ids: dict[str | None, str] = {}
        with ExitStack() as stack:
            while not step.is_last:
                step = replayer.advance(now, step_s)
                self.on_step(source, step.share_read)
                if output and step.audio:
                    write = write or stack.enter_context(wav_writer(output))
                    write(np.frombuffer(step.audio, "<f4"))
                for request in step.requests:
                    ids[request.id] = lasting = self._id_of(request, call)
                    amends = ids.get(request.amends)
                    call.requests.append(
                        replace(request, id=lasting, amends=amends, conversation=conversation)
                    )
                for turn in step.turns:
                    if turn.task and turn.task.request:
                        turn = replace(
                            turn, task=replace(turn.task, request=ids[turn.task.request])
                        )
                    turn = replace(turn, conversation=conversation)
                    turn = as_replayed(turn, source.name, when, has_request=job.keeps_requests)
                    if self.journal:
                        self.journal.store(turn)
                    call.records.append(turn.as_dict())
                    on_record(call.records[-1])
                for turn, samples in step.utterances:
                    if self.journal:
                        self.journal.store_audio(replace(turn, conversation=conversation), samples)
        call.duration_s, call.audio = step.duration_s, output if write else None
        if step.fault:
            call.problem, call.is_final = str(step.fault), isinstance(step.fault, DamagedRecording)

    def _id_of(self, request: Request, call: Call) -> str:
        """The same however often the call is played, so the desk never gets a request twice."""
        source, number = call.source, len(call.requests)
        said = request.task, request.values, request.confirmed
        return digest([self.kb, source.location, source.stamp, number, said])

    def _conversation_of(self, source: Source) -> str:
        """The same wherever and however often it is played, so a journal never holds it twice."""
        if self.job.realtime:
            return uuid.uuid4().hex
        return digest([source.location, source.stamp, self.job_digest])

"""A whole run: every recording's records in order, wherever and whenever they were made."""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

from voicerag.archive.call import Call, Player, Record
from voicerag.archive.cluster import connect
from voicerag.archive.job import Job, digest
from voicerag.archive.ledger import Ledger
from voicerag.archive.listing import Source
from voicerag.archive.plan import plan_run
from voicerag.archive.program import code_digest, library_versions, model_stamps
from voicerag.archive.progress import Progress
from voicerag.archive.replayer import Replayer
from voicerag.storage.delivery import RequestDeliverer
from voicerag.storage.journal import open_journal
from voicerag.storage.requests import open_requests

if TYPE_CHECKING:
    from voicerag.archive.pool import Pool

# Short, so that a turn is printed as it ends.
_STEP_S = 0.1


class Display(Protocol):
    def begin(self, source: Source) -> None: ...
    def record(self, record: Record) -> None: ...
    def wrote(self, audio: Path) -> None: ...
    def end(self, call: Call) -> None: ...
    def tick(self) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Destinations:
    out: Path | None = None
    journal: Path | None = None
    deliver: bool = False


class Run:
    """With `workers` or `scheduler` it uses a cluster. Nothing is loaded until it is needed."""

    def __init__(
        self,
        kb: Path,
        job: Job,
        sources: list[Source],
        to: Destinations,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self._job, self._sources = job, sources
        self._workers, self._scheduler = workers, scheduler
        self._digests = job.digests()
        job_digest = digest(self._digests)
        # A call that was replayed before is not in a journal, or delivered, if it was not then.
        journal_path = to.journal and to.journal.resolve()
        self._digests["the options"] = digest(
            [self._digests["the options"], journal_path, to.deliver]
        )
        if to.out:
            program = code_digest(), library_versions(), model_stamps(job.settings.models)
            self._digests["voicerag or its models"] = digest(program)
        with ExitStack() as stack:
            ledger = Ledger(to.out, sources, job.settings.journal.retention_days)
            self.ledger = stack.enter_context(closing(ledger))
            self.plan = plan_run(sources, job, self._digests, self.ledger, to.out)
            self.progress = Progress(self.plan.waiting.values(), len(sources))
            if journal := open_journal(to.journal, kb, job.settings, by_default=False):
                stack.enter_context(closing(journal))
            self._requests = open_requests(kb, job.settings)
            self._deliverer = None
            if to.deliver:
                self._deliverer = RequestDeliverer(self._requests, job.settings.requests, kb)
                stack.enter_context(closing(self._deliverer))
            self._resources = stack.pop_all()
        self._player = partial(
            Player,
            job=job,
            job_digest=job_digest,
            kb=kb.absolute(),
            undated_now=self.plan.undated_now,
            outputs=self.plan.outputs,
            journal=journal,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, interruption: object, *_: object) -> None:
        if interruption and self._deliverer:
            self._deliverer.stop()
        self._resources.close()

    def load(self) -> None:
        """Load the models or reach the cluster, unless nothing is left to replay."""
        if self.plan.waiting:
            _ = self._pool if self._uses_cluster else self._replayer

    def replay(self, display: Display) -> None:
        """`display.tick` is called several times a second, and may raise to stop the run."""
        for source in self._sources:
            display.begin(source)
            if source.location in self.plan.waiting and not self._uses_cluster:
                call = self._play_here(source, display)
            else:
                call = self._finished(source, display)
                for record in call.records:
                    display.record(record)
            display.end(call)

    @property
    def _uses_cluster(self) -> bool:
        return bool(self._workers or self._scheduler)

    @cached_property
    def _replayer(self) -> Replayer:
        return Replayer(self._job)

    @cached_property
    def _pool(self) -> "Pool":
        from voicerag.archive.pool import Pool

        waiting = self.plan.waiting.values()
        workers = self._workers and min(self._workers, len(waiting))
        client = self._resources.enter_context(connect(workers, self._scheduler))
        job = self._job.for_workers(share_disk=not self._scheduler)
        player = self._player(on_step=self.progress.reached)
        return self._resources.enter_context(Pool(client, job, player, waiting))

    def _play_here(self, source: Source, display: Display) -> Call:
        def on_step(source: Source, share: float) -> None:
            self.progress.reached(source, share)
            display.tick()

        try:
            player = self._player(on_step=on_step)
            call = player.play(source, self._replayer, _STEP_S, display.record)
        finally:
            self._replayer.reset()
        self._keep(call, display)
        return call

    def _finished(self, source: Source, display: Display) -> Call:
        display.tick()
        while source.location in self.plan.waiting:
            if call := self._pool.poll():
                self._keep(call, display)
            display.tick()
        return self.ledger.call(source)

    def _keep(self, call: Call, display: Display) -> None:
        # Requests first: were the run killed in between, twice is better than never.
        for request in call.requests if self._job.keeps_requests else ():
            self._requests.add(request, deliver=self._deliverer is not None)
            if self._deliverer:
                self._deliverer.wake()
        self.ledger.add(call, self._digests, self.plan.undated_now)
        self.progress.finished(call.source)
        del self.plan.waiting[call.source.location]
        if call.audio:
            display.wrote(call.audio)

"""Keeps every worker busy with the steps of a few files at a time."""

import queue
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from indexer.errors import MediaError
from pipelines.batch.job import Job, Step
from pipelines.batch.ledger import Ledger
from pipelines.batch.pool import Future, Pool
from pipelines.batch.report import FileResult, Progress
from pipelines.batch.survey import Assignment

_TURNS_AHEAD = 8  # steps to plan ahead for each worker: enough to choose well at the end, and few enough to save memory
_REPORT_SECONDS = 0.25
_WARM_UP_SECONDS = 1.0  # the archive is created by this time, even if no worker has answered
_FILE_BYTES = 200_000  # added to each file's size, for the fixed cost of opening and storing it


class Schedule:
    def __init__(self, assignments: Sequence[Assignment], ledger: Ledger) -> None:
        self.results: list[FileResult] = []
        self.not_media: list[str] = []
        self.video_seconds = 0.0
        self._ledger = ledger
        self._assignments = deque(assignments)
        self._open: dict[Job, int] = {}  # with its weight
        self._short: deque[Step] = deque()
        self._long: deque[Step] = deque()
        self._flying: dict[Future, Step] = {}
        self._landed: queue.SimpleQueue[Future] = queue.SimpleQueue()
        self._files = len(assignments)
        self._weight = sum(map(_weight, assignments))
        self._weight_ended = 0
        self._weight_read = 0.0  # only by this run, since resumed segments say nothing of its speed
        self._began = time.monotonic()
        self._on_progress: Callable[[Progress], None] | None = None

    def run(self, pool: Pool, on_progress: Callable[[Progress], None] | None) -> None:
        self._pool, self._on_progress, next_report, warm = pool, on_progress, 0.0, False
        while self._assignments or self._open:
            while len(self._flying) < pool.capacity and (step := self._next_step()):
                self._send(step)
            if not warm and (time.monotonic() > self._began + _WARM_UP_SECONDS or self._all_are_busy()):
                self._ledger.warm_up()
                warm = True
            if time.monotonic() >= next_report:
                self._report()
                next_report = time.monotonic() + _REPORT_SECONDS
            with suppress(queue.Empty):
                self._land(self._landed.get(block=bool(self._flying), timeout=_REPORT_SECONDS))

    def _all_are_busy(self) -> bool:
        return all(step.cost is not None for step in self._flying.values())

    def _next_step(self) -> Step | None:
        horizon = _TURNS_AHEAD * self._pool.capacity
        while self._assignments and not self._short and len(self._long) < horizon:
            assignment = self._assignments.popleft()
            job = Job(assignment, self._ledger)
            self._open[job] = _weight(assignment)
            self._take(job, job.begin())
        if self._short:
            return self._short.popleft()
        if not self._long:
            return None
        if self._assignments or len(self._long) > horizon:
            return self._long.popleft()  # in order, so that files are finished one by one
        # Near the end, take the costliest first so that all workers end together.
        step = max(self._long, key=lambda step: step.cost or 0)
        self._long.remove(step)
        return step

    def _send(self, step: Step) -> None:
        future = self._pool.submit(step.task, lambda reached: setattr(step, "reached", reached))
        self._flying[future] = step
        future.add_done_callback(lambda _: self._landed.put(future))

    def _land(self, future: Future) -> None:
        step = self._flying.pop(future)
        job = step.job
        if job.ended:
            return
        try:
            result = future.result()
        except MediaError as error:
            step.otherwise(str(error))
        else:
            if step.segment:
                self.video_seconds += result.span.end - result.span.start
                self._weight_read += self._segment_weight(job)
            step.then(result)
        self._take(job, job.step_ended())

    def _take(self, job: Job, steps: Iterable[Step]) -> None:
        for step in steps:
            (self._short if step.cost is None else self._long).append(step)
        if not job.ended:
            return
        self._long = deque(step for step in self._long if step.job is not job)
        for future, step in self._flying.items():
            if step.job is job:
                future.cancel()
        self._weight_ended += self._open.pop(job)
        if job.result:
            self.results.append(job.result)
        else:
            self.not_media.append(job.file.path)
        self._report(job.result)

    def _segment_weight(self, job: Job) -> float:
        return self._open[job] / len(job.plan.segments) if job.plan and job.plan.segments else 0

    def _report(self, finished: FileResult | None = None) -> None:
        if self._on_progress is None:
            return
        seconds_under_way = weight_under_way = 0.0
        for step in self._flying.values():
            if (segment := step.segment) and step.reached > segment.start and not step.job.ended:
                seconds_under_way += (seconds := step.reached - segment.start)
                weight_under_way += self._segment_weight(step.job) * seconds / max(segment.end - segment.start, seconds)
        done = self._weight_ended + weight_under_way
        done += sum(self._segment_weight(job) * len(job.segments) for job in self._open)
        read, seconds = self._weight_read + weight_under_way, time.monotonic() - self._began
        progress = Progress(
            files_done=len(self.results) + len(self.not_media),
            files_total=self._files,
            share=min(done / self._weight, 1),
            video_seconds=self.video_seconds + seconds_under_way,
            seconds=seconds,
            seconds_left=max(self._weight - done, 0) * seconds / read if read else None,
            workers=self._pool.workers,
            finished=finished,
        )
        self._on_progress(progress)


def _weight(assignment: Assignment) -> int:
    return _FILE_BYTES + (0 if assignment.sidecars_only else assignment.file.stamp.size)

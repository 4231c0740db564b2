"""Predicts a run by doing a sample of its work. Nothing is stored."""

import time
import uuid
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from indexer.model import Caption
from indexer.settings import Settings
from indexer.store.connection import is_blank
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from pipelines.batch import tasks, trials
from pipelines.batch.discover import PathName
from pipelines.batch.job import segment_cost
from pipelines.batch.ledger import Ledger
from pipelines.batch.plan import Request, RunPlan
from pipelines.batch.pool import Pool, completed, open_pool
from pipelines.batch.report import Estimate
from pipelines.batch.sampling import Sample
from pipelines.batch.survey import Assignment
from pipelines.batch.trials import Trial
from pipelines.batch.worker import Task

_FILES_OPENED = 300
_FILES_FOR_EXTRAS = 8
_FEWEST_SEGMENTS = 10  # with fewer, a small spread may be chance
_WANTED_ERROR = 0.1  # the standard error to reach, as a share; an estimate is then rarely off by a quarter
_PATIENCE_SECONDS = 180.0
_FILE_WEIGHT_BYTES = 200_000  # added to each file's weight, so that tiny files are sampled too
_ROW_BYTES = 600  # a file's own row in the archive


class _Cost(NamedTuple):
    seconds: float  # of one worker
    cpu_seconds: float
    disk_bytes: float
    error: float = 0  # the standard error of `seconds` or of `disk_bytes`, whichever is larger, as a share


class _Part(NamedTuple):
    task: Task[Trial]
    weight: float  # what it is expected to cost, in any unit
    length: float  # seconds of video, which the size of its captions is expected to grow with


def estimate(
    paths: PathName | Iterable[PathName] | None = None,
    db: PathName = "capdex.db",
    *,
    settings: Settings | None = None,
    force: bool = False,
    outdated: bool = False,
    exclude: Sequence[str] = (),
) -> Estimate:
    """What `index` would read if it were given the same, how long it would take, and how much it would store."""
    request = Request(paths, Path(db), settings, exclude)
    run = RunPlan(request, Ledger(request.archive), force=force, outdated=outdated)
    assignments = sorted(
        (assignment for assignment in run.work.assignments if not assignment.sidecars_only),
        key=lambda assignment: assignment.file.path,
    )
    if not assignments:
        return Estimate(unchanged=len(run.found.files))
    with closing(open_pool(run.pool_settings, len(assignments))) as pool, TemporaryDirectory() as scratch:
        Writer(sample := Path(scratch, "sample.db")).close()
        base = sample.stat().st_size if is_blank(request.archive) else 0
        result = _Estimator(pool, sample).estimate(assignments)
    return replace(result, unchanged=len(run.found.files) - len(assignments), disk_bytes=base + result.disk_bytes)


class _Estimator:
    def __init__(self, pool: Pool, scratch: Path) -> None:
        self._pool, self._scratch = pool, scratch

    def estimate(self, assignments: list[Assignment]) -> Estimate:
        began, workers = time.monotonic(), max(self._pool.workers, 1)
        load = partial(trials.timed, partial(trials.load_models, assignments[0].method.settings))
        loads = [trial for _, trial in completed(self._pool, enumerate([load] * workers)) if trial]
        start_seconds = time.monotonic() - began

        files = Sample([assignment.file.stamp.size + _FILE_WEIGHT_BYTES for assignment in assignments])
        chosen = range(len(assignments)) if len(assignments) <= _FILES_OPENED else islice(files, _FILES_OPENED)
        opened = dict(completed(self._pool, ((n, _opening(assignments[n])) for n in chosen)))
        usable = {n: trial for n, trial in sorted(opened.items()) if trial and trial.result}
        plans = {n: trial.result for n, trial in usable.items()}

        def over_files(value: Callable[[int], float]) -> float:
            values = {n: value(n) if n in plans else 0 for n in opened}
            return sum(values.values()) if len(opened) == len(assignments) else files.total(values)[0]

        segments = {n: _segments(assignments[n], plan) for n, plan in plans.items()}
        parts = [part for own in segments.values() for part in own]
        reading, sampled = self._cost(parts, len(parts))
        weights = {n: sum(part.weight for part in own) for n, own in segments.items()}
        scale = over_files(weights.__getitem__) / sum(weights.values()) if parts else len(assignments) / len(opened)
        extras, _ = self._cost(
            [_extras(assignments[n], plan) for n, plan in plans.items() if _has_extras(assignments[n], plan)],
            _FILES_FOR_EXTRAS,
        )
        count = round(over_files(lambda _: 1))
        plan_seconds = over_files(lambda n: usable[n].seconds)
        plan_cpu = over_files(lambda n: usable[n].cpu_seconds)
        busy = min(workers, max(len(parts), 1))
        return Estimate(
            files=count,
            unreadable=len(assignments) - count,
            video_seconds=over_files(lambda n: plans[n].info.duration or 0),
            seconds=start_seconds + (plan_seconds + scale * (reading.seconds + extras.seconds)) / busy,
            cpu_seconds=sum(trial.cpu_seconds for trial in loads[:busy])
            + plan_cpu
            + scale * (reading.cpu_seconds + extras.cpu_seconds),
            disk_bytes=round(scale * (reading.disk_bytes + extras.disk_bytes)) + len(assignments) * _ROW_BYTES,
            workers=workers,
            sampled_seconds=sampled,
            margin=2 * reading.error,
        )

    def _cost(self, parts: list[_Part], most: int) -> tuple[_Cost, float]:
        """The estimated cost of all parts, and the seconds of video that were tried.

        It tries more parts until the estimate is sure enough.
        """
        sample, lengths = Sample([part.weight for part in parts]), [part.length for part in parts]
        tried: dict[int, _Cost] = {}
        cost, deadline = _Cost(0, 0, 0), time.monotonic() + _PATIENCE_SECONDS

        def goes_on(_: object) -> bool:
            sure = len(tried) >= _FEWEST_SEGMENTS and cost.error <= _WANTED_ERROR
            return not sure and (len(tried) < 2 or time.monotonic() < deadline)

        drawn = takewhile(goes_on, islice(sample, most))
        for number, trial in completed(self._pool, ((n, parts[n].task) for n in drawn)):
            tried[number] = _Cost(*trial[1:], self._bytes_of(trial.result)) if trial else _Cost(0, 0, 0)
            seconds = sample.total({n: each.seconds for n, each in tried.items()})
            cpu_seconds = sample.total({n: each.cpu_seconds for n, each in tried.items()})
            disk_bytes = sample.total({n: each.disk_bytes for n, each in tried.items()}, lengths)
            error = max(error / total if total else 0 for total, error in (seconds, disk_bytes))
            cost = _Cost(seconds[0], cpu_seconds[0], disk_bytes[0], error)
        return cost, sum(lengths[number] for number in tried)

    def _bytes_of(self, captions: list[Caption]) -> int:
        """The bytes by which these captions make an archive grow."""
        if not captions:
            return 0
        with Writer(self._scratch) as writer:
            before = self._scratch.stat().st_size
            writer.store(VideoRow(f"/{uuid.uuid4()}"), captions)
        return self._scratch.stat().st_size - before


def _opening(assignment: Assignment) -> Task[Trial]:
    return partial(trials.timed, partial(tasks.plan, assignment.file, assignment.method.settings))


def _segments(assignment: Assignment, plan: tasks.Plan) -> list[_Part]:
    file, info = assignment.file, plan.info
    return [
        _Part(
            partial(trials.segment, file, info, segment, assignment.method.settings),
            max(segment_cost(info, file.stamp.size, segment), 1),
            segment.end - segment.start,
        )
        for segment in plan.segments
    ]


def _has_extras(assignment: Assignment, plan: tasks.Plan) -> bool:
    return bool(assignment.file.sidecars or plan.info.subtitles or plan.info.closed_captions or not plan.digest)


def _extras(assignment: Assignment, plan: tasks.Plan) -> _Part:
    task = partial(trials.extras, assignment.file, plan, assignment.method.settings)
    return _Part(task, assignment.file.stamp.size + _FILE_WEIGHT_BYTES, plan.info.duration or 1)

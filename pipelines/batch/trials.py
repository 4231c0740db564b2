"""Tasks that do a run's work on a sample, and say what it cost."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from indexer.settings import Settings
from indexer.video.info import Segment, VideoInfo
from pipelines.batch import tasks
from pipelines.batch.discover import DiskFile
from pipelines.batch.worker import OnProgress, Task

_LONGEST_PASS_SECONDS = 3.0  # a pass over a whole file is stopped after this long, and its cost is scaled up


class Trial(NamedTuple):
    result: Any
    seconds: float
    cpu_seconds: float


class _EnoughError(Exception):
    pass


def timed(task: Task[Any], on_progress: OnProgress) -> Trial:
    began, cpu = time.perf_counter(), _cpu_seconds()
    result = task(on_progress)
    return Trial(result, time.perf_counter() - began, _cpu_seconds() - cpu)


def load_models(settings: Settings, on_progress: OnProgress) -> None:
    import pipelines.extract  # noqa: F401
    from pipelines.engines import load_detector, load_reader

    load_detector(settings)
    load_reader(settings)


def segment(file: DiskFile, info: VideoInfo, part: Segment, settings: Settings, on_progress: OnProgress) -> Trial:
    """Read one segment. The trial's result is its captions."""
    load_models(settings, on_progress)

    def read(report: OnProgress) -> object:
        return tasks.join_segments([tasks.read_segment(file, info, part, settings, report)], report)

    return timed(read, on_progress)


def extras(file: DiskFile, plan: tasks.Plan, settings: Settings, on_progress: OnProgress) -> Trial:
    """All that is done once for a file: its digest, subtitle tracks and sidecars. Its result is their captions."""
    trials = [timed(partial(tasks.read_sidecars, file), on_progress)] if file.sidecars else []
    if plan.info.subtitles or plan.info.closed_captions:
        trials.append(_pass(partial(tasks.read_tracks, file, plan.info, settings), plan.info.duration, on_progress))
    captions = [caption for trial in trials if trial.result for caption in trial.result.captions]
    if not plan.digest:
        trials.append(_pass(partial(tasks.digest, file, settings), file.stamp.size, on_progress))
    return Trial(captions, sum(trial.seconds for trial in trials), sum(trial.cpu_seconds for trial in trials))


def _pass(task: Callable[[OnProgress], Any], whole: float | None, on_progress: OnProgress) -> Trial:
    """Time a pass over a whole file, stopping it early if it is long. The result is then None.

    `whole` is the progress that the task would report at its end.
    """
    deadline, scale = time.monotonic() + _LONGEST_PASS_SECONDS, 1.0

    def watch(reached: float) -> None:
        nonlocal scale
        on_progress(reached)
        if whole and reached > whole / 1000 and time.monotonic() > deadline:
            scale = max(whole / reached, 1)
            raise _EnoughError

    def run(_: OnProgress) -> Any:
        with suppress(_EnoughError):
            return task(watch)

    trial = timed(run, on_progress)
    return Trial(trial.result, trial.seconds * scale, trial.cpu_seconds * scale)


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system  # Tesseract runs as a child

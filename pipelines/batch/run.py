"""A run, from the paths that a user gives to a summary."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from pathlib import Path

from indexer.model import FileState
from indexer.settings import Settings
from indexer.store.lock import locked
from pipelines.batch import tasks
from pipelines.batch.discover import DiskFile, PathName, is_under
from pipelines.batch.identity import stamp_of
from pipelines.batch.ledger import Ledger
from pipelines.batch.plan import Request, RunPlan
from pipelines.batch.pool import Pool, completed, open_pool
from pipelines.batch.refresh import refresh_search
from pipelines.batch.report import FileResult, Progress, Summary, result_of
from pipelines.batch.schedule import Schedule

_BYTES_A_WORKER = 4 << 20  # a file this large probably has a segment for one more worker
_TIMEBASES_A_WRITE = 200


def index(
    paths: PathName | Iterable[PathName] | None = None,
    db: PathName = "capdex.db",
    *,
    settings: Settings | None = None,
    force: bool = False,
    outdated: bool = False,
    exclude: Sequence[str] = (),
    on_progress: Callable[[Progress], None] | None = None,
) -> Summary:
    """Read the new and changed files under `paths` into the archive `db`, which is made if need be.

    The archive remembers each folder with its settings and `exclude` globs, and `paths=None` means all those.
    A file that cannot be read does not raise: it is in `Summary.problems`. `force` reads unchanged files too, and
    `outdated` those of them that an older method read.
    A known file keeps the detector, engine and languages that it was read with, unless `settings` names others.
    `on_progress` is called in the caller's thread, a few times a second and whenever a file is finished.
    """
    began, archive = time.monotonic(), Path(db)
    request = Request(paths, archive, settings, exclude)
    with locked(archive), ExitStack() as stack:
        ledger = Ledger(archive)
        plan = RunPlan(request, ledger, force=force, outdated=outdated)
        found, work, roots = plan.found, plan.work, plan.roots
        ledger.move(work.updates)
        schedule = Schedule(work.assignments, ledger)
        kept = work.unchanged + [
            assignment.earlier for assignment in work.assignments if assignment.sidecars_only and assignment.earlier
        ]
        without_timebase = [found.files[record.path] for record in kept if record.timebase is None]
        workers_wanted = sum(1 + assignment.file.stamp.size // _BYTES_A_WORKER for assignment in work.assignments)
        pool = None
        if work.assignments or without_timebase:
            pool = stack.enter_context(closing(open_pool(plan.pool_settings, workers_wanted)))
        if plan.folders.changed:  # do this now, while the workers start
            ledger.writer.remember(plan.folders.changed)
        if pool:
            schedule.run(pool, on_progress)
            _add_timebases(without_timebase, request.settings, pool, ledger)
        ledger.make_sure_it_exists()
    if schedule.results:
        refresh_search(archive)

    unlisted = [FileResult(folder, FileState.FAILED, reason) for folder, reason in found.unlisted.items()]
    unseen = (
        path
        for path, record in ledger.known.items()
        if path not in found.files and is_under(record.former_path or path, roots)
    )
    return Summary(
        read=tuple(sorted(schedule.results + unlisted, key=lambda file: file.path)),
        unchanged=tuple(map(result_of, work.unchanged)),
        moved=sum(old != record.path for old, record in work.updates.items()),
        missing=tuple(path for path in unseen if stamp_of(path) is None),
        replaced=tuple(sorted(ledger.replaced)),
        excluded=tuple(sorted(found.excluded)),
        skipped=tuple(sorted(found.skipped.union(schedule.not_media))),
        video_seconds=schedule.video_seconds,
        seconds=time.monotonic() - began,
    )


def _add_timebases(files: list[DiskFile], settings: Settings, pool: Pool, ledger: Ledger) -> None:
    """Read the timecode of files that were indexed before the archive kept it. Only their headers are read."""
    results = completed(pool, ((file.path, partial(tasks.timebase, file, settings)) for file in files))
    while batch := list(islice(results, _TIMEBASES_A_WRITE)):
        ledger.writer.set_timebases({path: timebase for path, timebase in batch if timebase is not None})

"""A run, from the paths that a user gives to a summary."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from indexer.errors import InputError
from indexer.model import FileState
from indexer.settings import Settings, load_settings
from indexer.store.connection import is_blank, reading
from indexer.store.inventory import video_records
from indexer.store.lock import locked
from pipelines.batch.discover import PathName, canonical, discover, is_under, path_list
from pipelines.batch.identity import stamp_of
from pipelines.batch.ledger import Ledger
from pipelines.batch.methods import Methods
from pipelines.batch.pool import open_pool
from pipelines.batch.refresh import refresh_search
from pipelines.batch.report import FileResult, Progress, Summary, result_of
from pipelines.batch.schedule import Schedule
from pipelines.batch.survey import survey

_BYTES_A_WORKER = 4 << 20  # a file this large probably has a segment for one more worker


def index(
    paths: PathName | Iterable[PathName],
    db: PathName = "capdex.db",
    *,
    settings: Settings | None = None,
    force: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
) -> Summary:
    """Read the new and changed files under `paths` into the archive `db`, which is made if need be.

    A file that cannot be read does not raise: it is in `Summary.problems`. `force` reads unchanged files too.
    A known file keeps the detector, engine and languages that it was read with, unless `settings` names others.
    `on_progress` is called in the caller's thread, a few times a second and whenever a file is finished.
    """
    began, archive, settings = time.monotonic(), Path(db), _checked(settings or Settings())
    methods, roots = Methods(settings), _roots(path_list(paths), archive)
    with locked(archive):
        ledger = Ledger(archive)
        found = discover(roots, ledger.known, archive)
        work = survey(found.files, ledger.known, methods, found.files if force else ledger.unfinished)
        ledger.move(work.updates)
        schedule = Schedule(work.orders, ledger)
        if work.orders:
            workers_wanted = sum(1 + order.file.stamp.size // _BYTES_A_WORKER for order in work.orders)
            with closing(open_pool(settings, workers_wanted)) as pool:
                schedule.run(pool, on_progress)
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
        skipped=tuple(sorted(found.skipped.union(schedule.not_media))),
        video_seconds=schedule.video_seconds,
        seconds=time.monotonic() - began,
    )


def _checked(settings: Settings) -> Settings:
    settings = load_settings(None, **vars(settings))
    return replace(settings, detector_model=settings.detector_model and settings.detector_model.absolute())


def _roots(paths: list[PathName], archive: Path) -> set[str]:
    """A path that is not there is an error, unless the archive has files under it: then its disk is unplugged."""
    roots = {canonical(path): os.fspath(path) for path in paths}
    if absent := [root for root in roots if stamp_of(root) is None]:
        known: Iterable[str] = ()
        if not is_blank(archive):
            with reading(archive) as connection:
                known = video_records(connection)
        for root in absent:
            if not any(is_under(path, [root]) for path in known):
                hint = "; capdex reads files only, so download it first" if "://" in roots[root] else ""
                raise InputError(f"there is no file or folder {roots[root]}{hint}")
    return set(roots)

"""A run, from the paths that a user gives to a summary."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from indexer.errors import InputError
from indexer.model import FileState
from indexer.ocr.languages import check_engine
from indexer.settings import Settings
from indexer.store.connection import is_blank, reading
from indexer.store.inventory import unfinished_paths, video_records
from indexer.store.lock import locked
from indexer.store.records import VideoRecord
from pipelines.batch.discover import PathName, canonical, discover, is_under, path_list
from pipelines.batch.identity import stamp_of
from pipelines.batch.pool import open_pool
from pipelines.batch.refresh import refresh_search
from pipelines.batch.report import FileResult, Progress, Summary, result_of
from pipelines.batch.survey import recipe_of, survey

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
    `on_progress` is called in the caller's thread, a few times a second and whenever a file is finished.
    """
    began, archive, settings = time.monotonic(), Path(db), _checked(settings or Settings())
    recipe, roots = recipe_of(settings), _roots(path_list(paths), archive)
    with locked(archive):
        known, unfinished = _inventory(archive)
        found = discover(roots, known, archive)
        work = survey(found.files, known, recipe, settings.sampling, force)
        known = {path: record for path, record in known.items() if path not in work.updates}
        known |= {record.path: record for record in work.updates.values()}
        read = [FileResult(folder, FileState.FAILED, reason) for folder, reason in found.unlisted.items()]
        video_seconds = 0.0

        workers_wanted = sum(1 + order.file.stamp.size // _BYTES_A_WORKER for order in work.orders)
        if work.orders or work.updates or is_blank(archive):
            with closing(open_pool(settings, workers_wanted)) as pool:
                # Only now, so that the workers start while SQLAlchemy loads.
                from indexer.store.writer import Writer
                from pipelines.batch.job import Batch
                from pipelines.batch.schedule import Schedule

                writer = Writer(archive, lock=False)
                if work.updates:
                    writer.update(work.updates)
                schedule = Schedule(work.orders, Batch(archive, writer, settings, recipe, known, unfinished), pool)
                schedule.run(on_progress)
            read += schedule.results
            found.skipped.update(schedule.not_media)
            video_seconds = schedule.video_seconds
    if work.orders:
        refresh_search(archive)

    return Summary(
        read=tuple(sorted(read, key=lambda file: file.path)),
        unchanged=tuple(map(result_of, work.unchanged)),
        moved=sum(old != record.path for old, record in work.updates.items()),
        missing=tuple(p for p in known if p not in found.files and is_under(p, roots) and not stamp_of(p)),
        skipped=tuple(sorted(found.skipped)),
        video_seconds=video_seconds,
        seconds=time.monotonic() - began,
    )


def _checked(settings: Settings) -> Settings:
    if not settings.scheduler:  # a cluster's workers check their own machines
        check_engine(settings.ocr, settings.lang)
    return settings.model_copy(update={"detector_model": (model := settings.detector_model) and model.absolute()})


def _inventory(archive: Path, *, lock_held: bool = True) -> tuple[dict[str, VideoRecord], set[str]]:
    if is_blank(archive):
        return {}, set()
    with reading(archive, lock_held=lock_held) as connection:
        return video_records(connection), unfinished_paths(connection)


def _roots(paths: list[PathName], archive: Path) -> set[str]:
    """A path that is not there is an error, unless the archive has files under it: then its disk is unplugged."""
    roots = {canonical(path): os.fspath(path) for path in paths}
    if absent := [root for root in roots if stamp_of(root) is None]:
        known, _ = _inventory(archive, lock_held=False)
        for root in absent:
            if not any(is_under(path, [root]) for path in known):
                hint = "; capdex reads files only, so download it first" if "://" in roots[root] else ""
                raise InputError(f"there is no file or folder {roots[root]}{hint}")
    return set(roots)

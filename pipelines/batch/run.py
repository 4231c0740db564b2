"""A run, from the paths that a user gives to a summary."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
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
from pipelines.batch.report import FileResult, Progress, Summary, result_of
from pipelines.batch.survey import Survey, recipe_of, survey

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
    began, archive, settings = time.monotonic(), Path(db), settings or Settings()
    if settings.detector_model:
        settings = settings.model_copy(update={"detector_model": settings.detector_model.absolute()})
    recipe = recipe_of(settings)
    if not settings.scheduler:
        check_engine(settings.ocr, settings.lang)
    roots = _roots(path_list(paths), archive)

    with locked(archive):
        known, unfinished = _inventory(archive)
        found = discover(roots, known, archive)
        work = survey(found.files, known, recipe, settings.sampling, force)
        known = {path: record for path, record in known.items() if path not in work.updates}
        known |= {record.path: record for record in work.updates.values()}
        read, not_media, video_seconds = [], [], 0.0
        if work.orders or work.updates or is_blank(archive):
            read, not_media, video_seconds = _carry_out(work, archive, settings, recipe, known, unfinished, on_progress)
    if read:
        from indexer.archive import Archive

        with Archive(archive) as searchable:
            searchable.refresh()

    unlisted = [FileResult(folder, FileState.FAILED, reason) for folder, reason in found.unlisted.items()]
    absent = [path for path in known if path not in found.files and is_under(path, roots) and not stamp_of(path)]
    return Summary(
        read=tuple(sorted(read + unlisted, key=lambda file: file.path)),
        unchanged=tuple(map(result_of, work.unchanged)),
        moved=sum(old != record.path for old, record in work.updates.items()),
        missing=tuple(absent),
        skipped=tuple(sorted(found.skipped.union(not_media))),
        video_seconds=video_seconds,
        seconds=time.monotonic() - began,
    )


def _inventory(archive: Path) -> tuple[dict[str, VideoRecord], set[str]]:
    if is_blank(archive):
        return {}, set()
    with reading(archive, lock_held=True) as connection:
        return video_records(connection), unfinished_paths(connection)


def _roots(paths: list[PathName], archive: Path) -> set[str]:
    """A path that is not there is an error, unless the archive has files under it: then its disk is unplugged."""
    roots = {canonical(path): path for path in paths}
    if absent := [root for root in roots if stamp_of(root) is None]:
        known: Iterable[str] = ()
        if not is_blank(archive):
            with reading(archive) as connection:
                known = video_records(connection)
        for root in absent:
            if not any(is_under(path, [root]) for path in known):
                typed = os.fspath(roots[root])
                hint = "; capdex reads files only, so download it first" if "://" in typed else ""
                raise InputError(f"there is no file or folder {typed}{hint}")
    return set(roots)


def _carry_out(
    work: Survey,
    archive: Path,
    settings: Settings,
    recipe: str,
    known: dict[str, VideoRecord],
    unfinished: set[str],
    on_progress: Callable[[Progress], None] | None,
) -> tuple[list[FileResult], list[str], float]:
    with ExitStack() as stack:
        pool = None
        if work.orders:
            wanted = sum(1 + order.file.stamp.size // _BYTES_A_WORKER for order in work.orders)
            pool = stack.enter_context(closing(open_pool(settings, wanted)))
        # Only now, so that the workers start while SQLAlchemy loads.
        from importlib.metadata import version

        from indexer.store.writer import Writer
        from pipelines.batch.job import Batch
        from pipelines.batch.schedule import Schedule

        writer = stack.enter_context(Writer(archive, lock=False))
        if work.updates:
            writer.update(work.updates)
        if pool is None:
            return [], [], 0
        batch = Batch(archive, writer, settings, recipe, version("capdex"), known, unfinished)
        schedule = Schedule(work.orders, batch, pool)
        schedule.run(on_progress)
        return schedule.results, schedule.not_media, schedule.video_seconds

"""What a run is asked to do, and the work that this means for the files as they are now."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from indexer.errors import InputError
from indexer.settings import Settings, load_settings
from indexer.store.connection import is_blank
from indexer.store.inventory import folder_rows, video_rows
from indexer.store.transactions import reading
from pipelines.batch.discover import PathName, canonical, discover, is_under, path_list
from pipelines.batch.folders import WORKER_LIMITS, Folders
from pipelines.batch.identity import stamp_of
from pipelines.batch.ledger import Ledger
from pipelines.batch.methods import Methods
from pipelines.batch.survey import survey


class Request:
    """A run's checked arguments. Bad paths or settings raise here, before the archive is touched."""

    def __init__(
        self,
        paths: PathName | Iterable[PathName] | None,
        archive: Path,
        settings: Settings | None,
        exclude: str | Sequence[str],
    ) -> None:
        settings = load_settings(None, **vars(settings or Settings()))
        self.settings = replace(settings, detector_model=settings.detector_model and settings.detector_model.absolute())
        self.methods = Methods(self.settings)
        self.archive = archive
        self.exclude = [exclude] if isinstance(exclude, str) else list(exclude)
        self.named = set() if paths is None else _roots(path_list(paths), archive)
        if paths is None and not _has_folders(archive):
            raise InputError(f"name a video or folder to index; {archive} remembers no folder yet")


class RunPlan:
    """The files that a run will read. Making a plan changes nothing."""

    def __init__(self, request: Request, ledger: Ledger, *, force: bool, outdated: bool) -> None:
        self.folders = Folders(ledger.folders, request.named, request.settings, request.exclude)
        self.roots = request.named or set(ledger.folders)
        self.found = discover(self.roots, ledger.known, request.archive, self.folders)
        forced = self.found.files if force else ledger.unfinished
        self.work = survey(self.found.files, ledger.known, request.methods, forced, self.folders, outdated=outdated)
        # Workers serve all folders, so they get the widest limits.
        used = {assignment.method.settings for assignment in self.work.assignments} or {request.settings}
        limits = {name: max(getattr(settings, name) for settings in used) for name in WORKER_LIMITS}
        self.pool_settings = replace(request.settings, **limits)


def _has_folders(archive: Path) -> bool:
    if is_blank(archive):
        return False
    with reading(archive, upgrade=False) as connection:
        return bool(folder_rows(connection))


def _roots(paths: list[PathName], archive: Path) -> set[str]:
    """The canonical paths.

    An absent one is an error, unless the archive has files under it, as on an unplugged disk.
    """
    roots = {canonical(path): os.fspath(path) for path in paths}
    if absent := [root for root in roots if stamp_of(root) is None]:
        known: Iterable[str] = ()
        if not is_blank(archive):
            with reading(archive) as connection:
                known = video_rows(connection)
        for root in absent:
            if not any(is_under(path, [root]) for path in known):
                hint = "; capdex reads files only, so download it first" if "://" in roots[root] else ""
                raise InputError(f"there is no file or folder {roots[root]}{hint}")
    return set(roots)

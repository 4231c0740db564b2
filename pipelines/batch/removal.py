"""Takes files out of an archive. The files themselves are never touched."""

import os
from collections.abc import Iterable
from pathlib import Path

from indexer.archive import Archive
from indexer.errors import InputError
from indexer.store.connection import reading
from indexer.store.inventory import unfinished_paths, video_records
from indexer.store.writer import Writer
from pipelines.batch.discover import PathName, canonical, is_under, path_list
from pipelines.batch.identity import stamp_of
from pipelines.batch.refresh import refresh_search


def remove(
    paths: PathName | Iterable[PathName] = (), db: PathName = "capdex.db", *, missing: bool = False
) -> list[str]:
    """Forget videos, or all those in folders, and return their paths.

    With `missing`, only those that are not there now; of the whole archive when no path is given.
    """
    archive, names = Path(db), path_list(paths, required=False)
    if not names and not missing:
        raise InputError("name the videos or folders to remove, or use --missing")
    with Archive(archive) as searchable, Writer(archive) as writer:  # in this order, no archive is made
        with reading(archive) as connection:
            known = video_records(connection).keys() | unfinished_paths(connection)
        chosen = set() if names else known
        for name in names:
            roots = {canonical(name), os.path.abspath(name)}  # noqa: PTH100 (a merged path is as it was there)
            chosen |= {path for path in known if is_under(path, roots)} or {searchable.video(name).path}
        removed = sorted(path for path in chosen if not missing or stamp_of(path) is None)
        if removed:
            writer.remove(removed)
    refresh_search(archive)
    return removed

"""Takes files out of an archive. The files themselves are never touched."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NoReturn

from indexer.archive import Archive, NotFoundError
from indexer.errors import InputError
from indexer.store import queries
from indexer.store.inventory import folder_rows, unfinished_paths
from indexer.store.transactions import reading
from indexer.store.writer import Writer
from pipelines.batch.discover import PathName, canonical, is_under, path_list
from pipelines.batch.refresh import refresh_search


def remove(
    paths: PathName | Iterable[PathName] = (), db: PathName = "capdex.db", *, missing: bool = False
) -> list[str]:
    """Forget videos, or all those in folders, and return their paths. A remembered folder is forgotten too.

    With `missing`, it forgets only files that were deleted from a folder that still has other files, and no path means
    the whole archive. A folder that is gone or empty may be on an unplugged disk, so its files stay.
    """
    archive, names = Path(db), path_list(paths, required=False)
    if not names and not missing:
        raise InputError("name the videos or folders to remove, or use --missing")
    # Archive first: it refuses an absent file, which Writer would create.
    with Archive(archive) as searchable, Writer(archive) as writer:
        with reading(archive) as connection:
            files = set(queries.paths(connection).values()) | unfinished_paths(connection)
            known = files | folder_rows(connection).keys()
        chosen = set() if names else known
        for name in names:
            chosen |= _at(name, known) or _refuse(name, searchable)
        removed = sorted(_deleted(chosen & files) if missing else chosen)
        if removed:
            writer.remove(removed)
    if removed:
        refresh_search(archive)
    return [path for path in removed if path in files]


def _deleted(paths: Iterable[str]) -> Iterator[str]:
    in_use = cache(_holds_something)
    return (path for path in paths if _is_absent(path) and in_use(Path(path).parent))


def _is_absent(path: str) -> bool:
    """Whether the system says that there is no such file. Any other error may hide one that is there."""
    try:
        Path(path).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


def _holds_something(folder: Path) -> bool:
    """Whether a folder has a visible entry. An unplugged disk leaves no folder, or a mount point with hidden files."""
    with suppress(OSError), os.scandir(folder) as entries:
        return any(not entry.name.startswith(".") for entry in entries)
    return False


def _at(name: PathName, known: Collection[str]) -> set[str]:
    for root in canonical(name), os.path.abspath(name):  # noqa: PTH100 (a merged path is as it was there)
        if found := {path for path in known if is_under(path, [root])}:
            return found
    return set()


def _refuse(name: PathName, archive: Archive) -> NoReturn:
    """Raise for a name that is not a path in the archive.

    Other commands accept the end of a path, but here a wrong guess would lose captions.
    """
    try:
        hint = f"to remove {archive.video(name).path}, give that path"
    except InputError:
        hint = "`capdex status` lists what it has"
    raise NotFoundError(f"the archive has no video or folder at {canonical(name)}; {hint}")

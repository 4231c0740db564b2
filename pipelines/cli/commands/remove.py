import os
from pathlib import Path
from typing import Annotated

import typer

from indexer.model import FileState
from indexer.store.inventory import folder_rows
from indexer.store.transactions import reading
from pipelines.cli.options import DEFAULT_DB, Config, Db, expanded
from pipelines.cli.output import counted, note, plain

_MOST_FOLDERS = 10


def run(
    paths: Annotated[list[str] | None, typer.Argument(metavar="PATH", help="Videos or folders.")] = None,
    db: Db = DEFAULT_DB,
    config: Config = None,
    missing: Annotated[
        bool, typer.Option("--missing", help="Only files that were deleted from a folder that is there.")
    ] = False,
) -> None:
    """Take videos and their captions out of the archive. The files themselves stay."""
    from indexer.archive import Archive
    from pipelines.batch.discover import canonical, is_under
    from pipelines.batch.removal import remove

    names = expanded(paths or [])
    folders = _remembered(db)
    removed = remove(names, db, missing=missing)
    for path in removed:
        print(plain(path))
    note(f"Removed {counted(len(removed), 'file')} from the archive.")
    for folder in sorted(folders - _remembered(db)):
        note(f"`capdex index` no longer reads {folder}")
    if missing:
        roots = {canonical(path) for path in names}
        absent = [video.path for video in Archive(db).videos(states=[FileState.MISSING])]
        _note_kept([path for path in absent if not roots or is_under(path, roots)])


def _remembered(db: Path) -> set[str]:
    with reading(db) as connection:
        return set(folder_rows(connection))


def _note_kept(paths: list[str]) -> None:
    if paths:
        folders = sorted(set(map(_highest_absent, {Path(path).parent for path in paths})))
        note(f"Kept {counted(len(paths), 'missing file')} in folders that are gone, empty or cannot be opened.")
        note("Their disk may be unplugged. If a folder is gone for good, give it to `capdex remove` without --missing:")
        for folder in folders[:_MOST_FOLDERS]:
            note(f"  {folder}")
        if len(folders) > _MOST_FOLDERS:
            note(f"  and {len(folders) - _MOST_FOLDERS:,} more: see `capdex status --state missing`")


def _highest_absent(folder: Path) -> Path:
    """The highest folder on the way down to this one that is absent. If none is, the folder itself."""
    return next((above for above in reversed(folder.parents) if not os.path.exists(above)), folder)  # noqa: PTH110

from typing import Annotated

import typer

from indexer.model import FileState
from pipelines.cli.options import DEFAULT_DB, Config, Db, expanded
from pipelines.cli.output import counted, note, plain


def run(
    paths: Annotated[list[str] | None, typer.Argument(metavar="PATH", help="Videos or folders.")] = None,
    db: Db = DEFAULT_DB,
    config: Config = None,
    missing: Annotated[bool, typer.Option("--missing", help="Only files that are not there now.")] = False,
) -> None:
    """Take videos and their captions out of the archive. The files themselves stay."""
    from indexer.archive import Archive
    from pipelines.batch.removal import remove

    removed = remove(expanded(paths or []), db, missing=missing)
    for path in removed:
        print(plain(path))
    note(f"Removed {counted(len(removed), 'file')} from the archive.")
    if missing and not paths and (left := Archive(db).count_videos(states=[FileState.MISSING])):
        note(f"Kept {counted(left, 'file')} behind a permission or disk error; see `capdex status --state missing`.")

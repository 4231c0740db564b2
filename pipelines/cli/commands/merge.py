from pathlib import Path
from typing import Annotated

import typer

from pipelines.cli.options import DEFAULT_DB, SOME_FILES_FAILED, Config, Db, expanded
from pipelines.cli.output import counted, note


def run(
    archives: Annotated[list[Path], typer.Argument(metavar="ARCHIVE", help="The archives to copy from.")],
    db: Db = DEFAULT_DB,
    config: Config = None,
    folder: Annotated[
        list[str] | None, typer.Option(metavar="THERE=HERE", help="Where their folder is here; may be repeated.")
    ] = None,
) -> None:
    """Copy the videos of other archives into this one, without reading them again."""
    from pipelines.batch.merging import merge

    folders = {there: here for there, _, here in (pair.partition("=") for pair in folder or [])}
    if not all([*folders, *folders.values()]):
        raise typer.BadParameter("write it like /mnt/videos=/media/videos", param_hint="--folder")
    merged = merge(expanded(archives), db, folders=folders)
    for path in merged.conflicts:
        note(f"conflict: {path}: two different videos have this path; to keep both, give one another with --folder")
    note(
        f"{counted(len(merged.added), 'file')} added, {len(merged.improved):,} replaced by a better reading, "
        f"{len(merged.present):,} already here"
    )
    if merged.conflicts:
        raise typer.Exit(SOME_FILES_FAILED)

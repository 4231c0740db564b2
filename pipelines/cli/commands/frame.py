"""`capdex frame`."""

from pathlib import Path
from typing import Annotated

import typer

from indexer.archive import Archive
from indexer.errors import InputError, MediaError
from indexer.times import parse_time
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db
from pipelines.cli.output import plain


def run(
    video: shared.VideoArgument,
    time: shared.Time,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="PNG, JPEG, WebP... Default: NAME-SECONDS.png."),
    ] = None,
    force: shared.Force = False,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Save the frame that shows at a moment, and print the file's name."""
    from indexer.video.clips import save_frame

    seconds = parse_time(time)
    path = Path(video) if Path(video).is_file() else Path(Archive(db).video(video).path)
    output = output or Path(f"{path.stem}-{seconds:.3f}.png")
    try:
        save_frame(path, seconds, output, overwrite=force)
    except MediaError as error:
        raise InputError(f"{path}: {error}") from error
    print(plain(output))

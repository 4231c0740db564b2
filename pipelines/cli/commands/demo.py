"""`capdex demo`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from pipelines.cli.options import DEFAULT_DB, Config
from pipelines.cli.output import note


def run(
    folder: Annotated[Path, typer.Option(metavar="DIR", help="Where the video is put.")] = Path("capdex-demo"),
    db: Annotated[
        Path | None, typer.Option("--db", metavar="FILE", help="The archive; else a new one beside the video.")
    ] = None,
    config: Config = None,
) -> None:
    """Draw a short captioned video, index it and search it."""
    from pipelines.cli.commands import index, search
    from pipelines.demo import QUERY, draw_demo

    db = db or folder / DEFAULT_DB  # never the user's own archive, unless it is named
    note(f"Drawing a short news item into {folder} ...")
    video = draw_demo(folder)
    option = f"--db {shlex.quote(str(db))}"
    note("")
    note(f"$ capdex index {shlex.quote(str(video))} {option}")
    index.run([str(video)], db=db, config=config)
    note("")
    note(f"$ capdex search {QUERY} {option}")
    search.run(query=[QUERY], db=db, config=config)
    sys.stdout.flush()
    for line in (
        "",
        "Try next:",
        f"  capdex serve {option}",
        f"  capdex at {shlex.quote(str(video))} 0:05 {option}",
        f"  capdex export --format srt {option}",
        "  capdex index YOUR_FOLDER",
    ):
        note(line)

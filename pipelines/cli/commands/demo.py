"""`capdex demo`."""

import shlex
import shutil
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
    """Draw a short captioned video, index it and search it; then follow its story over three days."""
    from pipelines.cli.commands import catalogue, index, search, stats
    from pipelines.cli.searching import short_path
    from pipelines.demo import QUERY, draw_bulletins, draw_demo

    db = db or folder / DEFAULT_DB  # never the user's own archive, unless it is named
    note(f"Drawing a short news item and five bulletins into {folder} ...")
    video = draw_demo(folder)
    bulletins, sheet = draw_bulletins(folder, video)
    option = f"--db {shlex.quote(str(db))}"
    videos = [str(path) for path in (video, *bulletins)]
    _show(f"index {shlex.join(videos)} {option}")
    index.run(videos, db=db, config=config)
    _show(f"search {QUERY} {option}")
    search.run(query=[QUERY], db=db, config=config)
    _show(f"catalogue {shlex.quote(str(sheet))} {option}")
    catalogue.run(sheet, db=db)
    _show(f"stats {QUERY} --by channel,day {option}")
    stats.run(query=[QUERY], by=["channel,day"], db=db, config=config)
    sys.stdout.flush()
    # scripts/run.py starts capdex from an environment that is not on the user's PATH.
    capdex = "capdex" if shutil.which("capdex") else shlex.quote(short_path(f"{Path(sys.executable).parent}/capdex"))
    for line in (
        "",
        "Try next:",
        f"  {capdex} serve {option}",
        f"  {capdex} search {QUERY} --order aired {option}",
        f"  {capdex} at {shlex.quote(str(video))} 0:05 {option}",
        f"  {capdex} export {shlex.quote(str(video))} --format srt {option}",
        f"  {capdex} index YOUR_FOLDER",
    ):
        note(line)


def _show(command: str) -> None:
    sys.stdout.flush()
    note("")
    note(f"$ capdex {command}")

"""`capdex at`."""

from typing import Annotated

import typer

from indexer.archive import Archive
from indexer.errors import InputError, MediaError
from indexer.export.tables import caption_object
from indexer.times.seconds import format_time
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db, Json
from pipelines.cli.output import note, print_json, print_table


def run(
    video: shared.VideoArgument,
    time: shared.Time,
    as_json: Json = False,
    layout: Annotated[bool, typer.Option("--layout", help="Only the text, with its rows and indentation.")] = False,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Show the text that is on screen at a moment."""
    if layout and as_json:
        raise InputError("--layout does not go with --json")
    archive = Archive(db)
    known = archive.video(video)
    seconds = known.seconds(time)
    about = known.reason or f"the video lasts {format_time(known.duration)}"
    nothing = f"No text at {format_time(seconds)} ({about})."
    if layout:
        from indexer.settings import load_settings
        from pipelines.layout import layout_at

        try:
            rows = layout_at(archive, known.id, seconds, load_settings(config))
        except MediaError as error:
            raise InputError(f"{known.path}: {error}") from error
        if not rows:
            raise shared.no_hit(nothing)
        if known.is_missing:
            note("The file is not there now, so indentation within a caption is not known.")
        print(*rows, sep="\n")
    elif not (captions := archive.at(known.id, seconds)):
        raise shared.no_hit(nothing)
    elif as_json:
        print_json(map(caption_object, captions))
    else:
        print_table((shared.shown_times(c.start, c.end, c.timebase), c.kind, shared.one_line(c.text)) for c in captions)

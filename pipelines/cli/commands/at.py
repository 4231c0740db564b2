"""`capdex at`."""

from indexer.archive import Archive
from indexer.export.tables import caption_object
from indexer.times import format_time
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db, Json
from pipelines.cli.output import print_json, print_table


def run(
    video: shared.VideoArgument,
    time: shared.Time,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Show the text that is on screen at a moment."""
    archive = Archive(db)
    known = archive.video(video)
    seconds = known.seconds(time)
    captions = archive.at(known.id, seconds)
    if not captions:
        about = known.reason or f"the video lasts {format_time(known.duration)}"
        raise shared.no_hit(f"No text at {format_time(seconds)} ({about}).")
    if as_json:
        print_json(map(caption_object, captions))
    else:
        print_table((shared.shown_times(c.start, c.end, c.timebase), c.kind, shared.one_line(c.text)) for c in captions)

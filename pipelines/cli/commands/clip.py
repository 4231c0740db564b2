"""`capdex clip`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from indexer.errors import MediaError
from indexer.records.filters import Filters
from indexer.records.hits import Order
from indexer.times.seconds import format_time
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, SOME_FILES_FAILED, Config, Db
from pipelines.cli.output import counted, note, plain


@shared.with_filter_options
def run(
    query: shared.Query,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="An MP4.")] = Path("supercut.mp4"),
    force: shared.Force = False,
    limit: Annotated[int, typer.Option(min=0, metavar="N", help="Cut the first N hits; 0 cuts all.")] = 0,
    pad: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Added before and after each hit.")] = 0.5,
    longest: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Taken of one hit at most; 0: all.")] = 30,
    label: Annotated[bool, typer.Option("--label", help="Show each cut's file and time in the picture.")] = False,
    order: shared.Ordering = Order.TIME,
    together_with: shared.With = None,
    exact: shared.Exact = False,
    filters: Filters = shared.NO_FILTERS,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Cut the hits into one video with sound, and print the file's name."""
    from indexer.video.convert.clips import Cut, plan_cuts, write_supercut

    def report(cut: Cut, error: MediaError | None) -> None:
        times = shared.shown_times(*cut.span, cut.video.timebase)
        note(f"{shared.short_path(cut.video.path)}  {times}" + (f"  left out: {error}" if error else ""))

    archive, text = shared.searched_archive(db), " ".join(query)
    search = partial(archive.search, text, filters, together_with=together_with, order=order, fold=False, limit=limit)
    hits = search(exact=True).hits or search(exact=exact).hits
    if not hits:
        raise shared.nothing_found(archive, text, filters, together_with, exact)
    videos = {video_id: archive.video(video_id) for video_id in {hit.caption.video_id for hit in hits}}
    cuts = plan_cuts((replace(hit.caption, end=hit.appearances[0].end) for hit in hits), videos, pad, longest)
    near = ", all near, since none is exact" if hits[0].near else ""
    length = format_time(sum(cut.span.end - cut.span.start for cut in cuts))
    note(f"{counted(len(hits), 'hit')}{near}: {counted(len(cuts), 'cut')}, {length} in all")
    written = write_supercut(cuts, output, overwrite=force, label=label, on_cut=report)
    print(plain(output))
    if len(written) < len(cuts):
        raise typer.Exit(SOME_FILES_FAILED)

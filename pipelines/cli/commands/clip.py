"""`capdex clip`."""

from pathlib import Path
from typing import Annotated

import typer

from indexer.errors import MediaError
from indexer.records import Filters, Order
from indexer.times import format_time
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
    order: shared.Ordering = Order.TIME,
    together_with: shared.With = None,
    exact: shared.Exact = False,
    filters: Filters = shared.NO_FILTERS,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Cut the hits into one video with sound, and print the file's name."""
    from indexer.video.clips import Cut, plan_cuts, write_supercut

    def report(cut: Cut, error: MediaError | None) -> None:
        times = f"{format_time(cut.span.start)}-{format_time(cut.span.end)}"
        note(f"{shared.short_path(cut.video.path)}  {times}" + (f"  left out: {error}" if error else ""))

    archive = shared.searched_archive(db)
    hits = archive.search(
        " ".join(query), filters, together_with=together_with, exact=exact, order=order, fold=False, limit=limit
    ).hits
    if not hits:
        raise shared.no_hit()
    videos = {video_id: archive.video(video_id) for video_id in {hit.caption.video_id for hit in hits}}
    cuts = plan_cuts((hit.caption for hit in hits), videos, pad, longest)
    near = f", {count:,} of them near (--exact leaves those out)" if (count := sum(h.near for h in hits)) else ""
    length = format_time(sum(cut.span.end - cut.span.start for cut in cuts))
    note(f"{counted(len(hits), 'hit')}{near}: {counted(len(cuts), 'cut')}, {length} in all")
    written = write_supercut(cuts, output, overwrite=force, on_cut=report)
    print(plain(output))
    if len(written) < len(cuts):
        raise typer.Exit(SOME_FILES_FAILED)

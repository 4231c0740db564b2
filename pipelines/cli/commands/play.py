"""`capdex play`."""

from typing import Annotated

import typer

from indexer.errors import InputError
from indexer.model import FileState
from indexer.records import Filters, Order
from indexer.times import format_time
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db
from pipelines.cli.output import counted, note
from pipelines.cli.player import Player, play


@shared.with_filter_options
def run(
    query: shared.Query,
    hit: Annotated[int, typer.Option("--hit", "-n", min=1, metavar="N", help="The number that search shows.")] = 1,
    player: Annotated[Player | None, typer.Option(case_sensitive=False, help="Default: the first installed.")] = None,
    order: shared.Ordering = Order.RELEVANCE,
    fold: Annotated[bool, typer.Option("--fold/--no-fold", help="Count a video's repeats as one hit.")] = True,
    together_with: shared.With = None,
    exact: shared.Exact = False,
    filters: Filters = shared.NO_FILTERS,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Open a hit in mpv, VLC or ffplay."""
    archive = shared.searched_archive(db)
    results = archive.search(
        " ".join(query),
        filters,
        together_with=together_with,
        exact=exact,
        order=order,
        fold=fold,
        limit=1,
        offset=hit - 1,
    )
    if not results.hits:
        raise shared.no_hit(f"Only {counted(results.total, 'hit')}." if results.total else "No hit.")
    caption = results.hits[0].caption
    if archive.video(caption.video_id).state == FileState.MISSING:
        raise InputError(f"the hit is in {caption.video}, which is not there now")
    near = " (near)" if results.hits[0].near else ""
    note(f"{shared.short_path(caption.video)}  {format_time(caption.start)}{near}  {shared.one_line(caption.text)}")
    play(caption.video, caption.jump_time, player)

"""`capdex play`."""

from typing import Annotated

import typer

from indexer.records.filters import Filters
from indexer.records.hits import Order
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db
from pipelines.cli.player import Player, play


@shared.with_filter_options
def run(
    query: shared.Query,
    hit: Annotated[int, typer.Option("--hit", "-n", min=1, metavar="N", help="The number that search shows.")] = 1,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="Take QUERY for a video, and open it here.")] = None,
    player: Annotated[Player | None, typer.Option(case_sensitive=False, help="Default: the first installed.")] = None,
    order: shared.Ordering = Order.RELEVANCE,
    fold: shared.Fold = True,
    together_with: shared.With = None,
    exact: shared.Exact = False,
    filters: Filters = shared.NO_FILTERS,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Open a hit in mpv, VLC, ffplay or the browser."""
    if at is None:
        caption = shared.numbered_hit(db, " ".join(query), hit, filters, together_with, exact, order=order, fold=fold)
        play(caption.video, caption.jump_time, player)
    else:
        path, seconds = shared.moment_in(db, " ".join(query), at)
        play(str(path), seconds, player)

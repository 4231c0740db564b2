"""`capdex frame`."""

from pathlib import Path
from typing import Annotated

import typer

from indexer.errors import InputError, MediaError
from indexer.records.filters import Filters
from indexer.records.hits import Order
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db
from pipelines.cli.output import plain


@shared.with_filter_options
def run(
    words: Annotated[list[str], typer.Argument(metavar="VIDEO TIME", help="Or, with --hit, a query.")],
    hit: Annotated[
        int | None, typer.Option("--hit", "-n", min=1, metavar="N", help="That hit's clearest frame.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="PNG, JPEG, WebP... Default: NAME-SECONDS.png."),
    ] = None,
    force: shared.Force = False,
    order: shared.Ordering = Order.RELEVANCE,
    fold: shared.Fold = True,
    together_with: shared.With = None,
    exact: shared.Exact = False,
    filters: Filters = shared.NO_FILTERS,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Save the frame that shows at a moment, or a hit's, and print the file's name."""
    from indexer.video.convert.clips import save_frame

    if hit:
        caption = shared.numbered_hit(db, " ".join(words), hit, filters, together_with, exact, order=order, fold=fold)
        path, seconds = Path(caption.video), caption.jump_time
    elif len(words) == 2:
        path, seconds = shared.moment_in(db, *words)
    else:
        raise InputError("give a video and a time, or --hit N and a query")
    output = output or Path(f"{path.stem}-{seconds:.3f}.png")
    try:
        save_frame(path, seconds, output, overwrite=force)
    except MediaError as error:
        raise InputError(f"{path}: {error}") from error
    print(plain(output))

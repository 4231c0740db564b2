"""`capdex search`."""

import os
import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from indexer.errors import InputError
from indexer.export import HitFormat
from indexer.export.tables import hit_object
from indexer.records.filters import Filters
from indexer.records.hits import Hit, Order
from indexer.times.timecode import Timebase
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db, Json
from pipelines.cli.output import counted, note, plain, print_json, write_file_text

_PAGE = 20  # hits
_WIDTH = 110  # columns for a list of times
_BOLD_YELLOW = ("\x1b[1;33m", "\x1b[0m")
_DIM = ("\x1b[2m", "\x1b[0m")


@shared.with_filter_options
def run(
    query: shared.Query,
    as_json: Json = False,
    file_format: Annotated[
        HitFormat | None, typer.Option("--format", case_sensitive=False, help="For a spreadsheet or an edit suite.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Hits to show; 0 gives all. Default: 20; all with --format.")
    ] = None,
    offset: Annotated[int, typer.Option(min=0, metavar="N", help="Hits to skip.")] = 0,
    order: shared.Ordering = Order.RELEVANCE,
    fold: Annotated[
        bool | None, typer.Option("--fold/--no-fold", help="One row for a video's repeats. Default: in plain text.")
    ] = None,
    together_with: shared.With = None,
    exact: shared.Exact = False,
    filters: Filters = shared.NO_FILTERS,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Find captions, and the times to jump to."""
    if file_format and (as_json or fold):
        raise InputError(f"--format does not go with {'--json' if as_json else '--fold: it lists every appearance'}")
    fold = not (as_json or file_format) if fold is None else fold
    limit = (0 if file_format else _PAGE) if limit is None else limit
    archive, text = shared.searched_archive(db), " ".join(query)
    with archive.stream(
        text, filters, together_with=together_with, exact=exact, order=order, fold=fold, limit=limit, offset=offset
    ) as results:
        if as_json:
            print_json(map(hit_object, results.hits))
        elif file_format:
            hits = results.hits if file_format == HitFormat.CSV else _with_timebases(results.hits)
            write_file_text(archive.export_hits(hits, file_format, title=text))
        else:
            color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            for number, hit in enumerate(results.hits, offset + 1):
                print(_described(number, hit, color))
    if not results.total:
        raise shared.nothing_found(archive, text, filters, together_with, exact)
    if results.total <= offset:
        raise shared.no_hit(f"No hit after the first {results.total:,}.")
    if limit and (shown := offset + limit) < results.total:
        sys.stdout.flush()
        note(f"{offset + 1:,} to {shown:,} of {counted(results.total, 'hit')}; for more, --offset {shown} or --limit 0")


def _with_timebases(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Fill in frame rates from the files, since an archive from 0.1.0 has none until its next run."""

    @cache
    def timebase_of(video: str) -> Timebase | None:
        from indexer.video.decoding.timecodes import read_timebase

        return read_timebase(Path(video))

    for hit in hits:
        timebase = hit.caption.timebase or timebase_of(hit.caption.video)
        if timebase is None and hit.missing:
            note(f"left out: a hit in {hit.caption.video}, which is not there now and whose frame rate is not known")
        else:
            yield replace(hit, caption=replace(hit.caption, timebase=timebase))


def _described(number: int, hit: Hit, color: bool) -> str:
    caption = hit.caption
    labels = caption.kind + ", near" * hit.near + ", file missing" * hit.missing
    times = [shared.shown_times(start, end, caption.timebase) for _, start, end in hit.appearances]
    way = caption.link if caption.link_plays else plain(caption.command)
    lines = [
        f"{number:>3}. {plain(shared.short_path(caption.video))}  {times[0]}  ({labels})",
        *(shared.one_line(shown.text, spans, _BOLD_YELLOW if color else ("", "")) for shown, spans in hit.excerpts),
        *(textwrap.wrap(f"again at {', '.join(times[1:])}", _WIDTH, break_on_hyphens=False) if times[1:] else []),
        *([] if hit.missing else [way.join(_DIM) if color else way]),
    ]
    return "\n     ".join(lines)

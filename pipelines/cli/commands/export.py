"""`capdex export`."""

from typing import Annotated

import typer

from indexer.archive import Archive
from indexer.export import SUBTITLE_KINDS, Format
from indexer.model import Kind
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db
from pipelines.cli.output import write_file_text


def run(
    video: Annotated[str | None, typer.Argument(metavar="[VIDEO]", help="A video or folder. Default: all.")] = None,
    file_format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What to print.")
    ] = Format.JSONL,
    kind: shared.Kinds = None,
    not_kind: shared.NotKinds = None,
    source: shared.Sources = None,
    start: shared.From = None,
    end: shared.To = None,
    min_confidence: shared.Confidence = 0,
    unreadable: Annotated[
        bool, typer.Option("--unreadable", help="List the writing that was seen but could not be read.")
    ] = False,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Print captions as JSON Lines, CSV or subtitles.

    Subtitles leave out logos, clocks, tickers and scene text, unless --kind says otherwise.
    """
    videos = None if video is None else [video]
    usual_kinds = SUBTITLE_KINDS if file_format.is_subtitles else frozenset(Kind)
    filters = shared.filters_from(videos, kind, not_kind, source, start, end, min_confidence, usual_kinds=usual_kinds)
    write_file_text(Archive(db).export(None, file_format, filters, unreadable=unreadable))

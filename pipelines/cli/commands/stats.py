"""`capdex stats`."""

from typing import Annotated, Any

import typer

from indexer.archive import Archive
from indexer.errors import InputError
from indexer.export.tables import csv_lines
from indexer.records import Grouping, Stat
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db, Json
from pipelines.cli.output import print_json, print_table, write_file_text


def run(
    query: shared.Query,
    by: Annotated[Grouping, typer.Option(case_sensitive=False, help="What a row stands for.")] = Grouping.VIDEO,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: Json = False,
    together_with: shared.With = None,
    exact: shared.Exact = False,
    video: shared.Videos = None,
    kind: shared.Kinds = None,
    not_kind: shared.NotKinds = None,
    source: shared.Sources = None,
    start: shared.From = None,
    end: shared.To = None,
    min_confidence: shared.Confidence = 0,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Count a query's appearances and seconds on screen, by video or folder."""
    if as_csv and as_json:
        raise InputError("choose one of --csv and --json")
    filters = shared.filters_from(video, kind, not_kind, source, start, end, min_confidence)
    archive = Archive(db)
    stats = archive.stats(" ".join(query), filters, together_with=together_with, exact=exact, by=by)
    if not stats:
        raise shared.no_hit()
    rows = [_fields(stat, by) for stat in stats]
    if as_json:
        print_json(rows)
    elif as_csv:
        write_file_text(csv_lines(list(rows[0]), (list(row.values()) for row in rows)))
    else:
        _print_with_total(stats, by, archive.indexed_seconds(filters))


def _fields(stat: Stat, by: Grouping) -> dict[str, Any]:
    return {
        by: stat.path,
        "appearances": stat.appearances,
        "seconds": stat.seconds,
        "near_appearances": stat.near_appearances,
        "near_seconds": stat.near_seconds,
        "hours_indexed": round(stat.indexed_seconds / 3600, 6),
    }


def _print_with_total(stats: list[Stat], by: Grouping, seconds_searched: float) -> None:
    rows = [(s.appearances, s.seconds, s.near_appearances, s.near_seconds, s.indexed_seconds) for s in stats]
    rows.append((*map(sum, list(zip(*rows, strict=True))[:4]), seconds_searched))  # type: ignore[arg-type]
    names = [*(shared.short_path(stat.path) for stat in stats), "all that was searched"]
    table = [["appearances", "seconds", "near", "near seconds", "hours indexed", by]]
    for (count, seconds, near, near_seconds, indexed), name in zip(rows, names, strict=True):
        table.append(
            [f"{count:,}", f"{seconds:,.1f}", f"{near:,}", f"{near_seconds:,.1f}", f"{indexed / 3600:,.3f}", name]
        )
    print_table(table, right=range(5))

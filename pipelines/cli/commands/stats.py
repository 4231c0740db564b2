"""`capdex stats`."""

from functools import partial
from typing import Annotated

import typer

from indexer.errors import InputError
from indexer.records.filters import Filters
from indexer.records.stats import Grouping, Stat
from indexer.trends.tables import columns_from, is_ranking, stat_object, stats_as_csv
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db, Json
from pipelines.cli.output import print_json, print_table, write_file_text


@shared.with_filter_options
def run(
    query: shared.Query,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="What a row stands for, such as channel,day: fields, kind, day, week, month, year, folder, "
            "or video (the default).",
        ),
    ] = None,
    versus: Annotated[
        list[str] | None, typer.Option("--vs", metavar="QUERY", help="Count this query too. Repeatable.")
    ] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: Json = False,
    together_with: shared.With = None,
    exact: shared.Exact = False,
    filters: Filters = shared.NO_FILTERS,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Count a query's appearances and seconds on screen, by video, catalogue field or date."""
    if as_csv and as_json:
        raise InputError("choose one of --csv and --json")
    archive, text = shared.searched_archive(db), " ".join(query)
    columns, queries = columns_from(by or Grouping.VIDEO), list(dict.fromkeys([text, *(versus or ())]))
    count = partial(archive.stats, text, filters, together_with=together_with, exact=exact, versus=queries[1:])
    stats = count(by=columns)
    if as_json:
        print_json(map(stat_object, stats))
    elif stats and as_csv:
        write_file_text(stats_as_csv(stats, columns))
    elif stats:
        apart = count() if Grouping.FOLDER in columns or "kind" in columns else stats  # rows that do not overlap
        read = archive.indexed_seconds(filters)
        totals = [_total([stat for stat in apart if stat.query == one], read, one) for one in queries]
        _print([*stats, *totals], columns, with_query=len(queries) > 1)
    if not any(stat.appearances or stat.near_appearances for stat in stats):
        raise shared.nothing_found(archive, text, filters, together_with, exact)


def _total(stats: list[Stat], indexed_seconds: float, query: str) -> Stat:
    return Stat(
        path="",
        video_id=None,
        appearances=sum(stat.appearances for stat in stats),
        seconds=sum(stat.seconds for stat in stats),
        near_appearances=sum(stat.near_appearances for stat in stats),
        near_seconds=sum(stat.near_seconds for stat in stats),
        indexed_seconds=indexed_seconds,
        query=query,
    )


def _print(stats: list[Stat], columns: list[str], *, with_query: bool) -> None:
    """The figures come first, since names can be long."""
    with_share = not is_ranking(columns)
    figures = ["appearances", "seconds", "near", "near seconds", "hours indexed", *["share"] * with_share]
    rows = [[*figures, *["query"] * with_query, *columns]]
    total = [*[""] * (len(columns) - 1), "(all that was searched)"]
    for stat in stats:
        counts = [f"{stat.appearances:,}", f"{stat.seconds:,.1f}", f"{stat.near_appearances:,}"]
        times = [f"{stat.near_seconds:,.1f}", f"{stat.indexed_seconds / 3600:,.3f}"]
        share = "" if stat.share is None else f"{stat.share:.3%}"
        names = [_name(column, value) for column, value in stat.group.items()] or total
        rows.append([*counts, *times, *[share] * with_share, *[stat.query] * with_query, *names])
    print_table(rows, right=range(len(figures)))


def _name(column: str, value: str | None) -> str:
    return "(none)" if value is None else shared.short_path(value) if column in list(Grouping) else value

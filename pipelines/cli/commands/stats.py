"""`capdex stats`."""

from typing import Annotated

import typer

from indexer.errors import InputError
from indexer.export.tables import stat_object, stats_as_csv
from indexer.records import Filters, Grouping, Stat
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db, Json
from pipelines.cli.output import print_json, print_table, write_file_text


@shared.with_filter_options
def run(
    query: shared.Query,
    by: Annotated[Grouping, typer.Option(case_sensitive=False, help="What a row stands for.")] = Grouping.VIDEO,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: Json = False,
    together_with: shared.With = None,
    exact: shared.Exact = False,
    filters: Filters = shared.NO_FILTERS,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Count a query's appearances and seconds on screen, by video or folder."""
    if as_csv and as_json:
        raise InputError("choose one of --csv and --json")
    archive, text = shared.searched_archive(db), " ".join(query)
    stats = archive.stats(text, filters, together_with=together_with, exact=exact, by=by)
    if not stats:
        raise shared.nothing_found(archive, text, filters, together_with, exact)
    if as_json:
        print_json(stat_object(stat, by) for stat in stats)
    elif as_csv:
        write_file_text(stats_as_csv(stats, by))
    else:
        header = ["appearances", "seconds", "near", "near seconds", "hours indexed", by]
        rows = (_row([stat], stat.indexed_seconds, shared.short_path(stat.path)) for stat in stats)
        by_video = (
            stats if by == Grouping.VIDEO else archive.stats(text, filters, together_with=together_with, exact=exact)
        )
        total = _row(by_video, archive.indexed_seconds(filters), "(all that was searched)")
        print_table([header, *rows, total], right=range(5))


def _row(stats: list[Stat], indexed_seconds: float, name: str) -> list[str]:
    return [
        f"{sum(stat.appearances for stat in stats):,}",
        f"{sum(stat.seconds for stat in stats):,.1f}",
        f"{sum(stat.near_appearances for stat in stats):,}",
        f"{sum(stat.near_seconds for stat in stats):,.1f}",
        f"{indexed_seconds / 3600:,.3f}",
        name,
    ]

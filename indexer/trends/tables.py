"""The columns of `stats`, and its rows as JSON objects and CSV."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from indexer.errors import InputError
from indexer.export.tables import csv_lines
from indexer.records.filters import FIELD_PREFIX
from indexer.records.stats import Grouping, Stat

_FIGURES = ("appearances", "seconds", "near_appearances", "near_seconds", "hours_indexed", "share", "query")


def columns_from(by: str | Iterable[str]) -> list[str]:
    """The columns that make a group, from names with commas between them."""
    names = (name.strip().lower() for name in (by if isinstance(by, str) else ",".join(by)).split(","))
    columns = dict.fromkeys(FIELD_PREFIX + name if name in _FIGURES else name for name in names if name)
    if not columns:
        raise InputError("name something to group by, such as video, folder, kind, day or a field")
    return list(columns)


def is_ranking(columns: Sequence[str]) -> bool:
    """A table by video alone, or by folder alone, has only those with a hit, most seconds first."""
    return len(columns) == 1 and columns[0] in list(Grouping)


def stat_object(stat: Stat) -> dict[str, Any]:
    hours, share = round(stat.indexed_seconds / 3600, 6), stat.share and round(stat.share, 8)
    figures = stat.appearances, stat.seconds, stat.near_appearances, stat.near_seconds, hours, share, stat.query
    return {**stat.group, **dict(zip(_FIGURES, figures, strict=True))}


def stats_as_csv(stats: Iterable[Stat], by: str | Iterable[str]) -> Iterator[str]:
    return csv_lines((*columns_from(by), *_FIGURES), (stat_object(stat).values() for stat in stats))

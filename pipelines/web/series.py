"""Rows of stats by period -> the lines of a chart, with a place for each period that was not recorded."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, Literal

from indexer.errors import InputError
from indexer.records.catalogue import Fields
from indexer.records.filters import Filters
from indexer.records.stats import Stat
from indexer.times.periods import PERIODS, span_of, without_zone

Period = Literal["day", "week", "month", "year"]

MOST_LINES = 8  # more lines could not be told apart by colour
_MOST_PERIODS = 5000
_DAYS: dict[Period, float] = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
_USUAL_PERIODS = 200  # few enough that each point can be clicked


def fitting_period(catalogue: Fields, filters: Filters) -> Period:
    """The shortest period that gives a readable chart of the dates that the filters allow."""
    since, until = filters.dates
    first = max(catalogue.first_aired or date.min, since.date() if since else date.min)
    last = min(catalogue.last_aired or date.min, until.date() if until else date.max)
    return next((name for name, days in _DAYS.items() if (last - first).days <= days * _USUAL_PERIODS), "year")


def chart_of(rows: Sequence[Stat], period: Period, column: str | None, filters: Filters) -> dict[str, Any]:
    """A line for each query and each value of `column`; of many values, those with the most time on screen."""
    dated = [row for row in rows if row.group[period]]
    names = _periods_between([str(row.group[period]) for row in dated], period)
    places = {name: place for place, name in enumerate(names)}
    queries = list(dict.fromkeys(row.query for row in dated))
    seconds: Counter[str | None] = Counter()
    for row in dated:
        seconds[row.group.get(column or "")] += round((row.seconds + row.near_seconds) * 1000)
    shown = {value for value, _ in seconds.most_common(MOST_LINES // max(len(queries), 1))}
    values = sorted(shown, key=lambda value: (value is None, (value or "").casefold()))
    lines: dict[tuple[str, str | None], list[dict[str, float] | None]] = {
        (query, value): [None] * len(names) for query in queries for value in values
    }
    for row in dated:
        if points := lines.get((row.query, row.group.get(column or ""))):
            points[places[str(row.group[period])]] = _point(row)
    return {
        "period": period,
        "periods": [_within(name, filters) for name in names],
        "lines": [{"query": query, "value": value, "points": points} for (query, value), points in lines.items()],
        "values_left_out": len(seconds) - len(shown),
        "undated_appearances": sum(row.appearances + row.near_appearances for row in rows if not row.group[period]),
    }


def _periods_between(names: Sequence[str], period: Period) -> list[str]:
    if not names:
        return []
    first, last = span_of(min(names))[0].date(), span_of(max(names))[0].date()
    days = (last - first).days
    if days > _DAYS[period] * _MOST_PERIODS:
        raise InputError(
            f"from {first} to {last} is over {_MOST_PERIODS:,} {period}s; choose fewer dates or a longer period"
        )
    step = min(int(_DAYS[period]), 28)  # days; no month is stepped over
    between = (PERIODS[period](first + timedelta(day)) for day in range(0, days, step))
    return list(dict.fromkeys([*between, max(names)]))


def _within(name: str, filters: Filters) -> dict[str, Any]:
    """The dates that list a period's hits. The first and the last period may be cut short by the filters."""
    (since, until), (first, last) = filters.dates, span_of(name)
    return {
        "name": name,
        "since": filters.since if since and without_zone(since) > first else name,
        "until": filters.until if until and without_zone(until) < last else name,
    }


def _point(row: Stat) -> dict[str, float]:
    return {
        "appearances": row.appearances,
        "seconds": row.seconds,
        "near_appearances": row.near_appearances,
        "near_seconds": row.near_seconds,
        "indexed_seconds": row.indexed_seconds,
    }

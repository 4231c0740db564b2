"""Days, weeks, months and years: their names, and the time that a name stands for."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, datetime, time

from indexer.errors import InputError

# The name of the period that a day is in. Names sort in the order of time. Weeks are ISO 8601's, from Monday.
PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{:04}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: day.isoformat()[:7],
    "year": lambda day: day.isoformat()[:4],
}
_LONGER_THAN_A_DAY = re.compile(r"(?P<year>\d{4})(?:-?W(?P<week>\d\d?)|[-/](?P<month>\d\d?))?", re.IGNORECASE)


def span_of(when: str | date) -> tuple[datetime, datetime]:
    """The first and the last moment of a year, month, week or day. For a time of day, both are that time."""
    first, last = _ends(when.strip()) if isinstance(when, str) else (when, when)
    if isinstance(first, datetime):
        return first, first
    return datetime.combine(first, time.min), datetime.combine(last, time.max)


def without_zone(moment: datetime) -> datetime:
    """The time that a local clock showed."""
    return moment.replace(tzinfo=None)


def _ends(typed: str) -> tuple[date, date]:
    if not (period := _LONGER_THAN_A_DAY.fullmatch(typed)):
        from indexer.times.dates import parse_date

        return (moment := parse_date(typed)), moment
    year = int(period["year"])
    try:
        if period["week"]:
            week = int(period["week"])
            return date.fromisocalendar(year, week, 1), date.fromisocalendar(year, week, 7)
        first, last = (int(period["month"] or month) for month in (1, 12))
        return date(year, first, 1), date(year, last, monthrange(year, last)[1])
    except ValueError as error:
        raise InputError(f"the calendar has no {typed}") from error

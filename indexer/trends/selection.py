"""Filters -> which videos count, and which stretch of each."""

from collections.abc import Collection
from datetime import datetime
from fnmatch import fnmatchcase
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from indexer.records.filters import Filters
from indexer.store import queries
from indexer.store.naming import chosen_videos
from indexer.trends.holdings import Column, Holdings, Numbers, clock_of, zone_of
from indexer.writing import comparable


class Selection(NamedTuple):
    """Each array has a value for every video."""

    chosen: Numbers
    starts: Numbers  # seconds of the video; infinite where there is no limit
    ends: Numbers


def select(connection: Connection, holdings: Holdings, filters: Filters) -> Selection:
    chosen = np.ones(len(holdings.videos), bool)
    if (named := chosen_videos(connection, filters.videos)) is not None:
        chosen = np.isin(holdings.ids, list(named))
    for name, values in filters.where.items():
        chosen &= _with_any(holdings.column(name), values)
    starts, ends = _time_limits(connection, holdings, filters, chosen)
    first, last = filters.dates
    if first:
        since = _seconds_to(first, holdings)
        chosen &= (since <= 0) | (since < holdings.durations)
        starts = np.fmax(starts, since)
    if last:
        until = _seconds_to(last, holdings)
        chosen &= until >= 0
        ends = np.fmin(ends, until)
    return Selection(chosen & (starts <= ends), starts, ends)


def _with_any(column: Column, typed: Collection[str]) -> Numbers:
    """Which videos have any of the typed values. A comma separates values, and a star matches any text.

    A value that some video has exactly as typed, such as M*A*S*H, means only itself.
    """
    known = set(column.comparable)
    wanted = {comparable(value.strip()) for value in typed}
    wanted |= {part.strip() for value in wanted - known for part in value.split(",") if part.strip()}
    patterns = [value.replace("[", "[[]").replace("?", "[?]") for value in wanted - known if "*" in value]
    fitting = [
        value in wanted or (value != "" and any(fnmatchcase(value, pattern) for pattern in patterns))
        for value in column.comparable
    ]
    return np.array(fitting, bool)[column.codes]


def _time_limits(connection: Connection, holdings: Holdings, filters: Filters, chosen: Numbers) -> Numbers:
    """Each video's start and end limits, as two rows. A timecode is a different time in each video, if it has it."""
    if not filters.has_timecode:
        return np.repeat(np.array(filters.times(), float)[:, None], len(chosen), axis=1)
    spans = filters.times_in(queries.videos(connection, holdings.ids[chosen].tolist()))
    return np.array([spans.get(video.id, (np.inf, -np.inf)) for video in holdings.videos]).reshape(-1, 2).T


def _seconds_to(moment: datetime, holdings: Holdings) -> Numbers:
    """Seconds from each video's start to a moment; NaN without a date. Zones count only if both times have one."""
    return clock_of(moment) - holdings.clocks + np.nan_to_num(holdings.zones - zone_of(moment))

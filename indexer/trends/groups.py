"""Hits -> their time on screen by video, folder, field, kind and period."""
# ruff: noqa: PTH120 (Path is too slow for every video)

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from os.path import dirname

import numpy as np

from indexer.model import Kind
from indexer.records import Grouping, Stat
from indexer.trends.holdings import Column, Holdings, Numbers, column_of
from indexer.trends.periods import PERIODS
from indexer.trends.selection import Selection
from indexer.trends.stretches import Showings, Stretches
from indexer.trends.tables import FIELD_PREFIX, is_ranking


def tally(
    holdings: Holdings, selection: Selection, hits: Mapping[str, Showings], by: Sequence[str], kinds: Collection[Kind]
) -> list[Stat]:
    """For each group, a row for each query of `hits`. `kinds` are those that get a row, if `by` has `kind`."""
    stretches = Stretches(holdings, selection, by_day=not PERIODS.keys().isdisjoint(by))
    own_rows = sorted(kinds or Kind) if "kind" in by else [None]
    # By kind, query, figure and stretch.
    figures = np.array([[stretches.figures(_of_kind(some, kind)) for some in hits.values()] for kind in own_rows])
    worth_a_row = figures.any(axis=(0, 1, 2)) | (not is_ranking(by) and stretches.seconds_read > 0)

    # A member is a stretch with its kind. It is listed once for each folder that it is counted in.
    members, columns = np.flatnonzero(worth_a_row), {}
    if Grouping.FOLDER in by:
        members, columns["folder"] = _in_folders(holdings, stretches.places, worth_a_row)
    kind_numbers, copies = np.divmod(np.arange(len(own_rows) * len(members)), max(len(members), 1))
    members = members[copies]
    columns = {name: Column(column.values, column.codes[copies]) for name, column in columns.items()}
    columns["kind"] = Column(own_rows, kind_numbers)

    groups, firsts = np.zeros(len(members), int), members
    for name in by:
        if name not in columns:
            columns[name] = _column(name, holdings, stretches, members)
        keys = groups * len(columns[name].values) + columns[name].codes
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.zeros((len(firsts), len(hits), 4), int)
    np.add.at(totals, groups, figures[kind_numbers, :, :, members])
    seconds_read = np.bincount(groups, stretches.seconds_read[members], len(firsts)).round(3)

    order = np.arange(len(firsts))
    if is_ranking(by):
        exact, near = totals.sum(axis=1).T[1::2]
        order = np.lexsort((-exact, -exact - near))
    values = ([columns[name].values[code] for code in columns[name].codes[firsts[order]].tolist()] for name in by)
    ids = holdings.ids[stretches.places[members[firsts[order]]]].tolist()
    stats = []
    for video_id, read, sums, *cells in zip(
        ids, seconds_read[order].tolist(), totals[order].tolist(), *values, strict=True
    ):
        group = dict(zip(by, cells, strict=True))
        where = (group["video"], video_id) if "video" in group else (group.get("folder", ""), None)
        for query, (count, milliseconds, near_count, near_milliseconds) in zip(hits, sums, strict=True):
            seconds, near_seconds = milliseconds / 1000, near_milliseconds / 1000
            stats.append(Stat(*where, count, seconds, near_count, near_seconds, read, group, query))
    return stats


def _of_kind(showings: Showings, kind: Kind | None) -> Showings:
    return showings if kind is None else showings.only(showings.kinds == list(Kind).index(kind))


def _column(name: str, holdings: Holdings, stretches: Stretches, members: Numbers) -> Column:
    places = stretches.places[members]
    if name == Grouping.VIDEO:
        return Column([video.path for video in holdings.videos], places)
    if name in PERIODS:
        days, codes = np.unique(stretches.days[members], return_inverse=True)
        column = column_of([None if np.isnan(day) else PERIODS[name](_date(day)) for day in days])
        return Column(column.values, column.codes[codes])
    column = holdings.column(name.removeprefix(FIELD_PREFIX))
    return Column(column.values, column.codes[places])


def _date(days_since_1970: float) -> date:
    return date(1970, 1, 1) + min(timedelta(days_since_1970), date.max - date(1970, 1, 1))


def _in_folders(holdings: Holdings, places: Numbers, worth_a_row: Numbers) -> tuple[Numbers, Column]:
    """Stretches, and a folder for each. A folder that gets a row counts all under it, as a filter by it does."""
    folders = [dirname(holdings.videos[place].path) for place in places.tolist()]
    with_rows = {folders[n] for n in np.flatnonzero(worth_a_row).tolist()}
    counted_in = cache(lambda folder: with_rows.intersection(_upwards(folder)))
    pairs = [(n, above) for n, folder in enumerate(folders) for above in counted_in(folder)]
    return np.array([n for n, _ in pairs], int), column_of([folder for _, folder in pairs])


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := dirname(folder)):
        yield folder

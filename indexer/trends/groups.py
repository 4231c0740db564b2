"""Hits -> their time on screen by video, folder, field, kind and period."""
# ruff: noqa: PTH120 (Path is too slow for every video)

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from os.path import dirname

import numpy as np

from indexer.model import Kind
from indexer.records.stats import Grouping, Stat
from indexer.times.periods import PERIODS
from indexer.trends.holdings import Column, Holdings, Numbers, column_of
from indexer.trends.selection import Selection
from indexer.trends.stretches import Showings, Stretches
from indexer.trends.tables import is_ranking


def tally(
    holdings: Holdings, selection: Selection, hits: Mapping[str, Showings], by: Sequence[str], kinds: Collection[Kind]
) -> list[Stat]:
    """A row for each group and each query in `hits`. When grouping by kind, only `kinds` get rows."""
    # In an archive without dates, `year` can only mean a catalogue's field of that name.
    periods = [name for name in by if name in PERIODS and (holdings.has_dates or not holdings.field_named(name))]
    stretches = Stretches(holdings, selection, by_day=bool(periods))
    own_rows = sorted(kinds or Kind) if "kind" in by else [None]
    # The axes are kind, query, figure and stretch.
    figures = np.array([[stretches.figures(_of_kind(some, kind)) for some in hits.values()] for kind in own_rows])
    with_hits = np.asarray(figures.any(axis=(0, 1, 2)))
    counted = np.flatnonzero(with_hits | (stretches.seconds_read > 0))
    worth_a_row = np.flatnonzero(with_hits) if is_ranking(by) else counted

    # A member is one stretch, counted for one kind. It is listed again for each folder that it counts toward.
    members, columns = worth_a_row, {}
    if Grouping.FOLDER in by:
        members, columns["folder"] = _in_folders(holdings, stretches.places, counted, worth_a_row)
    kind_numbers, copies = np.divmod(np.arange(len(own_rows) * len(members)), max(len(members), 1))
    members = members[copies]
    columns = {name: Column(column.values, column.codes[copies]) for name, column in columns.items()}
    columns["kind"] = Column(own_rows, kind_numbers)
    columns |= {name: _periods(name, stretches.days[members]) for name in periods}

    groups, firsts = np.zeros(len(members), int), members
    for name in by:
        if name not in columns:
            columns[name] = _of_videos(name, holdings, stretches.places[members])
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
        path, own_id = (group["video"], video_id) if "video" in group else (group.get("folder", ""), None)
        for query, (count, milliseconds, near_count, near_milliseconds) in zip(hits, sums, strict=True):
            seconds, near_seconds = milliseconds / 1000, near_milliseconds / 1000
            stats.append(Stat(path, own_id, count, seconds, near_count, near_seconds, read, group, query))
    return stats


def _of_kind(showings: Showings, kind: Kind | None) -> Showings:
    return showings if kind is None else showings.only(showings.kinds == list(Kind).index(kind))


def _of_videos(name: str, holdings: Holdings, places: Numbers) -> Column:
    if name == Grouping.VIDEO:
        return Column([video.path for video in holdings.videos], places)
    column = holdings.column(name)
    return Column(column.values, column.codes[places])


def _periods(name: str, days: Numbers) -> Column:
    distinct, codes = np.unique(days, return_inverse=True)
    column = column_of([None if np.isnan(day) else PERIODS[name](_date(day)) for day in distinct])
    return Column(column.values, column.codes[codes])


def _date(days_since_1970: float) -> date:
    return date(1970, 1, 1) + min(timedelta(days_since_1970), date.max - date(1970, 1, 1))


def _in_folders(holdings: Holdings, places: Numbers, counted: Numbers, worth_a_row: Numbers) -> tuple[Numbers, Column]:
    """Pairs of a stretch and a folder that it counts toward. A folder's row includes its subfolders."""
    folders = [dirname(holdings.videos[place].path) for place in places.tolist()]
    with_rows = {folders[n] for n in worth_a_row.tolist()}
    counted_in = cache(lambda folder: with_rows.intersection(_upwards(folder)))
    pairs = [(n, above) for n in counted.tolist() for above in counted_in(folders[n])]
    return np.array([n for n, _ in pairs], int), column_of([folder for _, folder in pairs])


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := dirname(folder)):
        yield folder

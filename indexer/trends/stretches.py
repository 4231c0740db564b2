"""Stretches of video, and how much of each was read and shows a hit."""

from typing import NamedTuple

import numpy as np

from indexer.trends.holdings import Holdings, Numbers
from indexer.trends.selection import Selection

_DAY = 86_400  # seconds
_LONGEST_MS = 2**35  # a year: no video is longer


class Showings(NamedTuple):
    """Hits as arrays. Those of one video are together, in order of start."""

    places: Numbers
    starts: Numbers
    ends: Numbers
    near: Numbers
    kinds: Numbers  # each kind's number in `Kind`

    def only(self, some: Numbers) -> "Showings":
        return Showings(*(values[some] for values in self))


class Stretches:
    """The selected part of each video. With `by_day` it is cut at every midnight of the video's own clock."""

    def __init__(self, holdings: Holdings, selection: Selection, *, by_day: bool) -> None:
        videos = np.flatnonzero(selection.chosen)
        starts = selection.starts[videos].clip(0)
        ends = np.minimum(selection.ends, holdings.durations)[videos]
        clocks = holdings.clocks[videos] if by_day else np.full(len(videos), np.nan)
        first_days = np.floor((clocks + starts) / _DAY)
        counts = np.fmax(np.ceil((clocks + ends) / _DAY) - first_days, 1).astype(int)
        owners = np.repeat(np.arange(len(videos)), counts)
        steps = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]

        self.places = videos[owners]
        self.days = first_days[owners] + steps  # since 1970; NaN for a video without a date
        midnights = self.days * _DAY - clocks[owners]
        # A video's first stretch has no start and its last has no end, so that every hit falls in some stretch.
        self._from = np.where(steps == 0, -np.inf, midnights)
        self._to = np.where(steps == counts[owners] - 1, np.inf, midnights + _DAY)
        self._selection = selection

        starts, ends = np.maximum(self._from, starts[owners]), np.minimum(self._to, ends[owners])
        read = ends - starts
        for n in np.flatnonzero(np.isin(self.places, list(holdings.unread))).tolist():
            read[n] -= np.diff(holdings.unread[self.places[n]].clip(starts[n], ends[n])).sum()
        self.seconds_read = read.clip(0).round(3)

    def figures(self, showings: Showings) -> Numbers:
        """Four rows with a column for each stretch: the count and milliseconds of exact hits, then of near ones."""
        every = self._count_and_milliseconds(showings)
        exact = self._count_and_milliseconds(showings.only(~showings.near)) if showings.near.any() else every
        return np.vstack([exact, every - exact])

    def _count_and_milliseconds(self, showings: Showings) -> Numbers:
        """A hit is counted where it starts. Time in which several show counts once."""
        # Lay the videos end to end on one timeline, in the order of the hits. Videos without a hit lie at 0.
        places = showings.places
        in_order = places[np.flatnonzero(np.diff(places, prepend=-1))]
        origins = np.zeros(len(self._selection.chosen), np.int64)
        origins[in_order] = np.arange(1, len(in_order) + 1) * 4 * _LONGEST_MS

        def on_timeline(seconds: Numbers, videos: Numbers) -> Numbers:
            return origins[videos] + np.rint(seconds * 1000).clip(-_LONGEST_MS, _LONGEST_MS).astype(np.int64)

        limits = self._selection.starts[places], self._selection.ends[places]
        starts, ends = (on_timeline(seconds.clip(*limits), places) for seconds in (showings.starts, showings.ends))
        reached = np.maximum.accumulate(np.r_[-_LONGEST_MS, ends])  # the latest end among the first n hits
        covered = np.r_[0, np.cumsum((ends - np.maximum(starts, reached[:-1])).clip(0))]

        def before(seconds: Numbers) -> Numbers:
            moments = on_timeline(seconds, self.places)
            count = np.searchsorted(starts, moments)
            return np.array([count, covered[count] - (reached[count] - moments).clip(0)])

        return before(self._to) - before(self._from)

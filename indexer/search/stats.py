"""Matching captions -> time on screen by video or folder."""
# ruff: noqa: PTH120 (Path is too slow for every video)

from collections import defaultdict
from collections.abc import Collection
from os.path import dirname

import numpy as np

from indexer.records import Grouping, Stat
from indexer.search.limits import TimeLimits
from indexer.search.matching import Matches, hit_ends, on_one_timeline
from indexer.search.view import Numbers, View


def tally(view: View, matches: Matches, limits: TimeLimits, videos: Collection[int] | None, by: Grouping) -> list[Stat]:
    """A row for each video or folder with a hit. A folder counts all that is under it, as a filter by it does."""
    times = np.array([view["start"][matches.numbers], hit_ends(view, matches)])
    times = times.clip(*limits.of(matches.numbers))
    exact = _count_and_milliseconds(view, matches.numbers[~matches.near], times[:, ~matches.near])
    near = _count_and_milliseconds(view, matches.numbers, times) - exact
    figures = np.vstack([exact, near, [video.seconds_read for video in view.videos]]).T
    with_hits = np.flatnonzero(exact[0] + near[0])
    names: list[tuple[str, int | None]] = [(view.videos[n].path, view.videos[n].id) for n in with_hits.tolist()]
    rows = figures[with_hits].tolist()
    if by == Grouping.FOLDER:
        under = defaultdict(list)
        for number, (video_id, path, *_) in enumerate(view.videos):
            while (videos is None or video_id in videos) and path != (path := dirname(path)):
                under[path].append(number)
        names = list(dict.fromkeys((dirname(path), None) for path, _ in names))
        rows = [figures[under[path]].sum(axis=0).tolist() for path, _ in names]
    stats = [
        Stat(*name, int(count), milliseconds / 1000, int(near_count), near_milliseconds / 1000, duration)
        for name, (count, milliseconds, near_count, near_milliseconds, duration) in zip(names, rows, strict=True)
    ]
    return sorted(stats, key=lambda stat: (-round(stat.seconds + stat.near_seconds, 3), -stat.seconds))


def _count_and_milliseconds(view: View, numbers: Numbers, times: Numbers) -> Numbers:
    starts, ends = on_one_timeline(view, numbers, times)
    starts[1:] = np.maximum(starts[1:], np.maximum.accumulate(ends)[:-1])  # time that is covered already counts once
    videos, size = view.places[view.document_of[numbers]], len(view.videos)
    return np.array([np.bincount(videos, minlength=size), np.bincount(videos, (ends - starts).clip(0), size)])

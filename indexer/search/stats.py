"""Matching captions -> time on screen by video or folder."""

import os
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from indexer.records import Grouping, Stat
from indexer.search.matching import Matches, on_one_timeline
from indexer.search.postings import Numbers
from indexer.search.view import View


def tally(view: View, matches: Matches, video_ids: Collection[int] | None, by: Grouping) -> list[Stat]:
    """A row for each video or folder with a hit, most seconds first. A folder's hours include its videos with none."""
    exact = _count_and_milliseconds(view, matches.numbers[~matches.near])
    near = _count_and_milliseconds(view, matches.numbers) - exact
    figures = np.vstack([exact, near, [video.seconds_read for video in view.videos]]).T
    groups = defaultdict(list)
    for number, video in enumerate(view.videos):
        if video_ids is None or video.id in video_ids:
            name = (
                (video.path, video.id) if by == Grouping.VIDEO else (video.path.rpartition(os.sep)[0] or os.sep, None)
            )
            groups[name].append(number)
    stats = []
    for (path, video_id), members in groups.items():
        count, milliseconds, near_count, near_milliseconds, duration = figures[members].sum(axis=0).tolist()
        if count or near_count:
            stats.append(
                Stat(
                    path, video_id, int(count), milliseconds / 1000, int(near_count), near_milliseconds / 1000, duration
                )
            )
    return sorted(stats, key=lambda stat: (-stat.seconds, -stat.near_seconds))


def _count_and_milliseconds(view: View, numbers: Numbers) -> Numbers:
    starts, ends = on_one_timeline(view, numbers)
    starts[1:] = np.maximum(starts[1:], np.maximum.accumulate(ends)[:-1])  # time that is covered already counts once
    videos, size = view.video_of[numbers], len(view.videos)
    return np.array([np.bincount(videos, minlength=size), np.bincount(videos, (ends - starts).clip(0), size)])

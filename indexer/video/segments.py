"""Cuts a video at keyframes into segments that can be read apart."""

from itertools import pairwise
from pathlib import Path

from indexer.video.container import Media
from indexer.video.records import Segment, VideoInfo

_MOST_SEGMENTS = 20_000  # two weeks of video in minutes; a header may state any length


def plan_segments(path: Path, info: VideoInfo, seconds: float) -> list[Segment]:
    """Segments of about `seconds` each, which between them have every frame once."""
    duration = info.duration or 0.0
    count = min(round(duration / seconds), _MOST_SEGMENTS)
    cuts = [0.0]
    if count > 1 and not info.still:
        with Media(path, jumps=info.jumps) as media:
            length = duration / count
            for number in range(1, count):
                time = media.keyframe_near(length * number, reach=length / 2)
                if time is not None and cuts[-1] + length / 4 < time < duration - length / 4:
                    cuts.append(time)
    return [
        Segment(i, start, end, last=i == len(cuts) - 1) for i, (start, end) in enumerate(pairwise([*cuts, duration]))
    ]

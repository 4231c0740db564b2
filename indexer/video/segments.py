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
            for number in range(1, count if media.seekable else 0):
                packet = next(media.packets(duration * number / count), None)
                time = None if packet is None else media.time_of(packet)
                if time is not None and time - cuts[-1] > duration / count / 4:
                    cuts.append(time)
    return [
        Segment(i, start, end, last=i == len(cuts) - 1) for i, (start, end) in enumerate(pairwise([*cuts, duration]))
    ]

"""Cuts a video at keyframes into segments that can be read apart."""

from itertools import pairwise
from pathlib import Path

from indexer.video.decoding.pages import STILL_SECONDS
from indexer.video.demux.container import Media
from indexer.video.info import Segment, VideoInfo

_MOST_SEGMENTS = 20_000  # two weeks of video in minutes; a header may state any length


def plan_segments(path: Path, info: VideoInfo, seconds: float) -> list[Segment]:
    """Segments of about `seconds` each, which together have every frame once. Each page of a picture is a segment."""
    if info.sound_only:
        return []
    if info.still:
        pages = round((info.duration or 0) / STILL_SECONDS)
        spans = [(page * STILL_SECONDS, (page + 1) * STILL_SECONDS) for page in range(pages)]
    else:
        parts = [(part.start, part.end) for part in info.parts] or [(0.0, info.duration or 0.0)]
        spans = [span for start, end in parts for span in pairwise(_cuts(path, info, start, end, seconds))]
    return [Segment(i, start, end, last=i == len(spans) - 1) for i, (start, end) in enumerate(spans)]


def _cuts(path: Path, info: VideoInfo, start: float, end: float, seconds: float) -> list[float]:
    count = min(round((end - start) / seconds), _MOST_SEGMENTS)
    cuts = [start]
    if count > 1:
        with Media(path, parts=info.parts, at=start) as media:
            length = (end - start) / count
            for number in range(1, count):
                time = media.keyframe_near(start + length * number, reach=length / 2)
                if time is not None and cuts[-1] + length / 4 < time < end - length / 4:
                    cuts.append(time)
    return [*cuts, end]

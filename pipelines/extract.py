"""One segment of one video -> its pieces of text. Knows no database."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from indexer.model import SegmentResult, TimeRange
from indexer.settings import Settings
from indexer.track.tracker import Tracker
from indexer.transcribe.transcriber import Transcriber
from indexer.video.decoding.decode import FrameStream
from indexer.video.info import Segment, VideoInfo
from pipelines.engines import load_detector, load_reader

# A segment is read this far into the next, so that a caption at the seam is seen whole by one of the two.
_OVERLAP_SECONDS = 0.5


def extract_segment(
    path: Path,
    info: VideoInfo,
    segment: Segment,
    settings: Settings,
    on_progress: Callable[[float], None] | None = None,
) -> SegmentResult:
    """`on_progress` is given the time reached, for each frame and each line read."""
    detector, transcriber = load_detector(settings), Transcriber(load_reader(settings))
    report = on_progress or (lambda _: None)
    keyframes_only = settings.sampling == "keyframes"
    stretch = segment if segment.last or keyframes_only else replace(segment, end=segment.end + _OVERLAP_SECONDS)
    start, crowded = None, list[TimeRange]()
    with FrameStream(path, info, stretch, settings, keyframes_only=keyframes_only, quick=True) as stream:
        for _, frames in groupby(stream, key=lambda frame: frame.bounds):
            tracker = Tracker(detector, settings.max_lines_per_frame)
            for frame in frames:
                start = frame.time if start is None else start
                report(frame.time)
                for finished in tracker.update(frame):
                    transcriber.add(finished)
            for finished in tracker.flush():
                transcriber.add(finished)
                report(stream.end)
            crowded += tracker.crowded
    limit = math.inf if segment.last else segment.end
    unread = [TimeRange(first, min(end, limit)) for first, end in stream.unread if first < limit]
    too_many = f"a frame has more than {settings.max_lines_per_frame} lines of text (max_lines_per_frame)"
    span = TimeRange(segment.start if start is None else start, min(stream.end, limit))
    return SegmentResult(span, transcriber.finish(), (*unread, *crowded), (too_many,) * bool(crowded))

"""One segment of one video -> its lines of text. Knows no database."""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from indexer.captions.transcriber import Transcriber
from indexer.model import SegmentResult, TimeRange
from indexer.settings import Settings
from indexer.track.tracker import Tracker
from indexer.video.decode import FrameStream
from indexer.video.records import Segment, VideoInfo
from pipelines.engines import load_detector, load_reader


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
    start = None
    keyframes_only = settings.sampling == "keyframes"
    with FrameStream(path, info, segment, settings, keyframes_only=keyframes_only, quick=True) as stream:
        for _, frames in groupby(stream, key=lambda frame: (frame.width, frame.height)):
            tracker = Tracker(detector, settings.max_lines_per_frame, segment.end)
            for frame in frames:
                start = frame.time if start is None else start
                report(frame.time)
                for finished in tracker.update(frame):
                    for clock in transcriber.add(finished):
                        tracker.let_run(clock)
            for finished in tracker.flush():
                transcriber.add(finished)
                report(stream.end)
    span = TimeRange(segment.start if start is None else start, stream.end)
    return SegmentResult(span, transcriber.finish(), tuple(stream.unread))

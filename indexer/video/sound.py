"""The sound of a stretch of a video, in one format whatever the file's."""

from collections.abc import Generator, Iterator
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from indexer.video.container import Media

Samples = NDArray[np.float32]  # two channels x time

SAMPLE_RATE = 48_000
_LEAD_IN_SECONDS = 0.5  # sound may lie this far before its pictures in the file, and a decoder needs a run-up
_SLACK_SAMPLES = SAMPLE_RATE // 40  # timestamps are rounded; only a greater error is a gap or an overlap
_SILENCE = np.zeros((2, SAMPLE_RATE // 10), np.float32)


def sound_from(path: Path, start: float) -> Generator[Samples, None, None]:
    """The first sound track from `start` on, without end: where there is no sound, silence."""
    with Media(path, at=start, allow_sound=True) as media:
        given = 0
        for time, samples in _decoded(media, start):
            gap = 0 if time is None else round((time - start) * SAMPLE_RATE) - given
            if given and abs(gap) < _SLACK_SAMPLES:
                gap = 0
            for done in range(0, gap, _SILENCE.shape[1]):
                yield _SILENCE[:, : gap - done]
            samples = samples[:, max(-gap, 0) :]
            given += max(gap, 0) + samples.shape[1]
            if samples.size:
                yield samples
    while True:
        yield _SILENCE


def _decoded(media: Media, start: float) -> Iterator[tuple[float | None, Samples]]:
    tracks = [track for track in media.container.streams.audio if track.codec_context]
    if not tracks:
        return
    resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}  # broadcasts switch between stereo and surround
    for packet in media.packets(max(start - _LEAD_IN_SECONDS, 0), tracks[:1]):
        try:
            for frame in packet.decode():
                assert isinstance(frame, av.AudioFrame) and packet.stream
                time = None if frame.pts is None else media.seconds(frame.pts, packet.stream)
                form = (frame.format.name, frame.layout.name, frame.sample_rate)
                if form not in resamplers:
                    resamplers[form] = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
                frame.pts = None
                for converted in resamplers[form].resample(frame):
                    yield time, np.nan_to_num(converted.to_ndarray().astype(np.float32, copy=False))
                    time = None
        except av.FFmpegError:  # a damaged packet is a moment of silence
            continue

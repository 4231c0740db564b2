"""The sound of a stretch of a video, in one format whatever the file's."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import av
import numpy as np
from av.stream import Disposition
from numpy.typing import NDArray

from indexer.errors import InputError
from indexer.video.demux.container import Media

Samples = NDArray[np.float32]  # two channels x time

SAMPLE_RATE = 48_000
_LEAD_IN_SECONDS = 0.5  # sound may be stored this far before its pictures, and a decoder needs some packets to start
_SLACK_SAMPLES = SAMPLE_RATE // 40  # timestamps are rounded; only a greater error is a gap or an overlap
_SILENCE = np.zeros((2, SAMPLE_RATE // 10), np.float32)
# Where to listen, as shares of the length; tapes start and end with test tones or silence.
_LISTENING_PLACES = (0.5, 0.25, 0.75)
_LISTENING_SECONDS = 0.5
_QUIETEST_SOUND = 0.002  # of full scale, -54 dB: above the hiss of an unused track


@dataclass(frozen=True, slots=True)
class SoundTrack:
    number: int  # from 1, among the file's sound tracks
    language: str | None
    title: str | None


def sound_tracks(media: Media) -> list[SoundTrack]:
    """The sound tracks that can be decoded."""
    return [
        SoundTrack(number, None if stream.language == "und" else stream.language, stream.metadata.get("title"))
        for number, stream in enumerate(media.container.streams.audio, 1)
        if stream.codec_context
    ]


def usual_track(path: Path) -> int | None:
    """The number of the file's default or first track, passing over silent ones: broadcast files often have some."""
    status = path.stat()
    return _usual_track(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=32)
def _usual_track(path: Path, _size: int, _modified: int) -> int | None:
    with Media(path, allow_sound=True) as media:
        numbers = [track.number for track in sound_tracks(media)]
        numbers.sort(key=lambda number: not media.container.streams.audio[number - 1].disposition & Disposition.default)
        audible = (number for number in numbers if len(numbers) > 1 and _is_audible(media, number))
        return next(audible, numbers[0] if numbers else None)


def _is_audible(media: Media, track: int) -> bool:
    for share in _LISTENING_PLACES:
        start = share * (media.duration or 0)
        for time, samples in _decoded(media, start, track):
            if np.abs(samples).max(initial=0) > _QUIETEST_SOUND:
                return True
            if time is not None and time > start + _LISTENING_SECONDS:
                break
    return False


def sound_from(path: Path, start: float, track: int | None = None) -> Generator[Samples, None, None]:
    """The samples of a sound track, or else of the usual one, from `start` on. Silence fills gaps and never ends."""
    with Media(path, at=start, allow_sound=True) as media:
        numbers = [known.number for known in sound_tracks(media)]
        track = usual_track(path) if track is None else track
        if track not in numbers:
            if track is not None and len(media.parts) < 2:
                raise InputError(f"the file has no sound track {track} that can be decoded")
            track = next(iter(numbers), None)  # each part of a broadcast has tracks of its own
        given = 0
        for time, samples in _decoded(media, start, track) if track else ():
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


def _decoded(media: Media, start: float, track: int) -> Iterator[tuple[float | None, Samples]]:
    resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}  # broadcasts switch between stereo and surround
    for packet in media.packets(max(start - _LEAD_IN_SECONDS, 0), [media.container.streams.audio[track - 1]]):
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

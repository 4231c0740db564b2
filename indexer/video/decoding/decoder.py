"""Packets -> timed pictures, going on past damage and keeping count of it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import NamedTuple

import av
import av.logging
from av.video.frame import PictureType

from indexer.errors import MediaError
from indexer.video.decoding.geometry import Orientation
from indexer.video.demux.container import EPSILON, Media
from indexer.video.frame import Geometry

# Deblocking is a fifth of decoding. Without it, blocks build up until the next keyframe. In these codecs they stay
# too small to harm the letters of a picture with this many rows; in others, such as VP8, they do not.
_SLOWLY_DRIFTING_CODECS = {"h264", "hevc"}
_LARGE_PICTURE = 1000
_ENCODER_NAMING_CODECS = {"h264", "mpeg4"}  # their decoders make up for the bugs of the encoder that a stream names
# FFmpeg's codes of colour matrices. It converts only these; any other is replaced by the nearest of them.
_CONVERTIBLE_MATRICES = {0, 1, 2, 4, 5, 6, 7, 9}
_BT709, _BT2020 = 1, 9
_KEYFRAME_SECONDS = 0.9  # keyframes closer than this are thinned out; just under 1 s, so that one a second all stay
_LEAST_STEP = 0.001  # seconds between frames whose timestamps stand still or run back
_SHORTEST_FRAME = 0.002  # seconds; a shorter stated duration is one tick of the clock, and means "unknown"
_REORDERED_FRAMES = 17  # damage shows in the pictures at most this much later than in the packets
_REORDERED_SECONDS = 1.0  # no picture is decoded this long after its time
_FARTHEST_LEAD_SECONDS = 60.0  # how far back to look for a keyframe that decodes
_SETTLING_SECONDS = 0.25  # AVI has no times of display, and the first after a seek may be guessed wrong


@contextmanager
def counting_errors(least: int = av.logging.PANIC) -> Iterator[None]:
    """Let a `Decoder` see damage that FFmpeg skips and only logs, as in Matroska."""
    level, skip_repeated = av.logging.get_level(), av.logging.get_skip_repeated()
    av.logging.set_skip_repeated(False)
    av.logging.set_level(least if level is None else max(least, level))
    try:
        yield
    finally:
        av.logging.set_level(level)
        av.logging.set_skip_repeated(skip_repeated)


class Picture(NamedTuple):
    decoded: av.VideoFrame
    time: float
    length: float  # its own stated duration, or else the usual one
    geometry: Geometry
    after_loss: bool  # something could not be read between the picture before and this one


class Decoder:
    """One pass over a video stream, on one thread. A `quick` one skips the deblocking that reading can do without."""

    def __init__(self, media: Media, *, quick: bool = False) -> None:
        self.media = media
        self.lost = False  # since the last picture
        self.began_in_mid_group = False  # the first packet was no keyframe
        self.reached = 0.0  # in a pass over keyframes, the end of the packets seen so far
        self._quick = quick
        self._doubted = 0  # packets for which a gap in time will mean a loss, and not a variable frame rate
        self._context = media.video.codec_context

    def pictures(self, start: float = 0.0, end: float = math.inf) -> Iterator[Picture]:
        """Every picture in time order, from one at or before `start` to one at or after `end`, where there are such."""
        if self.media.container.format.name == "avi":
            start -= _SETTLING_SECONDS
        lead = 0.0
        while True:
            # A keyframe may be only the start of a gradual refresh, or be shown later than its packet says.
            pictures = self._pictures(start - lead, end)
            first = next(pictures, None)
            if lead >= min(start - self.media.start, _FARTHEST_LEAD_SECONDS) or (
                first and first.time <= start + EPSILON
            ):
                return chain([first] if first else [], pictures)
            lead = max(lead * 3, 1.0)

    def keyframes(self, start: float, end: float) -> Iterator[Picture]:
        """Keyframes from `start` up to `end`, about a second apart or more."""
        media, usual = self.media, 1 / self.media.frame_rate
        due, time = start - EPSILON, -usual
        for packet in self._packets(start, end):
            stated = media.time_of(packet)
            time = time + usual if stated is None else stated
            if packet.is_discard:
                continue
            if packet.is_keyframe and time >= end - EPSILON:
                self.reached = end
                return
            length = self._length(packet.duration, usual)
            self.lost |= self._doubted > 0 and time - self.reached > _REORDERED_SECONDS
            self.reached = max(self.reached, round(time + length, 6))
            if packet.is_keyframe and time >= due:
                frames = self._decode(packet) + self._decode(None)
                self._context.flush_buffers()
                if frames:
                    due = time + _KEYFRAME_SECONDS
                    yield self._picture(frames[0], max(time, 0.0), length, self._orientation.of(frames[0]))

    def _pictures(self, start: float, end: float) -> Iterator[Picture]:
        media, usual = self.media, 1 / self.media.frame_rate
        previous, geometry, width = None, None, 0
        for packet in chain(self._packets(start, end), [None]):
            for frame in self._decode(packet):
                ticks = frame.best_effort_timestamp
                if ticks is not None:
                    time = media.seconds(ticks, media.video)
                else:
                    time = 0.0 if previous is None else round(previous.time + previous.length, 6)
                if previous is not None:
                    if time <= previous.time:
                        time = previous.time + _LEAST_STEP
                    elif self._doubted > 0 and time - previous.time > previous.length * 1.75:
                        self.lost = True
                    else:
                        usual = time - previous.time
                elif start > media.start and frame.pict_type == PictureType.B:
                    continue  # an open group's first frames lean on the group before, which was not decoded
                if geometry is None or frame.key_frame or frame.width != width:
                    geometry, width = self._orientation.of(frame), frame.width
                previous = self._picture(frame, max(time, 0.0), self._length(frame.duration, usual), geometry)
                yield previous

    def _picture(self, frame: av.VideoFrame, time: float, length: float, geometry: Geometry) -> Picture:
        after_loss, self.lost = self.lost, False
        if frame.colorspace not in _CONVERTIBLE_MATRICES:
            frame.colorspace = _BT2020 if frame.colorspace > _BT2020 else _BT709
        return Picture(frame, time, length, geometry, after_loss)

    def _length(self, ticks: int | None, usual: float) -> float:
        stated = (ticks or 0) * self._tick
        return stated if stated > _SHORTEST_FRAME else usual

    def _packets(self, start: float, end: float) -> Iterator[av.Packet]:
        media, errors = self.media, av.logging.get_last_error()[0]
        self.lost, last_tick, constant_rate = False, math.inf, media.container.format.name == "mxf"
        names_encoder = media.video.codec_context.codec.canonical_name in _ENCODER_NAMING_CODECS
        opening = media.first_packet if start > media.start and names_encoder else None
        for count, packet in enumerate(media.packets(start)):
            if not count:
                self._prepare(opening)
                self.began_in_mid_group = not packet.is_keyframe
                last_tick = (end + _REORDERED_SECONDS + media.origin) / self._tick
            self._doubted -= 1
            if (now := av.logging.get_last_error()[0]) != errors or packet.is_corrupt or constant_rate:
                self._doubted, errors = _REORDERED_FRAMES, now
            yield packet
            if (packet.dts or 0) > last_tick:
                return

    def _prepare(self, opening: av.Packet | None) -> None:
        """`opening` is the stream's first packet, the only one that names the encoder."""
        video = self.media.video
        self._context, self._tick = video.codec_context, float(video.time_base)
        self._orientation = Orientation(video)
        if not self._context.is_open:
            self._context.thread_count = 1
            self._context.options = {"max_pixels": str(self.media.max_pixels), "skip_loop_filter": self._undeblocked()}
        if opening is not None:
            with suppress(av.FFmpegError):  # damage there belongs to the first segment
                self._context.decode(opening)
        if self._context.is_open:
            self._context.flush_buffers()

    def _undeblocked(self) -> str:
        """FFmpeg's name for the frames whose deblocking is skipped."""
        if not self._quick:
            return "default"
        large = min(self._context.width, self._context.height) >= _LARGE_PICTURE
        return "all" if large and self._context.codec.canonical_name in _SLOWLY_DRIFTING_CODECS else "noref"

    def _decode(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        if packet is None and not self._context.is_open:
            return []
        try:
            return self._context.decode(packet)
        except av.error.MemoryError as error:
            raise MediaError("decoding it takes more memory than allowed") from error
        except av.FFmpegError:
            self.lost, self._doubted = True, _REORDERED_FRAMES
            return []

"""Packets -> timed pictures, going on past damage and keeping count of it."""

from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

import av

from indexer.errors import MediaError
from indexer.video.container import EPSILON, Media
from indexer.video.frame import Geometry
from indexer.video.geometry import Orientation

LoopFilterSkip = Literal["none", "nonref", "all"]

_SKIP_LOOP_FILTER = {"none": "default", "nonref": "noref", "all": "all"}
_KEYFRAME_SECONDS = 0.9  # keyframes closer than this are thinned out; just under 1 s, so that one a second all stay
_LEAST_STEP = 0.001  # seconds between frames whose timestamps stand still or run back
_SHORTEST_FRAME = 0.002  # seconds; a shorter stated duration is one tick of the clock, and means "unknown"


class Picture(NamedTuple):
    decoded: av.VideoFrame
    time: float
    length: float  # its own stated duration, or else the usual one
    geometry: Geometry
    after_loss: bool  # something could not be read between the picture before and this one


class Decoder:
    """One pass over a video stream, on one thread."""

    def __init__(self, media: Media, skip_loop_filter: LoopFilterSkip = "none") -> None:
        self.media = media
        self.lost = False  # since the last picture
        self.began_at: float | None = None  # the time of the first packet
        self.began_in_mid_group = False  # the first packet was no keyframe
        self.reached = 0.0  # in a pass over keyframes, the end of the packets seen so far
        self._skip_loop_filter = _SKIP_LOOP_FILTER[skip_loop_filter]

    def pictures(self, start: float = 0.0) -> Iterator[Picture]:
        """Every picture, in time order, from one at or before `start`, if there is such a one."""
        lead = 0.0
        while True:
            # A keyframe may be only the start of a gradual refresh, or be shown later than its packet says.
            pictures = self._pictures(start - lead)
            first = next(pictures, None)
            if start - lead <= 0 or (first and first.time <= start + EPSILON) or (lead > 60):
                return chain([first] if first else [], pictures)
            lead = max(lead * 3, 1.0)

    def keyframes(self, start: float, end: float) -> Iterator[Picture]:
        """Keyframes from `start` up to `end`, about a second apart or more."""
        media, usual = self.media, 1 / self.media.frame_rate
        due, time = start - EPSILON, -usual
        for packet in self._packets(start):
            stated = media.time_of(packet)
            time = time + usual if stated is None else stated
            if packet.is_discard:
                continue
            if packet.is_keyframe and time >= end - EPSILON:
                self.reached = end
                return
            length = self._length(packet.duration, usual)
            self.reached = max(self.reached, time + length)
            if packet.is_keyframe and time >= due:
                frames = self._decode(packet) + self._decode(None)
                self._context.flush_buffers()
                if frames:
                    due = time + _KEYFRAME_SECONDS
                    yield self._picture(frames[0], max(time, 0.0), length, self._orientation.of(frames[0]))

    def _pictures(self, start: float) -> Iterator[Picture]:
        media, usual = self.media, 1 / self.media.frame_rate
        previous, geometry, width = None, None, 0
        for packet in chain(self._packets(start), [None]):
            for frame in self._decode(packet):
                ticks = frame.best_effort_timestamp
                if ticks is not None:
                    time = media.seconds(ticks, media.video)
                else:
                    time = 0.0 if previous is None else round(previous.time + previous.length, 6)
                if previous is not None:
                    if time <= previous.time:
                        time = previous.time + _LEAST_STEP
                    else:
                        usual = time - previous.time
                elif start > 0 and self.began_at is not None and time < self.began_at and not self.began_in_mid_group:
                    continue  # an open group's first frames lean on the group before, which was not decoded
                if geometry is None or frame.key_frame or frame.width != width:
                    geometry, width = self._orientation.of(frame), frame.width
                previous = self._picture(frame, max(time, 0.0), self._length(frame.duration, usual), geometry)
                yield previous

    def _picture(self, frame: av.VideoFrame, time: float, length: float, geometry: Geometry) -> Picture:
        after_loss, self.lost = self.lost, False
        return Picture(frame, time, length, geometry, after_loss)

    def _length(self, ticks: int | None, usual: float) -> float:
        stated = (ticks or 0) * self._tick
        return stated if stated > _SHORTEST_FRAME else usual

    def _packets(self, start: float) -> Iterator[av.Packet]:
        media = self.media
        self.lost, errors = False, media.read_errors
        for count, packet in enumerate(media.packets(start)):
            if not count:
                self._prepare()
                self.began_at, self.began_in_mid_group = media.time_of(packet), not packet.is_keyframe
            if packet.is_corrupt or media.read_errors != errors:
                self.lost, errors = True, media.read_errors
            yield packet
        self.lost |= media.read_errors != errors

    def _prepare(self) -> None:
        video = self.media.video
        self._context, self._tick = video.codec_context, float(video.time_base)
        self._orientation = Orientation(video)
        if self._context.is_open:
            self._context.flush_buffers()
        else:
            self._context.thread_count = 1
            max_pixels = str(round(self.media.max_megapixels * 1e6))
            self._context.options = {"max_pixels": max_pixels, "skip_loop_filter": self._skip_loop_filter}

    def _decode(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        if packet is None and not hasattr(self, "_context"):
            return []
        try:
            return self._context.decode(packet)
        except av.error.MemoryError as error:
            raise MediaError("decoding it takes more memory than allowed") from error
        except av.FFmpegError:
            self.lost = True
            return []

"""An open video file. Its packets carry a player's times, and can be read from any moment on."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Self, cast

import av
from av.stream import Stream
from av.video.stream import VideoStream

from indexer.settings import Settings
from indexer.video.demux.headers import index_reaches, mxf_has_index, stated_end
from indexer.video.demux.jumps import stamps
from indexer.video.demux.opening import SoundOnlyError, StreamSearch, demux, main_video, open_container
from indexer.video.demux.parts import find_parts
from indexer.video.info import Part

EPSILON = 1e-4  # seconds: above rounding, below any frame's length
_BROADCAST_FORMATS = {"mpegts", "mpeg"}  # no index, and timestamps that may jump
_USUAL_FRAME_RATE = 25.0
_HIGHEST_FRAME_RATE = 480.0  # a higher "rate" is really the clock of the file's timestamps
_BISECTED_BYTES = 1 << 15


def pixel_limit(settings: Settings | None) -> int:
    return round((settings or Settings()).max_megapixels * 1e6)


class Media:
    """An open file; use it in a `with` block. Of a broadcast stream it opens only the part that shows at `at`.

    `parts` come from the file's `VideoInfo`, and are looked for if not given. With `allow_sound` an audio file opens
    too, and its first sound track then stands in for `video`.
    """

    def __init__(
        self,
        path: Path,
        settings: Settings | None = None,
        parts: Sequence[Part] | None = None,
        at: float = 0.0,
        *,
        allow_sound: bool = False,
    ) -> None:
        self.path = path
        self.max_pixels = pixel_limit(settings)
        self._resources = ExitStack()
        self.parts = tuple(parts or ())
        self._choose_part(at)
        self._open()
        self.broadcast = self.container.format.name in _BROADCAST_FORMATS
        with ExitStack() as on_error:
            on_error.enter_context(self)
            if self.broadcast and parts is None:
                self.parts = find_parts(path, self.max_pixels)
                self._choose_part(at)
                self._open()
            try:
                self._video_index = main_video(self.container).index
            except SoundOnlyError:
                if not allow_sound:
                    raise
                self._video_index = self.container.streams.audio[0].index
            on_error.pop_all()
        self.origin = self.part.origin if self.part else (self.container.start_time or 0) / av.time_base

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def video(self) -> VideoStream:
        return cast(VideoStream, self.container.streams[self._video_index])

    @cached_property
    def frame_rate(self) -> float:
        rates = (float(rate) for rate in (self.video.average_rate, self.video.guessed_rate) if rate)
        return next((rate for rate in rates if rate <= _HIGHEST_FRAME_RATE), _USUAL_FRAME_RATE)

    @property
    def duration(self) -> float | None:
        """Seconds to the end of the video stream, or else of the file, as far as the file says."""
        if self.broadcast:
            return self.parts[-1].end if self.parts else None
        end = stated_end(self.container, self.video)
        return None if end is None else round(end - self.origin, 6)

    @cached_property
    def seekable(self) -> bool:
        """Whether frames have the same times after a seek as in one pass."""
        if self.container.format.flags & av.format.Flags.no_timestamps.value or self.video.start_time is None:
            return False
        if self.container.format.name != "mxf":
            return True
        with open_container(self.path, self.max_pixels) as container:
            return mxf_has_index(container, main_video(container))

    @cached_property
    def first_packet(self) -> av.Packet | None:
        """A copy of the video's first packet, which stays valid when the file is opened again."""
        return next((av.Packet(bytes(packet)) for packet in self.packets()), None)

    def seconds(self, ticks: int, stream: Stream) -> float:
        """The player's time of a timestamp from `packets`, or of a frame decoded from them."""
        base = stream.time_base
        return round(ticks * base.numerator / base.denominator - self.origin, 6)

    def time_of(self, packet: av.Packet) -> float | None:
        ticks = packet.dts if packet.pts is None else packet.pts
        return None if ticks is None or packet.stream is None else self.seconds(ticks, packet.stream)

    def packets(self, start: float = 0.0, streams: Sequence[Stream] | None = None) -> Iterator[av.Packet]:
        """Packets of `streams` (the video alone by default), from the last keyframe at or before `start`.

        Their timestamps are corrected for jumps. No empty packets come at the end, so flush decoders yourself. Going
        back to the start reopens the file, which invalidates earlier stream objects: take them from the packets or from
        `container`.
        """
        indexes = [stream.index for stream in ([self.video] if streams is None else streams)]
        lead = 0.0
        while start - lead > self.start and self.seekable:
            target, lead = start - lead, max(lead * 3, 1.0)
            if not self._seek(target):
                continue
            found = self._keyframe_before(start, packets := self._read({*indexes, self.video.index}))
            if found is not None:
                yield from (
                    packet for source in (found, packets) for packet in source if packet.stream_index in indexes
                )
                return
        self._rewind()
        yield from self._read(set(indexes))

    def find_late_streams(self, on_search: Callable[[], None]) -> None:
        """Read all of a broadcast's part, so that `container` has the streams that begin after its first seconds."""
        if self.part:
            self._open(StreamSearch(self.container.format.name, on_search))
            self.container.seek(0, unsupported_byte_offset=True)

    def lasts_until(self, time: float, since: float, streams: Sequence[Stream] | None = None) -> bool:
        """Whether any stream, or any of `streams`, has data up to `time`. The file is read from about `since`."""
        ends = (
            start + (packet.duration or 0) * float(packet.time_base)
            for packet in self.packets(since, list(self.container.streams) if streams is None else streams)
            if (start := self.time_of(packet)) is not None
        )
        return any(end >= time for end in ends)

    def keyframe_near(self, time: float, reach: float) -> float | None:
        """The time of the keyframe that a seek to `time` finds, if that is cheap and it is less than `reach` later."""
        if not (self.seekable and self._seek(0.0)):  # the first seek loads the index
            return None
        if not (index_reaches(self.container, self.video, time - reach + self.origin) and self._seek(time)):
            return None
        for packet in self._read({self.video.index}):
            found = self.time_of(packet)
            if found is not None and (packet.is_keyframe or found > time + reach):
                return found if found <= time + reach else None
        return None

    def _keyframe_before(self, start: float, packets: Iterator[av.Packet]) -> list[av.Packet] | None:
        """Read up to the last video keyframe that is not after `start`. Returns the packets from that keyframe on."""
        held: list[av.Packet] | None = None
        damaged = False
        for packet in packets:
            damaged |= packet.is_corrupt
            time = self.time_of(packet) if packet.stream_index == self.video.index else None
            if time is not None and packet.is_keyframe and time <= start + EPSILON:
                held, packet.is_corrupt = [], damaged  # damage just before a keyframe may have hit it too
            if held is not None:
                held.append(packet)
            # A seek by index lands on the nearest keyframe; in a broadcast stream a nearer one may follow.
            if (held and not self.broadcast) or (time is not None and time >= start - EPSILON):
                break
        return held

    def _read(self, indexes: set[int]) -> Iterator[av.Packet]:
        self._untouched = False
        position = 0
        for packet in demux(self.container, indexes):
            if self.jumps:
                position = position if packet.pos is None else packet.pos
                self._mend(packet, position)
            yield packet

    def _shift(self, position: int) -> float:
        passed = bisect_right(self.jumps, position, key=lambda jump: jump.position)
        return self.jumps[passed - 1].shift if passed else 0.0

    def _mend(self, packet: av.Packet, position: int) -> None:
        ticks = round(self._shift(position) / float(packet.time_base))
        if packet.pts is not None:
            packet.pts += ticks
        if packet.dts is not None:
            packet.dts += ticks

    def _seek(self, time: float) -> bool:
        """Move to about `time`, usually a little before it."""
        self._untouched = False
        try:
            if self.broadcast:
                self.container.seek(self._position_before(time), unsupported_byte_offset=True)
            else:
                ticks = round((time + self.origin + EPSILON) / float(self.video.time_base))
                self.container.seek(ticks, stream=self.video)
        except av.FFmpegError:
            return False
        return True

    def _position_before(self, time: float) -> int:
        low, high = 0, self.container.size or 0
        while high - low > _BISECTED_BYTES:
            middle = (low + high) // 2
            stamp = next(stamps(self.container, self.video, middle), None)
            if stamp and stamp.shown + self._shift(stamp.position) - self.origin < time:
                low = middle
            else:
                high = middle
        return low

    def _choose_part(self, at: float) -> None:
        begun = [part for part in self.parts if part.start <= at + EPSILON] or self.parts[:1]
        self.part = begun[-1] if begun else None
        self.start, self.jumps = (self.part.start, self.part.jumps) if self.part else (0.0, ())

    def _open(self, search: StreamSearch | None = None) -> None:
        self._resources.close()
        span = range(self.part.first_byte, self.part.last_byte) if self.part else None
        self.container = self._resources.enter_context(open_container(self.path, self.max_pixels, span, search))
        self._untouched = True

    def _rewind(self) -> None:
        """Not every format can seek to its very first packet, so the file is opened again."""
        if not self._untouched:
            self._open()

"""Frames as a player shows them: those of a segment, or the one at a moment."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from indexer.errors import InputError, MediaError
from indexer.model import TimeRange
from indexer.settings import Settings
from indexer.video.container import EPSILON, Media
from indexer.video.decoder import Decoder, Picture, counting_errors
from indexer.video.frame import Frame
from indexer.video.geometry import flattened
from indexer.video.headers import MP4
from indexer.video.probe import STILL_SECONDS, is_still
from indexer.video.records import Segment, VideoInfo

_FORMATS_WITH_STREAM_LENGTHS = {MP4, "avi"}
_SHORTFALL_SECONDS = 0.5  # whole files state lengths that are this far from their last frame
_LEAD_IN_SECONDS = 15.0  # a recording may start this long before its first keyframe; no player shows that part
_JOINED_SECONDS = 1.0  # losses this close are one unread range
_TYPED_SECONDS = 0.0006  # times are printed to the millisecond, so one may fall this far short of its frame


class FrameStream:
    """A context manager; iterate it once. Then `unread` has what was lost, and `end` the end of the last frame.

    A frame lasts until the next one. Its size may differ from the one before. `quick` is as for `Decoder`.
    """

    def __init__(
        self,
        path: Path,
        info: VideoInfo,
        segment: Segment,
        settings: Settings,
        *,
        keyframes_only: bool = False,
        quick: bool = False,
    ) -> None:
        self.unread: list[TimeRange] = []
        self.end = segment.start
        self._info, self._segment, self._keyframes_only = info, segment, keyframes_only
        self._limit = math.inf if segment.last else segment.end
        self._resources = ExitStack()
        self._media = self._resources.enter_context(Media(path, settings, info.jumps))
        self._decoder = Decoder(self._media, quick=quick)

    def __enter__(self) -> Self:
        self._resources.enter_context(counting_errors())
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def __iter__(self) -> Iterator[Frame]:
        if self._info.still:
            self.end = STILL_SECONDS
            yield _still(self._decoder)
            if self._info.codec == "mjpeg" and _jpeg_is_cut_off(bytes(next(self._media.packets()))):
                self._lose(0.0, STILL_SECONDS)
            return
        start, limit, decoder = self._segment.start, self._limit, self._decoder
        held: Picture | None = None
        for picture in decoder.keyframes(start, limit) if self._keyframes_only else decoder.pictures(start, limit):
            time = picture.time
            if time < start - EPSILON:
                continue
            if held is not None:
                yield self._close(held, time, picture.after_loss)
            elif picture.after_loss:
                self._check_start(picture)
            if time >= limit - EPSILON:
                return
            held = picture
        yield from self._finish(held)

    def _close(self, picture: Picture, until: float, before_loss: bool) -> Frame:
        """The frame of a picture that is followed by another at `until`."""
        if picture.decoded.is_corrupt or picture.decoded.decode_error_flags:
            self._lose(picture.time, picture.time + picture.length)
        if before_loss:
            own_end = min(until, picture.time + picture.length)
            self._lose(own_end, max(until, own_end + picture.length))
            until = own_end
        self.end = until
        return Frame(picture.decoded, picture.time, until - picture.time, picture.geometry)

    def _check_start(self, first: Picture) -> None:
        start = self._segment.start
        tuned_in = start == 0 and self._decoder.began_in_mid_group and first.time < _LEAD_IN_SECONDS
        if not tuned_in and first.time > start + EPSILON:
            self._lose(start, first.time)

    def _finish(self, held: Picture | None) -> Iterator[Frame]:
        """The file has no more pictures."""
        self.end = max(self.end, min(self._decoder.reached, self._limit))
        if held is not None:
            yield self._close(held, max(self.end, round(held.time + held.length, 6)), before_loss=False)
        promised = self._segment.end
        if promised - self.end > _SHORTFALL_SECONDS and not self._only_sound_follows():
            self._lose(self.end, promised)
        elif self._decoder.lost:
            self._lose(self.end, max(promised, self.end + 1 / self._media.frame_rate))

    def _only_sound_follows(self) -> bool:
        """Whether the file is whole, and the length that it states is that of another stream."""
        media, promised = self._media, self._info.duration
        if media.container.format.name in _FORMATS_WITH_STREAM_LENGTHS or promised is None or not self._segment.last:
            return False
        return media.lasts_until(promised - _SHORTFALL_SECONDS, since=self.end)

    def _lose(self, start: float, end: float) -> None:
        start, end = round(start, 3), round(min(end, self._limit), 3)
        if self.unread and start - self.unread[-1].end < _JOINED_SECONDS:
            earlier = self.unread.pop()
            start, end = earlier.start, max(end, earlier.end)
        if end > start:
            self.unread.append(TimeRange(start, end))


def frames_from(media: Media, start: float) -> Iterator[Frame]:
    """The frame that shows at `start`, or else the first after it, and all that follow."""
    held = None
    for picture in Decoder(media).pictures(start + _TYPED_SECONDS):
        if held is not None and picture.time > start + _TYPED_SECONDS:
            yield Frame(held.decoded, held.time, picture.time - held.time, held.geometry)
        held = picture
    # While the sound goes on, a player keeps showing the last frame.
    if held and (held.time + held.length >= start - _TYPED_SECONDS or media.lasts_until(start, since=held.time)):
        yield Frame(held.decoded, held.time, held.length, held.geometry)


def frame_at(path: Path, time: float) -> Frame:
    """The frame that a player shows at `time`."""
    with Media(path) as media:
        if is_still(media):
            return _still(Decoder(media))
        if frame := next(frames_from(media, time), None):
            return frame
    raise InputError(f"the video has no frame at {time:g} s: it ends before that")


def _jpeg_is_cut_off(data: bytes) -> bool:
    """Its decoder does not say, so look for the end marker after the last scan."""
    return data.rfind(b"\xff\xd9") < data.rfind(b"\xff\xda")


def _still(decoder: Decoder) -> Frame:
    picture = next(decoder.pictures(), None)
    if picture is None:
        raise MediaError("the picture is damaged and cannot be decoded")
    return Frame(flattened(picture.decoded), 0.0, STILL_SECONDS, picture.geometry)

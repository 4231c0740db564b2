"""Frames as a player shows them: those of a segment, or the one at a moment."""

import math
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from indexer.errors import InputError, MediaError
from indexer.model import TimeRange
from indexer.settings import Settings
from indexer.video.decoding.decoder import Decoder, Picture, counting_errors
from indexer.video.decoding.pages import STILL_SECONDS, pages_of
from indexer.video.decoding.stills import cover_of, is_still, still_at
from indexer.video.demux.container import EPSILON, Media
from indexer.video.demux.endings import is_cut_off
from indexer.video.demux.headers import MATROSKA, MP4
from indexer.video.demux.opening import SoundOnlyError
from indexer.video.frame import Frame
from indexer.video.info import Segment, VideoInfo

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
        self._path, self._settings = path, settings
        if not info.still:
            self._media = self._resources.enter_context(Media(path, settings, info.parts, segment.start))
            self._decoder = Decoder(self._media, quick=quick)

    def __enter__(self) -> Self:
        self._resources.enter_context(counting_errors())
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def __iter__(self) -> Iterator[Frame]:
        if self._info.still:
            yield from self._still()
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

    def _still(self) -> Iterator[Frame]:
        start, self.end = self._segment.start, self._segment.end
        try:
            frame, whole = still_at(self._path, start, self._settings)
        except MediaError:
            if not start:
                raise
            whole = False  # a later page: the others are still read
        else:
            yield frame
        if not whole:
            self._lose(start, self.end)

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
        tuned_in = (
            start == self._media.start and self._decoder.began_in_mid_group and first.time < start + _LEAD_IN_SECONDS
        )
        if not tuned_in and first.time > start + EPSILON:
            self._lose(start, first.time)

    def _finish(self, held: Picture | None) -> Iterator[Frame]:
        """The file has no more pictures."""
        self.end = max(self.end, min(self._decoder.reached, self._limit))
        if held is not None:
            yield self._close(held, max(self.end, round(held.time + held.length, 6)), before_loss=False)
        promised = self._segment.end
        if promised - self.end > _SHORTFALL_SECONDS and not self._only_other_streams_follow():
            self._lose(self.end, promised)
        elif self._decoder.lost or (self._info.container != MATROSKA and is_cut_off(self._path, self._info.container)):
            self._lose(self.end, max(promised, self.end + 1 / self._media.frame_rate))

    def _only_other_streams_follow(self) -> bool:
        """Whether the file is whole, and the length that it states is that of its sound or subtitles."""
        media, container = self._media, self._info.container
        if container in _FORMATS_WITH_STREAM_LENGTHS or self._info.duration is None or not self._segment.last:
            return False
        promised = self._info.duration - _SHORTFALL_SECONDS
        if media.lasts_until(promised, since=self.end):
            return True
        # The last subtitle may begin long before the pictures end. So it may in a file that is cut off.
        tracks = media.container.streams.subtitles
        return bool(tracks) and not is_cut_off(self._path, container) and media.lasts_until(promised, 0, tracks)

    def _lose(self, start: float, end: float) -> None:
        start, end = round(start, 3), round(min(end, self._limit), 3)
        if self.unread and start - self.unread[-1].end < _JOINED_SECONDS:
            earlier = self.unread.pop()
            start, end = earlier.start, max(end, earlier.end)
        if end > start:
            self.unread.append(TimeRange(start, end))


def frames_from(path: Path, start: float) -> Generator[Frame, None, None]:
    """The frame that shows at `start`, or else the first after it, and all that follow.

    A still image shows at any time. So does the cover of a sound file, or a dark card in its place.
    """
    if pages := pages_of(path):
        for page in range(min(int(start / STILL_SECONDS), len(pages.images) - 1), len(pages.images)):
            yield still_at(path, page * STILL_SECONDS)[0]
        return
    try:
        media = Media(path, at=start + _TYPED_SECONDS)
    except SoundOnlyError:
        yield cover_of(path)
        return
    with media:
        yield from [still_at(path, 0)[0]] if is_still(media) else _frames_of_part(media, start)
    for part in media.parts:
        if part.start > media.start:
            with Media(path, parts=media.parts, at=part.start) as later:
                yield from _frames_of_part(later, part.start)


def frame_at(path: Path, time: float) -> Frame:
    """The frame that a player shows at `time`."""
    with closing(frames_from(path, time)) as frames:
        if frame := next(frames, None):
            return frame
    raise InputError(f"the video has no frame at {time:g} s: it ends before that")


def _frames_of_part(media: Media, start: float) -> Iterator[Frame]:
    held = None
    for picture in Decoder(media).pictures(start + _TYPED_SECONDS):
        if held is not None and picture.time > start + _TYPED_SECONDS:
            yield Frame(held.decoded, held.time, picture.time - held.time, held.geometry)
        held = picture
    # While the sound goes on, a player keeps showing the last frame.
    if held and (held.time + held.length >= start - _TYPED_SECONDS or media.lasts_until(start, since=held.time)):
        yield Frame(held.decoded, held.time, held.length, held.geometry)

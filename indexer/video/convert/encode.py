"""Copies stretches of any videos, one after another, into an MP4 that plays everywhere: H.264 and AAC, upright."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Self

import av
import cv2
import numpy as np

from indexer.errors import MediaError
from indexer.model import TimeRange
from indexer.pictures.pixels import Image
from indexer.video.convert.sound import SAMPLE_RATE, Samples, sound_from
from indexer.video.decoding.decode import frames_from
from indexer.video.decoding.stills import CARD_SIZE
from indexer.video.frame import Frame

_TICKS = 90_000  # a second
_LONGEST_FRAME = _TICKS // 5  # a picture that stands longer is repeated: players seek badly within one frame
_SHORTEST_FRAME = _TICKS // 1000  # less is a rounding error at the edge of a stretch
_LAP = 2048  # samples; each AAC frame depends on the sound this far to either side
_BT601, _BT709 = 6, 1  # FFmpeg's codes


def fitted_size(width: int, height: int, longest_side: int) -> tuple[int, int]:
    """A size of this shape that H.264 can encode. An audio file has no size, and gets that of its dark card."""
    width, height = (width, height) if width else CARD_SIZE
    scale = min(longest_side / max(width, height, 1), 1)
    return max(round(width * scale / 2), 1) * 2, max(round(height * scale / 2), 1) * 2


class ClipWriter:
    """Writes the MP4; use it in a `with` block. A picture of another shape than `size` gets black bars.

    With `piece`, the output is one stretch that a player will join to its neighbours. The encoder is then fed a little
    of the neighbours' sound, which avoids clicks, but does not write it.
    """

    def __init__(
        self,
        output: BinaryIO,
        size: tuple[int, int],
        *,
        encoder_options: Mapping[str, str] | None = None,
        container_options: Mapping[str, str] | None = None,
        piece: bool = False,
    ) -> None:
        self._size = size
        self._output = av.open(output, "w", "mp4", container_options=dict(container_options or {}))
        self._video = self._output.add_stream("h264", 25, dict(encoder_options or {}))
        context = self._video.codec_context
        context.width, context.height = size
        context.pix_fmt = "yuv420p"
        context.time_base = self._video.time_base = Fraction(1, _TICKS)
        context.colorspace, context.color_primaries, context.color_trc = _BT601, _BT709, _BT709  # as OpenCV converts
        self._audio = self._output.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="stereo")
        self._lap = _LAP if piece else 0
        self._ticks, self._samples = 0, -self._lap  # written so far
        self._sound_end = 0  # the sample at which the last stretch ends
        self._lengths: dict[int | None, int] = {}  # the lengths of the frames still in the encoder, by their times

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._output:
            if self._ticks:
                self._encode(None)
                self._encode_sound(None)

    def add(
        self, path: Path, span: TimeRange, track: int | None = None, mark: Callable[[Image, float], Image] | None = None
    ) -> None:
        """Append a stretch of a video, starting with the frame that shows at its start.

        Frames keep their own times. If the video ends early, its last frame is held, over silence. `mark` may draw on
        each picture, and is given the picture's time in the video.
        """
        origin, length = self._ticks, round((span.end - span.start) * _TICKS)
        self._sound_end = (origin + length) * SAMPLE_RATE // _TICKS
        with (
            closing(frames_from(path, span.start)) as frames,
            closing(sound_from(path, span.start - self._lap / SAMPLE_RATE, track)) as sound,
        ):
            shown = next(frames, None)
            if shown is None:
                if not self._lap:
                    raise MediaError(f"it has no picture at {span.start:g} s")
                # A player reads ahead, perhaps past the last picture. Send black, since an error would stop it.
                self._show(np.zeros((*self._size[::-1], 3), np.uint8), origin + length, sound)
                return
            for following in chain(frames, [None]):
                until = round((following.time - span.start) * _TICKS) if following else length
                last = until > length - _SHORTEST_FRAME
                picture = mark(self._fitted(shown), shown.time) if mark else self._fitted(shown)
                self._show(picture, origin + (length if last else until), sound)
                if last or following is None:
                    return
                shown = following

    def _show(self, pixels: Image, until: int, sound: Iterator[Samples]) -> None:
        planes: Image = cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420)
        while (left := until - self._ticks) > 0:
            picture = av.VideoFrame.from_ndarray(planes, "yuv420p")
            picture.pts, picture.time_base = self._ticks, Fraction(1, _TICKS)
            self._lengths[picture.pts] = left if left < 2 * _LONGEST_FRAME else _LONGEST_FRAME
            self._ticks += self._lengths[picture.pts]
            self._encode(picture)
            self._catch_up(sound)

    def _encode(self, picture: av.VideoFrame | None) -> None:
        for packet in self._video.encode(picture):
            packet.duration = self._lengths.pop(packet.pts)
            self._output.mux(packet)

    def _catch_up(self, sound: Iterator[Samples]) -> None:
        while self._samples < self._ticks * SAMPLE_RATE // _TICKS + self._lap:
            samples = np.ascontiguousarray(next(sound)[:, : self._sound_end + self._lap - self._samples])
            frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = SAMPLE_RATE, self._samples, Fraction(1, SAMPLE_RATE)
            self._samples += frame.samples
            self._encode_sound(frame)

    def _encode_sound(self, frame: av.AudioFrame | None) -> None:
        for packet in self._audio.encode(frame):
            if not self._lap or 0 <= (packet.pts or 0) < self._sound_end:
                self._output.mux(packet)

    def _fitted(self, frame: Frame) -> Image:
        picture = frame.color()
        if frame.interlaced:  # blending the fields keeps still text sharper than dropping one
            picture = cv2.GaussianBlur(picture, (1, 3), 0)
        width, height = self._size
        scale = min(width / frame.width, height / frame.height)
        x, y = (int(max(side - own * scale - 1, 0) / 2) for side, own in ((width, frame.width), (height, frame.height)))
        if (inner := (width - 2 * x, height - 2 * y)) != (frame.width, frame.height):
            picture = cv2.resize(picture, inner, interpolation=cv2.INTER_AREA if scale <= 0.5 else cv2.INTER_LINEAR)
        return cv2.copyMakeBorder(picture, y, y, x, x, cv2.BORDER_CONSTANT) if x or y else picture

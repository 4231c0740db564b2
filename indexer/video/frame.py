"""One decoded frame, as it is displayed. Pixels are touched only when a stage asks for them."""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import av
import cv2
import numpy as np

from indexer.model import Box
from indexer.pictures.pixels import Image, resized

_PLANAR_8_BIT = {f"yuv{full}{chroma}p" for full in ("", "j") for chroma in (420, 422, 444, 411, 440)}


class Geometry(NamedTuple):
    """How stored pixels become displayed ones: stretched, then transposed, then flipped."""

    pixel_aspect: Fraction = Fraction(1)
    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def displayed_size(self, width: int, height: int) -> tuple[int, int]:
        width = round(width * self.pixel_aspect.numerator / self.pixel_aspect.denominator)
        return (height, width) if self.transpose else (width, height)

    def upright(self, stored: Image) -> Image:
        picture = cv2.transpose(stored) if self.transpose else stored
        if self.flip_x or self.flip_y:
            picture = cv2.flip(picture, -1 if self.flip_x and self.flip_y else int(self.flip_x))
        return picture


class Frame:
    def __init__(self, decoded: av.VideoFrame, time: float, duration: float, geometry: Geometry) -> None:
        self.time = time
        self.duration = duration
        self.width, self.height = geometry.displayed_size(decoded.width, decoded.height)
        self.interlaced = bool(decoded.interlaced_frame)
        self._decoded = decoded
        self._geometry = geometry

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def size_in_memory(self) -> int:
        return sum(plane.buffer_size for plane in self._decoded.planes)

    @cached_property
    def gray(self) -> Image:
        """The luma plane. Usually the decoder's own memory: never write to it."""
        return self._displayed(self._plane(0))

    def gray_rows(self, top: int, bottom: int) -> Image:
        """Some rows of `gray`, without the cost of turning or stretching the whole picture."""
        geometry = self._geometry
        if geometry.transpose and geometry.pixel_aspect != 1:
            return self.gray[top:bottom]
        rows = slice(self.height - bottom, self.height - top) if geometry.flip_y else slice(top, bottom)
        if geometry.transpose:
            return geometry.upright(self._plane(0)[:, rows])
        return self._displayed(self._plane(0)[rows])

    def color(self, box: Box | None = None, scale: float = 1) -> Image:
        """BGR pixels of the whole picture, or of a part at some scale."""
        if box is None:
            return self._displayed(self._decoded.to_ndarray(format="bgr24"))
        luma = self.gray[box.slices] if scale == 1 else resized(self.gray[box.slices], scale)
        planes = [luma]
        for chroma in self.chroma:
            x, y = chroma.shape[1] / self.width, chroma.shape[0] / self.height
            top, left = int(box.top * y), int(box.left * x)
            part = chroma[top : max(round(box.bottom * y), top + 1), left : max(round(box.right * x), left + 1)]
            planes.append(cv2.resize(part, luma.shape[::-1]))
        return cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)

    @cached_property
    def chroma(self) -> list[Image]:
        """The red and blue differences, upright but at their stored size, which is often half that of `gray`."""
        return [self._geometry.upright(self._plane(index)) for index in (2, 1)]

    def _plane(self, index: int) -> Image:
        if self._decoded.format.name not in _PLANAR_8_BIT:  # the copy takes its place, to spare memory
            self._decoded = self._decoded.reformat(format="yuv420p", interpolation="POINT")
        plane = self._decoded.planes[index]
        return np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[: plane.height, : plane.width]  # type: ignore

    def _displayed(self, stored: Image) -> Image:
        width = self.height if self._geometry.transpose else self.width
        if width != stored.shape[1]:
            stored = cv2.resize(stored, (width, stored.shape[0]))
        return self._geometry.upright(stored)

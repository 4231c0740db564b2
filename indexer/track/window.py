"""Cuts the picture of one line out of frames, wherever the line has moved or zoomed to."""

import math

import cv2

from indexer.model import Box
from indexer.pictures.pixels import Image, without_comb
from indexer.track.course import Pose
from indexer.track.ink import stroke_sides
from indexer.track.tolerances import FAINT, MARGIN_ACROSS, MARGIN_ALONG
from indexer.video.frame import Frame

_PATCH_HEIGHT = 44  # pixels; taller lines are compared at a smaller size
_VIEW_HEIGHT = 72  # pixels; and read at a smaller size


class Window:
    def __init__(self, line: Box, frame: Frame) -> None:
        self.size = line.thickness
        self.step = math.ceil(self.size / _PATCH_HEIGHT)  # pixels of the frame for each of a patch
        margins = (MARGIN_ALONG, MARGIN_ACROSS) if self.size == line.height else (MARGIN_ACROSS, MARGIN_ALONG)
        outer = line.grown(*(self.size * each for each in margins)).intersection(frame.bounds)
        self._patch_size = max(outer.width // self.step, 1), max(outer.height // self.step, 1)
        self._extent = self._patch_size[0] * self.step, self._patch_size[1] * self.step
        self.inner = line.shifted(-outer.left, -outer.top).scaled(1 / self.step)  # the line, in a patch
        self.origin = Pose(frame.time, outer.left + self._extent[0] / 2, outer.top + self._extent[1] / 2)
        self._placed: tuple[tuple[float, ...], Box] = (), line
        self._chroma: int | None = None  # the plane to use in place of brightness
        contrasts = [self._contrast(frame, None)]
        contrasts += [self._contrast(frame, plane) for plane in (0, 1) if contrasts[0] < FAINT]
        # Colour is stored blurred, so it is used only for text that brightness hardly shows.
        self._chroma = None if max(contrasts) <= 2 * contrasts[0] else contrasts.index(max(contrasts)) - 1

    def outer(self, pose: Pose) -> Box:
        half_width, half_height = (side * pose.scale / 2 for side in self._extent)
        return Box(*map(round, (pose.x - half_width, pose.y - half_height, pose.x + half_width, pose.y + half_height)))

    def line(self, pose: Pose) -> Box:
        if pose[1:] != self._placed[0]:  # most lines stand still, and are asked for their box very often
            outer = self.outer(pose)
            self._placed = pose[1:], self.inner.scaled(self.step * pose.scale).shifted(outer.left, outer.top)
        return self._placed[1]

    def patch(self, frame: Frame, pose: Pose, border_x: int = 0, border_y: int = 0) -> Image:
        """The line for comparing."""
        size = self._patch_size[0] + 2 * border_x, self._patch_size[1] + 2 * border_y
        return self._cut(frame, pose, size, self.step * pose.scale)

    def view(self, frame: Frame, pose: Pose) -> Image:
        """The line for reading."""
        step = math.ceil(self.size / _VIEW_HEIGHT)
        size = max(self._extent[0] // step, 1), max(self._extent[1] // step, 1)
        view = self._cut(frame, pose, size, step * pose.scale)
        return without_comb(view) if frame.interlaced else view

    def _contrast(self, frame: Frame, chroma: int | None) -> int:
        self._chroma = chroma
        return stroke_sides(self.patch(frame, self.origin), self.inner.thickness)[1]

    def _cut(self, frame: Frame, pose: Pose, size: tuple[int, int], step: float) -> Image:
        """A picture of `size` around a pose, each of whose pixels spans `step` of the frame's."""
        plane = frame.gray if self._chroma is None else frame.chroma[self._chroma]
        rows, columns = plane.shape
        across, down = columns / frame.width, rows / frame.height
        width, height = max(round(size[0] * step * across), 1), max(round(size[1] * step * down), 1)
        left, top = pose.x * across - width / 2, pose.y * down - height / 2
        if left.is_integer() and top.is_integer() and 0 <= left <= columns - width and 0 <= top <= rows - height:
            part = plane[int(top) : int(top) + height, int(left) : int(left) + width]
        else:
            part = cv2.getRectSubPix(plane, (width, height), (left + (width - 1) / 2, top + (height - 1) / 2))
        return part.copy() if (width, height) == size else cv2.resize(part, size)

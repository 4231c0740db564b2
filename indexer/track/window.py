"""Cuts the picture of one line out of frames, wherever the line has moved or zoomed to."""

import math

import cv2

from indexer.model import Box
from indexer.pixels import Image, without_comb
from indexer.track.course import Pose
from indexer.video.frame import Frame

_MARGIN_ALONG, _MARGIN_ACROSS = 0.3, 0.12  # line heights around a detected box, so that no letter is clipped
_PATCH_HEIGHT = 44  # pixels; taller lines are compared at a smaller size
_VIEW_HEIGHT = 72


class Window:
    def __init__(self, line: Box, frame: Frame) -> None:
        self.size = line.thickness
        self.step = math.ceil(self.size / _PATCH_HEIGHT)  # pixels of the frame for each of a patch
        margins = (_MARGIN_ALONG, _MARGIN_ACROSS) if self.size == line.height else (_MARGIN_ACROSS, _MARGIN_ALONG)
        outer = line.grown(*(self.size * each for each in margins)).intersection(Box(0, 0, frame.width, frame.height))
        self._patch_size = max(outer.width // self.step, 1), max(outer.height // self.step, 1)
        self._extent = self._patch_size[0] * self.step, self._patch_size[1] * self.step
        self.inner = line.shifted(-outer.left, -outer.top).scaled(1 / self.step)  # the line, in a patch
        self.origin = Pose(frame.time, outer.left + self._extent[0] / 2, outer.top + self._extent[1] / 2)

    def outer(self, pose: Pose) -> Box:
        half_width, half_height = (side * pose.scale / 2 for side in self._extent)
        return Box(*map(round, (pose.x - half_width, pose.y - half_height, pose.x + half_width, pose.y + half_height)))

    def line(self, pose: Pose) -> Box:
        outer = self.outer(pose)
        return self.inner.scaled(self.step * pose.scale).shifted(outer.left, outer.top)

    def patch(self, frame: Frame, pose: Pose, border_x: int = 0, border_y: int = 0) -> Image:
        """The line for comparing."""
        size = self._patch_size[0] + 2 * border_x, self._patch_size[1] + 2 * border_y
        return _cut(frame.gray, pose, size, self.step * pose.scale)

    def view(self, frame: Frame, pose: Pose) -> Image:
        """The line for reading."""
        step = math.ceil(self.size / _VIEW_HEIGHT)
        size = max(self._extent[0] // step, 1), max(self._extent[1] // step, 1)
        view = _cut(frame.gray, pose, size, step * pose.scale)
        return without_comb(view) if frame.interlaced else view


def _cut(gray: Image, pose: Pose, size: tuple[int, int], step: float) -> Image:
    """A picture of `size` around a pose, each of whose pixels spans `step` of the frame's."""
    width, height = max(round(size[0] * step), 1), max(round(size[1] * step), 1)
    left, top = pose.x - width / 2, pose.y - height / 2
    if left.is_integer() and top.is_integer() and 0 <= left <= gray.shape[1] - width and 0 <= top <= len(gray) - height:
        part = gray[int(top) : int(top) + height, int(left) : int(left) + width]
    else:
        part = cv2.getRectSubPix(gray, (width, height), (pose.x - 0.5, pose.y - 0.5))
    return part.copy() if (width, height) == size else cv2.resize(part, size)

"""The recent past of a video: every frame of the last second, and the frames that were glanced at for longer."""

from collections import deque
from functools import cached_property

import cv2

from indexer.model import Box
from indexer.pictures.pixels import Image
from indexer.video.frame import Frame

_FRAME_SECONDS = 1.0  # a caption is nearly always found within this, and then its first frame is exact
_PROBE_SECONDS = 2.5  # slow fades and moving text are found later
_MAX_BYTES = 150e6  # of kept frames: at 4K or 10 bits, the past is shorter
_SHRINK_AT_PIXELS = ((20e6, 8), (5e6, 4), (0.4e6, 2))  # 8K; 4K; wide standard definition to 1440p


def shrunk(gray: Image, factor: int) -> Image:
    height, width = max(gray.shape[0] // factor, 1), max(gray.shape[1] // factor, 1)
    return cv2.resize(gray[: height * factor, : width * factor], (width, height))


def tint_of(red: Image, blue: Image) -> Image:
    """How red, rather than blue or green, a picture is, from its two planes of colour."""
    return cv2.addWeighted(red, 1, blue, -1 / 2, 128 / 2)


class Glance:
    """A frame that is searched for new text. A frame that shows for long gives two glances."""

    def __init__(self, frame: Frame, time: float) -> None:
        self.frame = frame
        self.time = time
        self.factor = next((factor for pixels, factor in _SHRINK_AT_PIXELS if frame.bounds.area >= pixels), 1)

    @cached_property
    def small(self) -> Image:
        """The brightness, shrunk by `factor`."""
        return shrunk(self.frame.gray, self.factor)

    @cached_property
    def tint(self) -> Image:
        """At half the size of `small`."""
        size = max(self.small.shape[1] // 2, 1), max(self.small.shape[0] // 2, 1)
        return tint_of(*(cv2.resize(plane, size) for plane in self.frame.chroma))

    def small_box(self, box: Box) -> Box:
        return box.scaled(1 / self.factor).intersection(Box(0, 0, self.small.shape[1], self.small.shape[0]))


class History:
    def __init__(self) -> None:
        self.frames: deque[Frame] = deque()
        self.glances: deque[Glance] = deque()

    def add_glance(self, glance: Glance) -> None:
        """The latest three glances, and the frames between them, are always kept."""
        self.glances.append(glance)
        most, needed = _MAX_BYTES / glance.frame.size_in_memory / 2, self.back(2)
        while self.glances[0] is not needed and (
            self.glances[0].time < glance.time - _PROBE_SECONDS or len(self.glances) > most
        ):
            self.glances.popleft()
        while self.frames[0].time < needed.frame.time and (
            self.frames[0].time < glance.time - _FRAME_SECONDS or len(self.frames) > most
        ):
            self.frames.popleft()

    def back(self, steps: int) -> Glance:
        """The glance that many before the latest, or the oldest."""
        return self.glances[max(len(self.glances) - 1 - steps, 0)]

    def between(self, one: Frame, other: Frame) -> list[Frame]:
        """These two frames and those kept between them, from the first to the second."""
        if other.time < one.time:
            return self.between(other, one)[::-1]
        return [one, *(frame for frame in self.frames if one.time < frame.time < other.time), other]

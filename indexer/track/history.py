"""The recent past of a video: every frame for a moment, and the probes for longer."""

from collections import deque
from functools import cached_property

import cv2

from indexer.model import Box
from indexer.pixels import Image
from indexer.video.frame import Frame

_FRAME_SECONDS = 0.75  # a caption is nearly always found within this, and then its first frame is exact
_PROBE_SECONDS = 2.5  # slow fades and moving text are found later
_MAX_BYTES = 150e6  # of kept frames: at 4K or 10 bits, the past is shorter
_MIN_PROBES = 3
_SHRINK_AT_PIXELS = ((20e6, 8), (5e6, 4), (0.4e6, 2))  # 8K; 4K; wide standard definition to 1440p


def shrunk(gray: Image, factor: int) -> Image:
    height, width = max(gray.shape[0] // factor, 1), max(gray.shape[1] // factor, 1)
    return cv2.resize(gray[: height * factor, : width * factor], (width, height))


class Probe:
    """A frame that is examined. A frame that shows for long is probed more than once."""

    def __init__(self, frame: Frame, time: float) -> None:
        self.frame = frame
        self.time = time
        self.bounds = Box(0, 0, frame.width, frame.height)
        self.factor = next((factor for pixels, factor in _SHRINK_AT_PIXELS if self.bounds.area >= pixels), 1)

    @cached_property
    def small(self) -> Image:
        return shrunk(self.frame.gray, self.factor)

    def small_box(self, box: Box) -> Box:
        return box.scaled(1 / self.factor).intersection(Box(0, 0, self.small.shape[1], self.small.shape[0]))


class History:
    def __init__(self) -> None:
        self.frames: deque[Frame] = deque()
        self.probes: deque[Probe] = deque()

    def add_probe(self, probe: Probe) -> None:
        self.probes.append(probe)
        most = _MAX_BYTES / probe.frame.size_in_memory
        while len(self.probes) > _MIN_PROBES and (
            self.probes[0].time < probe.time - _PROBE_SECONDS or len(self.probes) > most / 2
        ):
            self.probes.popleft()
        needed = self.back(_MIN_PROBES - 1).frame.time
        while self.frames[0].time < needed and (
            self.frames[0].time < probe.time - _FRAME_SECONDS or len(self.frames) > most / 2
        ):
            self.frames.popleft()

    def back(self, steps: int) -> Probe:
        """The probe that many before the latest, or the oldest."""
        return self.probes[max(len(self.probes) - 1 - steps, 0)]

    def between(self, earlier: Frame, later: Frame) -> list[Frame]:
        """These two frames and those kept between them."""
        return [earlier, *(frame for frame in self.frames if earlier.time < frame.time < later.time), later]

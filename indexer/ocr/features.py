"""A line's picture -> what PP-OCRv6's backbone sees in it. Both of the networks that spell a line start from this."""

import cv2
import numpy as np
from numpy.typing import NDArray

from indexer.networks.loading import load_network
from indexer.ocr.ink import Ink
from indexer.pictures.pixels import Image, resized

Floats = NDArray[np.float32]

HEIGHT = 48  # rows that a line is measured at, and that PP-OCR was made for
QUICK_HEIGHT = 32  # of the first reading, which is nearly always enough
STEP = 8  # columns of the backbone's input for each step of PP-OCR's output
_STEPS_PER_STROKE = 1.3  # time goes with width, and a letter of two strokes needs about three steps
_STRETCH_RANGE = (0.42, 1.4)
_STEPS_RANGE = (4, 1000)
_MIN_CONTRAST = 128  # grey levels; fainter lines are stretched to this


class LinePicture:
    def __init__(self, line: Image) -> None:
        self.scale = HEIGHT / len(line)
        self.picture = resized(line, self.scale)
        self.ink = Ink(self.picture)
        self.width = self.picture.shape[1]
        self.natural_steps = self.width / STEP
        least, most = (self.natural_steps * limit for limit in _STRETCH_RANGE)
        self.quick_steps = min(max(_STEPS_PER_STROKE * self.ink.strokes + 4, least), most)

    @property
    def is_faint(self) -> bool:
        return self.ink.contrast < _MIN_CONTRAST


class Backbone:
    def __init__(self) -> None:
        self._network = load_network("features")

    def features(self, line: LinePicture, steps: float, height: int = QUICK_HEIGHT) -> list[Floats]:
        """The output of each of three stages: 1 x channels x rows x twice the steps."""
        steps = min(max(round(steps), _STEPS_RANGE[0]), _STEPS_RANGE[1])
        tones = cv2.resize(line.picture, (steps * STEP, height)).astype(np.float32) / 127.5 - 1
        if line.is_faint:
            tones = np.clip((tones - tones.mean()) * min(_MIN_CONTRAST / max(line.ink.contrast, 1), 5), -1, 1)
        return self._network.run(None, {"x": np.repeat(tones[None, None], 3, axis=1)})

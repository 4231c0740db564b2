"""The neural detector for single pictures, where no later frame or reading will correct it."""

import cv2
import numpy as np

from indexer.detect import Detector
from indexer.detect.components import greatest_scale, resampled
from indexer.model import Box, Reading
from indexer.ocr import Reader
from indexer.pictures.pixels import Image

ENLARGEMENT = 2  # the network misses text under about 10 pixels high
MIN_HEIGHT = 9  # pixels of a box, with its margins; less cannot be read
SEEN_AGAIN = 0.3  # the share of a box that must lie inside boxes found at the other scale
MIN_CONFIDENCE = 0.75
SURE = 0.99
LARGE = 32  # pixels high; a smaller lone character is usually an icon, and a larger word is often ornate
ORNATE_CONFIDENCE = 0.5
SURE_LENGTH = 4  # characters
TRIM = 0.03  # of a line's thickness, on each side: the network leaves more room around letters than people do
LONG_LINE = 6  # width over height; a box this long that is found at both scales is always writing


class ConfirmedDetector:
    """Looks at two scales, and keeps the boxes that reading confirms."""

    enlargement = 1.0

    def __init__(self, detector: Detector, reader: Reader) -> None:
        self._detector = detector
        self._reader = reader

    def detect(self, picture: Image) -> list[Box]:
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        scale = min(ENLARGEMENT, greatest_scale(picture))
        fine, coarse = self._look(picture, scale), self._look(picture, scale / 2)
        lines = self._confirm(grey, fine, coarse)
        # Very large letters fall apart, or are missed, at the fine scale.
        lines += self._confirm(grey, [box for box in coarse if not _seen(box, lines)], fine)
        trimmed = (box.grown(-TRIM * box.thickness, -TRIM * box.thickness) for box in lines)
        return sorted(trimmed, key=lambda box: (box.top, box.left))

    def _look(self, picture: Image, scale: float) -> list[Box]:
        whole = Box(0, 0, *picture.shape[1::-1])
        boxes = [box.scaled(1 / scale).intersection(whole) for box in self._detector.detect(resampled(picture, scale))]
        return [box for box in boxes if box.area and box.height >= MIN_HEIGHT]

    def _confirm(self, grey: Image, boxes: list[Box], others: list[Box]) -> list[Box]:
        readings = self._reader.read([_crop(grey, box) for box in boxes])
        return [box for box, reading in zip(boxes, readings, strict=True) if _is_text(box, reading, _seen(box, others))]


def _seen(box: Box, others: list[Box]) -> bool:
    return sum(box.covered_by(other) for other in others) > SEEN_AGAIN


def _is_text(box: Box, reading: Reading, seen_twice: bool) -> bool:
    characters = sum(map(str.isalnum, reading.text))
    large = box.height >= LARGE
    if not seen_twice:
        return characters >= SURE_LENGTH and reading.confidence >= SURE
    if reading.foreign or box.width >= LONG_LINE * box.height:
        return True
    if len(reading.text) == 1:
        return characters > 0 and large and reading.confidence >= SURE
    return characters > 0 and reading.confidence >= (ORNATE_CONFIDENCE if large else MIN_CONFIDENCE)


def _crop(grey: Image, box: Box) -> Image:
    margin = min(box.width, box.height) / 7
    crop = grey[box.grown(margin, margin).intersection(Box(0, 0, *grey.shape[::-1])).slices]
    return np.ascontiguousarray(np.rot90(crop)) if box.height > 2 * box.width else crop

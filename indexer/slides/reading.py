"""Reads one frame into phrases with tight boxes. A stored caption has one box, which hides its indentation."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from indexer.detect import Detector
from indexer.detect.components import resampled
from indexer.model import Box, Reading
from indexer.ocr import Reader
from indexer.pictures.pixels import Image
from indexer.slides.layout import Phrase
from indexer.video.frame import Frame
from indexer.writing import is_right_to_left

_DETECTED_SIDE = 1920  # pixels; at this size the detector finds an editor's smallest text
_MOST_ENLARGEMENT = 2
_LEAST_CONFIDENCE = 0.6
_INK_CONTRAST = 0.3  # ink has at least this share of the line's strongest contrast; comments in code are faint
_RULE_REACH = 0.3  # a stroke that runs this many line heights above and below the line is a border, not a letter
_WIDE_GAP = 2  # character widths; the gap at one space stays under this


def read_phrases(frame: Frame, detector: Detector, reader: Reader) -> list[Phrase]:
    scale = min(_DETECTED_SIDE / max(frame.width, frame.height), _MOST_ENLARGEMENT)
    found = (
        box.scaled(1 / scale).intersection(frame.bounds) for box in detector.detect(resampled(frame.color(), scale))
    )
    boxes = [box for box in found if box.area]
    crops = [box.grown(box.height / 6, box.height / 8).intersection(frame.bounds) for box in boxes]
    readings = reader.read([np.ascontiguousarray(frame.gray[crop.slices]) for crop in crops])
    return [
        phrase
        for box, crop, reading in zip(boxes, crops, readings, strict=True)
        if _is_text(reading)
        for phrase in _phrases(reading, box, crop.left, _inked_columns(frame.gray, box, frame.bounds))
    ]


def _is_text(reading: Reading) -> bool:
    """Icons are read as lone signs of all kinds, while the lone signs of code are ASCII."""
    return reading.confidence >= _LEAST_CONFIDENCE and (len(reading.text) > 1 or reading.text.isascii())


def _inked_columns(gray: Image, box: Box, bounds: Box) -> list[int]:
    around = box.grown(0, _RULE_REACH * box.height).intersection(bounds)
    contrast = np.abs(gray[around.slices] - np.median(gray[box.slices]))
    strongest = contrast[box.top - around.top : box.bottom - around.top].max(axis=0)
    least = _INK_CONTRAST * strongest.max()
    inked = np.flatnonzero((strongest > least) & (contrast.min(axis=0) <= least / 2))
    return (box.left + inked).tolist() or [box.left, box.right - 1]


def _phrases(reading: Reading, box: Box, origin: int, ink: list[int]) -> Iterator[Phrase]:
    """Split a line at its wide gaps, which the reader gives as single spaces. `origin` is its crop's left edge."""
    words, left = list(reading.words), ink[0]
    width = sum(abs(word.right - word.left) for word in words) / sum(len(word.text) for word in words)
    for end, start in () if is_right_to_left(reading.text) else pairwise(ink):
        if start - end > _WIDE_GAP * width:
            count = sum(origin + (word.left + word.right) / 2 < (end + start) / 2 for word in words)
            if count == len(words):
                ink = [end]  # the rest was not read as text
                break
            if count:
                yield Phrase(" ".join(word.text for word in words[:count]), box._replace(left=left, right=end + 1))
            words, left = words[count:], start
    yield Phrase(" ".join(word.text for word in words), box._replace(left=left, right=ink[-1] + 1))

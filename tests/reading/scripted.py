"""Stand-ins for the networks, and pieces made to order, so that each stage can be tested alone."""

import av
import cv2
import numpy as np

from indexer.captions.assemble import assemble
from indexer.model import Box, Change, Piece, Reading, SegmentResult, Style, TimeRange, Word
from indexer.track.tracker import Tracker
from indexer.video.frame import Frame, Geometry
from tests.drawing import draw_frames

FRAME = Box(0, 0, 1280, 720)
OUTLINED = Style(ink=(240, 240, 240), ground=(90, 110, 100), contrast=230, plain=0.3, slope=0)
ON_PLATE = Style(ink=(240, 240, 240), ground=(150, 50, 20), contrast=190, plain=1, slope=0)
ON_PAPER = Style(ink=(20, 20, 20), ground=(240, 240, 240), contrast=220, plain=1, slope=0)
ON_BLACK = Style(ink=(240, 240, 240), ground=(16, 16, 16), contrast=220, plain=1, slope=0)
DULL = Style(ink=(170, 170, 170), ground=(90, 90, 90), contrast=80, plain=0.5, slope=0)


def reading(text, doubts="", confidence=0.99, **more):
    return Reading(tuple(Word(word, 0, 1, confidence, doubts) for word in text.split()), **more)


def piece(text, start, end, *, left=None, top=640, height=36, doubts="", confidence=0.99, **evidence):
    """By default a sure, centred subtitle that cuts in and out."""
    width = round(len(text) * height * 0.45)
    left = (FRAME.width - width) // 2 if left is None else left
    defaults = {"style": OUTLINED, "came": Change.AT_ONCE, "went": Change.AT_ONCE, "frame": FRAME}
    defaults["reading"] = reading(text, doubts, confidence)
    return Piece(start, end, start, Box(left, top, left + width, top + height), **defaults | evidence)


def captions_of(pieces, seconds=100):
    return assemble([SegmentResult(TimeRange(0, seconds), tuple(pieces))])


class BrightDetector:
    """Finds rows of white marks. It is blind to lines that are narrower than `narrowest` times their height."""

    enlargement = 1

    def __init__(self, narrowest=0):
        self.narrowest, self.calls = narrowest, 0

    def detect(self, picture):
        self.calls += 1
        marks = cv2.dilate((picture.min(axis=2) > 170).view(np.uint8), np.ones((3, 3), np.uint8))
        rows = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, np.ones((3, 15), np.uint8))
        found = map(cv2.boundingRect, cv2.findContours(rows, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
        return [Box(x, y, x + w, y + h).grown(2, 2) for x, y, w, h in found if w > self.narrowest * h]


class ScriptedReader:
    """Gives these readings in turn, and the last of them from then on."""

    batch_size = 1

    def __init__(self, *readings):
        self.readings, self.calls = readings, 0

    def read(self, lines):
        first, self.calls = self.calls, self.calls + len(lines)
        return [self.readings[min(number, len(self.readings) - 1)] for number in range(first, self.calls)]


def sightings_of(texts, seconds, *, detector=None, alter=lambda picture, number: picture, max_lines=500, **drawing):
    """What the tracker makes of drawn frames, which go through no codec."""
    tracker, finished = Tracker(detector or BrightDetector(), max_lines), []
    times = [number / 25 for number in range(round(seconds * 25))]
    for number, picture in enumerate(draw_frames(texts, times, size=(640, 360), **drawing)):
        decoded = av.VideoFrame.from_ndarray(alter(picture, number), "bgr24").reformat(format="yuv420p")
        finished += tracker.update(Frame(decoded, times[number], 1 / 25, Geometry()))
    return sorted([*finished, *tracker.flush()], key=lambda sighting: sighting.piece.start)

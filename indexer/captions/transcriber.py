"""Appearances -> lines of text: one reading of each, and more only when that one is unsure."""

import cv2

from indexer.captions.clocks import ClockWatch
from indexer.captions.thumbnails import thumbnail
from indexer.captions.tickers import read_ribbon
from indexer.captions.votes import vote
from indexer.model import FAINT, GLIMPSE_SECONDS, Box, Line, Reading
from indexer.ocr import Reader
from indexer.ocr.columns import as_row
from indexer.pixels import Image, median_picture
from indexer.track.records import Appearance, Ribbon
from indexer.writing import letters_of

_HOPELESS = 0.62  # of the whole line: other frames will not help
_EXTRA_VIEWS = 2
_SMALL_PRINT = 15  # pixels
_MIN_CONFIDENCE = 0.6


class Transcriber:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._waiting: list[Appearance] = []
        self._lines: list[Line] = []
        self._clocks = ClockWatch()

    def add(self, finished: Appearance | Ribbon) -> list[Box]:
        """Gives the places that have turned out to be running clocks."""
        if isinstance(finished, Ribbon):
            self._lines += filter(_is_worth_keeping, read_ribbon(finished, self._reader))
            return []
        if _is_speck(finished):
            return []
        self._waiting.append(finished)
        return self._read_waiting() if len(self._waiting) >= self._reader.batch_size else []

    def finish(self) -> tuple[Line, ...]:
        self._read_waiting()
        return tuple(sorted(self._lines, key=lambda line: (line.start, line.box)))

    def _read_waiting(self) -> list[Box]:
        appearances, self._waiting = self._waiting, []
        pictures = [median_picture(_spread(appearance.views, 5)) for appearance in appearances]
        readings = self._read(pictures)
        unsure = [
            (index, view)
            for index, (appearance, reading) in enumerate(zip(appearances, readings, strict=True))
            if len(appearance.views) > 1 and _needs_votes(reading)
            for view in _spread(appearance.views, _EXTRA_VIEWS)
        ]
        ballots = [[reading] for reading in readings]
        for (index, _), reading in zip(unsure, self._read([view for _, view in unsure]), strict=True):
            ballots[index].append(reading)
        clocks = []
        for appearance, picture, ballot in zip(appearances, pictures, ballots, strict=True):
            reading = vote(ballot)
            line = Line(
                appearance.start,
                appearance.end,
                reading.text,
                appearance.box,
                reading.confidence,
                b"" if reading.foreign else thumbnail(appearance.picture),
                appearance.traits,
                appearance.route,
                reading.foreign,
                reading.doubts,
            )
            if _is_worth_keeping(line):
                self._lines.append(line)
                if clock := self._clocks.running_part(line, reading, picture.shape[1]):
                    clocks.append(clock)
        return clocks

    def _read(self, pictures: list[Image]) -> list[Reading]:
        """A tall picture is one narrow letter, a column of CJK characters or a line on its side."""
        options = [_orientations(picture) for picture in pictures]
        readings = iter(self._reader.read([option for each in options for option in each]) if pictures else ())
        return [max((next(readings) for _ in each), key=_merit) for each in options]


def _is_speck(appearance: Appearance) -> bool:
    """Small print or a lone shape in the scene. It is seldom legible, and a shaky shot has hundreds of these."""
    box, traits, seconds = appearance.box, appearance.traits, appearance.end - appearance.start
    if max(box.width, box.height) < 1.6 * min(box.width, box.height) and not (traits.on_page or traits.on_plate):
        return traits.contrast < 100 or (seconds < GLIMPSE_SECONDS and not traits.overlaid)
    return box.thickness < _SMALL_PRINT and seconds < 1.5 and traits.contrast < FAINT and not traits.overlaid


def _orientations(picture: Image) -> list[Image]:
    height, width = picture.shape
    if height < 1.5 * width:
        return [picture]
    turned = cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
    return [picture if height < 2.2 * width else cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE), turned, as_row(picture)]


def _merit(reading: Reading) -> float:
    return len(letters_of(reading.text)) ** 0.5 * (reading.confidence - 0.5)


def _spread(views: tuple[Image, ...], count: int) -> list[Image]:
    count = min(count, len(views))
    return [views[(2 * index + 1) * len(views) // (2 * count)] for index in range(count)]


def _needs_votes(reading: Reading) -> bool:
    return bool(reading.doubts) and reading.confidence > _HOPELESS and len(letters_of(reading.text)) > 1


def _is_worth_keeping(line: Line) -> bool:
    return line.foreign or (line.confidence >= _MIN_CONFIDENCE and bool(letters_of(line.text)))

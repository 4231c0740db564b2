"""Reads picture subtitles (PGS, VobSub, DVB), which are clean enough to be cut into lines by their empty rows."""

from collections.abc import Callable

import numpy as np

from indexer.ocr import Reader
from indexer.pictures.pixels import Image
from indexer.subtitles.cues import Cue

_LEAST_LINE_HEIGHT = 0.45  # the share of the tallest band of ink that a line needs; lower bands are accents and dots
_FARTHEST_MARK = 0.3  # line heights between a line and its accents
_MARGIN = 1 / 6  # line heights, as readers expect


class PictureCues:
    """Collects subtitle pictures and reads them in batches. The reader is loaded only when there is a picture."""

    def __init__(self, reader_factory: Callable[[], Reader]) -> None:
        self.unreadable = 0  # lines in a script that the reader does not know
        self._reader_factory = reader_factory
        self._waiting: list[tuple[float, float, list[Image]]] = []
        self._cues: list[Cue] = []

    def add(self, start: float, end: float, pictures: list[Image]) -> None:
        """`pictures` are grey, laid on black, from the top down."""
        self._waiting.append((start, end, [line for picture in pictures for line in cut_lines(picture)]))
        if len(self._waiting) >= self._reader_factory().batch_size:
            self._read()

    def finish(self) -> list[Cue]:
        if self._waiting:
            self._read()
        return self._cues

    def _read(self) -> None:
        readings = iter(self._reader_factory().read([line for *_, lines in self._waiting for line in lines]))
        for start, end, lines in self._waiting:
            own = [next(readings) for _ in lines]
            self.unreadable += sum(reading.foreign for reading in own)
            if read := [reading for reading in own if reading.words and not reading.foreign]:
                confidence = round(min(reading.confidence for reading in read), 3)
                self._cues.append(Cue(start, end, "\n".join(reading.text for reading in read), confidence))
        self._waiting = []


def cut_lines(picture: Image) -> list[Image]:
    """Each line of light text on black, with a margin."""
    ink = picture > picture.max() // 2
    if np.median(picture) > picture.max() // 2:  # dark text on a light box
        picture, ink = 255 - picture, ~ink
    edges = np.flatnonzero(np.diff(ink.any(axis=1), prepend=False, append=False)).reshape(-1, 2)
    tallest = max((bottom - top for top, bottom in edges), default=0)
    bands = [[top, bottom] for top, bottom in edges if bottom - top >= tallest * _LEAST_LINE_HEIGHT]
    for top, bottom in edges:
        nearest = min(bands, key=lambda band: max(band[0] - bottom, top - band[1]))
        if max(nearest[0] - bottom, top - nearest[1]) <= tallest * _FARTHEST_MARK:
            nearest[:] = min(nearest[0], top), max(nearest[1], bottom)
    lines = []
    for top, bottom in bands:
        columns = np.flatnonzero(ink[top:bottom].any(axis=0))
        line = picture[max(top - 1, 0) : bottom + 1, max(columns[0] - 1, 0) : columns[-1] + 2]
        lines.append(np.pad(line, round((bottom - top) * _MARGIN)))
    return lines

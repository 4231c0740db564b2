"""Sightings -> pieces of text. Each is read once. If that reading is unsure, other cuts of its picture are tried."""

from dataclasses import replace

import cv2

from indexer.model import Change, Motion, Piece, Reading, Word
from indexer.ocr import Reader
from indexer.ocr.columns import as_row
from indexer.pictures.pixels import Image, median_picture
from indexer.track.sightings import Sighting, TickerPicture
from indexer.track.tolerances import (
    BRIEF_SECONDS,
    CRISP,
    FAINT,
    HIDDEN_SECONDS,
    LEGIBLE_PIXELS,
    MOST,
    PAGE,
    STIRRED,
    is_long,
)
from indexer.transcribe.clocks import ClockWatch
from indexer.transcribe.rows import closely_cut, two_rows
from indexer.transcribe.thumbnails import thumbnail
from indexer.transcribe.tickers import read_ticker
from indexer.writing import is_unspaced, letters_of

_TALL = 1.5  # widths: a taller picture may not be a row of text
_MEDIAN_VIEWS = 5
_HOPELESS = 0.65  # the confidence below which a reading is not kept


class Transcriber:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._waiting: list[Sighting] = []
        self._pieces: list[Piece] = []
        self._clocks = ClockWatch()

    def add(self, finished: Sighting | TickerPicture) -> None:
        if isinstance(finished, TickerPicture):
            self._pieces += filter(_is_worth_keeping, read_ticker(finished, self._reader))
        elif not (_is_speck(finished.piece) or self._took_as_tick(finished.piece)):
            self._waiting.append(finished)
            if len(self._waiting) >= self._reader.batch_size:
                self._read_waiting()

    def finish(self) -> tuple[Piece, ...]:
        self._read_waiting()
        return tuple(sorted(self._pieces, key=lambda piece: (piece.start, piece.box)))

    def _took_as_tick(self, piece: Piece) -> bool:
        """The next value of a running clock need not be read: it is given the reading of the one before."""
        if reading := self._clocks.reading_for(piece):
            self._pieces.append(replace(piece, reading=reading))
        return reading is not None

    def _read_waiting(self) -> None:
        sightings, self._waiting = self._waiting, []
        readings = self._read([_median(sighting) for sighting in sightings])
        for sighting, first in zip(sightings, readings, strict=True):
            for part, reading in self._as_one_or_two_rows(*self._as_it_is_or_cut_closer(sighting, first)):
                piece = replace(part.piece, reading=reading)
                if _is_worth_keeping(piece):
                    self._pieces.append(replace(piece, picture=thumbnail(part.picture)))
                    self._clocks.add(piece)

    def _as_it_is_or_cut_closer(self, sighting: Sighting, reading: Reading) -> tuple[Sighting, Reading]:
        piece = sighting.piece
        is_promising = piece.box.height == piece.box.thickness and is_long(piece.box) and piece.style.contrast >= FAINT
        if is_promising and _is_unsure(reading) and not reading.foreign and (closer := closely_cut(sighting)):
            [other] = self._read([_median(closer)])
            if _merit(other) > _merit(reading):
                return closer, other
        return sighting, reading

    def _as_one_or_two_rows(self, sighting: Sighting, reading: Reading) -> list[tuple[Sighting, Reading]]:
        """A detector may give one box for two large lines that touch. Read them apart, if that reads better."""
        if _is_unsure(reading) and _seems_overlaid(sighting.piece) and (rows := two_rows(sighting)):
            readings = self._read([_median(row) for row in rows])
            is_better = sum(map(_merit, readings)) > 2 * MOST * _merit(reading)
            if is_better and min(each.confidence for each in readings) > MOST:
                return list(zip(rows, readings, strict=True))
        return [(sighting, reading)]

    def _read(self, pictures: list[Image]) -> list[Reading]:
        """A tall picture is one narrow letter, a column of CJK characters or a line on its side."""
        options = [_orientations(picture) for picture in pictures]
        readings = iter(self._reader.read([option for each in options for option in each]) if pictures else ())
        best = [max((next(readings) for _ in each), key=_merit) for each in options]
        return [_as_column(reading) if len(each) > 1 else reading for reading, each in zip(best, options, strict=True)]


def _seems_overlaid(piece: Piece) -> bool:
    came_by_itself = Change.AT_ONCE in (piece.came, piece.went) and piece.motion is Motion.STILL
    return came_by_itself or piece.stir > STIRRED or piece.style.contrast >= CRISP or piece.flat >= PAGE


def _is_speck(piece: Piece) -> bool:
    """Small print or a lone shape in the scene. It is seldom legible, and a busy shot has hundreds of these."""
    if _seems_overlaid(piece):
        return False
    is_faint = piece.style.contrast < FAINT
    if is_long(piece.box):
        return is_faint and piece.box.thickness < LEGIBLE_PIXELS and piece.duration < HIDDEN_SECONDS
    return is_faint or piece.duration < BRIEF_SECONDS


def _orientations(picture: Image) -> list[Image]:
    height, width = picture.shape
    if height < _TALL * width:
        return [picture]
    turned = cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
    return [picture if height < 2 * width else cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE), turned, as_row(picture)]


def _as_column(reading: Reading) -> Reading:
    """Laying a column of characters out as a row leaves gaps between them, which are no spaces."""
    words = reading.words
    if len(words) < 2 or not all(is_unspaced(word.text) for word in words):
        return reading
    text, doubts = "".join(word.text for word in words), reading.doubts
    return replace(reading, words=(Word(text, words[0].left, words[-1].right, reading.confidence, doubts),))


def _merit(reading: Reading) -> float:
    return len(letters_of(reading.text)) ** (1 / 2) * (reading.confidence - 1 / 2)


def _median(sighting: Sighting) -> Image:
    return median_picture(_spread(sighting.views, _MEDIAN_VIEWS))


def _spread(views: tuple[Image, ...], count: int) -> list[Image]:
    count = min(count, len(views))
    return [views[(2 * index + 1) * len(views) // (2 * count)] for index in range(count)]


def _is_unsure(reading: Reading) -> bool:
    return bool(reading.doubts) or reading.confidence < MOST


def _is_worth_keeping(piece: Piece) -> bool:
    return piece.reading.foreign or piece.reading.confidence >= _HOPELESS

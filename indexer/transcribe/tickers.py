"""Reads the long picture of a ticker, and splits it into items, each with the time that it was on screen."""

import math
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Motion, Piece, Reading, Word
from indexer.ocr import Reader
from indexer.pictures.pixels import Image
from indexer.track.ink import style_of
from indexer.track.sightings import TickerPicture
from indexer.track.tolerances import JITTER, MARGIN_ACROSS, MARGIN_ALONG, SLACK
from indexer.transcribe.thumbnails import thumbnail
from indexer.writing import is_right_to_left, is_unspaced, letters_of

_STRETCH_HEIGHTS = (14, 24)  # the picture is read in stretches of this length, cut at the widest space
_ITEM_GAP = 0.65  # line heights by which the blank between two items is wider than a space
_PART_OF_ITEM = "-–—&%$€£'\"“”:;,.…?!+=،؟"
_BULLETS = "•●■▪◆♦★►▶|"


class _Placed(NamedTuple):
    word: Word  # with the columns of the whole picture
    stretch: int
    order: int  # within its stretch


def read_ticker(ticker: TickerPicture, reader: Reader) -> list[Piece]:
    gray = cv2.cvtColor(ticker.picture, cv2.COLOR_BGR2GRAY)
    height, length = gray.shape
    stretches = list(pairwise(_cuts(gray)))
    readings = reader.read([gray[:, left:right] for left, right in stretches])
    pieces, placed = [], []
    unreadable = sum(reading.foreign for reading in readings) > len(readings) / 2
    for index, ((left, right), reading) in enumerate(zip(stretches, readings, strict=True)):
        if unreadable:
            pieces.append(_piece(ticker, left, right, Reading(foreign=True)))
            continue
        for order, word in enumerate(reading.words):
            placed.append(_Placed(replace(word, left=word.left + left, right=word.right + left), index, order))
    placed.sort(key=lambda each: each.word.left)
    edge = SLACK * height  # a word so near an end of the picture may be cut off
    for item in _items([each for each in placed if _is_whole(each.word, edge, length - edge)], height):
        pieces.append(_piece(ticker, item[0].word.left, item[-1].word.right, _in_logical_order(item)))
    return pieces


def _is_whole(word: Word, left: float, right: float) -> bool:
    has_its_end = word.right < right or word.text[-1] in ",.:;?!"
    return is_unspaced(word.text) or (word.left > left and has_its_end)


def _cuts(gray: Image) -> list[int]:
    height, length = gray.shape
    margin = round(MARGIN_ACROSS * height)
    busy = cv2.absdiff(gray[:, 1:], gray[:, :-1])[margin : height - margin].max(axis=0).astype(np.float32)[None]
    # Of the spaces between words, a wider one is the safer.
    quiet = 2 * cv2.blur(busy, (math.ceil(JITTER * height), 1))[0] + cv2.blur(busy, (height, 1))[0] / 2
    shortest, longest = (heights * height for heights in _STRETCH_HEIGHTS)
    cuts = [0]
    while length - cuts[-1] > longest + shortest / 2:
        cuts.append(cuts[-1] + shortest + int(quiet[cuts[-1] + shortest : cuts[-1] + longest].argmin()))
    return [*cuts, length]


def _items(words: list[_Placed], height: int) -> list[list[_Placed]]:
    """Split at wide gaps, and at marks that stand between items."""
    gaps = [after.word.left - before.word.right for before, after in pairwise(words)]
    usual = min(median(gaps or [0]), SLACK * height)
    items: list[list[_Placed]] = [[]]
    for placed, gap in zip(words, [0.0, *gaps], strict=False):
        text = placed.word.text
        if gap > usual + _ITEM_GAP * height or text[0] in _BULLETS:
            items.append([])
        bare = text.strip(_BULLETS)
        is_mark = not letters_of(bare) and (not bare or bare.strip(_PART_OF_ITEM) or not items[-1])
        if not is_mark:
            items[-1].append(placed._replace(word=replace(placed.word, text=bare)))
        if is_mark or text[-1] in _BULLETS:
            items.append([])
    return [item for item in items if item]


def _in_logical_order(item: list[_Placed]) -> Reading:
    direction = -1 if is_right_to_left("".join(each.word.text for each in item)) else 1
    words: list[Word] = []
    last = None
    for each in sorted(item, key=lambda each: (direction * each.stretch, each.order)):
        word = each.word
        if last is not None and each.stretch != last and is_unspaced(word.text[0]) and is_unspaced(words[-1].text[-1]):
            before = words.pop()
            word = Word(before.text + word.text, before.left, word.right, min(before.confidence, word.confidence))
        words.append(word)
        last = each.stretch
    return Reading(tuple(words))


def _piece(ticker: TickerPicture, left: float, right: float, reading: Reading) -> Piece:
    """The columns `left` to `right` show while any of them is in the window. Their moment is when they are centred."""
    window, positions = ticker.window, np.array(ticker.positions)
    direction = 1 if positions[-1] > positions[0] else -1
    passing = np.array([left - window.width, (left + right - window.width) / 2, right])
    start, moment, end = sorted(np.interp(passing * direction, positions * direction, ticker.times).tolist())
    moment = min(moment, max(start, ticker.times[-2]))  # the last time may be that of no frame
    first, shown, last = (
        window._replace(left=round(left), right=round(right)).shifted(window.left - round(position), 0)
        for position in np.interp([start, moment, end], ticker.times, positions)
    )
    margin = MARGIN_ALONG * window.height
    part = ticker.picture[:, max(round(left - margin), 0) : round(right + margin)]
    return Piece(
        start,
        end,
        moment,
        shown.intersection(window),
        ticker.frame,
        style_of(part, cv2.cvtColor(part, cv2.COLOR_BGR2GRAY)),
        motion=Motion.SIDEWAYS,
        route=(first, last),
        reading=reading,
        picture=thumbnail(part),
    )

"""Reads lines with Tesseract, many to one run of the program."""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import pytesseract
import regex

from indexer.errors import DependencyError
from indexer.model import Reading, Word
from indexer.ocr.cleaning import Print, prints
from indexer.ocr.languages import ALPHABETIC_LANGUAGES, check_engine, language_codes
from indexer.pictures.pixels import Image
from indexer.writing import ATTACHING, UNSPACED, has_left_to_right, is_right_to_left

_ONE_LINE, _RAW_LINE = 7, 13  # page modes; the first finds the baseline itself, and the second never gives up
_SURE = 0.88  # a line with a word below this is shown again in other ways
_JUNK = 0.3  # words with less confidence count against a reading
_LEGIBLE = 0.72  # Tesseract guesses at any script, and a reading with less confidence is such a guess
_FOREIGN_LETTERS = 6  # so many illegible letters in a row are writing, and not a speck
_SAME_PLACE = 0.7  # overlap over union of the columns of two readings of one word
_IN_SYLLABLES = regex.compile(f"[{UNSPACED}{ATTACHING}]")
_DIRECTION_MARKS = regex.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


class TesseractReader:
    batch_size = 32  # starting the program costs as much as reading ten lines

    def __init__(self, lang: str | None = None) -> None:
        check_engine("tesseract", lang)
        self._codes = language_codes(lang)
        os.environ["OMP_THREAD_LIMIT"] = "1"  # pytesseract hands on no other environment than ours

    def read(self, lines: Sequence[Image]) -> list[Reading]:
        ways = [prints(line, ALPHABETIC_LANGUAGES.issuperset(self._codes)) for line in lines]
        shown = [next(way) for way in ways]
        views = [[words] for words in _run(shown, self._codes, _ONE_LINE)]
        unsure = [i for i, (words,) in enumerate(views) if min((w.confidence for w in words), default=0) < _SURE]
        runs = [([(i, page) for i in unsure for page in (shown[i], *ways[i])], self._codes)]
        if len(self._codes) > 1:  # given several languages, Tesseract takes hard words of the first for another's
            runs.append(([(i, shown[i]) for i in unsure], self._codes[:1]))
        for pages, codes in runs:
            for (i, _), words in zip(pages, _run([page for _, page in pages], codes, _RAW_LINE), strict=True):
                views[i].append(words)
        return [_reading(_voted(readings)) for readings in views]


def _run(pages: list[Print], codes: list[str], mode: int) -> list[list[Word]]:
    """The words of each page."""
    words: list[list[Word]] = [[] for _ in pages]
    inked = [number for number, page in enumerate(pages) if page.picture.min() < 255]  # it makes up letters on a blank
    if not inked:
        return words
    with TemporaryDirectory(prefix="capdex-") as folder:
        book = Path(folder, "lines.tif")
        book.write_bytes(cv2.imencodemulti(".tif", [pages[number].picture for number in inked])[1].tobytes())
        try:
            options = f"--psm {mode} --dpi 300 -c tessedit_do_invert=0 -c tessedit_create_tsv=1"
            options += " -c preserve_interword_spaces=1"
            pytesseract.pytesseract.run_tesseract(str(book), str(book.with_suffix("")), "txt", "+".join(codes), options)
        except (pytesseract.TesseractError, pytesseract.TesseractNotFoundError) as error:
            raise DependencyError(f"Tesseract failed: {error}") from error
        table, plain = (_clean(book.with_suffix(suffix).read_text(encoding="utf-8")) for suffix in (".tsv", ".txt"))
    for row in table.split("\n")[1:]:
        if len(cells := row.split("\t")) == 12 and (text := cells[11].strip()):
            number, left, width = inked[int(cells[1]) - 1], int(cells[6]), int(cells[8])
            first, last = (pages[number].left + x * pages[number].scale for x in (left, left + width))
            words[number].append(Word(text, first, last, float(cells[10]) / 100))
    for number, text in zip(inked, plain.split("\f"), strict=False):
        words[number] = _without_specks(_apart(_spaced_as(text, words[number])))
    return words


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", text))


def _spaced_as(text: str, words: list[Word]) -> list[Word]:
    """Tesseract's table cuts Korean and Thai into syllables. Only its plain text has the spaces that it saw."""
    joined: list[Word] = []
    end = 0
    for word in words:
        start = text.find(word.text, end)
        joined.append(
            _joined(joined.pop(), word)
            if joined and start == end and _IN_SYLLABLES.search(joined[-1].text + word.text)
            else word
        )
        end = start + len(word.text) if start >= 0 else end
    return joined


def _joined(first: Word, second: Word) -> Word:
    left, right = min(first.left, second.left), max(first.right, second.right)
    return Word(first.text + second.text, left, right, Reading((first, second)).confidence)


def _apart(words: list[Word]) -> list[Word]:
    """Ends each word where the next begins: Tesseract's boxes start in the right place, but may end too late."""
    lefts = [word.left for word in words]
    return [replace(word, right=min([word.right, *(left for left in lefts if left > word.left)])) for word in words]


def _without_specks(words: list[Word]) -> list[Word]:
    """Marks that stand alone at a line's ends are scraps of a bar or of scenery, unless they are sure."""
    real = [i for i, word in enumerate(words) if word.confidence >= _SURE or any(map(str.isalnum, word.text))]
    return words[real[0] : real[-1] + 1] if real else []


def _voted(readings: list[list[Word]]) -> list[Word]:
    """The best reading, with each word from whichever reading is surest of that place."""
    best = max(readings, key=lambda words: sum(len(word.text) * (word.confidence - _JUNK) for word in words))
    others = [word for words in readings if words is not best for word in words if word.confidence >= _SURE]
    return [
        word
        if word.confidence >= _SURE
        else max((other for other in others if _same_place(word, other)), key=lambda w: w.confidence, default=word)
        for word in best
    ]


def _same_place(a: Word, b: Word) -> bool:
    overlap, union = min(a.right, b.right) - max(a.left, b.left), max(a.right, b.right) - min(a.left, b.left)
    return overlap >= union * _SAME_PLACE and abs(len(a.text) - len(b.text)) <= 2


def _in_logical_order(words: list[Word]) -> list[Word]:
    """Tesseract takes a line's direction from its ends, where a stray Latin word turns an Arabic line around."""
    if not is_right_to_left("".join(word.text for word in words)):
        return words
    leftwards = sorted(words, key=lambda word: -word.left)
    runs = groupby(leftwards, lambda word: has_left_to_right(word.text))
    return [word for rightwards, run in runs for word in list(run)[:: -1 if rightwards else 1]]


def _reading(words: list[Word]) -> Reading:
    reading = Reading(tuple(_in_logical_order(words)))
    letters = sum(map(str.isalpha, reading.text))
    return replace(reading, foreign=reading.confidence < _LEGIBLE and letters >= _FOREIGN_LETTERS)

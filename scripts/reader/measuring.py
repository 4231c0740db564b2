"""Character errors on drawn lines, in font families that training never saw."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from random import Random

from rapidfuzz.distance import Levenshtein

from indexer.ocr import Reader
from indexer.ocr.alphabets import Script
from indexer.ocr.tesseract import TesseractReader
from indexer.writing import letters_of
from scripts.reader.lines import Lines, Sample
from scripts.reader.texts import LANGUAGES

SCRIPTS = [script for script in LANGUAGES if script not in (Script.LATIN, Script.HAN, Script.UNKNOWN)]
_LINES = 400  # of each script
_SEED = 7
_TESSERACT_CODES = {"ru": "rus", "uk": "ukr", "bg": "bul", "sh": "srp", "mk": "mkd", "el": "ell", "ko": "kor"}
_TESSERACT_CODES |= {"ar": "ara", "fa": "fas", "ur": "urd", "he": "heb", "th": "tha", "hi": "hin", "vi": "vie"}


def errors(fonts: Path, script: Script, reader_for: Callable[[str], Reader]) -> tuple[float, float]:
    """The share of errors in all characters, and in letters and digits alone, whatever their case."""
    pairs = []
    for language, samples in _samples(fonts, script):
        readings = reader_for(language).read([sample.picture for sample in samples])
        pairs += [(reading.text, sample.text) for reading, sample in zip(readings, samples, strict=True)]
    return _share(pairs), _share([(letters_of(read), letters_of(true)) for read, true in pairs])


@cache
def tesseract_for(language: str) -> Reader:
    return TesseractReader(f"{_TESSERACT_CODES[language]}+eng")  # some lines have an English word


def _samples(fonts: Path, script: Script) -> Iterator[tuple[str, list[Sample]]]:
    lines, rng, languages = Lines(fonts, _SEED, training=False), Random(_SEED), LANGUAGES[script].split()
    for language in dict.fromkeys(languages):
        count = _LINES * languages.count(language) // len(languages)
        yield language, [lines.line(script, language, rng.randint(12, 32)) for _ in range(count)]


def _share(pairs: list[tuple[str, str]]) -> float:
    return sum(Levenshtein.distance(read, true) for read, true in pairs) / sum(len(true) for _, true in pairs)

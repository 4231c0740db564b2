"""Mends PP-OCR's reading with what capdex's own network saw.

PP-OCR is the better judge of letters. But it has no ¡ or „, skips ♪ and apostrophes, confuses a comma with a full stop
and I with l, and drops spaces. Only such differences are taken over, and only where the other network is sure.
"""

import unicodedata
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from math import sqrt
from statistics import median_low

import regex

from indexer.model import Word
from indexer.ocr.alphabets import ANY_HAN
from indexer.ocr.features import LinePicture
from indexer.ocr.signs import Sign, differences
from indexer.ocr.spaces import Letter
from indexer.ocr.spelling import typed
from indexer.writing import graphemes, is_unspaced

_LIKELY, _SURE, _CERTAIN = 0.65, 0.87, 0.97
_EM_IN_PITCHES, _EM_IN_HEIGHTS = 2, 0.7  # the size of the type, by two rough measures
_DASH_LENGTHS = 0.42, 0.66  # ems: between a hyphen and an en dash, and between that and an em dash
_SOME_SPACE = 0.004  # PP-OCR's chance of a space that is enough when the other network saw it too
# What PP-OCR read, what the other network saw there, and how sure of it that network must be.
_MISTAKES = [
    (regex.compile(f"(?:{read})\t(?:{seen})"), confidence)
    for read, seen, confidence in [
        ("[ij¿]?", "¡", _LIKELY),
        ("[il]?l", "¡I", _LIKELY),
        (r'[,."]{0,2}', "„", _SURE),
        (".?", "♪", _SURE),
        ("[oO0·]", "•", _LIKELY),
        ("N.?", "№", _SURE),
        (r"\.", ",", _SURE),
        (",", r"\.", _SURE),
        ('"', "[“”]", _SURE),
        ("[-一]", "[–—]", _LIKELY),
        ("", "'", _SURE),
        ("", "[–—]", _CERTAIN),
        (r"[oa。]{2,3}|\.{0,2}", r"\.{3}", _SURE),
        ("[l1|]{1,3}", "I{1,3}", _LIKELY),
        ("[li]{1,2}", "I'", _LIKELY),
        ("[oc]e|œe", "œ", _LIKELY),
        ("[OC]?E", "Œ", _SURE),
    ]
]
_BARS = [
    (regex.compile(r"(?<=\b[lI]'[Il]?)I(?=[Il]?\b)"), "l"),  # I'll
    (regex.compile(r"(?<=\b[lI]')l\b"), "ll"),
    (regex.compile(r"\bl(?=[nmt]\p{Ll}{3})"), "I"),  # no long word begins so
    (regex.compile(r"(?<=^|[^\d=] |^[-–—\"“])l(?=[,!?]|\.\.|[ ]\p{L}|'(?:m|ll|ve|d)\b)"), "I"),  # the English word
    (regex.compile(r"\bI(?='[aeiouhàâéèêîôœAEIOUHÉ])"), "l"),  # the French and Italian article
    (regex.compile(r"(?<=\p{Lu}\p{L}+ I[Il]?)l(?=l?\b(?! \p{Lu}))"), "I"),  # the number of a king or a sequel
]
_APOSTROPHES = str.maketrans("’‘", "''")


def agrees(letters: list[Letter], signs: list[Sign]) -> bool:
    """Whether both networks read the same letters and spaces."""
    read = "".join(" " * (letter.space_before >= 0.5) + letter.text for letter in letters)
    return read.strip() == typed("".join(sign.text for sign in signs)).translate(_APOSTROPHES)


def mended(letters: list[Letter], signs: list[Sign], line: LinePicture) -> list[Letter]:
    seen, spaces = _letters_and_spaces(signs, line.width)
    if is_han := any(is_unspaced(letter.text) and letter.text.isalpha() for letter in letters):
        letters = _with_phrases_apart(letters, spaces)
    else:  # PP-OCR sometimes gives the wide marks of Chinese
        letters = [letter._replace(text=_narrow(letter.text)) for letter in letters]
    # It may also give the second half of œ again.
    letters = [b for a, b in pairwise([letters[0], *letters]) if (a.text + b.text).lower() != "œe"]
    result: list[Letter] = []
    for is_same, read, other in _parts(letters, seen):
        if is_same:
            pairs = enumerate(zip(letters[read], seen[other], strict=True))
            result += letters[read] if is_han else [_pooled(*pair, follows=place > 0) for place, pair in pairs]
        elif _is_mistake(letters[read], seen[other]):
            result += seen[other]
            if seen[other] and read.stop < len(letters) and other.stop < len(seen):
                letters[read.stop] = letters[read.stop]._replace(apart=seen[other.stop].space_before >= 0.5)
        else:
            result += letters[read]
    return result if is_han else _with_dashes_measured(result, line)


def _with_dashes_measured(letters: list[Letter], line: LinePicture) -> list[Letter]:
    """Both networks see a line stretched, so they are poor judges of a long dash's length."""
    if len(letters) < 5 or not any(letter.text in "–—" for letter in letters):
        return letters
    pitch = median_low(after.center - before.center for before, after in pairwise(letters))
    em = sqrt(_EM_IN_PITCHES * pitch * _EM_IN_HEIGHTS * len(line.picture))
    result = []
    for letter in letters:
        if letter.text in "–—" and (length := line.ink.dash_length(letter.center) / em):
            fitting = ["-–—"[bisect(_DASH_LENGTHS, length * error)] for error in (1, 0.87, 1.15)]
            letter = letter if letter.text in fitting else letter._replace(text=fitting[0])
        result.append(letter)
    return result


def with_bars_told_apart(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """Many fonts draw I and l alike. Here are the cases where the words around them leave no doubt."""
    text = " ".join(word.text for word in words)
    for pattern, letter in _BARS:
        text = pattern.sub(letter, text)
    return tuple(replace(word, text=new) for word, new in zip(words, text.split(" "), strict=False))


def _letters_and_spaces(signs: list[Sign], width: int) -> tuple[list[Letter], list[float]]:
    """The signs as PP-OCR's letters are given, and the columns of the sure spaces."""
    letters, spaces, space = [], [], 0.0
    each = iter(signs)
    for letter in graphemes("".join(sign.text for sign in signs)):
        parts = [next(each) for _ in letter]
        column, confidence = parts[0].place * width, min(part.confidence for part in parts)
        if letter[0] == " ":
            space = confidence
            spaces += [column] * (confidence > _LIKELY)
        else:
            text = unicodedata.normalize("NFC", letter).translate(_APOSTROPHES)
            letters.append(Letter(text, column, confidence, space, apart=space >= 0.5))
            space = 0.0
    return letters, spaces


def _parts(read: list[Letter], seen: list[Letter]) -> Iterator[tuple[bool, slice, slice]]:
    """As `differences`, but two mistakes that stand side by side are parted."""
    for is_same, old, new in differences([_shape(one.text) for one in read], [_shape(one.text) for one in seen]):
        while not is_same and len(read[old]) > 1 and len(seen[new]) > 1 and not _is_mistake(read[old], seen[new]):
            yield False, slice(old.start, old.start + 1), slice(new.start, new.start + 1)
            old, new = slice(old.start + 1, old.stop), slice(new.start + 1, new.stop)
        yield is_same, old, new


def _is_mistake(read: list[Letter], seen: list[Letter]) -> bool:
    change = "\t".join("".join(letter.text for letter in letters) for letters in (read, seen))
    marks = [letter for letter in seen if not letter.text.isalpha()]
    confidence = min(letter.confidence for letter in marks or seen) if seen else 0
    is_open = confidence >= _LIKELY and any(letter.confidence < _SURE for letter in read)
    return any((is_open or confidence >= least) and mistake.fullmatch(change) for mistake, least in _MISTAKES)


def _pooled(read: Letter, seen: Letter, follows: bool) -> Letter:
    """Two readings of a letter may differ on its accent, and on a space if it `follows` one that both have."""
    if (
        read.text != seen.text
        and seen.text.isalpha()
        and not seen.text.isascii()
        and seen.confidence > max(read.confidence, _SURE)
    ):
        read = read._replace(text=seen.text, confidence=seen.confidence)
    if not follows or seen.space_before < _SURE:
        return read
    if read.text.isalpha():
        is_space = read.space_before > _SOME_SPACE or seen.space_before > _CERTAIN
    else:  # marks and digits bring their own blank
        is_space = read.space_before > 10 * _SOME_SPACE
    return read._replace(space_before=max(read.space_before, 0.5)) if is_space else read


def _with_phrases_apart(letters: list[Letter], spaces: list[float]) -> list[Letter]:
    """The other network does not know Chinese characters apart, so its spaces are placed by column."""
    letters, centers = list(letters), [letter.center for letter in letters]
    for column in spaces:
        place = bisect(centers, column)
        pair = letters[place - 1 : place + 1] if place else []
        if len(pair) == 2 and all(one.text.isalnum() and one.confidence > _LIKELY for one in pair):
            letters[place] = letters[place]._replace(apart=True)
    return letters


def _narrow(letter: str) -> str:
    return unicodedata.normalize("NFKC", letter) if "！" <= letter <= "～" else letter


@cache
def _shape(letter: str) -> str:
    """What both networks would call this letter, whatever its accent."""
    if letter.isalpha() and is_unspaced(letter):
        return ANY_HAN
    return unicodedata.normalize("NFD", _narrow(letter))[0].translate(_APOSTROPHES).replace("ı", "i")

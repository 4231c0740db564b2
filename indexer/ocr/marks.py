"""Mends PP-OCR's reading with what capdex's own network saw.

PP-OCR is the better judge of letters. But it has no ¡ or „, skips ♪ and apostrophes, confuses a comma with a full stop
and I with l, and drops spaces. Only such differences are taken over, and only where the other network is sure.
"""

import unicodedata
from functools import cache
from itertools import pairwise

import regex

from indexer.ocr.alphabets import ANY_HAN
from indexer.ocr.features import LinePicture
from indexer.ocr.signs import Sign, differences
from indexer.ocr.spaces import Letter
from indexer.writing import graphemes, is_unspaced

_LIKELY, _SURE, _CERTAIN = 0.7, 0.9, 0.98
# What PP-OCR read, what the other network saw there, and how sure of it that network must be.
_MISTAKES = [
    (regex.compile(f"(?:{read})\t(?:{seen})"), confidence)
    for read, seen, confidence in [
        ("[ij¿]?", "¡", _LIKELY),
        ("[il]?l", "¡I", _LIKELY),
        (r'[,."]{0,2}', "„", _SURE),
        (".?", "♪", _SURE),
        ("[oO0·]", "•", _SURE),
        ("N.?", "№", _SURE),
        (r"\.", ",", _SURE),
        (",", r"\.", _SURE),
        ('"', "[“”]", _SURE),
        ("[-一]", "[–—]", _SURE),
        ("", "['–—-]", _CERTAIN),
        (r"[o。]{1,3}|\.{0,2}", r"\.{3}", _SURE),
        ("[l1|]{1,3}", "I{1,3}", _LIKELY),
        ("[li]{1,2}", "I'", _LIKELY),
        ("[oc]e|œe", "œ", _LIKELY),
        ("[OC]?E", "Œ", _SURE),
    ]
]
_APOSTROPHES = str.maketrans("’‘", "''")


def mended(letters: list[Letter], signs: list[Sign], line: LinePicture) -> list[Letter]:
    seen, spaces = _letters_and_spaces(signs, line.width)
    if is_han := any(is_unspaced(letter.text) and letter.text.isalpha() for letter in letters):
        letters = _with_phrases_apart(letters, spaces, line)
    else:  # PP-OCR sometimes gives the wide marks of Chinese
        letters = [letter._replace(text=_narrow(letter.text)) for letter in letters]
    result: list[Letter] = []
    for is_same, read, other in differences([_shape(one.text) for one in letters], [_shape(one.text) for one in seen]):
        if is_same:
            pairs = enumerate(zip(letters[read], seen[other], strict=True))
            result += letters[read] if is_han else [_pooled(*pair, follows=place > 0) for place, pair in pairs]
        elif _is_mistake(letters[read], seen[other]):
            result += seen[other]
            if read.stop < len(letters) and other.stop < len(seen):
                letters[read.stop] = letters[read.stop]._replace(apart=seen[other.stop].space_before >= 0.5)
        else:
            result += letters[read]
    return result


def _letters_and_spaces(signs: list[Sign], width: int) -> tuple[list[Letter], list[float]]:
    """The signs as PP-OCR's letters are given, and the columns of the sure spaces."""
    letters, spaces, space = [], [], 0.0
    each = iter(signs)
    for letter in graphemes("".join(sign.text for sign in signs)):
        parts = [next(each) for _ in letter]
        column, confidence = parts[0].place * width, min(part.confidence for part in parts)
        if letter[0] == " ":
            space = confidence
            spaces += [column] * (confidence > _SURE)
        else:
            text = unicodedata.normalize("NFC", letter).translate(_APOSTROPHES)
            letters.append(Letter(text, column, confidence, space, apart=space >= 0.5))
            space = 0.0
    return letters, spaces


def _is_mistake(read: list[Letter], seen: list[Letter]) -> bool:
    change = "\t".join("".join(letter.text for letter in letters) for letters in (read, seen))
    confidence = min((letter.confidence for letter in seen), default=0)
    return any(confidence >= least and mistake.fullmatch(change) for mistake, least in _MISTAKES)


def _pooled(read: Letter, seen: Letter, follows: bool) -> Letter:
    """Two readings of a letter may differ on its accent, and on a space if it `follows` one that both have."""
    if read.text != seen.text and seen.text.isalpha() and read.confidence < _SURE and seen.confidence > _CERTAIN:
        read = read._replace(text=seen.text, confidence=_SURE)
    if not follows:
        return read
    if seen.space_before > _SURE:  # before a letter, the gap in the ink has the last word
        return read._replace(space_before=max(read.space_before, 0.3 if read.text.isalnum() else 0.5))
    if not seen.space_before and seen.confidence > _CERTAIN and read.space_before < 0.5:
        return read._replace(space_before=read.space_before / 10)
    return read


def _with_phrases_apart(letters: list[Letter], spaces: list[float], line: LinePicture) -> list[Letter]:
    """The other network does not know Chinese characters apart, so its spaces are placed by column."""
    letters = list(letters)
    pairs = list(enumerate(pairwise(letters), 1))
    for column in spaces:
        near = [
            (line.ink.widest_gap(before.center, after.center), place)
            for place, (before, after) in pairs
            if before.center - len(line.picture) / 3 < column < after.center + len(line.picture) / 3
        ]
        _, place = max(near, default=(0, 0))
        if place and letters[place - 1].text.isalnum() and letters[place].text.isalnum():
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

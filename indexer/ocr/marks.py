"""Mends PP-OCR's reading with what capdex's own network saw.

PP-OCR is the better judge of letters. But it has no ¡ or „, skips ♪ and apostrophes, confuses a comma with a full stop
and I with l, and drops spaces. Only such differences are taken over, and only where the other network is sure.
"""

import unicodedata
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import regex

from indexer.ocr.alphabets import ANY_HAN
from indexer.ocr.bars import with_dashes_measured
from indexer.ocr.features import LinePicture
from indexer.ocr.signs import Sign, differences
from indexer.ocr.spaces import Letter
from indexer.ocr.spelling import typed
from indexer.writing import graphemes, is_unspaced

_LIKELY, _SURE, _CERTAIN = 0.65, 0.87, 0.97
_CLEAR_BAR = 0.78  # an I is never surer than about 0.9, since it might be an l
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
        ("[l1|]", "I", _LIKELY),
        ("[li]{1,2}", "I'", _LIKELY),
        ("[oc]e", "œ", _LIKELY),
        ("[OC]?E", "Œ", _SURE),
    ]
]
_APOSTROPHES = str.maketrans("’‘", "''")


def agrees(letters: list[Letter], signs: list[Sign]) -> bool:
    """Whether both networks read the same letters and spaces."""
    read = "".join(" " * (letter.space_before >= 0.5) + letter.text for letter in letters)
    return read.strip() == typed("".join(sign.text for sign in signs)).translate(_APOSTROPHES)


def mended(letters: list[Letter], signs: list[Sign], line: LinePicture) -> list[Letter]:
    seen, spaces = _letters_and_spaces(signs, line.width)
    if any(_shape(letter.text) == ANY_HAN for letter in letters):
        return _with_phrases_apart(_with_notes(letters, seen), spaces)
    letters = _with_ligatures([letter._replace(text=_narrow(letter.text)) for letter in letters])
    seen = _without_lone_letters(seen)
    result: list[Letter] = []
    for is_same, read, other in _parts(letters, seen):
        if is_same:
            pairs = enumerate(zip(letters[read], seen[other], strict=True))
            result += [_pooled(*pair, follows=place > 0) for place, pair in pairs]
        elif _is_mistake(letters[read], seen[other]) or _is_lost_bar(read, letters, seen[other]):
            result += seen[other]
            if read.stop < len(letters) and other.stop < len(seen):
                letters[read.stop] = letters[read.stop]._replace(apart=seen[other.stop].apart)
        else:
            result += letters[read]
    return with_dashes_measured(result, line)


def _without_lone_letters(seen: list[Letter]) -> list[Letter]:
    """A space that leaves a letter alone is more often wide spacing, as in a logo, unless the letter is I or A."""
    edges = [True, *(bool(letter.apart) for letter in seen[1:]), True]
    alone = {
        n for n, one in enumerate(seen) if edges[n] and edges[n + 1] and one.text.isalpha() and one.text not in "IAa"
    }
    return [one._replace(space_before=0.0) if {n - 1, n} & alone else one for n, one in enumerate(seen)]


def _with_notes(letters: list[Letter], seen: list[Letter]) -> list[Letter]:
    """Chinese and Japanese need only the ♪ at either end, and to lose a … or 。 that is a part of one … read again."""
    if not seen:
        return letters
    if (
        "".join(letter.text for letter in letters[-2:]) == "…。"
        and seen[-1].text == "…"
        and seen[-1].confidence > _SURE
    ):
        letters = letters[:-1]
    if sum(letter.text == "…" for letter in seen) == 1:
        repeats = [
            b for a, b in pairwise(letters) if a.text == b.text == "…" and min(a.confidence, b.confidence) < _LIKELY
        ]
        letters = [letter for letter in letters if letter not in repeats]
    if seen[0].text == "♪" != letters[0].text and seen[0].confidence > _SURE:
        letters = [seen[0], *letters]
    if len(seen) > 1 and seen[-1].text == "♪" != letters[-1].text and seen[-1].confidence > _SURE:
        letters = [*letters, seen[-1]]
    return [letters[0], *(b._replace(apart=True) if "♪" in a.text + b.text else b for a, b in pairwise(letters))]


def _with_ligatures(letters: list[Letter]) -> list[Letter]:
    """PP-OCR reads œ as œe, or as an oe that it is unsure of."""
    letters = list(letters)
    for match in reversed(list(regex.finditer("œe|oe(?=u)", "".join(letter.text[0] for letter in letters)))):
        first, second = letters[match.start() : match.end()]
        if first.text == "œ" or min(first.confidence, second.confidence) < _SURE:
            letters[match.start() : match.end()] = [first._replace(text="œ", confidence=second.confidence)]
    return letters


def _letters_and_spaces(signs: list[Sign], width: int) -> tuple[list[Letter], list[float]]:
    """The signs as PP-OCR's letters are given, and the columns of the likely spaces."""
    letters, spaces, space = [], [], 0.0
    each = iter(signs)
    for letter in graphemes("".join(sign.text for sign in signs)):
        parts = [next(each) for _ in letter]
        column, confidence = parts[0].place * width, min(part.confidence for part in parts)
        if letter[0] == " ":
            space = confidence
            spaces += [column] * (confidence > 0.5)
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


def _is_lost_bar(place: slice, letters: list[Letter], seen: list[Letter]) -> bool:
    """PP-OCR skips an I among other narrow signs. At a line's end, such a bar may be the edge of a plate."""
    is_inside = 0 < place.start == place.stop < len(letters)
    return is_inside and all(letter.text == "I" and letter.confidence > _CLEAR_BAR for letter in seen)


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
    is_space = read.text.isalpha() or read.space_before > 10 * _SOME_SPACE  # marks and digits bring their own blank
    return read._replace(space_before=max(read.space_before, 0.5)) if is_space else read


def _with_phrases_apart(letters: list[Letter], spaces: list[float]) -> list[Letter]:
    """The other network does not know Chinese characters apart, so its spaces are placed by column."""
    letters, centers = list(letters), [letter.center for letter in letters]
    for column in spaces:
        place = bisect(centers, column)
        pair = letters[place - 1 : place + 1] if place else []
        is_between_letters = len(pair) == 2 and all(one.text.isalnum() and one.confidence > _LIKELY for one in pair)
        if is_between_letters and letters[place].space_before > _SOME_SPACE:
            letters[place] = letters[place]._replace(apart=True)
    return letters


def _narrow(letter: str) -> str:
    """PP-OCR sometimes gives a Latin line the wide marks of Chinese."""
    return unicodedata.normalize("NFKC", letter) if "！" <= letter <= "～" else letter


@cache
def _shape(letter: str) -> str:
    """What both networks would call this letter, whatever its accent."""
    if letter.isalpha() and is_unspaced(letter):
        return ANY_HAN
    return unicodedata.normalize("NFD", _narrow(letter))[0].translate(_APOSTROPHES).replace("ı", "i")

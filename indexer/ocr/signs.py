"""A line's signs, as capdex's own network read them: correcting them, and joining them into words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import exp
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from indexer.model import Word
from indexer.ocr.alphabets import RIGHT_TO_LEFT_SCRIPTS, Script
from indexer.ocr.spelling import turned, typed
from indexer.writing import graphemes, letters_of

_DOUBTFUL = 0.8  # a letter with less confidence is listed among the doubts of its word
_USUAL_WORD = 7  # signs in a word of usual length


class Sign(NamedTuple):
    text: str
    place: float  # from 0 at the line's left edge to 1 at its right
    confidence: float


class Change(NamedTuple):
    """A proposal to replace a part of a reading with other signs."""

    part: slice
    signs: list[Sign]
    gain: float  # the logarithm of the odds that the new signs are the true ones


def changed(signs: list[Sign], changes: list[Change]) -> list[Sign]:
    """Makes each change whose gain is positive. Where the decision was close, the signs lose confidence."""
    signs = list(signs)
    made: list[Change] = []
    for change in sorted(changes, key=lambda change: -change.gain):
        start, stop = change.part.start, change.part.stop
        if change.gain > 0 and all(stop < other.part.start or other.part.stop < start for other in made):
            made.append(change)
        else:
            part = change.part if stop > start else slice(max(start - 1, 0), max(start, 1))
            signs[part] = _doubted(signs[part], abs(change.gain))
    for change in sorted(made, key=lambda change: -change.part.start):
        signs[change.part] = _doubted(change.signs, change.gain)
    return signs


def _doubted(signs: list[Sign], lead: float) -> list[Sign]:
    return [sign._replace(confidence=min(sign.confidence, 1 / (1 + exp(-lead)))) for sign in signs]


def differences(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[bool, slice, slice]]:
    """Cuts two spellings into matching parts, and tells for each pair whether they are the same."""
    for is_same, group in groupby(Levenshtein.opcodes(first, second), lambda edit: edit.tag == "equal"):
        edits = list(group)
        yield is_same, slice(edits[0].src_start, edits[-1].src_end), slice(edits[0].dest_start, edits[-1].dest_end)


def words_of(signs: list[Sign], script: Script, width: float) -> tuple[Word, ...]:
    """The words, in the order that they are typed. `width` is that of the line's picture."""
    letters = len(graphemes("".join(sign.text for sign in signs)))
    reach = (signs[-1].place - signs[0].place) / (letters - 1) / 2 if letters > 1 else 0.25
    if script in RIGHT_TO_LEFT_SCRIPTS:
        signs = [signs[place]._replace(text=text) for place, text in turned("".join(sign.text for sign in signs))]
    groups = (list(group) for is_space, group in groupby(signs, lambda sign: sign.text == " ") if not is_space)
    return tuple(word for group in groups if (word := _word(group, reach, width)).text)


def _word(signs: list[Sign], reach: float, width: float) -> Word:
    """`reach`: half the width of a letter, as a share of the line's."""
    spelling = "".join(sign.text for sign in signs)
    places = [sign.place for sign in signs]
    chances = sorted(sign.confidence for sign in signs if letters_of(sign.text)) or [signs[0].confidence]
    weakest = chances[: 1 + len(chances) // _USUAL_WORD]  # a Thai phrase is as long as several words
    each = iter(signs)
    doubts = [letter for letter in graphemes(spelling) if min([next(each).confidence for _ in letter]) < _DOUBTFUL]
    return Word(
        typed(spelling),
        max(min(places) - reach, 0) * width,
        min(max(places) + reach, 1) * width,
        (fmean(chances) + fmean(weakest)) / 2,
        "".join(map(typed, doubts)),
    )

"""The signs that capdex's own network read: how two readings are pooled, and how signs make words."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from indexer.model import Word
from indexer.ocr.alphabets import Script
from indexer.ocr.spelling import turned, typed
from indexer.writing import graphemes

_DOUBTFUL = 0.8
_SKIPPED = 0.7  # the network drops a sign more readily than it makes one up


class Sign(NamedTuple):
    text: str
    place: float  # from 0 at the line's left edge to 1 at its right
    confidence: float


def pooled(first: list[Sign], second: list[Sign]) -> list[Sign]:
    """Where two readings differ, the surer wins. A reading that skips a sign is as sure as it is of its neighbours."""
    result = []
    for is_same, one, other in differences([sign.text for sign in first], [sign.text for sign in second]):
        if is_same:
            pairs = zip(first[one], second[other], strict=True)
            result += [a._replace(confidence=(a.confidence + b.confidence) / 2) for a, b in pairs]
        else:
            options = (_sureness(first, one), first[one]), (_sureness(second, other), second[other])
            (lost, _), (won, signs) = sorted(options, key=lambda option: option[0])
            result += [sign._replace(confidence=min(sign.confidence, won / (won + lost + 1e-6))) for sign in signs]
    return result


def _sureness(signs: list[Sign], part: slice) -> float:
    if signs[part]:
        return min(sign.confidence for sign in signs[part])
    return _SKIPPED * min((sign.confidence for sign in signs[max(part.start - 1, 0) : part.stop + 1]), default=1)


def differences(first: list[str], second: list[str]) -> Iterator[tuple[bool, slice, slice]]:
    """Cuts two spellings into matching parts, and tells for each pair whether they are the same."""
    for is_same, group in groupby(Levenshtein.opcodes(first, second), lambda edit: edit.tag == "equal"):
        edits = list(group)
        yield is_same, slice(edits[0].src_start, edits[-1].src_end), slice(edits[0].dest_start, edits[-1].dest_end)


def words_of(signs: list[Sign], script: Script, width: float) -> tuple[Word, ...]:
    """In the order that they are typed. `width` is that of the line's picture."""
    letters = len(graphemes("".join(sign.text for sign in signs)))
    reach = (signs[-1].place - signs[0].place) / (letters - 1) / 2 if letters > 1 else 0.25
    if script in (Script.ARABIC, Script.HEBREW):
        signs = [signs[place]._replace(text=text) for place, text in turned("".join(sign.text for sign in signs))]
    groups = (list(group) for is_space, group in groupby(signs, lambda sign: sign.text == " ") if not is_space)
    return tuple(word for group in groups if (word := _word(group, reach, width)).text)


def _word(signs: list[Sign], reach: float, width: float) -> Word:
    spelling = "".join(sign.text for sign in signs)
    places = [sign.place for sign in signs]
    chances = [sign.confidence for sign in signs if sign.text.isalnum()] or [signs[0].confidence]
    each = iter(signs)
    doubts = [letter for letter in graphemes(spelling) if min([next(each).confidence for _ in letter]) < _DOUBTFUL]
    return Word(
        typed(spelling),
        max(min(places) - reach, 0) * width,
        min(max(places) + reach, 1) * width,
        (sum(chances) / len(chances) + min(chances)) / 2,
        "".join(map(typed, doubts)),
    )

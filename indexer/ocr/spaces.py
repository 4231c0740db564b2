"""Restores from the picture the spaces that a reader drops in bold, outlined or condensed type."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from indexer.model import Word
from indexer.ocr.ink import Ink
from indexer.writing import is_unspaced

_WIDE_GAP = 0.55  # line heights: a space, whatever the reader thinks
_SPACE_GAP = 0.085  # line heights by which a space is wider than the usual gap between letters
_SPACE_CHANCE = 0.004  # a reader that drops a space still gives it some probability


class Letter(NamedTuple):
    text: str
    center: float  # column
    confidence: float
    space_before: float  # the reader's probability of a space since the last letter


def split_words(letters: Sequence[Letter], ink: Ink, height: int) -> tuple[Word, ...]:
    if not letters:
        return ()
    pairs = list(pairwise(letters))
    gaps = [ink.widest_gap(before.center, after.center) for before, after in pairs]
    inner = [gap for gap, (_, after) in zip(gaps, pairs, strict=True) if after.space_before < 0.5]
    spaces = [gap for gap, (_, after) in zip(gaps, pairs, strict=True) if after.space_before >= 0.5]
    usual = median(inner) if len(inner) > 1 else 0.1 * height
    least = max(usual + _SPACE_GAP * height, 1.7 * usual, 0.65 * median(spaces or [0]))
    groups = [[letters[0]]]
    for gap, (before, after) in zip(gaps, pairs, strict=True):
        if _is_space(before, after, gap, least, usual, height):
            groups.append([])
        groups[-1].append(after)
    half = median([after.center - before.center for before, after in pairs] or [height / 2]) / 2
    return tuple(
        Word(
            "".join(letter.text for letter in group),
            group[0].center - half,
            group[-1].center + half,
            (sum(letter.confidence for letter in group) / len(group) + min(letter.confidence for letter in group)) / 2,
        )
        for group in groups
    )


def _is_space(before: Letter, after: Letter, gap: int, least: float, usual: float, height: int) -> bool:
    if after.space_before >= 0.5:
        return True
    if is_unspaced(before.text) or is_unspaced(after.text):  # their punctuation brings its own blank
        return (
            gap > usual + (_WIDE_GAP / 2 if before.text.isalnum() and after.text.isalnum() else 2 * _WIDE_GAP) * height
        )
    if gap > max(usual + _WIDE_GAP * height, least):
        return True
    return gap >= least and after.space_before > _SPACE_CHANCE and after.text.isalnum() and before.text not in "'’(-/"

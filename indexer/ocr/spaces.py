"""Restores from the picture the spaces that a reader drops in bold, outlined or condensed type."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import inf, log
from statistics import median
from typing import NamedTuple

from indexer.model import Word
from indexer.ocr.ink import Ink
from indexer.writing import is_unspaced

_WIDE_GAP = 0.55  # line heights: a space, whatever the reader thinks
_SPACE_GAP = 0.1  # line heights by which a space is wider than the usual gap between letters, at the least
# A reader that drops a space still gives it some odds. A gap as wide as the line's other spaces multiplies them.
_GAP_ODDS = 90
_DIGIT_ODDS, _ONE_ODDS = 0.6, 0.03  # digits are of one width, so a 1 brings its own blank
_CHANCE_RANGE = 1e-4, 0.99  # the reader's chance of a space is trusted only within this
_NEW_WORD = -1.5  # log-odds that keep a name in one piece although its halves are words
_SETTLED = 7.0  # log-odds of a space, or against one, that the words around it cannot overturn
_DOUBTFUL = 0.8

WordOdds = Callable[[str], float]  # the log-odds that the word lists give a spelling


class Letter(NamedTuple):
    text: str
    center: float  # column
    confidence: float
    space_before: float  # the reader's probability of a space since the last letter
    apart: bool | None = None  # whether there is one, where that is settled


def split_words(letters: Sequence[Letter], ink: Ink, height: int, word_odds: WordOdds) -> tuple[Word, ...]:
    if not letters:
        return ()
    pitch = median([after.center - before.center for before, after in pairwise(letters)] or [height / 2])
    odds = dict(enumerate(_odds_of_spaces(letters, ink, height, pitch), 1))
    cuts = {0, len(letters), *(place for place, each in odds.items() if each > 0)}
    doubtful = [place for place, each in odds.items() if abs(each) < _SETTLED]

    def gain(place: int) -> float:
        """What it gains to put a space here, or to take it away."""
        start, end = max(cut for cut in cuts if cut < place), min(cut for cut in cuts if cut > place)
        left, right = ("".join(letter.text for letter in part) for part in (letters[start:place], letters[place:end]))
        apart = (
            odds[place] + word_odds(left) + word_odds(right) - word_odds(left + right) + _NEW_WORD * (odds[place] < 0)
        )
        return -apart if place in cuts else apart

    while doubtful and gain(best := max(doubtful, key=gain)) > 0:
        cuts ^= {best}
    return tuple(_word(list(letters[start:end]), pitch) for start, end in pairwise(sorted(cuts)))


def _odds_of_spaces(letters: Sequence[Letter], ink: Ink, height: int, pitch: float) -> Iterator[float]:
    """For each letter after the first, the log-odds of a space before it, by the reader and by the picture."""
    pairs = list(pairwise(letters))
    gaps = [ink.widest_gap(before.center, after.center) for before, after in pairs]
    inner = [gap for gap, (_, after) in zip(gaps, pairs, strict=True) if after.space_before < 1]
    spaces = [gap for gap, (_, after) in zip(gaps, pairs, strict=True) if after.space_before == 1]
    usual = median(inner) if len(inner) > 1 else 0.1 * height
    space = max(usual + _SPACE_GAP * height, median(spaces or [0]))
    # Where the spaces that the reader saw are all plain in the picture, one that it was unsure of must be too.
    narrowest = min(spaces) / 2 if len(spaces) > 2 and min(spaces) > usual + _SPACE_GAP * height else 0
    for gap, (before, after) in zip(gaps, pairs, strict=True):
        width = min(max(gap - usual, 0) / (space - usual), 1.2)  # 0 between letters, and 1 between words
        if after.apart is not None:
            is_space = after.apart
        elif is_unspaced(before.text) and is_unspaced(after.text):  # evenly set; their marks bring their own blank
            apart = after.center - before.center > 1.2 * pitch and before.text.isalnum() and after.text.isalnum()
            # Narrow kana leave wide gaps too, so a gap needs a hint from the reader, or room for a whole character.
            is_possible = after.space_before > 1e-3 or after.center - before.center > 1.6 * pitch
            is_space = apart and (after.space_before >= 0.5 or (is_possible and gap > usual + _WIDE_GAP * height / 2))
        elif is_unspaced(before.text) or is_unspaced(after.text):
            is_space = after.space_before >= 0.5
        elif gap > max(usual + _WIDE_GAP * height, space) and after.space_before > 1e-4:
            is_space = True
        elif before.text.isalpha() and after.text.isalpha():
            chance = min(max(after.space_before, _CHANCE_RANGE[0]), _CHANCE_RANGE[1])
            yield log(chance / (1 - chance)) + log(_GAP_ODDS) * width
            continue
        else:
            is_space = after.space_before == 1 or (gap > narrowest and _is_space_by_mark(before, after, width))
        yield inf if is_space else -inf


def _word(letters: list[Letter], pitch: float) -> Word:
    chances = [letter.confidence for letter in letters if letter.text.isalnum()] or [letters[0].confidence]
    return Word(
        "".join(letter.text for letter in letters),
        letters[0].center - pitch / 2,
        letters[-1].center + pitch / 2,
        (sum(chances) / len(chances) + min(chances)) / 2,
        "".join(letter.text for letter in letters if letter.confidence < _DOUBTFUL),
    )


def _is_space_by_mark(before: Letter, after: Letter, width: float) -> bool:
    """Whether there is a space beside a digit or a mark. These bring some blank of their own."""
    if after.space_before >= 0.5:
        return True
    odds = after.space_before / (1 - after.space_before) * _GAP_ODDS**width
    if after.text.isdigit() and not before.text.isalpha():
        odds *= _ONE_ODDS if "1" in before.text + after.text else _DIGIT_ODDS
    return odds > 0.8 and after.text.isalnum() and before.text not in "'’(-/"

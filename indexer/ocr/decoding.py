"""Finds the likeliest spellings of a line, given the chance of each sign in each column.

This is CTC's prefix beam search. A spelling's chance is what the picture gives it, times a factor for how usual its
sequences of signs are.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import exp, log, prod
from operator import itemgetter

import numpy as np
import regex
from numpy.typing import NDArray

from indexer.ocr.alphabets import MARKS, NUMBERS, SIGNS, Script
from indexer.ocr.features import Floats
from indexer.ocr.sequences import ORDER, Sequences, unaccented

_BEAM = 6  # spellings that are followed at once
_LEAST_CHANCE = 0.003  # a sign with less is not tried, and a spelling with less than this share of the best is dropped
_LEAST_SECOND_OPINION = 0.03  # the same for signs in the lines that PP-OCR reads, where speed matters more
_SPELLING_WEIGHT = 0.6  # the picture's weight is 1, so that names and rare words stay as they are drawn
_USUAL_COST = 3.3  # each letter is refunded this much; otherwise dropping a letter would always pay
_NO_LETTERS = frozenset(f" {MARKS}،؛؟۔।٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९๐๑๒๓๔๕๖๗๘๙")

# Pairs and triples of signs that text seldom has, each with a factor on the chance of a spelling that has one.
# The table of sequences cannot do this, since it knows no capitals, digits or marks.
_ODD = [
    (regex.compile(f"(?:{ending})$"), factor)
    for ending, factor in [
        (r"\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}", 0.1),  # a change of case inside a word
        (r"\d[OОΟoоοЗб]|[OОΟoоοЗб][\d°]", 0.03),  # a letter that looks like a digit, in a number
        (r"[0-9][^\D0-9]|[^\D0-9][0-9]", 0.01),  # two kinds of digits in one number
        (r"(?:^|\D)[٠-٩]", 0.3),  # Arabic captions mostly have Western digits
        (r"[.,],|,\.|['’\"“”]{2}", 0.05),  # one mark, read as two
        (r"(?:^| )[\u0300-\u0328\u0e30-\u0e39\u0e47-\u0e4d]", 0.01),  # a mark without its letter
        (r"\p{HST=L}\P{HST=V}|(?:^|\P{HST=L})\p{HST=V}|(?:^|\P{HST=V})\p{HST=T}", 0.01),  # half a Korean syllable
    ]
]
# More of them for the scripts of Asia. Their fonts often slant a straight quote or lengthen a hyphen.
_ODD_IN_ASIA = [
    (regex.compile("[“”‘’–—]$"), 0.12),
    (regex.compile(r"\p{Hebrew}['’\"]\p{Hebrew}$"), 0.5),
]
# And for Cyrillic and Greek lines, where many letters could also be Latin.
_ODD_AMONG_TWINS = [
    (regex.compile(r"(?:^|\P{L})\p{Latin}$"), 0.05),  # the start of a Latin word
    (regex.compile("¡$"), 0.01),
    (regex.compile(r"\p{Latin}\p{M}?[\p{Cyrillic}\p{Greek}]$|[\p{Cyrillic}\p{Greek}]\p{Latin}$"), 1e-9),
]
_MORE_ODD = dict.fromkeys([Script.CYRILLIC, Script.GREEK], _ODD_AMONG_TWINS)
_MORE_ODD |= dict.fromkeys([Script.ARABIC, Script.HEBREW, Script.DEVANAGARI, Script.THAI, Script.HANGUL], _ODD_IN_ASIA)


@dataclass(slots=True)
class Spelling:
    signs: str
    columns: tuple[int, ...]  # where each sign begins
    context: str = " "  # the last few signs of its last word, in small letters
    closed: float = 0.0  # its chance if the latest column is blank
    open: float = 0.0  # its chance if the latest column still shows its last sign

    @property
    def chance(self) -> float:
        return self.closed + self.open


def spellings(chances: Floats, script: Script, sequences: Sequences) -> list[Spelling]:
    """The best few spellings, likeliest first. The first has chance 1, and the others' chances are relative to it."""
    options = _options(chances, _LEAST_SECOND_OPINION if script in (Script.LATIN, Script.HAN) else _LEAST_CHANCE)
    beam = [Spelling("", (), closed=1.0)]
    for column, signs in enumerate(options):
        if len(signs) == 1 and not signs[0][0]:  # most columns are surely blank
            for old in beam:
                old.closed, old.open = old.chance, 0.0
            continue
        grown: dict[str, Spelling] = {}
        for old in beam:
            for sign, chance in signs:
                repeats = sign == old.signs[-1:]
                if not sign or repeats:
                    same = grown.setdefault(old.signs, Spelling(old.signs, old.columns, old.context))
                    same.closed += 0 if sign else old.chance * chance
                    same.open += old.open * chance if sign else 0
                if sign and (before := old.closed if repeats else old.chance):
                    context, odds = _after(old.context, sign, script, sequences)
                    odds *= _oddness(old.signs[-2:] + sign, script)
                    signs_now = old.signs + sign
                    new = grown.setdefault(signs_now, Spelling(signs_now, (*old.columns, column), context))
                    new.open += before * chance * odds
        beam = _best(list(grown.values()))
    for spelling in beam:
        spelling.closed, spelling.open = spelling.chance * _after(spelling.context, " ", script, sequences)[1], 0
    return _best(beam)


def _options(chances: Floats, least: float) -> list[list[tuple[str, float]]]:
    """The likeliest few signs of each column."""
    options: list[list[tuple[str, float]]] = [[] for _ in chances]
    columns, numbers = np.divmod(np.flatnonzero(chances > least), len(SIGNS))
    found = zip(chances[columns, numbers].tolist(), columns.tolist(), numbers.tolist(), strict=True)
    for chance, column, number in sorted(found, reverse=True):
        options[column].append((SIGNS[number], chance))
    return [signs[:_BEAM] or [("", 1.0)] for signs in options]


def picture_scores(chances: Floats, texts: list[str]) -> NDArray[np.float64]:
    """The logarithm of each text's chance, by CTC's forward sums."""
    numbers = np.zeros((len(texts), 2 * max(map(len, texts)) + 1), np.intp)  # with a blank around each sign
    for row, text in zip(numbers, texts, strict=True):
        row[1 : 2 * len(text) : 2] = [NUMBERS[sign] for sign in text]
    may_skip = numbers[:, 2:] != numbers[:, :-2]
    sums = np.zeros(numbers.shape)
    sums[:, 0] = 1
    for column in chances + 1e-6:
        before = sums.copy()
        sums[:, 1:] += before[:, :-1]
        sums[:, 2:] += before[:, :-2] * may_skip
        sums *= column[numbers]
    ends = [row[max(2 * len(text) - 1, 0) : 2 * len(text) + 1].sum() for row, text in zip(sums, texts, strict=True)]
    return np.log(np.array(ends) + 1e-300)


def spelling_score(text: str, script: Script, sequences: Sequences) -> float:
    """The logarithm of the factor that the search gives a text for its spelling."""
    context, score = " ", 0.0
    for end, sign in enumerate(f"{text} ", 1):
        context, odds = _after(context, sign, script, sequences)
        score += log(odds * (_oddness(text[max(end - 3, 0) : end], script) if end <= len(text) else 1))
    return score


def _after(context: str, sign: str, script: Script, sequences: Sequences) -> tuple[str, float]:
    """The context once the sign is added, and the factor that this gives the spelling's chance."""
    if script is Script.HAN:
        return context, 1.0
    if script is Script.HEBREW and sign in "'’\"":  # these stand inside words, as in צה"ל
        return context, 1.0
    if sign in _NO_LETTERS:
        return " ", 1.0 if context == " " else _odds(f"{context} ", sequences)
    odds = 1.0
    for letter in unaccented(sign) if script is Script.LATIN else sign.lower():
        odds *= _odds(context + letter, sequences)
        context = (context + letter)[1 - ORDER :]
    return context, odds


def _odds(sequence: str, sequences: Sequences) -> float:
    return exp(_SPELLING_WEIGHT * (_USUAL_COST - sequences.cost(sequence)))


@lru_cache(maxsize=1 << 15)
def _oddness(ending: str, script: Script) -> float:
    return prod(factor for pattern, factor in _ODD + _MORE_ODD.get(script, []) if pattern.search(ending))


def _best(beam: list[Spelling]) -> list[Spelling]:
    """The spellings worth following further, with their chances scaled so that the first has 1."""
    ranked = sorted(((spelling.closed + spelling.open, spelling) for spelling in beam), key=itemgetter(0), reverse=True)
    most = ranked[0][0]
    beam = [spelling for chance, spelling in ranked[:_BEAM] if chance >= most * _LEAST_CHANCE]
    for spelling in beam:
        spelling.closed /= most
        spelling.open /= most
    return beam

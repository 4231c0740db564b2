"""Each column's chances of each sign -> the likeliest signs of the line, by CTC's prefix beam search."""

from dataclasses import dataclass
from functools import lru_cache
from math import exp, prod

import numpy as np
import regex

from indexer.ocr.alphabets import MARKS, SIGNS, Script
from indexer.ocr.features import Floats
from indexer.ocr.sequences import ORDER, Sequences

_BEAM = 6  # spellings that are followed at once
_LEAST_CHANCE = 0.003  # of a sign in a column, and of a spelling against the best
_SPELLING_WEIGHT = 0.55  # against the picture's 1: names and rare words must stay as they are drawn
_USUAL_COST = 2.2  # of a sign; without this allowance, dropping a letter would always pay
_NO_LETTERS = frozenset(f" {MARKS}،؛؟۔।٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९๐๑๒๓๔๕๖๗๘๙")

# What a line's signs seldom or never end with, and the factor on its chance. The table of sequences knows neither
# capitals nor digits, and forgives too much for the sake of names.
_ODD = [
    (regex.compile(f"(?:{ending})$"), factor)
    for ending, factor in [
        (r"\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}", 0.1),  # a change of case inside a word
        (r"\d[OОΟoоοЗб]|[OОΟoоοЗб]\d", 0.03),
        (r"[0-9][^\D0-9]|[^\D0-9][0-9]", 0.01),  # two kinds of digits in one number
        (r"(?:^| )[\u0300-\u0328\u0e30-\u0e39\u0e47-\u0e4d]", 0.01),  # a mark without its letter
        (r"\p{HST=L}\P{HST=V}|(?:^|\P{HST=L})\p{HST=V}|(?:^|\P{HST=V})\p{HST=T}", 0.01),  # half a Korean syllable
    ]
]
_ODD_AMONG_TWINS = [
    (regex.compile(r"(?:^|\P{L})\p{Latin}$"), 0.05),  # a Latin word
    (regex.compile("¡$"), 0.01),
    (regex.compile(r"\p{Latin}\p{M}?[\p{Cyrillic}\p{Greek}]$|[\p{Cyrillic}\p{Greek}]\p{Latin}$"), 1e-9),
]


@dataclass(slots=True)
class Spelling:
    signs: str
    columns: tuple[int, ...]  # where each sign begins
    context: str = " "  # the end of the last word, in small letters
    closed: float = 0.0  # its chance with a blank in the last column
    open: float = 0.0  # and with its last sign still going on

    @property
    def chance(self) -> float:
        return self.closed + self.open


def spellings(chances: Floats, script: Script, sequences: Sequences) -> list[Spelling]:
    """The likeliest first. Their chances sum to 1."""
    options: list[list[tuple[str, float]]] = [[] for _ in chances]
    columns, numbers = np.nonzero(chances > _LEAST_CHANCE)
    for column, number, chance in zip(
        columns.tolist(), numbers.tolist(), chances[columns, numbers].tolist(), strict=True
    ):
        options[column].append((SIGNS[number], chance))
    beam = [Spelling("", (), closed=1.0)]
    for column, signs in enumerate(options):
        grown: dict[str, Spelling] = {}
        for old in beam:
            for sign, chance in sorted(signs, key=lambda option: -option[1])[:_BEAM] or [("", 1.0)]:
                repeats = sign == old.signs[-1:]
                if not sign or repeats:
                    same = grown.setdefault(old.signs, Spelling(old.signs, old.columns, old.context))
                    same.closed += 0 if sign else old.chance * chance
                    same.open += old.open * chance if sign else 0
                if sign and (before := old.closed if repeats else old.chance):
                    context, odds = _after(old.context, sign, sequences)
                    odds *= _oddness(old.signs[-2:] + sign, script)
                    signs_now = old.signs + sign
                    new = grown.setdefault(signs_now, Spelling(signs_now, (*old.columns, column), context))
                    new.open += before * chance * odds
        beam = _best(list(grown.values()))
    for spelling in beam:
        spelling.closed, spelling.open = spelling.chance * _after(spelling.context, " ", sequences)[1], 0
    return _best(beam)


def _after(context: str, sign: str, sequences: Sequences) -> tuple[str, float]:
    """The context once the sign is added, and the factor that this gives the spelling's chance."""
    sequence = context + (" " if sign in _NO_LETTERS else sign.lower())
    if sequence == "  ":
        return " ", 1.0
    odds = exp(_SPELLING_WEIGHT * (_USUAL_COST - sequences.cost(sequence)))
    return " " if sign in _NO_LETTERS else sequence[1 - ORDER :], odds


@lru_cache(maxsize=1 << 15)
def _oddness(ending: str, script: Script) -> float:
    odd = _ODD + _ODD_AMONG_TWINS if script in (Script.CYRILLIC, Script.GREEK) else _ODD
    return prod(factor for pattern, factor in odd if pattern.search(ending))


def _best(beam: list[Spelling]) -> list[Spelling]:
    beam.sort(key=lambda spelling: -spelling.chance)
    beam = [spelling for spelling in beam[:_BEAM] if spelling.chance >= beam[0].chance * _LEAST_CHANCE]
    total = sum(spelling.chance for spelling in beam)
    for spelling in beam:
        spelling.closed, spelling.open = spelling.closed / total, spelling.open / total
    return beam

"""Keeps a line's letters to one script, and Latin. A look-alike's chance goes to its twin in that script."""

from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from indexer.ocr.alphabets import LETTERS, MARKS, NUMBERS, SIGNS, Script
from indexer.ocr.features import Floats

# Latin, Cyrillic and Greek; a dash where the script has no twin.
_CAPITALS = "AАΑ BВΒ CС- EЕΕ HНΗ IІΙ JЈ- KКΚ MМΜ N-Ν OОΟ PРΡ SЅ- TТΤ XХΧ YУΥ Z-Ζ -ГΓ -ПΠ -ФΦ"
_ALIKE = f"{_CAPITALS} aа- cс- eе- iі- jј- oоο pр- sѕ- xх- yу-".split()
_IN_SOME_FONTS = ["-ЛΛ", "a-α", "i-ι", "kкκ", "p-ρ", "v-ν", "x-χ", "y-γ", "uиυ", "nпη", "mт-", "gд-", "-фφ"]
_AS_LATIN = {
    ord(twin): twins[0] for twins in _ALIKE + _IN_SOME_FONTS for twin in twins[1:] if "-" not in (twin, twins[0])
}
_PLACES = {Script.LATIN: 0, Script.VIETNAMESE: 0, Script.CYRILLIC: 1, Script.GREEK: 2}
# Arabic's letters and digits, and those that Persian and Urdu type for the same shapes.
_ARABIC, _PERSIAN = "يىك٠١٢٣٧٨٩", "ییک۰۱۲۳۷۸۹"
_ONLY_ARABIC, _ONLY_PERSIAN = "ةإ٤٥٦", "پچژگٹڈڑںھہے۴۵۶\u200c"
_BARS = np.array([[0.8, 0.2], [0.2, 0.8]], np.float32)  # many fonts draw I and l alike, so spelling must decide
_WORD_EDGES = 1 + 1 + len(MARKS)  # the signs below this number are the blank, the space and the marks

_Numbers = NDArray[np.intp]


def within(chances: Floats, script: Script) -> Floats:
    """A column's chances sum to less than 1 where the picture fits another script better."""
    own = Script.LATIN if script is Script.VIETNAMESE else script
    kept = chances * _mask(own)
    if script is Script.ARABIC:
        return _in_one_language(kept)
    if script not in _PLACES:
        return kept
    latin = _folded(chances, Script.LATIN)
    bars = _numbers("Il")
    latin[:, bars] = latin[:, bars] @ _BARS
    return latin if own is Script.LATIN else np.maximum(latin, _folded(chances, own))


def as_latin(text: str) -> str:
    """The text with Latin letters for their Cyrillic and Greek twins."""
    return text.translate(_AS_LATIN)


def twin_of(text: str, script: Script) -> str | None:
    """Latin text in Cyrillic or Greek letters that look just the same, if there are such for all its letters."""
    twin = text.translate(
        {ord(twins[0]): twins[_PLACES[script]] for twins in _ALIKE if "-" not in (twins[0], twins[_PLACES[script]])}
    )
    return None if regex.search(r"\p{Latin}", twin) else twin


def _folded(chances: Floats, script: Script) -> Floats:
    folded = chances * _mask(script, latin=False)
    for others, twins in _twins(script):
        folded[:, twins] += chances[:, others]
    return folded


def _in_one_language(chances: Floats) -> Floats:
    totals = chances.sum(axis=0)
    arabic = 2 * totals[_numbers(_ARABIC)].sum() + 5 * totals[_numbers(_ONLY_ARABIC)].sum()
    persian = totals[_numbers(_PERSIAN[1:])].sum() + 5 * totals[_numbers(_ONLY_PERSIAN)].sum()
    wrong, right = (_PERSIAN, _ARABIC) if arabic >= persian else (_ARABIC, _PERSIAN)
    for other, twin in zip(_numbers(wrong), _numbers(right), strict=True):
        chances[:, twin] += chances[:, other]
    chances[:, _numbers(wrong)] = 0
    return np.minimum(chances, 1)


@cache
def _twins(script: Script) -> list[tuple[_Numbers, _Numbers]]:
    """For each of the other two scripts: the numbers of its look-alikes, and of their twins in this one."""
    own = _PLACES[script]
    pairs = [[(twins[other], twins[own]) for twins in _ALIKE + _IN_SOME_FONTS] for other in range(3) if other != own]
    columns = (zip(*(pair for pair in each if "-" not in pair), strict=True) for each in pairs)
    return [(_numbers("".join(others)), _numbers("".join(twins))) for others, twins in columns]


@cache
def _mask(script: Script, latin: bool = True) -> Floats:
    mask = np.zeros(len(SIGNS), np.float32)
    mask[:_WORD_EDGES] = mask[_numbers(LETTERS[script] + LETTERS[Script.LATIN] * latin)] = 1
    return mask


@cache
def _numbers(signs: str) -> _Numbers:
    return np.array([NUMBERS[sign] for sign in signs])

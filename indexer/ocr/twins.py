"""Limits the signs of a line to one script and Latin.

Twins are letters of different scripts that look alike, such as Latin A and Cyrillic А. The network cannot tell them
apart, so their chances are added up and given to the twin in the line's script.
"""

from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from indexer.ocr.alphabets import LETTERS, MARKS, NUMBERS, SIGNS, Script
from indexer.ocr.features import Floats

# Each group is a Latin, a Cyrillic and a Greek letter. A dash stands where a script has no twin.
_CAPITALS = "AАΑ BВΒ CС- EЕΕ HНΗ IІΙ JЈ- KКΚ MМΜ N-Ν OОΟ PРΡ SЅ- TТΤ XХΧ YУΥ Z-Ζ -ГΓ -ПΠ -ФΦ"
_ALIKE = f"{_CAPITALS} aа- cс- eе- iі- jј- oоο pр- sѕ- xх- yу-".split()
_IN_SOME_FONTS = ["-ЛΛ", "a-α", "i-ι", "kкκ", "p-ρ", "v-ν", "x-χ", "y-γ", "uиυ", "nпη", "mт-", "gд-", "-фφ"]
_AS_LATIN = {
    ord(twin): twins[0] for twins in _ALIKE + _IN_SOME_FONTS for twin in twins[1:] if "-" not in (twin, twins[0])
}
_PLACES = {Script.LATIN: 0, Script.CYRILLIC: 1, Script.GREEK: 2}
# Arabic's letters and digits, and those that Persian and Urdu type for the same shapes.
_ARABIC, _PERSIAN = "يىك٠١٢٣٧٨٩", "ییک۰۱۲۳۷۸۹"
_ONLY_ARABIC, _ONLY_PERSIAN = "ةإ٤٥٦", "پچژگٹڈڑںھہے۴۵۶\u200c"
_PERSIAN_GUESS = 0.15  # shared shapes count this little for Persian: the network takes any strange name for Persian
# Pairs of letters that some fonts draw nearly alike, and the share of each one's chance that is given to the other.
# So the table of sequences can still overrule the network where that is sure of the wrong letter.
_CONFUSED = {"Il": 0.2, "'י-–\"”ךד": 0.01, "ЛПлпغفيبدذדרוןכב\u0e35\u0e37": 0.02}

_Numbers = NDArray[np.intp]


def within(chances: Floats, script: Script) -> Floats:
    """The chances without those of other scripts. A column that fits another script better sums to less than 1."""
    chances = chances.copy()
    for pairs, share in _CONFUSED.items():
        ones, others = _numbers(pairs[::2]), _numbers(pairs[1::2])
        moved = share * (chances[:, ones] - chances[:, others])
        chances[:, ones] -= moved
        chances[:, others] += moved
    if script in (Script.LATIN, Script.VIETNAMESE):
        return _folded(chances, Script.LATIN)
    if script in _PLACES:
        return np.maximum(_folded(chances, Script.LATIN), _folded(chances, script))
    chances *= _mask(script)
    return _in_one_language(chances) if script is Script.ARABIC else chances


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
    """The chances of one script's signs, each with the chances of its twins added."""
    folded = chances * _mask(script, latin=False)
    for others, twins in _twins(script):
        folded[:, twins] += chances[:, others]
    return folded


def _in_one_language(chances: Floats) -> Floats:
    """Arabic and Persian type some shapes with different characters. The whole line gets those of the likelier."""
    totals = chances.sum(axis=0)
    arabic = totals[_numbers(_ARABIC + _ONLY_ARABIC)].sum()
    persian = _PERSIAN_GUESS * totals[_numbers(_PERSIAN[1:])].sum() + 2 * totals[_numbers(_ONLY_PERSIAN)].sum()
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
    mask[0] = mask[_numbers(f" {MARKS}{LETTERS[script]}{LETTERS[Script.LATIN] * latin}")] = 1
    return mask


@cache
def _numbers(signs: str) -> _Numbers:
    return np.array([NUMBERS[sign] for sign in signs])

"""Tells a hyphen, an en dash and an em dash apart by measuring them.

Both networks see a line squeezed to a width of their own, so they are poor judges of a dash's length.
"""

from bisect import bisect
from itertools import pairwise

from indexer.ocr.features import LinePicture
from indexer.ocr.spaces import Letter

_DASHES = "-–—"
_LIMITS = 0.31, 0.63  # in ems: between a hyphen and an en dash, and between that and an em dash
_ERROR = 1.08  # the factor by which a measured length may be off
_LEAST_LETTERS = 5  # to tell the size of the type
# The usual widths of signs in ems, as in Helvetica.
_WIDTHS = dict.fromkeys(" ijlIft.,:;!'¡|", 0.27) | dict.fromkeys('r()[]-"“”„', 0.33) | dict.fromkeys("mwMW—…♪", 0.85)
_CAPITAL_WIDTH, _USUAL_WIDTH = 0.68, 0.55


def with_dashes_measured(letters: list[Letter], line: LinePicture) -> list[Letter]:
    """Checks each long dash. A hyphen that both networks read stays, since some fonts have long hyphens."""
    if len(letters) < _LEAST_LETTERS or not any(letter.text in "–—" for letter in letters):
        return letters
    em = _em(letters)
    result = []
    for letter in letters:
        if letter.text in "–—" and (length := line.ink.dash_length(letter.center) / em):
            fitting = [_DASHES[bisect(_LIMITS, length * error)] for error in (1, 1 / _ERROR, _ERROR)]
            letter = letter if letter.text in fitting else letter._replace(text=fitting[0])
        result.append(letter)
    return result


def _em(letters: list[Letter]) -> float:
    """The size of the type in columns, from the room that the letters take."""
    ems = sum(
        (_width(before.text) + _width(after.text)) / 2 + _WIDTHS[" "] * (after.space_before >= 0.5)
        for before, after in pairwise(letters)
    )
    return max(letters[-1].center - letters[0].center, 1) / ems


def _width(text: str) -> float:
    return sum(_WIDTHS.get(sign, _CAPITAL_WIDTH if sign.isupper() else _USUAL_WIDTH) for sign in text)

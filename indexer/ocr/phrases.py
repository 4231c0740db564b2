"""Finds the spaces between the phrases of a Chinese or Japanese line, which PP-OCR mostly drops."""

from bisect import bisect

from indexer.ocr.features import LinePicture
from indexer.ocr.signs import Sign
from indexer.ocr.spaces import Letter

_LEGIBLE = 0.5  # the confidence that the characters on both sides of a space must have
_SURE = 0.9  # a space that our network sees with this confidence needs no other evidence
_HINT_OF_SPACE = 0.004  # PP-OCR's chance of a space that confirms a less sure one


def with_phrases_apart(letters: list[Letter], signs: list[Sign], line: LinePicture) -> list[Letter]:
    """Our network reads every character as the same sign, so its spaces are placed by their columns."""
    letters, centers = list(letters), [letter.center for letter in letters]
    for space in (sign for sign in signs if sign.text == " " and sign.confidence > 0.5):
        place = bisect(centers, space.place * line.width)
        pair = letters[place - 1 : place + 1] if place else []
        is_between_letters = len(pair) == 2 and all(one.text.isalnum() and one.confidence > _LEGIBLE for one in pair)
        if is_between_letters and (space.confidence > _SURE or letters[place].space_before > _HINT_OF_SPACE):
            letters[place] = letters[place]._replace(apart=True)
    return letters

"""Signs that are one plain bar, which shape cannot tell apart: dashes by their length, I and l by their neighbours."""

from bisect import bisect
from dataclasses import replace
from itertools import pairwise
from math import sqrt
from statistics import median_low

import regex

from indexer.model import Word
from indexer.ocr.features import LinePicture
from indexer.ocr.spaces import Letter

_EM_IN_PITCHES, _EM_IN_HEIGHTS = 2, 0.7  # the size of the type, by two rough measures
_DASH_LENGTHS = 0.42, 0.66  # ems: between a hyphen and an en dash, and between that and an em dash
_BARS = [
    (regex.compile(r"(?<=\b[lI]')[Il]{1,2}\b"), "ll"),  # I'll
    (regex.compile(r"¡(?=\p{Ll}[^!]*\.$)"), "i"),  # a plain sentence has no ¡
    (regex.compile(r"\bl(?=[nmt]\p{Ll}{3})"), "I"),  # no long word begins so
    (regex.compile(r"(?<=^|[^\d=] |^[-–—\"“])l(?=[,!?]|\.\.|[ ]\p{L}|'(?:m|ll|ve|d)\b)"), "I"),  # the English word
    (regex.compile(r"\bI(?='[aeiouhàâéèêîôœÉ])"), "l"),  # the French and Italian article
    (regex.compile(r"(?<=\p{Lu}\p{L}+ I[Il]?)l(?=l?\b(?! \p{Lu}))"), "I"),  # the number of a king or a sequel
]


def with_dashes_measured(letters: list[Letter], line: LinePicture) -> list[Letter]:
    """Both networks see a line stretched, so they are poor judges of a long dash's length."""
    if len(letters) < 5 or not any(letter.text in "–—" for letter in letters):
        return letters
    pitch = median_low(after.center - before.center for before, after in pairwise(letters))
    em = sqrt(_EM_IN_PITCHES * pitch * _EM_IN_HEIGHTS * len(line.picture))
    result = []
    for letter in letters:
        if letter.text in "–—" and (length := line.ink.dash_length(letter.center) / em):
            fitting = ["-–—"[bisect(_DASH_LENGTHS, length * error)] for error in (1, 0.87, 1.15)]
            letter = letter if letter.text in fitting else letter._replace(text=fitting[0])
        result.append(letter)
    return result


def with_bars_told_apart(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """Many fonts draw I and l alike. Here are the cases where the words around them leave no doubt."""
    text = " ".join(word.text for word in words)
    for pattern, letter in _BARS:
        text = pattern.sub(letter, text)
    return tuple(replace(word, text=new) for word, new in zip(words, text.split(" "), strict=False))

"""Converts between text as it is typed, and signs in the order that they are drawn from left to right."""

import unicodedata

import regex

from indexer.ocr.alphabets import REPH, TONES
from indexer.writing import RIGHT_TO_LEFT

# Latin phrases and numbers run from left to right inside any line. In Arabic a hyphen parts two numbers.
_LATIN_PHRASE = rf"\d*\p{{Latin}}(?:(?:(?![{RIGHT_TO_LEFT}])[^•|()\[\]«»])*[\p{{Latin}}\d])?\p{{Mn}}*"
_RUN_IN_ARABIC = regex.compile(rf"{_LATIN_PHRASE}|\d+(?:[.,:/]\d+)*%?|.")
_RUN_IN_HEBREW = regex.compile(rf"{_LATIN_PHRASE}|\d+(?:[-.,:/]\d+)*%?|.")
_MIRRORED = str.maketrans("()[]<>«»", ")(][><»«")

_CLUSTER = "(?:[क-ह]\u093c?\u094d)*[क-ह]\u093c?"  # Devanagari consonants that are drawn as one
_VOWEL_SIGN = "[\u093e-\u094c]"
_I_TYPED, _I_DRAWN = regex.compile(f"({_CLUSTER})(\u093f)"), regex.compile(f"(\u093f)({_CLUSTER})")
_REPH_TYPED = regex.compile(f"(?<!\u094d)र\u094d({_CLUSTER}{_VOWEL_SIGN}?)")
_REPH_DRAWN = regex.compile(f"({_CLUSTER}{_VOWEL_SIGN}?\u0902?){REPH}")
_MARKED_LETTER = regex.compile(r"[\p{Latin}--\p{ASCII}]|\p{Hangul}", regex.V1)
_LOOSE = regex.compile(rf"[{REPH}\u1100-\u11ff]|^[\p{{M}}\u200c]+|\u200c$")  # parts that found no letter to join
_VIETNAMESE_VOWELS = "ăâêôơư"


def spelled(text: str) -> str:
    """Splits Korean syllables into letters and accents from Latin letters, and moves Devanagari's i and r signs."""
    text = _MARKED_LETTER.sub(lambda match: _parts(match[0]), text)
    return _I_TYPED.sub(r"\2\1", _REPH_TYPED.sub(rf"\1{REPH}", text)) if "\u094d" in text or "\u093f" in text else text


def typed(signs: str) -> str:
    """The reverse of `spelled`."""
    signs = _REPH_DRAWN.sub("र\u094d\\1", _I_DRAWN.sub(r"\2\1", signs))
    return _LOOSE.sub("", unicodedata.normalize("NFC", signs))


def turned(signs: str) -> list[tuple[int, str]]:
    """Turns a right-to-left line from typed order to drawn order, or back. Each sign comes with its old place."""
    runs = (_RUN_IN_ARABIC if regex.search(r"\p{Arabic}", signs) else _RUN_IN_HEBREW).finditer(signs)
    return [
        (place, signs[place] if len(run[0]) > 1 else signs[place].translate(_MIRRORED))
        for run in reversed(list(runs))
        for place in range(*run.span())
    ]


def _parts(letter: str) -> str:
    parts = unicodedata.normalize("NFD", letter)
    vowel = unicodedata.normalize("NFC", "".join(part for part in parts if part not in TONES))
    return vowel + "".join(part for part in parts if part in TONES) if vowel.lower() in _VIETNAMESE_VOWELS else parts

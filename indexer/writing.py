"""Facts about writing systems that several stages need."""

import unicodedata
from collections import Counter
from functools import cache, lru_cache

import regex

# Scripts that are written without spaces between words, and the wide marks of Chinese and Japanese.
# This and the next two each fit between the brackets of a `regex` character class.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3000-\u30ff\uff00-\uff9f"
ATTACHING = r"\p{Hangul}"  # Korean has spaces, but writes its particles onto the word before them
RIGHT_TO_LEFT = r"\p{Bidi_Class=R}\p{Bidi_Class=AL}"

_UNSPACED = regex.compile(f"[{UNSPACED}]")
_GRAPHEME = regex.compile(r"\X")
_RIGHT_TO_LEFT = regex.compile(f"[{RIGHT_TO_LEFT}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")
_SCRIPTS = """
    Latin Cyrillic Greek Hangul Arabic Hebrew Thai Devanagari Armenian Georgian Ethiopic Bengali Gurmukhi Gujarati
    Oriya Tamil Telugu Kannada Malayalam Sinhala Lao Khmer Myanmar Tibetan Thaana Syriac
"""


def graphemes(text: str) -> list[str]:
    """The characters as people count them: a letter with its marks is one."""
    return _GRAPHEME.findall(text)


def is_unspaced(text: str) -> bool:
    """Whether the text has characters of a script that is written without spaces."""
    return bool(_UNSPACED.search(text))


def is_right_to_left(text: str) -> bool:
    return len(_RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text))


def has_left_to_right(text: str) -> bool:
    """Whether the text has a letter that is written from left to right. Digits and punctuation do not count."""
    return bool(_LEFT_TO_RIGHT.search(text))


def script_of(text: str) -> str | None:
    """Unicode's name for the script of most of the letters, such as "Cyrillic"; None if there is no letter.

    Japanese kana count as "Han", since one line mixes them freely.
    """
    scripts = Counter(_script_of_letter(character) for character in text if character.isalpha())
    return max(scripts, key=scripts.__getitem__, default=None)


@lru_cache(maxsize=8192)
def _script_of_letter(letter: str) -> str:
    match = _any_script().match(unicodedata.normalize("NFKC", letter))
    return (match and match.lastgroup) or "Unknown"


@cache
def _any_script() -> regex.Pattern[str]:
    named = (rf"(?P<{script}>\p{{scx={script}}})" for script in _SCRIPTS.split())
    return regex.compile("|".join([*named, r"(?P<Han>[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}])"]))


def letters_of(text: str) -> str:
    """The letters and digits alone, in one case. The vowel signs of Thai and of India's scripts count as letters."""
    return "".join(character for character in text.casefold() if character.isalnum() or _is_vowel_sign(character))


def _is_vowel_sign(character: str) -> bool:
    return "\u0900" <= character <= "\u0eff" and unicodedata.category(character).startswith("M")


def comparable(path: str) -> str:
    """A name without case and with composed accents. macOS stores accents apart, and keyboards type them composed."""
    return unicodedata.normalize("NFC", path).casefold()

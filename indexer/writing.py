"""Facts about writing systems that several stages need."""

import re
import unicodedata

_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
# What a reader without Cyrillic makes of it.
_CYRILLIC_TWINS = frozenset("ABCEHKMNOPRTUWXYabcegkmnopruxy0346")


def is_unspaced(text: str) -> bool:
    """Whether the text has characters of a script that is written without spaces."""
    return bool(_UNSPACED.search(text))


def is_right_to_left(text: str) -> bool:
    directions = [unicodedata.bidirectional(character) for character in text]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def could_be_cyrillic(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return bool(letters) and all(letter in _CYRILLIC_TWINS or not letter.isascii() for letter in letters)


def letters_of(text: str) -> str:
    """The letters and digits alone, in one case."""
    return "".join(character for character in text.casefold() if character.isalnum())

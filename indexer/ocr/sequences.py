"""How likely each sign is after the few before it. Where the picture leaves a choice, the likelier spelling wins."""

import unicodedata
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
import regex

TABLE = Path(__file__).with_name("trained") / "sequences.npz"
ORDER = 5  # signs in the longest sequence
LEVELS = 12  # of a stored cost, to one unit of natural logarithm
_SHORTER = 1.0  # the cost of falling back on a shorter sequence
_UNSEEN = 9.0
_PLAIN_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "ß": "ss", "ø": "o", "ł": "l", "ı": "i", "đ": "d"})


def key_of(sequence: str) -> int:
    return crc32(sequence.encode())


@lru_cache(maxsize=1024)
def unaccented(signs: str) -> str:
    """Latin is counted without accents: so many languages share it that few sequences of each could be kept."""
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", signs.lower())).translate(_PLAIN_LETTERS)


class Sequences:
    def __init__(self) -> None:
        with np.load(TABLE) as table:
            self._keys, self._costs = table["gaps"].cumsum(dtype=np.uint32), table["costs"]
        self.cost = lru_cache(maxsize=1 << 15)(self._cost)

    def cost_of_words(self, text: str) -> float:
        words = [f" {word} " for word in regex.findall(r"\p{L}+", text.lower())]
        return sum(self.cost(word[max(end - ORDER, 0) : end]) for word in words for end in range(2, len(word) + 1))

    def _cost(self, sequence: str) -> float:
        """Minus the logarithm of the chance of the last sign after the others. A space stands for a word's edge."""
        key = np.uint32(key_of(sequence))
        place = self._keys.searchsorted(key)
        if place < len(self._keys) and self._keys[place] == key:
            return int(self._costs[place]) / LEVELS
        return _SHORTER + self.cost(sequence[1:]) if len(sequence) > 1 else _UNSEEN

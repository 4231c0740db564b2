"""How likely each sign is after the few before it in a word. Where the picture leaves a choice, this settles it.

scripts/reader/counting.py counts the table. It is an n-gram model with back-off. A sequence that is not listed costs
as much as it would without its first sign, plus a charge that is stored with the signs before its last.
"""

import unicodedata
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray

TRAINED = Path(__file__).with_name("trained")
TABLE = TRAINED / "sequences.npz"
ORDER = 7  # signs in the longest sequence
LEVELS = 6  # a cost is stored as a byte, with this many levels to one unit of natural logarithm
_UNSEEN = 9.0  # the cost of a sign that no word list has
_PLAIN_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "ß": "ss", "ø": "o", "ł": "l", "ı": "i", "đ": "d"})


def place_of(sequence: str) -> tuple[str, int]:
    """The half of the table that a sequence belongs in, and its key there. Latin lines load only the small half."""
    return "ascii" if sequence.isascii() else "other", crc32(sequence.encode())


@lru_cache(maxsize=1024)
def unaccented(signs: str) -> str:
    """Latin is counted without accents: so many languages share it that few sequences of each could be kept."""
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", signs.lower())).translate(_PLAIN_LETTERS)


class Sequences:
    def __init__(self) -> None:
        self.cost = lru_cache(maxsize=1 << 16)(self._cost)
        self._half = cache(_load_half)

    def cost_of_words(self, text: str) -> float:
        words = [f" {word} " for word in regex.findall(r"\p{L}+", text.lower())]
        return sum(self.cost(word[max(end - ORDER, 0) : end]) for word in words for end in range(2, len(word) + 1))

    def _cost(self, sequence: str) -> float:
        """Minus the logarithm of the chance of the last sign after the others. A space stands for a word's edge."""
        if known := self._entry(sequence):
            return known[0]
        if len(sequence) == 1:
            return _UNSEEN
        beginning = self._entry(sequence[:-1])
        return self.cost(sequence[1:]) + (beginning[1] if beginning else 0)

    def _entry(self, sequence: str) -> tuple[float, float] | None:
        """The sequence's cost, and the charge for going on from it with a sign that the table does not list."""
        half, key = place_of(sequence)
        keys, costs, charges = self._half(half)
        row = bisect_left(keys, key)
        return (costs[row] / LEVELS, charges[row] / LEVELS) if row < len(keys) and keys[row] == key else None


def unpacked_keys(gaps: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """Sorted keys are stored as the gaps between them, with each byte of a gap in its own row, to compress well."""
    return np.ascontiguousarray(gaps.T).view("<u4").cumsum(dtype=np.uint32)


def _load_half(half: str) -> tuple[memoryview, memoryview, memoryview]:
    with np.load(TABLE) as table:
        return unpacked_keys(table[f"{half}_gaps"]).data, table[f"{half}_costs"].data, table[f"{half}_charges"].data

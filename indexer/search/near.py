"""Which words are near a searched word: what a misreading or a slip of the finger makes of it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Self

from indexer.search.words import is_unspaced

# Lengths in letters. The shorter a word, the more of its neighbours are other words ("dead", "deal", "head").
MIN_FOR_LOOKALIKES = 4  # also for being found at one end of a longer word
MIN_FOR_ANY_SLIP = 5
MIN_GLUED = 7  # two words without their space: "thejury", but not "injury"
MIN_GLUED_LINE = 14  # several words without spaces; a word is found in the middle of these too
MAX_LENGTH = 64
MAX_JOINED_WORDS = 4

_LOOKALIKES = (("rn", "m"), ("vv", "w"), ("o", "0"), ("l", "i", "1"), ("s", "5"), ("b", "8"))
_ANY_LOOKALIKE = {shape: f"(?:{'|'.join(group)})" for group in _LOOKALIKES for shape in group}
_SHAPE = re.compile("rn|vv|.")


class Vocabulary:
    """The words of some captions. Those of one length are one string, which is quick to load and to scan."""

    def __init__(self, serialized: str) -> None:
        self.serialized = serialized
        self._by_length = serialized.split("\t")

    @classmethod
    def of(cls, terms: Iterable[str]) -> Self:
        by_length: list[list[str]] = [[] for _ in range(MAX_LENGTH + 1)]
        for word in terms:
            if len(word) <= MAX_LENGTH and _digits(word) != word.replace(".", "").replace(":", ""):
                by_length[len(word)].append(word)
        return cls("\t".join("\n".join(["", *words, ""]) for words in by_length))

    def near(self, word: str) -> set[str]:
        """The other words that may be meant by `word`, or hold it."""
        if not _may_loosen(word, MIN_FOR_LOOKALIKES):
            return set()
        return {*self._lookalikes(word), *self._one_slip_away(word), *self._glued(word)} - {word}

    def _lookalikes(self, word: str) -> Iterator[str]:
        shapes = _SHAPE.findall(word)
        pattern = re.compile(f"\n({''.join(_ANY_LOOKALIKE.get(shape, re.escape(shape)) for shape in shapes)})(?=\n)")
        widest = len(shapes) + sum(shape in ("m", "w", "rn", "vv") for shape in shapes)
        for words in self._by_length[len(shapes) : widest + 1]:
            yield from pattern.findall(words)

    def _one_slip_away(self, word: str) -> Iterator[str]:
        """A letter wrong, lost or added, or two swapped. The digits of the searched word stay as they are."""
        if len(word) < MIN_FOR_ANY_SLIP:
            return
        from rapidfuzz.distance import OSA  # slow to load, and exact searches do without

        middle = len(word) // 2
        for length in range(len(word) - 1, min(len(word) + 1, MAX_LENGTH) + 1):
            for intact in f"\n{word[:middle]}", f"{word[middle + 1 :]}\n":  # one slip cannot touch both
                for other in self._holding(intact, length):
                    if OSA.distance(word, other, score_cutoff=1) <= 1 and _digits(word) in ("", _digits(other)):
                        yield other

    def _glued(self, word: str) -> Iterator[str]:
        if _digits(word):
            return
        for length in range(max(len(word) + 2, MIN_GLUED), MAX_LENGTH + 1):
            for other in self._holding(word, length):
                if length >= MIN_GLUED_LINE or other.startswith(word) or other.endswith(word):
                    yield other

    def _holding(self, piece: str, length: int) -> Iterator[str]:
        """The words of that length that have the piece in them. A line feed stands for either end."""
        words, found = self._by_length[length], -1
        while (found := words.find(piece, found + 1)) >= 0:
            start = found - found % (length + 1) + 1
            yield words[start : start + length]


def splits(word: str) -> Iterator[tuple[str, str]]:
    """The pairs of words that `word` may be, had a space been lost from it or added to the caption."""
    for cut in range(1, len(word) if len(word) <= MAX_LENGTH else 0):
        if _may_join(word[:cut], word[cut:]):
            yield word[:cut], word[cut:]


def joinings(words: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The first two words as one, then the first three, and so on, each with that count."""
    joined = words[0]
    for count, (before, word) in enumerate(pairwise(words[:MAX_JOINED_WORDS]), 2):
        if not before or not word or not _may_join(joined, word):
            return
        joined += word
        yield count, joined


def _may_join(left: str, right: str) -> bool:
    """ "10 am" is "10am", but "1 2" is not "12", nor "a go" "ago"."""
    if left[-1].isdigit() or right[0].isdigit():
        return left[-1].isalpha() or right[0].isalpha()
    return _may_loosen(left + right, MIN_FOR_ANY_SLIP)


def _may_loosen(word: str, min_length: int) -> bool:
    letters = sum(not character.isdigit() and character not in ".:" for character in word)
    return min_length <= len(word) <= MAX_LENGTH and letters > len(word) / 2 and not is_unspaced(word)


def _digits(word: str) -> str:
    return "" if word.isalpha() else "".join(filter(str.isdigit, word))

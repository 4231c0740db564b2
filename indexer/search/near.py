"""Finds the words that are near a searched word: its other forms, misreadings and typing errors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from indexer.search.forms import ANY_LANGUAGE, stemmers
from indexer.search.words import is_single_character

# The least lengths, in letters. Short words have too many neighbours that are real words ("dead", "deal", "head").
MIN_STEM = 3
MIN_FOR_LOOKALIKES = 4  # also for being found at one end of a longer word
MIN_FOR_ANY_SLIP = 5
MIN_GLUED = 7  # two words without their space: "thejury", but not "injury"
MIN_GLUED_LINE = 14  # several words without spaces; a word is found in the middle of these too
MAX_LENGTH = 64
MAX_JOINED_WORDS = 4

_LOOKALIKES = (("rn", "m"), ("vv", "w"), "o0", "li1", "s5", "b8", "ий", "ії")
_ANY_LOOKALIKE = {shape: f"(?:{'|'.join(group)})" for group in _LOOKALIKES for shape in group}
_SHAPE = re.compile("rn|vv|.")


class Vocabulary:
    """The words of the index. All words of one length are joined in one string, which is quick to load and scan."""

    def __init__(self, segments: Sequence[bytes]) -> None:
        lists = zip(*(words.decode().split("\t") for words in segments), strict=True)
        self._by_length = ["".join(some) for some in lists] or [""] * (MAX_LENGTH + 1)
        # Drop repeats: large segments share most of their words.
        if sum(map(len, segments)) > 2 * max(map(len, segments), default=0):
            self._by_length = ["\n".join(["", *set(words.split())]) for words in self._by_length]
        self._by_length = [words + "\n" for words in self._by_length]

    @staticmethod
    def serialized(terms: Iterable[str]) -> bytes:
        by_length: list[list[str]] = [[""] for _ in range(MAX_LENGTH + 1)]
        for word in terms:
            if len(word) <= MAX_LENGTH and word.strip("0123456789.:-"):
                by_length[len(word)].append(word)
        return "\t".join(map("\n".join, by_length)).encode()

    def forms(self, word: str) -> dict[str, int]:
        """The words with the same stem, each with its set of languages. For Chinese, the other script's characters."""
        if is_single_character(word):
            from opencc import OpenCC

            characters = [word, *self._by_length[1].split()]
            simplified, *others = OpenCC("t2s").convert("\n".join(characters)).split("\n")
            return {c: ANY_LANGUAGE for c, other in zip(characters[1:], others, strict=True) if other == simplified}
        found: defaultdict[str, int] = defaultdict(int)
        starting: dict[str, set[str]] = {}
        for languages, stem_of in stemmers(word) if _may_loosen(word, MIN_STEM) else ():
            if len(stem := stem_of(word)) >= MIN_STEM:
                # What all forms start with: "cit" for "cities" and "city".
                root = "\n" * word.isascii() + stem[: max(len(stem) - 1, MIN_STEM)]
                starting[root] = starting.get(root) or set(self._holding(root, len(stem) - 1, len(stem) + 8))
                for other in starting[root]:
                    if stem_of(other) == stem:
                        found[other] |= languages
        return found

    def lookalikes(self, word: str) -> Iterator[str]:
        shapes = _SHAPE.findall(word)
        if _may_loosen(word, MIN_FOR_LOOKALIKES):
            pattern = "".join(_ANY_LOOKALIKE.get(shape, re.escape(shape)) for shape in shapes)
            widest = len(shapes) + sum(shape in ("m", "w", "rn", "vv") for shape in shapes)
            for words in self._by_length[len(shapes) : widest + 1]:
                yield from re.findall(f"\n({pattern})(?=\n)", words)

    def slips(self, word: str) -> Iterator[str]:
        """A letter wrong, lost or added, or two swapped. The digits of the searched word stay as they are."""
        if _may_loosen(word, MIN_FOR_ANY_SLIP):
            from rapidfuzz.distance import OSA  # slow to load, and exact searches do without

            middle = len(word) // 2
            for intact in f"\n{word[:middle]}", f"{word[middle + 1 :]}\n":  # one slip leaves one half intact
                for other in self._holding(intact, len(word) - 1, len(word) + 1):
                    if OSA.distance(word, other, score_cutoff=1) <= 1 and _digits(word) in ("", _digits(other)):
                        yield other

    def glued(self, word: str) -> Iterator[str]:
        if _may_loosen(word, MIN_FOR_LOOKALIKES) and not _digits(word):
            for other in self._holding(word, max(len(word) + 2, MIN_GLUED), MAX_LENGTH):
                if len(other) >= MIN_GLUED_LINE or other.startswith(word) or other.endswith(word):
                    yield other

    def respellings(self, word: str) -> list[str]:
        """The words that are the fewest slips away: at most two, and at most one for every three letters."""
        from rapidfuzz import distance, process

        words = "".join(self._by_length[max(len(word) - 2, 0) : len(word) + 3]).split()
        found = process.extract(
            word, words, scorer=distance.OSA.distance, score_cutoff=min(len(word) // 3, 2), limit=50
        )
        return [other for other, slips, _ in found if slips == found[0][1] and _digits(word) == _digits(other)]

    def _holding(self, piece: str, shortest: int, longest: int) -> Iterator[str]:
        """The words of those lengths that contain `piece`. A line feed in it stands for the start or end of a word."""
        for length, words in enumerate(self._by_length[shortest : longest + 1], shortest):
            found = -1
            while (found := words.find(piece, found + 1)) >= 0:
                start = found - found % (length + 1) + 1
                yield words[start : start + length]


def splits(word: str) -> Iterator[tuple[str, str]]:
    """The ways to cut `word` in two, to find it in captions that have a space inside it."""
    for cut in range(1, len(word) if len(word) <= MAX_LENGTH else 0):
        if _may_join(word[:cut], word[cut:]):
            yield word[:cut], word[cut:]


def joinings(words: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The first two words joined, then the first three, and so on, each with the number of words in it."""
    joined = words[0]
    for count, (before, word) in enumerate(pairwise(words[:MAX_JOINED_WORDS]), 2):
        if not before or not word or not _may_join(joined, word):
            return
        joined += word
        yield count, joined


def _may_join(left: str, right: str) -> bool:
    """Whether a space between these may be dropped: in "10 am" and "13 000" it may, in "1 2" and "a go" not."""
    if left[-1].isdigit() or right[0].isdigit():
        return left[-1].isalpha() or right[0].isalpha() or bool(re.fullmatch(r"\d{1,3} \d{3}", f"{left} {right}"))
    return _may_loosen(left + right, MIN_FOR_ANY_SLIP)


def _may_loosen(word: str, min_length: int) -> bool:
    letters = sum(not character.isdigit() and character not in ".:-" for character in word)
    return min_length <= len(word) <= MAX_LENGTH and letters > len(word) / 2 and not is_single_character(word)


def _digits(word: str) -> str:
    return "" if word.isalpha() else "".join(filter(str.isdigit, word))

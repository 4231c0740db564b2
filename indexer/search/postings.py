"""Where each term stands in a run of captions.

The words of all the captions are numbered in one sequence of positions, with one left free after each caption so that
no phrase runs on into the next.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count, pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from indexer.search.near import Vocabulary
from indexer.search.words import index_terms, tokens

Numbers = NDArray[Any]
Mask = NDArray[np.bool_]

NOWHERE = np.empty(0, np.uint32)


class Postings(Protocol):
    @property
    def owners(self) -> Numbers:
        """The number of the caption at each position."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    def positions(self, term: str) -> Numbers:
        """In no particular order."""

    def prefixed(self, prefix: str) -> Numbers:
        """The positions of all the terms that start so."""


def joined(arrays: Iterable[Numbers]) -> Numbers:
    filled = [part for part in arrays if len(part)]
    return np.concatenate(filled) if len(filled) > 1 else filled[0] if filled else NOWHERE


class MemoryPostings:
    def __init__(self, texts: Iterable[str]) -> None:
        codes: defaultdict[str, int] = defaultdict(count(1).__next__)  # 0 is the free position
        sequence = array("I")
        for text in texts:
            sequence.extend(map(codes.__getitem__, tokens(text)))
            sequence.append(0)
        self._sequence = np.frombuffer(sequence, np.uint32)
        by_code = np.argsort(self._sequence, kind="stable").astype(np.uint32)
        bounds = np.cumsum(np.bincount(self._sequence, minlength=1)).tolist()

        spaced = np.diff(by_code[: bounds[0]].astype(np.int64), prepend=-1).astype(np.int64)
        self.lengths = spaced - 1  # words in each caption
        self.owners = np.repeat(np.arange(len(self.lengths), dtype=np.uint32), spaced)
        self.by_term: dict[str, Numbers] = {}
        for token, (start, end) in zip(codes, pairwise(bounds), strict=True):
            for term in index_terms(token):
                self.by_term[term] = joined([self.positions(term), by_code[start:end]])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.by_term)

    def positions(self, term: str) -> Numbers:
        return self.by_term.get(term, NOWHERE)

    def prefixed(self, prefix: str) -> Numbers:
        return joined(positions for term, positions in self.by_term.items() if term.startswith(prefix))

    def wordings(self) -> Iterator[bytes]:
        """A value for each caption, the same for those with the same words."""
        return (
            self._sequence[start:end].tobytes() for start, end in pairwise([0, *np.cumsum(self.lengths + 1).tolist()])
        )

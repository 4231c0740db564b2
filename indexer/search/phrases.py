"""Finds phrases in postings, as typed or nearly so, for choosing captions and for marking their words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.records import Span
from indexer.search.near import joinings, splits
from indexer.search.postings import NOWHERE, MemoryPostings, Numbers, Postings, joined
from indexer.search.query import Phrase, Query, wanted
from indexer.search.words import token_spans

_SORT_BELOW = 5000  # positions; for more, a table of all positions is quicker


class Places(NamedTuple):
    """Runs of words: the position of the first of each, and the position after its last."""

    starts: Numbers
    ends: Numbers


class Finder:
    """Serves one search, and remembers what it has looked up."""

    def __init__(self, postings: Postings) -> None:
        self._postings = postings
        self._positions: dict[str, Numbers] = {}

    def find(self, phrase: Phrase, *, near: bool) -> Places:
        words = phrase.words
        whole = words[:-1] if phrase.prefix else words
        reached: list[list[Places]] = [[] for _ in range(len(words) + 1)]  # by the number of words matched
        for done, word in enumerate(words):
            so_far = _merged(reached[done])
            if done and not len(so_far.starts):
                continue
            steps = [(1, self._word(word, near) if done < len(whole) else _single(self._postings.prefixed(word)))]
            if near and done < len(whole):
                steps += [(count, self._term(glued)) for count, glued in joinings(whole[done:])]
            for count, places in steps:
                reached[done + count].append(self._followed_by(so_far, places) if done else places)
        return _merged([*reached[-1], *(self._term(glued) for glued in phrase.glued if near)])

    def _word(self, word: str, near: bool) -> Places:
        if not near:
            return self._term(word)
        found = [self._term(other) for other in (word, *self._postings.vocabulary.near(word))]
        for halves in splits(word):
            if all(len(self._lookup(half)) for half in sorted(halves, key=len, reverse=True)):  # the rarer first
                found.append(self._followed_by(*map(self._term, halves)))
        return _merged(found)

    def _term(self, term: str) -> Places:
        return _single(self._lookup(term))

    def _lookup(self, term: str) -> Numbers:
        if term not in self._positions:
            self._positions[term] = self._postings.positions(term)
        return self._positions[term]

    def _followed_by(self, left: Places, right: Places) -> Places:
        if not len(left.starts) or not len(right.starts):
            return Places(NOWHERE, NOWHERE)
        if len(left.starts) + len(right.starts) < _SORT_BELOW:
            order = np.argsort(left.ends)
            before = order[np.searchsorted(left.ends, right.starts, sorter=order).clip(max=len(order) - 1)]
            met = left.ends[before] == right.starts
            return Places(left.starts[before[met]], right.ends[met])
        length_up_to = np.zeros(len(self._postings.owners) + 1, np.uint16)
        length_up_to[left.ends] = left.ends - left.starts
        lengths = length_up_to.take(right.starts)
        met = np.flatnonzero(lengths)
        return Places(right.starts[met] - lengths[met], right.ends[met])


def highlights(query: Query, texts: Sequence[str], *, near: bool) -> list[tuple[Span, ...]]:
    """For each text, the stretches that match the query."""
    postings = MemoryPostings(texts)
    finder = Finder(postings)
    places = _merged([finder.find(phrase, near=near) for phrase in set(wanted(query))])
    first_positions = (np.cumsum(postings.lengths + 1) - postings.lengths - 1).tolist()
    marked: list[list[Span]] = [[] for _ in texts]
    words: list[Span] = []
    for number, start, end in sorted(
        zip(postings.owners[places.starts].tolist(), places.starts.tolist(), places.ends.tolist(), strict=True)
    ):
        spans, first = marked[number], first_positions[number]
        if not spans:
            words = list(token_spans(texts[number]))
        span = Span(words[start - first].start, words[end - first - 1].end)
        if spans and span.start <= spans[-1].end:
            span = Span(spans[-1].start, max(spans.pop().end, span.end))
        spans.append(span)
    return [tuple(spans) for spans in marked]


def _single(positions: Numbers) -> Places:
    return Places(positions, positions + 1)


def _merged(several: Sequence[Places]) -> Places:
    return Places(joined(places.starts for places in several), joined(places.ends for places in several))

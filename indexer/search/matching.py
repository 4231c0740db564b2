"""A query and filters -> the captions that match, with their scores."""

import math
from collections.abc import Callable, Iterator
from functools import partial, reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from indexer.model import Kind, Source
from indexer.records.filters import Filters
from indexer.search.phrases import PhraseFinder, Reach, Run
from indexer.search.query import Phrase, Query, as_one_phrase, holds, wanted
from indexer.search.view import Mask, Numbers, View, is_in
from indexer.trends.selection import Selection

# BM25 with its usual constants. A caption is too short for a repeated word to mean anything.
_K1, _B = 1.2, 0.75
_USUAL_WORDS = 8
_IN_A_ROW_WEIGHT = 2  # for words that stand in the caption as they do in the query
_VIDEO_BITS = 36  # on one timeline of all videos, each gets 2**36 ms, which is two years
_TOGETHER_MS = 500  # captions that overlap for less are one slide fading into the next


class Matches(NamedTuple):
    numbers: Numbers  # of captions in the view, ascending
    near: Mask
    others: Numbers  # two rows of caption numbers: a hit's own (ascending), and below it another caption of that hit


class Matcher:
    """Matches queries against a view, and caches what it finds. Use one for each search."""

    def __init__(self, view: View, *, exact: bool) -> None:
        self.view, self._finder = view, PhraseFinder(view)
        self._exact, self._reach = exact, Reach.EXACT
        self._runs: dict[tuple[Phrase, Reach], list[Run]] = {}
        self._masks: dict[frozenset[Run] | Phrase, Mask] = {}

    def has_exact(self, query: Query) -> bool:
        return bool(self._hits(query, near=False)[0].any())

    def matches(self, query: Query, filters: Filters, selection: Selection, other: Query | None) -> Matches:
        """A hit must share the screen with a match of `other`, if given."""
        exact, others = loose, loose_others = self._hits(query, near=False)
        self._reach = Reach.EXACT if self._exact else Reach.LIKELY if exact.any() else Reach.ANY
        if any(run.near for phrase in wanted(query) for run in self.runs(phrase, near=True)):
            loose, loose_others = self._hits(query, near=True)
            loose, others = loose | exact, np.hstack([others, loose_others[:, ~exact[loose_others[0]]]])
        numbers = self._filtered(np.flatnonzero(loose), filters, selection)
        if other:
            numbers = numbers[self._accompanied(numbers, self._hits(other, near=True)[0])]
        near = ~exact.take(numbers)
        if other and not self._exact:
            near |= ~self._accompanied(numbers, self._hits(other, near=False)[0])
        return Matches(numbers, near, others[:, np.argsort(others[0])])

    def scores(self, query: Query, numbers: Numbers) -> Numbers:
        is_lone = isinstance(query, Phrase)  # every hit then has the phrase, so only their lengths differ
        scores: Any = np.float32(is_lone)
        for phrase in () if is_lone else dict.fromkeys(wanted(query)):
            exact, loose = self._mask(phrase, near=False), self._mask(phrase, near=True)
            count = np.count_nonzero(loose)
            rarity = np.float32(math.log(1 + (np.count_nonzero(self.view.live) - count + 0.5) / (count + 0.5)))
            scores = scores + (exact.view(np.uint8) + loose).take(numbers) * rarity  # a near word counts half
        if in_a_row := as_one_phrase(query):
            scores = np.where(self._mask(in_a_row, near=False).take(numbers), scores * _IN_A_ROW_WEIGHT, scores)
        lengths = self.view["length"].take(numbers) * np.float32(_K1 * _B / _USUAL_WORDS)
        return np.divide(scores, np.add(lengths, 1 + _K1 * (1 - _B), out=lengths), out=lengths)

    def runs(self, phrase: Phrase, near: bool) -> list[Run]:
        key = phrase, self._reach if near else Reach.EXACT
        if key not in self._runs:
            self._runs[key] = self._finder.find(*key)
        return self._runs[key]

    def _mask(self, phrase: Phrase, near: bool) -> Mask:
        """The captions in which the phrase starts."""
        if phrase.field:
            if phrase not in self._masks:
                self._masks[phrase] = self.view.for_captions(self.view.fields.having(phrase)[self.view.places])
            return self._masks[phrase]
        if (runs := frozenset(self.runs(phrase, near))) not in self._masks:
            mask = self._mask(phrase, near=False).copy() if near else np.zeros(self.view.size, bool)
            for run in runs:
                if run.near == near:
                    self.view.mark(mask, run.starts)
            self._masks[runs] = mask
        return self._masks[runs]

    def _hits(self, query: Query, near: bool) -> tuple[Mask, Numbers]:
        """A mask of the captions that match, alone or together with others, and the pairs for `Matches.others`."""

        def has(phrase: Phrase, negated: bool) -> Mask:
            return self._mask(phrase, near and not negated)  # NOT drops a caption only for the exact word

        def in_either(pair: Numbers, phrase: Phrase, negated: bool) -> Mask:
            """Whether either caption of each pair has the phrase. The query's own words always count as there."""
            first, later = has(phrase, negated)[pair]
            return first | later | (not negated and phrase in getattr(query, "parts", ()))

        phrases = list(dict.fromkeys(wanted(query)))
        alone = holds(query, has) & self.view.live
        pairs = [pair for phrase in phrases for pair in self._running_on(phrase, near)]
        shared = []
        if in_a_row := as_one_phrase(query):
            for pair in self._running_on(in_a_row, near):
                shared.append(pair[:, holds(query, partial(in_either, pair))])
        for cards in (self.view.on_cards, self.view.in_scene) if phrases[1:] else ():
            shared += self._on_one_card(query, phrases, has, cards)
        shared = [pair[:, ~alone[pair[0]]] for pair in shared]
        for pair in shared:
            alone[pair[0]] = True
        return alone, np.hstack([np.empty((2, 0), int), *pairs, *shared])

    def _running_on(self, phrase: Phrase, near: bool) -> Iterator[Numbers]:
        """Pairs of subtitles: one in which the phrase starts, and a later one that it runs into."""
        owners = self.view.owners
        for run in (run for run in self.runs(phrase, near) if run.width > 1):
            starts = run.starts[owners(run.starts) != owners(run.starts + (run.width - 1))]
            for step in range(1, run.width):
                pair = np.array([owners(starts), owners(starts + step)])
                yield pair[:, pair[0] != pair[1]]

    def _on_one_card(
        self, query: Query, phrases: list[Phrase], has: Callable[[Phrase, bool], Mask], cards: Mask
    ) -> list[Numbers]:
        """Pairs for a query whose words are spread over captions that show together, as on a slide.

        The first of a pair is the caption whose arrival makes the query true. The second is an earlier caption that
        still shows and has one of the other words.
        """
        numbers = np.flatnonzero(reduce(or_, (has(phrase, False) for phrase in phrases)) & cards)
        starts, ends = _shown(self.view, numbers)
        own = {phrase: has(phrase, False)[numbers] for phrase in phrases}
        shown, helpers = {}, {}  # whether an earlier caption with the phrase still shows, and which
        for phrase in phrases:
            until = np.maximum.accumulate(np.r_[-1, np.where(own[phrase], ends, -1)])
            latest = np.maximum.accumulate(np.where(own[phrase] & (ends == until[1:]), numbers, 0))
            shown[phrase] = until[:-1] >= np.minimum(starts + _TOGETHER_MS, ends)
            helpers[phrase] = np.where(shown[phrase] & ~own[phrase], latest, numbers)

        def with_it(phrase: Phrase, negated: bool) -> Mask:
            if negated:
                return reduce(or_, (has(phrase, True)[some] for some in helpers.values()))
            return shown[phrase] | own[phrase]

        completes = holds(query, with_it) & ~holds(query, lambda p, negated: with_it(p, True) if negated else shown[p])
        return [np.array([numbers, some])[:, completes & (some != numbers)] for some in helpers.values()]

    def _filtered(self, numbers: Numbers, filters: Filters, selection: Selection) -> Numbers:
        view = self.view
        if not selection.chosen.all():
            numbers = numbers[view.for_captions(selection.chosen[view.places])[numbers]]
        for name, known, allowed in ("kind", Kind, filters.kinds), ("source", Source, filters.sources):
            if allowed:
                numbers = numbers[np.array([value in allowed for value in known]).take(view[name][numbers])]
        if filters.min_confidence:
            numbers = numbers[view["confidence"][numbers] >= filters.min_confidence]
        if np.isfinite([selection.starts, selection.ends]).any():
            places, starts = view.places_of(numbers), view["start"][numbers]
            earliest, latest = selection.starts[places], selection.ends[places]
            numbers = numbers[((view["end"][numbers] > earliest) | (starts >= earliest)) & (starts <= latest)]
        return numbers

    def _accompanied(self, numbers: Numbers, others: Mask) -> Mask:
        starts, ends = _shown(self.view, numbers)
        other_starts, other_ends = _shown(self.view, np.flatnonzero(others))
        began = np.searchsorted(other_starts, ends, side="left")
        ended = np.searchsorted(np.sort(other_ends, kind="stable"), starts, side="right")
        return began - ended > others[numbers]  # a caption does not accompany itself


def on_one_timeline(view: View, numbers: Numbers, seconds: Numbers) -> Numbers:
    """Times of these captions in milliseconds, as if the videos were played one after another."""
    return (view.document_of[numbers].astype(np.int64) << _VIDEO_BITS) + np.rint(seconds * 1000).astype(np.int64)


def _shown(view: View, numbers: Numbers) -> tuple[Numbers, Numbers]:
    starts, ends = on_one_timeline(view, numbers, np.array([view["start"][numbers], view["end"][numbers]]))
    return starts, np.maximum(ends, starts + 1)


def hit_ends(view: View, matches: Matches) -> Numbers:
    """When each hit ends: with the last subtitle that it runs into, or when the first caption of its card goes."""
    ends = view["end"][matches.numbers]
    hits, others = matches.others[:, is_in(matches.others[0], matches.numbers)] if len(ends) else np.empty((2, 0), int)
    for choose, some in (np.maximum, others > hits), (np.minimum, others < hits):
        choose.at(ends, np.searchsorted(matches.numbers, hits[some]), view["end"][others[some]])
    return ends

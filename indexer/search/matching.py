"""A query and filters -> the captions that match, with their scores."""

import math
from collections.abc import Collection
from functools import reduce
from typing import NamedTuple

import numpy as np

from indexer.records import Filters
from indexer.search.part import KIND_CODES, SOURCE_CODES
from indexer.search.phrases import Finder
from indexer.search.postings import Mask, Numbers
from indexer.search.query import And, Not, Or, Phrase, Query, as_one_phrase, wanted
from indexer.search.view import View

# BM25 with its usual constants. A caption is too short for a repeated word to mean anything.
_K1, _B = 1.2, 0.75
_USUAL_WORDS = 8
_LENGTH_WEIGHTS = (1 / (1 + _K1 * (1 - _B + _B * np.arange(256) / _USUAL_WORDS))).astype(np.float32)
_IN_A_ROW_WEIGHT = 2  # for words that stand in the caption as they do in the query
_VIDEO_BITS = 36  # on one timeline of all videos, each gets 2**36 ms, which is two years


class Matches(NamedTuple):
    numbers: Numbers  # of captions in the view, ascending
    near: Mask


class Matcher:
    """Serves one search of a view."""

    def __init__(self, view: View, *, exact: bool) -> None:
        self._view = view
        self._near = not exact
        self._finders = {part: Finder(part) for part in view.numbering}
        self._masks: dict[tuple[Phrase, bool], Mask] = {}

    def matches(
        self, query: Query, filters: Filters, video_ids: Collection[int] | None, other: Query | None
    ) -> Matches:
        """`video_ids` stands for `filters.videos`. A hit must share the screen with a match of `other`, if given."""
        numbers = self._filtered(np.flatnonzero(self._mask(query, self._near)), filters, video_ids)
        if other:
            numbers = numbers[self._accompanied(numbers, self._mask(other, self._near))]
        near = ~self._mask(query, near=False)[numbers]
        if other and self._near:
            near |= ~self._accompanied(numbers, self._mask(other, near=False))
        return Matches(numbers, near)

    def scores(self, query: Query, numbers: Numbers) -> Numbers:
        scores = np.zeros(len(numbers), np.float32)
        for phrase in dict.fromkeys(wanted(query)):
            exact, loose = self._mask(phrase, near=False), self._mask(phrase, self._near)
            count = np.count_nonzero(loose)
            rarity = np.float32(math.log(1 + (self._view.size - count + 0.5) / (count + 0.5)))
            scores += (exact[numbers].view(np.uint8) + loose[numbers]) * rarity  # a near word counts half
        if len(numbers) and (in_a_row := as_one_phrase(query)):
            scores[self._mask(in_a_row, near=False)[numbers]] *= _IN_A_ROW_WEIGHT
        return scores * _LENGTH_WEIGHTS.take(self._view.values("length", numbers))

    def _mask(self, query: Query, near: bool) -> Mask:
        match query:
            case And(parts):
                return reduce(np.logical_and, (self._mask(part, near) for part in parts))
            case Or(parts):
                return reduce(np.logical_or, (self._mask(part, near) for part in parts))
            case Not(part):
                return ~self._mask(part, near=False)  # a caption is never dropped for a word that it nearly has
        near = near and not (query.prefix and len(query.words) == 1)
        if (query, near) not in self._masks:
            mask = np.zeros(self._view.size + 1, bool)
            for home, numbering in self._view.numbering.items():
                starts = self._finders[home].find(query, near=near).starts
                mask[numbering.take(home.owners.take(starts))] = True
            self._masks[query, near] = mask[:-1]
        return self._masks[query, near]

    def _filtered(self, numbers: Numbers, filters: Filters, video_ids: Collection[int] | None) -> Numbers:
        view = self._view
        if video_ids is not None:
            chosen = np.array([video.id in video_ids for video in view.videos], bool)
            numbers = numbers[chosen.take(view.video_of[numbers])]
        for name, codes, allowed in ("kind", KIND_CODES, filters.kinds), ("source", SOURCE_CODES, filters.sources):
            if allowed:
                chosen = np.array([value in allowed for value in codes])
                numbers = numbers[chosen.take(view.values(name, numbers))]
        if filters.min_confidence:
            numbers = numbers[view.values("confidence", numbers) >= filters.min_confidence]
        if (start := filters.start) is not None:
            numbers = numbers[(view.values("end", numbers) > start) | (view.values("start", numbers) >= start)]
        if filters.end is not None:
            numbers = numbers[view.values("start", numbers) <= filters.end]
        return numbers

    def _accompanied(self, numbers: Numbers, others: Mask) -> Mask:
        starts, ends = on_one_timeline(self._view, numbers)
        other_starts, other_ends = on_one_timeline(self._view, np.flatnonzero(others))
        began = np.searchsorted(other_starts, ends, side="left")
        ended = np.searchsorted(np.sort(other_ends, kind="stable"), starts, side="right")
        return began - ended > others[numbers]  # a caption is no company for itself


def on_one_timeline(view: View, numbers: Numbers) -> tuple[Numbers, Numbers]:
    """Starts and ends in milliseconds, as if the videos were played one after another. None is of no length."""
    offsets = view.video_of[numbers].astype(np.int64) << _VIDEO_BITS
    starts, ends = (offsets + np.rint(view.values(name, numbers) * 1000).astype(np.int64) for name in ("start", "end"))
    return starts, np.maximum(ends, starts + 1)

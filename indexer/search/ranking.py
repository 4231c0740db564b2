"""Matching captions -> rows in order, with repeats folded."""

import numpy as np

from indexer.search.matching import Matches
from indexer.search.view import Numbers, View

_SAMPLE = 1000  # matches to sample for each row that is asked for
_FOLDED = 2**31 - 1  # the sort key of a folded repeat, which sorts last


def repeats(view: View, matches: Matches) -> tuple[Numbers, Numbers]:
    """The matches that repeat the words of an earlier match in their video, and for each, the earliest such match."""
    numbers, near, _ = matches
    again = np.flatnonzero((view["since_first"] > 0).take(numbers))
    firsts = numbers[again] - view["since_first"][numbers[again]]
    leaders = np.searchsorted(numbers, firsts)
    # The first showing is not a match, or only one of the two is near.
    astray = (numbers[leaders] != firsts) | (near[leaders] != near[again])
    _, first, group = np.unique((2 * firsts + near[again])[astray], return_index=True, return_inverse=True)
    leaders[astray] = again[astray][first][group]
    return again[leaders != again], leaders[leaders != again]


def earliest(view: View, matches: Matches, again: Numbers, *, fold: bool, count: int) -> Numbers:
    """The indexes of the first `count` matches, by air time and then path. Those without a date come last."""
    places = view.places_of(matches.numbers)
    keys = view.holdings.instants[places] + view["start"][matches.numbers]
    if fold:
        keys[again] = np.nan  # sorts last, and fails the comparison below
    rows = np.flatnonzero(keys <= np.partition(keys, count - 1)[count - 1])
    return rows[np.lexsort((places[rows], keys[rows]))][:count]


def best(view: View, matches: Matches, scores: Numbers | None, again: Numbers, *, fold: bool, count: int) -> Numbers:
    """The indexes of the best `count` matches: by tier, then highest score, then path and time.

    The tiers put exact before near, then overlays before scene text, then first showings before repeats. Tier and score
    are packed into one integer key, for speed. Without `scores`, the order is by path and time.
    """
    numbers, near, _ = matches
    if scores is None:
        keys = view.for_captions(view.places.astype(np.int32))[numbers]
    else:
        scene = view.in_scene.take(numbers)
        tiers = near.view(np.uint8) * 4 + scene.view(np.uint8) * 2
        tiers[again] += 1
        # Positive floats sort like their bits.
        keys = np.subtract(0x7FFF_FFF7, scores.view(np.int32), out=scores.view(np.int32))
        keys >>= 3
        keys |= np.left_shift(tiers, 28, dtype=np.int32)
    if fold:
        keys[again] = _FOLDED
    sample = keys[:: max(len(keys) // (_SAMPLE * count), 1)]  # a threshold from this sample rules out most rows cheaply
    rows = np.flatnonzero(keys <= np.partition(sample, count - 1)[count - 1])
    keys = keys[rows].astype(np.int64) << 32 | view.places_of(numbers[rows])
    few = keys <= np.partition(keys, count - 1)[count - 1]
    return rows[few][np.argsort(keys[few], kind="stable")][:count]

"""Labels for candidate lines and components, derived from word boxes, which are all that the data has."""

import numpy as np

from indexer.detect.boxes import Array, areas, heights, overlap, shared_area, shared_height, shared_width, widths

TEXT, NOT_TEXT, UNSURE = 1, 0, -1

HELD = 0.75  # of a word's area inside a candidate
CUT = 0.3  # a candidate that has between this share of a word and HELD cuts the word
GOOD_FIT = 0.62  # intersection over union of a candidate and the words that it holds
MOSTLY_TEXT = 0.5  # of a candidate's area inside words
FULL_HEIGHT = 0.6, 1.6  # a piece of a line, in heights of its words
LETTER_HEIGHT = 0.4  # of its word's; less is a dot or a speck
SLACK = 1  # pixels by which a word's box and its ink may differ


def held_words(boxes: Array, words: Array) -> Array:
    """For each box, a row that marks the words that it holds, if it is one line that fits them closely."""
    held = shared_area((boxes + np.array([-1, -1, 1, 1]) * SLACK)[:, None], words) >= HELD * areas(words)
    stacked = (shared_width(words[:, None], words) > np.minimum.outer(widths(words), widths(words)) / 2) & (
        shared_height(words[:, None], words) < np.minimum.outer(heights(words), heights(words)) / 2
    )
    for index in np.flatnonzero(held.any(axis=1)):
        own = np.flatnonzero(held[index])
        around = np.r_[words[own, :2].min(axis=0), words[own, 2:].max(axis=0)]
        if stacked[np.ix_(own, own)].any() or overlap(boxes[index], around) < GOOD_FIT:
            held[index] = False
    return held


def label_lines(boxes: Array, words: Array, ignored: Array) -> Array:
    """TEXT for whole words on one line, UNSURE for other full-height pieces of a line, else NOT_TEXT."""
    shared = shared_area(boxes[:, None], words)
    held = held_words(boxes, words)
    cuts = ((shared > CUT * areas(words)) & ~held).any(axis=1)
    inked = shared.sum(axis=1)
    height = heights(boxes) * inked / np.maximum(shared @ heights(words), 1e-9)
    piece = (inked > MOSTLY_TEXT * areas(boxes)) & (height > FULL_HEIGHT[0]) & (height < FULL_HEIGHT[1])
    unsure = piece | held.any(axis=1) | _on(boxes, ignored)
    return np.where(held.any(axis=1) & ~cuts, TEXT, np.where(unsure, UNSURE, NOT_TEXT))


def label_components(boxes: Array, sizes: Array, cluster: Array, words: Array, ignored: Array) -> Array:
    """TEXT for the letter-high components inside a word, in the cluster that has most of their pixels there.

    The other clusters inside a word hold its letters' counters, outlines and blurred edges.
    """
    labels = np.where(_on(boxes, ignored), UNSURE, NOT_TEXT)
    for word in words:
        inside = shared_area(boxes, word + np.array([-1, -1, 1, 1]) * SLACK) >= 0.9 * areas(boxes)
        letters = inside & (heights(boxes) >= LETTER_HEIGHT * heights(word))
        if letters.any():
            labels[letters & (cluster == np.bincount(cluster[letters], sizes[letters]).argmax())] = TEXT
    return labels


def _on(boxes: Array, regions: Array) -> Array:
    return shared_area(boxes[:, None], regions).sum(axis=1) > MOSTLY_TEXT * areas(boxes)

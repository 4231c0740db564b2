"""Wolf and Jolion's DetEval, with the thresholds of ICDAR 2013."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from indexer.detect.boxes import areas, as_array, shared_area
from indexer.model import Box

MIN_RECALL = 0.8  # of a word's area, inside the detection
MIN_PRECISION = 0.4  # of a detection's area, inside the word
SPLIT_CREDIT = 0.8  # for a word found in pieces
_ROUNDING = 1e-9  # shares that add up to a threshold exactly must reach it


class Score(NamedTuple):
    """Sums that can be pooled over images, and Eqs. 23 to 25 of Tehsin et al. on them."""

    recalled: float = 0
    words: int = 0
    correct: float = 0
    detections: int = 0

    @property
    def recall(self) -> float:
        return self.recalled / self.words if self.words else 1.0

    @property
    def precision(self) -> float:
        return self.correct / self.detections if self.detections else float(not self.words)

    @property
    def harmonic_mean(self) -> float:
        total = self.recall + self.precision
        return 2 * self.recall * self.precision / total if total else 0.0


def pool(scores: Iterable[Score]) -> Score:
    return Score(*map(sum, zip(*scores, strict=True)))


def deteval(words: Sequence[Box], detections: Sequence[Box], ignored: Sequence[Box] = ()) -> Score:
    """Match one image's detections to its words: one to one, then split words, then merged words."""
    detections = [box for box in detections if all(box.covered_by(other) <= MIN_PRECISION for other in ignored)]
    truth, found = as_array(words)[:, None], as_array(detections)
    shared = shared_area(truth, found)
    recall, precision = shared / areas(truth), shared / np.maximum(areas(found), 1)
    unmatched = recall > 0  # the pairs that overlap, and of which neither box has been matched yet
    # As in ICDAR's script, a box that has been matched still counts as an overlap.
    overlaps_of_word, overlaps_of_detection = unmatched.sum(axis=1), unmatched.sum(axis=0)
    recalled = correct = 0.0

    def take(word: Any, detection: Any) -> None:
        unmatched[word, :] = unmatched[:, detection] = False

    for word, detection in np.argwhere((recall >= MIN_RECALL) & (precision >= MIN_PRECISION)):
        if overlaps_of_word[word] == overlaps_of_detection[detection] == 1:
            recalled, correct = recalled + 1, correct + 1
            take(word, detection)

    for word in range(len(words)):
        pieces = unmatched[word] & (precision[word] >= MIN_PRECISION)
        # A word that touches one detection is not split: that detection may be its line, which the next pass scores.
        if overlaps_of_word[word] > 1 and recall[word, pieces].sum() >= MIN_RECALL - _ROUNDING:
            credit = SPLIT_CREDIT if pieces.sum() > 1 else 1
            recalled, correct = recalled + credit, correct + credit * pieces.sum()
            take(word, pieces)

    for detection in range(len(detections)):
        merged = unmatched[:, detection] & (recall[:, detection] >= MIN_RECALL)
        if overlaps_of_detection[detection] > 1 and precision[merged, detection].sum() >= MIN_PRECISION - _ROUNDING:
            recalled, correct = recalled + merged.sum(), correct + 1
            take(merged, detection)

    return Score(float(recalled), len(words), float(correct), len(detections))

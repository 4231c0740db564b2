"""Cross-validation by picture, and the choice of a threshold from it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from indexer.detect.boxes import Array, as_array, rescaled
from indexer.detect.components import within_limit
from indexer.detect.lines import finish
from indexer.evaluate.dataset import Sample
from indexer.evaluate.deteval import Score, deteval, pool
from indexer.model import Box
from indexer.pictures.files import load_picture
from indexer.pictures.pixels import Image

FOLDS = 5
Progress = Callable[[Sequence[Sample], str], Iterable[Sample]]  # wraps one pass over the pictures


@dataclass(frozen=True, slots=True)
class Truth:
    """A sample's boxes on its picture as the detectors see it, which may be reduced."""

    shape: tuple[int, ...]
    words: Array
    ignored: Array

    def score(self, lines: Array) -> Score:
        words, ignored = ([Box(*box) for box in boxes.tolist()] for boxes in (self.words, self.ignored))
        return deteval(words, finish(lines, self.shape), ignored)


@dataclass(frozen=True, slots=True)
class Examples:
    """One picture's candidates."""

    truth: Truth
    boxes: Array
    features: Array
    labels: Array


class Scorer(Protocol):
    def score(self, features: Array) -> Array: ...


def pictures(samples: Iterable[Sample]) -> Iterator[tuple[Image, Truth]]:
    for sample in samples:
        picture = load_picture(sample.picture)
        small = within_limit(picture)
        words, ignored = (rescaled(as_array(boxes), picture, small) for boxes in (sample.words, sample.ignored))
        yield small, Truth(small.shape, words, ignored)


def stack(examples: Sequence[Examples]) -> tuple[Array, Array]:
    return np.vstack([own.features for own in examples]), np.concatenate([own.labels for own in examples])


def unseen_scores(examples: Sequence[Examples], fit: Callable[[Array, Array], Scorer], seed: int) -> list[Array]:
    """Each picture's scores from a classifier fitted without it. Folds are of pictures: their letters are alike."""
    folds = np.random.default_rng(seed).permutation(len(examples)) % FOLDS
    scorers = [fit(*stack([e for e, f in zip(examples, folds, strict=True) if f != fold])) for fold in range(FOLDS)]
    return [scorers[fold].score(own.features) for own, fold in zip(examples, folds, strict=True)]


def best_threshold(
    examples: Sequence[Examples],
    scores: Sequence[Array],
    lines: Callable[[Array, Array, float], Array],
    thresholds: Iterable[float],
) -> tuple[float, Score]:
    """The threshold with the best harmonic mean, where `lines` turns scored boxes into results."""
    pairs = list(zip(examples, scores, strict=True))
    results = {float(t): pool(own.truth.score(lines(own.boxes, s, t)) for own, s in pairs) for t in thresholds}
    return max(results.items(), key=lambda item: item[1].harmonic_mean)

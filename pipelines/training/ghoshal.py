"""Fits Ghoshal's detector: the size limits, the distributions, and the threshold for a line."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from indexer.detect.boxes import Array, heights
from indexer.detect.ghoshal.candidates import Shapes, candidate_lines, find_shapes
from indexer.detect.ghoshal.detector import SCORE_UNIT, line_scores
from indexer.detect.ghoshal.features import NAMES
from indexer.detect.ghoshal.model import AGREEMENT, MEMBERS, Model, Segmenting, View
from indexer.detect.lines import choose_lines
from indexer.errors import InputError
from indexer.evaluate.dataset import Sample
from indexer.evaluate.deteval import Score
from pipelines.training.distributions import fit_classes
from pipelines.training.labels import NOT_TEXT, TEXT, UNSURE, label_components, label_lines
from pipelines.training.validation import Examples, Progress, Truth, best_threshold, pictures, stack, unseen_scores

PUBLISHED_VIEWS = (View(clusters=3, texture_weight=0.4),)
# These views were chosen one at a time, each for finding the most new words for the time that it costs.
IMPROVED_VIEWS = (
    View(clusters=2, texture_weight=0.4),
    View(clusters=4, texture_weight=0.1),
    View(clusters=6, texture_weight=0.4),
    View(scale=0.5, clusters=3, texture_weight=0.25),
    View(clusters=3, texture_weight=1),
)
SIZE_LOSS = 0.02  # the share of letters that each lower size limit may drop
HEADROOM = 4  # the upper size limit is this many times a large letter's area; huge letters are rare but matter
COMPONENT_LOSS = 0.02  # the share of letters that may be dropped as components, if lines are classified afterwards
THRESHOLDS = np.arange(0, 22) / SCORE_UNIT


@dataclass(frozen=True, slots=True)
class Trained:
    model: Model
    accuracy: tuple[float, float]  # on text and on other components, in five-fold cross-validation
    lines: Score


def train(samples: Sequence[Sample], correlated: bool, improved: bool, seed: int, progress: Progress) -> Trained:
    segmenting = _fit_limits(progress(samples, "Measuring letters"), IMPROVED_VIEWS if improved else PUBLISHED_VIEWS)
    shapes, examples = labelled_components(progress(samples, "Finding components"), segmenting)
    fit_components = partial(fit_classes, seed=seed, correlated=correlated, whole=[NAMES.index("TH")])
    scores = unseen_scores(examples, fit_components, seed)
    features, labels = stack(examples)
    least = float(np.quantile(np.concatenate(scores)[labels == TEXT], COMPONENT_LOSS)) if improved else 0

    lines = []
    for (picture, truth), own, score in zip(pictures(progress(samples, "Making lines")), shapes, scores, strict=True):
        boxes, rows = candidate_lines(picture, own, score, least)
        lines.append(Examples(truth, boxes, rows, label_lines(boxes, truth.words, truth.ignored)))
    fit_lines = partial(fit_classes, seed=seed, correlated=True, whole=[MEMBERS, AGREEMENT])
    if improved:
        verdicts = [score / SCORE_UNIT for score in unseen_scores(lines, fit_lines, seed)]
    else:
        verdicts = [line_scores(own.features, None) for own in lines]
    threshold, result = best_threshold(lines, verdicts, choose_lines, THRESHOLDS)
    model = Model(
        segmenting=segmenting,
        components=fit_components(features, labels),
        lines=fit_lines(*stack(lines)) if improved else None,
        min_component_score=least,
        min_score=threshold,
    )
    return Trained(model, accuracy(np.concatenate(scores), labels), result)


def accuracy(scores: Array, labels: Array) -> tuple[float, float]:
    """The shares of text components and of other components that are classified correctly."""
    return float(np.mean(scores[labels == TEXT] > 0)), float(np.mean(scores[labels == NOT_TEXT] <= 0))


def labelled_components(samples: Iterable[Sample], segmenting: Segmenting) -> tuple[list[Shapes], list[Examples]]:
    found = [(find_shapes(picture, segmenting), truth) for picture, truth in pictures(samples)]
    examples = [Examples(truth, own.boxes, own.features, _labels(own, truth, segmenting)) for own, truth in found]
    return [own for own, _ in found], examples


def _labels(shapes: Shapes, truth: Truth, segmenting: Segmenting) -> Array:
    labels = np.full(len(shapes.boxes), UNSURE)
    view = np.searchsorted(np.cumsum([view.clusters for view in segmenting.views]), shapes.layer, "right")
    for index in np.unique(view):
        own = view == index
        labels[own] = label_components(
            shapes.boxes[own], shapes.sizes[own], shapes.layer[own], truth.words, truth.ignored
        )
    return labels


def _fit_limits(samples: Iterable[Sample], views: tuple[View, ...]) -> Segmenting:
    """Limits that keep nearly every letter."""
    shapes, examples = labelled_components(samples, Segmenting(views=PUBLISHED_VIEWS))
    text = stack(examples)[1] == TEXT
    if not text.any():
        raise InputError("no letters were found inside the truth boxes: check that they belong to these pictures")
    sizes = np.concatenate([own.sizes for own in shapes])[text]
    tall = np.concatenate([heights(own.boxes) for own in shapes])[text]
    return Segmenting(
        views=views,
        min_area=np.quantile(sizes, SIZE_LOSS),
        max_area=HEADROOM * np.quantile(sizes, 0.995),
        min_height=np.quantile(tall, SIZE_LOSS),
    )

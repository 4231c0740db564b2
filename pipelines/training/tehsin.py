"""Fits Tehsin's detector: the choice of K, the component filter, the SVMs and their threshold."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression

from indexer.detect.boxes import Array
from indexer.detect.tehsin.candidates import Candidates, lightness
from indexer.detect.tehsin.detector import blend, text_lines
from indexer.detect.tehsin.model import Model, Recipe, View
from indexer.detect.tehsin.splitting import texture
from indexer.errors import InputError
from indexer.evaluate.dataset import Sample
from indexer.evaluate.deteval import Score
from pipelines.training.labels import TEXT, held_words, label_components, label_lines
from pipelines.training.svm import KERNELS, Classifier
from pipelines.training.validation import Examples, Progress, best_threshold, pictures, stack, unseen_scores

# These views were chosen one at a time, each for finding the most new words for the time that it costs.
IMPROVED_VIEWS = (
    View(scale=0.5, clusters=3),
    View(window=0, clusters=3),
    View(window=0, clusters=5),
    View(clusters=2),
    View(scale=1.5, clusters=3),
)
FILTER_LOSS = 0.01  # the share of letters that each threshold of the component filter may drop
SCREEN_LOSS = 0.025  # the share of true text candidates that the first SVM may drop
THRESHOLDS = np.arange(-10, 11) / 10


def train(
    samples: Sequence[Sample], improved: bool, seed: int, progress: Progress, all_kernels: bool
) -> tuple[Model, dict[str, Score]]:
    """The model, and the cross-validated score of each kernel tried."""
    recipe = _fit_splitting(samples, progress)
    if improved:
        recipe = recipe.model_copy(update={"views": IMPROVED_VIEWS, "clusters_apart": True})
    examples = []
    for picture, truth in pictures(progress(samples, "Finding candidates")):
        found = Candidates(picture, recipe)
        features = found.layout_features() if improved else found.paper_features(np.arange(len(found.boxes)))
        examples.append(Examples(truth, found.boxes, features, label_lines(found.boxes, truth.words, truth.ignored)))

    screen = None
    if improved:
        screen = Classifier(*stack(examples), seed).export()
        recipe, examples, first_scores = _screen(samples, recipe, examples, seed, progress)

    results = {}
    for kernel in KERNELS if all_kernels else ["RBF"]:
        scores = unseen_scores(examples, partial(Classifier, seed=seed, kernel=kernel), seed)
        scores = list(map(blend, first_scores, scores)) if improved else scores
        results[kernel] = best_threshold(examples, scores, partial(text_lines, joined=improved), THRESHOLDS)
    recipe = recipe.model_copy(update={"min_score": results["RBF"][0]})
    model = Model(recipe, Classifier(*stack(examples), seed).export(), screen)
    return model, {kernel: score for kernel, (_, score) in results.items()}


def _fit_splitting(samples: Sequence[Sample], progress: Progress) -> Recipe:
    """Split each picture with both values of K, to see which finds more words and what letters are like."""
    textures, gains, variations, sizes = [], [], [], []
    for picture, truth in pictures(progress(samples, "Splitting")):
        held = []
        for count in 2, 3:
            found = Candidates(picture, Recipe(views=(View(clusters=count),)))
            held.append(held_words(found.boxes, truth.words).any(axis=0).sum())
            split = found.splits[0]
            parts, kept = split.components, split.kept
            labels = label_components(
                parts.boxes[kept], parts.areas[kept], parts.cluster[kept], truth.words, truth.ignored
            )
            variations.extend(split.variation[labels == TEXT])
            sizes.extend(parts.areas[kept][labels == TEXT])
        textures.append(texture(lightness(picture)))
        gains.append(held[1] - held[0])
    if not sizes:
        raise InputError("no letters were found inside the truth boxes: check that they belong to these pictures")
    weights, threshold = fit_cluster_choice(np.array(textures), np.array(gains))
    return Recipe(
        k_weights=weights,
        k_threshold=threshold,
        max_stroke_variation=np.quantile(variations, 1 - FILTER_LOSS),
        min_area=np.quantile(sizes, FILTER_LOSS),
    )


def fit_cluster_choice(textures: Array, gains: Array) -> tuple[tuple[float, float, float], float]:
    """Weights and a threshold for Eqs. 1-3, from the words that K = 3 gained over K = 2 in each picture."""
    if not ((gains > 0).any() and (gains < 0).any()):
        return (0, 0, 0), float(-np.sign(gains.sum()))
    mean, deviation = textures.mean(axis=0), textures.std(axis=0) + 1e-6
    fitted = LogisticRegression().fit((textures - mean) / deviation, gains > 0, sample_weight=np.abs(gains))
    weights = fitted.coef_[0] / deviation
    return tuple(weights.tolist()), float(weights @ mean - fitted.intercept_[0])


def _screen(
    samples: Sequence[Sample], recipe: Recipe, examples: list[Examples], seed: int, progress: Progress
) -> tuple[Recipe, list[Examples], list[Array]]:
    """The candidates that pass the first SVM, with all their features and their first scores."""
    scores = unseen_scores(examples, partial(Classifier, seed=seed), seed)
    least = min(float(np.quantile(np.concatenate(scores)[stack(examples)[1] == TEXT], SCREEN_LOSS)), -1)
    passed = []
    for (picture, _), own, score in zip(pictures(progress(samples, "Describing them")), examples, scores, strict=True):
        chosen = np.flatnonzero(score > least)
        # Computed again, since they are too large to keep.
        features = Candidates(picture, recipe).all_features(chosen, own.features)
        passed.append(Examples(own.truth, own.boxes[chosen], features, own.labels[chosen]))
    return recipe.model_copy(update={"min_screen_score": least}), passed, [score[score > least] for score in scores]

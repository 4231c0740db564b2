"""Support vector machines with the paper's four kernels, and its bootstrap learning."""

from typing import Any

import numpy as np
from sklearn.svm import SVC

from indexer.detect.boxes import Array
from indexer.detect.tehsin.svm import Svm
from indexer.errors import InputError
from pipelines.training.labels import NOT_TEXT, TEXT, UNSURE

# Eqs. 18-21, on features that are scaled to a total variance of one.
KERNELS: dict[str, dict[str, Any]] = {
    "RBF": {"kernel": "rbf", "gamma": 1},
    "polynomial": {"kernel": "poly", "gamma": 1, "coef0": 1, "degree": 3},
    "MLP": {"kernel": "sigmoid", "gamma": 0.5, "coef0": -1},
    "linear": {"kernel": "linear"},
}
PENALTY = 3  # C
FIRST_SAMPLES = 2500  # of each class
ROUNDS = 2
ERRORS_A_ROUND = 1500  # bounds the number of support vectors, and so the time to detect


class Classifier:
    """An SVM that is fitted to a sample, then again with its mistakes on the remaining examples added."""

    def __init__(self, features: Array, labels: Array, seed: int, kernel: str = "RBF") -> None:
        if not ((labels == TEXT).any() and (labels == NOT_TEXT).any()):
            raise InputError("too few examples of text and of other things: train on more pictures")
        random = np.random.default_rng(seed)
        self._kernel = kernel
        self.used = np.zeros(len(labels), bool)
        for label in TEXT, NOT_TEXT:
            self.used[random.permutation(np.flatnonzero(labels == label))[:FIRST_SAMPLES]] = True
        self._centre = features[self.used].mean(axis=0)
        self._scale = 1 / (np.maximum(features[self.used].std(axis=0), 1e-3) * features.shape[1] ** 0.5)
        self._fit(features, labels)
        for _ in range(ROUNDS):
            unseen = np.flatnonzero(~self.used & (labels != UNSURE))
            errors = unseen[(self.score(features[unseen]) > 0) != (labels[unseen] == TEXT)]
            if not len(errors):
                break
            self.used[random.permutation(errors)[:ERRORS_A_ROUND]] = True
            self._fit(features, labels)

    def _fit(self, features: Array, labels: Array) -> None:
        points = (features[self.used] - self._centre) * self._scale
        self._machine = SVC(C=PENALTY, **KERNELS[self._kernel]).fit(points, labels[self.used])

    def score(self, features: Array) -> Array:
        if self._kernel == "RBF" or not len(features):
            return self.export().score(features)  # many times faster than the library's own
        return self._machine.decision_function((features - self._centre) * self._scale)

    def export(self) -> Svm:
        vectors, weights = self._machine.support_vectors_.astype(np.float32), self._machine.dual_coef_[0]
        return Svm(self._centre, self._scale, vectors, weights.astype(np.float32), self._machine.intercept_)

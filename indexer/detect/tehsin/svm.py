"""Section 3.3: a trained support vector machine, evaluated with NumPy."""

from dataclasses import dataclass

import numpy as np

from indexer.detect.boxes import Array

BATCH = 256  # rows at a time, so that the kernel matrix stays in the processor's cache


@dataclass(frozen=True, slots=True)
class Svm:
    centre: Array  # features are standardised, then scaled so that the kernel's 2 sigma^2 is 1
    scale: Array
    vectors: Array
    weights: Array
    bias: Array

    def score(self, features: Array) -> Array:
        """The decision value of each row, with the kernel of Eq. 18: positive for text."""
        points = ((features - self.centre) * self.scale).astype(np.float32)
        lengths = np.square(self.vectors).sum(axis=1)
        scores = np.zeros(len(points))
        for start in range(0, len(points), BATCH):
            batch = points[start : start + BATCH]
            exponent = 2 * batch @ self.vectors.T
            exponent -= lengths
            exponent -= np.square(batch).sum(axis=1, keepdims=True)
            np.maximum(exponent, -30, out=exponent)  # denormal numbers are slow
            scores[start : start + BATCH] = np.exp(exponent, out=exponent) @ self.weights
        return scores + self.bias

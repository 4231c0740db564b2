"""Section 2: five features for each pixel, and fuzzy c-means on them."""

import cv2
import numpy as np

from indexer.detect.boxes import Array
from indexer.detect.components import SEED, sample_pixels, spread_seeds, squared_distances
from indexer.pictures.pixels import Image

VARIANCE_WINDOW = 7, 7
EDGE_WINDOW = 13, 13
MAX_ITERATIONS = 30
SETTLED = 0.002  # clustering stops when no centre moves further than this share of a feature's range


def local_variance(grey: Image) -> Array:
    """Eq. 1: the sum of squared differences from the mean, in a 7x7 window."""
    mean = cv2.boxFilter(grey, cv2.CV_32F, VARIANCE_WINDOW)
    return np.maximum(cv2.sqrBoxFilter(grey, cv2.CV_32F, VARIANCE_WINDOW) - mean * mean, 0) * 49


def edge_density(grey: Image) -> Array:
    """Eq. 2: the sum of Sobel magnitudes in a 13x13 window."""
    magnitude = cv2.magnitude(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1))
    return cv2.boxFilter(magnitude, -1, EDGE_WINDOW, normalize=False)


def pixel_features(picture: Image, texture_weight: float) -> Array:
    """(r, g, b, s, t): colour from 0 to 1, and the two statistics from 0 to `texture_weight`."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    colours = [channel * np.float32(1 / 255) for channel in reversed(cv2.split(picture))]
    textures = [plane * (texture_weight / max(plane.max(), 1)) for plane in (local_variance(grey), edge_density(grey))]
    return cv2.merge(colours + textures)


def memberships(centres: Array, points: Array) -> Array:
    """With the usual fuzzifier of 2, a point belongs to each centre by the inverse of its squared distance."""
    closeness = 1 / (squared_distances(centres, points) + 1e-9)
    return closeness / closeness.sum(axis=0)


def fuzzy_c_means(features: Array, count: int) -> Array:
    """Up to `count` centres. A pixel's greatest membership is that of its nearest centre."""
    random = np.random.default_rng(SEED)
    points = sample_pixels(features, random)
    centres = spread_seeds(points, count, random)
    for _ in range(MAX_ITERATIONS):
        weights = np.square(memberships(centres, points))
        before, centres = centres, weights @ points.T / weights.sum(axis=1, keepdims=True)
        if np.abs(centres - before).max() < SETTLED:
            break
    return centres

"""Section 3.1.1: contrast stretching, the choice of K, k-means and stroke widths."""

import cv2
import numpy as np

from indexer.detect.boxes import Array, deviation_by, mean_by
from indexer.detect.components import (
    SEED,
    Components,
    interior,
    pixels_of,
    sample_pixels,
    spread_seeds,
    squared_distances,
)
from indexer.pictures.pixels import Image

GREY_LEVELS = 8  # of the co-occurrence matrix; MATLAB's default, since the paper names none
MAX_ITERATIONS = 20
SETTLED = 0.5  # k-means stops when no centre moves further than this, in L*a*b* units


def texture(lightness: Image) -> tuple[float, float, float]:
    """Eqs. 1-3: the greatest energy, entropy and contrast of the co-occurrence matrices at distance 1.

    The matrices at 180 and 270 degrees are the transposes of those at 0 and 90, and give the same three numbers.
    """
    levels = lightness // (256 // GREY_LEVELS)
    step = np.subtract.outer(np.arange(GREY_LEVELS), np.arange(GREY_LEVELS)).ravel()
    found = []
    for first, second in (levels[:, :-1], levels[:, 1:]), (levels[:-1], levels[1:]):
        share = np.bincount((first * GREY_LEVELS + second).ravel(), minlength=len(step)) / max(first.size, 1)
        seen = share[share > 0]
        found.append((share @ share, -seen @ np.log(seen), share @ step**2))
    return tuple(np.max(found, axis=0).tolist())


def cluster_count(lightness: Image, weights: tuple[float, float, float], threshold: float) -> int:
    """K: 3 when the weighted sum of the three texture features passes the threshold, else 2."""
    return 3 if np.dot(weights, texture(lightness)) > threshold else 2


def stretch_contrast(picture: Image, window: int, min_deviation: float) -> Image:
    """Eqs. 4-5, on each channel: h = 255 (w(g) - w(min)) / (w(max) - w(min)), w(g) = 1 / (1 + exp((m - g) / s)).

    m and s are the mean and standard deviation in the window. Since w(g) = (1 + tanh((g - m) / 2s)) / 2, tanh
    alone gives the same ratio, and cannot overflow.
    """
    channels = []
    for channel in cv2.split(picture):
        darkest, lightest, _, _ = cv2.minMaxLoc(channel)
        if darkest < lightest:
            mean = cv2.boxFilter(channel, cv2.CV_32F, (window, window))
            variance = cv2.sqrBoxFilter(channel, cv2.CV_32F, (window, window)) - mean * mean
            slope = 0.5 / np.sqrt(np.maximum(variance, min_deviation**2))
            low, own, high = (np.tanh((grey - mean) * slope) for grey in (darkest, channel, lightest))
            channel = cv2.divide(own - low, high - low, scale=255, dtype=cv2.CV_8U)
        channels.append(channel)
    return cv2.merge(channels)


def to_lab(picture: Image) -> Array:
    """L*a*b* in its own units: L from 0 to 100."""
    lab = cv2.cvtColor(picture, cv2.COLOR_BGR2Lab).astype(np.float32)
    return cv2.transform(lab, np.array([[100 / 255, 0, 0, 0], [0, 1, 0, -128], [0, 0, 1, -128]]))


def k_means(colours: Array, count: int) -> Array:
    """Up to `count` centres of a picture's colours, by Lloyd's iteration from k-means++ seeds."""
    random = np.random.default_rng(SEED)
    points = sample_pixels(colours, random)
    centres = spread_seeds(points, count, random)
    for _ in range(MAX_ITERATIONS):
        distances = squared_distances(centres, points)
        members = (distances == distances.min(axis=0)).astype(np.float32)
        sizes = members.sum(axis=1, keepdims=True)
        before, centres = centres, np.where(sizes > 0, members @ points.T / np.maximum(sizes, 1), centres)
        if np.abs(centres - before).max() < SETTLED:
            break
    return centres


def measure_strokes(components: Components, chosen: Array, lab: Array) -> tuple[Array, Array, Array]:
    """Each chosen component's mean stroke width, the widths' standard deviation over that mean, and its colour.

    All are taken on the ridge of the distance transform: the middle of the strokes, where colour is purest.
    """
    depth = cv2.distanceTransform(interior(components.clusters).view(np.uint8), cv2.DIST_L1, 3, dstType=cv2.CV_8U)
    positions, owner = pixels_of(components, chosen, depth == cv2.dilate(depth, np.ones((3, 3), np.uint8)))
    width = 2.0 * depth.take(positions) + 1
    mean = np.maximum(mean_by(owner, width, len(chosen)), 1)
    rows, columns = np.divmod(positions, depth.shape[1])
    colours = lab[rows * lab.shape[0] // depth.shape[0], columns * lab.shape[1] // depth.shape[1]]
    colour = np.column_stack([mean_by(owner, channel, len(chosen)) for channel in colours.T])
    return mean, deviation_by(owner, width, len(chosen)) / mean, colour

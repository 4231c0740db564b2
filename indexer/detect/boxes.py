"""Geometry on many boxes at once: arrays with a row of left, top, right, bottom for each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.model import Box

Array = NDArray[Any]


def as_array(boxes: Sequence[Box]) -> Array:
    return np.array(boxes, float).reshape(-1, 4)


def widths(boxes: Array) -> Array:
    return boxes[..., 2] - boxes[..., 0]


def heights(boxes: Array) -> Array:
    return boxes[..., 3] - boxes[..., 1]


def areas(boxes: Array) -> Array:
    return widths(boxes) * heights(boxes)


def shared_width(first: Array, second: Array) -> Array:
    """Columns that both boxes span; negative, it is the gap between them."""
    return np.minimum(first[..., 2], second[..., 2]) - np.maximum(first[..., 0], second[..., 0])


def shared_height(first: Array, second: Array) -> Array:
    return np.minimum(first[..., 3], second[..., 3]) - np.maximum(first[..., 1], second[..., 1])


def shared_area(first: Array, second: Array) -> Array:
    return np.maximum(shared_width(first, second), 0) * np.maximum(shared_height(first, second), 0)


def overlap(first: Array, second: Array) -> Array:
    """Intersection over union."""
    shared = shared_area(first, second)
    return shared / (areas(first) + areas(second) - shared)


def misalignment(first: Array, second: Array) -> tuple[Array, Array, Array]:
    """Two boxes' difference of height, vertical offset of centres and horizontal gap, over the taller height."""
    taller = np.maximum(heights(first), heights(second))
    offset = np.abs(first[:, 1] + first[:, 3] - second[:, 1] - second[:, 3]) / 2
    return np.abs(heights(first) - heights(second)) / taller, offset / taller, -shared_width(first, second) / taller


def rescaled(boxes: Array, source: Array, target: Array) -> Array:
    """Boxes on one picture, moved onto the same picture at another size."""
    return boxes * (target.shape[1::-1] * 2) / (source.shape[1::-1] * 2)


def enclose(boxes: Array, group: Array) -> Array:
    """The box around each group, for groups numbered from 0 without gaps."""
    order = np.argsort(group, kind="stable")
    starts = np.flatnonzero(np.diff(group[order], prepend=-1))
    return np.hstack([np.minimum.reduceat(boxes[order, :2], starts), np.maximum.reduceat(boxes[order, 2:], starts)])


def ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every number of every range, after the index of the range that it is in."""
    counts = stops - starts
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + np.repeat(stops - np.cumsum(counts), counts)


def side_by_side(boxes: Array, reach: Array | float, layer: Array | int = 0) -> tuple[Array, Array]:
    """Each pair of boxes of one layer that share a row, with the second starting within `reach` after the first.

    Boxes are filed under the bands of rows that they cross, so the cost follows the pairs found and not all pairs.
    """
    if not len(boxes):
        return np.zeros(0, int), np.zeros(0, int)
    band_height = 2 * max(float(np.median(heights(boxes))), 1)
    first_band, last_band = (boxes[:, 1::2] // band_height).astype(int).T
    box, band = ranges(first_band, last_band + 1)
    limit = boxes[:, 2] + reach
    row = (np.broadcast_to(layer, len(boxes))[box] * (band.max() + 1) + band) * (float(limit.max()) + 1)
    order = np.argsort(row + boxes[box, 0], kind="stable")
    box, band, row = box[order], band[order], row[order]
    one, other = ranges(np.arange(1, len(box) + 1), np.searchsorted(row + boxes[box, 0], row + limit[box], "right"))
    band, one, other = band[one], box[one], box[other]
    once = band == np.maximum(first_band[one], first_band[other])
    one, other = one[once], other[once]
    level = (boxes[one, 1] < boxes[other, 3]) & (boxes[other, 1] < boxes[one, 3])
    return one[level], other[level]


def connect(count: int, one: Array, other: Array) -> Array:
    """The connected groups of a graph, numbered from 0, for each of its `count` vertices."""
    root = np.arange(count)
    while (apart := root[one] != root[other]).any():
        one, other = one[apart], other[apart]
        root[np.maximum(root[one], root[other])] = np.minimum(root[one], root[other])
        while (root != root[root]).any():
            root = root[root]
    return np.unique(root, return_inverse=True)[1]


def mean_by(group: Array, values: Array, count: int = 0) -> Array:
    return np.bincount(group, values, count) / np.maximum(np.bincount(group, minlength=count), 1)


def deviation_by(group: Array, values: Array, count: int = 0) -> Array:
    return np.sqrt(np.maximum(mean_by(group, np.square(values), count) - mean_by(group, values, count) ** 2, 0))

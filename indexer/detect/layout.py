"""Features of candidate lines that cost almost nothing: how their components lie, and the edges around them."""

import cv2
import numpy as np

from indexer.detect.boxes import Array, areas, deviation_by, heights, mean_by, overlap, side_by_side, widths
from indexer.pictures.pixels import Image

QUIET = 4.0  # Sobel response of a flat area; keeps ratios of nothing to nothing near one
SAME_LINE = 0.7  # intersection over union of two candidates for one line
ARRANGEMENT_FEATURES, SURROUNDINGS_FEATURES = 11, 9


def arrangement(boxes: Array, sizes: Array, strokes: Array, group: Array, lines: Array) -> Array:
    """For each line, from its components' boxes, pixel counts and stroke widths."""
    height = heights(lines)
    stroke = mean_by(group, strokes)
    return np.column_stack(
        [
            np.log(widths(lines) / height),
            np.bincount(group, sizes) / areas(lines),
            np.log(np.bincount(group, widths(boxes)) / widths(lines)),
            1 - mean_by(group, heights(boxes)) / height,
            deviation_by(group, heights(boxes)) / height,
            deviation_by(group, boxes[:, 1]) / height,
            deviation_by(group, boxes[:, 3]) / height,
            mean_by(group, sizes / areas(boxes)),
            mean_by(group, np.log(widths(boxes) / heights(boxes))),
            np.log(stroke / height),
            deviation_by(group, strokes) / stroke,
        ]
    )


def surroundings(picture: Image, lines: Array) -> Array:
    """For each line, the strength of the edges inside it, and beside that the strength on each side."""
    left, top, right, bottom = lines.T
    height = heights(lines)
    band = np.maximum(height / 4, 2)
    across, down = _edge_sums(picture, 1, 0), _edge_sums(picture, 0, 1)
    inside = _strength(across, left, top, right, bottom)
    sides = [
        _strength(down, left, top, right, bottom),
        _strength(across, left, top - 1 - band, right, top - 1),
        _strength(across, left, bottom + 1, right, bottom + 1 + band),
        _strength(across, left - 1 - height, top, left - 1, bottom),
        _strength(across, right + 1, top, right + 1 + height, bottom),
        _strength(across, left, top + height / 3, right, bottom - height / 3),
        _strength(down, left, top + height / 3, right, bottom - height / 3),
    ]
    return np.column_stack([np.log(height), inside, *(side - inside for side in sides)])


def agreement(lines: Array) -> Array:
    """How many candidates have about each one's box: text comes out the same however the picture is split."""
    one, other = side_by_side(lines, 0)
    same = overlap(lines[one], lines[other]) > SAME_LINE
    return 1 + np.bincount(np.r_[one[same], other[same]], minlength=len(lines))


def _edge_sums(picture: Image, dx: int, dy: int) -> Array:
    blue, green, red = cv2.split(cv2.convertScaleAbs(cv2.Sobel(picture, cv2.CV_16S, dx, dy), alpha=0.25))
    return cv2.integral(cv2.max(cv2.max(blue, green), red), sdepth=cv2.CV_64F)


def _strength(sums: Array, *edges: Array) -> Array:
    """The logarithm of the mean in each box; what lies outside the picture counts as flat."""
    left, right = np.clip(np.rint(edges[::2]), 0, sums.shape[1] - 1).astype(int)
    top, bottom = np.clip(np.rint(edges[1::2]), 0, sums.shape[0] - 1).astype(int)
    total = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    return np.log(total / np.maximum((right - left) * (bottom - top), 1) + QUIET)

"""Section 3.2: the four Radon features and the two spread features of a candidate's mask."""

import math

import cv2
import numpy as np

from indexer.detect.boxes import Array

CHARACTER_ASPECT = 5 / 3  # height over width of a standard character
CENTRAL_ROWS = 0.6  # the rest holds ascenders and descenders
MAX_STROKES_IN_COLUMN = 4  # as in a two-storey "g"
TURN_DEGREES = 2, 45  # a smaller turn only blurs; a "line" that needs a larger one is a few tall letters
FEATURES = 6


def align(mask: Array) -> Array:
    """A mask of zeros and ones, turned so that its major axis is level, and cropped."""
    moments = cv2.moments(mask)
    angle = math.degrees(math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2)
    if not TURN_DEGREES[0] < abs(angle) < TURN_DEGREES[1]:
        return mask
    height, width = mask.shape
    cos, sin = math.cos(math.radians(angle)), abs(math.sin(math.radians(angle)))
    size = int(width * cos + height * sin) + 2, int(width * sin + height * cos) + 2
    turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), angle, 1)
    turn[:, 2] += (size[0] - width) / 2, (size[1] - height) / 2
    turned = cv2.warpAffine(mask, turn, size, flags=cv2.INTER_NEAREST)
    left, top, width, height = cv2.boundingRect(turned)
    return turned[top : top + height, left : left + width] if width else mask


def radon(mask: Array) -> tuple[Array, Array]:
    """Eq. 6 at 0 (column sums) and at pi/2 (row sums, the central 60%)."""
    skipped = int(len(mask) * (1 - CENTRAL_ROWS) / 2 + 0.5)
    return _sums(mask, 0), _sums(mask[skipped : len(mask) - skipped], 1)


def rate_of_change(signal: Array) -> float:
    """Eq. 7, with h = 1."""
    return cv2.norm(signal[1:], signal[:-1], cv2.NORM_L1) if len(signal) > 1 else 0.0


def zero_crossing_rate(signal: Array, characters: float) -> float:
    """Eq. 8, about the signal's mean."""
    return rate_of_change(np.sign(signal - signal.sum() / len(signal))) / characters


def character_count(height: int, width: int) -> float:
    """Eq. 9: how many standard characters fit."""
    return max(CHARACTER_ASPECT * width / height, 1)


def transitions(mask: Array) -> Array:
    """Eqs. 10-11: steps from foreground to background down each column. Transposed, Eqs. 14-15."""
    return _sums(cv2.subtract(mask[:-1], mask[1:]), 0) + mask[-1] if len(mask) > 1 else mask[0]


def vertical_spread(mask: Array) -> float:
    """Eq. 12: of the columns that are not empty, the share with one to four transitions."""
    counts = transitions(mask)
    return 1 - int(np.count_nonzero(counts > MAX_STROKES_IN_COLUMN)) / int(np.count_nonzero(counts))


def horizontal_spread(mask: Array, characters: float) -> float:
    """Eq. 13: of the rows that are not empty, the share with a transition for each character."""
    counts = transitions(cv2.transpose(mask))
    return int(np.count_nonzero(counts >= characters)) / int(np.count_nonzero(counts))


def feature_vector(mask: Array) -> tuple[float, ...]:
    """Eq. 17. The rates of change are divided by the mask's size, so that they do not depend on it."""
    height, width = mask.shape
    characters = character_count(height, width)
    columns, rows = radon(mask)
    return (
        rate_of_change(columns) / (height * characters),
        zero_crossing_rate(columns, characters),
        rate_of_change(rows) / width,
        zero_crossing_rate(rows, characters),
        vertical_spread(mask),
        horizontal_spread(mask, characters),
    )


def _sums(mask: Array, axis: int) -> Array:
    return cv2.reduce(mask, axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()

"""A second, coarse look at a large picture: the classical detectors know letters up to about 100 pixels high."""

from collections.abc import Callable

import numpy as np

from indexer.detect.boxes import Array, heights, rescaled
from indexer.detect.components import resampled
from indexer.pictures.pixels import Image

COARSE_SCALE = 0.25
MIN_SIDE = 400  # pixels; a strip or a small picture has no room for such letters
MIN_HEIGHT = 16  # pixels of the coarse picture; lower lines are better seen at full size


def score_with_coarse_look(picture: Image, score: Callable[[Image], tuple[Array, Array]]) -> tuple[Array, Array]:
    """The candidates and scores of the picture, and of the tall candidates of its reduction."""
    boxes, scores = score(picture)
    if min(picture.shape[:2]) < MIN_SIDE:
        return boxes, scores
    coarse = resampled(picture, COARSE_SCALE)
    more, their_scores = score(coarse)
    tall = heights(more) >= MIN_HEIGHT
    return np.vstack([boxes, rescaled(more[tall], coarse, picture)]), np.r_[scores, their_scores[tall]]

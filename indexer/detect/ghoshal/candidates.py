"""Sections 2 and 3 in order, then what the paper stops short of: components grouped into lines."""

from dataclasses import dataclass

import numpy as np

from indexer.detect.boxes import Array, connect, enclose, heights, mean_by, misalignment, rescaled, side_by_side
from indexer.detect.components import Components, find_components, nearest_centre, resampled
from indexer.detect.ghoshal.features import NAMES, component_features
from indexer.detect.ghoshal.model import Segmenting, View
from indexer.detect.ghoshal.segmentation import fuzzy_c_means, pixel_features
from indexer.detect.layout import agreement, arrangement, surroundings
from indexer.pictures.pixels import Image

# Limits for two neighbours on a line, in heights of the taller one.
MAX_HEIGHT_DIFFERENCE = 0.5
MAX_OFFSET = 0.4
MAX_GAP = 1.3


@dataclass(frozen=True, slots=True)
class Shapes:
    """The components within the size limits, of all views, in the picture's pixels."""

    boxes: Array
    sizes: Array
    strokes: Array
    layer: Array  # the same for components of one cluster of one view
    features: Array


def segment(picture: Image, view: View, limits: Segmenting) -> tuple[Components, Array]:
    """A view's components, and which of them are within the size limits."""
    features = pixel_features(resampled(picture, min(view.scale, 1)), view.texture_weight)
    found = find_components(nearest_centre(features, fuzzy_c_means(features, view.clusters), max(view.scale, 1)))
    sized = (found.areas >= limits.min_area) & (found.areas <= limits.max_area)
    return found, np.flatnonzero(sized & (heights(found.boxes) >= limits.min_height))


def find_shapes(picture: Image, segmenting: Segmenting) -> Shapes:
    columns, layers = [], 0
    for view in segmenting.views:
        found, kept = segment(picture, view, segmenting)
        features = component_features(found, kept)
        boxes = rescaled(found.boxes[kept], found.labels, picture)
        strokes = features[:, NAMES.index("TH")] / view.scale
        columns.append((boxes, found.areas[kept] / view.scale**2, strokes, found.cluster[kept] + layers, features))
        layers += view.clusters
    return Shapes(*map(np.concatenate, zip(*columns, strict=True)))


def group_into_lines(boxes: Array, layer: Array) -> Array:
    """Each component's line."""
    one, other = side_by_side(boxes, heights(boxes) * MAX_GAP / (1 - MAX_HEIGHT_DIFFERENCE), layer)
    difference, offset, gap = misalignment(boxes[one], boxes[other])
    close = (difference <= MAX_HEIGHT_DIFFERENCE) & (offset <= MAX_OFFSET) & (gap <= MAX_GAP)
    return connect(len(boxes), one[close], other[close])


def candidate_lines(picture: Image, shapes: Shapes, scores: Array, min_score: float) -> tuple[Array, Array]:
    """The lines made by the components that score enough, and their features."""
    text = scores > min_score
    boxes = shapes.boxes[text]
    group = group_into_lines(boxes, shapes.layer[text])
    lines = enclose(boxes, group)
    features = [
        mean_by(group, scores[text]),
        np.bincount(group),
        agreement(lines),
        arrangement(boxes, shapes.sizes[text], shapes.strokes[text], group, lines),
        surroundings(picture, lines),
    ]
    # Rounded so that zeros are exact: a zero has a probability of its own.
    return lines, np.column_stack(features).round(4)

"""Section 3: six features of each connected component."""

import cv2
import numpy as np

from indexer.detect.boxes import Array, areas, heights, widths
from indexer.detect.components import Components, interior, pixels_of
from indexer.pixels import Image

NAMES = "AR", "OBR", "ER", "TH", "MIH", "MXH"
MAX_THICKNESS = 127  # pixels; thicker counts as this


def component_features(components: Components, chosen: Array) -> Array:
    """A row for each chosen component, in the order of NAMES."""
    boxes, sizes = components.boxes[chosen], components.areas[chosen]
    positions, owner = pixels_of(components, chosen)
    on_boundary = ~interior(components.clusters, cv2.MORPH_CROSS).take(positions)
    smallest, largest = hole_sizes(components)
    return np.column_stack(
        [
            heights(boxes) / widths(boxes),
            sizes / np.maximum(areas(boxes) - sizes, 1),  # a solid bar has no background
            np.bincount(owner[on_boundary], minlength=len(chosen)) / np.sqrt(sizes),
            thickness(components.clusters, positions, owner, len(chosen)),
            smallest[chosen] / sizes,
            largest[chosen] / sizes,
        ]
    )


def thickness(clusters: Image, positions: Array, owner: Array, count: int) -> Array:
    """TH: the commonest, over a component's pixels, of the shorter of the two runs through the pixel."""
    shorter = np.minimum(run_lengths(clusters), cv2.transpose(run_lengths(cv2.transpose(clusters)))).take(positions)
    bins = int(shorter.max(initial=0)) + 1
    return np.bincount(owner * bins + shorter, minlength=count * bins).reshape(count, bins).argmax(axis=1)


def run_lengths(clusters: Image) -> Image:
    """For each pixel, the length of the horizontal run of its cluster that it is in."""
    starts = np.ones(clusters.shape, bool)
    starts[:, 1:] = clusters[:, 1:] != clusters[:, :-1]
    lengths = np.diff(np.flatnonzero(starts), append=clusters.size)
    return np.repeat(np.minimum(lengths, MAX_THICKNESS).astype(np.uint8), lengths).reshape(clusters.shape)


def hole_sizes(components: Components) -> tuple[Array, Array]:
    """The pixels in the smallest and in the largest hole of every component; 0 if it has none."""
    smallest, largest = np.full(len(components.areas), np.inf), np.zeros(len(components.areas))
    rows, columns = components.clusters.shape
    for cluster in np.unique(components.cluster):
        outside = components.clusters != cluster
        _, labels, stats, _ = cv2.connectedComponentsWithStats(outside.view(np.uint8), connectivity=4)
        left, top, width, height, size = stats.T
        enclosed = (left > 0) & (top > 0) & (left + width < columns) & (top + height < rows)
        # The pixel above a hole's top row belongs to the component around it, and not to an island in it.
        above = np.flatnonzero(outside[1:] > outside[:-1])
        hole = labels.take(above + columns)
        topmost = enclosed[hole] & (above // columns + 1 == top[hole])
        owner, size = components.labels.take(above[topmost]), size[hole[topmost]].astype(float)
        np.minimum.at(smallest, owner, size)
        np.maximum.at(largest, owner, size)
    return np.minimum(smallest, largest), largest

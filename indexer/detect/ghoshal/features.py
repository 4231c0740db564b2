"""Section 3: six features of each connected component."""

import cv2
import numpy as np

from indexer.detect.boxes import Array, areas, heights, widths
from indexer.detect.components import Components, interior, pixels_of, row_runs
from indexer.pictures.pixels import Image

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
    lengths = row_runs(clusters)[1]
    return np.repeat(np.minimum(lengths, MAX_THICKNESS).astype(np.uint8), lengths).reshape(clusters.shape)


def hole_sizes(components: Components) -> tuple[Array, Array]:
    """The pixels in the smallest and in the largest hole of every component; 0 if it has none."""
    smallest, largest = np.full(len(components.areas), np.inf), np.zeros(len(components.areas))
    starts, lengths = row_runs(components.clusters)
    run_cluster = components.clusters.take(starts)
    for cluster in range(components.cluster[-1] + 1):
        count, labels = cv2.connectedComponents((components.clusters != cluster).view(np.uint8), connectivity=4)
        outside = np.flatnonzero(run_cluster != cluster)
        region = labels.take(starts[outside])
        first = np.full(count, labels.size)
        np.minimum.at(first, region, starts[outside])
        enclosed = np.ones(count, bool)
        enclosed[np.concatenate([[0], labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = False
        # The pixel just before a hole's first pixel is in the component around the hole, never in an island in it.
        owner = components.labels.take(first[enclosed] - 1)
        size = np.bincount(region, lengths[outside], count)[enclosed]
        np.minimum.at(smallest, owner, size)
        np.maximum.at(largest, owner, size)
    return np.minimum(smallest, largest), largest

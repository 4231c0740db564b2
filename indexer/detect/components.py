"""From pixels' features to clusters, and from clusters to connected components."""

from dataclasses import dataclass

import cv2
import numpy as np

from indexer.detect.boxes import Array
from indexer.pictures.pixels import Image

SAMPLE_PIXELS = 2000  # cluster centres settle long before this many
SEED = 0
MAX_PIXELS = 4_200_000  # twice full HD; a larger picture is reduced to it, which bounds time and memory
MAX_SIDE = 16_000  # OpenCV's warps take no side over 32,767, and a view may be enlarged


@dataclass(frozen=True, slots=True)
class Components:
    """The 8-connected components of every cluster of a picture."""

    clusters: Image  # each pixel's cluster
    labels: Array  # each pixel's component
    boxes: Array
    areas: Array
    cluster: Array  # each component's cluster


def resampled(picture: Array, scale: float) -> Array:
    """Resize with the slow, sharp filters, so that a stroke one pixel wide keeps its colour."""
    if scale == 1:
        return picture
    size = [max(round(side * scale), 1) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)


def greatest_scale(picture: Image) -> float:
    height, width = picture.shape[:2]
    return min((MAX_PIXELS / (height * width)) ** 0.5, MAX_SIDE / max(height, width))


def within_limit(picture: Image) -> Image:
    return resampled(picture, min(greatest_scale(picture), 1))


def sample_pixels(features: Array, random: np.random.Generator) -> Array:
    """Some pixels' features, a column for each pixel."""
    pixels = features.reshape(-1, features.shape[-1])
    return np.ascontiguousarray(pixels[random.integers(len(pixels), size=SAMPLE_PIXELS)].T, np.float32)


def squared_distances(centres: Array, points: Array) -> Array:
    """A matrix of squared distances, with a row for each centre and a column for each point."""
    offsets = centres[:, :, None] - points
    return np.einsum("cfp,cfp->cp", offsets, offsets)


def spread_seeds(points: Array, count: int, random: np.random.Generator) -> Array:
    """k-means++: each seed is drawn in proportion to its squared distance from those before it."""
    seeds = points.T[[random.integers(points.shape[1])]]
    while len(seeds) < count and (weights := squared_distances(seeds, points).min(axis=0).astype(float)).any():
        seeds = np.vstack([seeds, points.T[random.choice(len(weights), p=weights / weights.sum())]])
    return seeds


def nearest_centre(features: Array, centres: Array, scale: float = 1) -> Image:
    """Each pixel's cluster, at `scale` times the size of `features`.

    It enlarges each centre's closeness instead of the features. Closeness is linear in them, so the result is the same
    and costs less.
    """
    pixels = features.reshape(-1, features.shape[-1]).astype(np.float32, copy=False)
    gain = (centres[1:] - centres[0]) @ pixels.T
    gain -= (np.square(centres[1:]).sum(axis=1, keepdims=True) - np.square(centres[0]).sum()) / 2
    best = resampled(np.zeros(features.shape[:2], np.float32), scale)
    clusters = np.zeros(best.shape, np.uint8)
    for index, plane in enumerate(gain, 1):
        plane = resampled(plane.reshape(features.shape[:2]), scale)
        np.maximum(clusters, (plane > best).view(np.uint8) * np.uint8(index), out=clusters)
        np.maximum(best, plane, out=best)
    return clusters


def find_components(clusters: Image) -> Components:
    labels = np.zeros(clusters.shape, np.int32)
    counts: list[int] = []
    for index in range(int(clusters.max()) + 1):
        mask = (clusters == index).view(np.uint8)
        count, own = cv2.connectedComponents(mask)
        cv2.add(own, sum(counts) - 1, labels, mask)
        counts.append(count - 1)
    # Boxes and areas are measured on runs of pixels, for all clusters at once. OpenCV's statistics are slower.
    starts, lengths = row_runs(clusters)
    owner, (rows, columns) = labels.take(starts), np.divmod(starts, clusters.shape[1])
    edges = np.zeros((4, sum(counts)), int)
    edges[:2] = max(clusters.shape)
    for edge, own in zip(edges[:2], (columns, rows), strict=True):
        np.minimum.at(edge, owner, own)
    for edge, own in zip(edges[2:], (columns + lengths, rows + 1), strict=True):
        np.maximum.at(edge, owner, own)
    areas = np.bincount(owner, lengths).astype(int)
    return Components(clusters, labels, edges.T.copy(), areas, np.repeat(np.arange(len(counts)), counts))


def row_runs(clusters: Image) -> tuple[Array, Array]:
    """The flat position and the length of each horizontal run of one cluster."""
    changes = np.ones(clusters.shape, bool)
    np.not_equal(clusters[:, 1:], clusters[:, :-1], out=changes[:, 1:])
    starts = np.flatnonzero(changes)
    return starts, np.diff(starts, append=clusters.size)


def pixels_of(components: Components, chosen: Array, among: Array | None = None) -> tuple[Array, Array]:
    """The flat positions of the chosen components' pixels, and for each the index of its component in `chosen`.

    `among` is a mask that limits the pixels.
    """
    place = np.full(len(components.areas), -1, np.int32)
    place[chosen] = np.arange(len(chosen))
    positions = np.flatnonzero((place >= 0).take(components.labels) if among is None else among)
    owner = place.take(components.labels.take(positions))
    return positions[owner >= 0], owner[owner >= 0]


def interior(clusters: Image, neighbours: int = cv2.MORPH_RECT) -> Array:
    """Pixels whose neighbours are all in their own cluster; those on the picture's edge are not."""
    inside = cv2.morphologyEx(clusters, cv2.MORPH_GRADIENT, cv2.getStructuringElement(neighbours, (3, 3))) == 0
    inside[[0, -1]] = inside[:, [0, -1]] = False
    return inside

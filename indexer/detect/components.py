"""From pixels' features to clusters, and from clusters to connected components."""

from dataclasses import dataclass

import cv2
import numpy as np

from indexer.detect.boxes import Array
from indexer.pixels import Image

SAMPLE_PIXELS = 4000  # cluster centres settle long before this many
SEED = 0
MAX_PIXELS = 2_100_000  # full HD; a larger picture is reduced to it, which bounds time and memory


@dataclass(frozen=True, slots=True)
class Components:
    """The 8-connected components of every cluster of a picture."""

    clusters: Image  # each pixel's cluster
    labels: Array  # each pixel's component
    boxes: Array
    areas: Array
    cluster: Array  # each component's cluster


def resized(picture: Array, scale: float) -> Array:
    if scale == 1:
        return picture
    size = [max(round(side * scale), 1) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)


def within_limit(picture: Image) -> Image:
    return resized(picture, min(1, (MAX_PIXELS / (picture.shape[0] * picture.shape[1])) ** 0.5))


def sample_pixels(features: Array, random: np.random.Generator) -> Array:
    """Some pixels' features, a column for each pixel."""
    pixels = features.reshape(-1, features.shape[-1])
    return np.ascontiguousarray(pixels[random.integers(len(pixels), size=SAMPLE_PIXELS)].T, np.float32)


def squared_distances(centres: Array, points: Array) -> Array:
    """From each centre, a row, to each point, a column."""
    return np.square(centres[:, :, None] - points).sum(axis=1)


def spread_seeds(points: Array, count: int, random: np.random.Generator) -> Array:
    """k-means++: each seed is drawn in proportion to its squared distance from those before it."""
    seeds = points.T[[random.integers(points.shape[1])]]
    while len(seeds) < count and (weights := squared_distances(seeds, points).min(axis=0).astype(float)).any():
        seeds = np.vstack([seeds, points.T[random.choice(len(weights), p=weights / weights.sum())]])
    return seeds


def nearest_centre(features: Array, centres: Array, scale: float = 1) -> Image:
    """Each pixel's cluster, at `scale` times the size of `features`.

    Closeness is linear in the features, so enlarging it equals enlarging them, and costs less.
    """
    pixels = features.reshape(-1, features.shape[-1]).astype(np.float32, copy=False)
    gain = (centres[1:] - centres[0]) @ pixels.T
    gain -= (np.square(centres[1:]).sum(axis=1, keepdims=True) - np.square(centres[0]).sum()) / 2
    best = resized(np.zeros(features.shape[:2], np.float32), scale)
    clusters = np.zeros(best.shape, np.uint8)
    for index, plane in enumerate(gain, 1):
        plane = resized(plane.reshape(features.shape[:2]), scale)
        np.maximum(clusters, (plane > best).view(np.uint8) * np.uint8(index), out=clusters)
        np.maximum(best, plane, out=best)
    return clusters


def find_components(clusters: Image) -> Components:
    labels = np.zeros(clusters.shape, np.int32)
    tables: list[Array] = []
    for index in range(int(clusters.max()) + 1):
        mask = (clusters == index).view(np.uint8)
        _, own, stats, _ = cv2.connectedComponentsWithStats(mask)
        own += sum(map(len, tables)) - 1
        cv2.copyTo(own, mask, labels)
        tables.append(stats[1:])
    table = np.vstack(tables).astype(int)
    boxes = np.hstack([table[:, :2], table[:, :2] + table[:, 2:4]])
    return Components(clusters, labels, boxes, table[:, 4], np.repeat(np.arange(len(tables)), list(map(len, tables))))


def pixels_of(components: Components, chosen: Array, among: Array | None = None) -> tuple[Array, Array]:
    """The flat positions of the chosen components' pixels (only those `among` some), and their places in `chosen`."""
    place = np.full(len(components.areas), -1, np.int32)
    place[chosen] = np.arange(len(chosen))
    wanted = (place >= 0).take(components.labels)
    positions = np.flatnonzero(wanted if among is None else wanted & among)
    return positions, place.take(components.labels.take(positions))


def interior(clusters: Image, neighbours: int = cv2.MORPH_RECT) -> Array:
    """Pixels whose neighbours are all in their own cluster; those on the picture's edge are not."""
    inside = cv2.morphologyEx(clusters, cv2.MORPH_GRADIENT, cv2.getStructuringElement(neighbours, (3, 3))) == 0
    inside[[0, -1]] = inside[:, [0, -1]] = False
    return inside

"""Section 3.1 in order: a picture is split and merged into candidates for text."""

from dataclasses import dataclass

import cv2
import numpy as np

from indexer.detect.boxes import Array, deviation_by, enclose, heights, mean_by, rescaled
from indexer.detect.components import Components, find_components, nearest_centre, resampled
from indexer.detect.layout import agreement, arrangement, surroundings
from indexer.detect.tehsin import features, splitting
from indexer.detect.tehsin.directions import edge_directions
from indexer.detect.tehsin.merging import merge
from indexer.detect.tehsin.model import Recipe, View
from indexer.pictures.pixels import Image

MIN_HEIGHT = 4  # pixels of a view; nothing lower has a letter's shape


@dataclass(frozen=True, slots=True)
class Split:
    """One view's components, and the groups made of those that passed the filter. All in the view's pixels."""

    stretched: Image
    components: Components
    kept: Array
    strokes: Array
    variation: Array
    colours: Array
    group: Array
    lines: Array


def split(picture: Image, lab: Array, view: View, recipe: Recipe) -> Split:
    # For speed, an enlarged view is stretched and clustered at its original size. Only the clusters are enlarged.
    small = resampled(picture, min(view.scale, 1))
    small_lab = lab if small is picture else splitting.to_lab(small)
    count = view.clusters or splitting.cluster_count(lightness(small), recipe.k_weights, recipe.k_threshold)
    stretched = splitting.stretch_contrast(small, view.window, view.min_deviation) if view.window else small
    colours = splitting.to_lab(stretched) if view.window else small_lab
    components = find_components(nearest_centre(colours, splitting.k_means(colours, count), max(view.scale, 1)))

    tall = heights(components.boxes) >= max(MIN_HEIGHT, MIN_HEIGHT * view.scale * 0.75)
    kept = np.flatnonzero(tall & (components.areas >= recipe.min_area * max(view.scale, 1) ** 2))
    strokes, variation, colours = splitting.measure_strokes(components, kept, small_lab)
    even = variation <= recipe.max_stroke_variation
    kept, strokes, variation, colours = kept[even], strokes[even], variation[even], colours[even]

    boxes = components.boxes[kept]
    group = merge(boxes, colours, components.cluster[kept] if recipe.clusters_apart else 0, recipe.ramps)
    return Split(stretched, components, kept, strokes, variation, colours, group, enclose(boxes, group))


def lightness(picture: Image) -> Image:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2Lab)[..., 0]


class Candidates:
    """Every view's groups, with their boxes in the picture's pixels."""

    def __init__(self, picture: Image, recipe: Recipe) -> None:
        self._picture = picture
        self._lab = splitting.to_lab(picture)
        self.splits = [split(picture, self._lab, view, recipe) for view in recipe.views]
        self.boxes = np.vstack([rescaled(s.lines, s.components.labels, picture) for s in self.splits])
        self._view = np.concatenate([np.full(len(s.lines), index) for index, s in enumerate(self.splits)])
        self._group = np.concatenate([np.arange(len(s.lines)) for s in self.splits])

    def paper_features(self, chosen: Array) -> Array:
        rows = np.zeros((len(chosen), features.FEATURES))
        for index, view in enumerate(self.splits):
            group_of = np.full(len(view.components.areas), -1, np.int32)
            group_of[view.kept] = view.group
            members = np.bincount(view.group)
            for row in np.flatnonzero(self._view[chosen] == index):
                group = self._group[chosen[row]]
                left, top, right, bottom = view.lines[group]
                mask = (group_of.take(view.components.labels[top:bottom, left:right]) == group).view(np.uint8)
                rows[row] = features.feature_vector(features.align(mask) if members[group] > 1 else mask)
        return rows

    def layout_features(self) -> Array:
        own = [
            np.column_stack(
                [
                    arrangement(s.components.boxes[s.kept], s.components.areas[s.kept], s.strokes, s.group, s.lines),
                    np.log(np.bincount(s.group)),
                    mean_by(s.group, s.variation),
                    np.log1p(sum(deviation_by(s.group, channel) for channel in s.colours.T)),
                    np.log(heights(s.lines)),
                ]
            )
            for s in self.splits
        ]
        return np.column_stack([np.vstack(own), surroundings(self._picture, self.boxes), np.log(agreement(self.boxes))])

    def all_features(self, chosen: Array, layout: Array) -> Array:
        ink = np.vstack([np.column_stack([mean_by(s.group, channel) for channel in s.colours.T]) for s in self.splits])
        looks = edge_directions(self._lab, self.boxes[chosen], ink[chosen])
        return np.hstack([self.paper_features(chosen), layout[chosen], looks])

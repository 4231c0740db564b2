"""Pictures of what a detector did, for `capdex detect --draw`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, runtime_checkable

import cv2
import numpy as np

from indexer.detect.boxes import Array
from indexer.detect.components import Components
from indexer.pictures.pixels import Image

FOUND = 0, 200, 0  # BGR
REJECTED = 60, 60, 255


@runtime_checkable
class Staged(Protocol):
    def stages(self, picture: Image) -> Iterator[tuple[str, Image]]:
        """A name and a BGR picture for each step, in order."""


def outlined(picture: Image, boxes: Iterable[Sequence[float]], colour: tuple[int, int, int] = FOUND) -> Image:
    drawn = picture.copy()
    thickness = 1 + max(picture.shape) // 1000
    for left, top, right, bottom in boxes:
        cv2.rectangle(drawn, (round(left), round(top)), (round(right) - 1, round(bottom) - 1), colour, thickness)
    return drawn


def classified(picture: Image, boxes: Array, is_text: Array) -> Image:
    return outlined(outlined(picture, boxes[~is_text], REJECTED), boxes[is_text])


def segmented(clusters: Image) -> Image:
    """Each cluster in a colour of its own."""
    return cv2.applyColorMap(clusters * np.uint8(255 // max(clusters.max(), 1)), cv2.COLORMAP_VIRIDIS)


def painted(components: Components, chosen: Array, group: Array | None = None) -> Image:
    """The chosen components on white: black, or in a colour for each group."""
    palette = np.full((len(components.areas), 3), 255, np.uint8)
    palette[chosen] = 0 if group is None else np.random.default_rng(0).integers(200, size=(len(palette), 3))[group]
    return palette[components.labels]

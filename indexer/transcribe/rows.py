"""Parts a sighting that may hold two rows of text."""

from dataclasses import replace

import numpy as np

from indexer.pixels import Image
from indexer.track.ink import extreme_tones, ink_marks, stroke_sides
from indexer.track.sightings import Sighting

_LOWEST = 56  # pixels; detectors do tell the rows of smaller text apart
_EDGE = 0.35  # of its height, at the top and at the bottom, where no gap between two rows can lie


def two_rows(sighting: Sighting) -> list[Sighting]:
    """The parts above and below a valley in its ink; none if it has no such valley."""
    view, box = sighting.views[0], sighting.piece.box
    if box.width < box.height or min(box.height, len(view)) < _LOWEST:
        return []
    middle = sum(extreme_tones(view[stroke_sides(view, len(view) // 2)[0]])) / 2
    ink = np.count_nonzero(ink_marks(view, middle)[0], axis=1)
    edge = round(_EDGE * len(view))
    valley = edge + int(ink[edge:-edge].argmin())
    if 2 * ink[valley] >= min(ink[:valley].max(), ink[valley:].max()):
        return []
    share = (valley + 1 / 2) / len(view)
    row = box.top + round(share * box.height)
    return [
        Sighting(
            replace(sighting.piece, box=part, route=None),
            tuple(_rows(view, first, last) for view in sighting.views),
            _rows(sighting.picture, first, last),
        )
        for part, first, last in ((box._replace(bottom=row), 0, share), (box._replace(top=row), share, 1))
    ]


def _rows(picture: Image, first: float, last: float) -> Image:
    return picture[round(first * len(picture)) : round(last * len(picture))]

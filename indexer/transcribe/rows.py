"""Other ways to cut out a line whose box was too high: closer around its letters, or as two rows."""

from dataclasses import replace

import cv2
import numpy as np

from indexer.pictures.pixels import Image
from indexer.track.ink import extreme_tones, ink_marks, stroke_sides
from indexer.track.sightings import Sighting
from indexer.track.tolerances import LEGIBLE_PIXELS

_BODY = 0.4  # a row is in the bodies of the letters if it has this share of the busiest row's strokes
_BODY_MARGIN = 0.6  # of their height, above and below
_LOOSE = 0.7  # of a view's height: a cut that keeps more is not worth a reading
_LOWEST = 56  # pixels; detectors do tell the rows of smaller text apart
_EDGE = 0.35  # of its height, at the top and at the bottom, where no gap between two rows can lie


def closely_cut(sighting: Sighting) -> Sighting | None:
    """The sighting cut down to the bodies of its letters, as suits flourished writing. None if little would go."""
    view = sighting.views[0]
    strokes = cv2.absdiff(view[:, 1:], view[:, :-1]).sum(axis=1)
    body = np.flatnonzero(strokes - strokes.min() >= _BODY * np.ptp(strokes))
    margin = _BODY_MARGIN * (body[-1] + 1 - body[0])
    rows = slice(max(round(body[0] - margin), 0), round(body[-1] + 1 + margin))
    is_closer = LEGIBLE_PIXELS < len(view[rows]) < _LOOSE * len(view)
    return replace(sighting, views=tuple(view[rows] for view in sighting.views)) if is_closer else None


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

"""Lays a column of upright characters out as a row, which is what readers are trained on."""

from itertools import pairwise

import cv2
import numpy as np

from indexer.ocr.ink import Ink
from indexer.pictures.pixels import Image


def as_row(column: Image) -> Image:
    height, width = column.shape
    quiet = cv2.blur(Ink(cv2.transpose(column)).profile.astype(np.float32)[None], (3, 1))[0]
    # Characters are evenly spaced: find the pitch and phase whose cuts cross the least ink.
    layouts = (
        np.linspace(first, height - 1 - last, count + 1)
        for count in range(max(round(height / width / 1.5), 1), round(height / width / 0.55) + 1)
        for first in np.linspace(-0.2, 0.4, 7) * width
        for last in np.linspace(-0.2, 0.4, 7) * width
    )
    cuts = min((np.clip(layout, 0, height - 1).astype(int) for layout in layouts), key=lambda cuts: _cost(quiet, cuts))
    side = max(int(np.diff(cuts).max()), width)
    cells = [
        cv2.getRectSubPix(column[top : bottom + 1], (width, side), ((width - 1) / 2, (bottom - top) / 2))
        for top, bottom in pairwise(cuts)
    ]
    return np.hstack(cells)


def _cost(ink: Image, cuts: Image) -> float:
    """Ink that the cuts cross; of equally clean layouts, the one with more characters is the true one."""
    return float((ink[cuts].sum() + 0.5 * ink.mean()) / len(cuts))

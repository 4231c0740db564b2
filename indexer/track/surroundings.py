"""What goes on around a line. It tells overlays from things in the scene, and slides from films."""

from weakref import WeakKeyDictionary

import cv2
import numpy as np

from indexer.model import Box
from indexer.pictures.pixels import Image, percentile
from indexer.track.tolerances import SAME_TONE
from indexer.video.frame import Frame

_GRID = 40  # points across and down at which a picture is sampled
_NEIGHBOURHOOD = 3  # line heights on each side
_CUT_SHARE = 0.35  # of the picture changes from one frame to the next at a cut
_OVERVIEWS: WeakKeyDictionary[Frame, Image] = WeakKeyDictionary()  # every line of a frame asks for the same one


def is_cut(before: Frame, after: Frame) -> bool:
    changed = cv2.absdiff(_overview(before), _overview(after)) > SAME_TONE
    return int(np.count_nonzero(changed)) > _CUT_SHARE * changed.size


def neighbourhood(frame: Frame, line: Box) -> tuple[Image, Image]:
    """Coarse pictures of what is near a line, and of the whole frame."""
    near = line.grown(_NEIGHBOURHOOD * line.thickness, _NEIGHBOURHOOD * line.thickness).intersection(frame.bounds)
    return _sampled(frame.gray[near.slices] if near.area else frame.gray), _overview(frame)


def stir(before: tuple[Image, Image], after: tuple[Image, Image]) -> int:
    """The grey levels by which at least a third of a neighbourhood has changed, as it would at a cut."""
    return max(percentile(cv2.absdiff(*pair), 1 - _CUT_SHARE) for pair in zip(before, after, strict=True))


def flat_share(frame: Frame) -> float:
    """The share of the frame whose tone is the same as a little to its side, and a little below."""
    spread = cv2.morphologyEx(_overview(frame), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return np.count_nonzero(spread <= 1) / spread.size


def _overview(frame: Frame) -> Image:
    if frame not in _OVERVIEWS:
        _OVERVIEWS[frame] = _sampled(frame.gray)
    return _OVERVIEWS[frame]


def _sampled(picture: Image) -> Image:
    return cv2.resize(picture, (_GRID, _GRID))

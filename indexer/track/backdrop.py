"""What lies behind and around a line. It tells overlays from things in the scene, and slides from subtitles."""

import cv2
import numpy as np

from indexer.model import Box
from indexer.pixels import Image, percentile
from indexer.track.history import Probe
from indexer.video.frame import Frame

_SAME_TONE = 12  # grey levels
_CUT_LEVELS = 18  # mean change of a whole picture from one frame to the next
_PAGE_SHARE = 0.55
_RING_SIZE = (16, 6)


def is_cut(before: Frame, after: Frame) -> bool:
    step = max(before.width // 32, 1)
    return cv2.mean(cv2.absdiff(before.gray[::step, ::step], after.gray[::step, ::step]))[0] > _CUT_LEVELS


def ring(probe: Probe, box: Box) -> Image:
    """A coarse picture of a line's neighbourhood."""
    around = probe.small_box(box.grown(3 * box.thickness, 3 * box.thickness))
    return cv2.resize(probe.small[around.slices] if around.area else probe.small, _RING_SIZE)


def differs(before: Image, after: Image) -> bool:
    return percentile(cv2.absdiff(before, after), 0.6) > 2 * _SAME_TONE


def margin_differs(before: Image, after: Image) -> bool:
    return percentile(cv2.absdiff(before[[0, -1]], after[[0, -1]]), 0.5) > _SAME_TONE


def is_page(picture: Image, line: Image) -> bool:
    tone = percentile(line[[0, -1]], 0.5)
    return bool(np.mean(np.abs(picture[::8, ::8].astype(np.int16) - tone) <= _SAME_TONE) >= _PAGE_SHARE)


def is_plate(line: Image) -> bool:
    """Whether a BGR picture of a line has a plain background that is not black, as boxed subtitles have."""
    edge = line[[min(1, len(line) - 1), max(len(line) - 2, 0)], ::2].astype(np.int16)
    color = np.sort(edge, axis=1)[:, edge.shape[1] // 2 :][:, :1]
    plain = (np.abs(edge - color).max(axis=2) <= _SAME_TONE).mean(axis=1)
    return bool(plain.max() > 0.9 and plain.min() > 0.6 and color[plain.argmax()].max() > 80)

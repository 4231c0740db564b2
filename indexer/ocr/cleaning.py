"""Turns a line of video into what Tesseract was trained on: dark print on white paper.

Letters are found as islands: patches that are lighter than everything around them. Scenery reaches the border of the
picture, so it makes no island. Dark letters are the islands of the negative.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from indexer.pictures.pixels import Image

_HEIGHT = 48  # rows that a line is scaled to, which makes capitals about 32 high, as in a scan at 300 dpi
_MARGIN = 6  # pixels of paper around the print; in a wider margin Tesseract makes up punctuation
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
# The ratio of light islands to dark ones. Below this range the letters are dark, and the light islands are their holes.
# Above it the letters are light. Within it, one kind is the outline or shadow of the other.
_OUTLINED_RANGE = 0.42, 1.25
_OUTLINE_SPREAD = 1.15  # an outline is taller than its letters: the variance of its rows is this many times theirs
_THICKEST = 1.6  # times the usual stroke; a thicker island is scenery
_DIMMEST = 0.45  # of the text's contrast; an island that much darker than the text is scenery


class Print(NamedTuple):
    picture: Image
    left: float  # the line's column at the picture's left edge
    scale: float  # the line's columns for each of the picture's


def prints(line: Image, alphabetic: bool = True) -> Iterator[Print]:
    """Ways to show a grey line to Tesseract, the likeliest first. `alphabetic`: no letter has a part inside it."""
    scale = line.shape[0] / _HEIGHT
    size = max(round(line.shape[1] / scale), 1), _HEIGHT
    scaled = cv2.resize(line, size, interpolation=cv2.INTER_AREA if scale > 1 else cv2.INTER_CUBIC)
    text, rival = _islands(scaled), _islands(255 - scaled)
    if not _is_text(text, rival):
        scaled, text, rival = 255 - scaled, rival, text
    if alphabetic:
        text = _without_counters(text)
    yield _printed(text, scale)
    yield _printed(_without_scenery(scaled, text), scale)
    # Whatever is light and thin: this keeps letters that touch the border or a light background.
    yield _printed(cv2.morphologyEx(scaled, cv2.MORPH_TOPHAT, np.ones((_HEIGHT // 3,) * 2, np.uint8)), scale)
    yield _printed(rival, scale)


def _islands(line: Image) -> Image:
    """How much lighter each pixel is than the darkest spot on its lightest path to the border."""
    flood = line.copy()
    flood[1:-1, 1:-1] = 0
    for _ in range(2 * _HEIGHT):
        flood = cv2.min(cv2.dilate(flood, _CROSS), line)
    return line - flood


def _is_text(light: Image, dark: Image) -> bool:
    """Whether the light islands are the letters."""
    ratio = float(light.max(axis=0).sum()) / max(float(dark.max(axis=0).sum()), 1)
    if not _OUTLINED_RANGE[0] < ratio < _OUTLINED_RANGE[1]:
        return ratio > 1
    return _spread(light) < _spread(dark) * _OUTLINE_SPREAD


def _spread(ink: Image) -> float:
    rows, weights = np.arange(_HEIGHT), np.square(ink, dtype=np.float32).sum(axis=1) + 1e-6
    return float(np.average((rows - np.average(rows, weights=weights)) ** 2, weights=weights))


def _without_counters(islands: Image) -> Image:
    """Removes the background inside an outlined C or O. It is an island with the same letter above and below it."""
    threshold = cv2.threshold(islands, 0, 255, cv2.THRESH_OTSU)[0]
    count, numbered, boxes, _ = cv2.connectedComponentsWithStats((islands > threshold * 0.6).view(np.uint8))
    labels = np.asarray(numbered, np.int32)
    inside = np.zeros(count, np.uint8)
    for label, (left, top, width, height, _) in enumerate(boxes[1:].tolist(), 1):
        column = labels[:, left + width // 2].tolist()
        inside[label] = any(set(column[:top]).intersection(column[top + height :]))
    return islands * (cv2.dilate(inside[labels], _CROSS) == 0)


def _without_scenery(line: Image, islands: Image) -> Image:
    """Removes the background that outlines enclose between letters. It is thicker than a stroke, or darker."""
    threshold = cv2.threshold(islands, 0, 255, cv2.THRESH_OTSU)[0]
    land = islands > threshold * 0.7
    count, numbered = cv2.connectedComponents(land.view(np.uint8), connectivity=4)
    labels = np.asarray(numbered, np.int32)
    if count < 2:
        return islands
    own = labels[land]
    thickness, shade = np.zeros((2, count), np.float32)
    np.maximum.at(thickness, own, cv2.distanceTransform(land.view(np.uint8), cv2.DIST_L2, 3)[land])
    np.maximum.at(shade, own, cv2.blur(line, (2, 2))[land].astype(np.float32))
    too_thick = thickness > np.median(thickness[own]) * _THICKEST
    too_dim = shade < np.median(shade[own]) - threshold * _DIMMEST
    return islands * cv2.dilate((land & ~(too_thick | too_dim)[labels]).view(np.uint8), _CROSS)


def _printed(ink: Image, scale: float) -> Print:
    """Black where Otsu's threshold is well passed and white well below it. The soft edge between reads better."""
    threshold, mask = cv2.threshold(ink, 0, 255, cv2.THRESH_OTSU)
    faint, full = threshold * 0.4, np.percentile(ink[mask > 0], 70) if mask.any() else 255
    paper = 255 - np.clip((ink - faint) * (255 / max(full - faint, 1)), 0, 255).astype(np.uint8)
    left, top, width, height = cv2.boundingRect((paper < 160).view(np.uint8))
    left, top = max(left - 1, 0), max(top - 1, 0)
    paper = np.pad(paper[top : top + height + 2, left : left + width + 2], _MARGIN, constant_values=255)
    return Print(paper, (left - _MARGIN) * scale, scale)

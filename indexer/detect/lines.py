"""From scored candidates, which overlap and break off, to one box for each line."""

import numpy as np

from indexer.detect.boxes import Array, areas, heights, shared_area, shared_height, shared_width, widths
from indexer.model import Box

LENGTH_BONUS = 0.3  # score for each e-fold of width over height: a whole line goes before its pieces
WEAKER = 0.3  # score by which a piece may fall short and still lengthen a line
LEVEL = 0.6  # rows that two pieces of one line share, over the rows of the taller
MAX_GAP = 1.5  # heights between two pieces of one line
CLASH = 0.3  # of the smaller box, inside a box that is not on its line
MARGIN = 0.09  # heights, and twice that at the ends; thresholding loses the faint rim of the letters


def choose_lines(boxes: Array, scores: Array, min_score: float) -> Array:
    """Best first, each candidate starts a line, lengthens the lines that it is level with, or is dropped."""
    rank = scores + LENGTH_BONUS * np.log(widths(boxes) / heights(boxes)) - 1e6 * (scores <= min_score)
    order = np.argsort(-rank, kind="stable")
    lines = np.zeros((0, 4))
    for index in order[scores[order] > min_score - WEAKER]:
        box = boxes[index]
        taller = np.maximum(heights(lines), heights(box))
        level = (shared_height(lines, box) > LEVEL * taller) & (shared_width(lines, box) > -MAX_GAP * taller)
        clash = shared_area(lines, box) > CLASH * np.minimum(areas(lines), areas(box))
        if (clash & ~level).any() or not (level.any() or scores[index] > min_score):
            continue
        if (shared_width(lines[level], box) > widths(box) - heights(box) / 3).any():
            continue  # nothing new
        pieces = np.vstack([lines[level], box])
        lines = np.vstack([lines[~level], np.r_[pieces[:, :2].min(axis=0), pieces[:, 2:].max(axis=0)]])
    return lines


def finish(lines: Array, shape: tuple[int, ...]) -> list[Box]:
    """Boxes in reading order, inside the picture, each with a margin that stops short of the next line."""
    grown = lines + np.outer(heights(lines), [-2, -1, 2, 1]) * MARGIN
    middles = (lines[:, 1] + lines[:, 3]) / 2
    for box, line, middle in zip(grown, lines, middles, strict=True):
        stacked = (shared_width(lines, line) > 0) & (shared_height(lines, line) < heights(line) / 2)
        box[1] = max(box[1], min(line[1], lines[stacked & (middles < middle), 3].max(initial=0) + 1))
        box[3] = min(box[3], max(line[3], lines[stacked & (middles > middle), 1].min(initial=np.inf) - 1))
    rounded = np.clip(np.rint(grown), 0, shape[1::-1] * 2).astype(int)
    return sorted((box for box in map(Box._make, rounded.tolist()) if box.area), key=lambda b: (b.top, b.left))

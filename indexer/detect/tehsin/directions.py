"""Features beyond the paper's: the directions of a candidate's edges, in bands from above it to below it."""

import cv2
import numpy as np

from indexer.detect.boxes import Array, heights, widths

BAND_ROWS = 4
BANDS = 6  # one above the line, four across it and one below
TEXT_ROWS = (BANDS - 2) * BAND_ROWS
BATCH = 128  # lines that are processed together; bounds the memory that a page of text takes
DIRECTIONS = 8  # over the half circle
MAX_COLUMNS = 256  # of a longer line, only the middle 16 heights are used
FEATURES = BANDS * (DIRECTIONS + 2) + 5


def edge_directions(lab: Array, lines: Array, colours: Array) -> Array:
    """A row of features for each line, whose ink has the given L*a*b* colour."""
    pyramid = [lab]
    while TEXT_ROWS * 2 ** len(pyramid) <= heights(lines).max(initial=0):
        pyramid.append(cv2.pyrDown(pyramid[-1]))
    batches = (slice(start, start + BATCH) for start in range(0, len(lines), BATCH))
    return np.vstack([np.zeros((0, FEATURES)), *(_describe(*_tape(pyramid, lines[b]), colours[b]) for b in batches)])


def _describe(tape: Array, lengths: Array, colours: Array) -> Array:
    starts = np.cumsum(lengths) - lengths

    def band_means(plane: Array) -> Array:
        bands = plane.reshape(BANDS, BAND_ROWS, -1).sum(axis=1)
        return np.add.reduceat(bands, starts, axis=1) / (lengths * BAND_ROWS)

    # Project each colour onto the axis from the line's mean colour to its ink. Ink is then high, whatever the colours.
    mean = np.add.reduceat(tape.mean(axis=0), starts) / lengths[:, None]
    contrast = np.linalg.norm(colours - mean, axis=1) + 1
    origin, axis = (np.repeat(own, lengths, axis=0).astype(np.float32) for own in (mean, colours - mean))
    offsets = tape - origin
    ink = np.einsum("yxc,xc->yx", offsets, axis) / np.repeat(contrast, lengths).astype(np.float32)
    level, power = band_means(ink), band_means(ink * ink)
    variance = np.maximum(power - level**2, 0)
    deviation = np.sqrt(power[1:-1].mean(axis=0)) + 1
    skew = band_means(ink * ink * ink)[1:-1].mean(axis=0) / deviation**3
    on_axis = power.mean(axis=0) / (band_means(np.einsum("yxc,yxc->yx", offsets, offsets)).mean(axis=0) + 1)

    across, down = (cv2.Sobel(ink, cv2.CV_32F, dx, 1 - dx, ksize=1) for dx in (1, 0))
    across[:, starts] = across[:, starts - 1] = 0  # the seams between lines
    strength, angle = cv2.cartToPolar(across, down)
    direction = (angle * (DIRECTIONS / np.pi) + 0.5).astype(np.int32) % DIRECTIONS
    line = np.repeat(np.arange(len(lengths)), lengths)
    cell = (line * BANDS + np.arange(len(ink))[:, None] // BAND_ROWS) * DIRECTIONS + direction
    histogram = np.bincount(cell.ravel(), strength.ravel(), len(lengths) * BANDS * DIRECTIONS)
    histogram = histogram.reshape(len(lengths), -1)
    total = histogram.sum(axis=1) + 1
    return np.column_stack(
        [
            np.sqrt(histogram / total[:, None]),
            (level / deviation).T,
            (np.sqrt(variance) / deviation).T,
            np.log(contrast),
            contrast / deviation,
            np.clip(skew, -3, 3),
            on_axis,
            total / (lengths * len(ink) * deviation),
        ]
    )


def _tape(pyramid: list[Array], lines: Array) -> tuple[Array, Array]:
    """Scale the lines to one height and join them into one long picture, the tape. Also returns their lengths.

    Each later step then runs once for all of them.
    """
    step = heights(lines) / TEXT_ROWS  # pixels of the picture to one of the tape
    lengths = np.clip(np.rint(widths(lines) / step).astype(int) + 4, 0, MAX_COLUMNS)
    halvings = np.minimum(np.log2(np.maximum(step, 1)).astype(int), len(pyramid) - 1)
    pieces = []
    for line, size, length, level in zip(lines, step, lengths, halvings, strict=True):
        left = (line[0] + line[2] - 1 - size * (length - 1)) / 2
        top = (line[1] + line[3] - 1 - size * (BANDS * BAND_ROWS - 1)) / 2
        source = np.array([[size, 0, left], [0, size, top]]) / 2**level
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        shape = int(length), BANDS * BAND_ROWS
        pieces.append(cv2.warpAffine(pyramid[level], source, shape, flags=flags, borderMode=cv2.BORDER_REPLICATE))
    return np.hstack(pieces), lengths

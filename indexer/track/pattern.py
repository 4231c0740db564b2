"""The strokes of one line, and whether a later picture still shows them.

A key is a pixel of the ink, or of the outline or gap beside it. It is lost when it has moved towards the opposite
tone and no longer stands out from its neighbours. A new colour loses few keys; a changed letter loses many in one
place. Keys that are joined to the margin in one tone may be background, so they count only while the margin holds.
"""

from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Box
from indexer.pixels import Image, enclosed, percentile

_KEY_TONE = 0.38  # keys are within this share of the line's contrast from its lightest or darkest tone
_STIRRED = 0.1  # of the line's contrast: a margin that changes by more is moving
_STIRRED_ALLOWANCE = 0.7
_MOVED = 0.3  # of the line's contrast
_MIN_MOVED = 10  # grey levels; compression alone moves pixels by less
_FLATTENED = 0.4  # of a key's own relief
_LETTER_AREA = 0.013  # lost keys within half a line height that mean a changed letter, in line heights squared
_FLIPPED = 0.4  # of the line's contrast
_FLIPPED_AREA = 0.006  # line heights squared
_LINE_SHARE = 0.2  # of all keys: lost at once, they mean a changed line
_FAINTEST = 0.15  # opacity
_PIECE_HEIGHTS = 3  # the ends of a line that are searched for when it has moved


class Loss(NamedTuple):
    keys: int
    share: float
    score: float  # 1 or more: the text is gone or changed
    stirred: bool = False  # the background is moving where most was lost

    @property
    def changed(self) -> bool:
        return self.score >= 1


_NO_LOSS = Loss(0, 0, 0)


class Pattern:
    def __init__(self, patch: Image, inner: Box) -> None:
        """`patch` is a picture of the line with a margin; `inner` is the line within it."""
        self._shape, self._inner, self._ignored = patch.shape, inner, slice(0)
        self._size = inner.thickness
        self._vertical = inner.thickness != inner.height
        self._blur = (self._size // 2 | 1,) * 2
        relief = self._relief(patch)
        reach = max(self._size // 14, 1) * 2 + 1
        gradient = cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, np.ones((reach, reach), np.uint8))[inner.slices]
        self.contrast = percentile(gradient, 0.9)
        edges = gradient >= self.contrast / 2
        tones, inner_relief = patch[inner.slices], relief[inner.slices]
        darkest, lightest = percentile(tones[edges], 0.05), percentile(tones[edges], 0.95)
        light, dark = patch >= lightest - _KEY_TONE * self.contrast, patch <= darkest + _KEY_TONE * self.contrast
        keys = light[inner.slices] & (inner_relief > 0.15 * self.contrast)
        keys |= dark[inner.slices] & (inner_relief < -0.12 * self.contrast)
        rows, columns = np.nonzero(keys & edges)
        self._keys = (rows + inner.top) * patch.shape[1] + columns + inner.left
        self._along = rows + inner.top if self._vertical else columns + inner.left
        self._relief_then = relief.ravel()[self._keys]
        self._signs = np.sign(self._relief_then)
        self._tones = patch.ravel()[self._keys].astype(np.int16)
        middle = (darkest + lightest) / 2
        self._grounded = ~(enclosed(patch > middle) | enclosed(patch <= middle)).ravel()[self._keys]
        self._margin = self._margin_of(patch)
        self.settle()
        self._pieces: list[tuple[Box, Image]] = []
        self.full_strength = self.strength(patch)
        self._latest: Image | None = None

    @property
    def kept_share(self) -> float:
        inner = int(np.count_nonzero(~self._grounded) + 1) / (self._initial_count + 1)
        return min(inner, 2 * len(self._keys) / max(self._all_count, 1))

    def strength(self, patch: Image) -> float:
        """Grey levels between the light and the dark keys in `patch`."""
        tones, light = patch.take(self._keys), (self._signs > 0).view(np.uint8)
        count = cv2.countNonZero(light) if len(light) else 0
        if count in (0, len(light)):
            return 0
        return (cv2.mean(tones, light)[0] - cv2.mean(tones)[0]) * len(light) / (len(light) - count)

    def compare(self, patch: Image) -> Loss:
        lost = self._lost(patch)
        count = 0 if lost is None else int(np.count_nonzero(lost))
        if lost is None or count == 0:
            return _NO_LOSS
        if self.strength(patch) < _FAINTEST / 2 * self.full_strength:
            return Loss(count, 1, 1 / _LINE_SHARE)
        window = max(self._size // 2, 2)
        stirred = cv2.absdiff(self._margin_of(patch), self._margin).max(axis=0) > _STIRRED * self.contrast + 6
        stirred = cv2.dilate(stirred.view(np.uint8)[None], np.ones((1, 2 * self._size + 1), np.uint8))[0]
        counted = lost & ~(self._grounded & stirred.view(bool)[self._along])
        local = np.convolve(np.bincount(self._along[counted], minlength=len(stirred)), np.ones(window, int), "same")
        local = local[: len(stirred)]
        limit = max(_LETTER_AREA * self._size**2, 4)
        # Noise loses keys all along the line, and a changing background shows through the eyes of letters.
        limits = limit * (1 + _STIRRED_ALLOWANCE * stirred) + 2 * np.sort(local)[len(local) // 4]
        inner = ~self._grounded
        share = max(np.count_nonzero(lost & inner) / (np.count_nonzero(inner) + limit), count / len(lost) / 1.5)
        worst = (local / limits).argmax()
        score = max(share / _LINE_SHARE, local[worst] / limits[worst])
        return Loss(count, float(share), float(score), bool(stirred[worst]))

    def flipped(self, before: Image, after: Image) -> tuple[int, float]:
        """The most pixels within one letter that turned to the opposite tone, and their share of all that did."""
        flipped = cv2.threshold(cv2.absdiff(before, after), max(_FLIPPED * self.contrast, 40), 1, cv2.THRESH_BINARY)[1]
        flipped[:, self._ignored] = 0
        inside = flipped[self._inner.grown(0, -0.1 * self._size).slices]
        total, least = cv2.countNonZero(inside), max(_FLIPPED_AREA * self._size**2, 4)
        if total < least:
            return 0, 0
        most = int(np.convolve(inside.sum(axis=int(self._vertical)), np.ones(self._size, int)).max())
        return (most, most / total) if most >= least else (0, 0)

    def spread(self, patch: Image) -> float:
        """The share of the line's length that has lost keys."""
        lost, places = self._lost(patch), self._along // max(self._size // 2, 2)
        return 0 if lost is None else len(np.unique(places[lost])) / len(np.unique(places))

    def accept(self, patch: Image, loss: Loss) -> None:
        """The text still shows in `patch`, so the keys that it has lost were background."""
        self._margin = self._margin_of(patch)
        if loss.keys and (lost := self._lost(patch)) is not None:
            self._keep(~lost)
        self.fade_to(patch)

    def fade_to(self, patch: Image | None) -> None:
        """Expect the text to be as faint as in `patch`, so that a fade is followed to its end."""
        self._latest = patch

    @property
    def _opacity(self) -> float:
        opacity = 1 if self._latest is None else self.strength(self._latest) / max(self.full_strength, 1)
        return min(max(opacity, _FAINTEST), 1)

    def forget_moved(self, patch: Image) -> None:
        """Keep only the keys that have about the same tone in `patch`."""
        self._keep(np.abs(self._tones - patch.ravel()[self._keys]) <= max(_MOVED * self.contrast, _MIN_MOVED))

    def forget_columns(self, left: float, right: float) -> None:
        columns, self._ignored = self._keys % self._shape[1], slice(max(int(left), 0), max(int(right), 0))
        self._keep((columns < left) | (columns > right))
        self.settle()

    def settle(self) -> None:
        """Count `kept_share` from here."""
        self._all_count = len(self._keys)
        self._initial_count = int(np.count_nonzero(~self._grounded))

    def locate(self, surroundings: Image) -> list[tuple[float, float, float]]:
        """For each end of the line: its column in the patch, and how far it has moved right and down.

        `surroundings` is the patch with an equal border on opposite sides.
        """
        border_y, border_x = ((surroundings.shape[axis] - self._shape[axis]) // 2 for axis in (0, 1))
        moves = []
        for box, template in self._pieces or self._cut_pieces():
            area = surroundings[:, box.left : box.right + 2 * border_x].astype(np.float32)
            x, y = subpixel_peak(cv2.matchTemplate(area, template, cv2.TM_CCORR))
            moves.append((box.center[0], x - border_x, y - border_y))
        return moves

    def _cut_pieces(self) -> list[tuple[Box, Image]]:
        height, width = self._shape
        relief = np.zeros(height * width, np.float32)
        relief[self._keys] = self._signs
        span = _PIECE_HEIGHTS * self._size
        for left, right in [(0, span), (width - span, width)] if width > 2 * span else [(0, width)]:
            piece = relief.reshape(self._shape)[:, left:right].copy()
            # Light and dark weigh the same, so that a plain tone scores nothing.
            piece[piece < 0] *= np.count_nonzero(piece > 0) / max(int(np.count_nonzero(piece < 0)), 1)
            self._pieces.append((Box(left, 0, right, height), piece))
        return self._pieces

    def _lost(self, patch: Image) -> Image | None:
        moved = (self._tones - patch.take(self._keys)) * self._signs > max(int(_MOVED * self.contrast), _MIN_MOVED)
        if not moved.any():
            return None
        suspects = np.flatnonzero(moved)
        relief = self._relief(patch).take(self._keys[suspects]) * self._signs[suspects]
        moved[suspects] = relief < _FLATTENED * self._opacity * np.abs(self._relief_then[suspects])
        return moved

    def _margin_of(self, patch: Image) -> Image:
        return np.ascontiguousarray(patch[:, [0, -1]].T) if self._vertical else patch[[0, -1]]

    def _relief(self, patch: Image) -> Image:
        return cv2.subtract(patch, cv2.blur(patch, self._blur), dtype=cv2.CV_16S)

    def _keep(self, kept: Image) -> None:
        self._keys, self._along, self._signs = self._keys[kept], self._along[kept], self._signs[kept]
        self._tones, self._relief_then = self._tones[kept], self._relief_then[kept]
        self._grounded = self._grounded[kept]


def subpixel_peak(scores: Image) -> tuple[float, float]:
    """The column and row of the maximum, refined by a parabola through its neighbours."""
    x, y = cv2.minMaxLoc(scores)[3]
    return x + _vertex(scores[y], x), y + _vertex(scores[:, x], y)


def _vertex(values: Image, at: int) -> float:
    if not 0 < at < len(values) - 1:
        return 0
    before, peak, after = values[at - 1 : at + 2].tolist()
    return (after - before) / (2 * (2 * peak - before - after) + 1e-9)

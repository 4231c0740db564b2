"""The strokes of one line, and whether a later picture still shows them.

A key is a pixel of the ink, or of the outline or gap beside it. It is lost when it has moved towards the opposite
tone and no longer stands out from its neighbours. A new colour loses few keys; a changed letter loses many in one
place. A key beside the ink is called grounded. It may be background, so its loss counts only where the margin above
and below the line has not changed.
"""

from typing import NamedTuple

import cv2
import numpy as np

from indexer.model import Box
from indexer.pictures.pixels import Image, enclosed, subpixel_peak
from indexer.track.ink import SAME_INK, extreme_tones, ink_marks, stroke_sides
from indexer.track.tolerances import MOST, SAME_TONE

_OTHER_TONE = 0.35  # of the line's contrast: a pixel that differs by more has another tone
_RELIEF = 0.13  # of the line's contrast: a key stands out from its neighbours by more
_FLATTENED = 0.4  # of a key's own relief
_LETTER_AREA = 0.013  # lost keys within half a line height that mean a changed letter, in line heights squared
_FEWEST_KEYS = 4  # that can mean a changed letter, however small
_STIRRED_LETTER = 1.7  # times as many are needed where the background moves, and shows through the letters
_FAINTEST = 0.15  # opacity to which a fade is followed
_END_HEIGHTS = 3  # the length of each end of a line that is searched for when it has moved


class Loss(NamedTuple):
    keys: int
    share: float
    changed: bool  # enough is lost, in one letter or along the line, for it to be other text


_NO_LOSS = Loss(0, 0, changed=False)


class Pattern:
    def __init__(self, patch: Image, inner: Box) -> None:
        """`patch` is a picture of the line with a margin; `inner` is the line within it."""
        self._shape, self._inner, self._size = patch.shape, inner, inner.thickness
        self._vertical = inner.thickness != inner.height
        self._letter_keys = max(_LETTER_AREA * self._size**2, _FEWEST_KEYS)
        relief, tones = self._relief(patch), patch[inner.slices]
        sides, self._contrast = stroke_sides(tones, self._size)
        self._other_tone = max(int(_OTHER_TONE * self._contrast), SAME_TONE)
        darkest, lightest = extreme_tones(tones[sides])
        light = (tones >= lightest - self._other_tone) & (relief[inner.slices] > _RELIEF * self._contrast)
        dark = (tones <= darkest + self._other_tone) & (relief[inner.slices] < -_RELIEF * self._contrast)
        rows, columns = np.nonzero((light | dark) & sides)
        self._keys = (rows + inner.top) * patch.shape[1] + columns + inner.left
        self._along = rows + inner.top if self._vertical else columns + inner.left
        self._relief_then = relief.take(self._keys)
        self._signs = np.sign(self._relief_then)
        self._tones = patch.take(self._keys).astype(np.int16)
        marks, self._is_light = ink_marks(patch, (darkest + lightest) / 2)
        self._ink = lightest - SAME_INK * self._contrast if self._is_light else darkest + SAME_INK * self._contrast
        self._grounded = ~marks.take(self._keys)
        self._margin = self._margin_of(patch)
        self._ends: list[tuple[Box, Image]] = []
        self._full_strength = self._strength(patch)
        self._expected_opacity = 1.0
        self.settle()

    @property
    def kept_share(self) -> float:
        """The share of keys kept since `settle`. Grounded keys count for less, as the background takes them."""
        inner = (np.count_nonzero(~self._grounded) + 1) / (self._settled_inner + 1)
        return float(min(inner, 2 * len(self._keys) / max(self._settled_keys, 1)))

    def settle(self) -> None:
        self._settled_keys, self._settled_inner = len(self._keys), np.count_nonzero(~self._grounded)

    def opacity(self, patch: Image) -> float:
        """How strongly `patch` shows the line, beside the picture that the pattern was taken from."""
        return self._strength(patch) / max(self._full_strength, 1)

    def compare(self, patch: Image) -> Loss:
        lost = self._lost(patch)
        if lost is None or not (count := int(np.count_nonzero(lost))):
            return _NO_LOSS
        if self.opacity(patch) < _FAINTEST / 2:
            return Loss(count, 1, changed=True)
        stirred = cv2.absdiff(self._margin_of(patch), self._margin).max(axis=0) > _RELIEF * self._contrast
        stirred = cv2.dilate(stirred.view(np.uint8)[None], np.ones((1, 2 * self._size + 1), np.uint8))[0].view(bool)
        counted = self._along[lost & ~(self._grounded & stirred[self._along])]
        local = self._summed(np.bincount(counted, minlength=len(stirred)), self._size // 2)
        noise = np.sort(local)[
            int(len(local) * (1 - MOST))
        ]  # noise takes keys all along the line, and a new letter only in one place
        limits = self._letter_keys * np.where(stirred, _STIRRED_LETTER, 1) + 2 * noise
        inner = ~self._grounded
        inner_share = np.count_nonzero(lost & inner) / (np.count_nonzero(inner) + self._letter_keys)
        share = float(max(inner_share, count / len(lost) / _STIRRED_LETTER))
        return Loss(count, share, bool(share >= 1 - MOST or (local >= limits).any()))

    def flipped(self, before: Image, after: Image) -> Image | None:
        """A mask of the strokes that one picture has and the other lacks; None if they are less than a letter's."""
        flipped = cv2.absdiff(before, after) > self._other_tone
        if 2 * np.count_nonzero(flipped) < self._letter_keys:
            return None
        flipped &= self._strokes(before) ^ self._strokes(after)
        return flipped if 2 * self.in_one_letter(flipped) >= self._letter_keys else None

    def in_one_letter(self, mask: Image) -> int:
        """The most pixels of a mask that lie within the width of one letter."""
        return int(self._summed(np.count_nonzero(mask, axis=int(self._vertical)), self._size).max())

    def spread(self, patch: Image) -> float:
        """The share of the line's length that has lost keys."""
        lost, places = self._lost(patch), self._along // max(self._size // 2, 2)
        return 0 if lost is None else len(np.unique(places[lost])) / len(np.unique(places))

    def accept(self, patch: Image, loss: Loss) -> None:
        """The text still shows in `patch`, so the keys that it has lost were background."""
        self._margin = self._margin_of(patch)
        if loss.keys and (lost := self._lost(patch)) is not None:
            self._keep(~lost)

    def expect(self, opacity: float) -> None:
        """Expect the text to be this faint, so that a fade is followed to its end."""
        self._expected_opacity = min(max(opacity, _FAINTEST), 1)

    def forget_moved(self, patch: Image) -> None:
        """Keep only the keys that have about the same tone in `patch`."""
        self._keep(np.abs(self._tones - patch.take(self._keys)) <= self._other_tone)

    def locate(self, surroundings: Image) -> list[tuple[float, float, float]]:
        """For each end of the line: its column in the patch, and how far it has moved right and down.

        `surroundings` is the patch with an equal border on opposite sides.
        """
        border_y, border_x = ((surroundings.shape[axis] - self._shape[axis]) // 2 for axis in (0, 1))
        moves = []
        for box, template in self._ends or self._cut_ends():
            area = surroundings[:, box.left : box.right + 2 * border_x].astype(np.float32)
            x, y = subpixel_peak(cv2.matchTemplate(area, template, cv2.TM_CCORR))
            moves.append((box.center[0], x - border_x, y - border_y))
        return moves

    def _cut_ends(self) -> list[tuple[Box, Image]]:
        height, width = self._shape
        relief = np.zeros(height * width, np.float32)
        relief[self._keys] = self._signs
        span = _END_HEIGHTS * self._size
        for left, right in [(0, span), (width - span, width)] if width > 2 * span else [(0, width)]:
            end = relief.reshape(self._shape)[:, left:right].copy()
            # Light and dark weigh the same, so that a plain tone scores nothing.
            end[end < 0] *= np.count_nonzero(end > 0) / max(int(np.count_nonzero(end < 0)), 1)
            self._ends.append((Box(left, 0, right, height), end))
        return self._ends

    def _strength(self, patch: Image) -> float:
        """Grey levels between the light and the dark keys in `patch`."""
        tones, light = patch.take(self._keys), (self._signs > 0).view(np.uint8)
        count = cv2.countNonZero(light) if len(light) else 0
        if count in (0, len(light)):
            return 0
        return (cv2.mean(tones, light)[0] - cv2.mean(tones)[0]) * len(light) / (len(light) - count)

    def _lost(self, patch: Image) -> Image | None:
        moved = (self._tones - patch.take(self._keys)) * self._signs > self._other_tone
        if not moved.any():
            return None
        suspects = np.flatnonzero(moved)
        relief = self._relief(patch).take(self._keys[suspects]) * self._signs[suspects]
        moved[suspects] = relief < _FLATTENED * self._expected_opacity * np.abs(self._relief_then[suspects])
        return moved

    def _strokes(self, patch: Image) -> Image:
        return enclosed(patch >= self._ink if self._is_light else patch <= self._ink)

    def _margin_of(self, patch: Image) -> Image:
        return np.ascontiguousarray(patch[:, [0, -1]].T) if self._vertical else patch[[0, -1]]

    def _relief(self, patch: Image) -> Image:
        return cv2.subtract(patch, cv2.blur(patch, (self._size // 2 | 1,) * 2), dtype=cv2.CV_16S)

    @staticmethod
    def _summed(counts: Image, length: int) -> Image:
        return np.convolve(counts, np.ones(max(length, 2), int), "same")[: len(counts)]

    def _keep(self, kept: Image) -> None:
        self._keys, self._along, self._signs = self._keys[kept], self._along[kept], self._signs[kept]
        self._tones, self._relief_then = self._tones[kept], self._relief_then[kept]
        self._grounded = self._grounded[kept]

"""Where a line's picture has ink: it sets the reader's width, restores spaces and measures dashes."""

from functools import cached_property

import cv2
import numpy as np

from indexer.pictures.pixels import Image, enclosed, percentile, runs

_FILLED = 0.4  # light marks for each dark one: outlined letters have more, the eyes of dark letters are fewer
_FLAT = 0.22  # of the picture's height
_ITALIC_SLOPE = 0.2


class Ink:
    def __init__(self, line: Image) -> None:
        height = len(line)
        self._line, self._core = line, slice(height // 6, height - height // 6)
        core = line[self._core]
        # Tones are taken beside upright edges, so that those of a neighbouring bar do not count.
        slopes = cv2.absdiff(core[:, 2:], core[:, :-2]) if core.shape[1] > 2 else core
        near = cv2.dilate((slopes >= percentile(slopes, 0.9)).view(np.uint8), np.ones((1, 5), np.uint8)).view(bool)
        tones = core[:, : near.shape[1]][near]
        self._darkest = percentile(tones, 0.03)
        self.contrast = percentile(tones, 0.97) - self._darkest
        on_light_ground = percentile(line[[0, min(1, height - 1), -1]], 0.5) > self._tone(0.7)
        self._dark, light = core < self._tone(0.4), core > self._tone(0.6)
        self._mask, ground = (self._dark, light) if on_light_ground else (light, self._dark)
        self.profile = np.count_nonzero(self._mask, axis=0)
        self.strokes = max(_strokes(self._mask), 0.5 * _strokes(ground))

    @property
    def is_flat(self) -> bool:
        """Whether all its marks lie in a few rows, as dashes do and letters do not."""
        return 0 < int(np.count_nonzero(self._mask.any(axis=1))) < _FLAT * len(self._line)

    def widest_gap(self, left: float, right: float) -> int:
        """The longest run of blank columns between two columns."""
        return max(map(len, self._inked[int(left) : int(right) + 1].split(b"\1")))

    def dash_length(self, column: float) -> int:
        """The longest level stroke at about this column."""
        reach = len(self._line) // 8
        strokes = (run for row in self._letters[len(self._letters) // 4 : -2] for run in runs(row))
        return max((end - start for start, end in strokes if start - reach <= column <= end + reach), default=0)

    @cached_property
    def _letters(self) -> Image:
        """The letters themselves, without their outline or the background."""
        letters = enclosed(self._line > self._tone(0.65))[self._core]
        return self._mask if _strokes(letters) < _FILLED * _strokes(self._dark) else letters

    @cached_property
    def _inked(self) -> bytes:
        """1 for each column of the letters, once their slant is taken out."""
        letters = self._letters
        height, width = letters.shape
        shear = np.array([[1, _ITALIC_SLOPE, -_ITALIC_SLOPE * height / 2], [0, 1, 0]])
        upright = cv2.warpAffine(letters.view(np.uint8), shear, (width, height), flags=cv2.INTER_NEAREST)
        profiles = [np.count_nonzero(mask, axis=0) for mask in (letters, upright)]
        return (max(profiles, key=lambda profile: profile @ profile) > height // 16).tobytes()

    def _tone(self, share: float) -> float:
        return self._darkest + share * self.contrast


def _strokes(mask: Image) -> float:
    """How many strokes a row through the letters crosses."""
    crossings = np.count_nonzero(mask[:, 1:] > mask[:, :-1], axis=1)
    return float(np.sort(crossings)[len(crossings) * 3 // 4])

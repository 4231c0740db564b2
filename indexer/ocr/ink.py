"""Where a line's picture has ink: it sets the reader's width, restores spaces and shows what was left unread."""

import cv2
import numpy as np

from indexer.pixels import Image, percentile, runs


class Ink:
    def __init__(self, line: Image) -> None:
        height = len(line)
        core = line[height // 6 : height - height // 6]
        darkest, lightest = percentile(core, 0.03), percentile(core, 0.97)
        background = percentile(line[[0, min(1, height - 1), -1]], 0.5)
        if background > darkest + 0.7 * (lightest - darkest):
            core, darkest, lightest = cv2.bitwise_not(core), 255 - lightest, 255 - darkest
        self.contrast = lightest - darkest
        self._mask = core > darkest + 0.6 * self.contrast
        self.profile = np.count_nonzero(self._mask, axis=0)
        self._columns = self.profile > height // 40

    @property
    def strokes(self) -> float:
        """How many strokes a row through the letters crosses."""
        crossings = np.count_nonzero(self._mask[:, 1:] > self._mask[:, :-1], axis=1)
        return float(np.sort(crossings)[len(crossings) * 3 // 4])

    def widest_gap(self, left: float, right: float) -> int:
        """The longest run of blank columns between two columns."""
        return max((end - start for start, end in runs(~self._columns[int(left) : int(right) + 1])), default=0)

    def unread_strokes(self, centers: list[float], reach: float) -> tuple[int, int]:
        """Of the marks that stand apart as letters do: how many are far from all `centers`, and how many there are."""
        marks = [
            (start, end) for start, end in runs(self._columns) if self._mask[:, start:end].any(axis=1).mean() > 0.3
        ]
        unread = sum(not any(start - reach <= center <= end + reach for center in centers) for start, end in marks)
        return unread, len(marks)

    @property
    def is_print(self) -> bool:
        """Whether the ink is a row of separate marks, as writing is and most scenery is not."""
        return 0.04 < self._mask.mean() < 0.5 and self.strokes >= 6 and len(runs(self._columns)) >= 3

"""PP-OCRv6's reader: Latin scripts, Chinese and Japanese."""

from collections.abc import Sequence

import cv2
import numpy as np

from indexer.model import Reading, Word
from indexer.network import load_network
from indexer.pixels import Image

_HEIGHT = 48
_STEP = 8  # columns of input for each step of output


class PPOCRReader:
    batch_size = 1

    def __init__(self) -> None:
        self._network = load_network("rec")
        self._alphabet = ["", *self._network.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]

    def read(self, lines: Sequence[Image]) -> list[Reading]:
        out = []
        for line in lines:
            letters = self._letters(line, 1.0)
            text = "".join(x[0] for x in letters)
            conf = float(np.mean([x[2] for x in letters] or [0]))
            out.append(Reading(tuple(Word(w, 0, line.shape[1], conf) for w in text.split())))
        return out

    def _letters(self, line, stretch):
        steps = max(round(line.shape[1] * stretch * _HEIGHT / line.shape[0] / _STEP), 4)
        scaled = cv2.resize(line, (steps * _STEP, _HEIGHT), interpolation=cv2.INTER_LINEAR)
        blob = np.repeat((scaled.astype(np.float32) / 127.5 - 1)[None, None], 3, axis=1)
        p = self._network.run(None, {"x": blob})[0][0]
        best = p.argmax(1)
        return [(self._alphabet[c], i, float(p[i, c])) for i, c in enumerate(best) if c and (i == 0 or best[i - 1] != c)]

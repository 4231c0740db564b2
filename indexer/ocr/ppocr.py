"""PP-OCRv6's reader: Latin scripts, Chinese and Japanese."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt

import cv2
import numpy as np

from indexer.model import Reading
from indexer.network import load_network
from indexer.ocr.ink import Ink
from indexer.ocr.spaces import Letter, split_words
from indexer.pixels import Image, resized

_HEIGHT = 48
_QUICK_HEIGHT = 32  # of the first reading, which is nearly always enough
_STEP = 8  # columns of input for each step of output
_STEPS_PER_STROKE = 1.3  # time goes with width, and a letter of two strokes needs about three steps
_STRETCH_RANGE = (0.42, 1.4)
_SURE = 0.92  # a line with a letter below this is read again, larger
_HINT_OF_SPACE = 0.015  # and so is one that may lack a space, by this chance
_MIN_CONTRAST = 128  # grey levels; fainter lines are stretched to this
_MAX_STEPS = 1000


class PPOCRReader:
    batch_size = 1

    def __init__(self) -> None:
        self._network = load_network("rec")
        self._alphabet = ["", *self._network.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]

    def read(self, lines: Sequence[Image]) -> list[Reading]:
        return [self._read(line) for line in lines]

    def _read(self, line: Image) -> Reading:
        scale = _HEIGHT / len(line)
        picture = resized(line, scale)
        ink = Ink(picture)
        natural = picture.shape[1] / _STEP
        steps = np.clip(_STEPS_PER_STROKE * ink.strokes + 4, *(natural * limit for limit in _STRETCH_RANGE))
        letters = self._letters(picture, ink, steps, _QUICK_HEIGHT)
        may_be_squeezed = steps < 0.7 * natural and (len(letters) > 3 or ink.contrast > _MIN_CONTRAST)
        is_promising = _evidence(letters) > 0.05 * len(letters) or may_be_squeezed
        is_unsure = _weakest(letters) < _SURE or any(_HINT_OF_SPACE < letter.space_before < 0.5 for letter in letters)
        if letters and is_unsure and is_promising:
            letters = _better(letters, self._letters(picture, ink, max(1.3 * steps, natural), _HEIGHT))
        words = split_words(letters, ink, _HEIGHT)
        words = tuple(replace(word, left=word.left / scale, right=word.right / scale) for word in words)
        return Reading(words, foreign=_is_foreign(letters, ink))

    def _letters(self, picture: Image, ink: Ink, width: float, height: int) -> list[Letter]:
        steps = min(max(round(width), 4), _MAX_STEPS)
        tones = cv2.resize(picture, (steps * _STEP, height)).astype(np.float32) / 127.5 - 1
        if ink.contrast < _MIN_CONTRAST:
            tones = np.clip((tones - tones.mean()) * min(_MIN_CONTRAST / max(ink.contrast, 1), 5), -1, 1)
        chances = self._network.run(None, {"x": np.repeat(tones[None, None], 3, axis=1)})[0][0]
        classes = chances.argmax(axis=1)
        confidences, spaces = chances[np.arange(len(classes)), classes].tolist(), chances[:, -1].tolist()
        letters: list[Letter] = []
        space, previous = 0.0, 0
        for step, chosen in enumerate(classes.tolist()):
            text = self._alphabet[chosen]
            if not text.strip():
                space = max(space, 1.0 if text else spaces[step])
            elif chosen == previous:
                letters[-1] = letters[-1]._replace(confidence=max(letters[-1].confidence, confidences[step]))
            else:
                center = (step + 0.5) * picture.shape[1] / steps
                letters.append(Letter(text, center, confidences[step], max(space, spaces[step])))
                space = spaces[step]
            previous = chosen
        return letters


def _better(first: list[Letter], second: list[Letter]) -> list[Letter]:
    """Two readings that agree on the letters pool what they know of the spaces."""
    if [letter.text for letter in first] != [letter.text for letter in second]:
        return max(first, second, key=_evidence)
    return [
        b._replace(confidence=max(a.confidence, b.confidence), space_before=sqrt(a.space_before * b.space_before))
        for a, b in zip(first, second, strict=True)
    ]


def _weakest(letters: list[Letter]) -> float:
    return min((letter.confidence for letter in letters if letter.text.isalnum()), default=0)


def _evidence(letters: list[Letter]) -> float:
    """More letters are better, so long as the reader is fairly sure of them."""
    return sum(letter.confidence - 0.6 for letter in letters)


def _is_foreign(letters: list[Letter], ink: Ink) -> bool:
    """Given a script that it does not know, the reader skips letters, or guesses at them without conviction."""
    if (len(letters) > 3 and _weakest(letters) > _SURE) or not ink.is_print:
        return False
    doubted = sum(letter.confidence < 0.75 for letter in letters if letter.text.isalnum())
    unread, marks = ink.unread_strokes([letter.center for letter in letters], 0.22 * _HEIGHT)
    return unread + doubted >= max(0.25 * max(marks, len(letters)), 2) and (doubted > 0 or unread > marks / 2)

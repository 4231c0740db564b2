"""PP-OCRv6's own reading of a line: Latin scripts, Chinese and Japanese."""

from math import sqrt

import numpy as np

from indexer.networks.loading import load_network
from indexer.ocr.features import HEIGHT, Backbone, Floats, LinePicture
from indexer.ocr.spaces import Letter

_SURE = 0.92  # a line with a letter below this is read again, larger
_HINT_OF_SPACE = 0.015  # and so is one that may lack a space, by this chance


class LetterNetwork:
    def __init__(self, backbone: Backbone) -> None:
        self._backbone, self._network = backbone, load_network("letters")
        self._input = self._network.get_inputs()[0].name
        self._alphabet = ["", *self._network.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]

    def quick(self, line: LinePicture, features: list[Floats]) -> list[Letter]:
        chances = self._network.run(None, {self._input: features[-1]})[0][0]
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
                center = (step + 0.5) * line.width / len(classes)
                letters.append(Letter(text, center, confidences[step], max(space, spaces[step])))
                space = spaces[step]
            previous = chosen
        return letters

    def checked(self, line: LinePicture, letters: list[Letter]) -> list[Letter]:
        """The quick reading if it is sure or hopeless, and else the better of it and a larger one."""
        is_unsure = _weakest(letters) < _SURE or any(_HINT_OF_SPACE < letter.space_before < 0.5 for letter in letters)
        if not (letters and is_unsure and is_promising(line, letters)):
            return letters
        steps = max(1.3 * line.quick_steps, line.natural_steps)
        return _better(letters, self.quick(line, self._backbone.features(line, steps, HEIGHT)))


def is_promising(line: LinePicture, letters: list[Letter]) -> bool:
    """Whether a quick reading is worth more work."""
    may_be_squeezed = line.quick_steps < 0.7 * line.natural_steps and (len(letters) > 3 or not line.is_faint)
    return _evidence(letters) > 0.05 * len(letters) or may_be_squeezed


def _weakest(letters: list[Letter]) -> float:
    return min((letter.confidence for letter in letters if letter.text.isalnum()), default=0)


def _better(first: list[Letter], second: list[Letter]) -> list[Letter]:
    """Two readings that agree on the letters pool what they know of the spaces."""
    if [letter.text for letter in first] != [letter.text for letter in second]:
        return max(first, second, key=_evidence)
    return [
        b._replace(confidence=max(a.confidence, b.confidence), space_before=sqrt(a.space_before * b.space_before))
        for a, b in zip(first, second, strict=True)
    ]


def _evidence(letters: list[Letter]) -> float:
    """More letters are better, so long as the reader is fairly sure of them."""
    return sum(letter.confidence - 0.6 for letter in letters)

"""capdex's own network. It tells a line's script, and spells the line in it. scripts/reader trains it."""

from functools import cache
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indexer.networks.loading import start_network
from indexer.ocr.alphabets import NUMBERS, Script
from indexer.ocr.decoding import Spelling, picture_scores, spelling_score, spellings
from indexer.ocr.features import Floats
from indexer.ocr.sequences import TRAINED, Sequences
from indexer.ocr.signs import Change, Sign, changed, differences
from indexer.ocr.twins import within

_STAGES = "early", "middle", "late"
_ROWS_OF_FIRST_STAGE = 4  # rows of the picture that make one of its rows
_COLUMNS_A_SIGN = 2.2  # a look with fewer columns for each sign drops some signs, and is not used to spell


class Look(NamedTuple):
    """The network's output for a line that was scaled to one size."""

    chances: Floats  # columns x signs
    scripts: dict[Script, float]


class ScriptNetwork:
    """It has an entry for each height of picture, and layers that both share. Each part loads when first needed."""

    def __init__(self, sequences: Sequences, folder: Path = TRAINED) -> None:
        self._part = cache(lambda name: start_network((folder / f"{name}.onnx").read_bytes()))
        self._sequences = sequences

    def look(self, features: list[Floats]) -> Look:
        """`features`: of a line that was scaled to either of the heights in features.py."""
        height = _ROWS_OF_FIRST_STAGE * features[0].shape[2]
        (steps,) = self._part(f"entry{height}").run(None, dict(zip(_STAGES, features, strict=True)))
        chances, scripts = self._part("scripts").run(None, {"steps": steps})
        return Look(chances, dict(zip(Script, scripts.tolist(), strict=True)))

    def spell(self, looks: list[Look], script: Script) -> list[Sign]:
        """The line's signs from left to right, with its spaces.

        The widest look gives a first spelling. Each change that any look suggests is then weighed by all the looks.
        """
        looks = [look for look in looks if look.scripts[script] > 0.5] or looks  # the others could not make it out
        views = [within(look.chances, script) for look in sorted(looks, key=lambda look: -len(look.chances))]
        beams = [spellings(views[0], script, self._sequences)]
        best = beams[0][0]
        views[1:] = [view for view in views[1:] if len(view) >= _COLUMNS_A_SIGN * len(best.signs)]
        beams += [spellings(view, script, self._sequences) for view in views[1:]]
        changes: dict[tuple[int, int, str], Change] = {}
        for view, beam in zip(views, beams, strict=True):
            for other in beam:
                for is_same, old, new in differences(best.signs, other.signs):
                    if not is_same and (key := (old.start, old.stop, other.signs[new])) not in changes:
                        changes[key] = Change(old, _signs(view, other, new), log(other.chance / best.chance))
        if len(views) > 1 and changes:
            texts = [best.signs, *(best.signs[:start] + new + best.signs[stop:] for start, stop, new in changes)]
            scores = np.mean([picture_scores(view, texts) for view in views], axis=0)
            scores += [spelling_score(text, script, self._sequences) for text in texts]
            for key, gain in zip(changes, (scores[1:] - scores[0]).tolist(), strict=True):
                changes[key] = changes[key]._replace(gain=gain)
        return changed(_signs(views[0], best, slice(None)), list(changes.values()))


def _signs(chances: Floats, spelling: Spelling, part: slice) -> list[Sign]:
    """A part of a spelling, with each sign's place and confidence taken from the columns where it begins."""
    signs = []
    for sign, column in zip(spelling.signs[part], spelling.columns[part], strict=True):
        first = max(column - 1, 0)
        near = chances[first : column + 3, NUMBERS[sign]].tolist()
        signs.append(Sign(sign, (first + near.index(max(near)) + 0.5) / len(chances), min(sum(near), 1) ** 0.5))
    return signs

"""capdex's own network. It tells a line's script, and spells the line in it. scripts/reader trains it."""

from functools import reduce
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from indexer.network import start_network
from indexer.ocr.alphabets import SIGNS, Script
from indexer.ocr.decoding import spellings
from indexer.ocr.features import Floats
from indexer.ocr.sequences import Sequences
from indexer.ocr.signs import Sign, pooled
from indexer.ocr.twins import within

NETWORK = Path(__file__).with_name("trained") / "scripts.onnx"
_NUMBERS = {sign: number for number, sign in enumerate(SIGNS)}


class Look(NamedTuple):
    """What the network made of a line at one width."""

    chances: Floats  # columns x signs
    scripts: dict[Script, float]


class ScriptNetwork:
    def __init__(self, sequences: Sequences) -> None:
        self._network = start_network(NETWORK.read_bytes())
        self._inputs = [stage.name for stage in self._network.get_inputs()]
        self._sequences = sequences

    def look(self, features: list[Floats]) -> Look:
        chances, scripts = self._network.run(None, dict(zip(self._inputs, features, strict=True)))
        return Look(chances, dict(zip(Script, scripts.tolist(), strict=True)))

    def spell(self, looks: list[Look], script: Script) -> list[Sign]:
        """From left to right, spaces included."""
        readings = [self._spell(look, script) for look in looks]
        return reduce(pooled, readings)

    def _spell(self, look: Look, script: Script) -> list[Sign]:
        chances = within(look.chances, script)
        best, *others = spellings(chances, script, self._sequences)
        doubts = [0.0] * (len(best.signs) + 1)
        for other in others:
            edits = Levenshtein.editops(best.signs, other.signs)
            for place in {min(edit.src_pos, len(best.signs) - 1) for edit in edits}:
                doubts[place] += other.chance
        fits = chances.sum(axis=1).tolist()
        signs = []
        for sign, column, doubt in zip(best.signs, best.columns, doubts, strict=False):
            near = chances[max(column - 1, 0) : column + 3, _NUMBERS[sign]].tolist()
            peak = max(column - 1, 0) + near.index(max(near))
            signs.append(Sign(sign, (peak + 0.5) / len(chances), min(fits[peak], 1 - doubt, sum(near) ** 0.5)))
        return signs

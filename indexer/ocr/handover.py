"""Gives a second reader the lines that the first cannot read, and only those."""

from collections.abc import Collection, Sequence

from indexer.model import Reading
from indexer.ocr import Reader
from indexer.pictures.pixels import Image
from indexer.writing import script_of

_DOUBTFUL = 0.8  # a line that the first reader is less sure of is shown to the second too
_SURE = 0.88  # the second reading of such a line is taken if it has this confidence


class HandoverReader:
    """`scripts`: those in which the second reader knows more letters than the first."""

    def __init__(self, first: Reader, second: Reader, scripts: Collection[str]) -> None:
        self._first, self._second, self._scripts = first, second, scripts
        self.batch_size = max(first.batch_size, second.batch_size)

    def read(self, lines: Sequence[Image]) -> list[Reading]:
        readings = self._first.read(lines)
        handed = [
            number
            for number, reading in enumerate(readings)
            if self._is_beyond(reading) or (len(reading.text) > 2 and reading.confidence < _DOUBTFUL)
        ]
        for number, second in zip(handed, self._second.read([lines[number] for number in handed]), strict=True):
            is_legible = second.words and not second.foreign
            if is_legible and (self._is_beyond(readings[number]) or second.confidence >= _SURE):
                readings[number] = second
        return readings

    def _is_beyond(self, reading: Reading) -> bool:
        return reading.foreign or script_of(reading.text) in self._scripts

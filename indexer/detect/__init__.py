"""Picture -> boxes."""

from typing import Protocol

from indexer.model import Box
from indexer.pictures.pixels import Image


class Detector(Protocol):
    enlargement: float  # how much larger than the neural detector it needs to be shown a line

    def detect(self, picture: Image) -> list[Box]:
        """A box close around each line of text in a BGR picture, which may be a narrow strip of a frame."""

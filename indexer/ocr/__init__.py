"""Line picture -> text."""

from collections.abc import Sequence
from typing import Protocol

from indexer.model import Reading
from indexer.pixels import Image


class Reader(Protocol):
    batch_size: int  # lines worth collecting before a call, to share its start-up cost

    def read(self, lines: Sequence[Image]) -> list[Reading]:
        """A reading of each grey picture of one line, which has a margin of about a sixth of its height."""

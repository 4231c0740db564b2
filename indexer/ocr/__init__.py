"""Line picture -> text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from indexer.model import Reading

if TYPE_CHECKING:  # choosing an engine should not load NumPy
    from indexer.pictures.pixels import Image


class Reader(Protocol):
    batch_size: int  # lines worth collecting before a call, to share its start-up cost

    def read(self, lines: Sequence["Image"]) -> list[Reading]:
        """A reading of each grey picture of one line, which has a margin of about a sixth of its height."""

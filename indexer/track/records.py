"""What the tracker hands on to be read."""

from dataclasses import dataclass

from indexer.model import Box, Traits
from indexer.pixels import Image


@dataclass(frozen=True, slots=True)
class Appearance:
    """One line from its first frame to its last."""

    start: float
    end: float
    box: Box
    views: tuple[Image, ...]  # aligned grey pictures of `box`, spread over its time
    picture: Image  # BGR
    traits: Traits
    route: tuple[Box, Box] | None


@dataclass(frozen=True, slots=True)
class Ribbon:
    """All that passed through a ticker's window, stitched into one long picture."""

    picture: Image  # BGR
    window: Box
    times: tuple[float, ...]
    positions: tuple[float, ...]  # at each time, the ribbon's column at the window's left edge

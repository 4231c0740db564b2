"""What the tracker hands on to be read."""

from dataclasses import dataclass

from indexer.model import Box, Piece
from indexer.pictures.pixels import Image


@dataclass(frozen=True, slots=True)
class Sighting:
    """A piece that has not been read yet, with the pictures to read."""

    piece: Piece
    views: tuple[Image, ...]  # aligned grey pictures of the line, spread over its time
    picture: Image  # BGR, at its clearest


@dataclass(frozen=True, slots=True)
class TickerPicture:
    """All that passed through a ticker's window, stitched into one long picture."""

    picture: Image  # BGR
    window: Box
    frame: Box
    times: tuple[float, ...]
    positions: tuple[float, ...]  # at each time, the picture's column at the window's left edge

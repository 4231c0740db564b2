"""How a stream's stored pixels become displayed ones."""

import struct
from fractions import Fraction

import av
import cv2
import numpy as np
from av.sidedata.sidedata import Type
from av.video.stream import VideoStream

from indexer.pictures.pixels import Image
from indexer.video.frame import Geometry

_WIDEST_PIXEL = 4  # anamorphic pixels reach 2:1; far past that, the header is wrong


class Orientation:
    """Follows a stream's geometry, which a broadcast changes between programmes."""

    def __init__(self, video: VideoStream) -> None:
        self._decoder = video.codec_context
        stated = video.sample_aspect_ratio
        self._container_aspect = stated if stated and stated != self._decoder.sample_aspect_ratio else None
        self._turn: tuple[bool, bool, bool] | None = None

    def of(self, frame: av.VideoFrame) -> Geometry:
        """The geometry of the frame that was decoded last."""
        self._turn = self._turn or _turn(frame)
        stated = self._container_aspect or self._decoder.sample_aspect_ratio
        aspect = Fraction(stated.numerator, stated.denominator) if stated else Fraction(1)
        return Geometry(aspect if 1 / _WIDEST_PIXEL <= aspect <= _WIDEST_PIXEL else Fraction(1), *self._turn)


def _turn(frame: av.VideoFrame) -> tuple[bool, bool, bool]:
    """Whether to transpose a frame, then flip x, then flip y, from the rotation in the container or in EXIF."""
    matrix = frame.side_data.get(Type.DISPLAYMATRIX)
    if matrix is None:
        return False, False, False
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))  # (x, y) is shown at (ax + cy, bx + dy)
    return (True, c < 0, b < 0) if abs(b) > abs(a) else (False, a < 0, d < 0)


def flattened(frame: av.VideoFrame) -> av.VideoFrame:
    """Lay a transparent picture on black if its content is light, and otherwise on white."""
    if not (frame.format.has_palette or any(part.is_alpha for part in frame.format.components)):
        return frame
    pixels = frame.to_ndarray(format="bgra")
    alpha = pixels[..., 3]
    if alpha.min() == 255:
        return frame
    color = cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR)
    paper = np.full_like(color, 255 if sum(cv2.mean(color, (alpha > 127).view(np.uint8))) < 3 * 128 else 0)
    weight = alpha / np.float32(255)
    blended: Image = cv2.blendLinear(color, paper, weight, 1 - weight)
    return av.VideoFrame.from_ndarray(blended, "bgr24")

"""What a browser is sent in place of a file that it cannot show: short pieces of H.264, or one frame."""

import io
from pathlib import Path

import cv2

from indexer.errors import InputError
from indexer.model import TimeRange
from indexer.video.convert.encode import ClipWriter, fitted_size
from indexer.video.decoding.decode import frame_at

LONGEST_PIECE = 30  # seconds; the page asks for about 6 at most
_SHORTEST_PIECE = 0.01
_LONGEST_SIDE = 1280  # pixels: small print stays legible, and conversion stays well ahead of playback
_ENCODING = {"preset": "ultrafast", "tune": "zerolatency", "crf": "23"}
_FRAGMENTS = {"movflags": "empty_moov+default_base_moof+frag_keyframe+skip_trailer"}  # as MediaSource wants them


def convert_piece(path: Path, span: TimeRange, size: tuple[int, int], track: int | None = None) -> bytes:
    """Fragmented MP4 that starts with the frame that shows at the span's start. `size` is the video's, as displayed.
    `track` is the number of a sound track, if not the usual one.

    Pieces follow one another without a click if each is a multiple of 0.064 s long, which is three AAC frames.
    """
    if not _SHORTEST_PIECE <= span.end - span.start <= LONGEST_PIECE:
        raise InputError(f"a piece must end after its start, by at most {LONGEST_PIECE} s")
    output = io.BytesIO()
    fitted = fitted_size(*size, _LONGEST_SIDE)
    with ClipWriter(output, fitted, encoder_options=_ENCODING, container_options=_FRAGMENTS, piece=True) as writer:
        writer.add(path, span, track)
    return output.getvalue()


def frame_as_jpeg(path: Path, time: float) -> bytes:
    return cv2.imencode(".jpg", frame_at(path, time).color())[1].tobytes()

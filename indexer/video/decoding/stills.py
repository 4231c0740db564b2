"""Pictures that stand still: image files, and the covers of sound files."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

import av
import numpy as np

from indexer.errors import MediaError
from indexer.settings import Settings
from indexer.video.decoding.decoder import Decoder
from indexer.video.decoding.geometry import flattened
from indexer.video.decoding.pages import STILL_SECONDS, page_at, pages_of
from indexer.video.demux.container import Media, pixel_limit
from indexer.video.demux.endings import is_cut_off
from indexer.video.demux.opening import open_container
from indexer.video.frame import Frame, Geometry

CARD_SIZE = 640, 360  # of what is shown for sound that has no cover
_CARD_GREY = 24
_PICTURES_IN_A_JPEG = 4  # cameras append previews and depth maps; more than this are Motion JPEG


def is_still(media: Media) -> bool:
    name = media.container.format.name
    if not (name.endswith("_pipe") or name in {"gif", "apng", "mjpeg", "jpeg_mpf", "ico"}):
        return media.container.metadata.get("major_brand") in {"avif", "heic", "heix", "mif1"}
    most = _PICTURES_IN_A_JPEG if "jpeg" in name else 1
    return sum(1 for _ in islice(media.packets(), most + 1)) <= most


def still_at(path: Path, time: float, settings: Settings | None = None) -> tuple[Frame, bool]:
    """The picture of an image file, or its page at `time`, and whether it is whole."""
    if pages := pages_of(path):
        return page_at(path, pages, time, pixel_limit(settings)), True
    with Media(path, settings) as media:
        picture = next(Decoder(media).pictures(), None)
        if picture is None:
            raise MediaError("the picture is damaged and cannot be decoded")
        # The JPEG decoder does not say that a file is cut off, so look for the end marker after the last scan.
        jpeg = bytes(next(media.packets())) if media.video.codec_context.codec.canonical_name == "mjpeg" else b""
        whole = jpeg.rfind(b"\xff\xd9") >= jpeg.rfind(b"\xff\xda") and not is_cut_off(path, media.container.format.name)
        return Frame(flattened(picture.decoded), 0.0, STILL_SECONDS, picture.geometry), whole


def cover_of(path: Path) -> Frame:
    """The cover art of a sound file, or else a dark card."""
    picture = av.VideoFrame.from_ndarray(np.full((*CARD_SIZE[::-1], 3), _CARD_GREY, np.uint8), "bgr24")
    with open_container(path, max_pixels := pixel_limit(None)) as container, suppress(av.FFmpegError):
        for cover in container.streams.video[:1]:
            if cover.codec_context:
                cover.codec_context.options = {"max_pixels": str(max_pixels)}
                picture = flattened(next(container.decode(cover), picture))
    return Frame(picture, 0.0, STILL_SECONDS, Geometry())

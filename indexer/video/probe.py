"""What a file holds, or the reason why it cannot be indexed."""

import re
from itertools import islice
from pathlib import Path

import av.logging
from av.sidedata.sidedata import Type

from indexer.errors import MediaError
from indexer.settings import Settings
from indexer.video.closed_captions import CARRYING_CODECS, caption_bytes
from indexer.video.container import Media
from indexer.video.decoder import Decoder, counting_errors
from indexer.video.records import SubtitleTrack, VideoInfo

STILL_SECONDS = 1.0  # a still image is one frame of this length
_CAPTION_LOOKS = 8
_CAPTION_PACKETS = 30
_PICTURES_IN_A_JPEG = 4  # cameras append previews and depth maps; more than this are Motion JPEG


def probe(path: Path, settings: Settings) -> VideoInfo:
    """Reads the header and decodes the first frame. Raises MediaError."""
    with Media(path, settings) as media:
        context = media.video.codec_context
        _check_size(context.width, context.height, settings)
        still = is_still(media)
        first = next(Decoder(media).pictures(), None)
        if first is None:
            _check_size(*_refused_size(media), settings)
            raise MediaError(f"no frame of its {context.codec.canonical_name} video can be decoded")
        width, height = first.geometry.displayed_size(first.decoded.width, first.decoded.height)
        return VideoInfo(
            duration=STILL_SECONDS if still else media.duration,
            width=width,
            height=height,
            codec=context.codec.canonical_name,
            container=media.container.format.name,
            frame_rate=media.frame_rate,
            still=still,
            subtitles=tuple(
                SubtitleTrack(s.index, s.codec_context.codec.canonical_name if s.codec_context else None, s.language)
                for s in media.container.streams.subtitles
            ),
            closed_captions=Type.A53_CC in first.decoded.side_data or _has_caption_data(media),
            jumps=media.jumps,
        )


def is_still(media: Media) -> bool:
    name = media.container.format.name
    if not (name.endswith("_pipe") or name in {"gif", "apng", "mjpeg", "jpeg_mpf", "ico"}):
        return media.container.metadata.get("major_brand") in {"avif", "heic", "heix", "mif1"}
    most = _PICTURES_IN_A_JPEG if "jpeg" in name else 1
    return sum(1 for _ in islice(media.packets(), most + 1)) <= most


def _has_caption_data(media: Media) -> bool:
    """Look at the first packets, and at some all through a broadcast, whose captions may start with a programme."""
    if media.video.codec_context.codec.canonical_name not in CARRYING_CODECS:
        return False
    looks = _CAPTION_LOOKS if media.broadcast else 1
    starts = ((media.duration or 0) * look / looks for look in range(looks))
    return any(caption_bytes(packet) for start in starts for packet in islice(media.packets(start), _CAPTION_PACKETS))


def _refused_size(media: Media) -> tuple[int, int]:
    """Image decoders keep no size that is over the limit, and only log it."""
    with counting_errors(av.logging.ERROR), av.logging.Capture() as log:
        next(Decoder(media).pictures(end=0.0), None)
    size = re.search(r"Picture size (\d+)x(\d+)", "".join(message for *_, message in log))
    return (int(size[1]), int(size[2])) if size else (0, 0)


def _check_size(width: int, height: int, settings: Settings) -> None:
    if width * height > settings.max_megapixels * 1e6:
        limit = f"{settings.max_megapixels:g} megapixels"
        raise MediaError(f"its picture, {width}x{height}, is over the limit of {limit} (max_megapixels)")

"""What a file holds, or the reason why it cannot be indexed."""

import re
from itertools import chain, islice
from pathlib import Path

import av.logging
from av.sidedata.sidedata import Type

from indexer.errors import MediaError
from indexer.settings import Settings
from indexer.video.decoding.closed_captions import CARRYING_CODECS, has_caption_data
from indexer.video.decoding.decoder import Decoder, counting_errors
from indexer.video.decoding.pages import STILL_SECONDS, page_at, pages_of
from indexer.video.decoding.stills import is_still
from indexer.video.demux.container import EPSILON, Media, pixel_limit
from indexer.video.demux.opening import SoundOnlyError, open_container
from indexer.video.info import VideoInfo

_CAPTION_LOOKS = 8
_CAPTION_PACKETS = 30


def probe(path: Path, settings: Settings, *, allow_sound: bool = False) -> VideoInfo:
    """Reads the header and decodes the first frame. Raises MediaError, or SoundOnlyError unless sound is allowed."""
    if pages := pages_of(path):
        _check_size(*pages.size, settings)
        page, seconds = page_at(path, pages, 0, pixel_limit(settings)), len(pages.images) * STILL_SECONDS
        return VideoInfo(seconds, page.width, page.height, pages.format, pages.format, 1 / STILL_SECONDS, still=True)
    try:
        return _probe_video(path, settings)
    except SoundOnlyError:
        if not allow_sound:
            raise
    with open_container(path, pixel_limit(settings)) as container:
        duration = container.duration / av.time_base if container.duration else None
        return VideoInfo(duration, 0, 0, container.streams.audio[0].name or "", container.format.name, 0.0)


def _probe_video(path: Path, settings: Settings) -> VideoInfo:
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
            subtitles=media.broadcast or bool(media.container.streams.subtitles),
            closed_captions=Type.A53_CC in first.decoded.side_data or _carries_captions(media),
            parts=media.parts,
        )


def _carries_captions(media: Media) -> bool:
    """Whether the video has closed captions. They may start late, so this samples packets all through it."""
    if media.video.codec_context.codec.canonical_name not in CARRYING_CODECS:
        return False
    step = ((media.part.end if media.part else media.duration) or 0) / _CAPTION_LOOKS
    later = (media.keyframe_near(step * look, reach=step) for look in range(1, _CAPTION_LOOKS))
    starts = chain([EPSILON], filter(None, later))  # from 0 the file would be opened again, which is slower than a seek
    return any(
        has_caption_data(packet) for start in starts for packet in islice(media.packets(start), _CAPTION_PACKETS)
    )


def _refused_size(media: Media) -> tuple[int, int]:
    """The size of a picture that the decoder refused as too large. The decoder gives it only in its log."""
    with counting_errors(av.logging.ERROR), av.logging.Capture() as log:
        next(Decoder(media).pictures(end=0.0), None)
    size = re.search(r"Picture size (\d+)x(\d+)", "".join(message for *_, message in log))
    return (int(size[1]), int(size[2])) if size else (0, 0)


def _check_size(width: int, height: int, settings: Settings) -> None:
    if width * height > settings.max_megapixels * 1e6:
        limit = f"{settings.max_megapixels:g} megapixels"
        raise MediaError(f"its picture, {width}x{height}, is over the limit of {limit} (max_megapixels)")

"""Reads a file's frame rate and start timecode, from its header or its first pictures."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av

from indexer.errors import InputError, MediaError
from indexer.settings import Settings
from indexer.times.timecode import Timebase
from indexer.video.decoding.decoder import Decoder
from indexer.video.decoding.pages import pages_of
from indexer.video.decoding.stills import is_still
from indexer.video.demux.container import Media

_STANDARD_RATES = [
    *map(Fraction, (24, 25, 30, 48, 50, 60, 100, 120)),
    *(Fraction(rate * 1000, 1001) for rate in (24, 30, 48, 60, 120)),
]
_RATE_TOLERANCE = 0.01  # a file's average rate strays this far from the one that it was made at
_FIRST_PACKETS = 60  # enough packets to reach the next group of pictures, in a recording that starts inside one
# A group's header with its time code, then a picture's header with its place in the group (ISO 13818-2, 6.2.2.6).
_GROUP = re.compile(rb"\x00\x00\x01\xb8(.{4}).*?\x00\x00\x01\x00(..)", re.S)


def read_timebase(path: Path, settings: Settings | None = None) -> Timebase | None:
    """The file's timebase. None for a still image, an audio file or a file that cannot be read."""
    with suppress(MediaError):
        if not pages_of(path):
            with Media(path, settings) as media:
                return None if is_still(media) else _timebase(media)
    return None


def _timebase(media: Media) -> Timebase:
    nearest = min(_STANDARD_RATES, key=lambda rate: abs(rate - media.frame_rate))
    standard = abs(nearest / media.frame_rate - 1) < _RATE_TOLERANCE
    rate = nearest if standard else Fraction(media.frame_rate).limit_denominator(1001)
    first_time = max(media.seconds(media.video.start_time, media.video), 0.0) if media.video.start_time else 0.0
    for label, time in _labelled_frames(media, rate, first_time):
        with suppress(InputError):  # recorders write nonsense where they have no timecode
            return Timebase(rate, label.strip(), round(time, 6))
    return Timebase(rate, None, first_time)


def _labelled_frames(media: Media, rate: Fraction, first_time: float) -> Iterator[tuple[str, float]]:
    """Timecodes with the times of their frames. The container's come first, since edit suites go by them."""
    for tags in media.video.metadata, media.container.metadata, *(other.metadata for other in media.container.streams):
        yield from ((value, first_time) for name, value in tags.items() if name.lower() == "timecode")
    codec = media.video.codec_context.codec.canonical_name
    if codec == "dvvideo" and (packet := media.first_packet):
        with suppress(av.FFmpegError), av.open(io.BytesIO(bytes(packet)), "r", format="dv") as tape:
            yield tape.metadata.get("timecode", ""), first_time
    elif codec in ("mpeg1video", "mpeg2video"):
        yield from _group_timecodes(media, rate)
    elif media.broadcast and (first := next(Decoder(media).pictures(), None)):
        yield first.decoded.metadata.get("timecode", ""), first.time


def _group_timecodes(media: Media, rate: Fraction) -> Iterator[tuple[str, float]]:
    """A group's timecode is that of the first picture to be shown, which need not be the first one stored."""
    for packet in islice(media.packets(), _FIRST_PACKETS):
        if packet.is_keyframe and (time := media.time_of(packet)) is not None and (group := _GROUP.search(packet)):
            bits, place = int.from_bytes(group[1]), int.from_bytes(group[2]) >> 6
            hours, minutes, seconds, frames = bits >> 26 & 31, bits >> 20 & 63, bits >> 13 & 63, bits >> 7 & 63
            yield f"{hours:02}:{minutes:02}:{seconds:02}{';' if bits >> 31 else ':'}{frames:02}", time - place / rate

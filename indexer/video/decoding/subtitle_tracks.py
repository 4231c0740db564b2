"""Decodes a file's subtitle tracks, all in one pass over its packets."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import av
import numpy as np
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle, BitmapSubtitle, SubtitleSet

from indexer.pictures.pixels import Image
from indexer.video.demux.container import Media
from indexer.video.info import SubtitleTrack

TAGGED_CODECS = {"subrip", "srt", "webvtt"}  # their raw text is used, since FFmpeg drops some words along with the tags
_UNTIL_REPLACED = 0xFFFF_FFFF  # as a subtitle's display time
_LAST_SECONDS = 5.0  # how long a subtitle with no end shows, when nothing follows it
_PALETTE_SEGMENT = 0x12  # of DVB subtitles, ETSI EN 300 743, 7.2.4


class Event(NamedTuple):
    """What a subtitle track shows for a time: text, pictures or CEA-608 data. All empty means a damaged packet."""

    track: int
    start: float
    end: float
    text: str
    pictures: list[Image]
    triples: bytes = b""


def subtitle_tracks(media: Media) -> list[SubtitleTrack]:
    return [
        SubtitleTrack(stream.index, _codec(stream), stream.language) for stream in media.container.streams.subtitles
    ]


def track_events(media: Media, indexes: list[int], on_progress: Callable[[float], None]) -> Iterator[Event]:
    """The events of the subtitle streams with these indexes, each stream's in order."""
    open_ended: dict[int, Event] = {}
    streams = [media.container.streams[index] for index in indexes]
    # Subtitle packets are rare. A broadcast is read whole anyway, so also take its video packets to report progress.
    for packet in media.packets(0.0, [*streams, media.video] if media.broadcast else streams):
        track, time = packet.stream_index, media.time_of(packet)
        if time is None:
            continue
        on_progress(time)
        if not isinstance(packet.stream, SubtitleStream):
            continue
        codec = _codec(packet.stream)
        if codec == "eia_608":
            yield Event(track, time, time, "", [], bytes(packet))
            continue
        try:
            subtitle = packet.stream.codec_context.decode2(packet)
            if subtitle is None:
                continue
            text = bytes(packet).decode() if codec in TAGGED_CODECS else _ass_text(subtitle)
            pictures = _pictures(subtitle)
        except (av.FFmpegError, UnicodeDecodeError):
            yield Event(track, time, time, "", [])
            continue
        # A subtitle that spans several packets carries its own time.
        shown = subtitle.pts / av.time_base - media.origin if subtitle.pts >= 0 else time
        start = shown + subtitle.start_display_time / 1000
        if earlier := open_ended.pop(track, None):
            yield earlier._replace(end=min(start, earlier.end))
        if text or pictures:
            stated = 0 < subtitle.end_display_time < _UNTIL_REPLACED
            event = Event(track, start, shown + subtitle.end_display_time / 1000, text, pictures)
            if text and stated:
                yield event  # text cues may overlap, but a picture replaces the one before
            else:
                open_ended[track] = event if stated else event._replace(end=np.inf)
    for event in open_ended.values():
        yield event._replace(end=event.start + _LAST_SECONDS) if event.end == np.inf else event


def _codec(stream: SubtitleStream) -> str | None:
    return stream.codec_context.codec.canonical_name if stream.codec_context else None


def _ass_text(subtitle: SubtitleSet) -> str:
    """The text field of each of its events."""
    events = (part.ass for part in subtitle if isinstance(part, AssSubtitle))
    return r"\N".join(event.decode(errors="replace").split(",", 8)[-1] for event in events)


def _pictures(subtitle: SubtitleSet) -> list[Image]:
    """Each bitmap in grey, laid on black, from the top down."""
    bitmaps = [part for part in subtitle if isinstance(part, BitmapSubtitle)]
    if not any(bitmap.width * bitmap.height for bitmap in bitmaps):
        return []
    placed = sorted(zip(bitmaps, _palettes(subtitle), strict=False), key=lambda pair: (pair[0].y, pair[0].x))
    return [palette[_indexes(bitmap)] for bitmap, palette in placed if bitmap.width * bitmap.height]


def _indexes(bitmap: BitmapSubtitle) -> Image:
    plane: Any = bitmap.planes[0]  # a buffer, which its type does not show before Python 3.12
    return np.frombuffer(plane, np.uint8, bitmap.height * bitmap.width).reshape(bitmap.height, -1)


def _palettes(subtitle: SubtitleSet) -> Iterator[Image]:
    """Each bitmap's palette, as greys.

    PyAV does not expose palettes. So the subtitle is encoded as DVB, from which they are easy to read.
    """
    encoder = av.CodecContext.create("dvbsub", "w")
    encoder.time_base = Fraction(1, 1000)
    delay, subtitle.start_display_time = subtitle.start_display_time, 0  # encoders accept only 0
    data, at = bytes(encoder.encode_subtitle(subtitle)), 0
    subtitle.start_display_time = delay
    while at < len(data):
        kind, length = data[at + 1], int.from_bytes(data[at + 4 : at + 6])
        if kind == _PALETTE_SEGMENT:
            entries = np.frombuffer(data, np.uint8, length - 2, at + 8).reshape(-1, 6)  # index, flags, Y, Cr, Cb, T
            luma, opacity = (entries[:, 2] - 16.0) / 219, 255.0 - entries[:, 5]
            palette = np.zeros(256, np.uint8)
            palette[entries[:, 0]] = np.clip(luma * opacity, 0, 255)
            yield palette
        at += 6 + length

"""CEA-608 captions that ride in a video stream. They are taken from its packets, with no picture decoded."""

import heapq
from collections.abc import Iterable, Iterator
from fractions import Fraction

import av
from av.sidedata.sidedata import Type
from av.subtitles.codeccontext import SubtitleCodecContext
from av.subtitles.subtitle import AssSubtitle, SubtitleSet

from indexer.video.container import Media
from indexer.video.decoder import Decoder

CARRYING_CODECS = {"h264", "hevc", "mpeg2video"}
_MARKER = b"GA94\x03"  # ATSC A/53 part 4; then five bits that count triples, a spare byte, and the triples
_REORDERED_PACKETS = 32  # more than any codec reorders


def caption_bytes(packet: av.Packet) -> bytes:
    """The triples of caption data in a video packet."""
    data, found, at = bytes(packet), b"", 0
    while 0 <= (at := data.find(_MARKER, at)) < len(data) - 7:
        count, at = data[at + 5] & 0x1F, at + 7
        found += data[at : at + 4 * count].replace(b"\0\0\3", b"\0\0")[: 3 * count]
    return found


def caption_data(media: Media) -> Iterator[tuple[float, bytes]]:
    """The time and caption data of each frame, in the order of display."""
    waiting: list[tuple[float, int, bytes]] = []
    found = False
    for number, packet in enumerate(media.packets()):
        time, data = media.time_of(packet), caption_bytes(packet)
        if time is not None:
            found |= bool(data)
            heapq.heappush(waiting, (time, number, data))
        if len(waiting) > _REORDERED_PACKETS:
            yield heapq.heappop(waiting)[::2]
    yield from ((time, data) for time, _, data in sorted(waiting))
    if not found:  # DVDs and old cable streams wrap the data in other ways, which only the decoder knows
        for picture in Decoder(media, quick=True).pictures():
            side_data = picture.decoded.side_data.get(Type.A53_CC)
            yield picture.time, b"" if side_data is None else bytes(side_data)


def caption_screens(data: Iterable[tuple[float, bytes]]) -> Iterator[tuple[float, float, str]]:
    """The start, end and ASS text of each screen of the first caption channel."""
    decoder = av.CodecContext.create("cc_dec", "r")
    decoder.pkt_timebase, decoder.options = Fraction(1, 1000), {"data_field": "first"}
    time = 0.0
    for time, triples in data:
        if triples:
            packet = av.Packet(triples)
            packet.pts = round(time * 1000)
            yield from _screens(decoder, packet, None)
    yield from _screens(decoder, av.Packet(), time)  # one that was never erased


def _screens(decoder: SubtitleCodecContext, packet: av.Packet, end: float | None) -> Iterator[tuple[float, float, str]]:
    try:
        screen = decoder.decode2(packet)
    except av.FFmpegError:
        return  # damage, which the pass over the pictures reports
    if screen is not None:
        start = screen.pts / av.time_base
        yield start, end or start + screen.end_display_time / 1000, ass_text(screen)


def ass_text(subtitle: SubtitleSet) -> str:
    """The text field of each of its events."""
    events = (part.ass for part in subtitle if isinstance(part, AssSubtitle))
    return r"\N".join(event.decode(errors="replace").split(",", 8)[-1] for event in events)

"""CEA-608 data that rides in a video stream. It is taken from the packets where possible, with no picture decoded."""

import re
from collections.abc import Callable, Iterator

import av
from av.sidedata.sidedata import Type

from indexer.video.decoding.decoder import Decoder
from indexer.video.demux.container import Media

CARRYING_CODECS = {"h264", "hevc", "mpeg2video"}
_MARKER = b"GA94\x03"  # ATSC A/53 part 4; then five bits that count triples, a spare byte, and the triples
_OTHER_MARKERS = re.compile(rb"\x00\x00\x01\xb2(CC\x01\xf8|\x03[\x01\x81])")  # MPEG-2 user data of DVDs and SCTE 20


def has_caption_data(packet: av.Packet) -> bool:
    data = bytes(packet)
    return bool(_triples(data) or _OTHER_MARKERS.search(data))


def caption_data(media: Media, on_progress: Callable[[float], None]) -> Iterator[tuple[float, bytes]]:
    """The time and the triples of caption data of each frame that has some, in the order of display."""
    codec = media.video.codec_context.codec.canonical_name
    if codec not in CARRYING_CODECS:
        return
    found: list[tuple[float, bytes]] = []
    for packet in media.packets():
        data = bytes(packet)
        triples = _triples(data)
        # Decode after all if the data is wrapped another way, or if packets lack the times that put them in order.
        if (triples and packet.pts is None) or (codec == "mpeg2video" and not triples and _OTHER_MARKERS.search(data)):
            yield from _decoded(media, on_progress)
            return
        if packet.pts is not None:
            on_progress(time := media.seconds(packet.pts, media.video))
            if triples:
                found.append((time, triples))
    yield from sorted(found, key=lambda frame: frame[0])


def _decoded(media: Media, on_progress: Callable[[float], None]) -> Iterator[tuple[float, bytes]]:
    for picture in Decoder(media, quick=True).pictures():
        on_progress(picture.time)
        if (side_data := picture.decoded.side_data.get(Type.A53_CC)) is not None:
            yield picture.time, bytes(side_data)


def _triples(data: bytes) -> bytes:
    found, at = b"", 0
    while 0 <= (at := data.find(_MARKER, at)) < len(data) - 7:
        count, at = data[at + 5] & 0x1F, at + 7
        found += data[at : at + 4 * count].replace(b"\0\0\3", b"\0\0")[: 3 * count]
    return found

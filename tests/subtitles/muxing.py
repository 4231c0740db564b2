"""Puts subtitles into videos, from the bytes that their standards give."""

import struct
from fractions import Fraction
from itertools import groupby

import av
import numpy as np

from tests.drawing import Text, draw_picture, draw_video

SIZE = 480, 270
LOAD, ROW_14, ROW_15, SHOW, ERASE = b"\x14\x20", b"\x14\x50", b"\x14\x70", b"\x14\x2f", b"\x14\x2c"
ROLL_UP, NEW_LINE = b"\x14\x25", b"\x14\x2d"


def with_track(path, track_codec, cues, start=0.0, seconds=6, **encoding):
    """A video and a track of (start, end, bytes) cues."""
    plain = path.with_name("plain.ts") if path.suffix == ".vob" else path.with_stem("plain")
    draw_video(plain, seconds=seconds, size=(64, 48), start=start, **encoding)
    with av.open(plain) as source, av.open(path, "w") as target:
        video, track = target.add_stream_from_template(source.streams.video[0]), target.add_mux_stream(track_codec)
        packets = [packet for packet in source.demux(video=0) if packet.size]
        for packet in packets:
            packet.stream = video
        for begin, end, data in cues:
            packets.append(cue := av.Packet(data))
            cue.stream, cue.time_base, cue.duration = track, Fraction(1, 1000), round((end - begin) * 1000)
            cue.pts = cue.dts = round(begin * 1000 + source.start_time / 1000)
        target.mux(
            sorted(packets, key=lambda packet: packet.dts * Fraction(packet.time_base.num, packet.time_base.den))
        )
    return path


def pgs(text):
    """A Blu-ray display set that shows outlined `text`, or that clears the screen."""

    def segment(kind, body):
        return struct.pack(">BH", kind, len(body)) + body

    composition = struct.pack(">HHBHBBBB", *SIZE, 0x10, 0, 0x80, 0, 0, bool(text))
    if not text:
        return segment(0x16, composition) + segment(0x80, b"")
    grey = draw_picture([Text(text)], size=SIZE, background=(1, 1, 1))[..., 0]
    indexes = np.select([grey > 128, grey == 1], [1, 3], 2)  # the order of the palette says nothing of its shades
    runs = b"".join(
        b"".join(struct.pack(">BHB", 0, 0xC000 | len(list(run)), index) for index, run in groupby(row)) + b"\0\0"
        for row in indexes.tolist()
    )
    palette = bytes([0, 0, 1, 235, 128, 128, 255, 2, 16, 128, 128, 255, 3, 235, 128, 128, 0])
    return (
        segment(0x16, composition + bytes(8))
        + segment(0x14, palette)
        + segment(0x15, b"\0\0\0\xc0" + (len(runs) + 4).to_bytes(3) + struct.pack(">HH", *SIZE) + runs)
        + segment(0x80, b"")
    )


def converted(cues, codec):
    """The same Blu-ray cues as DVD or DVB subtitles."""
    decoder, encoder = av.CodecContext.create("pgssub", "r"), av.CodecContext.create(codec, "w")
    encoder.time_base, encoder.options = Fraction(1, 1000), {"video_size": "720x576"}
    for start, end, display_set in cues:
        subtitle = decoder.decode2(av.Packet(display_set))
        subtitle.end_display_time, subtitle.pts = round((end - start) * 1000), 0
        yield start, end, bytes(encoder.encode_subtitle(subtitle))


def with_parity(data):
    return bytes(byte | (byte.bit_count() + 1) % 2 << 7 for byte in data + bytes(len(data) % 2))


def with_closed_captions(path, codec, commands):
    """Six seconds of video with B frames. `commands` maps a frame's number to the CEA-608 bytes that start there."""
    pairs = {}
    for first, data in commands.items():
        pairs |= {first + at // 2: with_parity(data)[at : at + 2] for at in range(0, len(data), 2)}
    plain = draw_video(path.with_name("plain.ts"), seconds=6, size=(64, 48), codec=codec, options={"bf": "2"})
    with av.open(plain) as source, av.open(path, "w") as target:
        stream = source.streams.video[0]
        video = target.add_stream_from_template(stream)
        for packet in source.demux(stream):
            if packet.size:
                pair = pairs.get((packet.pts - stream.start_time) // packet.duration)
                data = _with_user_data(bytes(packet), pair, codec) if pair else bytes(packet)
                copy = av.Packet(data)
                copy.stream, copy.time_base, copy.is_keyframe = video, packet.time_base, packet.is_keyframe
                copy.pts, copy.dts = packet.pts, packet.dts
                target.mux(copy)
    return path


def _with_user_data(frame, pair, codec):
    data = b"GA94\x03\x41\xff\xfc" + pair + b"\xff"
    if codec == "mpeg2video":
        return frame.replace(b"\0\0\1\1", b"\0\0\1\xb2" + data + b"\0\0\1\1", 1)
    return frame[:6] + b"\0\0\1\x06\x04" + bytes([len(data) + 3]) + b"\xb5\0\x31" + data + b"\x80" + frame[6:]

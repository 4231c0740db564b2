"""Finds where the timestamps of a broadcast stream (MPEG-TS, MPEG-PS) jump, without reading all of a large file."""

from collections.abc import Iterator
from typing import NamedTuple

from av.container import InputContainer
from av.video.stream import VideoStream

from indexer.video.demux.opening import demux
from indexer.video.info import Jump

FORWARD_SECONDS = 10.0  # a shorter leap is a pause without frames, as in FFmpeg's own tools
BACKWARD_SECONDS = 0.1
_SAMPLE_SECONDS = 4.0  # well under FORWARD_SECONDS, so that no jump hides between two samples
_WHOLE_BYTES = 32 << 20  # a file up to this size is read whole, which takes under a tenth of a second
_FIRST_STRIDE_BYTES = 1 << 18
_PACKING = 1.1  # bytes of the file for each byte of a packet
_LEAST_FILL = 0.05  # the share of the usual bit rate that shows recording went on; sound alone has about this much
_LEAST_FILL_BYTES = 1 << 15  # more than muxers hold back


class PacketTimes(NamedTuple):
    """A video packet's place in the file and its own times, in seconds."""

    position: int
    decoded: float
    shown: float
    duration: float
    key: bool
    size: int


def stamps(container: InputContainer, video: VideoStream, position: int) -> Iterator[PacketTimes]:
    """The times of the video packets from a byte position on."""
    tick = float(video.time_base)
    container.seek(position, unsupported_byte_offset=True)
    for packet in demux(container, [video.index]):
        shown = packet.dts if packet.pts is None else packet.pts
        position = position if packet.pos is None else packet.pos
        if shown is not None:
            decoded = shown if packet.dts is None else packet.dts
            duration = (packet.duration or 0) * tick
            yield PacketTimes(position, decoded * tick, shown * tick, duration, packet.is_keyframe, packet.size)


def find_jumps(container: InputContainer, video: VideoStream) -> tuple[tuple[Jump, ...], float | None, int]:
    """The jumps, the corrected timestamp of the last frame's end, and roughly the byte at which that frame ends."""
    jumps: list[Jump] = []
    shift, end, reached = 0.0, None, 0
    for first, last in _suspect_ranges(container, video):
        previous, step, passed = None, 0.0, 0.0
        for stamp in stamps(container, video, first):
            if previous is not None and end is not None:
                leap = stamp.decoded - previous.decoded
                if -BACKWARD_SECONDS <= leap <= FORWARD_SECONDS:
                    step, passed = leap, passed + leap
                elif leap < 0 or not _bytes_fill(leap, previous, stamp, (previous.position - first) / max(passed, 1)):
                    shift += (previous.duration or step) - leap
                    if stamp.key:
                        shift = max(shift, end - stamp.shown)
                    jumps.append(Jump(stamp.position, shift))
            frame_end = stamp.shown + shift + (stamp.duration or step)
            end = frame_end if end is None else max(end, frame_end)
            previous, reached = stamp, stamp.position + stamp.size
            if stamp.position >= last:
                break
    return tuple(jumps), end if end is None else round(end, 6), reached


def _bytes_fill(leap: float, before: PacketTimes, after: PacketTimes, bytes_a_second: float) -> bool:
    """Whether time really passed between two packets: the bytes between them hold damage, or sound alone."""
    between = after.position - before.position - before.size * _PACKING
    return between > max(leap * bytes_a_second * _LEAST_FILL, _LEAST_FILL_BYTES)


def _suspect_ranges(container: InputContainer, video: VideoStream) -> list[tuple[int, int]]:
    """The byte ranges that may hold a jump, in order and without overlap. The last reaches the end of the file."""
    size = container.size or 0
    if size <= _WHOLE_BYTES:
        return [(0, size)]
    ranges: list[tuple[int, int]] = []

    def suspect(first: int, last: int) -> None:
        if ranges and ranges[-1][1] >= first:
            first = ranges.pop()[0]
        ranges.append((first, last))

    previous = next(stamps(container, video, 0), None)
    stride = _FIRST_STRIDE_BYTES
    while previous and (sample := next(stamps(container, video, previous.position + stride), None)):
        leap = sample.decoded - previous.decoded
        if 0 < leap <= FORWARD_SECONDS:
            stride = round(stride * min(_SAMPLE_SECONDS / leap, 2))
        else:
            suspect(previous.position, sample.position)
            stride = max(stride // 2, 1 << 12)
        previous = sample
    suspect(previous.position if previous else 0, size)
    return ranges

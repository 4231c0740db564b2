"""Finds the parts of a broadcast stream (MPEG-TS, MPEG-PS). A new one begins where the video changes PID or codec."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

import av

from indexer.errors import MediaError
from indexer.video.demux.jumps import BACKWARD_SECONDS, FORWARD_SECONDS, find_jumps
from indexer.video.demux.opening import SoundOnlyError, main_video, open_container, open_file
from indexer.video.info import Part

# A transport packet that starts a programme map table (ISO 13818-1, 2.4.4.8). The groups are the table's length, the
# programme's number and the length of its descriptors.
_TABLE = re.compile(rb"\x47[\x40-\x5f].[\x10-\x1f]\x00\x02([\xb0-\xb3].)(..).\x00\x00..(..)", re.S)
_VIDEO_TYPES = {0x01, 0x02, 0x10, 0x1B, 0x21, 0x24, 0x33, 0x42, 0xD1, 0xD2, 0xD4, 0xEA}
_PACKET_BYTES = 188
_BLOCK_BYTES = 1 << 16
_TABLE_REACH_BYTES = 8 << 20  # tables come twice a second or more
_TABLE_REPEATS = 3  # a video is gone when this many tables of a programme lack it; one may be damaged
_MOST_SAMPLES = 1000
_LEAST_STRIDE_BYTES = 1 << 17
_PACKETS = re.compile(rb"(\x47.{187}){5}|(\x47.{191}){5}|(\x47.{203}){5}|\x00\x00\x01[\xba-\xef]", re.S)
_PADDING_BYTES = 1 << 13  # recorders fill the last block of a file
_PACKET_SLACK_BYTES = 1 << 20  # a packet's bytes lie among those of other streams

StreamId = tuple[int, int]  # its PID and stream type


class _Table(NamedTuple):
    position: int
    programme: bytes
    videos: set[StreamId]


def find_parts(path: Path, max_pixels: int) -> tuple[Part, ...]:
    """The parts that have video, laid on one timeline. Empty if there is none."""
    status = path.stat()
    return _parts(path, status.st_size, status.st_mtime_ns, max_pixels)


@lru_cache(maxsize=32)
def _parts(path: Path, size: int, _modified: int, max_pixels: int) -> tuple[Part, ...]:
    with open_container(path, max_pixels) as container:
        origin, transport = (container.start_time or 0) / av.time_base, container.format.name == "mpegts"
    with open_file(path) as file:
        edges = [0, *(_changes(file, size) if transport else ()), size]
    parts: list[Part] = []
    for first, last in pairwise(edges):
        try:
            part = _surveyed(path, range(first, last), origin, max_pixels)
        except SoundOnlyError:
            continue
        except MediaError:  # lengthen the part before, so that this one's time is reported as unread
            if parts:
                parts[-1] = _lengthened(parts[-1], (last - first) / (parts[-1].last_byte - parts[-1].first_byte))
            continue
        if part and parts:
            part = _following(part, parts[-1])
            parts[-1:] = replace(parts[-1], end=min(parts[-1].end, part.start)), part
        elif part:
            parts.append(_moved(part, max(-part.start, 0)))
    return (replace(parts[0], start=0.0), *parts[1:]) if parts else ()


def _surveyed(path: Path, span: range, origin: float, max_pixels: int) -> Part | None:
    with open_container(path, max_pixels, span) as container:
        video = main_video(container)
        jumps, end, read_bytes = find_jumps(container, video)
        start = origin if video.start_time is None else video.start_time * float(video.time_base)
    if end is None:
        return None
    part = Part(span.start, span.stop, round(start - origin, 6), round(end - origin, 6), origin, jumps)
    rest = span[read_bytes:]
    if len(rest) > _PADDING_BYTES and not _holds_packets(path, rest):
        part = replace(part, last_byte=min(rest.start + _PACKET_SLACK_BYTES, span.stop))
        return _lengthened(part, len(rest) / read_bytes)
    return part


def _lengthened(part: Part, share: float) -> Part:
    """The part, longer by `share` of its length. The length of unreadable bytes can only be estimated."""
    return replace(part, end=round(part.end + (part.end - part.start) * share, 6))


def _following(part: Part, before: Part) -> Part:
    """The part, moved to start where the one `before` ends, unless its timestamps already run on from there."""
    part = _moved(part, part.origin - before.origin + (before.jumps[-1].shift if before.jumps else 0))
    leap = part.start - before.end
    return part if -BACKWARD_SECONDS <= leap <= FORWARD_SECONDS else _moved(part, -leap)


def _moved(part: Part, by: float) -> Part:
    return replace(part, start=round(part.start + by, 6), end=round(part.end + by, 6), origin=part.origin - by)


def _holds_packets(path: Path, span: range) -> bool:
    """Whether the middle and the end of these bytes are a stream, and not zeros or noise."""
    with open_file(path) as file:
        for position in (span[len(span) // 2], max(span.start, span.stop - _PADDING_BYTES)):
            file.seek(position)
            if not _PACKETS.search(file.read(_BLOCK_BYTES)):
                return False
    return True


def _changes(file: BinaryIO, size: int) -> Iterator[int]:
    """The byte positions at which the programme tables replace a video stream with a new one."""
    stride = max(size // _MOST_SAMPLES, _LEAST_STRIDE_BYTES)
    position = agreed = 0  # `agreed` is the last position at which the tables named `videos`
    videos = _videos_at(file, 0) or set()
    while position < size:
        now = _videos_at(file, max(min(position + stride, size - stride // 4), position))
        if now is None:
            position += max(_TABLE_REACH_BYTES - stride, 0)  # so that no byte is searched many times
        elif _replaces(now, videos):
            for table in _tables(file, agreed, size):
                if table.videos - videos and _replaces(now := _videos_at(file, table.position) or set(), videos):
                    yield table.position
                    position, videos = table.position, now
                    break
        agreed = agreed if now is None else position
        position += stride


def _replaces(now: set[StreamId], before: set[StreamId]) -> bool:
    return bool(now - before) and (not before or not before <= now)


def _videos_at(file: BinaryIO, position: int) -> set[StreamId] | None:
    """The video streams that the next few tables of each programme name. None if there are no tables nearby."""
    videos: set[StreamId] = set()
    seen: Counter[bytes] = Counter()
    for table in _tables(file, position, position + _TABLE_REACH_BYTES):
        videos |= table.videos
        seen[table.programme] += 1
        if seen[table.programme] == _TABLE_REPEATS:
            break
    return videos if seen.total() > 1 else None


def _tables(file: BinaryIO, first: int, last: int) -> Iterator[_Table]:
    for position in range(first, last, _BLOCK_BYTES):
        file.seek(position)
        if not (block := file.read(_BLOCK_BYTES + _PACKET_BYTES)):
            return
        for table in _TABLE.finditer(block):
            if table.start() < _BLOCK_BYTES:
                entries = table.end() + (int.from_bytes(table[3]) & 0xFFF)
                end = min(table.end(1) + (int.from_bytes(table[1]) & 0xFFF) - 4, table.start() + _PACKET_BYTES)
                yield _Table(position + table.start(), table[2], set(_videos(block[entries:end])))


def _videos(entries: bytes) -> Iterator[StreamId]:
    while len(entries) >= 5:
        if entries[0] in _VIDEO_TYPES:
            yield int.from_bytes(entries[1:3]) & 0x1FFF, entries[0]
        entries = entries[5 + (int.from_bytes(entries[3:5]) & 0xFFF) :]

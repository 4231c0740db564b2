"""Whether a file ends as its format says it must, for formats in which FFmpeg does not notice."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from indexer.video.demux.headers import MATROSKA
from indexer.video.demux.opening import open_file

_OGG_PAGE_BYTES = 65_307  # the largest
_OGG_LAST_PAGE = 0x04
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_BLOCK_BYTES = 4096


def is_cut_off(path: Path, container: str) -> bool:
    """`container` is FFmpeg's name of the format. False if the format gives no sign."""
    check = _CHECKS.get(container)
    if check is None:
        return False
    with open_file(path) as file:
        return check(file)


def _ogg_is_cut_off(file: BinaryIO) -> bool:
    """A whole Ogg file ends in a page that is marked as the last, and is as long as its header says (RFC 3533)."""
    tail = _tail(file, _OGG_PAGE_BYTES)
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27 or not page[5] & _OGG_LAST_PAGE:
        return True
    return len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])


def _gif_is_cut_off(file: BinaryIO) -> bool:
    """A whole GIF has a trailer after its blocks. Other bytes may follow the trailer, so walk through the blocks."""

    def skip_header(length: int, flags_at: int) -> None:
        flags = int.from_bytes(file.read(length)[flags_at : flags_at + 1])
        file.seek(6 << (flags & 7) if flags & 0x80 else 0, os.SEEK_CUR)  # a table of colours

    skip_header(13, 10)
    while (kind := file.read(1)) in {b"!", b","}:
        if kind == b",":
            skip_header(9, 8)
        file.read(1)
        while length := int.from_bytes(file.read(1)):
            file.seek(length, os.SEEK_CUR)
    return kind != b";"


def _matroska_is_cut_off(file: BinaryIO) -> bool:
    """A Matroska file states the size of its one segment, unless it was recorded live."""
    head = file.read(_BLOCK_BYTES)
    at = head.find(_MATROSKA_SEGMENT) + len(_MATROSKA_SEGMENT)
    width = 9 - head[at].bit_length()
    unknown = (1 << 7 * width) - 1
    size = int.from_bytes(head[at : at + width]) & unknown
    return (size != unknown and at + width + size > file.seek(0, os.SEEK_END)) or not any(_tail(file, _BLOCK_BYTES))


def _tail(file: BinaryIO, length: int) -> bytes:
    file.seek(max(file.seek(0, os.SEEK_END) - length, 0))
    return file.read(length)


_CHECKS: dict[str, Callable[[BinaryIO], bool]] = {
    "ogg": _ogg_is_cut_off,
    "gif": _gif_is_cut_off,
    MATROSKA: _matroska_is_cut_off,
}

"""The one place where FFmpeg opens a file. It gets the file's bytes, and cannot reach anything else."""

import os
import re
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import av
from av.container import InputContainer
from av.stream import Discard, Disposition
from av.video.stream import VideoStream

from indexer.errors import MediaError
from indexer.video.demux.byte_range import ByteRange

_PLAYLIST = re.compile(rb"\A\W*(EXTM3U|ffconcat|playlist\]|v=0\s|ASX\b|file ')|<MPD\b|<smil\b|<playlist\b", re.I)
_WEB_PAGE = re.compile(rb"<!doctype html|<html", re.I)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf", "svg_pipe"}  # FFmpeg would draw these as pictures
_HEAD_BYTES = 4096
_RETRIES = 20_000  # failed reads in a row before giving up; in MPEG-TS each skips 64 kB of damage
_MOST_HEIF_IMAGES = 3  # a picture, its thumbnail and its alpha or depth; more are tiles
# No protocol is allowed, so a playlist or a reference can open neither a file nor an address.
_OPTIONS = {"protocol_whitelist": "none", "fflags": "-genpts+sortdts"}
_NO_LIMIT = str(1 << 62)


class SoundOnlyError(MediaError):
    """The file has sound but no video. It is not damaged."""


class StreamSearch(NamedTuple):
    """A search for streams through all of a broadcast, and not only its start."""

    format: str
    on_read: Callable[[], None]

    @property
    def options(self) -> dict[str, str]:
        whole = {"probesize": _NO_LIMIT, "analyzeduration": _NO_LIMIT, "fflags": _OPTIONS["fflags"] + "+nobuffer"}
        return whole | ({"scan_all_pmts": "1"} if self.format == "mpegts" else {})


@contextmanager
def open_container(
    path: Path, max_pixels: int, span: range | None = None, search: StreamSearch | None = None
) -> Iterator[InputContainer]:
    """The streams of a file, or of a `span` of its bytes. FFmpeg never sees its name, so `%d` in one means nothing.

    After a `search`, seek before reading.
    """
    with open_file(path) as file:
        head = file.read(_HEAD_BYTES)
        if not head:
            raise MediaError("the file is empty")
        file.seek(0)
        try:
            container = av.open(
                file if span is None else ByteRange(file, span, search.on_read if search else None),
                "r",
                options={"max_pixels": str(max_pixels), "threads": "1"},
                container_options=_OPTIONS | (search.options if search else {}),
                buffer_size=1 << 16,
            )
        except (av.FFmpegError, OSError) as error:
            raise MediaError(_why_unreadable(head, error)) from error
        with container:
            if container.format.name in _TEXT_FORMATS or (not container.streams.video and not _BINARY.search(head)):
                raise MediaError(_why_unreadable(head, None))
            yield container


def main_video(container: InputContainer) -> VideoStream:
    """The stream that a player would show."""
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        if container.streams.audio:
            raise SoundOnlyError(
                "audio with cover art, no video" if container.streams.video else "audio only, no video"
            )
        raise MediaError("the file has no video stream")
    decodable = [stream for stream in streams if stream.codec_context is not None]
    if not decodable:
        raise MediaError("the video's codec is not one that FFmpeg can decode")
    if len(decodable) > _MOST_HEIF_IMAGES and all(stream.frames == 1 for stream in decodable):
        raise MediaError("a HEIF picture made of tiles; save it as JPEG or PNG")
    return max(
        decodable,
        key=lambda s: (s.frames != 1, s.codec_context.width * s.codec_context.height),
    )


def demux(container: InputContainer, indexes: Collection[int]) -> Iterator[av.Packet]:
    """The packets of some streams, skipping any damage. The first packet after damage is marked corrupt."""
    for stream in container.streams:
        stream.discard = Discard.default if stream.index in indexes else Discard.all
    failures = 0
    while failures < _RETRIES:
        try:
            for packet in container.demux(*indexes):
                if packet.size:
                    if failures:
                        packet.is_corrupt, failures = True, 0
                    yield packet
            return
        except av.FFmpegError:
            failures += 1
        except OSError as error:
            raise MediaError(f"cannot read the file: {error.strerror}") from error


def open_file(path: Path) -> BinaryIO:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise MediaError("not a regular file")
        return os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb", buffering=0)
    except OSError as error:
        raise MediaError(f"cannot open the file: {error.strerror}") from error


def _why_unreadable(head: bytes, error: Exception | None) -> str:
    if not _BINARY.search(head):
        if _PLAYLIST.search(head):
            return "a playlist, which is never followed; index the files that it lists"
        return "a web page, not a video" if _WEB_PAGE.search(head) else "a text file, not a video"
    if head[4:8] == b"ftyp":
        return "an MP4 or QuickTime file whose index (moov) is missing or damaged, as when a recording is cut off"
    if not head.strip(b"\0"):
        return "the file starts with zeros, as an unfinished download does"
    if isinstance(error, OSError) and not isinstance(error, av.FFmpegError):
        return f"cannot read the file: {error.strerror}"
    return "not a known video or image format, or its header is damaged"

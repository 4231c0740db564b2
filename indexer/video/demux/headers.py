"""What each kind of container says of its length and its index, and how far to believe it."""

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from indexer.video.demux.opening import demux

MP4 = "mov,mp4,m4a,3gp,3g2,mj2"
MATROSKA = "matroska,webm"
_END_STATING_FORMATS = {MATROSKA, "nut"}  # their "duration" is the timestamp of the end
_SCANNING_FORMATS = {MATROSKA, "flv", "avi"}  # past their index, a seek reads every byte on the way
_LEAST_INDEXED = 0.9  # if a fragmented MP4's index covers less than this share of its bytes, the file is damaged
_TRAILER_BYTES = 1 << 16


def stated_end(container: InputContainer, video: VideoStream) -> float | None:
    """The timestamp, in seconds, at which the video ends, or else the whole file."""
    name, tick = container.format.name, float(video.time_base)
    if container.duration_estimation_method == "bitrate":
        return None
    # In an AVI that is cut off, only the count of frames still gives the whole length.
    if ticks := video.frames if name == "avi" else video.duration:
        return ((video.start_time or 0) + ticks / _indexed_share(container, video)) * tick
    if not container.duration:
        return None
    start, stated = (container.start_time or 0) / av.time_base, container.duration / av.time_base
    return stated if name in _END_STATING_FORMATS and stated > start > 0 else start + stated


def index_reaches(container: InputContainer, video: VideoStream, timestamp: float) -> bool:
    """Whether a seek to that many seconds is cheap."""
    entries = video.index_entries
    if container.format.name not in _SCANNING_FORMATS:
        return True
    return len(entries) > 0 and entries[len(entries) - 1].timestamp * float(video.time_base) >= timestamp


def mxf_has_index(container: InputContainer, video: VideoStream) -> bool:
    """Whether an MXF file has an index. Without one, FFmpeg seeks by bit rate and mislabels the frame that it finds."""
    first = next(demux(container, [video.index]), None)
    try:
        container.seek((video.start_time or 0) + 1, stream=video)
    except av.FFmpegError:
        return False
    found = next(demux(container, [video.index]), None)
    return bool(first and found and (found.pos == first.pos) == (found.dts == first.dts))


def _indexed_share(container: InputContainer, video: VideoStream) -> float:
    """The share of a fragmented MP4 that its duration covers; 1 unless it is damaged.

    Such a file states no length. FFmpeg adds up its fragments, and stops at the first damaged one.
    """
    if container.format.name != MP4 or video.frames or not len(entries := video.index_entries):
        return 1.0
    if entries[len(entries) - 1].timestamp - entries[0].timestamp < (video.duration or 0) * _LEAST_INDEXED:
        return 1.0  # the length came from a table of the fragments, which are read only when needed
    lasts = (s.index_entries[len(s.index_entries) - 1] for s in container.streams if len(s.index_entries))
    share = (max(last.pos + last.size for last in lasts) + _TRAILER_BYTES) / (container.size or 1)
    return share if share < _LEAST_INDEXED else 1.0

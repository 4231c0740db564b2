"""What is known of a video file before it is read. Standard library only."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Jump:
    """From the byte `position` of a broadcast stream on, `shift` seconds added to its timestamps keep time running."""

    position: int
    shift: float


@dataclass(frozen=True, slots=True)
class SubtitleTrack:
    index: int  # among all the file's streams
    codec: str | None  # None when FFmpeg has no decoder for it, as for teletext
    language: str | None = None


@dataclass(frozen=True, slots=True)
class VideoInfo:
    duration: float | None  # None when the file does not say
    width: int  # of the first frame, as displayed
    height: int
    codec: str
    container: str
    frame_rate: float  # nominal; no time is ever taken from it
    still: bool = False
    subtitles: tuple[SubtitleTrack, ...] = ()
    closed_captions: bool = False  # CEA-608 data rides in the video stream
    jumps: tuple[Jump, ...] = ()


@dataclass(frozen=True, slots=True)
class Segment:
    """The frames from `start` up to `end`. The last takes all that remain: its `end` is only what the file promises."""

    index: int
    start: float
    end: float
    last: bool = True

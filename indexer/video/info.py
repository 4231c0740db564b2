"""What is known of a video file before it is read. Standard library only."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Jump:
    """From the byte `position` of a part on, `shift` seconds added to its timestamps keep time running."""

    position: int
    shift: float


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a broadcast stream that has one video stream, and is opened as a file of its own."""

    first_byte: int
    last_byte: int  # the first that is outside
    start: float
    end: float
    origin: float  # its timestamp, in seconds, of the player's time 0
    jumps: tuple[Jump, ...] = ()  # their positions count from `first_byte`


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
    still: bool = False  # one picture, or pages of a second each
    subtitles: bool = False  # it has subtitle tracks, or is a broadcast, in which they may begin anywhere
    closed_captions: bool = False  # CEA-608 data rides in the video stream
    parts: tuple[Part, ...] = ()  # only a broadcast stream has them

    @property
    def sound_only(self) -> bool:
        return not self.width


@dataclass(frozen=True, slots=True)
class Segment:
    """The frames from `start` up to `end`. The last takes all that remain: its `end` is only what the file promises."""

    index: int
    start: float
    end: float
    last: bool = True

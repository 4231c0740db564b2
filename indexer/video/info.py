"""What a media file says of itself before it is read, and the segments that it is read in."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Jump:
    """A jump in a part's timestamps. From the byte `position` on, adding `shift` seconds makes them continuous."""

    position: int
    shift: float


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a broadcast stream that has one video stream, and is opened as a file of its own."""

    first_byte: int
    last_byte: int  # the first byte after the part
    start: float
    end: float
    origin: float  # the part's timestamp, in seconds, that is time 0 in a player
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
    """The frames from `start` up to `end`. The last segment takes all remaining frames, even past its `end`."""

    index: int
    start: float
    end: float
    last: bool = True

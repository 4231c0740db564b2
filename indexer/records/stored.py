"""The videos, captions and corrections of an archive, as `Archive` returns them."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from indexer.model import Box, FileState, Kind, Source, TimeRange
from indexer.times.timecode import Timebase, time_within

_BROWSER_SUFFIXES = (".mp4", ".m4v", ".webm", ".mp3", ".m4a", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp")


@dataclass(frozen=True, slots=True)
class Video:
    """A file that the archive knows. `width` and `height` are those of the picture as displayed."""

    id: int
    path: str
    state: FileState
    reason: str | None
    duration: float
    width: int
    height: int
    size: int  # bytes
    sampling: str
    captions: int
    unreadable: int  # captions in a script that the reader did not know; not among `captions`
    unread: tuple[TimeRange, ...]
    fields: Mapping[str, str] = field(default_factory=dict, hash=False)  # from the catalogue, without `aired`
    aired: datetime | None = None  # with a zone only if the catalogue gave one
    timebase: Timebase | None = None  # its frame rate and start timecode
    outdated: bool = False  # it was read by an older method

    @property
    def is_missing(self) -> bool:
        # Not through Path, which raises for a folder that may not be entered.
        return self.state == FileState.MISSING or not os.path.exists(self.path)  # noqa: PTH110

    def seconds(self, typed: str) -> float:
        """A player's time from a typed time, or from a timecode within this video."""
        return time_within(typed, self.timebase, self.duration)


@dataclass(frozen=True, slots=True)
class Overview:
    """The whole archive in figures."""

    states: dict[FileState, int]
    captions: int
    duration: float


@dataclass(frozen=True, slots=True)
class StoredCaption:
    """One appearance of some text in a video of the archive."""

    id: int
    video_id: int
    video: str
    start: float
    end: float
    text: str  # empty for writing that was seen but could not be read
    kind: Kind
    box: Box | None
    confidence: float
    source: Source
    moment: float  # when it is whole and clearest, and stands at `box`
    fields: Mapping[str, str] = field(default_factory=dict, hash=False)  # the video's
    aired: datetime | None = None  # the video's plus `start`
    timebase: Timebase | None = None  # the video's

    @property
    def jump_time(self) -> float:
        return jump_time(self.moment)

    @property
    def timecode_in(self) -> str | None:
        return self.timebase.timecode(self.start) if self.timebase else None

    @property
    def timecode_out(self) -> str | None:
        """The timecode of the first frame without the caption."""
        return self.timebase.timecode(self.end) if self.timebase else None

    @property
    def link(self) -> str:
        """A file URL that opens the video at this caption."""
        return f"{_file_url(self.video)}#t={self.jump_time:.3f}".rstrip("0").rstrip(".")

    @property
    def link_plays(self) -> bool:
        """Whether browsers play `link`. They decide by the file's extension, and download other files."""
        return self.video.lower().endswith(_BROWSER_SUFFIXES)

    @property
    def command(self) -> str:
        """For a shell: opens the video at this caption, whatever its format."""
        quoted = f'"{self.video}"' if os.name == "nt" else shlex.quote(self.video)
        return f"capdex play {quoted} --at {self.jump_time:.3f}".rstrip("0").rstrip(".")


@dataclass(frozen=True, slots=True)
class Correction:
    """What someone changed in a caption."""

    id: int  # the caption's
    video_id: int
    video: str
    start: float
    end: float
    read_text: str
    read_kind: Kind
    text: str | None  # None if the text was not corrected
    kind: Kind | None
    hidden: bool
    matched: bool  # false while the video's latest reading has no such caption
    made_at: float  # Unix time


class Review(NamedTuple):
    """A page of the captions that a person should look at."""

    captions: list[StoredCaption]
    total: int  # on all pages
    more: bool  # there is a page after this one


class Chapter(NamedTuple):
    """One showing of a slide."""

    start: float
    end: float
    title: str


def jump_time(moment: float) -> float:
    """The time to open a player at: rounded up to a millisecond, or the player would show the frame before."""
    return -(-round(max(moment, 0) * 1e6) // 1000) / 1000


@lru_cache(maxsize=4096)
def _file_url(path: str) -> str:
    return Path(path).as_uri()

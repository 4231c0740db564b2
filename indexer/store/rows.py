"""What the archive knows of a file. Standard library only."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from indexer.model import FileState, TimeRange

METHOD = 2  # raised by a release that reads so much better that files are worth reading again; 0.1.0 had 1


@dataclass(frozen=True, slots=True)
class VideoRow:
    """A row of `videos`, without what the writer derives."""

    path: str  # absolute
    state: FileState = FileState.INDEXED
    reason: str | None = None  # why it is partial or failed
    duration: float = 0
    width: int = 0
    height: int = 0
    unread: tuple[TimeRange, ...] = ()
    unreadable: int = 0  # captions without text; format 1 has only their number
    retry: bool = False  # some of it is unread for a reason that may pass, so each run tries that part again
    former_path: str | None = None  # of an earlier reading: where its file was until another took its place
    timebase: str | None = None  # a `Timebase` as text. Empty if the file has none; None until a run has looked

    # How it was read
    sampling: str = "adaptive"
    recipe: str = "{}"  # the other settings that decide what is read, as JSON
    settings: str | None = None  # those that were given for it, as JSON; None from format 1, where `recipe` tells
    method: int = METHOD
    version: str = ""  # of capdex
    indexed_at: float = 0  # Unix time

    # What was read, to notice a change
    size: int = 0
    modified_ns: int = 0
    fingerprint: str = ""  # of a few parts of the file
    digest: str = ""  # SHA-256 of all of it; empty unless the captions come from this very content
    sidecars: str = ""  # digest of the sidecars' names, sizes and times
    sidecar_problem: str | None = None  # why some sidecar could not be read


def shown_state(state: FileState, reason: str | None, sidecar_problem: str | None) -> tuple[FileState, str | None]:
    """The state and reason that users see. A sidecar that cannot be read makes its file partial.

    The archive keeps that problem apart, so that mending a sidecar does not need the video to be read again.
    """
    shown = FileState.PARTIAL if sidecar_problem and state != FileState.FAILED else state
    return shown, "; ".join(filter(None, [reason, sidecar_problem])) or None


class FolderRow(NamedTuple):
    """A row of `folders`."""

    settings: dict[str, Any]  # those that are not the defaults
    excludes: tuple[str, ...]

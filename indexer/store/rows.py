"""The rows that the archive keeps about files and folders."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from indexer.model import FileState, TimeRange

METHOD = 2  # the version of the reading method; raise it when files are worth reading again. 0.1.0 had 1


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
    former_path: str | None = None  # set on an earlier reading: the path that its file had until another file took it
    timebase: str | None = None  # a `Timebase` as text. Empty if the file has none; None until a run has looked

    # How it was read
    sampling: str = "adaptive"
    recipe: str = "{}"  # the other settings that decide what is read, as JSON
    # The settings that the user gave for it, as JSON; None from format 1, which has only `recipe`.
    settings: str | None = None
    method: int = METHOD
    version: str = ""  # of capdex
    indexed_at: float = 0  # Unix time

    # What was read, to notice a change
    size: int = 0
    modified_ns: int = 0
    fingerprint: str = ""  # a quick hash of a few parts of the file
    digest: str = ""  # SHA-256 of the whole file; empty if the captions may not come from exactly this content
    sidecars: str = ""  # a digest of the sidecars' sizes and times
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

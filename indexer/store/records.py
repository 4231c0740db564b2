"""What the archive knows of a file. Standard library only."""

from dataclasses import dataclass

from indexer.model import FileState, TimeRange


@dataclass(frozen=True, slots=True)
class VideoRecord:
    """A row of `videos`, without what the writer derives."""

    path: str  # absolute
    state: FileState = FileState.INDEXED
    reason: str | None = None  # why it is partial or failed
    duration: float = 0
    width: int = 0
    height: int = 0
    unread: tuple[TimeRange, ...] = ()
    unreadable: int = 0  # lines in a script that the engine cannot read

    # How it was read
    sampling: str = "adaptive"
    recipe: str = "{}"  # the other settings that decide what is read, as JSON
    version: str = ""  # of capdex
    indexed_at: float = 0  # Unix time

    # What was read, to notice a change
    size: int = 0
    modified_ns: int = 0
    fingerprint: str = ""  # of a few parts of the file
    digest: str = ""  # SHA-256 of all of it; empty unless the captions come from this very content
    sidecars: str = ""  # digest of the sidecars' names, sizes and times
    sidecar_problem: str | None = None  # why some sidecar could not be read

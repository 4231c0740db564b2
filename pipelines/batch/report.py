"""What a run tells its caller."""

from dataclasses import dataclass

from indexer.model import FileState
from indexer.store.rows import VideoRow, shown_state


@dataclass(frozen=True, slots=True)
class FileResult:
    path: str
    state: FileState
    reason: str | None = None  # why it is partial, failed or missing
    captions: int = 0  # stored by this run
    unreadable: int = 0  # lines in a script that the engine cannot read
    recording: bool = False  # it is partial only because it is still being written


def result_of(record: VideoRow, captions: int = 0) -> FileResult:
    state, reason = shown_state(record.state, record.reason, record.sidecar_problem)
    return FileResult(record.path, state, reason, captions, record.unreadable)


@dataclass(frozen=True, slots=True)
class Progress:
    files_done: int
    files_total: int  # those that need reading
    share: float  # of the work, from 0 to 1, weighed by the files' sizes
    video_seconds: float  # read by this run so far
    seconds: float  # since the run began
    seconds_left: float | None
    workers: int  # 0 while a cluster has none
    finished: FileResult | None = None  # a file that was stored just now


@dataclass(frozen=True, slots=True)
class Summary:
    read: tuple[FileResult, ...]  # the files that this run read or tried to read
    unchanged: tuple[FileResult, ...]  # including those that moved
    moved: int
    missing: tuple[str, ...]  # in the archive and under the given paths, but not there now
    skipped: tuple[str, ...]  # files that are not media or are second copies, and folders of such
    video_seconds: float
    seconds: float
    replaced: tuple[str, ...] = ()  # another file is at these paths now; the earlier readings are among `missing`
    excluded: tuple[str, ...] = ()  # files and folders

    @property
    def problems(self) -> list[FileResult]:
        """The files that failed or were read only in part, now or before; but not those still being written."""
        files = (file for file in self.read + self.unchanged if not file.recording)
        return [file for file in files if file.state in (FileState.FAILED, FileState.PARTIAL)]


@dataclass(frozen=True, slots=True)
class Estimate:
    """What a run would do."""

    files: int = 0  # to read
    unreadable: int = 0  # files that would fail or be skipped
    unchanged: int = 0
    video_seconds: float = 0
    seconds: float = 0  # with `workers`, on this machine as busy as it is now
    cpu_seconds: float = 0  # of all workers
    disk_bytes: int = 0  # in the archive
    workers: int = 0
    sampled_seconds: float = 0  # of video, read to find this out
    margin: float = 0  # two standard errors of the time or of the disk, whichever is larger, as a share

"""Shows how a run goes: a bar on a terminal, a line now and then in a log."""

import sys
from typing import TYPE_CHECKING, Self

from indexer.model import FileState
from indexer.times.seconds import format_time
from pipelines.batch.report import FileResult, Progress
from pipelines.cli.output import counted, note

if TYPE_CHECKING:
    import rich.progress

_FIRST_LINE_SECONDS = 5.0
_MOST_SECONDS_BETWEEN_LINES = 300.0  # a log of weeks stays small


class ProgressDisplay:
    def __init__(self) -> None:
        self.named: set[str] = set()  # the files whose problem was shown
        self._bar: rich.progress.Progress | None = None
        self._next_line = _FIRST_LINE_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def __call__(self, progress: Progress) -> None:
        if (file := progress.finished) and file.state not in (FileState.INDEXED, FileState.NO_TEXT):
            note_problem(file)
            self.named.add(file.path)
        if self._bar or sys.stderr.isatty():
            self._bar = self._bar or _start_bar()
            self._bar.update(self._bar.task_ids[0], completed=progress.share, description=_describe(progress))
        elif progress.seconds >= self._next_line:
            self._next_line = progress.seconds + min(progress.seconds, _MOST_SECONDS_BETWEEN_LINES)
            note(_describe(progress))


def note_problem(file: FileResult) -> None:
    note(f"{'recording' if file.recording else file.state}: {file.path}: {file.reason}")


def note_unreadable(lines_by_path: dict[str, int]) -> None:
    if paths := sorted(path for path, lines in lines_by_path.items() if lines):
        where = paths[0] if len(paths) == 1 else f"{len(paths):,} files (see `capdex status`)"
        lines = counted(sum(lines_by_path.values()), "line")
        advice = "If they are in another script, name it with --lang, like --lang tam"
        note(f"{lines} in {where} could not be read. {advice}")


def _describe(progress: Progress) -> str:
    parts = [f"{int(progress.share * 100)}%", f"{progress.files_done:,} of {progress.files_total:,} files"]
    if not progress.workers:
        parts.append("waiting for Dask workers")
    elif progress.seconds_left is not None:
        parts.append(f"{progress.video_seconds / progress.seconds:.1f}x real time")
        parts.append(f"{format_time(progress.seconds_left, 0)} left")
    return ", ".join(parts)


def _start_bar() -> "rich.progress.Progress":
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(
        rich.progress.BarColumn(24),
        "{task.description}",
        console=rich.console.Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False),
        transient=True,
        refresh_per_second=4,
    )
    bar.add_task("", total=1)
    bar.start()
    return bar
